"""The pages under review, to pick from: on the screen's first line, and in a list that can be filtered."""

from collections.abc import Callable, Hashable

from textual import events
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.labels import telling_ends
from innernet_tui.text.plurals import count
from innernet_tui.text.same_word import plain_form
from innernet_tui.ui.history.marks import describe, label
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.dialogs.dialog import ListDialog
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import Painted
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText, ToneStyles, width_of
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.lists import FilteredList
from innernet_tui.ui.review.pages import ReviewedPage, ReviewedPages

_TAB_CELLS = 22
_WORDS_FIT = 110  # the width from which threads and warnings are counted in words


class PageBar(Painted):
    """What is under review, as many pages as fit round the current one, and what is left to do."""

    GROUND = "panel"

    def __init__(self, title: StyledText, pages: ReviewedPages, pick: Callable[[ReviewedPage | None], None]) -> None:
        """`pick` gets the page that was clicked, or None for a click elsewhere."""
        super().__init__()
        self._title, self._pages, self._pick = title, pages, pick
        self.open_threads = self.warnings = 0
        self._targets: list[tuple[range, ReviewedPage]] = []
        self._doing = ""
        self._names: tuple[list[ReviewedPage], dict[str, str]] = ([], {})

    def show_progress(self, doing: str) -> None:
        self._doing = doing
        self.refresh()

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        (name, tone), *rest = self._title
        line: list[Piece] = [(f" {crop(name, max(width // 5, 8))}", tone), *rest, (" ", "")]
        right: list[Piece] = []
        for number, mark, noun, tone in (
            (self.open_threads, "┃", "thread", "secondary"),
            (self.warnings, "▲", "warning", "warning"),
        ):
            if number:
                right += [(count(number, noun) if width >= _WORDS_FIT else f"{mark}{number}", tone), (" · ", "muted")]
        right += [self._status(), (" ", "")]
        pages = self._pages.all
        start, stop = self._window(width - width_of(line) - width_of(right) - 2)
        line.append((f" ‹{start} " if start else " ", "muted"))
        self._targets = []
        for page in pages[start:stop]:
            left = width_of(line)
            line += self._tab(page)
            self._targets.append((range(left, width_of(line)), page))
        line.append((f" {len(pages) - stop}›" if stop < len(pages) else "", "muted"))
        return tones.strip(line, width, right)

    def on_click(self, event: events.Click) -> None:
        self._pick(next((page for cells, page in self._targets if event.x in cells), None))

    def _status(self) -> Piece:
        if self._doing:
            return self._doing, "warning"
        pages, conflicts = self._pages, self._pages.conflicts
        if not conflicts and any(page.busy for page in pages.all):
            return "saving…", "muted"
        if pages.current in conflicts:
            return f"conflict {conflicts.index(pages.current) + 1} of {len(conflicts)}", "error bold"
        if conflicts:
            return f"{count(len(conflicts), 'conflict')} left", "error"
        unread = sum(page.needs_reading for page in pages.all)
        return (f"{unread:,} to read", "warning") if unread else ("all read" if pages.all else "", "success")

    def _tab(self, page: ReviewedPage) -> StyledText:
        if self._names[0] is not self._pages.all:
            self._names = (self._pages.all, telling_ends([page.change.name for page in self._pages.all]))
        mark, tone = page.mark
        *folders, own = self._names[1][page.change.name].split("/")
        name = crop(f"{crop('/'.join(folders), _TAB_CELLS // 2)}/{own}" if folders else own, _TAB_CELLS)
        if page is not self._pages.current:
            return [(f" {mark} ", tone), (f"{name} ", "muted" if page.state == "read" or page.gone else "")]
        return [(f" {mark} {name} ", "primary bold reverse")]

    def _window(self, room: int) -> tuple[int, int]:
        """The first page that is shown, and the one after the last. Two come after the current for each before it."""
        pages, at = self._pages.all, self._pages.index
        if len(pages) * 4 <= room and sum(width_of(self._tab(page)) for page in pages) <= room:
            return 0, len(pages)
        start, stop = at, min(at + 1, len(pages))
        room -= 2 * len(f" {len(pages)}› ")  # the counts of the pages that do not fit, at both ends
        room -= sum(width_of(self._tab(page)) for page in pages[start:stop])
        while start or stop < len(pages):
            forward = stop < len(pages) and (not start or stop - at <= 2 * (at - start) + 1)
            room -= width_of(self._tab(pages[stop if forward else start - 1]))
            if room < 0:
                break
            start, stop = (start, stop + 1) if forward else (start - 1, stop)
        return start, stop


class _PageList(FilteredList[ReviewedPage]):
    NAME = "Changed pages"

    def __init__(self, pages: list[ReviewedPage]) -> None:
        super().__init__()
        self._pages = pages
        self.styles.height = len(pages) + 2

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
        words = "changed since you read it" if item.state == "changed" else describe(item.change)
        if item.gone:
            words = "settled"
        return [(f"{mark} ", f"{tone} bold"), name], [(" · ".join([words, *item.authors[:2]]), "muted")]


class PagePicker(ListDialog[ReviewedPage]):
    """Answers the page that was picked."""

    def __init__(self, pages: ReviewedPages) -> None:
        super().__init__(_PageList(pages.all), pages.current.ref if pages.current else None, pages.index)
