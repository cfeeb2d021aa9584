"""The two sides of a merge, their fork point, and the pages that the merge would leave."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.snapshot import Snapshot, branch_snapshot
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View


class ThreeWay(Protocol):
    """What is needed of a branch's `Delta`."""

    @property
    def status(self) -> str: ...
    @property
    def trunk(self) -> State | None: ...
    @property
    def base(self) -> State | None: ...
    @property
    def branch(self) -> State | None: ...
    @property
    def pages(self) -> tuple[PageSides, ...]: ...


class ChangedPage(NamedTuple):
    """A page that the branch changes. A side is None where the page does not exist."""

    trunk: State | None
    base: State | None
    branch: State | None
    is_conflict: bool


class MergeSides:
    def __init__(self, mentions: Mentions, chain: Chain, deltas: Sequence[ThreeWay]) -> None:
        tx = mentions.tx
        self.branch = branch_snapshot(mentions, View(tx, chain), (page for delta in deltas for page in delta.pages))
        changes = []
        for delta in deltas:
            own = delta.branch and self.branch.changes.get(delta.branch.slot, delta.branch)
            changes.append(ChangedPage(delta.trunk, delta.base, own, delta.status == "conflict"))
        self.changes = changes
        self.trunk = Snapshot(mentions, View(tx, tx.trunk))
        self.fork = Snapshot(mentions, View(tx, tx.trunk, chain.fork))
        self.by_trunk_slot = {change.trunk.slot: change for change in changes if change.trunk}
        # A conflict's page is taken to survive, under the name of the side that renamed it.
        placed: dict[str, State | None] = dict.fromkeys(self.by_trunk_slot)
        for trunk, base, branch, is_conflict in changes:
            keeps_trunks = is_conflict and trunk and (not branch or (base and base.name == branch.name))
            if state := trunk if keeps_trunks else branch:
                placed[state.slot] = state
        self.merged = self.trunk.after(placed)
        self.conflicts = {
            state.slot: change
            for change in changes
            for state in (change.trunk, change.branch)
            if state and change.is_conflict
        }

    @cached_property
    def trunk_edits(self) -> list[tuple[State | None, State | None]]:
        """Each page that trunk has changed since the fork, before and after. A rename is one pair."""
        slots = self.trunk.view.slots_apart_from(self.fork.view)
        before = {state.lineage: state for state in self.fork.states(slots)}
        after = {state.lineage: state for state in self.trunk.states(slots)}
        pairs = ((before.get(lineage), after.get(lineage)) for lineage in sorted(before.keys() | after.keys()))
        return [(old, new) for old, new in pairs if old != new]
