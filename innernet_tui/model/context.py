"""The current picture for an intent. Every `ref` can be fetched, and every `ref@version` named as known."""

from dataclasses import field

from innernet_tui.model.attribution import ONLY_IF_SET, Attributed
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.comments import Thread
from innernet_tui.model.quick_dataclass import quick_dataclass

DEFAULT_BUDGET = 2000
SMALLEST_BUDGET = 300
LARGEST_BUDGET = 20_000


@quick_dataclass
class Excerpt(Attributed):
    """Part of a page or node, a commit, or, for an ask about the past, a ledger.

    `version` covers this text alone, so it is not one that a save accepts. `[…]` stands for text left out.
    `stale` says which of the files that it names are gone, or have changed much.
    """

    ref: str
    version: str
    content: str
    stale: tuple[str, ...] = field(default=(), metadata=ONLY_IF_SET)


@quick_dataclass
class Pointer:
    ref: str


@quick_dataclass
class LeftOff(Attributed):
    """The start of a handoff, which was written `behind` trunk commits ago."""

    ref: str
    scope: str
    author: str
    date: str
    behind: int
    content: str


@quick_dataclass
class RecentChange(Attributed):
    ref: str
    date: str
    reason: str
    pages: tuple[str, ...]
    author: str = ""


@quick_dataclass
class Context:
    """Best first. As compact JSON it takes `tokens` at most, at four bytes a token, and never more than the budget.

    `known` has the refs that matter but were left out because the caller holds them. Without `matched`, the focus
    is an overview of the project. `notice` says what it lacks: the caller's held writes, or matching by meaning.
    `threads` are the first of the `threads_waiting` for the caller's answer.
    """

    focus: tuple[Excerpt, ...]
    periphery: tuple[Pointer, ...]
    repo: RepoLine | None
    handoff: LeftOff | None
    changes: tuple[RecentChange, ...]
    known: tuple[str, ...]
    matched: bool
    about_past: bool
    tokens: int
    notice: str | None = None
    threads: tuple[Thread, ...] = ()
    threads_waiting: int = 0
