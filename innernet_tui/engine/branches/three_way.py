"""The three-way table: from each page's three versions to a list of changes.

    trunk   base   branch
    any     A      A        nothing: the branch left it alone
    B       A      B        nothing: both sides did the same
    A       A      B        clean: added, modified or removed
    C       A      B        a conflict

A version is a name and a text, or none. So a rename is a change like any other, and a rename against an edit is a
conflict. Invariant: **a clean change replaces only the version that the branch started from.**

Names add two rules, because no two pages may end up with the same one.

- A page that would land on the name of another that trunk keeps is a conflict between those two. Example: the branch
  renames `plans` to `pricing`, and trunk adds a `pricing`. Nothing lands, so `plans` stays.
- Changes that share a name are *tied*, and land together or not at all. Example: the branch renames `roadmap` to
  `archive` and adds a new `roadmap`, while trunk edits the old one. The edit is a conflict in `archive`, and the new
  `roadmap` waits for it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from innernet_tui.engine.branches.moved_pages import branch_pages
from innernet_tui.engine.links.merge_shortcut import without_rewrites
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides, look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, digest, kind_of, slot_of, to_json
from innernet_tui.errors import NotFound
from innernet_tui.model.page_change import Change, ChangeStatus, Reason
from innernet_tui.model.pages import Ref


class Delta(NamedTuple):
    """One row of a diff.

    `pages` is what landing or dropping it moves: one page, unless the row is one of several tied and clean ones.
    `tied` has the lineages of all that must land with it. `waits_for` names the conflict that holds a clean row back.
    """

    status: ChangeStatus
    slots: tuple[str, ...]
    trunk: State | None
    base: State | None
    branch: State | None
    pages: tuple[PageSides, ...]
    tied: frozenset[int] = frozenset()
    waits_for: str | None = None

    @property
    def shown(self) -> State:
        """The side whose name the change is listed under."""
        state = self.branch or self.base
        assert state is not None
        return state

    @property
    def can_land(self) -> bool:
        return self.status != "conflict" and self.waits_for is None

    @property
    def is_over_a_name(self) -> bool:
        """Whether it is a conflict between two different pages that want one name. `trunk` is then the other page."""
        return self.status == "conflict" and self.trunk != self.pages[0].trunk

    @property
    def lineages(self) -> frozenset[int]:
        return self.tied or frozenset(state.lineage for state in (self.trunk, self.base, self.branch) if state)

    @property
    def reason(self) -> Reason:
        if self.base is None:
            return "both_added"
        return "branch_removed" if not self.branch else "trunk_removed" if not self.trunk else "both_modified"

    @property
    def version(self) -> str:
        return digest(to_json([look(self.trunk), look(self.branch)]).encode())

    def change(self) -> Change:
        shown, was = self.shown, self.pages[0].base if self.is_over_a_name else self.base
        old_name = was.name if was and was.name != shown.name else None
        kind = kind_of(shown.slot)
        if self.status == "conflict":
            return Change(shown.name, kind, "conflict", old_name, self.reason, self.version)
        resolved = any(page.fork_point.was_resolved and page.fork_point.earlier for page in self.pages)
        return Change(shown.name, kind, self.status, old_name, resolved=resolved, waits_for=self.waits_for)


_last_reviewed: dict[tuple[str, str], Mapping[str, Delta]] = {}


def status_of(trunk: State | None, base: State | None, branch: State | None) -> ChangeStatus | None:
    """The table above."""
    if look(branch) in (look(base), look(trunk)):
        return None
    if look(trunk) == look(base):
        return "added" if base is None else "removed" if branch is None else "modified"
    if base is None and trunk and branch and (trunk.slot, trunk.version) == (branch.slot, branch.version):
        return None  # added alike, but for the letter case of the name
    return "conflict"


def is_changed(page: PageSides) -> bool:
    return status_of(page.trunk, page.base, page.branch) is not None


def compared_pages(tx: Tx, branch: Chain) -> list[PageSides]:
    """The branch's pages. Links that only followed a rename make no conflict: see `links/through_merges.py`."""
    return without_rewrites(tx, branch, branch_pages(tx, branch))


def branch_deltas(tx: Tx, branch: Chain) -> list[Delta]:
    return [] if branch.status == "merged" else deltas(compared_pages(tx, branch))


