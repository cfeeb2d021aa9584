"""Lopsided memories, in process: each call beside the time that a key may take, or beside git on all history."""

import statistics
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from time import process_time

from benchmarks.bench import KEY_BUDGET_MS, Bench, Result
from benchmarks.memories import ACTOR, git
from innernet_tui.engine import Engine, open_engine
from innernet_tui.model.branches import Resolution
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.text.names import slugify

RUNS = 3
_VERSIONS = 10_000

Call = Callable[[int], object]
Calls = Iterator[tuple[str, Call]]


def shapes(bench: Bench) -> Iterator[Result]:
    """CPU time, so waiting for the disk is left out: the `save` row has that."""
    with closing(open_engine(bench.folder() / "memory.db", ACTOR)) as engine:
        for what, call in chain(*(build(engine) for build in _BUILDERS), _long_log(bench)):
            yield Result(what, "a key's budget", _cpu(call), KEY_BUDGET_MS, aim=1)
        yield from _whole_history(engine, bench.folder())


def build_all(engine: Engine) -> None:
    """The memories alone, with none of their calls made."""
    for build in _BUILDERS:
        list(build(engine))


def _cpu(call: Call) -> float:
    """The median in milliseconds, with the time of any program that it runs."""

    def spent() -> float:
        return process_time() + sum(getrusage(RUSAGE_CHILDREN)[:2])

    times = []
    for run in range(RUNS):
        start = spent()
        call(run)
        times.append(spent() - start)
    return statistics.median(times) * 1000


def _page(number: int, word: str) -> str:
    return f"# Page {number}\n\nIt is {word}.\n" + "".join(f"\nFact {line} of page {number}.\n" for line in range(20))


def _wide_branch(engine: Engine) -> Calls:
    def edits(word: str, pages: int = 2000) -> list[Edit]:
        return [Edit(f"page-{number}", _page(number, word)) for number in range(pages)]

    # A memory for each run, so that every call finds what it would the first time.
    memories = [engine.memory(f"wide-{run}") for run in range(RUNS)]
    for memory in memories:
        engine.create_project(memory.slug, edits=edits("old"))
        memory.branches.fork("wide")
        memory.pages.save(edits("new"), branch="wide")
        memory.pages.save(edits("contested", 10))
    few, settle = [Ref(f"page-{number}") for number in range(8, 13)], [Resolution("page-0", "branch")]
    yield "2,000 changed pages: diff", lambda run: memories[run].branches.diff("wide")
    yield "2,000 changed pages: then compare 5", lambda run: memories[run].branches.compare("wide", few, proposals=True)
    yield "2,000 changed pages: resolve one", lambda run: memories[run].branches.resolve("wide", settle)
    merges: list[str] = []
    yield "2,000 changed pages: merge", lambda run: merges.append(memories[run].branches.merge("wide").commit or "")
    yield "2,000 changed pages: undo the merge", lambda run: memories[run].history.undo(merges[run])


def _many_branches(engine: Engine) -> Calls:
    engine.create_project("branches", edits=[Edit(f"page-{number}", _page(number, "old")) for number in range(100)])
    memory = engine.memory("branches")
    with memory.scope.writing():  # one transaction, as building is not what is timed
        for number in range(1000):
            memory.branches.fork(f"branch-{number}")
            memory.pages.save([Edit(f"page-{number % 100}", _page(number, "new"))], branch=f"branch-{number}")
    yield "1,000 live branches: the home screen's data", lambda _: memory.overview()
    yield "1,000 live branches: list them all", lambda _: memory.branches.list(limit=1000)


