"""Opening a connection to a SQLite store, which is first made or migrated if it needs to be."""

import sqlite3
import time
from pathlib import Path

from innernet_tui.engine.store import sqlite_files
from innernet_tui.engine.store.database import (
    STORE_FORMAT,
    require_known_format,
)
from innernet_tui.engine.store.sqlite_connection import SqliteConnection
from innernet_tui.engine.store.sqlite_errors import (
    is_read_only,
    missing,
    no_copy,
    not_a_store,
    out_of_reach,
)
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


class SqliteOpener:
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
