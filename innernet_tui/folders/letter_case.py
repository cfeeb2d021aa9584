"""Folders on a disk that ignores letter case, where `Runbooks/` and `runbooks/` are one.

A file is recorded under the path that a scan will find. If it were recorded under the path that was asked for, the
next scan would take the difference for a move by its user, and two folders would rename one page for ever.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from innernet_tui.folders.filenames import path_of
from innernet_tui.folders.record import FolderRecord
from innernet_tui.folders.scan import folders_above
from innernet_tui.model.pages import Ref
from innernet_tui.text.names import name_key


class Spellings:
    """Makes the folders that paths need, and says how the disk spells them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._spelled = {"": ""}

    def on_disk(self, path: str) -> str:
        """Raises `OSError` if a folder cannot be made."""
        parent = ""
        for folder in folders_above(path):
            if folder not in self._spelled:
                self._spelled[folder] = self._made(self._spelled[parent], folder.removeprefix(parent)[:-1])
            parent = folder
        return self._spelled[parent] + path.removeprefix(parent)

    def _made(self, parent: str, name: str) -> str:
        try:
            (self._root / parent / name).mkdir()
        except FileExistsError:
            names = [entry.name for entry in (self._root / parent).iterdir()]
            if name not in names:
                name = next((other for other in names if name_key(other) == name_key(name)), name)
        return f"{parent}{name}/"


def follow_pages(root: Path, record: FolderRecord, paths: Iterable[str]) -> None:
    """Rename each folder above these paths whose pages now all spell its name in one other way."""
    folders = {folder for path in paths for folder in folders_above(path)}
    held: dict[str, set[str]] = {folder: set() for folder in folders}
    for path, entry in record.files.items() if folders else ():
        of_the_page = path_of(Ref(entry.base.name)).split("/")
        for depth, folder in enumerate(folders_above(path)):
            if folder in held:
                held[folder].add(of_the_page[min(depth, len(of_the_page) - 1)])

    for folder in sorted(folders, reverse=True):  # those inside go first, while their paths still hold
        place = root / folder
        if len(held[folder]) != 1 or any(path.startswith(folder) for path in record.waiting):
            continue
        (name,) = held[folder]
        if name == place.name or name_key(name) != name_key(place.name):
            continue
        with suppress(OSError):  # then it keeps its spelling, which does no harm
            if name not in [entry.name for entry in place.parent.iterdir()]:
                place.rename(place.with_name(name))
                renamed = f"{folder.removesuffix(f'{place.name}/')}{name}/"
                for path in [path for path in record.files if path.startswith(folder)]:
                    record.files[renamed + path.removeprefix(folder)] = record.files.pop(path)
