"""Bringing trunk's changes into a branch.

Only pages that the branch has left alone take trunk's version, so an update decides nothing: a conflict stays a
conflict, and what a merge would do is the same before and after.
"""

from collections.abc import Collection, Sequence

from innernet_tui.engine.branches.diffs import diff_of
from innernet_tui.engine.branches.moved_pages import with_moves
from innernet_tui.engine.branches.rearranging import Rearrangement
from innernet_tui.engine.branches.three_way import branch_deltas, deltas, is_changed
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import fork_points, shifts
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides, look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.model.branches import Updated
from innernet_tui.text.plurals import count


def update(scope: Scope, tx: Tx, branch: Chain) -> Updated:
    touched = _touched(tx, branch, changed_on_trunk(tx, branch))
    behind = _behind(touched)
    if not behind and shifts.last_update(tx, branch) == tx.trunk.head:
        return Updated(None, (), diff_of(tx, branch, branch_deltas(tx, branch)))
    brought = deltas([PageSides(page.lineage, page.branch, page.branch, page.trunk) for page in behind])
    moves = _moves(tx, branch, touched, behind, is_first_sight=False)
    moves.shift(shifts.WHOLE_BRANCH, is_first_sight=True)
    branch = moves.commit(scope, "update", f"Update from trunk: {count(len(brought), 'page')}")
    changes = tuple(delta.change() for delta in brought)
    return Updated(branch.head_hash, changes, diff_of(tx, branch, branch_deltas(tx, branch)))


def catch_up(scope: Scope, tx: Tx, branch: Chain, slots: Collection[str]) -> Chain:
    """Update only these slots, for a writer who read them on trunk and is about to write them on the branch."""
    wanted = set(slots)
    touched = _touched(tx, branch, wanted)
    behind = [
        page for page in _behind(touched) if any(state and state.slot in wanted for state in (page.trunk, page.branch))
    ]
    if not behind:
        return branch
    return _moves(tx, branch, touched, behind, is_first_sight=True).commit(scope, "update", "Catch up with trunk")


def changed_on_trunk(tx: Tx, branch: Chain) -> set[str]:
    """The slots that trunk may have changed since the fork."""
    return View(tx, tx.trunk, branch.fork).slots_apart_from(View(tx, tx.trunk))


def _touched(tx: Tx, branch: Chain, also: Collection[str]) -> list[PageSides]:
    """A page that both sides removed looks settled, but is a conflict if the branch moved it. No other move matters."""
    touched = fork_points.touched(tx, branch, also)
    both_removed = any(page.base and not (page.trunk or page.branch) for page in touched)
    return with_moves(tx, branch, touched) if both_removed else touched


def _behind(touched: Sequence[PageSides]) -> list[PageSides]:
    """The pages that can take trunk's version. One whose name a changed page holds must wait for that conflict."""
    behind = {page.lineage: page for page in touched if not is_changed(page) and look(page.trunk) != look(page.base)}
    arriving = {page.trunk.slot: page for page in behind.values() if page.trunk}
    held_slots = [page.branch.slot for page in touched if page.branch and is_changed(page)]
    while held_slots:
        blocked = arriving.pop(held_slots.pop(), None)
        if blocked:
            del behind[blocked.lineage]
            if blocked.branch:
                held_slots.append(blocked.branch.slot)
    return list(behind.values())


def _moves(
    tx: Tx, branch: Chain, touched: Sequence[PageSides], behind: Sequence[PageSides], *, is_first_sight: bool
) -> Rearrangement:
    moves = Rearrangement(tx, branch, touched)
    for page in behind:
        moves.take_out(page.branch)
        moves.shift(page.lineage, is_first_sight=is_first_sight)
    moves.look_ahead(page.trunk.slot for page in behind if page.trunk)
    for page in behind:
        moves.put(page.trunk)
    return moves
