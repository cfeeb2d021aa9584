"""Bringing a store up to the current format.

`schema/N/` holds the SQL that takes a store from format N-1 to format N, in a file for each subject. A new store is
format 0 and runs every folder, so it cannot differ from a migrated one. A folder never changes once it is released.

Each database calls `migrate` inside one transaction that keeps other writers out, and reads the store's format again
once it has the lock. So a second process finds the work done, and a killed one leaves the old format whole.
Every write reads the format too, so a program that was already running refuses a store that has moved past it.
"""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from innernet_tui.engine.store import pinned_pages
from innernet_tui.engine.store.database import STORE_FORMAT, Sql
from innernet_tui.engine.store.derived import clear_search_index


class Dialect(NamedTuple):
    """`words` fill the schema's `{id}`, `{bytes}`, `{key}` and `{clustered}`. `text_index` is SQL by format."""

    words: Mapping[str, str]
    text_index: Mapping[int, Sequence[str]]


def migrate(sql: Sql, dialect: Dialect, old_format: int, new_format: int = STORE_FORMAT) -> None:
    """The caller records the new format, in the same transaction."""
    for step in range(old_format + 1, new_format + 1):
        for statement in _statements(step, dialect):
            sql.run(statement)
    if 0 < old_format < 3 <= new_format:  # format 3 reads text differently, so it is indexed anew when next needed
        clear_search_index(sql)
        sql.run("DELETE FROM mentions")
        sql.run("DELETE FROM mention_progress")
        pinned_pages.note_all(sql)


def _statements(step: int, dialect: Dialect) -> Iterator[str]:
    """A comment must have its line to itself, and `;` only ever ends a statement."""
    folder = files(__package__) / "schema" / str(step)
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".sql"):
            lines = [line for line in file.read_text("utf-8").splitlines() if not line.lstrip().startswith("--")]
            script = "\n".join(lines).format(**dialect.words)
            yield from (statement for statement in script.split(";") if statement.strip())
    yield from dialect.text_index.get(step, ())
