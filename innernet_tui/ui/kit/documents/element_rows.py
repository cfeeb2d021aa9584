"""The rows that show one element of a page: a paragraph, a heading, a table or a block of code."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from math import ceil

from typing_extensions import override

from innernet_tui.text.markdown.layout import FOOTNOTE, NOTE, Element, flowed
from innernet_tui.text.markdown.line_shapes import is_item
from innernet_tui.text.markdown.notes import Urgency, urgency
from innernet_tui.text.markdown.shown_text import Inline, InlineLink
from innernet_tui.text.markdown.tables import HtmlTable, PipeTable
from innernet_tui.ui.kit.documents.code import Code
from innernet_tui.ui.kit.documents.document import Document, Lines, Path
from innernet_tui.ui.kit.documents.lines import Columns, Line, Mark, Piece, Row, TableShape

ReadInline = Callable[[str], Inline]
LinkRole = Callable[[InlineLink], str]

_BULLETS = "•◦▪"
_HEADING_ROLES = {"#": "title primary-line", "##": "heading", "###": "strong"}
_BOXES = {"[ ] ": ("☐ ", "bullet"), "[x] ": ("☑ ", "added"), "[X] ": ("☑ ", "added")}
_NOTE_ROLES: dict[Urgency, str] = {
    "plain": "muted",
    "information": "primary",
    "advice": "added",
    "warning": "modified",
    "danger": "removed",
}
# After the marks that open code: title="app.py", or [npm].
_CODE_TITLE = r"""\btitle=(["'])(?P<quoted>.+?)\1|\s\[(?P<bracketed>[^\[\]]+)\]"""
_MEASURED_ROWS = 60  # a table's columns are fitted to this many of its rows


class RowMaker:
    def __init__(self, read: ReadInline, link_role: LinkRole) -> None:
        self._read, self._link_role = read, link_role

    def rows(self, element: Element) -> Document | Row:
        gutter, rail = _gutters(element)
        match element.kind:
            case "gap":
                return Line(gutter=rail, number=element.line)
            case "rule":
                return Line(gutter=gutter, number=element.line, fill="─")
            case "code":
                return _CodeRows(element, gutter, rail)
            case "table":
                return _TableRows(PipeTable(element.lines), element.line, rail, self)
            case "html_table":
                table = HtmlTable(element.lines)
                return _TableRows(table, element.line, rail, self, above=table.above, below=table.below)
        text, role = flowed(element.lines), ""
        if element.kind == "heading":
            role = _HEADING_ROLES.get(element.detail, "strong emphasis")
        elif element.kind == "note_title":
            role = f"{_note_role(element.containers[-1])} strong"
        elif text[:4] in _BOXES and element.opened < len(element.containers) and is_item(element.containers[-1]):
            box = _BOXES[text[:4]]
            is_numbered = element.containers[-1][0].isdigit()
            gutter, rail = ([*gutter, box], [*rail, ("  ", "")]) if is_numbered else ([*gutter[:-1], box], rail)
            text = text[4:]
        lines = self.lines(text) or [Line()]
        first, *others = (line._replace(role=role, gutter=rail, rail=rail, number=element.line) for line in lines)
        first = first._replace(gutter=gutter)
        return Lines([first, *others]) if others else first

    def lines(self, source: str) -> list[Line]:
        """One for each forced break."""
        inline = self._read(source)
        return [self._line(inline, *part.span()) for part in re.finditer(r"\S(?:[^\n]*\S)?", inline.text)]

    def cell(self, source: str) -> Line:
        """One line, which keeps the forced breaks. Only no-break spaces indent its rows."""
        inline = self._read(source)
        text = ""
        marks: list[Mark] = []
        links: list[InlineLink] = []
        breaks = []
        for part in re.finditer(r"\xa0*+\S(?:[^\n]*\S)?", inline.text):
            if text:
                text += " "
                breaks.append(len(text))
            line, at = self._line(inline, *part.span()), len(text)
            marks += [(start + at, end + at, role) for start, end, role in line.marks]
            links += [link._replace(start=link.start + at, end=link.end + at) for link in line.links]
            text += re.sub("[\t\xa0]", " ", line.text)
        return Line(text, marks, links=links, breaks=breaks)

    def _line(self, inline: Inline, start: int, end: int) -> Line:
        def inside(first: int, last: int) -> tuple[int, int]:
            return max(first, start) - start, min(last, end) - start

        links = [
            InlineLink(*inside(link.start, link.end), link.target, link.is_wiki)
            for link in inline.links
            if link.start < end and link.end > start
        ]
        marks: list[Mark] = [
            (*inside(first, last), "muted" if stress == "aside" else stress)
            for first, last, stress in inline.stresses
            if first < end and last > start
        ]
        marks += [(link.start, link.end, self._link_role(link)) for link in links]
        return Line(inline.text[start:end], marks, links=links)


def _gutters(element: Element) -> tuple[list[Piece], list[Piece]]:
    """What stands before an element's first row, and before its others."""
    gutter: list[Piece] = []
    rail: list[Piece] = []
    for depth, container in enumerate(element.containers):
        if container == ">":
            first = later = ("│ ", "muted")
        elif container == FOOTNOTE:
            first = later = ("┆ ", "muted")
        elif container.startswith(NOTE):
            first = later = ("│ ", _note_role(container))
        else:
            bullets_above = sum(above in "-*+" for above in element.containers[:depth])
            mark = f"{container[:-1]}. " if container[0].isdigit() else f"{_BULLETS[bullets_above % len(_BULLETS)]} "
            first, later = (mark, "bullet"), (" " * len(mark), "")
        gutter.append(first if depth >= element.opened else later)
        rail.append(later)
    return gutter, rail


def _note_role(container: str) -> str:
    return _NOTE_ROLES[urgency(container.removeprefix(NOTE))]


class _CodeRows(Document):
    def __init__(self, element: Element, gutter: Sequence[Piece], rail: Sequence[Piece]) -> None:
        self._element, self._gutter, self._rail = element, [*gutter, (" ", "")], [*rail, (" ", "")]
        self._syntax = Code(element.detail, "\n".join(element.lines))
        title = re.search(_CODE_TITLE, element.detail)
        self._titles = [title["quoted"] or title["bracketed"]] if title else []

    @override
    def __len__(self) -> int:
        return len(self._titles) + len(self._element.lines)

    @override
    def child(self, index: int) -> Row:
        gutter, row = self._rail if index else self._gutter, index - len(self._titles)
        line = Line(role="block", gutter=gutter, number=self._element.line + row, rail=self._rail)
        if row < 0:
            return line._replace(text=self._titles[0], role="block note")
        return line._replace(text=self._element.lines[row], syntax=self._syntax)

    @override
    def path_of(self, line: int) -> Path | None:
        return (min(line - self._element.line + len(self._titles), len(self) - 1),) if len(self) else None


class _TableRows(Document):
    """Its children are the text `above`, the header, the rule, the other rows, and the text `below`."""

    _HEADER, _RULE = 1, 2

    def __init__(
        self,
        table: PipeTable | HtmlTable,
        first_line: int,
        rail: Sequence[Piece],
        maker: RowMaker,
        *,
        above: str = "",
        below: str = "",
    ) -> None:
        self._table, self._first_line, self._rail, self._maker = table, first_line, rail, maker
        self._above, self._below = above, below
        self._rows: dict[int, Columns] = {}

    @override
    def __len__(self) -> int:
        return len(self._table.row_lines) + 3

    @override
    def child(self, index: int) -> Document | Row:
        if index == 0:
            return self._text(self._above, 0)
        if index == len(self) - 1:
            return self._text(self._below, self._table.row_lines[-1])
        if index == self._RULE:
            dashes = Line(fill="─", number=self._first_line + self._table.row_lines[0])
            return Columns((dashes,) * len(self._table.leans_right), self._shape, "rule", gutter=self._rail)
        if index == self._HEADER and not any(self._shape.titles):
            return Lines()
        return self._row(max(index - self._RULE, 0))._replace(table=self._shape)

    @override
    def path_of(self, line: int) -> Path | None:
        row = bisect_right(self._table.row_lines, line - self._first_line) - 1
        if row > 0:
            return (self._RULE + row,)
        return (self._HEADER if any(self._shape.titles) else self._RULE,)

    def _text(self, source: str, line: int) -> Document:
        number = self._first_line + line
        lines = self._maker.lines(source)
        return Lines(one._replace(gutter=self._rail, rail=self._rail, number=number) for one in lines)

    def _row(self, row: int) -> Columns:
        if row not in self._rows:
            cells, number = self._table.cells(row), self._first_line + self._table.row_lines[row]
            role = "" if row else "strong"
            lines = tuple(self._maker.cell(cell.source)._replace(number=number, role=role) for cell in cells)
            columns = Columns(lines, spans=[cell.span for cell in cells], gutter=self._rail)
            self._rows[row] = columns._replace(place="header" if not row else "even" if row % 2 else "odd")
        return self._rows[row]

    @cached_property
    def _shape(self) -> TableShape:
        rows, header = len(self._table.row_lines), self._row(0)
        measured = [*range(0, rows, max(rows // _MEASURED_ROWS, 1)), rows - 1]
        titles = [cell.text for cell, span in zip(header.cells, header.spans, strict=True) for _ in range(span)]
        return TableShape(titles, [_texts_by_column(self._row(row)) for row in measured], self._table.leans_right)


def _texts_by_column(row: Columns) -> list[str]:
    """What each column must hold of a row. A cell that spans several asks an equal part of each."""
    texts = []
    for cell, span in zip(row.cells, row.spans, strict=True):
        texts += ["\n".join(part[: ceil(len(part) / span)] for part in cell.parts)] * span
    return texts
