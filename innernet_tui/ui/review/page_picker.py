"""The list of the pages under review, to filter and pick one."""

from collections.abc import Hashable

from textual.app import ComposeResult
from typing_extensions import override

from innernet_tui.text.same_word import plain_form
from innernet_tui.ui.history.marks import describe, label
from innernet_tui.ui.kit.dialogs.dialog import Dialog
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.lists.filtered import FilteredList
from innernet_tui.ui.kit.lists.rows import Fetch, fixed
from innernet_tui.ui.kit.screen import Footer
from innernet_tui.ui.review.pages import ReviewedPage, ReviewedPages


class _PageList(FilteredList[ReviewedPage]):
    NAME = "Changed pages"

    def __init__(self, pages: list[ReviewedPage]) -> None:
        super().__init__()
        self._pages = pages

    @override
    def fetcher(self) -> Fetch[ReviewedPage]:
        words = plain_form(self.filter).split()

        def matches(page: ReviewedPage) -> bool:
            text = plain_form(" ".join([page.mark[0], label(page.change), page.change.status, *page.authors]))
            return all(word in text for word in words)

        return fixed(list(filter(matches, self._pages)) if words else self._pages)

    @override
    def key_of(self, item: ReviewedPage) -> Hashable:
        return item.ref

    @override
    def draw(self, item: ReviewedPage) -> tuple[StyledText, StyledText]:
        mark, tone = item.mark
        name = (Name(label(item.change)), "muted" if item.state == "read" else "")
        words = (
            "settled"
            if item.gone
            else "changed since you read it"
            if item.state == "changed"
            else describe(item.change)
        )
        return [(f"{mark} ", f"{tone} bold"), name], [(" · ".join([words, *item.authors[:2]]), "muted")]

    @override
    def action_open(self) -> None:
        if self.selected:
            self.screen.dismiss(self.selected)


class PagePicker(Dialog[ReviewedPage]):
    """Answers the page that was picked."""

    def __init__(self, pages: ReviewedPages) -> None:
        super().__init__("")
        self._list, self._at = _PageList(pages.all), pages.index
        self._list.styles.height = len(pages.all) + 2

    @override
    def compose(self) -> ComposeResult:
        yield from (self._list, Footer())

    def on_mount(self) -> None:
        self._list.load()
        self._list.move_to(self._at)
        self.set_focus(self._list)

    def action_accept(self) -> None:
        self._list.action_open()
