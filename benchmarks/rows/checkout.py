"""A real handbook's git checkout: its history, its first sync, a pull, and a look at it.

Each row is given by the clock and in CPU time, which a busy machine disturbs less. That includes the git that we start.
"""

import resource
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.bench import PROGRAM, Bench, Result, handbook, run_command, timed
from benchmarks.memories import git

_PULLED_COMMITS = 100
_SLOW_RUNS = 3

Side = Callable[[int], Sequence[float]]


def git_history(bench: Bench) -> Iterator[Result]:
    repo, runs = handbook(), min(bench.runs, _SLOW_RUNS)
    ours, theirs = bench.all_medians(
        lambda _: _times(bench.environment(), PROGRAM, "import", repo, "--git"),
        lambda _: _times(bench.environment(), "git", "-C", repo, "log", "-p", "-M", "--", "*.md"),
        runs=runs,
    )
    yield from _results("`import --git` of a real handbook", "`git log -p -M -- '*.md'`", ours, theirs, 5, 2)

    times = partial(_times, bench.environment())
    times(PROGRAM, "import", repo, "--git")
    ours, theirs = bench.all_medians(
        lambda _: times(PROGRAM, "verify"), lambda _: times("git", "-C", repo, "fsck"), runs=runs
    )
    yield from _results("`verify` of that handbook, with its history", "`git fsck`", ours, theirs, 4, 1)


def pull(bench: Bench) -> Iterator[Result]:
    """Each run pulls the next 100 commits of the main branch, and the last run ends at the handbook's newest."""
    origin, clone, times = bench.folder(), bench.folder(), partial(_times, bench.environment())
    git(origin, "clone", "--quiet", "--bare", "--shared", handbook(), ".")
    newest_first = git(origin, "rev-list", "--first-parent", "HEAD").split()
    start, *tips = reversed(newest_first[::_PULLED_COMMITS][: bench.runs + 2])
    git(origin, "update-ref", "HEAD", start)
    # With a URL, git sends only what the branch has, so each pull has its objects to fetch.
    git(clone, "clone", "--quiet", "--single-branch", "--no-tags", origin.as_uri(), ".")
    times(PROGRAM, "sync", clone)

    def pulled(run: int) -> Sequence[float]:
        git(origin, "update-ref", "HEAD", tips[run])
        return _times(bench.environment(), "git", "-C", clone, "pull", "--ff-only")

    theirs, ours = bench.all_medians(pulled, lambda _: times(PROGRAM, "sync", clone, "--yes"), runs=len(tips) - 1)
    yield from _results("`sync` after a pull of 100 commits", "that `git pull`", ours, theirs, 10, 3)


def checkout(bench: Bench) -> Iterator[Result]:
    clone, times = bench.folder(), partial(_times, bench.environment())
    git(clone, "clone", "--quiet", "--shared", handbook(), ".")
    plain = bench.folder()
    git(clone, "checkout-index", "--all", f"--prefix={plain}/")
    ours, theirs = bench.all_medians(
        lambda _: _times(bench.environment(), PROGRAM, "sync", clone),
        lambda _: _times(bench.environment(), PROGRAM, "sync", plain),
        runs=min(bench.runs, _SLOW_RUNS),
    )
    yield from _results("a checkout's first `sync`", "our own, of the same files without git", ours, theirs)

    for _ in range(2):  # a file's time is trusted only once it is some seconds old
        times(PROGRAM, "sync", clone)
    path = git(clone, "ls-files", "-z", "--", "[!.]*.md").split("\0")[0]
    sides: list[Side] = [
        lambda _: times(PROGRAM, "show", path.removesuffix(".md")),
        lambda _: times("git", "-C", clone, "status"),
    ]
    ours, show, theirs = bench.all_medians(lambda _: times(PROGRAM, "sync", clone), *sides)
    yield from _results("an idle `sync` there, less a whole `show`", "`git status`", _less(ours, show), theirs)

    with (clone / path).open("a", encoding="utf-8") as page:
        page.write("One more line.\n")
    ours, show, theirs = bench.all_medians(lambda _: times(PROGRAM, "status", clone), *sides)
    what = "`status` there with one file changed, less a whole `show`"
    yield from _results(what, "`git status`", _less(ours, show), theirs)


def _times(environment: dict[str, str], *command: str | Path) -> Sequence[float]:
    """Milliseconds by the clock, and of CPU."""
    before = _cpu_of_children()
    by_the_clock = timed(run_command, environment, *command)
    return by_the_clock, _cpu_of_children() - before


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def _less(times: Sequence[float], floor: Sequence[float]) -> list[float]:
    return [whole - part for whole, part in zip(times, floor, strict=True)]


def _results(
    what: str,
    peer: str,
    ours: Sequence[float],
    theirs: Sequence[float],
    must: float | None = None,
    aim: float | None = None,
) -> Iterator[Result]:
    yield Result(what, peer, ours[0], theirs[0], must, aim)
    yield Result("the same, in CPU time", peer, ours[1], theirs[1])
