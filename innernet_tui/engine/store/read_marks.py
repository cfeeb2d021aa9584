"""What each person has read: of a branch page by page, and of trunk up to a commit."""

from typing import NamedTuple

from innernet_tui.engine.store.details import HISTORY_PATTERN
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.side_tables import SideTable


class ReadMarkRow(NamedTuple):
    """The page's name, its `version` on the branch and its fork point's, as they were read. None is an absent page."""

    branch: str
    person: str
    lineage: int
    name: str
    version: str | None
    base: str | None


class LookRow(NamedTuple):
    """The branch's head when a person was last shown a page of it or, with `lineage` 0, looked at it as a whole."""

    branch: str
    person: str
    lineage: int
    serial: int


class CaughtUpRow(NamedTuple):
    person: str
    serial: int


class SeenHandoffRow(NamedTuple):
    person: str
    number: int


class TrunkWrite(NamedTuple):
    """One commit's change to a page on trunk. `state` is None if it removed the page.

    It `is_history` if the commit came with the rest of git's history.
    """

    serial: int
    lineage: int
    state: State | None
    author: str
    trigger: str
    is_history: bool


READ_MARKS = SideTable(
    "read_marks", ReadMarkRow, key=("branch", "person", "lineage"), versions=("version", "base"), moves_revision=False
)
LOOKS = SideTable("looks", LookRow, key=("branch", "person", "lineage"), serials=("serial",), moves_revision=False)
CAUGHT_UP = SideTable("caught_up", CaughtUpRow, key=("person",), serials=("serial",), moves_revision=False)
SEEN_HANDOFFS = SideTable("seen_handoffs", SeenHandoffRow, key=("person",), moves_revision=False)


def trunk_writes(tx: Tx, after: int, lineage: int | None = None) -> list[TrunkWrite]:
    """Those after the commit with this serial, oldest first: of every page, or of one."""
    if lineage is None:  # "+ 0" keeps the planner on the primary key, which has the rows in order
        condition, values = (
            "w.project_id = ? AND w.chain_id + 0 = ? AND w.lineage IS NOT NULL",
            (tx.project, tx.trunk.id),
        )
    else:
        condition, values = "w.chain_id = ? AND w.lineage = ?", (tx.trunk.id, lineage)
    rows = tx.sql.all(
        f"""SELECT w.serial, w.lineage, w.slot, w.name, w.version, c.author, c.via, c.details LIKE ?
        FROM changes w {tx.sql.seek("commits", "c", "c.project_id = w.project_id AND c.serial = w.serial")}
        WHERE {condition} AND w.serial > ? ORDER BY w.serial""",
        (HISTORY_PATTERN, *values, after),
    )
    return [
        TrunkWrite(serial, page, State(slot, name, version.hex(), page) if version else None, author, via, bool(old))
        for serial, page, slot, name, version, author, via, old in rows
    ]
