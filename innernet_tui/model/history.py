"""Looking back: blame, the full ledger, undo and the store's health."""

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.changes import Patch
from innernet_tui.model.comments import Thread
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Page
from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
class Blame:
    """Line `i` of the page was written by `commits[lines[i]]`, whose `git` is for this page alone.

    If a merge brought it to trunk, that is `merges[merged_by[i]]`. `threads` are those of these merges, and of any
    other merged branch whose sentence still stands. Each one's `location` is in this text.
    """

    page: Page
    commits: tuple[Commit, ...]
    lines: tuple[int, ...]
    merges: tuple[Commit, ...] = ()
    merged_by: tuple[int | None, ...] = ()
    threads: tuple[Thread, ...] = ()

    def merge_of(self, line: int) -> Commit | None:
        index = self.merged_by[line] if self.merged_by else None
        return None if index is None else self.merges[index]

    def threads_of(self, line: int) -> list[Thread]:
        """Those on the line's own words, then those of its merge that stand at no line."""
        merge = self.merge_of(line)
        own = [one for one in self.threads if (at := one.location) and at.first_line <= line + 1 <= at.last_line]
        return own + [one for one in self.threads if merge and not one.location and one.branch == merge.merged_branch]


@quick_dataclass
class LedgerEntry:
    """A ledger line as it was typed. `current` says whether the page still shows it."""

    date: str
    line: str
    commit: str
    current: bool


@quick_dataclass
class Ledger(Attributed):
    name: str
    entries: tuple[LedgerEntry, ...]


@quick_dataclass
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


@quick_dataclass
class Verdict:
    """How much was checked, and a line for each thing that is damaged."""

    ok: bool
    commits: int
    contents: int
    handoffs: int
    problems: tuple[str, ...]