def deltas(pages: Sequence[PageSides]) -> list[Delta]:
    """The changes in name order. `pages` must include each page that trunk has under a name that the branch uses."""
    staying = {page.trunk.slot: page.trunk for page in pages if page.trunk and not _leaves_its_slot(page)}
    found = [delta for page in pages if (delta := _delta_of(page, staying))]
    listed = (delta for group in _tied_groups(found) for delta in _rows_of(group))
    return sorted(listed, key=lambda delta: delta.shown.slot)


def by_slot(found: Sequence[Delta]) -> dict[str, Delta]:
    """A renamed page also answers to its other names, unless another change is listed under one."""
    return {slot: delta for delta in found for slot in delta.slots} | {delta.shown.slot: delta for delta in found}


def changes_by_slot(tx: Tx, branch: Chain) -> Mapping[str, Delta]:
    """For a review, which asks about one page after another. The last answer is kept for the next.

    On a branch of 1,000 pages that saves 8 ms a call. The two head hashes cover all that the answer depends on.
    """
    heads = (tx.trunk.head_hash, branch.head_hash)
    changes = _last_reviewed.get(heads)
    if changes is None:
        changes = by_slot(branch_deltas(tx, branch))
        _last_reviewed.clear()
        _last_reviewed[heads] = changes
    return changes


def named(found: Sequence[Delta], refs: Iterable[Ref], way_out: str) -> list[Delta]:
    """The changes to these pages. Raises `NotFound` for a page that has none."""
    changes, chosen = by_slot(found), []
    for ref in refs:
        if slot_of(*ref) not in changes:
            raise NotFound.among("change to", ref.name[:200], (delta.shown.name for delta in found), way_out)
        chosen.append(changes[slot_of(*ref)])
    return chosen


def pages_of(found: Iterable[Delta]) -> list[PageSides]:
    return list({page.lineage: page for delta in found for page in delta.pages}.values())


def _leaves_its_slot(page: PageSides) -> bool:
    stays = page.trunk and page.branch and page.trunk.slot == page.branch.slot
    return not stays and is_changed(page)


def _delta_of(page: PageSides, staying: Mapping[str, State]) -> Delta | None:
    trunk, base, branch = page.trunk, page.base, page.branch
    status = status_of(trunk, base, branch)
    if status is None:
        return None
    slots = tuple(sorted({state.slot for state in (trunk, base, branch) if state}))
    in_the_way = staying.get(branch.slot) if branch and status != "conflict" else None
    if in_the_way is None or in_the_way == trunk:
        return Delta(status, slots, trunk, base, branch, (page,))
    if status == "added" and status_of(in_the_way, None, branch) is None:
        return None
    return Delta("conflict", slots, in_the_way, None, branch, (page,))


def _tied_groups(found: Sequence[Delta]) -> Iterator[list[Delta]]:
    """The changes, grouped so that no two groups share a slot."""
    in_slot: dict[str, list[int]] = {}
    for index, delta in enumerate(found):
        for slot in delta.slots:
            in_slot.setdefault(slot, []).append(index)
    grouped: set[int] = set()
    for first in range(len(found)):
        group, reached = [], [first]
        while reached:
            index = reached.pop()
            if index not in grouped:
                grouped.add(index)
                group.append(found[index])
                reached += [other for slot in found[index].slots for other in in_slot[slot]]
        if group:
            yield group


def _rows_of(group: list[Delta]) -> Iterable[Delta]:
    """A diff lists each name once, while tied changes may involve more pages than names."""
    if len(group) == 1:
        return group
    tied = frozenset[int]().union(*(delta.lineages for delta in group))
    group = sorted(group, key=lambda delta: (delta.status != "conflict", delta.branch is None, delta.slots))
    if group[0].status != "conflict":
        return _rows_by_name(tuple(pages_of(group)), tied)
    # Where two want one row, the second is listed once the first is settled. Nothing lands before then.
    rows: dict[str, Delta] = {}
    for delta in group:
        waits_for = None if delta.status == "conflict" else group[0].shown.name
        rows.setdefault(delta.shown.slot, delta._replace(tied=tied, waits_for=waits_for))
    return rows.values()


def _rows_by_name(pages: tuple[PageSides, ...], tied: frozenset[int]) -> Iterator[Delta]:
    """Clean changes, as what each name holds before and after. A swap of two names reads as two pages modified."""
    before = {page.trunk.slot: page.trunk for page in pages if page.trunk}
    after = {page.branch.slot: page.branch for page in pages if page.branch}
    for slot in before.keys() | after.keys():
        old, new = before.get(slot), after.get(slot)
        if status := status_of(old, old, new):
            yield Delta(status, (slot,), old, old, new, pages, tied)
