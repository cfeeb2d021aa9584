"""A transaction on SQLite, and what that database does in its own way."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import get_args

from innernet_tui.engine.store.database import IndexPart, Row, TextIndex, like_pattern
from innernet_tui.text.same_word import plain_form


class SqliteConnection:
    """`copied_at` is set if this is a read-only store, copied or read with no lock: it is its change stamp then."""

    def __init__(self, raw: sqlite3.Connection, copied_at: object = None) -> None:
        self.raw = raw
        self.copied_at = copied_at

    @property
    def text_index(self) -> TextIndex:
        from innernet_tui.engine.store.sqlite_text import SqliteTextIndex

        return SqliteTextIndex(self)

    def all(self, statement: str, values: Sequence[object] = ()) -> list[Row]:
        return self.raw.execute(statement, values).fetchall()

    def one(self, statement: str, values: Sequence[object] = ()) -> Row | None:
        row: Row | None = self.raw.execute(statement, values).fetchone()
        return row

    def run(self, statement: str, values: Sequence[object] = ()) -> None:
        self.raw.execute(statement, values)

    def many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self.raw.executemany(statement, rows)

    def insert(self, statement: str, values: Sequence[object]) -> int:
        return self.raw.execute(statement, values).lastrowid or 0

    def contains(self, column: str, text: str) -> tuple[str, str]:
        # Python is called only for rows that are not ASCII. LIKE is several times faster, and knows ASCII's cases.
        plain = f"CASE WHEN length({column}) = length(CAST({column} AS BLOB)) THEN {column} ELSE plain({column}) END"
        if len(text) < 1000:
            return f"{plain} LIKE ? ESCAPE '!'", like_pattern(plain_form(text))
        return f"instr(plain({column}), ?) > 0", plain_form(text)

    def seek(self, table: str, alias: str, key: str) -> str:
        return f"LEFT JOIN {table} {alias} ON {key}"

    def lock(self, name: str) -> None:
        """A write transaction already holds the whole file."""

    def has_ended_by(self, error: BaseException) -> bool:
        return isinstance(error, sqlite3.Error)

    def clear_text_index(self) -> None:
        for part in get_args(IndexPart):
            self.run(f"INSERT INTO text_{part} (text_{part}) VALUES ('delete-all')")

    def drop_from_text_index(self, ids: range) -> None:
        for part in get_args(IndexPart):
            table, span = f"text_{part}", (ids.start, ids.stop)
            documents: dict[int, str] = dict(
                self.all(f"SELECT rowid, '' FROM {table} WHERE rowid >= ? AND rowid < ?", span)
            )
            if self.one(f"SELECT COUNT(*) FROM {table}") == (len(documents),):
                self.run(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
            elif documents:
                # FTS5 keeps no document, but must be told each one's terms. It then notes them as removed, and
                # forgets them only once it merges its files.
                self.run(
                    f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.held_{part} USING fts5vocab (main, {table}, instance)"
                )
                terms = (
                    f"SELECT doc, group_concat(term, ' ') FROM temp.held_{part} WHERE doc >= ? AND doc < ? GROUP BY doc"
                )
                documents.update(self.all(terms, span))
                self.text_index.remove(part, documents.items())
            self.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def damage(self) -> list[str]:
        try:
            found = [" ".join(line.split()) for (line,) in self.all("PRAGMA integrity_check(20)") if line != "ok"]
        except sqlite3.DatabaseError:
            tables = self.all("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage ORDER BY name")
            if not (found := [f"table {table} cannot be read" for (table,) in tables if not self._is_readable(table)]):
                raise
        return [f"{line}. `innernet-tui reindex` builds it anew." if "FTS5" in line else line for line in found]

    def _is_readable(self, table: str) -> bool:
        try:
            return self.all("SELECT * FROM pragma_integrity_check(?)", (table,)) == [("ok",)]
        except sqlite3.DatabaseError:
            return False
