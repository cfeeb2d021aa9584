"""The rows that documents are made of. Their text is raw: it is made safe when it is painted."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.shown_text import InlineLink
from innernet_tui.ui.kit.cells import cells, safe

DIVIDER_CELLS = 3
_NARROWEST = 12  # cells; a column of sentences that has fewer is noise
_LONGEST_WORD = 28  # cells; a longer one is broken
Mark = tuple[int, int, str]  # start, end and a role of the palette
Piece = tuple[str, str]  # text and a role
Syntax = Callable[[str], list[Mark]]


class TableShape:
    """How the columns of a rendered table share the width.

    `rows` are the texts of the header and of the first rows, with a line feed for a break. `titles` and `leans_right`
    have an entry for each column.
    """

    def __init__(self, titles: Sequence[str], rows: Sequence[Sequence[str]], leans_right: Sequence[bool]) -> None:
        self.titles = titles
        self.leans_right = leans_right
        self._has_breaks = any("\n" in text for row in rows for text in row)
        self._columns = [list(map(safe, "\n".join(column).split("\n"))) for column in zip(*rows, strict=True)]
        self._body = rows[1:]
        self._widths: dict[int, list[int] | None] = {}

    def widths(self, width: int) -> list[int] | None:
        """None if the columns do not fit. Each row is then shown as a list of `title: value`."""
        if width not in self._widths:
            self._widths[width] = self._share(width - DIVIDER_CELLS * (len(self._columns) - 1))
        return self._widths[width]

    def wraps(self, width: int) -> bool:
        return self._has_breaks or self.widths(width) != self._natural

    @cached_property
    def _natural(self) -> list[int]:
        return [max(2, *map(cells, column)) for column in self._columns]

    def _least_for_text(self, column: int) -> int:
        """A column of ticks or numbers holds no sentences, however long its title."""
        widest = max((cells(safe(row[column])) for row in self._body), default=0)
        return min(max(widest, 2), _NARROWEST)

    def _share(self, room: int) -> list[int] | None:
        """Each column first gets its longest word. The rest goes to those that have the most text for their width."""
        if sum(self._natural) <= room:
            return self._natural
        longest = (
            max((cells(word) for text in column for word in text.split()), default=0) for column in self._columns
        )
        wanted = [
            min(natural, max(word, self._least_for_text(index)), _LONGEST_WORD)
            for index, (natural, word) in enumerate(zip(self._natural, longest, strict=True))
        ]
        widths = wanted if sum(wanted) <= room else [min(size, _NARROWEST) for size in wanted]
        if sum(widths) > room:
            return None
        amounts = [sum(map(cells, column)) ** 0.75 for column in self._columns]
        for _ in range(room - sum(widths)):
            short = [index for index, size in enumerate(widths) if size < wanted[index]]
            growing = short or [index for index, size in enumerate(widths) if size < self._natural[index]]
            widths[max(growing, key=lambda index: amounts[index] / widths[index])] += 1
        return widths


class Line(NamedTuple):
    """One line of text, which wraps to any number of rows.

    `role` covers the whole width; `syntax`, then `marks`, are laid over it. The `gutter` stands before the first
    row and `rail` (default: blank) before the others. A line with a `fill` is cropped, and padded with that
    character. `number` is the line's place in its source, from 0. A new row must start at each offset in `breaks`.
    """

    text: str = ""
    marks: Sequence[Mark] = ()
    role: str = ""
    gutter: Sequence[Piece] = ()
    syntax: Syntax | None = None
    number: int | None = None
    rail: Sequence[Piece] = ()
    fill: str = ""
    links: Sequence[InlineLink] = ()
    breaks: Sequence[int] = ()

    @property
    def parts(self) -> list[str]:
        """Its text between the breaks, less the space that stands before each."""
        return [self.text[start : end - 1] for start, end in pairwise([0, *self.breaks, len(self.text) + 1])]


class Columns(NamedTuple):
    """Lines side by side, in equal widths or those of a `table`. They start on the same row, however each wraps.

    `spans` says how many of the table's columns each takes, if not one. The `gutter` stands before every row.
    """

    cells: tuple[Line, ...]
    table: TableShape | None = None
    place: Literal["header", "rule", "odd", "even"] = "even"
    spans: Sequence[int] = ()
    gutter: Sequence[Piece] = ()


Row = Line | Columns


def cells_of(row: Row) -> tuple[Line, ...]:
    return row.cells if isinstance(row, Columns) else (row,)


def styled(*pieces: str | Piece, role: str = "", gutter: Sequence[Piece] = (), fill: str = "") -> Line:
    """A line from plain strings and `(text, role)` pairs."""
    text, marks = "", []
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
        else:
            marks.append((len(text), len(text) + len(piece[0]), piece[1]))
            text += piece[0]
    return Line(text, marks, role, gutter, fill=fill)


def rule(*pieces: str | Piece) -> Line:
    """A heading that runs on as a horizontal rule."""
    return styled(*pieces, " " if pieces else "", fill="─")
