"""Shifts: the fork points that have moved since a branch was forked.

A page's *fork point* is the trunk commit whose version of it the branch started from. At first that is the fork
itself. Invariant: **the branch's text of a page has taken account of all that trunk did to it up to its fork
point.** So a merge may replace trunk's version at the fork point, and never a later one.

A *shift* moves one page's fork point. It is part of a commit, so undo can move it back. For example:

    5   fork `idea`                     the fork point of `pricing` is 5
    6   trunk edits `pricing`
    7   `idea` edits `pricing`          a conflict: trunk's version is no longer that of 5
    8   resolve                         Shift(point=6, earlier=5): the text of 8 has taken account of 6
    9   `idea` saves a copy made at 7   Shift(point=5, earlier=6): that is in doubt, so it is a conflict again

`earlier` is set once copies of the page may exist that were made at different fork points, and it names the other
end of that range. If it is *later* than `point`, as at 9, nobody can tell which of them the text came from.

The table and a backup's field are called `pins`, as released formats have them.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Shift
from innernet_tui.engine.store.views import View

# No page has this lineage. Its shift is the trunk commit that the branch was last updated to.
WHOLE_BRANCH = 0

_PREFIX = "#"


class ForkPoint(NamedTuple):
    """One page's newest shift, and what its older ones add.

    `copied_at` has every fork point at which someone may have made a copy of the page that they could still save.
    """

    point: int
    earlier: int | None = None
    copied_at: frozenset[int] = frozenset()
    was_resolved: bool = False

    @property
    def is_in_doubt(self) -> bool:
        return self.earlier is not None and self.earlier > self.point

    @property
    def oldest(self) -> int:
        return min(self.point, self.earlier or self.point)


def lineage_key(lineage: int) -> str:
    """What a shift names its page by. It is not the page's name, so the shift holds through renames."""
    return f"{_PREFIX}{lineage}"


def shift(branch: Chain, lineage: int, point: int, earlier: int | None) -> Shift:
    return Shift(branch.name, lineage_key(lineage), point, earlier)


def moved_fork_points(tx: Tx, branch: Chain, upto: int | None = None) -> dict[int, ForkPoint]:
    """By lineage, as of commit `upto`. Every other page's is `ForkPoint(branch.fork)`."""
    found: dict[int, ForkPoint] = {}
    for lineage, point, earlier, action in _in_order(tx, branch, tx.commits if upto is None else upto):
        before = found.get(lineage)
        copied_at = before.copied_at if before else frozenset()
        if action == "save" and copied_at and not earlier:
            earlier = max(copied_at)  # version 0.2.0 moved the point back for an old copy, and recorded no doubt
        if earlier:
            copied_at |= {point, earlier}
        was_resolved = action == "resolve" or (before is not None and before.was_resolved)
        found[lineage] = ForkPoint(point, earlier, copied_at, was_resolved)
    return found


def last_update(tx: Tx, branch: Chain) -> int:
    """The trunk commit that the branch was last updated to, or else its fork."""
    return point_as_of(tx, branch, WHOLE_BRANCH, tx.commits)


def point_as_of(tx: Tx, branch: Chain, lineage: int, upto: int) -> int:
    """One page's fork point, as it was at commit `upto`."""
    statement = "SELECT point FROM pins WHERE chain_id = ? AND slot = ? AND serial <= ? ORDER BY serial DESC LIMIT 1"
    row = tx.sql.one(statement, (branch.id, lineage_key(lineage), upto))
    return int(row[0]) if row else branch.fork


def _in_order(tx: Tx, branch: Chain, upto: int) -> Iterator[tuple[int, int, int | None, str]]:
    """A branch's shifts, oldest first: the lineage, `point`, `earlier`, and the action of the commit."""
    commit = tx.sql.seek("commits", "c", "c.project_id = p.project_id AND c.serial = p.serial")
    rows = tx.sql.all(
        f"""SELECT p.serial, p.slot, p.point, p.earlier, c.action FROM pins p {commit}
        WHERE p.chain_id = ? AND p.serial <= ?""",
        (branch.id, upto),
    )
    slot_points: dict[str, int] = {}
    for serial, together in groupby(sorted(rows, key=lambda row: row[:2]), key=lambda row: row[0]):
        shifts = list(together)
        keys = {row[1] for row in shifts}
        for _, key, point, earlier, action in shifts:
            if key.startswith(_PREFIX) and key[1:].isdecimal():
                yield int(key[1:]), point, earlier, action
                continue
            was_at = View(tx, tx.trunk, slot_points.get(key, branch.fork))
            slot_points[key] = point
            for lineage in _pages_in_slot(key, keys, was_at, View(tx, tx.trunk, point), View(tx, branch, serial)):
                yield lineage, point, earlier, action


def _pages_in_slot(slot: str, shifted_together: set[str], was_at: View, *sides: View) -> Iterator[int]:
    """Version 0.2.0 shifted slots. Such a shift covers the pages that a side had in the slot.

    It leaves out one that a side had moved to a slot which was not shifted with it, as nobody compared that version.
    """
    for lineage in {state.lineage for view in (was_at, *sides) if (state := view.get(slot))}:
        found = (side.find(lineage) for side in sides)
        if all(state is None or state.slot in shifted_together for state in found):
            yield lineage
