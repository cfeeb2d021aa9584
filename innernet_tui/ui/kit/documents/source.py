"""A page's text as lines, with what highlighting and folding need to know about each."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import Literal

from typing_extensions import override

from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.markdown.front_matter import front_matter_end
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.code import Code
from innernet_tui.ui.kit.documents.document import Document, Path
from innernet_tui.ui.kit.documents.lazy_lines import lines_of
from innernet_tui.ui.kit.documents.lines import Line, Syntax
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.syntax import TABLE_RULE, SourceTable

Language = Literal["markdown", "json"]

_NEAR = 100  # lines searched for a heading before the whole page is indexed
_LINED_UP, _WIDEST_ROW = 200, 300  # rows and characters; a larger table stays as it is written


class Source:
    def __init__(self, text: str, language: Language = "markdown") -> None:
        self.text = text
        self.language = language
        self.lines = lines_of(text)
        self._blocks: dict[int, Syntax] = {}  # code by its first line, and tables by each of theirs

    def syntax_at(self, number: int) -> Syntax:
        if self.language == "json":
            return syntax.json
        if number < self._front_matter:
            return syntax.front_matter
        if (edge := bisect_right(self._fences, number)) % 2:
            return self._code(*self._fences[edge - 1 : edge + 1])
        return self._table(number) if number < len(self.lines) and self.lines[number][:1] == "|" else syntax.markdown

    def syntaxes(self, start: int, lines: list[str]) -> list[Syntax]:
        """Those of other `lines`, if they stood in place of the ones from `start` on."""
        here, text = self.syntax_at(start), "\n".join(lines)
        if self.language == "json" or not (may_have_fence(text) or isinstance(here, Code)):
            return [here] * len(lines)
        edge = bisect_right(self._fences, start - 1)
        inside = edge % 2 and isinstance(here, Code) and start not in self._fences
        other = Source(f"{self.lines[self._fences[edge - 1]] if inside else ''}\n{text}\n")
        return [other.syntax_at(number + 1) for number in range(len(lines))]

    def _code(self, start: int, end: int | None = None) -> Syntax:
        if start not in self._blocks:
            self._blocks[start] = Code(self.lines[start], "\n".join(self.lines[start + 1 : end and end - 1]))
        return self._blocks[start]

    def _table(self, number: int) -> Syntax:
        if number not in self._blocks:
            upward = reversed(self.lines[max(number - _LINED_UP, 0) : number])
            above, below = _table_rows(upward), _table_rows(self.lines[number : number + _LINED_UP + 1])
            rows = self.lines[number - above : number + below]
            is_table = 1 < len(rows) <= _LINED_UP and TABLE_RULE.match(rows[1]) and max(map(len, rows)) < _WIDEST_ROW
            found = SourceTable(rows) if is_table else syntax.markdown
            self._blocks.update(dict.fromkeys(range(number - above, number + below), found))
        return self._blocks[number]

    def heading_above(self, number: int) -> int:
        """The line of the heading that a line belongs to, or -1."""
        if (near := next(filter(self._is_heading, range(number, max(number - _NEAR, -1), -1)), None)) is not None:
            return near
        index = bisect_right(self._headings, number)
        return self._headings[index - 1] if index else -1

    def _is_heading(self, number: int) -> bool:
        return bool(syntax.HEADING.match(self.lines[number])) and self.syntax_at(number) is syntax.markdown

    @cached_property
    def _headings(self) -> list[int]:
        return [n for n, line in enumerate(self.lines) if "#" in line and self._is_heading(n)]

    @cached_property
    def _front_matter(self) -> int:
        end = front_matter_end(self.text)
        return self.text.count("\n", 0, end - 1) + 1 if end else 0

    @cached_property
    def _fences(self) -> list[int]:
        """The lines at which code starts and stops, in turn."""
        blocks = fences(self.text)
        edges = [line for block in blocks for line in (block.line, block.end_line)]
        is_open = bool(edges) and blocks[-1].is_unclosed and edges[-1] >= len(self.lines)
        return edges[:-1] if is_open else edges


def _table_rows(lines: Iterable[str]) -> int:
    return sum(1 for _ in takewhile(lambda line: line.startswith("|"), lines))


class PageDocument(Document):
    """Highlighted Markdown, or JSON."""

    def __init__(self, text: str, language: Language = "markdown") -> None:
        self.source = Source(text, language)

    @override
    def __len__(self) -> int:
        return len(self.source.lines)

    @override
    def child(self, index: int) -> Line:
        highlight = self.source.syntax_at(index)
        role = "block" if isinstance(highlight, Code) else ""
        return Line(self.source.lines[index], (), role, (), highlight, index)

    @override
    def path_of(self, line: int) -> Path | None:
        return (max(0, min(line, len(self) - 1)),) if len(self) else None

    @override
    def expose(self, query: Query) -> bool:
        return query.is_in(self.source.text)
