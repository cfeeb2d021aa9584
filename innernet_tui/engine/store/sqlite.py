"""The store in one SQLite file, shared by any number of processes."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

from innernet_tui.engine.store.database import (
    LOCK_WAIT_SECONDS,
    SCHEMA_VERSION,
    Mode,
    Row,
    Shelf,
    TextIndex,
    like_pattern,
    nested,
    require_known_version,
    schema,
)
from innernet_tui.engine.store.sqlite_errors import explain, gone, locked, missing, not_a_store, out_of_reach
from innernet_tui.errors import InvalidInput

APPLICATION_ID = 0x696E6E72  # "innr"
_SETTINGS = """
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;  -- on macOS a plain fsync leaves the data in the drive's cache
    PRAGMA journal_size_limit = 8388608;
    PRAGMA temp_store = MEMORY;  -- or a server's save would often spill its savepoint into a temporary file
"""


class SqliteConnection:
    def __init__(self, raw: sqlite3.Connection) -> None:
        self.raw = raw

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
        # LIKE knows the letter case of ASCII only, but is several times faster than calling Python for each row.
        if text.isascii() and len(text) < 1000:
            return f"{column} LIKE ? ESCAPE '!'", like_pattern(text)
        return f"instr(casefold({column}), ?) > 0", text.casefold()

    def seek(self, table: str, alias: str, key: str) -> str:
        return f"LEFT JOIN {table} {alias} ON {key}"

    def lock(self, name: str) -> None:
        """A write transaction already holds the whole file."""

    def has_ended_by(self, error: BaseException) -> bool:
        return isinstance(error, sqlite3.Error)

    def clear_text_index(self) -> None:
        for shelf in get_args(Shelf):
            self.run(f"INSERT INTO text_{shelf} (text_{shelf}) VALUES ('delete-all')")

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


class SqliteDatabase:
    def __init__(self, path: Path, lock_wait: float = LOCK_WAIT_SECONDS) -> None:
        self._path = path.absolute()
        self._lock_wait = lock_wait
        self._idle: list[SqliteConnection] = []
        self._file: tuple[int, int] | None = None
        self._current = threading.local()
        # Threads queue here, because SQLite's own waiting is by sleeps of up to 100 ms.
        self._writer = threading.Lock()

    @property
    def location(self) -> str:
        return str(self._path)

    @contextmanager
    def transaction(self, mode: Mode) -> Iterator[SqliteConnection]:
        if (outer := getattr(self._current, "connection", None)) is not None:
            with nested(outer, mode):
                yield outer
            return
        writes = mode != "read"
        if writes and not self._writer.acquire(timeout=self._lock_wait):
            raise locked(self._path)
        connection = None
        try:
            connection = self._current.connection = self._take(create=mode == "create")
            connection.run("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield connection
            if writes:
                connection.run("COMMIT")
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.ProgrammingError):
                raise
            raise explain(self._path, error) from error
        except UnicodeDecodeError:  # SQLite's own message, quoting a damaged schema
            raise explain(self._path, sqlite3.DatabaseError("it holds text that is not UTF-8")) from None
        except UnicodeEncodeError:
            raise InvalidInput("A name or filter is not valid Unicode. Give it as UTF-8.") from None
        finally:
            self._current.connection = None
            try:
                if connection is not None:
                    connection.raw.rollback()
                    self._idle.append(connection)
            finally:
                if writes:
                    self._writer.release()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().raw.close()
        self._file = None

    def _take(self, *, create: bool) -> SqliteConnection:
        # SQLite would go on writing to a removed file, or apply the old -wal file to one that took its place.
        if self._file and _identity(self._path) != self._file:
            raise gone(self._path)
        try:
            return self._idle.pop()
        except IndexError:
            return self._connect(create=create)

    def _connect(self, *, create: bool) -> SqliteConnection:
        try:
            if create:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            elif not self._path.exists():
                raise missing(self._path)
        except OSError as error:
            raise out_of_reach(self._path, error) from None
        raw = sqlite3.connect(self._path, timeout=self._lock_wait, isolation_level=None, check_same_thread=False)
        try:
            raw.create_function("casefold", 1, str.casefold, deterministic=True)
            raw.executescript(_SETTINGS)
            if self._is_blank(raw):
                if not create:
                    raise missing(self._path)
                self._set_up(raw)
        except BaseException:
            raw.close()
            raise
        if os.name != "nt":  # Windows lets nobody move or remove an open store
            self._file = self._file or _identity(self._path)
        return SqliteConnection(raw)

    def _is_blank(self, raw: sqlite3.Connection) -> bool:
        application, version, tables = raw.execute(
            "SELECT *, (SELECT COUNT(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application == APPLICATION_ID:
            require_known_version(version, self.location)
            return False
        # SQLite takes a file of one byte for an empty database, and would write over it.
        if application or tables or self._path.stat().st_size == 1:
            raise not_a_store(self._path)
        return True

    def _set_up(self, raw: sqlite3.Connection) -> None:
        from innernet_tui.engine.store.sqlite_text import TEXT_SCHEMA

        deadline = time.monotonic() + self._lock_wait
        while True:  # Switching to WAL does not wait for a process that is doing the same.
            try:
                raw.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        raw.execute("BEGIN IMMEDIATE")
        if self._is_blank(raw):
            portable = schema(id="INTEGER PRIMARY KEY", bytes="BLOB", key="TEXT", clustered="WITHOUT ROWID")
            for statement in (*portable, *TEXT_SCHEMA):
                raw.execute(statement)
            raw.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            raw.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        raw.execute("COMMIT")


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise out_of_reach(path, error) from None
    return found.st_dev, found.st_ino
