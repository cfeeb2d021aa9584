"""Reading a folder's history from git, as a stream."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from innernet_tui.errors import InnernetError, InvalidInput, NotFound
from innernet_tui.folders.ignored import git_environment

_PAGES = tuple(f":(icase)*{suffix}" for suffix in (".md", ".mdx", ".markdown", ".node.json"))
# Whatever the user's settings say, the output has one form, and the repository's settings start no program.
_SETTINGS = ("core.fsmonitor=false", "log.showSignature=false", "log.showRoot=true", "log.follow=false")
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
    is_merge: bool
    author: str
    authored_at: int
    committed_at: int
    message: str
    changes: list[GitChange]


class GitFolder:
    """Paths are relative to the folder, which may lie anywhere in its repository."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self.prefix = self.ask("rev-parse", "--show-prefix").rstrip("\n")
        except FileNotFoundError:
            raise NotFound("git is not on PATH. Install it, or leave out --git.") from None
        except InnernetError as error:
            raise InvalidInput(f"{error} Name a folder in a git work tree, or leave out --git.") from None
        self.head = self.commit_named("HEAD")

    def ask(self, *arguments: str) -> str:
        done = subprocess.run(self._command(*arguments), capture_output=True, env=git_environment(), check=False)
        if done.returncode:
            raise self._failed(arguments[0], done.stderr)
        return os.fsdecode(done.stdout)

    def commit_named(self, name: str) -> str | None:
        try:
            return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()
        except InnernetError:
            return None

    def log(self, revisions: Sequence[str]) -> Iterator[HistoryCommit]:
        """Oldest first. The commits that a merge brought stand just before it."""
        order = ("--topo-order", "--reverse", "--full-history", "--sparse")
        diffs = ("--raw", "--no-abbrev", "--relative", "--find-renames", "-l5000", "--diff-merges=first-parent")
        form = ("-z", "--no-color", "--encoding=UTF-8", "--format=%H%x00%P%x00%aN%x00%aE%x00%at%x00%ct%x00%B")
        with self._running("log", *order, *diffs, *form, *revisions, "--", *_PAGES) as (_, output):
            yield from _commits(_fields(output))

    @contextmanager
    def blobs(self) -> Iterator["Blobs"]:
        with self._running("cat-file", "--batch") as pipes:
            yield Blobs(*pipes)

    @contextmanager
    def _running(self, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        from tempfile import TemporaryFile

        with TemporaryFile() as errors:  # a pipe that nobody reads could fill up and stop git
            pipe, environment = subprocess.PIPE, git_environment()
            with subprocess.Popen(
                self._command(*arguments), stdin=pipe, stdout=pipe, stderr=errors, env=environment
            ) as git:
                assert git.stdin is not None
                assert git.stdout is not None
                try:
                    yield git.stdin, git.stdout
                except BaseException:
                    git.kill()
                    raise
            if git.returncode:
                errors.seek(0)
                raise self._failed(arguments[0], errors.read())

    def _command(self, *arguments: str) -> list[str]:
        return [
            "git",
            *(part for setting in _SETTINGS for part in ("-c", setting)),
            "-C",
            str(self._folder),
            *arguments,
        ]

    def _failed(self, command: str, errors: bytes) -> InnernetError:
        cause = errors.decode(errors="replace").strip().partition("\n")[0].rstrip(".")
        return InnernetError(f"`git {command}` failed in {self._folder}: {cause}.")


class Blobs:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self._requests, self._answers = requests, answers

    def read(self, blob: str, limit: int) -> bytes | None:
        """None if it is over `limit` bytes."""
        self._requests.write(f"{blob}\n".encode())
        self._requests.flush()
        header = self._answers.readline().split()
        if len(header) != 3:
            raise InnernetError(f"git cannot read the object {blob[:12]}. Fetch the whole repository, and try again.")
        size = int(header[2])
        if size <= limit:
            return self._answers.read(size + 1)[:-1]
        for start in range(0, size + 1, limit):
            self._answers.read(min(limit, size + 1 - start))
        return None


def _fields(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := stream.read(1 << 16):
        *whole, rest = (rest + block).split(b"\0")
        yield from whole


def _commits(fields: Iterator[bytes]) -> Iterator[HistoryCommit]:
    """A commit is seven fields. Each change after it is `:MODE MODE BLOB BLOB STATUS`, and then one path or two."""
    commit = None
    for field in fields:
        if commit and field.lstrip(b"\n").startswith(b":"):
            old_mode, mode, old, new, status = field.strip(b"\n:").decode().split()
            old_path = os.fsdecode(next(fields, b""))
            path = os.fsdecode(next(fields, b"")) if status[0] in "RC" else old_path
            is_file = [mode.startswith("100") for mode in (old_mode, mode)]
            commit.changes.append(GitChange(old_path, path, old if is_file[0] else None, new if is_file[1] else None))
        elif field.strip():
            if commit:
                yield commit
            rest = (next(fields, b"").decode(errors="replace") for _ in range(_FIELDS - 1))
            parents, name, address, authored, committed, message = rest
            times = (int(time) * 1000 if time.isdigit() else 0 for time in (authored, committed))
            commit = HistoryCommit(
                field.strip().decode(), " " in parents, name or address, next(times), next(times), message, []
            )
    if commit:
        yield commit
