"""The store in one SQLite file, shared by any number of processes."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from innernet_tui.engine.store import sqlite_files
from innernet_tui.engine.store.database import (
    LOCK_WAIT_SECONDS,
    STORE_FORMAT,
    Mode,
    ReadOnlyStore,
    count,
    nested,
    require_known_format,
)
from innernet_tui.engine.store.sqlite_connection import SqliteConnection
from innernet_tui.engine.store.sqlite_errors import (
    explain,
    gone,
    is_read_only,
    locked,
    missing,
    no_copy,
    not_a_store,
    out_of_reach,
    read_only,
)
from innernet_tui.errors import InnernetError, InvalidInput
from innernet_tui.text.same_word import plain_form

APPLICATION_ID = 0x696E6E72  # "innr"
WAL_BYTES = 4 << 20
_SETTINGS = f"""
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;  -- on macOS a plain fsync leaves the data in the drive's cache
    PRAGMA wal_autocheckpoint = 0;  -- see `SqliteDatabase._begin_write`
    PRAGMA journal_size_limit = {WAL_BYTES};
    PRAGMA temp_store = MEMORY;  -- or a server's save would often spill its savepoint into a temporary file
"""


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

    def copies_before_upgrades(self) -> list[Path]:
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
        way_out = "The next `redact` or `delete` erases it, even a `redact` that finds nothing."
        return cause and f"The store's free space could not be erased ({cause}). {way_out}"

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
        # A later release may have migrated the store since this connection was opened.
        require_known_format(count(connection, "PRAGMA user_version"), self.location)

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


class SqliteOpener:
    """Opens connections to a store, which is first made or migrated if it needs to be."""

    def __init__(self, path: Path, lock_wait: float) -> None:
        self._path = path
        self._lock_wait = lock_wait

    def connect(self, *, create: bool) -> SqliteConnection:
        try:
            if create:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                sqlite_files.create_private(self._path)
            elif not self._path.exists():
                raise missing(self._path)
        except OSError as error:
            raise out_of_reach(self._path, error) from None
        connection = self._open_store()
        try:
            store_format = self._format(connection)
            if store_format == 0 and not create:
                raise missing(self._path)
            if store_format < STORE_FORMAT:
                connection = self._up_to_date(connection, store_format)
        except BaseException:
            connection.raw.close()
            raise
        return connection

    def _open_store(self) -> SqliteConnection:
        try:
            return SqliteConnection(self.open(self._path))
        except sqlite3.OperationalError as error:
            stamp, uri = sqlite_files.change_stamp(self._path), sqlite_files.lock_free_uri(self._path)
            if uri is None or not is_read_only(error):
                raise
            return SqliteConnection(self.open(uri, uri=True), stamp)

    def open(self, file: Path | str, *, uri: bool = False) -> sqlite3.Connection:
        raw = sqlite3.connect(file, timeout=self._lock_wait, isolation_level=None, check_same_thread=False, uri=uri)
        try:
            raw.create_function("plain", 1, plain_form, deterministic=True)
            raw.executescript(_SETTINGS)
        except BaseException:
            raw.close()
            raise
        return raw

    def _format(self, connection: SqliteConnection) -> int:
        """The store's format, or 0 for an empty file."""
        ((application, store_format, tables),) = connection.all(
            "SELECT *, (SELECT COUNT(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if application == APPLICATION_ID:
            require_known_format(store_format, str(self._path))
            return int(store_format)
        # SQLite takes a file of one byte for an empty database, and would write over it.
        if application or tables or self._path.stat().st_size == 1:
            raise not_a_store(self._path)
        return 0

    def _up_to_date(self, connection: SqliteConnection, store_format: int) -> SqliteConnection:
        """Migrate the store. If it is read-only, migrate a temporary copy, so that it can still be read."""
        try:
            self._migrate(connection)
            return connection
        except sqlite3.OperationalError as error:
            if store_format == 0 or not is_read_only(error):
                raise
        connection.raw.rollback()
        copy = SqliteConnection(self.open(""), sqlite_files.change_stamp(self._path))
        connection.raw.backup(copy.raw)
        connection.raw.close()
        apply_migrations(copy, self._format(copy))
        return copy

    def _migrate(self, connection: SqliteConnection) -> None:
        self._switch_to_wal(connection)
        connection.run("BEGIN IMMEDIATE")
        store_format = self._format(connection)  # another process may have migrated it while this one waited
        if store_format < STORE_FORMAT:
            apply_migrations(connection, store_format)
            if store_format:  # nothing is committed yet, so the copy is of the store as it was
                try:
                    sqlite_files.keep_copy(self._path, store_format)
                except (OSError, sqlite3.OperationalError) as error:
                    raise no_copy(self._path, error) from None
            sqlite_files.make_private(self._path)
        connection.run("COMMIT")

    def _switch_to_wal(self, connection: SqliteConnection) -> None:
        """SQLite's own waiting does not cover this switch, so it is tried again while another process makes it."""
        deadline = time.monotonic() + self._lock_wait
        while True:
            try:
                connection.all("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def apply_migrations(connection: SqliteConnection, old_format: int, new_format: int = STORE_FORMAT) -> None:
    from innernet_tui.engine.store.migrations import Dialect, migrate
    from innernet_tui.engine.store.sqlite_text import TEXT_SCHEMA

    words = {"id": "INTEGER PRIMARY KEY", "bytes": "BLOB", "key": "TEXT", "clustered": "WITHOUT ROWID"}
    migrate(connection, Dialect(words, TEXT_SCHEMA), old_format, new_format)
    connection.run(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.run(f"PRAGMA user_version = {new_format}")
