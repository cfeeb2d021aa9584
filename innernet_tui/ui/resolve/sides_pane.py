"""The pane that shows the sides of a change."""

from collections.abc import Callable, Iterator
from itertools import dropwhile

from textual.geometry import Region
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.page_diff.outline import Entry
from innernet_tui.ui.diff.document import Collapsing, DiffDocument, Versions
from innernet_tui.ui.diff.page_document import PageDiffDocument, ShownPage
from innernet_tui.ui.diff.row_styles import DiffLayout
from innernet_tui.ui.diff.unread import UnreadSpots
from innernet_tui.ui.kit.documents.document import Document, Path, Spot
from innernet_tui.ui.kit.frame.painted import edge
from innernet_tui.ui.kit.frame.styled_text import ToneStyles
from innernet_tui.ui.kit.preview.framed_view import TitledPane
from innernet_tui.ui.resolve.alternatives import PaneSize
from innernet_tui.ui.resolve.open_conflict import OpenConflict, current_spot
from innernet_tui.ui.resolve.sides_document import SidesDocument

COLUMNS_FROM = 100  # cells; a narrower terminal shows one column
BAR_ROWS = 2  # the screen's first and last line
RESULT_SHARE = 9 / 20  # as in the stylesheet
_MARGIN_CELLS, _MARGIN_ROWS = 4, 3  # the frame, with the marker and the scroll bar or with the titles


