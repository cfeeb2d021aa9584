"""What differs between two points."""

from collections.abc import Iterable

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.three_way import Delta, deltas
from innernet_tui.engine.history.git_past import past_of
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.store import commits, journal
from innernet_tui.engine.store.commits import CommitRow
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


def _changes_by(held: list[CommitRow], name: str, old: View, new: View) -> list[Delta]:
    """What one git commit's commits did together, as when a file was synced twice before it was committed.

    It is refused if someone else changed those pages in between, as that would show as part of it.
    """
    tx = new.tx
    writes = [write for commit in held for write in journal.record(tx, commit.serial).writes]
    lineages = {write.lineage for write in writes if write.lineage}
    between = {revision.serial for lineage in lineages for revision in new.revisions(lineage, since=old.upto)}
    writers = {(commit.author, commit.trigger) for commit in held}
    if any((commit.author, commit.trigger) not in writers for commit in commits.with_serials(tx, list(between))):
        raise lookup.several_commits(name, held)
    slots = {write.slot for write in writes}
    return two_way(old.get_many(slots).values(), new.get_many(slots).values())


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
    held = lookup.commits_at_point(tx, to)
    new = lookup.view_after(tx, held[-1]) if held else lookup.view_of(tx, to)
    if since is None and len(held) > 1:
        old = View(tx, new.chain, held[0].serial - 1)
        found = _changes_by(held, to, old, new)
    else:
        old = View(tx, new.chain, new.upto - 1) if since is None else lookup.point_named(tx, since)
        found = changes_between(old, new)
    if page:
        slot = slot_of(*page)
        # The page may have had another name at the time.
        lineages = {view.last_lineage(slot) for view in (new, old, View(tx, new.chain))}
        on_trunk = View(tx, tx.trunk).last_lineage(slot) if new.chain.status == "merged" else None
        if on_trunk and (past := past_of(View(tx, tx.trunk), on_trunk)):
            lineages.add(past.lineage)
        by_name = [delta for delta in found if slot in delta.slots]
        found = by_name or [delta for delta in found if delta.shown.lineage in lineages]
    start = (position(cursor) or 0) + skip
    end = start + limit
    listed = tuple(patch_of(tx, delta) if texts else Patch(delta.change(), None, None) for delta in found[start:end])
    label = Labels(tx).of_branch(new.branch_of() or old.branch_of())
    return PatchList(listed, str(end) if end < len(found) else None, len(found), **label)
