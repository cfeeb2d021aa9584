"""What a row works with: the memories, scratch copies of them, and interleaved timing."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import click
import platformdirs

from benchmarks import memories
from benchmarks.content import LARGE, PROJECT, Size
from innernet_tui.backend.memory import Memory
from innernet_tui.engine import open_engine

PROGRAM = str(Path(sys.executable).with_name("innernet-tui"))
KEY_BUDGET_MS = 50.0
HELD_REPEAT_MS, HELD_REPEATS = 1000 / 30, 60
QUIET_SECONDS = 0.08  # with no output for this long, a key has had its effect

cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=platformdirs.user_cache_path("innernet-tui") / "benchmarks",
    envvar="INNERNET_BENCH_CACHE",
    show_envvar=True,
    help="Where the memories are kept. Delete it after a change to how the store writes.",
)


class Result(NamedTuple):
    """Medians in `unit`. The targets bound `ours / theirs` or, with `added`, `ours - theirs`."""

    what: str
    peer: str
    ours: float
    theirs: float
    must: float | None = None
    aim: float | None = None
    unit: str = "ms"
    added: bool = False

    @property
    def score(self) -> float:
        return self.ours - self.theirs if self.added else self.ours / self.theirs


class MissingPeer(Exception):
    """A program that the row compares with is not on PATH."""


class Bench:
    """One row's workplace. Whatever it opens or copies lasts until `exits` closes."""

    def __init__(self, cache: Path, runs: int, scale: int, exits: ExitStack) -> None:
        self.cache, self.runs, self.scale, self.exits = cache, runs, scale, exits
        cache.mkdir(parents=True, exist_ok=True)
        self._scratch = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="scratch-", dir=cache)))

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def store(self, size: Size = LARGE) -> Path:
        """A copy that the row may write to."""
        copy = Path(shutil.copy(memories.store(self.cache, size), self.folder()))
        os.sync()  # or the first durable write would pay for flushing the copy
        return copy

    def memory(self, size: Size = LARGE) -> Memory:
        return self.exits.enter_context(closing(open_engine(self.store(size), memories.ACTOR))).memory(PROJECT)

    def repo(self, size: Size = LARGE) -> Path:
        """A copy of the same content in git."""
        copy = shutil.copytree(memories.repo(self.cache, size), self.folder() / "repo")
        memories.git(copy, "update-index", "-q", "--refresh")
        os.sync()
        return copy

    def environment(self, store: Path | None = None) -> dict[str, str]:
        """For a process that must see neither the user's settings nor their memory."""
        home = self.folder()
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith(("INNERNET_", "NO_COLOR"))},
            **memories.GIT_ENVIRONMENT,
            **{f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")},
            "INNERNET_DB": str(store or home / "memory.db"),
        }

    def remote_environment(self, url: str, key: str) -> dict[str, str]:
        local = {name: value for name, value in self.environment().items() if name != "INNERNET_DB"}
        return {**local, "INNERNET_URL": url, "INNERNET_API_KEY": key}

    def medians(self, *sides: Callable[[int], float], runs: int | None = None) -> list[float]:
        """The median of what each side returns for each run's number."""
        return [values[0] for values in self.all_medians(*(lambda run, s=s: [s(run)] for s in sides), runs=runs)]  # type: ignore[misc]

    def all_medians(self, *sides: Callable[[int], Sequence[float]], runs: int | None = None) -> list[list[float]]:
        """The sides take turns, so that a busy moment hits them alike. Run 0 warms up and is not counted."""
        rounds = [[side(run) for side in sides] for run in range((runs or self.runs) + 1)][1:]
        return [[statistics.median(values) for values in zip(*side, strict=True)] for side in zip(*rounds, strict=True)]


Row = Callable[[Bench], Iterator[Result]]


def timed(action: Callable[..., object], *arguments: object, **options: object) -> float:
    """Milliseconds."""
    start = perf_counter()
    action(*arguments, **options)
    return (perf_counter() - start) * 1000


def run_command(environment: dict[str, str], *command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment, check=False)
    if done.returncode > 1:  # 1 is a file that was refused, and real handbooks have some
        raise RuntimeError(done.stderr.decode())


def handbook() -> str:
    return public_clone("INNERNET_BENCH_HANDBOOK", "a handbook")


def public_clone(variable: str, what: str) -> str:
    """Whoever runs the benchmarks supplies it."""
    path = os.environ.get(variable)
    if not path:
        raise MissingPeer(f"{variable} names no clone of {what}")
    return path


def peer(program: str) -> str:
    if (path := shutil.which(program)) is None:
        raise MissingPeer(f"{program} is not on PATH")
    return path
