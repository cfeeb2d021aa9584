"""The three-way table: from each slot's three states to a list of changes.

Pages are kept by name, so no merge can leave two with one name. A rename is then two slots, which are read as one
change when no other page is in their way, and as a removal and an addition otherwise.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from innernet_tui.engine.store import fork_points
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import SlotSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, digest, kind_of, to_json
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Change, ChangeStatus, Diff, Reason


class Delta(NamedTuple):
    """One change, and the slots that it covers."""

    status: ChangeStatus
    slots: tuple[str, ...]
    trunk: State | None
    base: State | None
    branch: State | None
    resolved: bool

    @property
    def shown(self) -> State:
        """The side whose name the change is listed under."""
        state = self.branch or self.base
        assert state is not None
        return state

    @property
    def reason(self) -> Reason:
        if self.base is None:
            return "both_added"
        return "branch_removed" if not self.branch else "trunk_removed" if not self.trunk else "both_modified"

    @property
    def version(self) -> str:
        return digest(to_json([_look(self.trunk), _look(self.branch)]).encode())

    def change(self) -> Change:
        shown, base = self.shown, self.base
        old_name = base.name if base and base.name != shown.name else None
        if self.status == "conflict":
            return Change(shown.name, kind_of(shown.slot), "conflict", old_name, self.reason, self.version)
        return Change(shown.name, kind_of(shown.slot), self.status, old_name, resolved=self.resolved)

    def placing(self, state: State | None) -> dict[str, State | None]:
        """Its slots with `state` as the only page among them."""
        return {slot: state if state and state.slot == slot else None for slot in self.slots}


_last_review: tuple[tuple[str, ...], Mapping[str, Delta]] = ((), {})


def status_of(trunk: State | None, base: State | None, branch: State | None) -> ChangeStatus | None:
    was, ours, theirs = _look(base), _look(branch), _look(trunk)
    if ours in (was, theirs):
        return None
    if theirs == was:
        return "added" if base is None else "removed" if branch is None else "modified"
    if base is None and trunk and branch and trunk.version == branch.version:
        return None  # added alike, but for the letter case of the name
    return "conflict"


def deltas(touched: Mapping[str, SlotSides], moved_to: Callable[[State], State | None]) -> list[Delta]:
    """The changes in name order. `moved_to` finds the page that trunk renamed a fork-point page to."""
    arrivals = {sides.branch.lineage: sides.branch for sides in touched.values() if sides.branch and not sides.base}
    found: list[Delta] = []
    paired: set[str] = set()
    for trunk, base, branch, earlier in touched.values():
        if base is None or (trunk and branch):
            continue
        trunk, branch = trunk or moved_to(base), branch or arrivals.get(base.lineage)
        slots = {state.slot for state in (trunk, base, branch) if state}
        if len(slots) > 1 and paired.isdisjoint(slots) and _is_alone(touched, slots, SlotSides(trunk, base, branch)):
            paired |= slots
            if status := status_of(trunk, base, branch):
                found.append(Delta(status, tuple(sorted(slots)), trunk, base, branch, bool(earlier)))
    for slot, (trunk, base, branch, earlier) in touched.items():
        if slot not in paired and (status := status_of(trunk, base, branch)):
            found.append(Delta(status, (slot,), trunk, base, branch, bool(earlier)))
    return sorted(found, key=lambda delta: delta.shown.slot)


def branch_deltas(tx: Tx, branch: Chain) -> list[Delta]:
    if branch.status == "merged":
        return []
    touched = fork_points.touched(tx, branch)
    trunk = View(tx, tx.trunk)

    def moved_to(base: State) -> State | None:
        now = trunk.find(base.lineage)
        is_new_there = now and (now.slot in touched or View(tx, tx.trunk, branch.fork).get(now.slot) is None)
        return now if is_new_there else None

    return deltas(touched, moved_to)


def changes_by_slot(tx: Tx, branch: Chain) -> Mapping[str, Delta]:
    """A renamed page answers to each of its names.

    A review asks for a few pages at a time, so the last answer is kept, by the two hashes that it rests on.
    """
    global _last_review
    heads = (tx.trunk.head_hash, branch.head_hash)
    if (last := _last_review)[0] != heads:
        last = _last_review = heads, {slot: delta for delta in branch_deltas(tx, branch) for slot in delta.slots}
    return last[1]


def diff_of(found: Iterable[Delta], head: str) -> Diff:
    lists: dict[ChangeStatus, list[Change]] = {"added": [], "modified": [], "removed": [], "conflict": []}
    for delta in found:
        lists[delta.status].append(delta.change())
    added, modified, removed, conflicts = map(tuple, lists.values())
    return Diff(added, modified, removed, conflicts, head)


def _look(state: State | None) -> tuple[str, str] | None:
    return (state.name, state.version) if state else None


def _is_alone(touched: Mapping[str, SlotSides], slots: set[str], page: SlotSides) -> bool:
    return all(
        there in (None, ours)
        for slot in slots
        if slot in touched
        for there, ours in zip(touched[slot][:3], page[:3], strict=True)
    )
