"""A working folder: `status`, a sync while many clashes wait, and `sync --watch`."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.bench import PROGRAM, Bench, Result, peer, run_command, timed
from benchmarks.content import LARGE, LAST_MESSAGE, PROJECT, page_name
from benchmarks.memories import ACTOR
from benchmarks.probe import Probe
from innernet_tui.engine import open_engine
from innernet_tui.model.pages import Edit

_SETTLE_SECONDS = 0.6


def status(bench: Bench) -> Iterator[Result]:
    run, folder, repo = partial(run_command, bench.environment(bench.store())), bench.folder(), bench.repo()
    for _ in range(2):
        run(PROGRAM, "sync", folder)
    for place in (folder, repo):
        with (place / f"{page_name(1)}.md").open("a", encoding="utf-8") as page:
            page.write("One more line.\n")
    ours, python, floor, git = bench.medians(
        lambda _: timed(run, PROGRAM, "status", folder),
        lambda _: timed(run, sys.executable, "-c", "pass"),
        lambda _: timed(run, PROGRAM, "show", page_name(1)),
        lambda _: timed(run, peer("git"), "-C", repo, "status"),
    )
    yield Result("`status` with one file changed, less Python's start", "`git status`", ours - python, git)
    yield Result("the same, less a whole `show`", "`git status`", ours - floor, git, 4, 1)


def clashes(bench: Bench) -> Iterator[Result]:
    """Ten times the clashes should cost about ten times as much, or less. Python's start is not counted."""
    many, few = _with_clashes(bench, 5000), _with_clashes(bench, 500)
    start = partial(run_command, bench.environment(), PROGRAM, "sync", "--help")
    ours, theirs, floor = bench.medians(lambda _: timed(many), lambda _: timed(few), lambda _: timed(start), runs=3)
    yield Result(
        "`sync` with 5,000 clashes waiting, less its start", "the same with 500", ours - floor, theirs - floor, 12, 10
    )


def _with_clashes(bench: Bench, pages: int) -> Callable[[], None]:
    """The sync of a folder whose files all wait."""
    folder, environment = bench.folder(), bench.environment()
    sync = partial(run_command, environment, PROGRAM, "sync", folder, "--project", PROJECT)
    names = [f"plan-{number}" for number in range(pages)]

    def write(price: int) -> None:
        for name in names:
            (folder / f"{name}.md").write_text(f"{name} costs ${price}.\n", encoding="utf-8")

    write(12)
    sync()
    with closing(open_engine(Path(environment["INNERNET_DB"]), ACTOR)) as backend:
        backend.memory(PROJECT).pages.save([Edit(name, f"{name} costs $15.\n") for name in names])
    write(13)
    sync()
    return sync


def watch(bench: Bench) -> Iterator[Result]:
    store, folder = bench.store(LARGE), bench.folder()
    environment = bench.environment(store)
    run_command(environment, PROGRAM, "sync", folder)
    watcher = subprocess.Popen(
        [PROGRAM, "sync", folder, "--watch"], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    bench.exits.callback(watcher.wait)
    bench.exits.callback(watcher.terminate)
    backend = open_engine(store, ACTOR)
    bench.exits.callback(backend.close)
    app = bench.exits.enter_context(Probe([PROGRAM], env=environment, cwd=str(folder)))
    app.wait_for(LAST_MESSAGE)
    time.sleep(3 * _SETTLE_SECONDS)

    def to_the_screen(run: int) -> float:
        app.settle(_SETTLE_SECONDS)
        (folder / f"new{run}.md").write_text(f"Saved in an editor, {run}.\n", encoding="utf-8")
        return timed(app.wait_for, f"Sync new{run}")

    def to_the_file(run: int) -> float:
        app.settle(_SETTLE_SECONDS)
        backend.memory(PROJECT).pages.save([Edit(f"back{run}", f"Saved in the app, {run}.\n")])
        return timed(_wait_for_file, folder / f"back{run}.md")

    there, back = bench.medians(to_the_screen, to_the_file)
    yield Result("`sync --watch`: a saved file to the app's screen", "nothing", there, 0, 500, 150, added=True)
    yield Result("`sync --watch`: a saved page to its file", "nothing", back, 0, 500, 150, added=True)


def _wait_for_file(path: Path) -> None:
    deadline = time.monotonic() + 30
    while not path.exists():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{path} was not written")
        time.sleep(0.002)
