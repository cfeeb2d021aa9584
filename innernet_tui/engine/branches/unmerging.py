"""What undoing a commit does to branches: their statuses and their fork points.

Invariant: **after an undo, a branch stands against trunk as it did before the commit.** For example:

    7   merge `idea`    `idea` is merged, and the fork point of its page is 7
    8   undo 7          `idea` is active, with the fork point that it had, so its change is listed again
    9   undo 8          the change is back on trunk; `idea` is merged again, unless it has moved since 7
"""

from collections.abc import Collection

from innernet_tui.engine import lookup
from innernet_tui.engine.store import journal, shifts
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import StoredStatus
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, Shift
from innernet_tui.engine.store.shifts import ForkPoint
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import TRUNK


def statuses_after_undoing(tx: Tx, commit: Record) -> dict[str, StoredStatus]:
    """Follow a chain of undos down to the commit that it began with. An undo of some pages changes no status."""
    redoes = False
    while commit.action == "undo" and commit.branch == TRUNK and "undone_pages" not in commit.details:
        commit = journal.record(tx, lookup.commit_named(tx, commit.details["undoes"]).serial)
        redoes = not redoes
    if commit.action != "merge":
        return {}
    branch = lookup.chain_named(tx, commit.details["merged"])
    if not redoes:
        return {branch.name: "active"}
    was_whole = "statuses" in commit.details
    return {branch.name: "merged"} if was_whole and branch.head_hash == commit.details["merged_head"] else {}


def shifts_after_undoing(tx: Tx, commit: Record, only: Collection[int] | None = None) -> list[Shift]:
    """The fork points that a commit moved, as they were: all of them, or those of the lineages in `only`.

    If one has moved on since, the branch's text is partly from before and partly from after, so it is put in doubt.

    Some undos move a fork point forward, which claims that the branch's text has all that trunk had by then. That is
    not known of a page that the branch has written in between. If a merge is redone, the branch may have dropped the
    very change, so the page keeps its fork point. If the save of an old copy is undone, a later save may be as old, so
    the doubt stays.
    """
    restored = []
    for name in {shift.branch for shift in commit.shifts}:
        branch = lookup.chain_named(tx, name)
        before, after, current = (
            shifts.moved_fork_points(tx, branch, upto) for upto in (commit.serial - 1, commit.serial, tx.commits)
        )
        for lineage in after.keys() if only is None else after.keys() & set(only):
            was, now = before.get(lineage, ForkPoint(branch.fork)), current[lineage]
            if _same(was, after[lineage]) or _same(was, now):
                continue
            claims_too_much = was.point > after[lineage].point and _is_written_since(tx, branch, lineage, commit)
            if claims_too_much and commit.branch == TRUNK:
                continue
            if _same(now, after[lineage]) and not claims_too_much:
                restored.append(shifts.shift(branch, lineage, was.point, was.earlier))
                continue
            points = [point for point in (was.point, was.earlier, now.point, now.earlier) if point]
            restored.append(shifts.shift(branch, lineage, min(points), max(points)))
    return restored


def _is_written_since(tx: Tx, branch: Chain, lineage: int, commit: Record) -> bool:
    return any(View(tx, branch).revisions(lineage, batch=1, since=commit.serial))


def _same(one: ForkPoint, other: ForkPoint) -> bool:
    return (one.point, one.earlier) == (other.point, other.earlier)
