"""A widget that scrolls through a document, by keys and by mouse."""

import asyncio
from itertools import islice

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from typing_extensions import override

from innernet_tui.ui.kit.documents.code import when_coloured
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, descend, path_at, walk
from innernet_tui.ui.kit.documents.lines import Columns, Line, Row, cells_of
from innernet_tui.ui.kit.documents.paint import paint_row
from innernet_tui.ui.kit.documents.palette import palette_of
from innernet_tui.ui.kit.documents.viewport import ScreenRow, Viewport

_WHEEL_ROWS = 3
AHEAD_SECONDS = 0.015  # work begun sooner would hold up the thread that writes this frame to the terminal


class Scroller(Widget, can_focus=True):
    """Shows a `Document`. It keeps one cell free on the left for the marker and one on the right for the scroll bar."""

    DEFAULT_CSS = "Scroller { height: 1fr; }"
    ALLOW_SELECT = False

    class CursorMoved(Message, namespace="document_view"):
        """`cursor_line` has changed."""

    class EndReached(Message, namespace="document_view"):
        """The last row is on screen: time to fetch more, if there is more."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._port = Viewport()
        self._next_port = Viewport()
        self._marked: Path | None = None
        self._wanted: Spot | None = None  # revealed at the next paint, when the size is known
        self._revealed: Spot | None = None  # and again at a new size, until the user scrolls
        self._fitted = (0, 0)
        self._rows: list[ScreenRow] = []
        self._strips: list[Strip] | None = None
        self._end_told = False
        self._ahead: asyncio.TimerHandle | None = None

    @property
    def document(self) -> Document:
        return self._port.document

    @property
    def cursor_line(self) -> int | None:
        """The source line under the cursor, from 0."""
        cursor = self._port.cursor
        return None if cursor is None else self._number_at(cursor)

    @property
    def top_line(self) -> int | None:
        """The first source line in view."""
        return self._number_at(self._port.top[0])

    def show(self, document: Document, *, cursor: bool = False, keep_place: bool = False) -> None:
        """Show a document from its start or, with `keep_place`, as a newer version of the one shown."""
        port = self._port
        port.document, port.found = document, None
        if not keep_place:
            port.top, port.cursor, self._marked = ((), 0), None, None
            self._wanted = self._revealed = None
        port.cursor = self._row_near(port.cursor or port.top[0]) if cursor else None
        self.reload()
        port.take_rows(self._next_port)
        self._next_port = Viewport()

    def prepare(self, document: Document) -> None:
        """Paint the start of a document that is likely to be shown next."""
        self._next_port = self._ready().for_another(document)
        self._next_port.rows()
        when_coloured(self._next_port.forget)

    def reload(self) -> None:
        """Call when the document's rows have changed."""
        self._end_told = False
        self._paint_again()

    def go_to_line(self, line: int) -> None:
        """Bring a source line, counted from 0, into view, and the cursor to it."""
        if (path := self.document.path_of(line)) is not None:
            self.reveal(Spot(path))
            self._follow(path)

    def scroll_to_line(self, line: int) -> None:
        """Put a source line at the top."""
        self._port.top = (self.document.path_of(line) or (), 0)
        self._wanted = self._revealed = None
        self._repaint()

    def reveal(self, spot: Spot) -> None:
        self._wanted = self._revealed = spot
        self._repaint()

    def mark(self, path: Path | None) -> None:
        """Draw a bar beside every row under `path`."""
        self._marked = path
        self._repaint()

    def shows(self, spot: Spot) -> bool:
        return self._ready().shows(spot)

    def clicked(self, path: Path) -> None:
        """For a subclass: a row was clicked."""

    def clicked_at(self, spot: Spot) -> None:
        """The same, with the character that was clicked."""

    def scrolled(self, paths: list[Path]) -> None:
        """For a subclass: the user scrolled, and these rows show."""

    def action_line(self, by: int) -> None:
        port = self._by_hand()
        if port.cursor is None:
            self._scroll_rows(by)
        else:
            for path, _ in islice(walk(self.document, port.cursor, back=by < 0), 1, 2):
                self._follow(path)
                port.include(path)
        self._repaint()

    def action_page(self, screens: float) -> None:
        port = self._ready()
        before = port.top
        self._scroll_rows(int(screens * max(port.height - 1, 2)))
        if port.top == before:
            self.action_edge(screens > 0)
        if self._ahead:
            self._ahead.cancel()
        self._ahead = asyncio.get_running_loop().call_later(AHEAD_SECONDS, self._paint_ahead)

    def action_edge(self, end: bool) -> None:
        port = self._by_hand()
        port.top = ((), 0)
        if end:
            port.to_end()
        if rows := port.rows():
            self._follow(rows[-1 if end else 0].path)
            self.scrolled([row.path for row in rows])
        self._repaint()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self._scroll_rows(_WHEEL_ROWS)
        self.refresh_bindings()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self._scroll_rows(-_WHEEL_ROWS)
        self.refresh_bindings()

    def on_resize(self) -> None:
        self.refresh_bindings()  # what a key does may depend on how much is in view

    def on_click(self, event: events.Click) -> None:
        if (point := event.get_content_offset(self)) is None:
            return
        port, y = self._ready(), point.y - (self.document.titles is not None)
        if point.x == self.size.width - 1:
            port.top = (path_at(self.document, min(max(y, 0) / max(port.height - 1, 1), 0.999999)), 0)
            self._scroll_rows(0)
        elif 0 <= y < len(self._rows):
            path, spot = self._rows[y].path, port.spot_at(self._rows[y], point.x - 1)
            if any(parent.activate() for parent, _ in descend(self.document, path)):
                self.reload()
            else:
                self.clicked_at(spot)
            self._follow(path)
            self.clicked(path)

    @override
    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips = None

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.size
        if not self._strips or len(self._strips) != height or self._strips[0].cell_length != width:
            self._strips = self._frame(width, height)
        return super().render_lines(crop)

    @override
    def render_line(self, y: int) -> Strip:
        return self._strips[y] if self._strips and y < len(self._strips) else Strip.blank(0)

    def _frame(self, width: int, height: int) -> list[Strip]:
        port, palette = self._ready(), palette_of(self)
        blank = Strip.blank(width, palette[""])
        if width < 4 or port.height < 1:
            return [blank] * height
        space, marker, bar = Segment(" ", palette[""]), Segment("▎", palette["accent"]), Segment("▐", palette["faint"])

        def fixed(row: Row | None) -> list[Strip]:
            return [] if row is None else [Strip([space, *paint_row(row, width - 2, palette)[0], space], width)]

        self._rows = rows = port.rows()
        when_coloured(self._paint_again)
        thumb, marked = port.thumb(rows), port.cursor or self._marked
        body = [
            Strip(
                [
                    marker if marked and row.path[: len(marked)] == marked else space,
                    *row.segments,
                    bar if y in thumb else space,
                ],
                width,
            )
            for y, row in enumerate(rows)
        ]
        if not self._end_told and (not thumb or thumb.stop == port.height):
            self._end_told = True
            self.post_message(self.EndReached())
        if len(body) < port.height and isinstance(titles := self.document.titles, Columns):
            (blank,) = fixed(Columns((Line(),) * len(titles.cells)))  # the dividers run to the bottom
        return fixed(self.document.titles) + body + [blank] * (port.height - len(body)) + fixed(self._prompt())

    def _ready(self) -> Viewport:
        """The viewport, at the present size and with any pending jump made."""
        port, (width, height) = self._port, self.size
        height -= (self.document.titles is not None) + (self._prompt() is not None)
        if (width, height) != self._fitted:
            self._fitted, self._wanted = (width, height), self._wanted or self._revealed
        port.configure(max(width - 2, 2), max(height, 0), palette_of(self))
        if self._wanted and port.height:
            spot, self._wanted = self._wanted, None
            port.reveal(spot, self._marked if self._marked and spot.path[: len(self._marked)] == self._marked else None)
        return port

    def _paint_ahead(self) -> None:
        if self.is_attached:
            self._port.paint_ahead()
            when_coloured(self._paint_again)

    def _paint_again(self) -> None:
        self._port.forget()
        self._repaint()

    def _repaint(self) -> None:
        self._strips = None
        self.refresh()

    def _by_hand(self) -> Viewport:
        port, self._revealed = self._ready(), None
        return port

    def _scroll_rows(self, rows: int) -> None:
        port = self._by_hand()
        port.scroll(rows)
        shown = port.rows()
        if port.cursor is not None and shown:
            self._follow(min(max(port.cursor, shown[0].path), shown[-1].path))
        self.scrolled([row.path for row in shown])
        self._repaint()

    def _follow(self, path: Path) -> None:
        """Move the cursor, if there is one."""
        if self._port.cursor is not None and (row := self._row_near(path)) != self._port.cursor:
            self._port.cursor = row
            self.post_message(self.CursorMoved())
            self._repaint()

    def _row_near(self, path: Path) -> Path | None:
        for back in (False, True):
            for found, _ in walk(self.document, path, back=back):
                return found
        return None

    def _number_at(self, path: Path) -> int | None:
        return next((cells_of(row)[0].number for _, row in walk(self.document, path)), None)

    def _prompt(self) -> Row | None:
        """A row that stays under the document."""
        return None
