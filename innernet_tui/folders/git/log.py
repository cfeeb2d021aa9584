"""Reading commits and trees from git. Paths are relative to the folder `prefix` of the repository."""

import glob
import os
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from innernet_tui.folders.asking_git import Git
from innernet_tui.folders.filenames import SUFFIXES, is_page_file

_FORM = ("-z", "--no-color", "--encoding=UTF-8", "--format=%H%x00%P%x00%aN%x00%aE%x00%at%x00%ct%x00%B")
_FIELDS = 7


class GitChange(NamedTuple):
    """`old` and `new` are blobs, or None where there is no regular file. The paths differ for a rename."""

    old_path: str
    path: str
    old: str | None
    new: str | None


class HistoryCommit(NamedTuple):
    """`changes` are against its first parent. Times are in milliseconds."""

    sha: str
    parents: list[str]
    author: str
    authored_at: int
    committed_at: int
    message: str
    changes: list[GitChange]


class History(NamedTuple):
    """To see a rename with edits, git reads both texts. A partial clone may lack them, so it sees only exact ones."""

    git: Git
    prefix: str
    is_partial: bool = False

    def commits(self, revisions: Sequence[str]) -> list[HistoryCommit]:
        """All of them, oldest first, each with what it did to the pages."""
        order = ("--topo-order", "--reverse", "--full-history", "--sparse", "--diff-merges=first-parent")
        with self.git.streaming("log", *order, *self._raw(), *_FORM, *revisions, "--", *self._pages()) as output:
            return list(_commits(_fields(output)))

    def commit(self, sha: str) -> HistoryCommit:
        """It comes with no changes."""
        with self.git.streaming("log", "-1", *_FORM, sha, "--") as output:
            (commit,) = _commits(_fields(output))
        return commit

    def last_change(self, sha: str, path: str) -> HistoryCommit:
        """The last commit up to `sha` that changed a file, or `sha` itself if this clone cannot tell."""
        return self.commit(self.git.ask("rev-list", "-1", sha, "--", f":(top,literal){self.prefix}{path}") or sha)

    def changes(self, old: str, new: str, *, renames: bool = True) -> list[GitChange]:
        options = self._raw() if renames else [*self._raw(), "--no-renames"]
        with self.git.streaming("diff-tree", "-r", "-z", *options, old, new, "--", *self._pages()) as output:
            fields = _fields(output)
            return [_change(field, fields) for field in fields]

    def files(self, commit: str) -> dict[str, str]:
        """The blob of each regular file that may be a page."""
        place = [f":(top,literal){self.prefix}"] if self.prefix else []
        found = {}
        for line in self.git.run("ls-tree", "-r", "-z", "--full-tree", commit, "--", *place).split("\0"):
            about, _, path = line.partition("\t")
            if about.startswith("100") and is_page_file(path):
                found[path.removeprefix(self.prefix)] = about.rpartition(" ")[2]
        return found

    def _raw(self) -> list[str]:
        renames = "--find-renames=100%" if self.is_partial else "--find-renames"
        relative = f"--relative={self.prefix}" if self.prefix else "--no-relative"
        return ["--raw", "--no-abbrev", relative, renames, "-l5000"]

    def _pages(self) -> list[str]:
        return [f":(top,icase){glob.escape(self.prefix)}*{suffix}" for suffix in SUFFIXES]


def _fields(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := stream.read(1 << 16):
        *whole, rest = (rest + block).split(b"\0")
        yield from whole


def _change(field: bytes, fields: Iterator[bytes]) -> GitChange:
    """A change is `:MODE MODE BLOB BLOB STATUS`, and then one path or two."""
    old_mode, mode, old, new, status = field.strip(b"\n:").decode().split()
    old_path = os.fsdecode(next(fields, b""))
    path = os.fsdecode(next(fields, b"")) if status[0] in "RC" else old_path
    return GitChange(old_path, path, old if old_mode[:3] == "100" else None, new if mode[:3] == "100" else None)


def _commits(fields: Iterator[bytes]) -> Iterator[HistoryCommit]:
    """A commit is seven fields, and its changes follow."""
    commit = None
    for field in fields:
        if commit and field.lstrip(b"\n").startswith(b":"):
            commit.changes.append(_change(field, fields))
        elif field.strip():
            if commit:
                yield commit
            rest = (next(fields, b"").decode(errors="replace") for _ in range(_FIELDS - 1))
            parents, name, address, authored, committed, message = rest
            times = (int(time) * 1000 if time.isdigit() else 0 for time in (authored, committed))
            commit = HistoryCommit(
                field.strip().decode(), parents.split(), name or address, next(times), next(times), message, []
            )
    if commit:
        yield commit
