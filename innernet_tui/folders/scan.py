"""Finding the files of a folder that are pages or nodes, without reading them."""

import os
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InvalidInput
from innernet_tui.folders import ignored
from innernet_tui.folders.filenames import is_hidden, is_page_file
from innernet_tui.model.quick_dataclass import quick_dataclass

ATTACHMENT, IGNORED, LINK = "not Markdown", "ignored by git", "linked to another file"
# Two writes within one tick of a file system's clock leave the same stamp. Some systems count in whole seconds.
_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_000_000_000


@quick_dataclass
class Skipped:
    """A file, or a folder that may hold some, which was not read."""

    path: str
    why: str


class _Rule(NamedTuple):
    parent: str
    is_ignored: ignored.IsIgnored
    is_from_git: bool


@dataclass(slots=True)
class FolderScan:
    """Paths are relative, with `/`. What is `skipped` is passed over by rule, and what is `unreadable` by mishap.

    `aliases` are links that are no pages, as the files that they lead to are. `rules` say, for each folder that was
    read, what is ignored in it.
    """

    root: Path = field(default_factory=Path)
    files: dict[str, os.stat_result] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: list[Skipped] = field(default_factory=list)
    leftovers: list[str] = field(default_factory=list)
    unseen: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)
    rules: dict[str, tuple[_Rule, ...]] = field(default_factory=dict)

    def leave_out(self, path: str) -> None:
        del self.files[path]
        self.unseen.add(path)

    def covers(self, path: str) -> bool:
        """Whether this path, or a folder above it, was passed over. Then a file that seems gone may not be."""
        while path and path not in self.unseen:
            path = path.rpartition("/")[0]
        return bool(path)

    def ignored_among(self, paths: Iterable[str]) -> set[str]:
        """The paths that the folder ignores, also where there is no such file yet."""
        found = set()
        for_git: dict[str, list[str]] = {}  # by the folder where git is asked
        for path in paths:
            if path in self.files:
                continue
            folders = folders_above(path)
            nearest = next((folder for folder in reversed(folders) if folder in self.rules), "")
            for rule in self.rules.get(nearest, ()):
                if rule.is_from_git:
                    for_git.setdefault(rule.parent, []).append(path.removeprefix(rule.parent))
                    continue
                unread = [place for place in (*folders, path) if len(place) > len(nearest)]
                if any(rule.is_ignored(place.removeprefix(rule.parent)) for place in unread):
                    found.add(path)
        for parent, asked in for_git.items():
            found.update(parent + path for path in ignored.would_be_ignored(self.root / parent, asked))
        return found


def folders_above(path: str) -> list[str]:
    """For `a/b/c.md`, `a/` and `a/b/`."""
    return [path[: place + 1] for place, character in enumerate(path) if character == "/"]


