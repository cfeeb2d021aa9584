"""The pages under review. They keep their places while the branch and trunk move."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.log import Commit
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import ReadState
from innernet_tui.ui.history.marks import MARKS
from innernet_tui.ui.kit.frame.styled_text import Piece
from innernet_tui.ui.resolve.open_conflict import OpenConflict

LONG_TEXT = 200_000  # characters; work on a longer page may take longer than a key should


class ListedChange(NamedTuple):
    """A change as a branch or the inbox lists it. Pages are shown by `group`, and then by name."""

    change: Change
    stamp: str
    state: ReadState = "unread"
    group: int = 0
    authors: tuple[str, ...] = ()


class PageTexts(NamedTuple):
    """`as_read` is set for a page that changed after it was read: it goes from what was read to what is there now."""

    comparison: Comparison
    as_read: Patch | None = None
    commits: tuple[Commit, ...] = ()

    @property
    def ref(self) -> Ref:
        return Ref(self.comparison.change.name, self.comparison.change.kind)

    @property
    def whole(self) -> Patch:
        return Patch(self.comparison.change, self.comparison.base, self.comparison.branch)

    @property
    def is_long(self) -> bool:
        return any(side and len(side.content) > LONG_TEXT for side in (self.comparison.trunk, self.comparison.branch))


@dataclass(eq=False)
class ReviewedPage:
    """`gone` says why the page has left the list. `busy` is set while a write to it is on its way.

    `texts` may still be shown after a side has moved, but are then no longer `fresh`.
    """

    change: Change
    rank: tuple[int, str, str]
    stamp: str = ""
    state: ReadState = "unread"
    listed_state: ReadState = "unread"  # as the last list had it
    authors: tuple[str, ...] = ()
    gone: str = ""
    busy: bool = False
    texts: PageTexts | None = None
    fresh: bool = False
    case: OpenConflict | None = None

    @property
    def ref(self) -> Ref:
        return Ref(self.change.name, self.change.kind)

    @property
    def conflicted(self) -> bool:
        return self.change.status == "conflict" and not self.gone and not self.busy

    @property
    def needs_reading(self) -> bool:
        return self.state != "read" and self.change.status != "conflict" and not self.gone

    @property
    def mark(self) -> Piece:
        if self.busy:
            return "…", "muted"
        if self.conflicted:
            return MARKS["conflict"]
        if self.gone or self.state == "read":
            return "✓", "success"
        return ("●", "warning") if self.state == "changed" else MARKS[self.change.status]


class ReviewedPages:
    """A page stays where it was first listed, and stays listed once it is gone, so that nothing jumps."""

    def __init__(self) -> None:
        self.all: list[ReviewedPage] = []
        self.current: ReviewedPage | None = None
        self.head: str | None = None  # None until the list has arrived
        self._by_ref: dict[Ref, ReviewedPage] = {}

    @property
    def index(self) -> int:
        return self.all.index(self.current) if self.current else 0

    @property
    def conflicts(self) -> list[ReviewedPage]:
        return [page for page in self.all if page.conflicted]

    def get(self, ref: Ref) -> ReviewedPage | None:
        return self._by_ref.get(ref)

    def update(self, listed: Sequence[ListedChange], head: str, why_gone: str) -> list[ReviewedPage]:
        """Take a newer list. Returns the pages that had been read, and have now changed."""
        self.head = head
        now = {Ref(one.change.name, one.change.kind): one for one in listed}
        for ref in self._by_ref.keys() - now.keys():
            self._by_ref[ref].gone = self._by_ref[ref].gone or why_gone
        changed = []
        for ref, one in now.items():
            page = self._by_ref.setdefault(ref, ReviewedPage(one.change, (one.group, ref.kind, ref.name.casefold())))
            # A page is also "changed" when the other end of one of its moves is undone.
            is_reopened = one.state == "changed" and page.listed_state != "changed"
            has_moved = one.stamp != page.stamp or bool(page.gone) or is_reopened
            page.listed_state = one.state
            if one.change.status != page.change.status:
                page.texts = None
            if page.state == "read" and one.state == "changed" and has_moved:
                changed.append(page)
            if has_moved:  # otherwise the mark here is the newer one, as its write may still be on its way
                page.state = one.state
            page.fresh = page.fresh and not has_moved and one.change == page.change
            page.change, page.stamp, page.authors, page.gone = one.change, one.stamp, one.authors, ""
        self.all = sorted(self._by_ref.values(), key=lambda page: page.rank)
        return changed

    def first_to_do(self) -> ReviewedPage | None:
        """A conflict, else a page that changed after it was read, else one that is unread, else the first."""
        unread = [page for page in self.all if page.needs_reading]
        changed = (page for page in unread if page.state == "changed")
        return next(chain(self.conflicts, changed, unread, self.all), None)

    def next_to_do(self) -> ReviewedPage | None:
        """The next conflict or unread page. From the end it goes round to an unread page, but never to a conflict.

        On a conflict, enter accepts. So someone who left one for later and reads on must not be brought back to it.
        """
        later, earlier = self.all[self.index + 1 :], self.all[: self.index]
        conflicts = (page for page in later if page.conflicted)
        return next(chain(conflicts, (page for page in later + earlier if page.needs_reading)), None)

    def around(self, behind: int, ahead: int) -> list[ReviewedPage]:
        return self.all[max(self.index - behind, 0) : self.index + ahead + 1]
