"""The pages under review. They keep their places while the branch and trunk move."""

from dataclasses import dataclass

from innernet_tui.model.changes import Change, Comparison, Diff
from innernet_tui.model.pages import Ref
from innernet_tui.ui.history.marks import MARKS
from innernet_tui.ui.kit.frame.styled_text import Piece
from innernet_tui.ui.resolve.case import Case

_REASONS = {
    "both_modified": "both edited",
    "both_added": "both added it",
    "branch_removed": "removed on the branch, edited on trunk",
    "trunk_removed": "removed on trunk, edited on the branch",
}


def describe(change: Change) -> str:
    """What happened to a page, in a few words."""
    words = _REASONS[change.reason] if change.reason else "edited" if change.status == "modified" else change.status
    if change.old_name:
        words = "both changed it" if change.reason == "both_modified" else words  # one may have only renamed it
        words = f"renamed from {change.old_name}" + ("" if change.status == "modified" else f", {words}")
    return f"resolved, {words}" if change.resolved else words


@dataclass(eq=False)
class Entry:
    """`gone` says why the page has left the diff. `busy` is set while a write to it is on its way."""

    change: Change
    rank: tuple[bool, str, str]
    gone: str = ""
    busy: bool = False
    seen: bool = False
    comparison: Comparison | None = None
    fresh: bool = False
    case: Case | None = None

    @property
    def ref(self) -> Ref:
        return Ref(self.change.name, self.change.kind)

    @property
    def conflicted(self) -> bool:
        return self.change.status == "conflict" and not self.gone and not self.busy

    @property
    def mark(self) -> Piece:
        if self.busy:
            return "…", "muted"
        return ("✓", "success") if self.gone or self.change.resolved else MARKS[self.change.status]


class Changes:
    """Pages that were in conflict when first seen come first; then the others. Each group is in name order."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.current: Entry | None = None
        self.head: str | None = None
        self.generation = 0  # of the diff; texts that were asked for under an earlier one may be out of date
        self._by_ref: dict[Ref, Entry] = {}

    @property
    def index(self) -> int:
        return self.entries.index(self.current) if self.current else 0

    @property
    def conflicts(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.conflicted]

    def get(self, ref: Ref) -> Entry | None:
        return self._by_ref.get(ref)

    def update(self, diff: Diff) -> None:
        """Take a newer diff. What was fetched may still be shown, but is to be fetched again."""
        self.head = diff.head
        self.generation += 1
        now = {Ref(change.name, change.kind): change for change in diff.conflicts + diff.clean}
        for ref, entry in self._by_ref.items():
            entry.fresh = False
            if ref not in now:
                entry.gone = entry.gone or "It no longer differs from trunk."
        for ref, change in now.items():
            rank = (change.status != "conflict", change.kind, change.name.casefold())
            entry = self._by_ref.setdefault(ref, Entry(change, rank))
            if change != entry.change or entry.gone:
                entry.seen = entry.seen and change.resolved
                if change.status != entry.change.status:
                    entry.comparison = None
            entry.change, entry.gone = change, ""
        self.entries = sorted(self._by_ref.values(), key=lambda entry: entry.rank)

    def onward(self) -> list[Entry]:
        """The pages after the current one, going round the end and back to it."""
        at = self.index + 1
        return self.entries[at:] + self.entries[:at]

    def next_to_do(self) -> Entry | None:
        """The next conflict, or else the next page that nobody has looked at."""
        onward = self.onward()
        conflict = next((entry for entry in onward if entry.conflicted), None)
        return conflict or next((entry for entry in onward if not entry.seen and not entry.gone), None)

    def around(self, behind: int, ahead: int) -> list[Entry]:
        return self.entries[max(self.index - behind, 0) : self.index + ahead + 1]
