"""The little that differs between databases: connecting, locking and text search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar

from innernet_tui.errors import NotFound, StoreError

if TYPE_CHECKING:
    from pathlib import Path

    from innernet_tui.text.terms import Word

STORE_FORMAT = 3  # see `migrations.py`
LOCK_WAIT_SECONDS = 10.0
ID_BITS = 40  # the low bits of a document's id; the rest say which project it is in

_PARAMETERS_AT_ONCE = 500

T = TypeVar("T")
Row = tuple[Any, ...]
Mode = Literal["read", "write", "create"]  # "create" is a write that makes the store if there is none
IndexPart = Literal["present", "past", "handoffs", "commits", "threads"]


class NoTextSearch(StoreError):
    """The database was built without its text index, so the store is not damaged."""


class NoStore(NotFound):
    """Nothing was ever written here."""


class ReadOnlyStore(StoreError):
    """`private_copy` gives the store as it is now, in memory. What is written there is lost."""

    private_copy: Callable[[], Database] | None = None


class TextIndex(Protocol):
    """Which documents hold which terms, on five shelves. It ranks nothing, so every database ranks alike.

    A document is an id and its terms, with spaces between. A term is never taken apart or changed.
    """

    def add(self, part: IndexPart, documents: Iterable[tuple[int, str]]) -> None: ...

    def remove(self, part: IndexPart, documents: Iterable[tuple[int, str]]) -> None:
        """Each document is given as it was added."""

    def find(self, part: IndexPart, words: Sequence[Word], ids: range, limit: int) -> list[int]:
        """Documents among `ids` with every word, highest id first."""

    def terms_held(self, part: IndexPart, terms: Sequence[str], ids: range) -> list[str]:
        """Those of the terms that some document has."""

    def postings(self, part: IndexPart, ids: range) -> Iterable[tuple[str, list[int]]]:
        """Every term of the documents among `ids`, with those that a search for it finds. All have the term `''`."""


class Sql(Protocol):
    """An open transaction."""

    @property
    def text_index(self) -> TextIndex: ...

    def all(self, statement: str, values: Sequence[object] = ()) -> list[Row]: ...
    def one(self, statement: str, values: Sequence[object] = ()) -> Row | None: ...
    def run(self, statement: str, values: Sequence[object] = ()) -> None: ...
    def many(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    def insert(self, statement: str, values: Sequence[object]) -> int:
        """Add a row to a table with an `{id}`, and return that."""

    def contains(self, column: str, text: str) -> tuple[str, str]:
        """A condition, and its one parameter, for `text` anywhere in `column` in any spelling: see `same_word`."""

    def seek(self, table: str, alias: str, key: str) -> str:
        """A left join that looks up one row by its whole key, whatever the planner believes of the table's size."""

    def lock(self, name: str) -> None:
        """Keep other writers that ask for `name` waiting until this transaction ends."""

    def has_ended_by(self, error: BaseException) -> bool:
        """Whether the error is the database's own, which ends the whole transaction."""

    def clear_text_index(self) -> None: ...

    def drop_from_text_index(self, ids: range) -> None:
        """Remove one project's documents, so that not even a record of their removal holds their terms."""

    def damage(self) -> list[str]:
        """What the database's own check finds wrong with its files."""


class Database(Protocol):
    @property
    def location(self) -> str: ...

    def transaction(self, mode: Mode) -> AbstractContextManager[Sql]:
        """A read sees one moment. One opened inside another, on the same thread, is part of it."""

    def copies_before_upgrades(self) -> list[Path]:
        """The copies of the store that were kept before its migrations."""

    def erase_freed_space(self) -> str | None:
        """Erase what deleted rows left in the files. Returns a sentence if some of it remains. Not in a transaction."""

    def close(self) -> None: ...


@contextmanager
def nested(sql: Sql, mode: Mode) -> Iterator[None]:
    """A write inside another transaction is still whole or absent."""
    if mode == "read":
        yield
        return
    sql.run("SAVEPOINT nested")
    try:
        yield
    except BaseException as error:
        if not sql.has_ended_by(error):
            sql.run("ROLLBACK TO nested")
            sql.run("RELEASE nested")
        raise
    sql.run("RELEASE nested")


def count(sql: Sql, statement: str, values: Sequence[object] = ()) -> int:
    row = sql.one(statement, values)
    return int(row[0] or 0) if row else 0


def in_batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Few enough at a time to be one statement's parameters."""
    return (values[start : start + _PARAMETERS_AT_ONCE] for start in range(0, len(values), _PARAMETERS_AT_ONCE))


def rows_among(sql: Sql, statement: str, values: Sequence[object], among: Sequence[object]) -> Iterator[Row]:
    """The rows of a statement that ends with `IN`, whose list is `among`. That may be of any length."""
    for batch in in_batches(among):
        yield from sql.all(f"{statement} ({','.join('?' * len(batch))})", (*values, *batch))


def like_pattern(text: str) -> str:
    """For `LIKE ? ESCAPE '!'`."""
    return "%" + text.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%"


def require_known_format(store_format: int, location: str) -> None:
    if store_format > STORE_FORMAT:
        raise StoreError(
            f"{location} has store format {store_format}, and this innernet-tui reads up to {STORE_FORMAT}. "
            "Nothing was written. Upgrade innernet-tui, and start it again."
        )
