"""Giving pages on a branch new versions and fork points, where a name that one needs may be in use."""

from collections.abc import Iterable
from itertools import count

from innernet_tui.engine.branches.three_way import is_changed
from innernet_tui.engine.links.merge_shortcut import is_renamed
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import shifts
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Shift, State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.actors import Action
from innernet_tui.model.limits import NAME_CHARACTERS


class Rearrangement:
    """The writes and shifts of one commit on a branch. Pages are taken out first, and then put where they belong.

    Invariant: **no page is lost for want of a name.** Say the branch renamed `plans` to `pricing` and then added a new
    `plans`, and a reviewer takes trunk's own `pricing`. The renamed page goes back to the name that it has on trunk,
    `plans`. The new `plans` has no name on trunk, so it becomes `plans-2`.
    """

    def __init__(self, tx: Tx, branch: Chain, touched: Iterable[PageSides]) -> None:
        self._tx, self._branch = tx, branch
        self._view, self._trunk = View(tx, branch), View(tx, tx.trunk)
        self._pages = {page.lineage: page for page in touched}
        self._changed = {page.branch.lineage for page in self._pages.values() if page.branch and is_changed(page)}
        self._slots: dict[str, State | None] = {}
        self._shifts: dict[int, Shift] = {}

    def take_out(self, state: State | None) -> None:
        if state:
            self._slots[state.slot] = None

    def put(self, state: State | None) -> None:
        """Of two pages that want one name, the one that has it on trunk keeps it, and otherwise the newcomer."""
        if state is None:
            return
        self._changed.add(state.lineage)
        other = self._occupant(state.slot)
        if other is None:
            self._slots[state.slot] = state
            return
        on_trunk = self._trunk.find(other.lineage)
        if on_trunk and on_trunk.slot == state.slot:
            self.put_aside(state)
            return
        self._slots[state.slot] = state
        if other.lineage in self._changed:
            self.put_aside(other)
        else:
            self.shift(other.lineage)
            self.put(on_trunk)

    def put_aside(self, state: State) -> None:
        """Put a page under another name: the one that it has on trunk, or else a free one."""
        on_trunk = self._trunk.find(state.lineage)
        if on_trunk and on_trunk.slot != state.slot:
            self.put(state._replace(slot=on_trunk.slot, name=on_trunk.name))
            return
        for number in count(2):
            suffix = f"-{number}"
            name = state.name[: NAME_CHARACTERS - len(suffix)] + suffix
            slot = slot_of(name, kind_of(state.slot))
            if not (self._occupant(slot) or self._trunk.get(slot)):
                self._slots[slot] = state._replace(slot=slot, name=name)
                return

    def shift(self, lineage: int, *, is_first_sight: bool = False) -> None:
        """Make trunk's head the page's fork point. `is_first_sight` says that nobody has read the branch's version."""
        page = self._pages.get(lineage)
        fork_point = page.fork_point if page else shifts.ForkPoint(self._branch.fork)
        earlier = None if is_first_sight and not fork_point.earlier else fork_point.oldest
        self._shifts[lineage] = shifts.shift(self._branch, lineage, self._tx.trunk.head, earlier)

    def shift_at(self, lineage: int, point: int) -> None:
        """For a text that is known to come from trunk as of commit `point`, as a folder's file does."""
        self._shifts[lineage] = shifts.shift(self._branch, lineage, point, None)

    def is_free(self, slot: str) -> bool:
        return self._occupant(slot) is None

    def look_ahead(self, slots: Iterable[str]) -> None:
        """Read many slots at once, to spare a query for each."""
        unknown = [slot for slot in slots if slot not in self._slots]
        found = self._view.get_many(unknown)
        self._slots |= {slot: found.get(slot) for slot in unknown}

    def commit(self, scope: Scope, action: Action, message: str) -> Chain:
        renamed = {page.lineage for page in self._pages.values() if is_renamed(page.base, page.branch)}
        if renamed and action != "update":  # a rename that is dropped or resolved away takes its rewrites with it
            from innernet_tui.engine.links.mentions import Mentions
            from innernet_tui.engine.links.rewrites import rewrites_for
            from innernet_tui.engine.links.snapshot import branch_snapshot

            then = branch_snapshot(Mentions(self._tx), self._view, self._pages.values())
            self._slots |= rewrites_for(then, self._slots, only=renamed)
        before = self._view.get_many(self._slots)
        after = {slot: state for slot, state in self._slots.items() if state != before.get(slot)}
        return scope.commit(
            self._tx, self._branch, action, message, save.writes_for(after, before), self._shifts.values()
        )

    def _occupant(self, slot: str) -> State | None:
        return self._slots[slot] if slot in self._slots else self._view.get(slot)
