"""A model's edits gather on one standing branch, until a person or the `merge` setting lands them."""

from collections.abc import Sequence

from innernet_tui.engine.branches import merge
from innernet_tui.engine.branches.three_way import branch_deltas
from innernet_tui.engine.context import relevance
from innernet_tui.engine.folding.apply_edits import EditApplier
from innernet_tui.engine.folding.edits import Rewrite
from innernet_tui.engine.folding.inputs import is_prose
from innernet_tui.engine.folding.parsed_capture import ParsedCapture
from innernet_tui.engine.folding.working_pages import WorkingPages
from innernet_tui.engine.indexing import indexed
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Pin, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.text import ledger
from innernet_tui.text.intents import read_intent
from innernet_tui.text.plurals import count

BRANCH = "model-fold"

_SUMMARY = "Prose that a model rewrote from captures"
_MOST_PAGES = 4
_PAGE_CHARACTERS = 3000


def pages_for(scope: Scope, notes: Sequence[ParsedCapture]) -> dict[str, str]:
    """The prose that the notes bear on most, with the edits that already wait. Of a long page, only that part."""
    with indexed(scope) as tx:
        drafts, trunk = _drafts(tx, _standing(tx))[0], View(tx, tx.trunk)
        found = [
            match for capture in notes for match in relevance.ranked(tx, "present", read_intent(capture.subject).words)
        ]
        places = [(match.row.slot, match.row.start) for match in sorted(found, key=lambda m: -max(m.scores))]
        pages: dict[str, str] = {}
        for slot, start in (*places, (slot_of("overview", "dimension"), 0)):
            state = trunk.get(slot) if kind_of(slot) == "dimension" and len(pages) < _MOST_PAGES else None
            if state and is_prose(state.name) and state.name not in pages:
                body = ledger.body(drafts[state.name])
                start = max(min(start, len(body) - _PAGE_CHARACTERS), 0)
                pages[state.name] = body[start : start + _PAGE_CHARACTERS]
        return pages


def propose_on_branch(
    scope: Scope, tx: Tx, edits: Sequence[tuple[ParsedCapture, Rewrite | str]]
) -> tuple[list[str], str | None]:
    """What became of each edit, and the branch if any was made."""
    branch = _standing(tx)
    drafts, changed = _drafts(tx, branch)
    desk = EditApplier(tx, drafts, {})
    outcomes = [edit if isinstance(edit, str) else " ".join(desk.apply(edit, capture)) for capture, edit in edits]
    if not (checked := drafts.edits()):
        return outcomes, None
    if branch is None:
        name = f"{BRANCH}-{tx.commits}" if chains.named(tx, BRANCH) else BRANCH
        branch = scope.start_branch(tx, name, tx.trunk.head, tx.trunk.head_hash, {"summary": _SUMMARY})
    branch = _caught_up(scope, tx, branch, [slot for slot in checked if slot not in changed])
    subjects = list(dict.fromkeys(capture.subject for capture, _ in edits))
    message = f"Rewrite from {count(len(subjects), 'capture')}\n\n" + "\n".join(f"- {line}" for line in subjects)
    save.save(scope, tx, branch, checked, message, "fold")
    return [
        f"{outcome} on {branch.name}" if outcome.startswith("proposed") else outcome for outcome in outcomes
    ], branch.name


def merge_if_clean(scope: Scope, tx: Tx, name: str) -> bool:
    branch = merge.reviewed(tx, name, None)
    is_clean = all(delta.status != "conflict" for delta in branch_deltas(tx, branch))
    return is_clean and merge.merge(scope, tx, branch, "").merged


def _standing(tx: Tx) -> Chain | None:
    active = chains.listed(tx, "active", BRANCH, None, 0, 20)
    return next((chain for chain in active if chain.name.rstrip("0123456789").rstrip("-") == BRANCH), None)


def _drafts(tx: Tx, branch: Chain | None) -> tuple[WorkingPages, set[str]]:
    """The branch's text of the pages that it changes, and trunk's present text of the rest; and the former's slots."""
    changed = {slot for delta in branch_deltas(tx, branch) for slot in delta.slots} if branch else set()
    return WorkingPages(lambda slot: View(tx, branch if branch and slot in changed else tx.trunk)), changed


def _caught_up(scope: Scope, tx: Tx, branch: Chain, slots: Sequence[str]) -> Chain:
    """Move these pages' fork points up to trunk, so that an edit of trunk's present text is no conflict."""
    mine, trunks = View(tx, branch).get_many(slots), View(tx, tx.trunk).get_many(slots)
    behind = {slot: trunks.get(slot) for slot in slots if trunks.get(slot) != mine.get(slot)}
    if not behind:
        return branch
    pins = [Pin(branch.name, slot, tx.trunk.head, None) for slot in behind]
    return scope.commit(tx, branch, "fold", "Catch up with trunk", save.writes_for(behind, mine), pins)
