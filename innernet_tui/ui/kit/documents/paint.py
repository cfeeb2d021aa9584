"""From a row to wrapped, styled segments."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rich.segment import Segment
from rich.style import Style

from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.ui.kit.cells import TAB, cells, crop, fit, safe, symbols, wrap
from innernet_tui.ui.kit.documents.lines import Columns, Line, Mark, Piece, Row, cells_of
from innernet_tui.ui.kit.documents.palette import Palette
from innernet_tui.ui.kit.documents.syntax import SourceTable

Segments = list[Segment]

_HANG = re.compile(rf" *(?:(?:>|{ITEM_MARK}) +(?:\[[ xX]\] )?)*")
_DIVIDER = " │ "
_NARROWEST = 4  # a column with less room for text than this gives up its gutter


def column_widths(width: int, columns: int) -> list[int]:
    """Equal widths, with room between neighbours for the divider."""
    each, spare = divmod(max(width - len(_DIVIDER) * (columns - 1), 0), columns)
    return [each + (index < spare) for index in range(columns)]


def paint_row(
    row: Row, width: int, palette: Palette, extra: Sequence[Sequence[Mark]] = (), wash: str = ""
) -> list[Segments]:
    """Screen rows of `width` cells. `extra` has more marks for each cell, and `wash` is a role for the background."""
    if isinstance(row, Columns) and row.gutter:
        inset = _inset(row, width)
        gutter = _gutter(row.gutter, "", palette) if inset else []
        inner = paint_row(row._replace(gutter=()), width - inset, palette, extra, wash)
        return [gutter + segments for segments in inner]
    if stacked := _stacked(row, width):
        each = (paint_line(line, width, palette, extra[cell] if extra else (), wash) for cell, line in stacked.items())
        return [segments for painted in each for segments in painted]
    lines, widths = _side_by_side(row, width)
    painted = [
        paint_line(line, widths[index], palette, extra[index] if extra else (), wash)
        for index, line in enumerate(lines)
    ]
    if widths == [width]:
        return painted[0]
    height = max(map(len, painted))
    table_place = row.place if isinstance(row, Columns) and row.table else ""
    ground = lines[0].role if table_place in ("odd", "even") else ""
    divider = Segment("─┼─" if table_place == "rule" else _DIVIDER, palette[f"{ground} faint"])
    rows: list[Segments] = [[] for _ in range(height)]
    for line, size, column in zip(lines, widths, painted, strict=True):
        blank = [Segment(" " * size, palette[line.role])]
        for index, segments in enumerate(rows):
            segments += column[index] if index < len(column) else blank
            segments.append(divider)
    spare = width - sum(widths) - len(_DIVIDER) * (len(lines) - 1)
    for segments in rows:
        segments[-1:] = [Segment(" " * spare, palette[""])] if spare > 0 else []
    return rows


def _inset(row: Row, width: int) -> int:
    """The cells that stand before a row of columns."""
    size = sum(cells(text) for text, _ in row.gutter) if isinstance(row, Columns) else 0
    return size if width - size >= _NARROWEST else 0


def _columns_of(row: Columns) -> list[tuple[int, int]]:
    """For each cell, the first of the table's columns that it takes, and the one after its last."""
    return list(pairwise(accumulate(row.spans or [1] * len(row.cells), initial=0)))


def _side_by_side(row: Row, width: int) -> tuple[Sequence[Line], list[int]]:
    lines = cells_of(row)
    if isinstance(row, Columns) and row.table and (widths := row.table.widths(width)):
        widths = [sum(widths[first:end]) + len(_DIVIDER) * (end - first - 1) for first, end in _columns_of(row)]
        return _fitted_cells(row, width, widths), widths
    if width < len(_DIVIDER) * len(lines):
        lines = lines[:1]
    return lines, column_widths(width, len(lines))


def _stacked(row: Row, width: int) -> dict[int, Line]:
    """The cells that show one under another, if the row is of a table that is too wide."""
    return _stacked_cells(row, width) if isinstance(row, Columns) and row.table and not row.table.widths(width) else {}


