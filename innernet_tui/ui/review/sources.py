"""What the review screen reads: a branch, or the inbox. These calls may run on a worker thread."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.model.changes import Comparison
from innernet_tui.model.comments import Thread
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.model.reviews import ReadPage, Review
from innernet_tui.ui.resolve.conflict import FORK_POINT
from innernet_tui.ui.review.pages import ListedChange, PageTexts, ReviewedPage


class ReviewListing(NamedTuple):
    pages: Sequence[ListedChange]
    head: str
    threads: Sequence[Thread] = ()
    revision: str = ""


class ReviewSource(Protocol):
    @property
    def sides(self) -> tuple[str, str]:
        """What to call the old and the new text of a change."""

    @property
    def nothing_left(self) -> str: ...

    @property
    def why_gone(self) -> str: ...

    def listing(self) -> ReviewListing: ...

    def texts(self, pages: Sequence[ReviewedPage]) -> list[PageTexts]: ...

    def mark(self, page: Ref, read: Comparison | None) -> None:
        """Remember the texts that were read or, with None, that the page is unread."""


class BranchSource:
    why_gone = "It no longer differs from trunk."

    def __init__(self, memory: Memory, branch: str) -> None:
        self._memory, self._branch = memory, branch
        self.sides = (f"{TRUNK} = {FORK_POINT}", branch)
        self.nothing_left = f"{branch} has no changes that trunk lacks."

    def listing(self) -> ReviewListing:
        return listing_of(self._memory.reviews.get(self._branch))

    def texts(self, pages: Sequence[ReviewedPage]) -> list[PageTexts]:
        changed = [page.ref for page in pages if page.state == "changed"]
        as_read = {one.change: one for one in self._memory.reviews.since_read(self._branch, changed)} if changed else {}
        found = self._memory.branches.compare(self._branch, [page.ref for page in pages])
        return [PageTexts(one, as_read.get(one.change)) for one in found]

    def mark(self, page: Ref, read: Comparison | None) -> None:
        if read is None:
            self._memory.reviews.mark(self._branch, unread=[page])
        else:
            version, base = (side.version if side else None for side in (read.branch, read.base))
            self._memory.reviews.mark(self._branch, [ReadPage(page.name, version, base, page.kind)])


def listing_of(review: Review) -> ReviewListing:
    """Conflicts come first."""
    marks = {(mark.name, mark.kind): mark for mark in review.marks}
    pages = []
    for change in review.diff.conflicts + review.diff.clean:
        mark = marks[change.name, change.kind]
        pages.append(ListedChange(change, mark.stamp, mark.state, int(change.status != "conflict")))
    return ReviewListing(pages, review.diff.head, review.threads, review.revision)


class InboxSource:
    """The inbox keeps no mark for each page: catching up marks them all."""

    sides = ("before", TRUNK)
    nothing_left = "Nobody else has changed trunk since you caught up."
    why_gone = "It is back as it was."

    def __init__(self, memory: Memory) -> None:
        self._inbox = memory.inbox

    def listing(self) -> ReviewListing:
        lists = list(batches(lambda cursor: self._inbox.list(cursor=cursor, limit=LIST_ROWS)))
        groups = {one.author: index for index, one in enumerate(lists[0].authors)}
        pages = [
            ListedChange(one.change, one.stamp, "unread", groups.get(one.authors[0], 0), one.authors)
            for batch in lists
            for one in batch.changes
        ]
        return ReviewListing(pages, lists[0].head)

    def texts(self, pages: Sequence[ReviewedPage]) -> list[PageTexts]:
        return [
            PageTexts(
                Comparison(one.patch.change, one.patch.before, one.patch.before, one.patch.after), None, one.commits
            )
            for one in self._inbox.compare([page.ref for page in pages])
        ]

    def mark(self, page: Ref, read: Comparison | None) -> None:
        pass
