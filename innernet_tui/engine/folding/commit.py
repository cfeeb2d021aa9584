"""A fold's commit."""

from collections.abc import Mapping, Sequence

from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.captures import FoldedFact
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.model.captures import Folded
from innernet_tui.model.limits import LEDGER_LINES
from innernet_tui.model.pages import Edit
from innernet_tui.text import ledger
from innernet_tui.text.plurals import count


def commit_fold(
    scope: Scope,
    tx: Tx,
    edits: Mapping[str, Edit],
    outcomes: Mapping[int, Sequence[str]],
    facts: Mapping[str, FoldedFact] | None = None,
    message: str = "",
) -> Folded:
    """Save `checked` edits to trunk, and mark the captures in `outcomes` as folded."""
    details: CommitDetails = {"folded": [(number, "\n".join(lines)) for number, lines in sorted(outcomes.items())]}
    if facts:
        details["facts"] = dict(facts)
    if not message.strip():
        into = f" into {save.named_briefly([edit.name for edit in edits.values()])}" if edits else ""
        message = f"Fold {count(len(outcomes), 'capture')}{into}"
    before = View(tx, tx.trunk).get_many(edits)
    saved = save.save(scope, tx, tx.trunk, edits, message, "fold", details)
    pages = (
        page.name
        for slot, page in zip(edits, saved.pages, strict=True)
        if slot not in before or before[slot].version != page.version
    )
    return Folded(saved.commit, len(outcomes), tuple(pages))


def trim_ledgers(scope: Scope, tx: Tx, chain: Chain, edits: Mapping[str, Edit]) -> None:
    """A long fold may give a page more ledger lines than it keeps. They can go now, as the fold's commit holds them."""
    long = [slot for slot, edit in edits.items() if len(ledger.entries(edit.content or "")) > LEDGER_LINES]
    trimmed = [
        Edit(state.name, ledger.trim(contents.read(tx, state.version), "", lambda lines: lines))
        for state in View(tx, chain).get_many(long).values()
    ]
    save.save(scope, tx, chain, save.checked(trimmed), "Leave older ledger lines to the log", "fold")
