"""Finding the files of a folder that are pages or nodes."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InvalidInput
from innernet_tui.folders.filenames import is_hidden, ref_of
from innernet_tui.model.pages import Ref
from innernet_tui.text.names import name_key


class Found(NamedTuple):
    path: str
    ref: Ref


@dataclass(frozen=True, slots=True)
class Skipped:
    """A page's file, or a folder that may hold some, which was not read."""

    path: str
    why: str


def identity(ref: Ref) -> Ref:
    """Equal for names that are one page."""
    return Ref(name_key(ref.name), ref.kind)


def scan(folder: Path, *, hidden: bool = False, enter: Callable[[str], bool] = bool) -> Iterator[Found | Skipped]:
    """Paths are relative, and `enter` picks the subfolders to look in.

    No link is followed out of the folder: in someone else's repo it could name a secret.
    """
    inside = folder.resolve()
    waiting = [""]
    while waiting:
        parent = waiting.pop()
        for entry in _entries(folder / parent):
            path = parent + entry.name
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112
            ref = None if is_folder else ref_of(path)
            if entry.name == ".git" or not (is_folder or ref):
                continue
            if is_hidden(entry.name) and not hidden:
                yield Skipped(path, "hidden (--hidden reads it)")
            elif why := _why_unsafe(entry, is_folder, inside):
                yield Skipped(path, why)
            elif ref:
                yield Found(path, ref)
            elif enter(path):
                waiting.append(path + "/")


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        raise InvalidInput(f"Cannot read the folder {folder}: {error.strerror}.") from None


def _why_unsafe(entry: os.DirEntry[str], is_folder: bool, inside: Path) -> str | None:
    if is_folder:  # realpath also sees a Windows junction, which is no symlink
        linked = Path(os.path.realpath(entry)) != Path(entry).parent.resolve() / entry.name
        return "a link to a folder" if linked else None
    if not entry.is_symlink():
        return None if entry.is_file() else "not a regular file"
    target = Path(os.path.realpath(entry))
    if not target.is_relative_to(inside):
        return "a link that leaves the folder"
    return None if target.is_file() else "a link to no file"
