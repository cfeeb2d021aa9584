"""A transaction on PostgreSQL, and what that database does in its own way."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import get_args

import psycopg

from innernet_tui.engine.store.database import IndexPart, Row, TextIndex, count, like_pattern
from innernet_tui.engine.store.postgres_text import PostgresTextIndex
from innernet_tui.text.same_word import any_spelling

_MOST_WAITING = 200

Connection = psycopg.Connection[Row]


@lru_cache(maxsize=1024)
def _native(statement: str) -> bytes:
    return statement.replace("%", "%%").replace("?", "%s").encode()


class PostgresConnection:
    """A statement with no result waits, and goes with the next that has one, or the commit, in one round trip."""

    def __init__(self, raw: Connection) -> None:
        self._raw, self._cursor = raw, raw.cursor()
        self._waiting: list[tuple[str, Sequence[object]]] = []

    @property
    def text_index(self) -> TextIndex:
        return PostgresTextIndex(self)

    def all(self, statement: str, values: Sequence[object] = ()) -> list[Row]:
        return self._send(statement, values).fetchall()

    def one(self, statement: str, values: Sequence[object] = ()) -> Row | None:
        return self._send(statement, values).fetchone()

    def run(self, statement: str, values: Sequence[object] = ()) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append((statement, values))
        else:
            self._send(statement, values)

    def many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        for values in rows:
            self.run(statement, values)

    def commit(self) -> None:
        self._send("COMMIT", ())

    def insert(self, statement: str, values: Sequence[object]) -> int:
        return count(self, f"{statement} RETURNING id", values)

    def contains(self, column: str, text: str) -> tuple[str, str]:
        if len(text) > 200:
            return f"{column} COLLATE \"C\" ILIKE ? ESCAPE '!'", like_pattern(text)
        # What ILIKE knows of letters depends on the database's locale, so each one's spellings are listed.
        return f"{column} ~ ?", any_spelling(text)

    def seek(self, table: str, alias: str, key: str) -> str:
        return f"LEFT JOIN LATERAL (SELECT * FROM {table} {alias} WHERE {key} OFFSET 0) {alias} ON true"

    def lock(self, name: str) -> None:
        self.run("SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || ?, 0))", (name,))

    def has_ended_by(self, error: BaseException) -> bool:
        return isinstance(error, psycopg.Error)

    def clear_text_index(self) -> None:
        self.run("DELETE FROM postings")

    def drop_from_text_index(self, ids: range) -> None:
        for part in get_args(IndexPart):
            self.run("DELETE FROM postings WHERE shelf = ? AND id >= ? AND id < ?", (part, ids.start, ids.stop))

    def damage(self) -> list[str]:
        """PostgreSQL's files are its operator's to check, with pg_amcheck."""
        return []

    def _send(self, statement: str, values: Sequence[object]) -> psycopg.Cursor[Row]:
        waiting, self._waiting = self._waiting, []
        # Ended each time: inside an open pipeline, the time-out for an idle transaction would never run.
        with self._raw.pipeline() if waiting else nullcontext():
            for earlier, its_values in waiting:
                self._cursor.execute(_native(earlier), its_values)
            return self._cursor.execute(_native(statement), values)
