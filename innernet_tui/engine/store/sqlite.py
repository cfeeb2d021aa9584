"""The store in one SQLite file, shared by any number of processes."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from innernet_tui.engine.store import sqlite_files
from innernet_tui.engine.store.database import (
    LOCK_WAIT_SECONDS,
    Mode,
    ReadOnlyStore,
    nested,
)
from innernet_tui.engine.store.sqlite_connection import SqliteConnection
from innernet_tui.engine.store.sqlite_errors import (
    explain,
    gone,
    locked,
    out_of_reach,
    read_only,
)
from innernet_tui.engine.store.sqlite_opening import WAL_BYTES, SqliteOpener
from innernet_tui.errors import InnernetError, InvalidInput


class SqliteDatabase:
    def __init__(self, path: Path, lock_wait: float = LOCK_WAIT_SECONDS) -> None:
        self._path = path.absolute()
        self._lock_wait = lock_wait
        self._opener = SqliteOpener(self._path, lock_wait)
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
            if writes and connection.copied_at is not None:
                raise self._with_a_copy(read_only(self._path))
            if writes:
                self._begin_write(connection)
            else:
                connection.run("BEGIN")
            yield connection
            if writes:
                connection.run("COMMIT")
            elif connection.copied_at is not None and connection.copied_at != sqlite_files.change_stamp(self._path):
                raise locked(self._path)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.ProgrammingError):
                raise
            raise self._with_a_copy(explain(self._path, error)) from error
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

    def old_copies(self) -> list[Path]:
        return sqlite_files.kept_copies(self._path)

    def erase_freed_space(self) -> str | None:
        """VACUUM writes the store anew into the WAL, and the checkpoint puts that in place and empties the WAL."""
        with self._writer:
            connection = self._take(create=False)
            try:
                connection.run("PRAGMA temp_store = FILE")  # VACUUM makes a copy of the whole store there
                connection.run("VACUUM")
                ((is_busy, _, _),) = connection.all("PRAGMA wal_checkpoint(TRUNCATE)")
                cause = "another program is reading it" if is_busy else None
            except sqlite3.OperationalError as error:
                cause = str(error)
            finally:
                connection.raw.close()
        return cause and f"The store's free space could not be erased ({cause}). Run the same `redact` again."

    def close(self) -> None:
        while self._idle:
            self._idle.pop().raw.close()
        self._file = None

    def _with_a_copy(self, error: InnernetError) -> InnernetError:
        if isinstance(error, ReadOnlyStore):
            error.private_copy = self._private_copy
        return error

    def _private_copy(self) -> SqliteDatabase:
        copy = SqliteDatabase(self._path)
        copy._wal = Path(os.devnull)  # the store's is not the copy's to move
        copy._idle.append(SqliteConnection(self._opener.open(":memory:")))
        with self.transaction("read") as source:
            source.raw.backup(copy._idle[0].raw)
        return copy

    def _begin_write(self, connection: SqliteConnection) -> None:
        """Take the write lock, first moving the WAL into the store if it has grown past its limit.

        Up to SQLite 3.51.2, a checkpoint that starts just as another connection commits can lose that commit
        ("the WAL-reset bug" in https://sqlite.org/wal.html). So one runs only while the write lock keeps commits out.
        It needs a second connection, and the WAL starts again only for a transaction that begins after it.
        """
        connection.run("BEGIN IMMEDIATE")
        if sqlite_files.size(self._wal) > WAL_BYTES:
            self._checkpoint()
            connection.run("ROLLBACK")
            connection.run("BEGIN IMMEDIATE")

    def _checkpoint(self) -> None:
        other = self._take(create=False)
        try:
            other.all("PRAGMA wal_checkpoint(PASSIVE)")
        finally:
            self._idle.append(other)

    @cached_property
    def _wal(self) -> Path:
        return Path(f"{self._path.resolve()}-wal")

    def _take(self, *, create: bool) -> SqliteConnection:
        # SQLite would go on writing to a removed file, or apply the old -wal file to one that took its place.
        if self._file and _identity(self._path) != self._file:
            raise gone(self._path)
        try:
            connection = self._idle.pop()
        except IndexError:
            return self._connect(create=create)
        if connection.copied_at is None or connection.copied_at == sqlite_files.change_stamp(self._path):
            return connection
        connection.raw.close()
        return self._connect(create=create)

    def _connect(self, *, create: bool) -> SqliteConnection:
        connection = self._opener.connect(create=create)
        if os.name != "nt":  # Windows lets nobody move or remove an open store
            self._file = self._file or _identity(self._path)
        return connection


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise out_of_reach(path, error) from None
    return found.st_dev, found.st_ino
