"""Looking back: blame, the full ledger, undo and the store's health."""

from dataclasses import dataclass

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.changes import Patch
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Page


@dataclass(frozen=True, slots=True)
class Blame:
    """Line `i` of the page was written by `commits[lines[i]]`, whose `git` is for this page alone."""

    page: Page
    commits: tuple[Commit, ...]
    lines: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class LedgerEntry:
    """A ledger line as it was typed. `current` says whether the page still shows it."""

    date: str
    line: str
    commit: str
    current: bool


@dataclass(frozen=True, slots=True)
class Ledger(Attributed):
    name: str
    entries: tuple[LedgerEntry, ...]


@dataclass(frozen=True, slots=True)
class Undo:
    """What an undo did or, in a preview, would do.

    `overlaps` names the pages where later edits are in the way. Then nothing is applied and the undo waits on
    the branch `waits_on`. `reopens` is the branch that an undone merge makes active again.
    """

    undoes: str
    commit: str | None
    patches: tuple[Patch, ...]
    overlaps: tuple[str, ...] = ()
    waits_on: str | None = None
    reopens: str | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    """How much was checked, and a line for each thing that is damaged."""

    ok: bool
    commits: int
    contents: int
    handoffs: int
    problems: tuple[str, ...]
