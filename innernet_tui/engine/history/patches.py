"""What differs between two points."""

from collections.abc import Iterable

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.three_way import Delta, deltas
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.store.fork_points import PageSides, by_lineage, joined
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Patch, PatchList
from innernet_tui.model.pages import Ref


def changes_between(old: View, new: View) -> list[Delta]:
    slots = old.slots_apart_from(new)
    return two_way(old.get_many(slots).values(), new.get_many(slots).values())


def two_way(before: Iterable[State], after: Iterable[State]) -> list[Delta]:
    """A two-way diff is a three-way one in which trunk stood still: `base` is before, and `branch` after."""
    old, new = by_lineage(before), by_lineage(after)
    return deltas(joined(PageSides(page, old.get(page), old.get(page), new.get(page)) for page in {*old, *new}))


def patch_of(tx: Tx, delta: Delta) -> Patch:
    return Patch(delta.change(), lookup.page_or_none(tx, delta.base), lookup.page_or_none(tx, delta.branch))


def patches(
    tx: Tx,
    to: str,
    since: str | None,
    page: Ref | None,
    cursor: str | None,
    skip: int,
    limit: int,
    *,
    texts: bool = True,
) -> PatchList:
    limit = rows_wanted(limit, skip)
    new = lookup.point_named(tx, to)
    old = View(tx, new.chain, new.upto - 1) if since is None else lookup.point_named(tx, since)
    found = changes_between(old, new)
    if page:
        slot = slot_of(*page)
        # The page may have had another name at the time.
        lineages = {view.last_lineage(slot) for view in (new, old, View(tx, new.chain))}
        by_name = [delta for delta in found if slot in delta.slots]
        found = by_name or [delta for delta in found if delta.shown.lineage in lineages]
    start = (position(cursor) or 0) + skip
    end = start + limit
    listed = tuple(patch_of(tx, delta) if texts else Patch(delta.change(), None, None) for delta in found[start:end])
    return PatchList(listed, str(end) if end < len(found) else None, len(found))
