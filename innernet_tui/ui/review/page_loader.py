"""Fetching the list of pages under review, and the texts of those near the current one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from innernet_tui.errors import InnernetError
from innernet_tui.model.pages import Ref
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.review.pages import PageTexts, ReviewedPage, ReviewedPages
from innernet_tui.ui.review.sources import ReviewListing, ReviewSource

_BEHIND, _AHEAD = 1, 8  # pages fetched round the current one from a remote memory
_NEARLY_THERE = 3  # more are fetched once one of this many next pages is missing, so that most keys fetch nothing
_HELD = 30  # pages either side of the current one whose texts stay in memory
_MANY = 300  # pages and threads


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
                change = texts.comparison.change
                page = self._pages.get(Ref(change.name, change.kind))
                if page and stamps.get(page) == page.stamp:  # or else a side has moved since they were asked for
                    page.change, page.texts, page.fresh = change, texts, True
            self._arrived()

        if stamps:
            self._screen.calls.read(partial(self._source.texts, list(stamps)), take, slot=slot, failed=failed)


def _is_missing(page: ReviewedPage) -> bool:
    return not page.fresh and not page.gone and not page.busy
