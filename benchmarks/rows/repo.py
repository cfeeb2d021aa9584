"""`init`, what hooks add to `git commit` and to a session's start, and whether a fold costs more in a large memory."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from filelock import FileLock

from benchmarks.bench import PROGRAM, Bench, Result, peer, public_clone, timed
from benchmarks.content import LARGE, PROJECT, SMALL, page_name
from benchmarks.memories import git
from innernet_tui.backend.memory import Memory
from innernet_tui.model.captures import NewCapture

_CAPTURED_BEFORE = 10_000
_FLOOR = "import click, sqlite3"


def init(bench: Bench) -> Iterator[Result]:
    clone = bench.folder()
    git(clone, "clone", "--quiet", "--shared", public_clone("INNERNET_BENCH_REPO", "a repo of 10,000 commits"), ".")

    def run(environment: dict[str, str], *command: str) -> None:
        subprocess.run(command, input=b"", capture_output=True, cwd=clone, env=environment, check=True)

    def link(_: int) -> float:
        environment = bench.environment()
        taken = timed(run, environment, PROGRAM, "init", "--project", PROJECT)
        run(environment, PROGRAM, "init", "--undo")
        return taken

    log = partial(run, bench.environment(), peer("git"), "log", "-2000", "--name-only")
    ours, theirs = bench.medians(link, lambda _: timed(log), runs=min(bench.runs, 5))
    yield Result("`init` with the repo's docs, on 10,000 commits", "`git log -2000 --name-only`", ours, theirs, 40, 15)


def hooks(bench: Bench) -> Iterator[Result]:
    environment, hooked, plain = bench.environment(bench.store()), bench.repo(), bench.repo()

    def run(repo: Path, *command: str) -> None:
        subprocess.run(command, capture_output=True, cwd=repo, env=environment, check=True)

    def commit(repo: Path, number: int) -> float:
        with (repo / f"{page_name(number)}.md").open("a", encoding="utf-8") as page:
            page.write(f"Line {number}.\n")
        run(repo, peer("git"), "add", f"{page_name(number)}.md")
        taken = timed(run, repo, peer("git"), "commit", "-m", f"Add line {number}")
        _wait_for_the_job(hooked / ".git" / "innernet")  # or it would slow the other side
        return taken

    run(hooked, PROGRAM, "init", "--project", PROJECT)
    ours, theirs = bench.medians(partial(commit, hooked), partial(commit, plain), runs=bench.runs * 2)
    yield Result(
        "time that the hooks add to `git commit`", "the same commit without them", ours, theirs, 5, 2, added=True
    )


def brief(bench: Bench) -> Iterator[Result]:
    environment = bench.environment(bench.store())

    def run(*command: str) -> None:
        subprocess.run(command, input=b"{}", capture_output=True, env=environment, check=True)

    run(PROGRAM, "handoff", "write", "Half way through the importer.")
    ours, floor = bench.medians(
        lambda _: timed(run, PROGRAM, "agent", "brief"),
        lambda _: timed(run, sys.executable, "-c", _FLOOR),
        runs=bench.runs * 2,
    )
    yield Result("`agent brief` as a whole command", f'`python -c "{_FLOOR}"`', ours, floor, 3, 2)


def fold(bench: Bench) -> Iterator[Result]:
    large, small = bench.memory(LARGE), bench.memory(SMALL)
    for memory, before in ((large, _CAPTURED_BEFORE), (small, 300)):  # enough for both to have full pages
        for first in range(0, before, 100):
            memory.captures.add([_capture(number) for number in range(first, first + 100)])

    def folding(memory: Memory, run: int) -> float:
        first = _CAPTURED_BEFORE + 10 * run
        memory.captures.add([_capture(number) for number in range(first, first + 10)], fold=False)
        return timed(memory.captures.fold)

    ours, theirs = bench.medians(partial(folding, large), partial(folding, small))
    yield Result(
        f"fold 10 captures, after {_CAPTURED_BEFORE:,}", "the same on the small memory, after 300", ours, theirs
    )


def _capture(number: int) -> NewCapture:
    messages = (
        f"Bump library-{number % 70} from 1.{number} to 1.{number + 1}",
        f"Add export format {number}\n\nCustomers asked for it, because their tools cannot read the others.",
        f"Use engine-{number} instead of engine-{number - 4}\n\nIt starts faster.",
        f"quota {number % 30}: {number} calls",
    )
    return NewCapture(messages[number % 4], "git", sha=f"{number:07x}{0:033}", branch="main")


def _wait_for_the_job(state: Path) -> None:
    while any((state / "events").iterdir()):
        time.sleep(0.02)
    with FileLock(state / "sync.lock"):
        time.sleep(0.1)  # for its exit
