"""A folder's record: what each file came from. It is kept outside the folder, for each store and project."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from innernet_tui.errors import InnernetError, Unavailable
from innernet_tui.model.folders import Base

_LOCK_SECONDS = 30


class NoPlaceForRecord(InnernetError):
    """The user's state folder cannot be written."""


class FileRecord(NamedTuple):
    """A file is untouched while its text has `version`. With `stamp` unchanged, it need not be read to know that.

    `before` is its base before all that it has received since it last sent an edit.
    """

    base: Base
    version: str
    stamp: str = ""
    before: Base | None = None

    def after_receiving(self, base: Base, stamp: str = "") -> "FileRecord":
        return FileRecord(base, base.version, stamp, self.before or self.base)


@dataclass(slots=True)
class GitRecord:
    """What a checkout knew at its last sync.

    It was level with the `source` at `tip`, after the force-push that `dropped` that commit. Its files were compared at
    `head`, which built on the published commit `base`, while `stashes` held these paths. Its last try at committing
    was of the state `committed`, and may have met a `problem`.
    """

    source: str = ""
    tip: str = ""
    dropped: str = ""
    head: str = ""
    base: str = ""
    stashes: dict[str, list[str]] = field(default_factory=dict)
    committed: str = ""
    problem: str = ""


class Arrival(NamedTuple):
    """A file that is being written. For as long as its `part` is still beside it, it has not been replaced."""

    part: str
    base: Base


@dataclass(slots=True)
class FolderRecord:
    """`mark` and `number` are from the memory's last answer, and `met` is the `number` of its first.

    `agreed_at` is a commit that the files were wholly brought up to.
    """

    id: str = field(default_factory=lambda: os.urandom(8).hex())
    mark: str = ""
    number: int = 0
    met: int = 0
    agreed_at: str = ""
    has_synced: bool = False
    waits_on: str | None = None
    waiting: set[str] = field(default_factory=set)
    files: dict[str, FileRecord] = field(default_factory=dict)
    arriving: dict[str, Arrival] = field(default_factory=dict)
    leaving: dict[str, str] = field(default_factory=dict)  # by path, the part that a file is renamed to as it goes
    git: GitRecord = field(default_factory=GitRecord)


def load(path: Path) -> tuple[FolderRecord, str]:
    """The record and its text. One that is missing or damaged is new, so no file counts as removed or untouched."""
    try:
        text = path.read_text("ascii")
        kept: dict[str, Any] = json.loads(text)
        kept["waiting"] = set(kept["waiting"])
        kept["files"] = {name: _file_record(*entry) for name, entry in kept["files"].items()}
        kept["git"] = GitRecord(**kept.get("git", {}))
        kept["arriving"] = {name: Arrival(part, Base(*base)) for name, (part, base) in kept["arriving"].items()}
        return FolderRecord(**kept), text
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return FolderRecord(), ""


def _file_record(base: list[Any], version: str, stamp: str, before: list[Any] | None = None) -> FileRecord:
    return FileRecord(Base(*base), version, stamp, Base(*before) if before else None)


def store(path: Path, record: FolderRecord, stored: str) -> str:
    """Write the record unless its text is what is `stored`, and return that text."""
    kept = {name: getattr(record, name) for name in FolderRecord.__slots__}
    kept |= {"waiting": sorted(record.waiting), "git": asdict(record.git)}
    text = json.dumps(kept, separators=(",", ":"))
    if text != stored:
        write_state(path, text)
    return text


def forget_files(path: Path) -> None:
    """For a deleted project. A folder that synced keeps its mark, without which it would make the project anew."""
    kept, stored = load(path)
    with suppress(OSError, InnernetError):
        if kept.has_synced:
            store(path, FolderRecord(mark=kept.mark, has_synced=True), stored)
        else:
            path.unlink()


def write_state(path: Path, text: str) -> None:
    from innernet_tui.folders.atomic_write import replacing

    _make_parent(path)
    with replacing(path, durable=True) as stream:
        stream.write(text.encode())


@contextmanager
def locked(path: Path, folder: Path) -> Iterator[None]:
    """One run at a time works on a folder. The system frees the lock if its holder is killed."""
    from filelock import FileLock, Timeout

    _make_parent(path)
    lock = FileLock(path.with_name("lock"))
    try:
        lock.acquire(timeout=_LOCK_SECONDS)
    except Timeout:
        raise Unavailable(
            f"Another import, export or sync is at work in {folder}. Try again when it is done."
        ) from None
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        yield
    finally:
        lock.release()


def _make_parent(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InnernetError:
    return NoPlaceForRecord(
        f"Cannot keep the folder's record in {path.parent}: {error.strerror}. Set XDG_STATE_HOME to a writable folder."
    )
