"""Each page that a branch has touched, beside trunk's version of it now and at its fork point.

Pages are matched by lineage and not by name, so a page is followed through renames on either side. `shifts.py` says
what a fork point is.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import Row
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.shifts import WHOLE_BRANCH, ForkPoint, moved_fork_points
from innernet_tui.engine.store.views import View

_AT_THE_FORK = """f.project_id = ? AND f.slot = h.slot AND f.serial = (
    SELECT MAX(serial) FROM changes WHERE chain_id = t.chain_id AND slot = h.slot AND serial <= ?)"""


class PageSides(NamedTuple):
    """One page three ways. A side is None where the page does not exist.

    `other_bases` is empty unless the fork point is in doubt. Then it has the page at the other points that it may be.
    """

    lineage: int
    trunk: State | None
    base: State | None
    branch: State | None
    fork_point: ForkPoint = ForkPoint(0)
    other_bases: tuple[State | None, ...] = ()


def look(state: State | None) -> tuple[str, str] | None:
    """What a reader can see of a page. Two sides with the same look are equal."""
    return (state.name, state.version) if state else None


def by_lineage(states: Iterable[State | None]) -> dict[int, State]:
    return {state.lineage: state for state in states if state}


def touched(tx: Tx, branch: Chain, also: Collection[str] = ()) -> list[PageSides]:
    """The pages that either side has or had in the slots that the branch wrote to, or in the slots `also`."""
    seek, now, at_fork = tx.sql.seek, View(tx, tx.trunk), View(tx, tx.trunk, branch.fork)
    rows = tx.sql.all(
        f"""SELECT h.slot, t.name, t.version, t.lineage, f.name, f.version, f.lineage, h.name, h.version, h.lineage
        FROM heads h {seek("heads", "t", "t.chain_id = ? AND t.slot = h.slot")} {seek("changes", "f", _AT_THE_FORK)}
        WHERE h.chain_id = ?""",
        (tx.trunk.id, tx.project, branch.fork, branch.id),
    )
    trunk, forked, own = (by_lineage(_state(row, column) for row in rows) for column in (1, 4, 7))
    moved = moved_fork_points(tx, branch)
    moved.pop(WHOLE_BRANCH, None)

    # In a slot that it never wrote to, the branch still has the page of the fork.
    unwritten = set(also).difference(row[0] for row in rows)
    trunk |= by_lineage(now.get_many(unwritten).values())
    untouched = by_lineage(at_fork.get_many(unwritten).values())
    untouched |= at_fork.find_many({*trunk, *moved}.difference(forked, own, untouched))
    forked |= untouched
    own |= untouched

    lineages = {*trunk, *forked, *own, *moved}
    trunk |= now.find_many(lineages.difference(trunk))
    bases, unmoved = _possible_bases(tx, moved), ForkPoint(branch.fork)
    return joined(
        _shifted(lineage, trunk.get(lineage), own.get(lineage), moved[lineage], bases[lineage])
        if lineage in moved
        else PageSides(lineage, trunk.get(lineage), forked.get(lineage), own.get(lineage), unmoved)
        for lineage in lineages
    )


def joined(pages: Iterable[PageSides]) -> list[PageSides]:
    """A new page under the name of one that the branch removed counts as a new text for that one, as in git."""
    listed = list(pages)
    removed = {page.base.slot: page for page in listed if page.base and not page.branch}
    result = {page.lineage: page for page in listed}
    for page in listed:
        if page.branch and not (page.base or page.trunk) and page.branch.slot in removed:
            old = removed[page.branch.slot]
            result[old.lineage] = old._replace(branch=page.branch)
            del result[page.lineage]
    return list(result.values())


def versions_since(tx: Tx, branch: Chain, slot: str, since: int) -> list[tuple[bool, str | None]]:
    """Every version that either side gave a slot, in the order written, with whether that side was the branch."""
    rows = tx.sql.all(
        "SELECT chain_id, version FROM changes WHERE chain_id IN (?, ?) AND slot = ? AND serial > ? ORDER BY serial",
        (tx.trunk.id, branch.id, slot, since),
    )
    return [(chain_id == branch.id, version and version.hex()) for chain_id, version in rows]


def _possible_bases(tx: Tx, moved: Mapping[int, ForkPoint]) -> dict[int, list[State | None]]:
    """Each page with a shift, at its fork point or, if that is in doubt, at each point that it may be, oldest first."""
    wanted: dict[int, list[int]] = {}
    for lineage, fork_point in moved.items():
        for point in fork_point.copied_at if fork_point.is_in_doubt else (fork_point.point,):
            wanted.setdefault(point, []).append(lineage)
    bases: dict[int, list[State | None]] = {lineage: [] for lineage in moved}
    for point in sorted(wanted):
        found = View(tx, tx.trunk, point).find_many(wanted[point])
        for lineage in wanted[point]:
            bases[lineage].append(found.get(lineage))
    return bases


def _shifted(
    lineage: int, trunk: State | None, branch: State | None, fork_point: ForkPoint, bases: list[State | None]
) -> PageSides:
    """A change is clean only if trunk equals every base that it may have, so the first that differs is the one shown.

    Say trunk changed $12 to $99, the branch resolved against that and was saved again, and then trunk went back to
    $12. Against the oldest base the page would be clean, and a merge would bring $99 back. Against $99 it is a
    conflict.
    """
    base = next((state for state in bases if look(state) != look(trunk)), bases[0])
    others = tuple(state for state in dict.fromkeys(bases) if state != base)
    return PageSides(lineage, trunk, base, branch, fork_point, others)


def _state(row: Row, at: int) -> State | None:
    return State(row[0], row[at], row[at + 1].hex(), row[at + 2]) if row[at + 1] else None