class SidesPane(TitledPane):
    """Shows a conflict's `versions` or a page's diff, `shown`, and steps through the changes from `change`."""

    def __init__(self, collapsing: Collapsing, picked: Callable[[int], None]) -> None:
        """`picked` hears of a change that was clicked, or scrolled to when the current one left the view."""
        super().__init__(classes="sides")
        self._picked = picked
        self.versions: Versions | None = None
        self.shown: ShownPage | None = None
        self.change = 0
        self._collapsing = collapsing
        self._chosen: DiffLayout | None = None  # None follows the width
        self._laid_out: DiffLayout = "stacked"
        self._diff: DiffDocument | PageDiffDocument | None = None
        self._fitted_to = PaneSize()
        self._word = 0
        self._unread = UnreadSpots()
        self._unread_for = (True, 0)  # what was collapsed when those spots were found

    @property
    def diff_layout(self) -> DiffLayout:
        """A redline has room for one old and one new text, so a conflict's sides are stacked in its place."""
        if self.shown:
            return self._chosen or "redline"
        wanted = self._chosen or ("stacked" if self.app.size.width < COLUMNS_FROM else "columns")
        return "stacked" if wanted == "redline" else wanted

    @property
    def stacked(self) -> bool:
        return self.diff_layout != "columns"

    @property
    def shows_all_of_change(self) -> bool:
        """Whether the pane, at its usual size, has room for all three sides of the current change."""
        return isinstance(self._diff, SidesDocument) and bool(self.changes) and self._diff.fits(self.change)

    @property
    def hides_a_side(self) -> bool:
        return isinstance(self._diff, SidesDocument) and not self.shows_all_of_change

    @property
    def _room(self) -> PaneSize:
        width, height = self.app.size
        return PaneSize(width - _MARGIN_CELLS, int((height - BAR_ROWS) * (1 - RESULT_SHARE)) - _MARGIN_ROWS)

    @property
    def changes(self) -> int:
        if self.shown:
            return len(self.shown.entries)
        return len(self.versions.stretches) if self.versions else 0

    @property
    def entry(self) -> Entry | None:
        return self.shown.entries[self.change] if self.shown and self.changes else None

    @property
    def has_texts(self) -> bool:
        return self._diff is not None

    @property
    def marked_line(self) -> int:
        """Where the current change starts in the newest text."""
        return self.entry.difference.line if self.entry else 0

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        if y == 1 and self.outer_size.height == 2 and width >= 6:
            return edge(
                tones, "frame", "╰╯", width, [("tab", "primary bold"), (" shows the sides", "muted")], self.subtitle
            )
        return super().paint(y, width, tones)

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        if self.shown:
            self.first_unread()
        return strips

    def show_message(self, document: Document) -> None:
        self.versions = self.shown = self._diff = None
        self._unread = UnreadSpots()
        self.show(document)

    def show_versions(self, versions: Versions, *, change: int = 0) -> None:
        self.versions, self.shown = versions, None
        collapsing = self._collapsing if versions.stretches else Collapsing(collapsed=False)  # only its name changed
        self._fitted_to, layout = self._room, self.diff_layout
        if len(versions.sides) == 3:
            self._show_diff(SidesDocument(versions, layout=layout, collapsing=collapsing, room=self._room), change)
        else:
            self._show_diff(DiffDocument(versions, layout=layout, collapsing=collapsing), change)

    def show_page(self, page: ShownPage, *, change: int = 0, keep: bool = False) -> None:
        """A page that is added or removed has nothing to stand beside, and takes the full width."""
        self.versions, self.shown = None, page
        patch = page.diff.patch
        layout = "stacked" if self.diff_layout == "columns" and not (patch.before and patch.after) else self.diff_layout
        self._show_diff(PageDiffDocument(page, layout, self._collapsing), change, keep=keep)

    def _show_diff(self, diff: DiffDocument | PageDiffDocument, change: int, *, keep: bool = False) -> None:
        self._diff, self._laid_out = diff, self.diff_layout
        self._unread = UnreadSpots(diff.spots_to_read() if isinstance(diff, PageDiffDocument) else ())
        self._unread_for = self._collapsing.state
        self.show(diff, keep_place=keep)
        self.go_to_change(min(change, self.changes - 1) if change >= 0 else self.changes - 1, reveal=not keep)

    def first_unread(self) -> Spot | None:
        """The first changed text, or thread, that has not been on screen. Opening an entry moves its text about."""
        if self._unread_for != self._collapsing.state and isinstance(self._diff, PageDiffDocument):
            self._unread_for, spot = self._collapsing.state, self._unread.last_given
            if not self._unread.is_done:
                self._unread = UnreadSpots(self._diff.spots_to_read(spot.path[0] if spot else 0))
        return self._unread.next_after(self) if self.size.height else None

    def read_on(self) -> bool:
        """Scroll to that, so that as much new text as fits follows it. False if all has been shown."""
        spot = self.first_unread()
        if spot is None or self._diff is None:
            return False
        self.go_to_change(min(spot.path[0] // 2, self.changes - 1), reveal=False)
        self.put_near_top(spot)
        return True

    def switch_layout(self) -> None:
        after: dict[DiffLayout, DiffLayout] = {"redline": "stacked", "stacked": "columns", "columns": "redline"}
        self._chosen = after[self.diff_layout]

    def lay_out_again(self) -> bool:
        """True if the layout that is due is not the one shown."""
        is_fitted = self._fitted_to == self._room or not isinstance(self._diff, SidesDocument)
        if not self.has_texts or (self._laid_out == self.diff_layout and is_fitted):
            return False
        if self.shown:
            self.show_page(self.shown, change=self.change)
        elif self.versions:
            self.show_versions(self.versions, change=self.change)
        return True

    def go_to_change(self, change: int, *, reveal: bool = True) -> None:
        self.change, self._word = max(change, 0), 0
        if self._diff and self.changes:
            is_all_of_page = (
                self.shown and self.changes == 1 and not (self.shown.diff.old.text and self.shown.diff.new.text)
            )
            self.mark(None if is_all_of_page else self._diff.path_of_change(self.change))
            if reveal:
                self.reveal(next(self._diff.spots(self.change)))

    def step(self, by: int) -> bool:
        """Go to the next changed word that is out of view, or else the next change; False past the page's last."""
        if not self._diff or not self.changes:
            return False
        for self._word, spot in dropwhile(lambda word: self.shows(word[1]), self._words_beyond(self._diff, by)):  # noqa: B020
            self.reveal(spot)
            return True
        if not 0 <= self.change + by < self.changes:
            return False
        self.go_to_change(self.change + by)
        return True

    @override
    def clicked(self, path: Path) -> None:
        if self._diff and (change := self._diff.change_of(path)) is not None:
            self._picked(change)

    @override
    def scrolled(self, paths: list[Path]) -> None:
        if self._diff:
            shown = [change for change in map(self._diff.change_of, paths) if change is not None]
            if shown and self.change not in shown:
                self._picked(shown[0] if shown[0] > self.change else shown[-1])

    def follow(self, case: OpenConflict) -> None:
        """Show the resolver's current region."""
        if isinstance(self._diff, DiffDocument) and (spot := current_spot(case.resolver, case.versions, self._diff)):
            self.go_to_change(self._diff.change_of(spot.path) or 0, reveal=False)
            self.reveal(spot)

    def _words_beyond(self, diff: DiffDocument | PageDiffDocument, by: int) -> Iterator[tuple[int, Spot]]:
        words = list(enumerate(diff.spots(self.change)))
        return iter(words[self._word + 1 :]) if by > 0 else reversed(words[: self._word])
