"""The rows and cells of a table, whether it is written with pipes or in HTML. Row 0 is the header, and may be blank."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import dedent
from typing import NamedTuple

from innernet_tui.text.markdown.line_shapes import BULLET, CODE_SPAN, ITEM_NUMBER

SAME_AS_ABOVE = "↑"  # stands in each later row that a cell spans
_MOST_COLUMNS = 100  # further cells of a row join its last, which bounds the work for one row

# These are left for `re` to compile when first needed.
HTML_TABLE_START = r"(?:<[^<>]{0,999}+> *+){0,9}?<(?i:table)[\s>]"
_FENCED_CODE = r"(?P<fence>```++|~~~++)[^\n`]*+\n(?P<code>(?s:.){0,5000}?)(?P=fence)"
_TABLE_TAG = (
    rf"{_FENCED_CODE}|{CODE_SPAN}|<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->"
    r"|<(?P<slash>/?)(?P<element>(?i:table|tr|td|th))(?P<attributes>[\s/][^<>]{0,2000}+)?>"
)
_PREFORMATTED = rf"{_FENCED_CODE}|<pre\b[^<>]{{0,999}}+>(?P<pre>(?s:.){{0,5000}}?)</pre>"


class Cell(NamedTuple):
    """`source` is one line of Markdown, with `<br>` for a break. `span` is how many columns it takes."""

    source: str = ""
    span: int = 1


class PipeTable:
    """A row is only cut into cells when it is asked for, since there may be thousands."""

    def __init__(self, lines: Sequence[str]) -> None:
        header, rule, *body = lines
        self._rows = [header, *body]
        self.row_lines: Sequence[int] = [0, *range(2, len(lines))]
        self.leans_right = [cell.endswith(":") and not cell.startswith(":") for cell in _pipe_cells(rule)]

    def cells(self, row: int) -> list[Cell]:
        """Cells beyond the last column stay in it, where GitHub would drop them."""
        texts, columns = _pipe_cells(self._rows[row]), len(self.leans_right)
        texts += [""] * (columns - len(texts))
        last = " | ".join(filter(None, texts[columns - 1 :]))
        return [Cell(text) for text in (*texts[: columns - 1], last)]


def _pipe_cells(row: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells[:-1] if len(cells) > 1 and not cells[-1] else cells)]


def html_table_spans(text: str) -> list[tuple[int, int]]:
    """Where the first and the last line of each HTML table start. One that is never closed is no table."""
    if not re.search("</(?:table|TABLE|Table)", text):
        return []
    spans = []
    starts: list[int] = []
    line_start = searched = 0
    for tag in _table_tags(text):
        if tag["element"].lower() != "table":
            continue
        line_start = max(line_start, text.rfind("\n", searched, tag.start()) + 1)
        searched = tag.start()
        if not tag["slash"]:
            starts.append(line_start)
        elif starts:
            spans.append((starts.pop(), line_start))
    return spans


def _table_tags(text: str) -> Iterator[re.Match[str]]:
    """Those in code or in a comment do not count."""
    return (tag for tag in re.finditer(_TABLE_TAG, text) if tag["element"])


class _WrittenCell(NamedTuple):
    html: str
    is_header: bool
    columns: int
    rows: int


@dataclass
class _WrittenRow:
    line: int
    cells: list[_WrittenCell] = field(default_factory=list)


class HtmlTable:
    """Closing tags may be missing, and rows may differ in length. A table in a cell stays that cell's text.

    What stands in no cell, such as a caption, is kept as Markdown to show `above` and `below` the table.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        written, above, below = _written_rows("\n".join(lines))
        self.above, self.below = _on_one_line(above), _on_one_line(below)
        has_header = bool(written) and _is_header(written[0])
        if not has_header:
            written.insert(0, _WrittenRow(0))
        self.row_lines: Sequence[int] = [row.line for row in written]
        self._rows = _placed(written)
        # `colspan="99"` only means "to the end", so the last column is the last in which a cell starts.
        columns = max((sum(cell.span for cell in row[:-1]) + 1 for row in self._rows if row), default=1)
        self.leans_right = [False] * columns

    def cells(self, row: int) -> list[Cell]:
        *cells, last = self._rows[row] or [Cell()]
        room = len(self.leans_right) - sum(cell.span for cell in cells)
        cells += [Cell(last.source, min(last.span, room)), *[Cell()] * (room - last.span)]
        return [Cell(_on_one_line(cell.source), cell.span) for cell in cells]


