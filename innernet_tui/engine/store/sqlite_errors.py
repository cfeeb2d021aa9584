"""What is wrong with a SQLite store, in its user's terms."""

import os
import sqlite3
from pathlib import Path

from innernet_tui.engine.store.database import NoStore, NoTextSearch, ReadOnlyStore
from innernet_tui.engine.store.sqlite_files import with_companions
from innernet_tui.errors import InnernetError, StoreError, Unavailable


def explain(path: Path, error: sqlite3.DatabaseError) -> InnernetError:
    code = getattr(error, "sqlite_errorcode", 0)
    match code & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return locked(path)
        case sqlite3.SQLITE_NOTADB:
            return not_a_store(path)
        case sqlite3.SQLITE_CANTOPEN if path.is_dir():
            cause = "is a folder. Name a file in it with --db."
        case _ if is_read_only(error):
            return read_only(path)
        case sqlite3.SQLITE_IOERR if code == sqlite3.SQLITE_IOERR_SHORT_READ:
            cause = "does not match its -wal file, as when a program still has a removed store open there. Close that."
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            cause = f"could not be written ({error}); the disk may be full. Nothing changed. Free space and retry."
        case sqlite3.SQLITE_CORRUPT if code == sqlite3.SQLITE_CORRUPT_VTAB:
            cause = "has a damaged search index. `innernet-tui reindex` builds it anew; so do `backup` and `restore`."
        case sqlite3.SQLITE_CORRUPT if path.stat().st_size % 512:
            cause = "is cut short, as by a copy that did not finish. Copy it again, or `restore` a backup."
        case _ if "no such module: fts5" in str(error):
            return NoTextSearch(
                f"This Python's SQLite ({sqlite3.sqlite_version}) was built without FTS5, which search needs. "
                "The store is not at fault. Install innernet-tui with another Python, such as python.org's or uv's."
            )
        case _:
            detail = " ".join(str(error)[:120].split())
            cause = f"is damaged ({detail}). Keep it as it is, and `restore` a backup into another store."
    return StoreError(f"{path} {cause}")


def is_read_only(error: sqlite3.DatabaseError) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)


def read_only(path: Path) -> ReadOnlyStore:
    return ReadOnlyStore(
        f"{path} is read-only or cannot be opened. Make {_unwritable(path)} writable. "
        "In an agent's sandbox, write with the MCP tools, which run outside it."
    )


def no_copy(path: Path, error: Exception) -> StoreError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StoreError(
        f"{path} needs an upgrade, and the copy that is kept first could not be written beside it ({cause}). "
        "Nothing changed. Free space there, or make the folder writable, and retry."
    )


def locked(path: Path) -> Unavailable:
    return Unavailable(f"{path} is locked by another program. Let it finish or close it, then try again.")


def not_a_store(path: Path) -> StoreError:
    return StoreError(f"{path} is not an innernet store. Name a store, or a new file, with --db.")


def missing(path: Path) -> NoStore:
    return NoStore(f"There is no memory in {path} yet. Start one with `innernet-tui import DIR`.")


def out_of_reach(path: Path, error: OSError) -> StoreError:
    return StoreError(f"Cannot reach {path}: {error.strerror}. Name another file with --db.")


def gone(path: Path) -> StoreError:
    return StoreError(
        f"{path} was moved or removed while in use. Put it back, as its newest writes are in {path.name}-wal. "
        "To use another store there, close this program and remove that file first."
    )


def _unwritable(path: Path) -> str:
    """Reading a read-only store leaves two files beside it that are read-only too."""
    needed = [*with_companions(path), path.parent]
    blocked = [str(file) for file in needed if os.access(file, os.F_OK) and not os.access(file, os.W_OK)]
    return " and ".join(blocked) or "it and its folder"
