"""A context call beside a search for the same words. Each run asks about another page."""

from collections.abc import Callable, Iterator

from benchmarks.bench import Bench, Result, timed
from benchmarks.content import LARGE, Prose, page_name, rare_word
from innernet_tui.backend.memory import Memory

_TIMES_THE_RUNS = 4  # both sides vary a great deal with the words


def beside_search(bench: Bench) -> Iterator[Result]:
    memory, prose = bench.memory(), Prose(7)

    def line(run: int, start: str) -> str:
        lines = memory.pages.read(page_name(run * 211 % LARGE.pages)).content.splitlines()
        return next(line for line in lines if line.startswith(start)).removeprefix(start)

    asks: dict[str, Callable[[int], str]] = {
        "a rare word": lambda run: rare_word(run * 197 % LARGE.pages),
        "a section's heading": lambda run: line(run, "## "),
        "a sentence from a page": lambda run: line(run, "- "),
        "an ask about the past": lambda _: f"why did {prose.words(2)} change",
    }
    for what, ask in asks.items():
        ours, theirs = _medians(bench, memory, [ask(run) for run in range(bench.runs * _TIMES_THE_RUNS + 1)])
        yield Result(f"context for {what}, in process", "our search for the same words", ours, theirs)


def _medians(bench: Bench, memory: Memory, asks: list[str]) -> list[float]:
    def both(run: int) -> tuple[float, float]:
        """Whichever goes second finds the pages' texts in the cache, so they take turns at that."""
        calls = (memory.context, memory.search)
        times = {call: timed(call, asks[run]) for call in calls[:: -1 if run % 2 else 1]}
        return times[calls[0]], times[calls[1]]

    return bench.all_medians(both, runs=len(asks) - 1)[0]
