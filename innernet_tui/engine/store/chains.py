"""Chains: trunk and the branches."""

from typing import NamedTuple

from innernet_tui.engine.store.database import count
from innernet_tui.engine.store.projects import CHAIN_COLUMNS, Tx, chain_from
from innernet_tui.engine.store.projects import Chain as Chain


class BranchOrigin(NamedTuple):
    """What a branch's row in a list takes from its commits."""

    details: str | None
    author: str
    created_at: int
    fork_hash: bytes
    fork_number: int
    status_hash: bytes


def named(tx: Tx, name: str) -> Chain | None:
    row = tx.sql.one(f"SELECT {CHAIN_COLUMNS} FROM chains b WHERE project_id = ? AND name = ?", (tx.project, name))
    return chain_from(row) if row else None


def every(tx: Tx) -> list[Chain]:
    rows = tx.sql.all(f"SELECT {CHAIN_COLUMNS} FROM chains b WHERE project_id = ?", (tx.project,))
    return [chain_from(row) for row in rows]


def listed(tx: Tx, status: str | None, contains: str, before: int | None, skip: int, limit: int) -> list[Chain]:
    """Branches, newest first."""
    condition, values = _matching(tx, status, contains)
    rows = tx.sql.all(
        f"SELECT {CHAIN_COLUMNS} FROM chains b WHERE {condition} AND first < ? ORDER BY first DESC LIMIT ? OFFSET ?",
        (*values, before or tx.commits + 1, limit, skip),
    )
    return [chain_from(row) for row in rows]


def total(tx: Tx, status: str | None, contains: str) -> int:
    condition, values = _matching(tx, status, contains)
    return count(tx.sql, f"SELECT COUNT(*) FROM chains WHERE {condition}", values)


def totals(tx: Tx) -> dict[str, int]:
    rows = tx.sql.all("SELECT status, COUNT(*) FROM chains WHERE project_id = ? GROUP BY status", (tx.project,))
    return dict(rows)


def describe(tx: Tx, chain: Chain) -> BranchOrigin:
    (row,) = tx.sql.all(
        """SELECT first.details, first.author, first.created_at, fork.hash, fork.number, status.hash
        FROM commits first, commits fork, commits status
        WHERE first.project_id = ? AND first.serial = ? AND fork.project_id = first.project_id AND fork.serial = ?
          AND status.project_id = first.project_id AND status.serial = ?""",
        (tx.project, chain.first, chain.fork, chain.status_serial),
    )
    return BranchOrigin._make(row)


def forked_between(tx: Tx, low: int, high: int) -> dict[int, tuple[str, ...]]:
    """The names of the branches that start at each of these commits."""
    forks: dict[int, list[str]] = {}
    for fork, name in tx.sql.all(
        "SELECT fork, name FROM chains WHERE project_id = ? AND fork BETWEEN ? AND ?", (tx.project, low, high)
    ):
        forks.setdefault(fork, []).append(name)
    return {fork: tuple(sorted(names)) for fork, names in forks.items()}


def _matching(tx: Tx, status: str | None, contains: str) -> tuple[str, list[object]]:
    condition = f"project_id = ? AND status {'=' if status else '<>'} ?"
    values: list[object] = [tx.project, status or "trunk"]
    if contains:
        clause, value = tx.sql.contains("name", contains)
        condition += f" AND {clause}"
        values.append(value)
    return condition, values
