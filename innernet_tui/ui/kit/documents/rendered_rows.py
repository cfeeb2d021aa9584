"""The rows that show one paragraph, heading, table or block of code of a rendered page."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from typing_extensions import override

from innernet_tui.text.markdown.layout import Element, flowed, table_cells
from innernet_tui.text.markdown.shown_text import Inline, InlineLink
from innernet_tui.ui.kit.documents.code import Code
from innernet_tui.ui.kit.documents.document import Document, Lines, Path
from innernet_tui.ui.kit.documents.lines import Columns, Line, Mark, Piece, Row
from innernet_tui.ui.kit.documents.tables import TableShape

ReadInline = Callable[[str], Inline]
LinkRole = Callable[[InlineLink], str]

_BULLETS = "•◦▪"
_HEADING_ROLES = {"#": "title primary-line", "##": "heading", "###": "strong"}
_BOXES = {"[ ] ": ("☐ ", "bullet"), "[x] ": ("☑ ", "added"), "[X] ": ("☑ ", "added")}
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
                return _TableRows(element, self)
        text, role = flowed(element.lines), ""
        if element.kind == "heading":
            role = _HEADING_ROLES.get(element.detail, "strong emphasis")
        elif text[:4] in _BOXES and element.opened < len(element.containers) and element.containers[-1] != ">":
            box = _BOXES[text[:4]]
            is_numbered = element.containers[-1][0].isdigit()
            gutter, rail = ([*gutter, box], [*rail, ("  ", "")]) if is_numbered else ([*gutter[:-1], box], rail)
            text = text[4:]
        elif text.startswith("[!") and (callout := re.match(r"\[!(\w+)\][+-]?\s*", text)):
            text = f"**{callout[1].capitalize()}**\n{text[callout.end() :]}"
        lines = self.lines(text) or [Line()]
        first, *others = (line._replace(role=role, gutter=rail, rail=rail, number=element.line) for line in lines)
        first = first._replace(gutter=gutter)
        return Lines([first, *others]) if others else first

    def lines(self, source: str) -> list[Line]:
        """One for each forced break."""
        inline = self._read(source)
        return [self._line(inline, *part.span()) for part in re.finditer(r"\S(?:[^\n]*\S)?", inline.text)]

    def cell(self, source: str) -> Line:
        inline = self._read(source)
        return self._line(inline._replace(text=inline.text.replace("\n", " ")), 0, len(inline.text))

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
        else:
            bullets_above = sum(above in "-*+" for above in element.containers[:depth])
            mark = f"{container[:-1]}. " if container[0].isdigit() else f"{_BULLETS[bullets_above % len(_BULLETS)]} "
            first, later = (mark, "bullet"), (" " * len(mark), "")
        gutter.append(first if depth >= element.opened else later)
        rail.append(later)
    return gutter, rail


class _CodeRows(Document):
    def __init__(self, element: Element, gutter: Sequence[Piece], rail: Sequence[Piece]) -> None:
        self._element, self._gutter, self._rail = element, [*gutter, (" ", "")], [*rail, (" ", "")]
        self._syntax = Code(element.detail, "\n".join(element.lines))

    @override
    def __len__(self) -> int:
        return len(self._element.lines)

    @override
    def child(self, index: int) -> Row:
        gutter, number = self._rail if index else self._gutter, self._element.line + index
        return Line(self._element.lines[index], (), "block", gutter, self._syntax, number, self._rail)

    @override
    def path_of(self, line: int) -> Path | None:
        return (min(line - self._element.line, len(self) - 1),) if len(self) else None


class _TableRows(Document):
    """Its rows are the source's: the header, the rule, and the rest."""

    def __init__(self, element: Element, maker: RowMaker) -> None:
        self._element, self._maker = element, maker
        self._rule = table_cells(element.lines[1])
        self._cells: dict[int, list[Line]] = {}

    @override
    def __len__(self) -> int:
        return len(self._element.lines)

    @override
    def child(self, index: int) -> Document | Row:
        number = self._element.line + index
        if index == 1:
            return Columns(tuple(Line(fill="─", number=number) for _ in self._rule), self._shape, "rule")
        if index == 0 and not any(self._shape.titles):
            return Lines()
        cells = tuple(cell._replace(number=number, role="" if index else "strong") for cell in self._cells_of(index))
        return Columns(cells, self._shape, "header" if not index else "odd" if index % 2 else "even")

    @override
    def path_of(self, line: int) -> Path | None:
        return (min(line - self._element.line, len(self) - 1),)

    def _cells_of(self, index: int) -> list[Line]:
        if index not in self._cells:
            texts = table_cells(self._element.lines[index]) + [""] * len(self._rule)
            self._cells[index] = [self._maker.cell(text) for text in texts[: len(self._rule)]]
        return self._cells[index]

    @cached_property
    def _shape(self) -> TableShape:
        step = max(len(self) // _MEASURED_ROWS, 1)
        rows = [
            [cell.text for cell in self._cells_of(index)]
            for index in (0, *range(2, len(self), step), len(self) - 1)
            if index != 1
        ]
        return TableShape(rows, [rule.endswith(":") and not rule.startswith(":") for rule in self._rule])
