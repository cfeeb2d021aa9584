"""The app on lopsided memories, through a pseudo-terminal, on the store and through a server."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import NamedTuple

from benchmarks.bench import HELD_REPEAT_MS, HELD_REPEATS, KEY_BUDGET_MS, PROGRAM, QUIET_SECONDS, Bench, Result
from benchmarks.content import PROJECT
from benchmarks.memories import ACTOR
from benchmarks.probe import Probe
from benchmarks.rows.rest import serve
from benchmarks.rows.shapes import build_all
from innernet_tui.engine import open_engine


class Walk(NamedTuple):
    what: str
    project: str
    keys: str


# Each starts where the one before it in the same project ends.
WALKS = (
    Walk("2,000 changed pages: select the branch, and its commit", "wide-0", "j k 4 j enter G"),
    Walk("1,000 live branches: move, jump and filter", "branches", "j pgdn G / 7 7"),
    Walk("10,000 versions: the page's blame, ledger and log", "versions", "3 w q t q L j G"),
    Walk("a line of 1 MB, and 1 MB of Chinese: read, and diff", "texts", "3 j l G 2 j j 4 j j"),
    Walk("10,000 handoffs: move, jump and filter", "handoffs", "5 j G ] / 7 7"),
    Walk("100,000 commits: type a filter", PROJECT, "4 / z q x j"),
    Walk("first use of a dialog, the editor, search and help", PROJECT, "enter f \x03 3 enter j e esc S a esc ?"),
)


def screen_shapes(bench: Bench) -> Iterator[Result]:
    """One run of each walk. Its figure is the longest wait for a key's first effect, which may be `loading…`."""
    store = bench.store()
    with closing(open_engine(store, ACTOR)) as engine:
        build_all(engine)
    remote = bench.remote_environment(*serve(bench, store))
    yield from _walks("local", bench.environment(store))
    yield from _walks("server", remote)


def _walks(where: str, environment: Mapping[str, str]) -> Iterator[Result]:
    for project in dict.fromkeys(walk.project for walk in WALKS):
        with Probe([PROGRAM, "--project", project], env=environment) as probe:
            probe.wait_for("● trunk")
            probe.settle(0.5)
            for walk in (walk for walk in WALKS if walk.project == project):
                slowest = max(_first_effect(probe, key) for key in walk.keys.split())
                yield Result(f"{walk.what} ({where})", "a key's budget", slowest, KEY_BUDGET_MS, must=1)
            if project == PROJECT:
                _first_effect(probe, "q")
                each = probe.press("j" * HELD_REPEATS).last / HELD_REPEATS
                yield Result(f"holding a key down, each repeat ({where})", "30 a second", each, HELD_REPEAT_MS, must=1)


def _first_effect(probe: Probe, key: str) -> float:
    first = probe.press(key, QUIET_SECONDS).first
    while "loading…" in probe.text:
        probe.settle(QUIET_SECONDS)
    return first
