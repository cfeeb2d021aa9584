"""The same actions on a memory several times the large one: they should cost about the same."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Result
from benchmarks.content import LARGE
from benchmarks.rows import screen, writes

_ABOUT_THE_SAME = (1.5, 1.15)


def scaled(bench: Bench) -> Iterator[Result]:
    if bench.scale == 1:
        return
    sizes = (LARGE.times(bench.scale), LARGE)

    def result(what: str, ours: float, theirs: float) -> Result:
        return Result(
            f"{what}, at {bench.scale}× the size", "our own on the large memory", ours, theirs, *_ABOUT_THE_SAME
        )

    apps = [screen.launcher(bench, size) for size in sizes]
    yield result("first useful screen", *bench.medians(*(partial(screen.time_start, app) for app in apps)))
    for what, medians in zip(
        screen.PANES, screen.key_medians(bench, [(app, screen.PANES) for app in apps]), strict=True
    ):
        yield result(f"key to screen: next {what}", *medians)

    memories = [bench.memory(size) for size in sizes]
    for what, action in (("save", writes.time_save), ("fork", writes.time_fork)):
        sides = (partial(action, memory) for memory in memories)
        yield result(what, *bench.medians(*sides, runs=bench.runs * writes.QUICK))
    # One merge in five or so pays for a checkpoint, which would sway the median of a few.
    merges = (partial(writes.time_diff_and_merge, memory) for memory in memories)
    scaled, large = bench.all_medians(*merges, runs=bench.runs * writes.QUICK)
    yield result("merge", scaled[1], large[1])