def stamp_of(status: os.stat_result) -> str:
    """Equal for as long as a file is not written."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def lasting_stamp(status: os.stat_result) -> str:
    """The stamp to record for a file that is about to be read, or only its size if a write now might not change it."""
    tick = _TICK_NS if status.st_mtime_ns % 1_000_000_000 else _COARSE_TICK_NS
    return stamp_of(status) if abs(time.time_ns() - status.st_mtime_ns) > tick else str(status.st_size)


def scan(folder: Path, *, hidden: bool = False, known: Container[str] = ()) -> FolderScan:
    """`known` files are pages whatever their names look like.

    No link is followed out of the folder: in someone else's repo it could name a secret.
    """
    inside = folder.resolve()
    listing, links = FolderScan(inside), []
    waiting: list[tuple[str, tuple[_Rule, ...]]] = [("", ())]
    while waiting:
        parent, rules = waiting.pop()
        try:
            with os.scandir(inside / parent) as found:
                entries = {entry.name: entry for entry in found}
        except OSError as error:
            if not parent:
                raise InvalidInput(f"Cannot read the folder {folder}: {error.strerror}.") from None
            listing.unreadable.append(Skipped(parent[:-1], f"Cannot read {parent[:-1]}: {error.strerror}."))
            continue
        rules = listing.rules[parent] = _rules_in(inside, parent, entries, rules)
        for name, entry in sorted(entries.items()):
            path = parent + name
            try:
                is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112
                if name[0] == "." and _is_tools_own(listing, parent, name):
                    continue
                if why := _why_skipped(entry, path, is_folder, hidden, rules, known) or _why_unsafe(
                    entry, is_folder, inside
                ):
                    listing.skipped.append(Skipped(path, why))
                elif is_folder:
                    waiting.append((path + "/", rules))
                else:
                    listing.files[path] = entry.stat()
                    if entry.is_symlink():
                        links.append(path)
            except OSError as error:
                listing.unreadable.append(Skipped(path, f"Cannot read {path}: {error.strerror}."))
    listing.unseen.update(entry.path for entry in (*listing.skipped, *listing.unreadable))
    _sort_out_links(listing, links)
    return listing


def _sort_out_links(listing: FolderScan, links: list[str]) -> None:
    """A link and its target are one page. The link stands for it only if the target is a page that is hidden."""
    targets = {path: (listing.root / path).resolve().relative_to(listing.root).as_posix() for path in links}
    ignored_targets = listing.ignored_among(targets.values())
    pages = listing.files.keys() - targets.keys() if links else set()
    for path, target in sorted(targets.items()):
        parts = target.split("/")
        is_hidden_page = is_page_file(target) and any(map(is_hidden, parts)) and ".git" not in map(str.lower, parts)
        if target in pages:
            del listing.files[path]
            listing.aliases.add(path)
        elif is_hidden_page and target not in ignored_targets:
            pages.add(target)
            continue
        else:
            listing.leave_out(path)
        listing.skipped.append(Skipped(path, LINK))


def _is_tools_own(listing: FolderScan, parent: str, name: str) -> bool:
    if name.startswith(".innernet-") and name.endswith(".part"):
        listing.leftovers.append(parent + name)
    elif name.endswith(".icloud"):  # what stands in for a file that was moved to the cloud to save space
        listing.skipped.append(Skipped(parent + name[1 : -len(".icloud")], "not downloaded from iCloud"))
    else:
        return name in (".git", ".gitignore")
    return True


def _rules_in(inside: Path, parent: str, names: Container[str], rules: tuple[_Rule, ...]) -> tuple[_Rule, ...]:
    """Git answers for a whole repository, but not for another one inside it."""
    if ".git" in names or (not parent and ignored.is_in_git(inside)):
        from_git = ignored.asked_of_git(inside / parent)
        rules = (_Rule(parent, from_git, is_from_git=True),) if from_git else ()
    if ".gitignore" in names and not (rules and rules[0].is_from_git):
        return (*rules, _Rule(parent, ignored.read_from(inside / parent / ".gitignore"), is_from_git=False))
    return rules


def _why_skipped(
    entry: os.DirEntry[str], path: str, is_folder: bool, hidden: bool, rules: tuple[_Rule, ...], known: Container[str]
) -> str | None:
    is_known = path in known
    if not (is_folder or is_known or is_page_file(entry.name)):
        return ATTACHMENT
    if not hidden and is_hidden(entry.name):
        return "hidden"
    for rule in rules:
        if rule.is_ignored(path[len(rule.parent) :] + "/" * is_folder):
            return IGNORED
    if ignored.is_backup_folder(path) if is_folder else not is_known and ignored.is_copy(entry.name):
        return "a conflict copy or backup"
    return None


def _why_unsafe(entry: os.DirEntry[str], is_folder: bool, inside: Path) -> str | None:
    if is_folder:
        return "a link to a folder" if entry.is_symlink() or _is_junction(entry) else None
    if not entry.is_symlink():
        return None if entry.is_file() else "not a regular file"
    target = Path(os.path.realpath(entry))
    if not target.is_relative_to(inside):
        return "a link that leaves the folder"
    return None if target.is_file() else "a link to no file"


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows has these links to folders, which are no symlinks."""
    return os.name == "nt" and Path(os.path.realpath(entry)) != Path(entry).parent.resolve() / entry.name
