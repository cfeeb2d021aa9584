"""A window on a document: which screen rows show, with no widget in sight.

The position is a row of the document and an offset into its wrapped rows. Nothing above it is ever measured,
so scrolling, jumping and resizing cost one screenful whatever the document's size.
"""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from innernet_tui.ui.kit.documents.document import Document, Lines, Path, Spot, descend, pinpoint, progress, walk
from innernet_tui.ui.kit.documents.lines import Mark, Row, cells_of
from innernet_tui.ui.kit.documents.paint import Segments, cell_at, paint_row, relabelled, row_of
from innernet_tui.ui.kit.documents.palette import Palette
from innernet_tui.ui.kit.documents.query import Query

_CACHED_ROWS = 600


class ScreenRow(NamedTuple):
    path: Path
    offset: int
    of: int
    segments: Segments


class Viewport:
    def __init__(self) -> None:
        self.document: Document = Lines()
        self.top: tuple[Path, int] = ((), 0)
        self.height = 0
        self.cursor: Path | None = None
        self.query: Query | None = None
        self.found: Spot | None = None
        self.picked: tuple[Spot, int] | None = None  # where the picked link starts, and the offset of its end
        self._width = 0
        self._palette: Palette | None = None
        self._shown: tuple[object, list[ScreenRow]] = (None, [])
        self._painted: dict[tuple[Path, bool], list[Segments]] = {}

    def configure(self, width: int, height: int, palette: Palette) -> None:
        if width != self._width or palette is not self._palette:
            self.forget()
        self._width, self.height, self._palette = width, height, palette

    def forget(self) -> None:
        """The rows, or how they look, have changed."""
        self._painted.clear()
        self._shown = (None, [])

    def rows(self) -> list[ScreenRow]:
        """The screenful, pulled up so that it never ends in blank rows that text could fill."""
        if self._shown[0] == (self.top, self.height, self.cursor):
            return self._shown[1]
        rows = list(islice(self._down(*self.top), self.height))
        if len(rows) < self.height:
            above = self._up(*rows[0][:2]) if rows else self._up((), 0)
            rows[:0] = reversed(list(islice(above, self.height - len(rows))))
        if rows and self._palette is not None:
            self.top = rows[0][:2]
            for label in filter(None, (parent.label(index) for parent, index in descend(self.document, rows[0].path))):
                rows[0] = rows[0]._replace(segments=relabelled(rows[0].segments, label, self._palette))
        self._shown = ((self.top, self.height, self.cursor), rows)
        return rows

    def scroll(self, by: int) -> None:
        if not (rows := self.rows()):
            return
        known = min(by, len(rows) - 1)
        onward = islice(self._down(*rows[known][:2]), by - known + 1) if by > 0 else islice(self._up(*self.top), -by)
        for row in onward:
            self.top = row[:2]

    def to_end(self) -> None:
        self.top = ((len(self.document),), 0)

    def paint_ahead(self) -> None:
        """Paint the next screenful now, so that paging finds it ready."""
        for _ in islice(self._down(*self.top), 2 * self.height):
            pass

    def for_another(self, document: Document) -> "Viewport":
        """One of this size and these colours."""
        other = Viewport()
        other.document, other.height, other._width, other._palette = document, self.height, self._width, self._palette
        return other

    def take_rows(self, other: "Viewport") -> None:
        """Use what the other has painted, if this one would paint the same."""
        is_plain = not self.query and not self.picked
        if is_plain and (other.document, other._width, other._palette) == (self.document, self._width, self._palette):
            self._painted = other._painted

    def place(self, spot: Spot) -> tuple[Path, int]:
        """The screen row that shows a spot."""
        path, cell, offset = pinpoint(self.document, spot)
        for path, row in walk(self.document, path):  # noqa: B020
            return path, row_of(row, self._width, cell, offset)
        return path, 0

    def spot_at(self, shown: ScreenRow, x: int) -> Spot:
        """The character in one column of a screen row. Its offset is -1 if there is none."""
        _, row = next(walk(self.document, shown.path))
        return Spot(shown.path, *cell_at(row, self._width, shown.offset, x))

    def shows(self, spot: Spot) -> bool:
        rows = self.rows()
        return bool(rows) and rows[0][:2] <= self.place(spot) <= rows[-1][:2]

    def put(self, spot: Spot, above: int) -> None:
        """Scroll to a spot, with `above` rows before it."""
        self.top = self.place(spot)
        for row in islice(self._up(*self.top), above):
            self.top = row[:2]

    def reveal(self, spot: Spot, within: Path | None = None) -> None:
        """Bring a spot into view, with as much as fits of the part of the document that it is `within`."""
        place, rows = self.place(spot), self.rows()
        own = self._rows_of(within or place[0])
        if len(own) > self.height and spot.path != place[0]:  # the spot names a smaller part, which may fit
            own = self._rows_of(spot.path)
        own = own[: self.height]
        if place not in own:
            if not rows or not rows[0][:2] <= place <= rows[len(rows) * 2 // 3][:2]:
                self.put(spot, self.height // 4)
        elif not rows or not (rows[0][:2] <= own[0] and own[-1] <= rows[-1][:2]):
            self.put(Spot(own[0][0]), (self.height - len(own)) // 3)

    def include(self, path: Path) -> None:
        """Scroll as little as shows the whole of a row, or failing that its start."""
        own = [row for row in islice(self._down(path, 0), self.height) if row.path == path]
        rows = self.rows()
        if own and rows and own[0][:2] < rows[0][:2]:
            self.top = own[0][:2]
        elif own and rows and own[-1][:2] > rows[-1][:2]:
            self.put(Spot(path), self.height - len(own))

    def thumb(self, rows: list[ScreenRow]) -> range:
        """The scroll bar's rows; none if the whole document shows."""
        if len(rows) < max(self.height, 1):
            return range(0)
        first, last = rows[0], rows[-1]
        at_start = not first.offset and next(islice(walk(self.document, first.path, back=True), 1, 2), None) is None
        at_end = last.offset + 1 == last.of and next(islice(walk(self.document, last.path), 1, 2), None) is None
        if at_start and at_end:
            return range(0)
        start = 0 if at_start else progress(self.document, first.path, first.offset / first.of)
        end = 1 if at_end else progress(self.document, last.path, (last.offset + 1) / last.of)
        size = max(1, min(round((end - start) * self.height), self.height - 1))
        top = self.height - size if at_end else min(int(start * self.height), self.height - size)
        return range(top, top + size)

    def _rows_of(self, part: Path) -> list[tuple[Path, int]]:
        """Up to one more than fit."""
        inside = takewhile(lambda row: row.path[: len(part)] == part, self._down(part, 0))
        return [row[:2] for row in islice(inside, self.height + 1)]

    def _down(self, start: Path, offset: int) -> Iterator[ScreenRow]:
        for path, row in walk(self.document, start):
            painted = self._paint(path, row)
            for index in range(min(offset, len(painted) - 1) if path == start else 0, len(painted)):
                yield ScreenRow(path, index, len(painted), painted[index])

    def _up(self, start: Path, offset: int) -> Iterator[ScreenRow]:
        """The screen rows before a position, nearest first; with no `start`, from the very last."""
        for path, row in walk(self.document, start, back=True):
            painted = self._paint(path, row)
            for index in reversed(range(min(offset, len(painted)) if path == start else len(painted))):
                yield ScreenRow(path, index, len(painted), painted[index])

    def _paint(self, path: Path, row: Row) -> list[Segments]:
        key = (path, path == self.cursor)
        if key not in self._painted:
            if len(self._painted) > _CACHED_ROWS:
                self.forget()
            assert self._palette is not None, "configure() comes first"
            wash = "cursor" if key[1] else ""
            self._painted[key] = paint_row(row, self._width, self._palette, self._matches(path, row), wash)
        return self._painted[key]

    def _matches(self, path: Path, row: Row) -> list[list[Mark]]:
        if not self.query and not self.picked:
            return []
        marks: list[list[Mark]] = [
            [
                (*match.span(), "found" if self.found == (path, index, match.start()) else "match")
                for match in (self.query.pattern.finditer(cell.text) if self.query else ())
            ]
            for index, cell in enumerate(cells_of(row))
        ]
        if self.picked and self.picked[0].path == path:
            spot, end = self.picked
            marks[spot.cell].append((spot.offset, end, "selected strong"))
        return marks
