"""Writing a file so that it is whole or absent."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from innernet_tui.errors import InnernetError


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


def _flush(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # a network share has no such call
            fcntl.fcntl(stream, fcntl.F_FULLFSYNC)
