"""Projects, and the transaction on one of them that the rest of the store works in."""

from typing import Any, NamedTuple

from innernet_tui.engine.store.database import Row, Sql, count
from innernet_tui.engine.store.overlay import Overlay

ProjectRow = tuple[str, str, str, str, int]
HIDDEN = "."  # starts the slug of a project that is still being restored
CHAIN_COLUMNS = "b.id, b.name, b.status, b.status_serial, b.fork, b.first, b.head, b.head_hash, b.length"
_COLUMNS = "slug, name, type, tagline, created_at"
_SHOWN = f"projects WHERE slug NOT LIKE '{HIDDEN}%'"


class Chain(NamedTuple):
    """`fork`, `first`, `head` and `status_serial` are commit serials. Trunk's status is "trunk" and its fork 0."""

    id: int
    name: str
    status: str
    status_serial: int
    fork: int
    first: int
    head: int
    head_hash: str
    length: int


def chain_from(row: Row) -> Chain:
    values: list[Any] = list(row)
    values[7] = values[7].hex()
    return Chain._make(values)


class Tx:
    """A transaction on one project. Appending to the log keeps the counters and `trunk` current."""

    __slots__ = ("commits", "handoffs", "lineages", "new_versions", "overlay", "project", "side_writes", "sql", "trunk")
    trunk: Chain  # missing only until genesis

    def __init__(
        self, sql: Sql, project: int, commits: int = 0, lineages: int = 0, handoffs: int = 0, side_writes: int = 0
    ) -> None:
        self.sql = sql
        self.project = project
        self.commits = commits
        self.lineages = lineages
        self.handoffs = handoffs
        self.side_writes = side_writes
        self.new_versions: set[str] = set()  # the texts that this transaction was the first to store
        self.overlay = Overlay()  # empty, unless a branch is being searched

    @property
    def revision(self) -> str:
        return f"{self.commits}.{self.handoffs}.{self.side_writes}"

    def new_lineage(self) -> int:
        self.lineages += 1
        return self.lineages


def lock(sql: Sql, slug: str) -> None:
    sql.lock(f"project {slug}")


def enter(sql: Sql, slug: str) -> Tx | None:
    row = sql.one(
        f"""SELECT p.id, p.commits, p.lineages, p.handoffs, p.side_writes, {CHAIN_COLUMNS}
        FROM projects p JOIN chains b ON b.project_id = p.id AND b.name = 'trunk' WHERE p.slug = ?""",
        (slug,),
    )
    if row is None:
        return None
    tx = Tx(sql, *row[:5])
    tx.trunk = chain_from(row[5:])
    return tx


def add(sql: Sql, project: ProjectRow) -> Tx:
    return Tx(sql, sql.insert(f"INSERT INTO projects ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)", project))


def rename(tx: Tx, slug: str) -> None:
    tx.sql.run("UPDATE projects SET slug = ? WHERE id = ?", (slug, tx.project))


def save_counters(tx: Tx) -> None:
    tx.sql.run(
        "UPDATE projects SET commits = ?, lineages = ?, handoffs = ? WHERE id = ?",
        (tx.commits, tx.lineages, tx.handoffs, tx.project),
    )


def count_side_write(tx: Tx) -> None:
    """Change the project's revision, after a write that makes no commit."""
    tx.side_writes += 1
    tx.sql.run("UPDATE projects SET side_writes = side_writes + 1 WHERE id = ?", (tx.project,))


def describe(tx: Tx) -> ProjectRow:
    (row,) = tx.sql.all(f"SELECT {_COLUMNS} FROM projects WHERE id = ?", (tx.project,))
    return row


def listed(sql: Sql, after: str, limit: int) -> list[ProjectRow]:
    return sql.all(f"SELECT {_COLUMNS} FROM {_SHOWN} AND slug > ? ORDER BY slug LIMIT ?", (after, limit))


def total(sql: Sql) -> int:
    return count(sql, f"SELECT COUNT(*) FROM {_SHOWN}")


def slugs(sql: Sql) -> list[str]:
    return [slug for (slug,) in sql.all(f"SELECT slug FROM {_SHOWN}")]
