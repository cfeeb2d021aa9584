"""Asking git."""

import os
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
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
_BYTES_AHEAD = 1 << 20


def valid_text(text: str) -> str:
    """Git's output, with what is not UTF-8 replaced."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def iso_from_seconds(seconds: str) -> str:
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

    def start(
        self, *arguments: str, input: IO[bytes] | int = subprocess.PIPE, errors: IO[bytes] | int = subprocess.DEVNULL
    ) -> "subprocess.Popen[bytes]":
        command = self._command(arguments)
        return subprocess.Popen(command, stdin=input, stdout=subprocess.PIPE, stderr=errors, env=self._variables())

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
        self._expected: deque[str] = deque()  # what the process is answering unasked

    def expect(self, ids: Sequence[str]) -> None:
        """These blobs will be read next, in this order. So git can unpack them while the caller works."""
        from tempfile import TemporaryFile

        self.close()
        with TemporaryFile() as asked:  # a pipe would fill up, and stop us
            asked.write("".join(f"{id}\n" for id in ids).encode())
            asked.seek(0)
            self._process = self._git.start("cat-file", "--batch", "--buffer", input=asked)
        self._expected += ids
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # the system may limit it, and then git only works less far ahead
                fcntl.fcntl(self._output, fcntl.F_SETPIPE_SZ, _BYTES_AHEAD)

    def read(self, name: str) -> bytes | None:
        """A blob by its id or as `COMMIT:PATH`. None if it is over the limit. Raises `KeyError` if there is none."""
        if self._expected and self._expected.popleft() == name:
            with suppress(EOFError):
                return self._answer(name)
        if self._process is None or self._process.stdin is None:
            self.close()
            self._process = self._git.start("cat-file", "--batch")
        assert self._process.stdin is not None
        self._process.stdin.write(os.fsencode(name) + b"\n")
        self._process.stdin.flush()
        try:
            return self._answer(name)
        except EOFError:  # some versions of git end when a partial clone lacks an object
            self.close()
            raise KeyError(name) from None

    def close(self) -> None:
        if self._process:
            with self._process:  # which closes its pipes, and that ends git
                self._process = None
        self._expected.clear()

    @property
    def _output(self) -> IO[bytes]:
        assert self._process is not None
        assert self._process.stdout is not None
        return self._process.stdout

    def _answer(self, name: str) -> bytes | None:
        header = self._output.readline().split()
        if not header:
            raise EOFError
        if not header[-1].isdigit():
            raise KeyError(name)
        size = int(header[-1])
        if size > self._limit:
            for start in range(0, size + 1, self._limit):
                self._output.read(min(self._limit, size + 1 - start))
            return None
        data = self._output.read(size + 1)
        if len(data) <= size:
            raise EOFError
        if header[1] != b"blob":
            raise KeyError(name)
        return data[:-1]
