"""Tables that hold what people wrote beside the log, such as comments and read marks.

A subject makes its table in `schema/`, and declares it at the top level of a module in this folder:

    CREATE TABLE stars (
        project_id BIGINT NOT NULL, person {key} NOT NULL, serial BIGINT NOT NULL, hash {bytes} NOT NULL,
        PRIMARY KEY (project_id, person)
    ) {clustered};

    class StarRow(NamedTuple):
        person: str
        serial: int

    STARS = SideTable("stars", StarRow, key=("person",), serials=("serial",))

That is all it takes for the rows to be backed up, restored, verified, redacted and deleted with their project.
Any other table with a `project_id` counts as derived from the log: a backup leaves it out and `redact` empties it,
so its subject must be able to build it again.

A row names a commit by its serial and a branch by its name, as hashes and chain ids do not survive `redact`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from innernet_tui.engine.store import projects
from innernet_tui.engine.store.database import in_batches
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import digest, to_json

RowType = TypeVar("RowType", bound=NamedTuple)


@dataclass(frozen=True)
class SideTable(Generic[RowType]):
    """The fields of `row` are the table's columns, less `project_id` and `hash`. Each is a `str` or an `int`, or None.

    `key` is the primary key, less `project_id`. `serials` are the columns that name a commit, and `versions` those
    that name a text in `contents`, in hex; None or 0 names nothing. `check` yields a sentence for each further thing
    that `verify` should report, such as a comment whose thread is missing.

    Read the table with any SQL, but write it only with `put` and `remove`, which keep the hash and the revision.
    """

    name: str
    row: type[RowType]
    key: tuple[str, ...]
    serials: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    check: Callable[[Tx], Iterable[str]] = lambda tx: ()
    moves_revision: bool = True  # False where no other open app needs to hear of a write

    @property
    def columns(self) -> str:
        return ", ".join(self.row._fields)

    def put(self, tx: Tx, *rows: RowType) -> None:
        """Add each row, or replace the one that has its key. Raises `SecretFound` for a secret that is new to it."""
        from innernet_tui.text.secret_check import refuse_secrets  # a command that only reads starts without it

        for row in rows:
            for column, value in zip(row._fields, row, strict=True):
                if isinstance(value, str):
                    refuse_secrets(value, f"the {column}", partial(self._stored_texts, tx, row))
        self.put_unchecked(tx, *rows)

    def put_unchecked(self, tx: Tx, *rows: RowType) -> None:
        """For rows that were stored before, as in a backup."""
        replaced = [column for column in (*self.row._fields, "hash") if column not in self.key]
        tx.sql.many(
            f"""INSERT INTO {self.name} (project_id, {self.columns}, hash) VALUES (?, {"?, " * len(self.row._fields)}?)
            ON CONFLICT (project_id, {", ".join(self.key)})
            DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in replaced)}""",
            [(tx.project, *row, bytes.fromhex(row_hash(row))) for row in rows],
        )
        if rows and self.moves_revision:
            projects.count_side_write(tx)

    def remove(self, tx: Tx, **where: str | int) -> None:
        """Remove the rows whose columns have these values."""
        tx.sql.run(f"DELETE FROM {self.name} WHERE {_equal(where)}", (tx.project, *where.values()))
        if self.moves_revision:
            projects.count_side_write(tx)

    def rows(self, tx: Tx, **where: str | int) -> list[RowType]:
        """The rows whose columns have these values, in the order of the key."""
        return [row for row, _ in self.rows_with_hashes(tx, **where)]

    def among(self, tx: Tx, column: str, wanted: Iterable[str | int], **where: str | int) -> list[RowType]:
        """The rows whose `column` has one of the `wanted` values, and whose other columns have these. In no order."""
        statement = f"SELECT {self.columns} FROM {self.name} WHERE {_equal(where)} AND {column} IN"
        rows: list[RowType] = []
        for batch in in_batches(list(wanted)):
            found = tx.sql.all(f"{statement} ({','.join('?' * len(batch))})", (tx.project, *where.values(), *batch))
            rows += map(self.row._make, found)
        return rows

    def rows_with_hashes(self, tx: Tx, **where: str | int) -> list[tuple[RowType, str]]:
        found = tx.sql.all(
            f"SELECT {self.columns}, hash FROM {self.name} WHERE {_equal(where)} ORDER BY {', '.join(self.key)}",
            (tx.project, *where.values()),
        )
        return [(self.row._make(values), hash.hex()) for *values, hash in found]

    def _stored_texts(self, tx: Tx, row: RowType) -> list[str]:
        stored = self.rows(tx, **{column: getattr(row, column) for column in self.key})
        return [value for old in stored for value in old if isinstance(value, str)]

    def versions_in(self, row: RowType) -> list[str]:
        return [getattr(row, column) for column in self.versions if getattr(row, column)]

    def faults(self, row: RowType, hash: str, commits: int, has_text: Callable[[str], bool]) -> Iterator[str]:
        """What is wrong with one row, in a project that has this many commits."""
        key = ", ".join(str(getattr(row, column)) for column in self.key)
        if row_hash(row) != hash:
            yield f"The row ({key}) of {self.name} does not match its hash."
        if not all(0 <= (getattr(row, column) or 0) <= commits for column in self.serials):
            yield f"The row ({key}) of {self.name} names a commit that does not exist."
        if not all(map(has_text, self.versions_in(row))):
            yield f"The row ({key}) of {self.name} names a text that is missing or damaged."


def row_hash(row: NamedTuple) -> str:
    # A database gives True back as 1, and the hash must not change with that.
    return digest(to_json([int(value) if isinstance(value, bool) else value for value in row]).encode())


@cache
def every_side_table() -> dict[str, SideTable[Any]]:
    """By name, in name order. It imports this whole folder, so it is for work on a whole project."""
    import pkgutil

    found: dict[str, SideTable[Any]] = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("postgres"):  # those need psycopg, which is optional
            members = vars(import_module(f"{__package__}.{module.name}")).values()
            found.update({member.name: member for member in members if isinstance(member, SideTable)})
    return dict(sorted(found.items()))


def _equal(columns: Iterable[str]) -> str:
    return " AND ".join(f"{column} = ?" for column in ("project_id", *columns))