def cell_at(row: Row, width: int, y: int, x: int) -> tuple[int, int]:
    """The cell and the character that are painted at a point of a row."""
    inset = _inset(row, width)
    width, x = width - inset, x - inset
    lines, widths = _side_by_side(row, width)
    cell = 0
    if stacked := _stacked(row, width):
        for cell, line in stacked.items():  # noqa: B007
            if y < (height := height_of(line, width)):
                break
            y -= height
        return cell, _offset_at(line, width, y, x)
    while cell < len(lines) - 1 and x >= widths[cell] + len(_DIVIDER):
        cell, x = cell + 1, x - widths[cell] - len(_DIVIDER)
    return cell, _offset_at(lines[cell], widths[cell], y, x)


def _offset_at(line: Line, width: int, y: int, x: int) -> int:
    room, text = _room(line, width)[0], symbols(line.text)
    starts, hang = _starts(text, room, line.breaks) if room > 0 else ([0], 0)
    x -= width - room + (hang if y else 0)
    if y >= len(starts) or x < 0:
        return -1
    offsets = range(starts[y], [*starts, len(text)][y + 1])
    return next((offset for offset in offsets if cells(text[starts[y] : offset + 1]) > x), -1)


def row_of(row: Row, width: int, cell: int, offset: int) -> int:
    """Which of a row's screen rows holds a character."""
    width -= _inset(row, width)
    if stacked := _stacked(row, width):
        above = sum(height_of(line, width) for index, line in stacked.items() if index < cell)
        return above + row_of(stacked[cell], width, 0, offset) if cell in stacked else max(above - 1, 0)
    lines, widths = _side_by_side(row, width)
    cell = min(cell, len(lines) - 1)
    line = lines[cell]
    room = _room(line, widths[cell])[0]
    starts = _starts(safe(line.text), room, line.breaks)[0] if room > 0 and not line.fill else [0]
    return bisect_right(starts, len(safe(line.text[:offset]))) - 1


def height_of(row: Row, width: int) -> int:
    return 1 + max(row_of(row, width, cell, len(line.text)) for cell, line in enumerate(cells_of(row)))


def relabelled(segments: Segments, label: Piece, palette: Palette) -> Segments:
    """A screen row with the label over the start of its gutter, if it has one."""
    (text, role), (first, style, _) = label, segments[0]
    if style is None or not first.isspace() or len(first) < cells(text):
        return segments
    pen = style + Style(color=palette[role].color)
    return [Segment(text, pen), Segment(first[cells(text) :], style), *segments[1:]]


def paint_line(line: Line, width: int, palette: Palette, extra: Sequence[Mark] = (), wash: str = "") -> list[Segments]:
    role = f"{line.role} {wash}" if wash else line.role
    room, has_gutter = _room(line, width)
    if room < 2 and not (room == len(line.text) == cells(safe(line.text)) == 1):
        return [[Segment(" " * max(width, 0), palette[role])]]
    text, marks = _shown(line, room, extra)
    starts, hang = _starts(text, room, line.breaks)
    first = _gutter(line.gutter, role, palette) if has_gutter else []
    later = _gutter(line.rail, role, palette) if has_gutter and line.rail else []
    if indent := hang + (0 if later else width - room):
        later.append(Segment(" " * indent, palette[role]))
    cuts, roles = _runs(len(text), starts, marks, role)
    fill, fill_style = (line.fill, palette[f"{role} faint"]) if line.fill else (" ", palette[role])
    rows, run = [], 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        segments = [*(later if start else first)]
        spare = room - (hang if start else 0) - cells(text[start:end])
        shown_end = end + min(spare, 0)  # the space at which the row broke may overhang
        while run < len(roles) and cuts[run] < end:
            if piece := text[cuts[run] : min(cuts[run + 1], shown_end)]:
                segments.append(Segment(piece, palette[roles[run]]))
            run += 1
        if spare > 0:
            segments.append(Segment(fill * spare, fill_style))
        rows.append(segments)
    return rows


def _room(line: Line, width: int) -> tuple[int, bool]:
    room = width - sum(cells(safe(text)) for text, _ in line.gutter)
    return (room, True) if room >= _NARROWEST or 0 < cells(safe(line.text[:_NARROWEST])) <= room else (width, False)


def _gutter(pieces: Sequence[Piece], under: str, palette: Palette) -> Segments:
    return [Segment(safe(text), palette[f"{under} {role}"]) for text, role in pieces if text]


