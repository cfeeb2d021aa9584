"""What a merge driver can learn about the git command that runs it. git itself hands it only three files."""

import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

# The driver may be behind a shell and a launcher or two.
_MOST_ANCESTORS = 5
_MERGING_COMMANDS = {"merge", "rebase", "cherry-pick", "revert"}
# Their value is the next word, which is then no option whatever it looks like.
_TAKE_A_VALUE = {"-c", "-C", "-m", "--message", "-F", "--file", "-x", "--exec"}


def is_run_by_git(names: Iterable[str]) -> bool:
    """Whether these are the temporary files that git writes for a driver."""
    return all(Path(name).name.startswith(".merge_file_") for name in names)


def favoured_side() -> str | None:
    """The side named by `-X ours` or `-X theirs`. git applies these only in its own driver, and tells no other.

    So they are read from git's command line. Where that cannot be read for sure, conflicts stay marked.
    """
    process = os.getppid()
    for _ in range(_MOST_ANCESTORS if sys.platform != "win32" else 0):
        process, words = _parent_and_command(process)
        if not words:
            break
        if Path(words[0]).name == "git":
            is_continued = "rebase" in words and not {"--continue", "--skip"}.isdisjoint(words)
            return _side_among(_saved_options() if is_continued else strategy_options(words[1:]))
    return None


def strategy_options(arguments: list[str]) -> list[str]:
    """The values of `-X` among git's arguments, if its command merges."""
    found: list[str] = []
    words = iter(arguments)
    for word in words if _MERGING_COMMANDS.intersection(arguments) else ():
        if word == "--":
            break
        if word in ("-X", "--strategy-option"):
            found.append(next(words, ""))
        elif word.startswith(("-X", "--strategy-option=")):
            found.append(word.removeprefix("-X").removeprefix("--strategy-option="))
        elif word in _TAKE_A_VALUE:
            next(words, "")
    return found


def _side_among(options: list[str]) -> str | None:
    return next((option for option in reversed(options) if option in ("ours", "theirs")), None)


def _saved_options() -> list[str]:
    """Those that a rebase was started with."""
    try:
        saved = Path(_output("git", "rev-parse", "--git-path", "rebase-merge/strategy_opts")).read_text("utf-8")
    except OSError:
        return []
    return [word.strip("\"'").removeprefix("--") for word in saved.split()]


def _parent_and_command(process: int) -> tuple[int, list[str]]:
    try:
        if sys.platform == "linux":
            parent = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[1]
            return int(parent), os.fsdecode(Path(f"/proc/{process}/cmdline").read_bytes()).split("\0")[:-1]
        number, *words = _output("ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(process)).split()
        # ps loses the quoting, so the words of a message could pass for options.
        text = (n for n, word in enumerate(words) if word.startswith(("-m", "--message", "-x", "--exec")))
        return int(number), words[: next(text, None)]
    except (OSError, ValueError):
        return 0, []


def _output(*command: str) -> str:
    return os.fsdecode(subprocess.run(command, capture_output=True, check=False).stdout).strip()
