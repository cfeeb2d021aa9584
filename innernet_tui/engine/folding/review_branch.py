"""Edits that a person should see first gather on a standing branch: one for the rules, and one for a model."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from innernet_tui.engine.branches import merge, update
from innernet_tui.engine.branches.three_way import branch_deltas
from innernet_tui.engine.folding.apply_edits import EditApplier, WorkingPages, trim_ledgers
from innernet_tui.engine.folding.parsed_capture import ParsedCapture
from innernet_tui.engine.folding.rules import Proposed
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.text.plurals import count

_SUBJECTS_LISTED = 50


class StandingBranch(NamedTuple):
    """Once one is merged or parked, the next gets a number after this name."""

    name: str
    summary: str


FOR_THE_RULES = StandingBranch("fold-review", "What a fold would not put on trunk unread")
FOR_A_MODEL = StandingBranch("model-fold", "Prose that a model rewrote from captures")


def pages_of(tx: Tx, standing: StandingBranch) -> WorkingPages:
    """The branch's text of the pages that it changes, and trunk's present text of the rest."""
    branch = _active(tx, standing)
    changed = _changed_slots(tx, branch)
    return WorkingPages(lambda slot: View(tx, branch if branch and slot in changed else tx.trunk))


def propose(
    scope: Scope,
    tx: Tx,
    standing: StandingBranch,
    edits: Sequence[tuple[ParsedCapture, Proposed]],
    mentions: Mapping[str, Sequence[str]],
    outcomes: Mapping[int, list[str]],
) -> str | None:
    """Make the edits on the branch, and add what became of each to `outcomes`. Returns its name if it changed."""
    if not edits:
        return None
    applier = EditApplier(tx, pages_of(tx, standing), mentions, on_trunk=False)
    said = [(capture, line) for capture, edit in edits for line in applier.apply(edit, capture)]
    name = None
    if changes := applier.pages.edits():
        branch = _active(tx, standing) or _started(scope, tx, standing)
        changed = _changed_slots(tx, branch)
        branch = update.catch_up(scope, tx, branch, [slot for slot in changes if slot not in changed])
        subjects = list(dict.fromkeys(capture.subject for capture, _ in said))
        listed = "\n".join(f"- {subject}" for subject in subjects[:_SUBJECTS_LISTED])
        save.save(scope, tx, branch, changes, f"Rewrite from {count(len(subjects), 'capture')}\n\n{listed}", "fold")
        trim_ledgers(scope, tx, _active(tx, standing) or branch, changes)
        name = branch.name
    for capture, line in said:
        is_an_edit = name and not line.startswith(("dropped ", "left "))
        outcomes[capture.number].append(f"{line} on {name}" if is_an_edit else line)
    return name


def merge_if_clean(scope: Scope, tx: Tx, name: str) -> bool:
    branch = merge.reviewed(tx, name, None)
    is_clean = all(delta.status != "conflict" for delta in branch_deltas(tx, branch))
    return is_clean and merge.merge(scope, tx, branch, "").merged


def _active(tx: Tx, standing: StandingBranch) -> Chain | None:
    """A branch that a server's user forked under this name is theirs. The setting `merge` must not land it unread."""
    active = chains.listed(tx, "active", standing.name, None, 0, 20)
    named = (chain for chain in active if chain.name.rstrip("0123456789").rstrip("-") == standing.name)
    return next((chain for chain in named if "forked_by" not in details_from(chains.describe(tx, chain).details)), None)


def _started(scope: Scope, tx: Tx, standing: StandingBranch) -> Chain:
    name = f"{standing.name}-{tx.commits}" if chains.named(tx, standing.name) else standing.name
    return scope.unheld().start_branch(tx, name, tx.trunk.head, tx.trunk.head_hash, {"summary": standing.summary})


def _changed_slots(tx: Tx, branch: Chain | None) -> set[str]:
    return {slot for delta in branch_deltas(tx, branch) for slot in delta.slots} if branch else set()
