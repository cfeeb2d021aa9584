"""Asking git."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import InnernetError, NotFound

# A hook inherits these from the git command that ran it, and they would point every later call at that moment's files.
_INHERITED = frozenset(
    f"GIT_{name}" for name in ("DIR", "WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "OBJECT_DIRECTORY")
)
# Git's errors are read back, so their language is fixed. And a partial clone would fetch each object that it lacks,
# one at a time, or hang while origin is away; with no protocol allowed, that fails at once.
_SETTINGS = {"LC_ALL": "C", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_LATEST_TIME = 253_402_300_799  # the end of the year 9999


def valid_text(text: str) -> str:
    """Git's output, with what is not UTF-8 replaced."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def iso_time(seconds: str) -> str:
    """One of git's times, or "" if it is none."""
    return datetime.fromtimestamp(min(int(seconds), _LATEST_TIME), UTC).isoformat() if seconds.isdigit() else ""


class Git(NamedTuple):
    """`folder` is a work tree, or the git directory."""

    folder: Path
    is_git_directory: bool = False

    def run(self, *arguments: str, text: str = "") -> str:
        done = self._call(arguments, text)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InnernetError(f"`git {arguments[0]}` failed in {self.folder}: {cause}")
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

    def head(self) -> tuple[str, str]:
        """HEAD's sha and its branch. Either may be ""."""
        branch = self.ask("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/")
        return self.ask("rev-parse", "-q", "--verify", "HEAD^{commit}"), branch

    def _call(self, arguments: tuple[str, ...], text: str) -> subprocess.CompletedProcess[bytes]:
        place = (f"--git-dir={self.folder}",) if self.is_git_directory else ("-C", str(self.folder))
        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        try:
            return subprocess.run(
                ("git", *place, "-c", "core.quotePath=false", *arguments),
                input=text.encode(errors="surrogateescape"),
                capture_output=True,
                env=environment | _SETTINGS,
                check=False,
            )
        except FileNotFoundError:
            raise NotFound("git is not on PATH. Install it, then try again.") from None
