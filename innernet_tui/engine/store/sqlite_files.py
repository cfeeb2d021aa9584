"""The files around a SQLite store: who may read them, and the copy that is kept before a migration."""

import os
import re
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

_OWNER_ONLY = 0o600
_SQLITE_DEFAULT_MODE = 0o644


def with_companions(path: Path) -> list[Path]:
    """A store's file, and the two that SQLite keeps beside it while it is open."""
    return [Path(f"{path}{ending}") for ending in ("", "-wal", "-shm")]


def create_private(path: Path) -> None:
    """Make an empty file that only its owner can read, unless it exists. SQLite gives its companions the same mode."""
    with suppress(FileExistsError):
        os.close(os.open(path.resolve(), os.O_CREAT | os.O_EXCL | os.O_WRONLY, _OWNER_ONLY))


def make_private(path: Path) -> None:
    """Close a store to other users, unless someone has chosen its mode, as for a group that shares it."""
    for file in with_companions(path.resolve()):
        with suppress(OSError):  # it is missing, or another user's
            if stat.S_IMODE(file.stat().st_mode) == _SQLITE_DEFAULT_MODE:
                file.chmod(_OWNER_ONLY)


def copy_path(path: Path, store_format: int) -> Path:
    """Where a store is kept as it was before its migration from `store_format`."""
    return path.with_name(f"{path.name}.format-{store_format}")


def kept_copies(path: Path) -> list[Path]:
    """With any that a killed migration left unfinished."""
    name = re.compile(re.escape(path.name) + r"\.format-\d+(\.partial)?")
    return sorted(file for file in path.parent.iterdir() if name.fullmatch(file.name))


def may_hold(copy: Path, slug: str, is_sought: Callable[[str], bool] | None = None) -> bool:
    """Whether a copy has this project and, with `is_sought`, such a text in one of that project's rows."""
    try:
        with closing(sqlite3.connect(copy)) as raw:
            project = raw.execute("SELECT id FROM projects WHERE slug = ?", (slug,)).fetchone()
            return project is not None and (is_sought is None or any(map(is_sought, _texts_in_rows(raw, *project))))
    except sqlite3.DatabaseError:  # it is unfinished or damaged
        return True


def _texts_in_rows(raw: sqlite3.Connection, project: int) -> Iterator[str]:
    tables = raw.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%project_id%'")
    for (table,) in tables.fetchall():
        for row in raw.execute(f"SELECT * FROM {table} WHERE project_id = ?", (project,)):
            yield from (value for value in row if isinstance(value, str))


def keep_copy(path: Path, store_format: int) -> None:
    """The caller holds the store's write lock. The copy gets its name only once it is whole and on disk."""
    copy = copy_path(path, store_format)
    partial = copy.with_name(f"{copy.name}.partial")
    remove(partial)
    create_private(partial)
    try:
        # A connection cannot back up from inside its own write transaction, so a second one reads.
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as target:
            source.backup(target)
        remove(copy)
        partial.replace(copy)
    finally:
        remove(partial)


def remove(path: Path) -> None:
    for file in (*with_companions(path), Path(f"{path}-journal")):
        file.unlink(missing_ok=True)


def size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def change_stamp(path: Path) -> list[tuple[int, int]]:
    """Something that differs after any write to the store."""
    found = [file.stat() for file in with_companions(path)[:2] if file.exists()]
    return [(status.st_mtime_ns, status.st_size) for status in found if status.st_size]


def lock_free_uri(path: Path) -> str | None:
    """How to read a store where its two companions cannot be made, as in a sandbox. None if that would miss writes.

    The last program to close a store moves its `-wal` file's writes into it. So with no such file, the store's own has
    everything. SQLite then takes no lock, so the reader must check that the file did not change meanwhile.
    """
    wal = with_companions(path.resolve())[1]
    return None if wal.exists() and wal.stat().st_size else f"{path.resolve().as_uri()}?immutable=1"