def _is_header(row: _WrittenRow) -> bool:
    """Its corner may be an empty `<td>`."""
    return all(cell.is_header or not cell.html.strip() for cell in row.cells)


def _written_rows(html: str) -> tuple[list[_WrittenRow], str, str]:
    """The rows that have cells, the text in no cell, and the text after the table."""
    rows: list[_WrittenRow] = []
    loose: list[str] = []
    open_cell: re.Match[str] | None = None
    depth = done = line = 0
    for tag in _table_tags(html):
        element, is_closing = tag["element"].lower(), bool(tag["slash"])
        was_nested = depth > 1
        if element == "table":
            depth += -1 if is_closing else 1
        if was_nested or depth > 1:
            continue
        between = html[done : tag.start()]
        if open_cell:
            rows[-1].cells.append(_written_cell(open_cell, between))
        else:
            loose.append(between)
        line += html.count("\n", done, tag.end())
        done, open_cell = tag.end(), None
        if element == "table" and is_closing:
            break
        if element == "tr" or not rows:
            rows.append(_WrittenRow(line))
        if element in ("td", "th") and not is_closing:
            open_cell = tag
    return [row for row in rows if row.cells], " ".join(loose), html[done:]


def _written_cell(tag: re.Match[str], html: str) -> _WrittenCell:
    def span(name: str) -> int:
        found = re.search(rf"""(?i)\s{name}\s*=\s*["'{{]?0*([1-9][0-9]{{0,3}})""", tag["attributes"] or "")
        return int(found[1]) if found else 1

    return _WrittenCell(html, tag["element"].lower() == "th", min(span("colspan"), _MOST_COLUMNS), span("rowspan"))


def _placed(written: Sequence[_WrittenRow]) -> list[list[Cell]]:
    """Each row's cells from the left, with a stand-in wherever a cell from a row above takes the place."""
    placed = []
    taken: dict[int, tuple[int, int]] = {}  # by its first column: the last row of such a cell, and its span
    for number, row in enumerate(written):
        taken = {column: cell for column, cell in taken.items() if cell[0] >= number}
        cells: list[Cell] = []
        waiting = row.cells[::-1]
        column = 0
        while waiting or column <= max(taken, default=-1):
            if column >= _MOST_COLUMNS:
                rest = [cells[-1].source, *(cell.html for cell in reversed(waiting))]
                cells[-1] = cells[-1]._replace(source=" | ".join(rest))
                break
            if column in taken:
                cells.append(Cell(SAME_AS_ABOVE, taken[column][1]))
            elif waiting:
                cell = waiting.pop()
                cells.append(Cell(f"<b>{cell.html}</b>" if cell.is_header and number else cell.html, cell.columns))
                if cell.rows > 1:
                    taken[column] = (number + cell.rows - 1, cell.columns)
            else:
                cells.append(Cell())
            column += cells[-1].span
        placed.append(cells)
    return placed


def _on_one_line(html: str) -> str:
    """Line ends are only spaces, except in code, between paragraphs, and around Markdown's items and headings."""
    parts, done = [], 0
    for found in re.finditer(_PREFORMATTED, html):
        parts += [_flowed(html[done : found.start()]), _code_lines(found)]
        done = found.end()
    return "".join([*parts, _flowed(html[done:])]).strip()


def _flowed(html: str) -> str:
    html = re.sub(r"\n[ \t]*+#{1,6} (.*)", r"<br><b>\1</b><br>", html)
    html = re.sub(rf"\n[ \t]*+{BULLET} ", "<br>• ", html)
    html = re.sub(rf"\n[ \t]*+(?=\n|{ITEM_NUMBER} )", "<br>", html)
    return re.sub(r"[ \t\r\n]+", " ", html)


def _code_lines(found: re.Match[str]) -> str:
    """Marks are escaped so that they stay text, and spaces become no-break ones so that the indent stays."""
    if found["pre"] is None:
        code = re.sub(r"[\\`*_~\[\]{<&]", r"\\\g<0>", found["code"])
    else:
        code = re.sub(r"[\\`*_~\[\]{]", r"\\\g<0>", found["pre"])
    lines = [re.sub("^ +", lambda indent: "\xa0" * len(indent[0]), line) for line in dedent(code).split("\n")]
    return f"<br><code>{'<br>'.join(lines)}</code><br>"
