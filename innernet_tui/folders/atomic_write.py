"""Writing a file so that it is whole or absent."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from innernet_tui.errors import InnernetError

_FLUSHES_AT_ONCE = 32  # a disk serves these together, so each costs a small part of what it would alone


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Write beside `path`, then take its place. A link at `path` is replaced, never written through."""
    partial = path.with_name(f".innernet-{os.urandom(6).hex()}.part")
    try:
        with partial.open("xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            yield stream
            if durable:
                _flush(stream)
        partial.replace(path)
    except BaseException as error:
        with suppress(OSError):
            partial.chmod(0o600)  # Windows will not remove a read-only file
        with suppress(OSError):
            partial.unlink()
        if isinstance(error, OSError):
            raise InnernetError(f"Cannot write {path}: {error.strerror}.") from None
        raise


def flush_all(paths: Sequence[Path]) -> list[OSError | None]:
    """Put these files or folders on the disk, and give what went wrong for each.

    On macOS they may still be in the drive's cache, until the next durable write empties that.
    """
    if len(paths) < 2:
        return list(map(_flush_path, paths))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_FLUSHES_AT_ONCE) as pool:
        return list(pool.map(_flush_path, paths))


def _flush_path(path: Path) -> OSError | None:
    try:
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        # Some file systems cannot flush, and Windows opens neither a folder nor a read-only file for it.
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EACCES):
            return error
    return None


def _flush(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # a network share has no such call
            fcntl.fcntl(stream, fcntl.F_FULLFSYNC)
