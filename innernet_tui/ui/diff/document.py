"""The two or three sides of a conflict, side by side or stacked, with the unchanged stretches collapsed."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from typing_extensions import override

from innernet_tui.model.pages import Kind
from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.changed_lines import Side, Stretch, StretchDocument, stretches
from innernet_tui.ui.diff.row_styles import DiffLayout
from innernet_tui.ui.kit.cells import cells, fit, safe
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, Stack
from innernet_tui.ui.kit.documents.lines import Columns, Line, Row, styled
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.frame.names import shorten
from innernet_tui.ui.page_language import language_of

_LABEL_CELLS = 14
NO_FINAL_NEWLINE = " (no final newline)"

_CONTEXT_LINES = 2
_CONTEXT_CHARACTERS = 160  # a paragraph this long is context enough
_FEWEST_COLLAPSED = 3


class Versions:
    """Texts compared with the one at index `base`. None is a page that does not exist."""

    def __init__(
        self, kind: Kind, base: int, *versions: tuple[str, str | None, str], known: list[Stretch] | None = None
    ) -> None:
        """Each version is a name, a text and the role that colours it. A merge has the stretches `known` already."""
        self.base = base
        texts = [text or "" for _, text, _ in versions]
        if any(text.endswith("\n") for text in texts):
            texts = [text if text[-1:] in "\n" else text + NO_FINAL_NEWLINE for text in texts]
        self.sides = [
            Side(name, Source(text, language_of(kind)), role)
            for (name, _, role), text in zip(versions, texts, strict=True)
        ]
        self.stretches = stretches(self.sides, base) if known is None else known
        # What a review adds: rows above the diff, rows under a side's line, and who wrote the side with a role.
        self.above: list[Document] = []
        self.below: dict[tuple[int, int], list[Document]] = {}
        self.credits: dict[str, str] = {}


class Collapsing:
    """Whether stretches are collapsed. Documents that share one collapse together."""

    def __init__(self, collapsed: bool = True) -> None:
        self.collapsed = collapsed
        self.openings = 0  # how many stretches have been opened by themselves

    @property
    def state(self) -> tuple[bool, int]:
        """It differs whenever something has opened or closed."""
        return self.collapsed, self.openings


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


class ChangesDocument(Document):
    """Its children are an unchanged stretch, then each change followed by another unchanged stretch."""

    @staticmethod
    def path_of_change(change: int) -> Path:
        return (2 * change + 1,)

    @staticmethod
    def change_of(path: Path) -> int | None:
        return path[0] // 2 if path[0] % 2 else None


class DiffDocument(ChangesDocument):
    def __init__(
        self, versions: Versions, *, layout: DiffLayout = "stacked", collapsing: Collapsing | None = None
    ) -> None:
        """Stacked lines carry their side's name."""
        self._versions, self._layout, self._collapsing = versions, layout, collapsing or Collapsing()
        self._sides = _labelled(versions.sides) if layout == "stacked" else versions.sides
        self._base = self._sides[versions.base]
        self._margin = [(" " * (cells(self._base.label) + 2), "")]
        self._changes: dict[int, StretchDocument] = {}
        self._between: dict[int, Document] = {}
        # The rows to put in each unchanged stretch, by the base's line that they go under.
        self._under_unchanged: dict[int, dict[int, list[Document]]] = {}
        for (side, line), documents in versions.below.items():
            found = self._unchanged_line(side, line)
            if found:
                self._under_unchanged.setdefault(found[0], {}).setdefault(found[1], []).extend(documents)
        credited = [side for side in self._sides if versions.credits.get(side.role)]
        if layout == "columns" or credited:
            self.titles = Columns(tuple(map(self._title, self._sides if layout == "columns" else credited)))

    @override
    def __len__(self) -> int:
        return 2 * len(self._versions.stretches) + 1

    @override
    def child(self, index: int) -> Document:
        return self._change(index // 2) if index % 2 else self._unchanged(index // 2)

    @override
    def expose(self, query: Query) -> bool:
        has_more = self._versions.above or self._versions.below
        return bool(has_more) or any(query.is_in(side.source.text) for side in self._sides)

    def spots(self, change: int) -> Iterator[Spot]:
        """A change's marked words."""
        return (spot._replace(path=(2 * change + 1, *spot.path)) for spot in self._change(change).spots())

    def change_at(self, side: int, line: int) -> int:
        """The change that holds a side's line, or else the nearest after it."""
        found = self._versions.stretches
        return min(bisect_right(found, line, key=lambda stretch: stretch[side].stop), len(found) - 1)

    def spot_of(self, side: int, line: int, offset: int) -> Spot:
        """Where a changed character of one side is shown."""
        change = self.change_at(side, line)
        spot = self._change(change).spot_of(side, line, offset)
        return spot._replace(path=(2 * change + 1, *spot.path))

    def _change(self, index: int) -> StretchDocument:
        if index not in self._changes:
            versions, stretch = self._versions, self._versions.stretches[index]
            is_stacked = self._layout != "columns"
            self._changes[index] = StretchDocument(
                self._sides, versions.base, stretch, stacked=is_stacked, below=versions.below
            )
        return self._changes[index]

    def _unchanged_line(self, side: int, line: int) -> tuple[int, int] | None:
        """The unchanged stretch that has a side's line, and that line's number in the base. None if it is changed."""
        found = self._versions.stretches
        index = bisect_right(found, line, key=lambda stretch: stretch[side].stop)
        if index < len(found) and line in found[index][side]:
            return None
        return index, line + (found[index - 1][self._versions.base].stop - found[index - 1][side].stop if index else 0)

    def _unchanged(self, index: int) -> Document:
        """Rows that go under a line cut the stretch in two, so that the line stays in view as their context."""
        if index not in self._between:
            found, base, source = self._versions.stretches, self._versions.base, self._base.source
            first, last = index == 0, index == len(found)
            start = 0 if first else found[index - 1][base].stop
            stop = len(source.lines) if last else found[index][base].start
            parts = list(self._versions.above) if first else []
            for line, documents in sorted(self._under_unchanged.get(index, {}).items()):
                lines = range(start, line + 1)
                parts += [
                    Unchanged(source, lines, self._context, self._collapsing, first=first, last=False),
                    *documents,
                ]
                start, first = line + 1, False
            rest = Unchanged(source, range(start, stop), self._context, self._collapsing, first=first, last=last)
            self._between[index] = Stack([*parts, rest]) if parts else rest
        return self._between[index]

    def _context(self, number: int) -> Row:
        source = self._base.source
        line = Line(source.lines[number], (), "muted", self._margin, source.syntax_at(number), number)
        return line if self._layout != "columns" else Columns((line,) * len(self._sides))

    def _title(self, side: Side) -> Line:
        role = "strong" if side.role == "removed" else f"{side.role} strong"
        credit = self._versions.credits.get(side.role, "")
        if self._layout != "columns":  # the sides' lines carry their names, so here their colours are enough
            return styled((credit, side.role), role="block", fill=" ")
        return styled("  ", (side.name, role), (f"  {credit}", "muted"), role="block", fill=" ")


def _labelled(sides: Sequence[Side]) -> list[Side]:
    """Of a name such as `trunk = fork point`, the first stands for both."""
    names = [side.name.partition(" = ")[0] for side in sides]
    width = min(max(cells(safe(name)) for name in names), _LABEL_CELLS)
    return [
        side._replace(label=fit(shorten(name, width), width) + " ") for side, name in zip(sides, names, strict=True)
    ]
