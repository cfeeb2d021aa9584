"""The rows that documents are made of. Their text is raw: it is made safe when it is painted."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.shown_text import InlineLink
from innernet_tui.ui.kit.documents.tables import TableShape

Mark = tuple[int, int, str]  # start, end and a role of the palette
Piece = tuple[str, str]  # text and a role
Syntax = Callable[[str], list[Mark]]


class Line(NamedTuple):
    """One line of text, which wraps to any number of rows.

    `role` covers the whole width; `syntax`, then `marks`, are laid over it. The `gutter` stands before the first
    row and `rail` (default: blank) before the others. A line with a `fill` is cropped, and padded with that
    character. `number` is the line's place in its source, from 0.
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


class Columns(NamedTuple):
    """Lines side by side, in equal widths or those of a `table`. They start on the same row, however each wraps."""

    cells: tuple[Line, ...]
    table: TableShape | None = None
    place: Literal["header", "rule", "odd", "even"] = "even"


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
