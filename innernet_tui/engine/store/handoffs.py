"""Handoffs."""

from typing import NamedTuple

from innernet_tui.engine.store import projects
from innernet_tui.engine.store.database import count
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HandoffRecord
from innernet_tui.engine.store.side_tables import SideTable


class StoredHandoff(NamedTuple):
    """A handoff with its stored hash, and the hash and number of the trunk commit that it was written at."""

    record: HandoffRecord
    hash: str
    head_hash: str
    head_number: int


class OriginRow(NamedTuple):
    """Where a handoff was left. One that was left outside git has no row."""

    number: int
    git_branch: str
    worktree: str


ORIGINS = SideTable("handoff_origins", OriginRow, key=("number",), moves_revision=False)


def append(tx: Tx, record: HandoffRecord) -> None:
    tx.sql.run(
        """INSERT INTO handoffs (project_id, hash, number, scope, author, created_at, head, content)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        (tx.project, bytes.fromhex(record.hash()), *record),
    )
    tx.handoffs = record.number
    projects.save_counters(tx)


def listed(
    tx: Tx, newest: int, limit: int, scope: str | None = None, contains: str = "", skip: int = 0
) -> list[StoredHandoff]:
    """Handoffs from the number `newest` down."""
    condition, values = _matching(tx, scope, contains)
    rows = tx.sql.all(
        f"""SELECT h.number, h.scope, h.author, h.created_at, h.head, h.content, h.hash, c.hash, c.number
        FROM handoffs h {tx.sql.seek("commits", "c", "c.project_id = h.project_id AND c.serial = h.head")}
        WHERE {condition} AND h.number <= ? ORDER BY h.number DESC LIMIT ? OFFSET ?""",
        (*values, newest, limit, skip),
    )
    return [StoredHandoff(HandoffRecord._make(row[:6]), row[6].hex(), row[7].hex(), row[8]) for row in rows]


def between(tx: Tx, first: int, last: int) -> list[StoredHandoff]:
    """The handoffs with these numbers, oldest first."""
    return [stored for stored in reversed(listed(tx, last, max(last - first + 1, 0))) if stored.record.number >= first]


def total(tx: Tx, scope: str | None, contains: str) -> int:
    if scope is None and not contains:
        return tx.handoffs
    condition, values = _matching(tx, scope, contains)
    return count(tx.sql, f"SELECT COUNT(*) FROM handoffs h WHERE {condition}", values)


def scopes(tx: Tx) -> list[tuple[str, int]]:
    """Each scope and its number of handoffs, the last written first."""
    return tx.sql.all(
        "SELECT scope, COUNT(*) FROM handoffs WHERE project_id = ? GROUP BY scope ORDER BY MAX(number) DESC",
        (tx.project,),
    )


def _matching(tx: Tx, scope: str | None, contains: str) -> tuple[str, list[object]]:
    condition = "h.project_id = ?"
    values: list[object] = [tx.project]
    if scope is not None:
        condition += " AND h.scope = ?"
        values.append(scope)
    if contains:
        clause, value = tx.sql.contains("(h.scope || ' ' || h.author || ' ' || h.content)", contains)
        condition += f" AND {clause}"
        values.append(value)
    return condition, values