def _starts(text: str, room: int, breaks: Sequence[int]) -> tuple[list[int], int]:
    """Where the rows start, and the indent that keeps a list item's later rows under its first word."""
    if breaks:  # the space before each may overhang
        parts = pairwise([0, *breaks, len(text) + 1])
        return [start + offset for start, end in parts for offset in wrap(text[start : end - 1], room)], 0
    if len(text) * 2 <= room:
        return [0], 0
    indent = _HANG.match(text)
    hang = indent.end() if indent and indent.end() * 3 <= room else 0
    return wrap(text, room, hang), hang


def _shown(line: Line, room: int, extra: Sequence[Mark]) -> tuple[str, list[Mark]]:
    """The safe text, and the marks moved to fit it."""
    text = symbols(line.text[: room * 8] if line.fill else line.text)
    marks = [*(line.syntax(line.text) if line.syntax else ()), *line.marks, *extra]
    if isinstance(line.syntax, SourceTable) and line.syntax.width <= room:
        pads = line.syntax.padding(line.text)
        if cells(safe(text)) + sum(len(pad) for _, pad in pads) <= room:
            text, marks = _padded(text, marks, pads)
    if "\t" in text:
        tabs, grown = [match.start() for match in re.finditer("\t", text)], len(TAB) - 1
        marks = [(a + grown * bisect_left(tabs, a), b + grown * bisect_left(tabs, b), role) for a, b, role in marks]
        text = text.replace("\t", TAB)
    if line.fill:
        text = crop(text, room)
    if marks and not text.isascii():
        marks = [(_glyph_edge(text, a), _glyph_edge(text, b), role) for a, b, role in marks]
    return text, marks


def _padded(text: str, marks: list[Mark], pads: list[tuple[int, str]]) -> tuple[str, list[Mark]]:
    for at, pad in reversed(pads):
        text = text[:at] + pad + text[at:]
        marks = [(a + len(pad) * (a >= at), b + len(pad) * (b > at), role) for a, b, role in marks]
    return text, marks


def _glyph_edge(text: str, offset: int) -> int:
    """A change of style inside a glyph would break it in two, and with it the columns."""
    while 0 < offset < len(text) and (text[offset - 1] == "\u200d" or _joins(text[offset])):
        offset += 1
    return offset


def _joins(character: str) -> bool:
    return not cells(character) or unicodedata.category(character) == "Mc"


def _runs(size: int, starts: list[int], marks: list[Mark], role: str) -> tuple[list[int], list[str]]:
    """Cut the text wherever a row or a mark starts or ends; give the cuts and the roles between them."""
    if not marks:
        return [*starts, size], [role] * len(starts)
    cuts = sorted({size, *starts, *(edge for mark in marks for edge in mark[:2] if edge < size)})
    roles = [role] * (len(cuts) - 1)
    for start, end, over in marks:
        for run in range(bisect_left(cuts, start), bisect_left(cuts, min(end, size))):
            roles[run] += f" {over}"
    return cuts, roles


def _fitted_cells(row: Columns, width: int, widths: list[int]) -> tuple[Line, ...]:
    """Numbers lean right. Where rows wrap, every other one is shaded, or they would run together."""
    assert row.table is not None
    shade = " block" if row.place == "odd" and row.table.wraps(width) else ""
    fitted = []
    for line, size, (column, _) in zip(row.cells, widths, _columns_of(row), strict=True):
        spare = 0
        if row.table.leans_right[column] and not line.fill:
            spare = size - max(cells(safe(part)) for part in line.parts)
        fitted.append(line._replace(role=line.role + shade, gutter=[(" " * spare, "")] if spare > 0 else ()))
    return tuple(fitted)


def _stacked_cells(row: Columns, width: int) -> dict[int, Line]:
    """For a table that is too wide: each cell that has text, on a line of its own after its title."""
    assert row.table is not None
    if row.place == "rule":
        return {0: Line(fill="─")}
    if row.place == "header":
        return {0: Line(" · ".join(cell.text for cell in row.cells if cell.text), role="strong")}
    room = min(max(cells(crop(title, width // 3)) for title in row.table.titles), width // 3)
    shade = "block" if row.place == "odd" else ""
    return {
        index: line._replace(gutter=[(fit(row.table.titles[column], room) + "  ", "muted")], role=shade)
        for index, (line, (column, _)) in enumerate(zip(row.cells, _columns_of(row), strict=True))
        if line.text or not index
    }
