"""Landing a branch on trunk."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.diffs import diff_of
from innernet_tui.engine.branches.merge_message import credits, default_message, landing_commits
from innernet_tui.engine.branches.moved_pages import branch_pages
from innernet_tui.engine.branches.three_way import Delta, deltas, pages_of
from innernet_tui.engine.branches.unmerging import shifts_after_undoing, statuses_after_undoing
from innernet_tui.engine.links.merge_shortcut import merge_links, without_rewrites
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import fork_points, journal, shifts
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Shift, State, Write
from innernet_tui.errors import Moved
from innernet_tui.model.branches import MergeResult
from innernet_tui.text.labels import short_hash

if TYPE_CHECKING:
    from innernet_tui.engine.links.through_merges import MergeLinks


def reviewed(tx: Tx, name: str, head: str | None) -> Chain:
    """An active branch, if it is still at the head that was reviewed."""
    branch = lookup.writable(lookup.branch_named(tx, name))
    if head is not None and lookup.commit_named(tx, head).serial != branch.head:
        raise Moved(f"The branch {branch.name!r} has moved since {short_hash(head)} was reviewed. Review it again.")
    return branch


def message_for(scope: Scope, tx: Tx, branch: Chain, only: Collection[int] | None) -> str:
    """The message that `merge` would write if it were given none."""
    touched = branch_pages(tx, branch)
    found, asked = _found_and_asked(tx, branch, touched, merge_links(tx, branch, touched), only)
    landing = [delta for delta in asked if delta.can_land]
    written = landing_commits(tx, branch, landing)
    return default_message(scope, tx, branch, landing, written, is_whole=len(landing) == len(found))


def merge(scope: Scope, tx: Tx, branch: Chain, message: str, only: Collection[int] | None = None) -> MergeResult:
    """Land the clean changes: all of them, or those to the lineages in `only`."""
    touched = branch_pages(tx, branch)
    links = merge_links(tx, branch, touched)
    found, asked = _found_and_asked(tx, branch, touched, links, only)
    landing = [delta for delta in asked if delta.can_land]
    answered = [delta for delta in asked if delta.waits_for is None]
    answered_slots = {delta.shown.slot for delta in answered}
    diff = diff_of(tx, branch, answered)
    left = tuple(delta.change() for delta in found if delta.shown.slot not in answered_slots)
    pages, is_whole = pages_of(landing), len(landing) == len(found)
    relinked = links.landing_pages(pages) if links else pages
    if (not relinked and not is_whole) or (not found and not _had_a_conflict(tx, branch, touched)):
        return MergeResult(False, None, diff, left)

    moved = _shifts_after_landing(tx, branch, links.edited(pages) if links else pages)
    written = landing_commits(tx, branch, landing)
    details: CommitDetails = {"merged": branch.name, "merged_head": branch.head_hash, **credits(scope, written)}
    started = journal.record(tx, branch.first).details
    if is_whole:
        details["statuses"] = {branch.name: "merged"}
    if is_whole and landing and "undoes" in started:
        # The branch held an undo that had to wait. Only now does the rest of that undo happen.
        undone = journal.record(tx, lookup.commit_named(tx, started["undoes"]).serial)
        details["undoes"] = started["undoes"]
        moved += shifts_after_undoing(tx, undone, started.get("undone_pages"))
        if "undone_pages" not in started:
            details["statuses"] = {branch.name: "merged", **statuses_after_undoing(tx, undone)}
    message = message.strip() or default_message(scope, tx, branch, landing, written, is_whole=is_whole)
    trunk = scope.commit(tx, tx.trunk, "merge", message, landing_writes(relinked), moved, details=details)
    return MergeResult(is_whole, trunk.head_hash, diff, left)


def _found_and_asked(
    tx: Tx, branch: Chain, touched: list[PageSides], links: "MergeLinks | None", only: Collection[int] | None
) -> tuple[list[Delta], list[Delta]]:
    """All of the branch's changes, and those to `only`, with the pages whose links follow their renames."""
    found = deltas(without_rewrites(tx, branch, touched))
    only = links.with_followers(only) if links and only else only
    return found, [delta for delta in found if only is None or not delta.lineages.isdisjoint(only)]


def landing_writes(pages: Iterable[PageSides]) -> list[Write]:
    """The writes that replace each page's trunk side with its branch side. The page keeps its identity and its log."""
    before: dict[str, State] = {}
    after: dict[str, State] = {}
    for page in pages:
        if page.trunk:
            before[page.trunk.slot] = page.trunk
        if page.branch:
            after[page.branch.slot] = page.branch._replace(lineage=page.lineage)
    return save.writes_for(dict.fromkeys(before) | after, before)


def _shifts_after_landing(tx: Tx, branch: Chain, pages: Iterable[PageSides]) -> list[Shift]:
    """The merge commit is the fork point of what it lands, so the branch can go on changing those pages."""
    merge_serial = tx.commits + 1
    return [
        shifts.shift(branch, page.lineage, merge_serial, page.fork_point.oldest if page.fork_point.earlier else None)
        for page in pages
    ]


def _had_a_conflict(tx: Tx, branch: Chain, touched: Iterable[PageSides]) -> bool:
    """Whether a page was resolved, or its two sides once differed from the fork point and from each other.

    A branch that has nothing left because its conflicts were settled is done. One that never had a change is not.
    """
    for page in touched:
        if page.fork_point.was_resolved and page.fork_point.earlier:
            return True
        state = page.branch or page.base
        if state is None:
            continue
        base = page.base.version if page.base else None
        latest = {False: base, True: base}
        for is_on_branch, version in fork_points.versions_since(tx, branch, state.slot, page.fork_point.point):
            latest[is_on_branch] = version
            if len({base, *latest.values()}) == 3:
                return True
    return False
