"""Asking git."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from innernet_tui.errors import InnernetError, NotFound

# A hook inherits these from the git command that ran it, and they would point every later call at that moment's files.
_INHERITED = frozenset(
    f"GIT_{name}" for name in ("DIR", "WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "OBJECT_DIRECTORY")
)
# A partial clone would fetch each object that it lacks, one at a time, or hang while origin is away. With no protocol
# allowed, that fails at once.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# Whatever the user's settings say, the output has one form, and a repository's settings start no program.
_SETTINGS = (
    "core.quotePath=false",
    "core.fsmonitor=false",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
)
_LATEST_TIME = 253_402_300_799  # the end of the year 9999


def valid_text(text: str) -> str:
    """Git's output, with what is not UTF-8 replaced."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def iso_time(seconds: str) -> str:
    """One of git's times, or "" if it is none."""
    return datetime.fromtimestamp(min(int(seconds), _LATEST_TIME), UTC).isoformat() if seconds.isdigit() else ""


def users_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _INHERITED}


class Git(NamedTuple):
    """`folder` is a work tree, or the git directory."""

    folder: Path
    is_git_directory: bool = False
    may_fetch: bool = False

    def run(self, *arguments: str, text: str = "") -> str:
        done = self._call(arguments, text)
        if done.returncode:
            raise self._failed(arguments[0], done.stderr)
        return done.stdout.decode(errors="surrogateescape")

    def ask(self, *arguments: str, text: str = "") -> str:
        """For a question that git answers with its exit status: "" is no."""
        done = self._call(arguments, text)
        return "" if done.returncode else done.stdout.decode(errors="surrogateescape").rstrip("\n")

    def shas(self, tips: list[str], without: list[str], limit: int, *, first_parents: bool = False) -> list[str]:
        """The newest `limit` commits that lead to `tips` and not to `without`, oldest first."""
        revisions = "".join(f"{line}\n" for line in (*tips, *(f"^{sha}" for sha in without)))
        options = ["--ignore-missing", "--date-order", "--reverse", f"--max-count={limit}", "--stdin"]
        if first_parents:
            options.append("--first-parent")
        return self.run("rev-list", *options, text=revisions).split() if tips else []

    def commit_named(self, name: str) -> str:
        """Its sha, or "" if this clone has no such commit."""
        return self.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def head(self) -> tuple[str, str]:
        """HEAD's sha and its branch. Either may be ""."""
        return self.commit_named("HEAD"), self.ask("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/")

    @contextmanager
    def streaming(self, *arguments: str) -> Iterator[IO[bytes]]:
        """git's output, to be read to its end as it comes."""
        from tempfile import TemporaryFile

        # Errors go to a file, as a pipe that nobody reads could fill up and stop git.
        with TemporaryFile() as errors:
            with self.start(*arguments, errors=errors) as git:
                assert git.stdout is not None
                try:
                    yield git.stdout
                except BaseException:
                    git.kill()
                    raise
            if git.returncode:
                errors.seek(0)
                raise self._failed(arguments[0], errors.read())

    def start(self, *arguments: str, errors: IO[bytes] | int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        return subprocess.Popen(self._command(arguments), stdin=pipe, stdout=pipe, stderr=errors, env=self._variables())

    def _call(self, arguments: tuple[str, ...], text: str) -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(
                self._command(arguments),
                input=text.encode(errors="surrogateescape"),
                capture_output=True,
                env=self._variables(),
                check=False,
            )
        except FileNotFoundError:
            raise NotFound("git is not on PATH. Install it, then try again.") from None

    def _command(self, arguments: tuple[str, ...]) -> list[str]:
        place = [f"--git-dir={self.folder}"] if self.is_git_directory else ["-C", str(self.folder)]
        settings = [part for setting in _SETTINGS for part in ("-c", setting)]
        return ["git", *place, *settings, *arguments]

    def _variables(self) -> dict[str, str]:
        # Git's errors are read back, so their language is fixed.
        variables = users_environment() | {"LC_ALL": "C", "GIT_LFS_SKIP_SMUDGE": "1"}
        return variables if self.may_fetch else variables | _NO_FETCHING

    def _failed(self, command: str, errors: bytes) -> InnernetError:
        cause = errors.decode(errors="replace").strip().partition("\n")[0]
        return InnernetError(f"`git {command}` failed in {self.folder}: {cause}")


class Blobs:
    """Reads many objects through one process, which starts at the first."""

    def __init__(self, git: Git, limit: int) -> None:
        self._git, self._limit = git, limit
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str) -> bytes | None:
        """A blob by its id or as `COMMIT:PATH`. None if it is over the limit. Raises `KeyError` if there is none."""
        process = self._process = self._process or self._git.start("cat-file", "--batch")
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(os.fsencode(name) + b"\n")
        process.stdin.flush()
        header = process.stdout.readline().split()
        if not header:  # some versions of git end when a partial clone lacks an object
            self.close()
        if not header or not header[-1].isdigit():
            raise KeyError(name)
        size = int(header[-1])
        if size > self._limit:
            for start in range(0, size + 1, self._limit):
                process.stdout.read(min(self._limit, size + 1 - start))
            return None
        data = process.stdout.read(size + 1)[:-1]
        if header[1] != b"blob":
            raise KeyError(name)
        return data

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None
