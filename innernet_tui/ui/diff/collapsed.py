"""Unchanged stretches, which collapse between a little context."""

from collections.abc import Callable

from typing_extensions import override

from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.documents.document import Document, Path
from innernet_tui.ui.kit.documents.lines import Row, styled
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.source import Source

_CONTEXT_LINES = 2
_CONTEXT_CHARACTERS = 160  # a paragraph this long is context enough
_FEWEST_COLLAPSED = 3


class Collapsing:
    """Whether stretches are collapsed. Documents that share one collapse together."""

    def __init__(self, collapsed: bool = True) -> None:
        self.collapsed = collapsed


class Unchanged(Document):
    """Some lines of a source, each drawn by `row`. Next to the page's start or end they need no context."""

    def __init__(
        self,
        source: Source,
        lines: range,
        row: Callable[[int], Row],
        collapsing: Collapsing,
        *,
        first: bool,
        last: bool,
    ) -> None:
        self._lines, self._row = lines, row
        self._head = 0 if first else _context(source, lines)
        hidden = lines[self._head : len(lines) - (0 if last else _context(source, lines[::-1]))]
        self._hidden = len(hidden) if len(hidden) >= _FEWEST_COLLAPSED else 0
        self._collapsed = _Collapsed(source, hidden, row, collapsing, None if last else lines.stop)

    @override
    def __len__(self) -> int:
        return len(self._lines) - max(self._hidden - 1, 0)

    @override
    def child(self, index: int) -> Document | Row:
        if not self._hidden or index < self._head:
            return self._row(self._lines[index])
        return self._collapsed if index == self._head else self._row(self._lines[index + self._hidden - 1])

    @override
    def share(self, index: int) -> tuple[float, float]:
        if not self._hidden:
            return super().share(index)
        grown = len(self._collapsed) - 1
        start, end = index + grown * (index > self._head), index + 1 + grown * (index >= self._head)
        return start / (len(self) + grown), end / (len(self) + grown)

    @override
    def path_of(self, line: int) -> Path:
        index = line - self._lines.start
        if not self._hidden or index < self._head:
            return (index,)
        if index >= self._head + self._hidden:
            return (index - self._hidden + 1,)
        self._collapsed.activate()
        return (self._head, index - self._head)


def _context(source: Source, outwards: range) -> int:
    """How many of these lines stay in view. They do not end on a blank one."""
    near = [source.lines[number] for number in outwards[:_CONTEXT_LINES]]
    if near and len(near[0]) > _CONTEXT_CHARACTERS:
        return 1
    while near and not near[-1].strip():
        near.pop()
    return len(near)


class _Collapsed(Document):
    def __init__(
        self, source: Source, lines: range, row: Callable[[int], Row], collapsing: Collapsing, leads_to: int | None
    ) -> None:
        self._source, self._lines, self._row, self._collapsing = source, lines, row, collapsing
        self._leads_to = leads_to
        self._opened = False

    @property
    def _closed(self) -> bool:
        return self._collapsing.collapsed and not self._opened

    @override
    def __len__(self) -> int:
        return 1 if self._closed else len(self._lines)

    @override
    def child(self, index: int) -> Row:
        if not self._closed:
            return self._row(self._lines[index])
        above = self._source.heading_above(self._leads_to - 1) if self._leads_to else -1
        shown = self._lines.start - _CONTEXT_LINES <= above < self._lines.start
        heading = self._source.lines[above].strip() if 0 <= above < self._lines.stop and not shown else ""
        label = f" {count(len(self._lines), 'unchanged line')} "
        return styled(("┄┄", "faint"), (label, "collapsed"), (heading and f" {heading} ", "heading muted"), fill="┄")

    @override
    def expose(self, query: Query) -> bool:
        found = query.is_in("\n".join(self._source.lines[self._lines.start : self._lines.stop]))
        self._opened |= found
        return found

    @override
    def activate(self) -> bool:
        closed, self._opened = self._closed, True
        return closed