def _versions(count: int) -> list[str]:
    """Each changes one line, and every tenth the ledger. The title stays, so blame goes all the way back."""
    lines, texts = _page(0, "old").splitlines(keepends=True), []
    for number in range(count):
        lines[4 + number % 18 * 2] = f"Fact of version {number}.\n"
        ledger = (f"- 2026-01-01 — fact: was {n} → now {n + 1}\n" for n in range(number // 10, number // 10 - 12, -1))
        texts.append("".join([*lines, "\n## history\n", *ledger]))
    return texts


def _many_versions(engine: Engine) -> Calls:
    engine.create_project("versions")
    memory, versions = engine.memory("versions"), _versions(_VERSIONS + RUNS)
    with memory.scope.writing():
        for text in versions[:_VERSIONS]:
            memory.pages.save([Edit("busy", text)])
    yield "10,000 versions: the page's log", lambda _: memory.history.log(where=LogFilter(page="busy"))
    yield "10,000 versions: save", lambda run: memory.pages.save([Edit("busy", versions[_VERSIONS + run])])


def _whole_history(engine: Engine, repo: Path) -> Iterator[Result]:
    commit = "commit refs/heads/main\ncommitter Bench <> 0 +0000\ndata 0\nM 644 inline busy\ndata <<END\n{}END\n"
    git(repo, "init", "-q")
    stream = "".join(map(commit.format, _versions(_VERSIONS + RUNS))).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo, input=stream, check=True)
    history = engine.memory("versions").history
    blame, ledger = _cpu(lambda _: history.blame("busy")), _cpu(lambda _: history.ledger("busy"))
    git_blame, git_log = (
        _cpu(lambda _: git(repo, "blame", "main", "busy")),
        _cpu(lambda _: git(repo, "log", "-p", "main")),
    )
    yield Result("10,000 versions: blame", "`git blame`", blame, git_blame, aim=1)
    yield Result("10,000 versions: the full ledger", "`git log -p`", ledger, git_log, aim=1)


def _odd_texts(engine: Engine) -> Calls:
    engine.create_project("texts")
    line = " ".join(f"word{number * 7919 % 100_003}" for number in range(100_000))
    chinese = "".join(f"{''.join(chr(0x4E00 + (n * 31 + k * k) % 3000) for k in range(30))}。\n" for n in range(10_000))
    yield from _contested(engine, "one line of 1 MB", line)
    yield from _contested(engine, "1 MB of Chinese", chinese)


def _contested(engine: Engine, name: str, text: str) -> Calls:
    memory, branch = engine.memory("texts"), slugify(name)
    memory.pages.save([Edit(name, text)])
    memory.branches.fork(branch)
    memory.pages.save([Edit(name, f"{text[:-1000]} 新 new {text[-1000:]}")], branch=branch)
    memory.pages.save([Edit(name, f"{text[:2000]} trunk {text[2000:]}")])
    yield f"{name}: save", lambda run: memory.pages.save([Edit(name, f"{text[:1000]} {run} {text[1000:]}")])
    yield f"{name}: blame", lambda _: memory.history.blame(name)
    yield f"{name}: a proposal", lambda _: memory.branches.compare(branch, [Ref(name)], proposals=True)


def _many_handoffs(engine: Engine) -> Calls:
    engine.create_project("handoffs")
    memory = engine.memory("handoffs")
    with memory.scope.writing():
        for number in range(10_000):
            memory.handoffs.write(_page(number, "handed off"), scope=f"scope-{number % 7}")
    yield "10,000 handoffs: the home screen's data", lambda _: memory.overview()
    yield "10,000 handoffs: filter the trail", lambda run: memory.handoffs.trail(contains=f"page {run + 7}77")


def _long_log(bench: Bench) -> Calls:
    log = bench.memory().history.log
    yield "100,000 commits: filter by author", lambda _: log(where=LogFilter(author="coding"))
    yield "100,000 commits: filter by a word in none", lambda _: log(where=LogFilter(text="zqxj"))
    yield "100,000 commits: filter by Chinese", lambda _: log(where=LogFilter(text="价格"))
    yield "100,000 commits: filter by an accented word", lambda _: log(where=LogFilter(text="Café"))


_BUILDERS = (_wide_branch, _many_branches, _many_versions, _odd_texts, _many_handoffs)
