"""What folders have sent. A row is written in the transaction that lands its file, so it is never behind.

The rows serve three ends. A folder that was killed before it heard back learns what had landed. A folder with no
record of its own starts from the last import's rows. And a text that was sent but merged, which no commit names, is
kept as the base for that file's next change.
"""

from collections.abc import Iterable
from typing import NamedTuple

from innernet_tui.engine.store.database import count
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import SideTable
from innernet_tui.model.folders import Base


class SentRow(NamedTuple):
    """`number` counts the sends of all folders. `name` to `received` are the file's `Base`, if it has a `version`.

    While the file waits on the branch `waits_on`, `waiting` is the version that was put there (None for a removal).
    `is_plain` is 0 if the path is not just the page's name and `.md`.
    """

    folder: str
    path: str
    branch: str
    purpose: str
    slot: str
    number: int
    sender: str
    name: str
    version: str | None
    page: int
    point: int
    received: int
    waits_on: str | None
    waiting: str | None
    why: str
    is_plain: int

    def base(self, version: str | None) -> Base | None:
        return Base(self.name, version, self.page, self.point, self.received, self.branch) if version else None


SENT_FILES = SideTable(
    "sent_files",
    SentRow,
    key=("folder", "path", "branch", "purpose"),
    serials=("point", "received"),
    versions=("version", "waiting"),
)


def last_number(tx: Tx) -> int:
    return count(tx.sql, "SELECT COALESCE(MAX(number), 0) FROM sent_files WHERE project_id = ?", (tx.project,))


def since(tx: Tx, folder: str, number: int) -> list[SentRow]:
    """Oldest first, as are all of these."""
    return [row for row in _select(tx, "number > ?", [number]) if row.folder == folder]


def of_paths(tx: Tx, folder: str, paths: Iterable[str]) -> list[SentRow]:
    return _among(tx, "path", paths, folder=folder)


def of_folder(tx: Tx, folder: str) -> list[SentRow]:
    return _select(tx, "folder = ?", [folder])


def senders(tx: Tx, folder: str) -> list[str]:
    statement = "SELECT DISTINCT sender FROM sent_files WHERE project_id = ? AND folder = ?"
    return [sender for (sender,) in tx.sql.all(statement, (tx.project, folder))]


def with_a_why(tx: Tx, folder: str) -> list[SentRow]:
    return _select(tx, "folder = ? AND why <> ''", [folder])


def of_slots(tx: Tx, slots: Iterable[str]) -> list[SentRow]:
    return _among(tx, "slot", slots)


def of_pages(tx: Tx, lineages: Iterable[int]) -> list[SentRow]:
    return _among(tx, "page", lineages)


def of_imports(tx: Tx) -> list[SentRow]:
    return _select(tx, "purpose = 'import'", [])


def unusual_paths(tx: Tx) -> dict[int, str]:
    """By lineage, each page's latest path, where that is not its name and `.md`."""
    lineages = {row.page for row in _select(tx, "is_plain = 0", [])}
    latest = {row.page: row for row in of_pages(tx, lineages) if row.version}
    return {lineage: row.path for lineage, row in latest.items() if not row.is_plain}


def _among(tx: Tx, column: str, wanted: Iterable[str | int], **where: str) -> list[SentRow]:
    return sorted(SENT_FILES.among(tx, column, wanted, **where), key=lambda row: row.number)


def _select(tx: Tx, condition: str, values: list[object]) -> list[SentRow]:
    # Sorting here keeps the planner from walking the whole table in the order of its numbers.
    statement = f"SELECT {SENT_FILES.columns} FROM sent_files WHERE project_id = ? AND {condition}"
    return sorted(map(SentRow._make, tx.sql.all(statement, [tx.project, *values])), key=lambda row: row.number)
