"""Edits that a person should see first gather on a waiting branch: one for the rules, and one for a model."""

from collections.abc import Mapping, Sequence

from innernet_tui.engine.branches import merge, update, waiting_branch
from innernet_tui.engine.branches.three_way import branch_deltas
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.folding.apply_edits import EditApplier, WorkingPages, trim_ledgers
from innernet_tui.engine.folding.parsed_capture import ParsedCapture
from innernet_tui.engine.folding.rules import Proposed
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.text.plurals import count

_SUBJECTS_LISTED = 50
_RULES_SUMMARY = "What a fold would not put on trunk unread"
_MODEL_SUMMARY = "Prose that a model rewrote from captures"
FOR_THE_RULES = Owner("fold rules", "fold-review", _RULES_SUMMARY, released_summary=_RULES_SUMMARY)
FOR_A_MODEL = Owner("fold model", "model-fold", _MODEL_SUMMARY, released_summary=_MODEL_SUMMARY)


def pages_of(tx: Tx, owner: Owner) -> WorkingPages:
    """The branch's text of the pages that it changes, and trunk's present text of the rest."""
    branch = waiting_branch.find(tx, owner)
    changed = _changed_slots(tx, branch)
    return WorkingPages(lambda slot: View(tx, branch if branch and slot in changed else tx.trunk))


def propose(
    scope: Scope,
    tx: Tx,
    owner: Owner,
    edits: Sequence[tuple[ParsedCapture, Proposed]],
    mentions: Mapping[str, Sequence[str]],
    outcomes: Mapping[int, list[str]],
) -> str | None:
    """Make the edits on the branch, and add what became of each to `outcomes`. Returns its name if it changed."""
    if not edits:
        return None
    applier = EditApplier(tx, pages_of(tx, owner), mentions, on_trunk=False)
    said = [(capture, line) for capture, edit in edits for line in applier.apply(edit, capture)]
    name = None
    if changes := applier.pages.edits():
        starter = scope if scope.is_held(tx) else scope.unheld()  # a fold's branch is no user's own
        branch = waiting_branch.find(tx, owner) or waiting_branch.start(starter, tx, owner)
        changed = _changed_slots(tx, branch)
        branch = update.catch_up(scope, tx, branch, [slot for slot in changes if slot not in changed])
        subjects = list(dict.fromkeys(capture.subject for capture, _ in said))
        listed = "\n".join(f"- {subject}" for subject in subjects[:_SUBJECTS_LISTED])
        save.save(scope, tx, branch, changes, f"Rewrite from {count(len(subjects), 'capture')}\n\n{listed}", "fold")
        trim_ledgers(scope, tx, waiting_branch.find(tx, owner) or branch, changes)
        name = branch.name
    for capture, line in said:
        is_an_edit = name and not line.startswith(("dropped ", "left "))
        outcomes[capture.number].append(f"{line} on {name}" if is_an_edit else line)
    return name


def merge_if_clean(scope: Scope, tx: Tx, name: str) -> bool:
    branch = merge.reviewed(tx, name, None)
    is_clean = all(delta.status != "conflict" for delta in branch_deltas(tx, branch))
    return is_clean and merge.merge(scope.unheld(), tx, branch, "").merged


def _changed_slots(tx: Tx, branch: Chain | None) -> set[str]:
    return {slot for delta in branch_deltas(tx, branch) for slot in delta.slots} if branch else set()
