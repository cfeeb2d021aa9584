"""The app and its peers, timed from outside through a pseudo-terminal."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import PROGRAM, Bench, Result, peer
from benchmarks.content import FIRST_MESSAGE, LARGE, LAST_MESSAGE, LONG_BRANCH, LONG_PAGE, LONG_PAGE_MARK, SMALL, Size
from benchmarks.memories import git
from benchmarks.probe import Probe

# The pages' pane starts on its first folder, which `enter` opens.
PANES = {"commit": "4", "page": "3\r", "folder": "3", "branch": "2"}
# lazygit lists no pages, so ours are held to its commits.
_LAZYGIT_PANES = {"commit": "4", "page": "4", "folder": "4", "branch": "3"}
_LAZYGIT_SETTINGS = "disableStartupPopups: true\nupdate: {method: never}\ngit: {autoFetch: false}\n"
_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Nothing here")
Empty().run()
"""


class Launcher(NamedTuple):
    """How to start a program, and a text that marks its first useful screen."""

    start: Callable[[], Probe]
    ready: str

    def settled(self, exits: ExitStack) -> Probe:
        probe = exits.enter_context(self.start())
        probe.wait_for(self.ready)
        probe.settle()
        return probe


def launcher(bench: Bench, size: Size = LARGE) -> Launcher:
    return _launcher(bench, [PROGRAM], LAST_MESSAGE, store=bench.store(size))


def start(bench: Bench) -> Iterator[Result]:
    empty = _launcher(bench, [sys.executable, "-c", _EMPTY_APP], "Nothing here")
    apps = (launcher(bench), empty, launcher(bench, SMALL))
    large, floor, small = bench.medians(*(partial(time_start, app) for app in apps))
    yield Result("first useful screen", "an empty Textual app", large, floor, 1.35, 1.2)
    yield Result("first useful screen", "our own on the small memory", large, small, 1.15, 1.05)
    tig = _launcher(bench, [peer("tig")], LAST_MESSAGE, repo=bench.repo())
    ours, *theirs = bench.medians(*(partial(time_start, app) for app in (apps[0], _lazygit(bench), tig)))
    for name, median in zip(("lazygit", "tig"), theirs, strict=True):
        yield Result("first useful screen", name, ours, median)


def keys(bench: Bench) -> Iterator[Result]:
    programs = [(launcher(bench), PANES), (_lazygit(bench), _LAZYGIT_PANES)]
    for what, (ours, theirs) in zip(PANES, key_medians(bench, programs), strict=True):
        yield Result(f"key to screen: next {what}", "lazygit", ours, theirs, 0.5, 0.35)


def long_diff(bench: Bench) -> Iterator[Result]:
    app, repo = launcher(bench), bench.repo()
    fork = git(repo, "merge-base", "main", LONG_BRANCH).strip()
    folder = bench.folder()
    for side in ("main", fork, LONG_BRANCH):
        (folder / f"{side}.md").write_text(git(repo, "show", f"{side}:{LONG_PAGE}.md"))
    command = [peer("vim"), "--clean", "-n", "-d", "main.md", f"{fork}.md", f"{LONG_BRANCH}.md"]
    vim = _launcher(bench, command, LONG_PAGE_MARK, repo=folder)

    def page_down(probe: Probe) -> float:
        probe.settle()
        return sorted(probe.press("pgdn").last for _ in range(5))[2]

    def ours(_: int) -> tuple[float, float]:
        with ExitStack() as exits:
            probe = app.settled(exits)
            probe.send(PANES["branch"])
            probe.settle()
            # Selecting the branch already reads and compares its texts for the preview, so that key counts too.
            selected = probe.press("j").last
            opened = probe.press_until("enter", LONG_PAGE_MARK)
            probe.settle(quiet=1)  # the count of warnings follows
            if probe.text.count(LONG_PAGE_MARK) < 2:
                raise TimeoutError(f"the review does not show both sides:\n{probe.text}")
            return selected + opened, page_down(probe)

    def theirs(_: int) -> tuple[float, float]:
        with vim.start() as probe:
            return probe.wait_for(vim.ready), page_down(probe)

    mine, peers = bench.all_medians(ours, theirs)
    yield Result("page down in a three-way diff", "`vim -d`", mine[1], peers[1], 0.25, 0.1)
    yield Result("open the 20,000-line three-way diff", "`vim -d`", mine[0], peers[0], 0.45, 0.25)


def log_end(bench: Bench) -> Iterator[Result]:
    app, lazygit = launcher(bench), _lazygit(bench)

    def jump(program: Launcher, key: str, loads_first: bool, _: int) -> tuple[float, float]:
        with ExitStack() as exits:
            probe = program.settled(exits)
            probe.send(PANES["commit"])
            probe.settle()
            loading = probe.press_until(key, f"of {LARGE.commits}") if loads_first else 0
            probe.settle()
            return loading + probe.press_until(key, FIRST_MESSAGE), probe.peak_rss_mb()

    # lazygit's first `>` only reaches the commits that it has loaded, and makes it load the rest.
    ours, theirs = bench.all_medians(partial(jump, app, "G", False), partial(jump, lazygit, ">", True))
    yield Result("jump to the end of the log", "lazygit", ours[0], theirs[0], 0.05, 0.01)
    yield Result("memory after that jump", "lazygit", ours[1], theirs[1], 0.5, 0.35, "MB")


def time_start(app: Launcher, _: int) -> float:
    with app.start() as probe:
        return probe.wait_for(app.ready)


def key_medians(bench: Bench, programs: Sequence[tuple[Launcher, Mapping[str, str]]]) -> Iterator[list[float]]:
    """For each pane, each program's time from `j` to the last change on its screen."""

    def next_row(probe: Probe, _: int) -> float:
        return probe.press("j").last

    for pane in PANES:
        with ExitStack() as exits:
            probes = [program.settled(exits) for program, _ in programs]
            for probe, (_, panes) in zip(probes, programs, strict=True):
                probe.send(panes[pane])
                probe.settle()
            yield bench.medians(*(partial(next_row, probe) for probe in probes), runs=bench.runs * 2)


def _lazygit(bench: Bench) -> Launcher:
    settings = bench.folder() / "config.yml"
    settings.write_text(_LAZYGIT_SETTINGS)
    return _launcher(bench, [peer("lazygit"), "--use-config-file", str(settings)], LAST_MESSAGE, repo=bench.repo())


def _launcher(
    bench: Bench, command: list[str], ready: str, *, store: Path | None = None, repo: Path | None = None
) -> Launcher:
    return Launcher(partial(Probe, command, str(repo or bench.folder()), bench.environment(store)), ready)
