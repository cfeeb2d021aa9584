"""What a review reads, a branch or the inbox, and the fetching of it. A source may be called on a worker thread."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InnernetError
from innernet_tui.model.changes import Comparison
from innernet_tui.model.comments import Thread
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.model.reviews import ReadPage, Review
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.review.pages import ListedChange, PageTexts, ReviewedPage, ReviewedPages

_BEHIND, _AHEAD = 1, 8  # pages fetched round the current one from a remote memory
_NEARLY_THERE = 3  # more are fetched once one of this many next pages is missing, so that most keys fetch nothing
_HELD = 30  # pages either side of the current one whose texts stay in memory
_MANY = 300  # pages and threads


class ReviewListing(NamedTuple):
    pages: Sequence[ListedChange]
    head: str
    threads: Sequence[Thread] = ()
    revision: str = ""


class ReviewSource(Protocol):
    name: str  # of the chain that has the new texts
    nothing_left: str
    why_gone: str

    def listing(self) -> ReviewListing: ...

    def texts(self, pages: Sequence[ReviewedPage], *, longest: int | None = None) -> list[PageTexts]:
        """Pages with a text of over `longest` bytes may be left out."""

    def mark(self, read: Sequence[Comparison], unread: Sequence[Ref]) -> None:
        """Remember the texts that were read, and forget that other pages were."""


class BranchSource:
    why_gone = "It no longer differs from trunk."

    def __init__(self, memory: Memory, branch: str) -> None:
        self._memory, self._branch = memory, branch
        self.name = branch
        self.nothing_left = f"{branch} has no changes that trunk lacks."

    def listing(self) -> ReviewListing:
        return listing_of(self._memory.reviews.get(self._branch))

    def texts(self, pages: Sequence[ReviewedPage], *, longest: int | None = None) -> list[PageTexts]:
        changed = [page.ref for page in pages if page.state == "changed"]
        as_read = {one.change: one for one in self._memory.reviews.since_read(self._branch, changed)} if changed else {}
        found = self._memory.branches.compare(self._branch, [page.ref for page in pages], longest=longest)
        return [PageTexts(one, as_read.get(one.change)) for one in found]

    def mark(self, read: Sequence[Comparison], unread: Sequence[Ref]) -> None:
        pages = []
        for one in read:
            version, base = (side.version if side else None for side in (one.branch, one.base))
            pages.append(ReadPage(one.change.name, version, base, one.change.kind))
        self._memory.reviews.mark(self._branch, pages, unread)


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

    name = TRUNK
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

    def texts(self, pages: Sequence[ReviewedPage], *, longest: int | None = None) -> list[PageTexts]:
        return [
            PageTexts(
                Comparison(one.patch.change, one.patch.before, one.patch.before, one.patch.after), None, one.commits
            )
            for one in self._inbox.compare([page.ref for page in pages])
        ]

    def mark(self, read: Sequence[Comparison], unread: Sequence[Ref]) -> None:
        pass


class PageLoader:
    """`listed` hears of each new list, `arrived` of each page's texts, and `failed` of a fetch that did not work."""

    def __init__(
        self,
        screen: BaseScreen[Any],
        source: ReviewSource,
        pages: ReviewedPages,
        *,
        listed: Callable[[ReviewListing], None],
        arrived: Callable[[], None],
        failed: Callable[[InnernetError], None],
    ) -> None:
        self._screen, self._source, self._pages = screen, source, pages
        self._listed, self._arrived, self._failed = listed, arrived, failed
        self.threads = 0  # how many the last list had

    @property
    def is_slow(self) -> bool:
        """Whether listing the pages takes longer than a key may."""
        return len(self._pages.all) + self.threads > _MANY

    def reload(self) -> None:
        calls = self._screen.calls
        calls.read(self._source.listing, self._listed, slot="list", failed=self._failed, slow=self.is_slow)

    def forget_reload(self) -> None:
        """For when a write has brought a newer list."""
        self._screen.calls.forget("list")

    def turn_to(self, page: ReviewedPage | None) -> None:
        """Make it the current page, and fetch what it and the next keys need."""
        pages = self._pages
        if page is not pages.current:
            held = set(pages.around(_HELD, _HELD))
            pages.current = page
            for far in held - set(pages.around(_HELD, _HELD)):
                far.texts, far.fresh = None, False
        if page is None:
            return
        self._fetch([page], "page", self._failed)
        if self._screen.base.connection.fetches_ahead:
            following = pages.next_to_do() or page
            soon = [other for other in (*pages.around(0, _NEARLY_THERE), following) if other is not page]
            if any(map(_is_missing, soon)):
                wanted = dict.fromkeys([*pages.around(_BEHIND, _AHEAD), following])
                self._fetch([other for other in wanted if other is not page], "ahead", lambda _: None)

    def _fetch(self, pages: Sequence[ReviewedPage], slot: str, failed: Callable[[InnernetError], None]) -> None:
        stamps = {page: page.stamp for page in pages if _is_missing(page)}

        def take(found: list[PageTexts]) -> None:
            for texts in found:
                change, page = texts.comparison.change, self._pages.get(texts.ref)
                if page and stamps.get(page) == page.stamp:  # or else a side has moved since they were asked for
                    page.change, page.texts, page.fresh = change, texts, True
            self._arrived()

        if stamps:
            self._screen.calls.read(partial(self._source.texts, list(stamps)), take, slot=slot, failed=failed)


def _is_missing(page: ReviewedPage) -> bool:
    return not page.fresh and not page.gone and not page.busy
