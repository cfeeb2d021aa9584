"""The review on lopsided branches, through a pseudo-terminal."""

import fcntl
import random
import struct
import termios
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from time import perf_counter
from typing import NamedTuple

from benchmarks.bench import HELD_REPEAT_MS, HELD_REPEATS, KEY_BUDGET_MS, PROGRAM, QUIET_SECONDS, Bench, Result
from benchmarks.memories import ACTOR
from benchmarks.probe import Probe
from innernet_tui.engine import open_engine
from innernet_tui.model.pages import Edit

_PAGES, _LINES = 2000, 20_000
_WORDS = ("the", "a", "route", "driver", "price", "stop", "plan", "week", "depot", "late", "and", "of", "each", "map")
_CHINESE = [chr(code) for code in range(0x4E00, 0x5200)]

Pages = dict[str, tuple[str, str, str]]  # the fork point's text, trunk's and the branch's


class Shape(NamedTuple):
    """The keys start at the home screen, on the branch. `held` is then pressed as fast as it can be sent."""

    what: str
    pages: Callable[[], Pages]
    keys: str
    held: str = ""


def _many(*, contested: bool) -> Pages:
    def page(number: int, price: str = "$12", days: str = "14") -> str:
        facts = "".join(f"\nFact {line} of page {number}.\n" for line in range(20))
        return f"# Page {number}\n\nWe charge {price}. The trial lasts {days} days.\n{facts}"

    return {
        f"page-{number:04}": (page(number), page(number, days="30" if contested else "14"), page(number, "$9"))
        for number in range(_PAGES)
    }


def _one_page(units: Sequence[str], joint: str, every: int) -> Pages:
    """Each side changes units of its own, and both change the same one in the middle."""

    def edited(word: str, first: int) -> str:
        changed = {len(units) // 2, *range(first, len(units), every)}
        return joint.join(f"{word}{unit}" if n in changed else unit for n, unit in enumerate(units)) + "\n"

    long = (joint.join(units) + "\n", edited("Sooner ", every // 4), edited("Later ", every * 3 // 4))
    return {"long": long, "short": ("Old.\n", "Trunk.\n", "Branch.\n")}


def _sentences(count: int, words: Sequence[str] = _WORDS, joint: str = " ", end: str = ".") -> list[str]:
    pick = random.Random(0)
    return [joint.join(pick.choices(words, k=12)) + end for _ in range(count)]


_READ = "enter l h [ pgdn G g [ v v F F T u B enter"
SHAPES = (
    Shape("2,000 changed pages", lambda: _many(contested=False), "enter l ] D u c G enter m G enter"),
    Shape("2,000 conflicts", lambda: _many(contested=True), "enter l enter t enter c G enter A m G enter"),
    Shape("one line of 1 MB", lambda: _one_page(_sentences(18_000), " ", 1000), _READ.replace(" F", "")),
    Shape("1 MB of Chinese", lambda: _one_page(_sentences(_LINES, _CHINESE, "", "。"), "\n", 100), _READ),
    Shape("20,000 lines, all alike", lambda: _one_page(["- the same line"] * _LINES, "\n", 100), _READ),
    Shape("20,000 lines of prose", lambda: _one_page(_sentences(_LINES), "\n", 40), "enter F", held="]"),
)


class _Terminal(Probe):
    def resize(self, columns: int, rows: int) -> float:
        """Time until the last thing is drawn."""
        self._screen.resize(rows, columns)
        self._origin = self._last_io = perf_counter()
        fcntl.ioctl(self._fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        return max(self._updates(30, 0.3))


def review_shapes(bench: Bench) -> Iterator[Result]:
    """One run of each. A key's first effect may be `loading…` or `saving…`, so its end is given too."""
    for shape in SHAPES:
        store = bench.folder() / "memory.db"
        with closing(open_engine(store, ACTOR)) as engine:
            pages = shape.pages()
            base, trunk, branch = ([Edit(name, texts[side]) for name, texts in pages.items()] for side in range(3))
            engine.create_project("shape", edits=base)
            memory = engine.memory("shape")
            memory.branches.fork("idea")
            memory.pages.save(branch, branch="idea")
            memory.pages.save(trunk)
        # These two would fix the size that the app sees.
        with _Terminal(["env", "-u", "COLUMNS", "-u", "LINES", PROGRAM], env=bench.environment(store)) as terminal:
            terminal.wait_for("idea")
            terminal.settle(0.5)
            _times(terminal, "j")
            yield from _walk(terminal, shape)


def _walk(terminal: _Terminal, shape: Shape) -> Iterator[Result]:
    times = [(*_times(terminal, key), key) for key in shape.keys.split()]
    first, _, key = max(times)
    yield Result(f"{shape.what}: the slowest first effect (`{key}`)", "a key's budget", first, KEY_BUDGET_MS, must=1)
    _, last, key = max(times, key=lambda timed: timed[1])
    yield Result(f"{shape.what}: the slowest to finish (`{key}`)", "a key's budget", last, KEY_BUDGET_MS)
    if shape.held:
        each = terminal.press(shape.held * HELD_REPEATS).last / HELD_REPEATS
        yield Result(f"{shape.what}: holding `{shape.held}`, each repeat", "30 a second", each, HELD_REPEAT_MS, must=1)
        slowest = max(terminal.resize(*size) for size in ((120, 40), (80, 24), (200, 60)))
        yield Result(f"{shape.what}: the slowest resize", "a key's budget", slowest, KEY_BUDGET_MS)


def _times(terminal: Probe, key: str) -> tuple[float, float]:
    first, last = terminal.press(key, QUIET_SECONDS)
    while "loading…" in terminal.text.lower() or "saving…" in terminal.text:
        last = max(terminal._updates(30, QUIET_SECONDS), default=last)
    return first, last
