"""One changed stretch of two or three texts, each side compared with the base alone."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.text.diff import gathered, hunks
from innernet_tui.ui.diff.side_edits import Edits
from innernet_tui.ui.diff.words import Range, with_spaces_shown
from innernet_tui.ui.kit.cells import cells
from innernet_tui.ui.kit.documents.document import Document, Spot
from innernet_tui.ui.kit.documents.lines import Columns, Line, Piece, Row, Syntax
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.documents.source_tables import SourceTable

_STEPPED_ROWS = 200  # past these, a long stretch is for scrolling rather than stepping


class Side(NamedTuple):
    """`role` colours what the side wrote. `label` stands before its lines when the sides are stacked."""

    name: str
    source: Source
    role: str
    label: str = ""


Stretch = tuple[range, ...]  # the lines that it covers on each side
Below = Mapping[tuple[int, int], Sequence[Document]]  # rows to show under a line, by its side and its number there


def stretches(sides: Sequence[Side], base: int) -> list[Stretch]:
    lines = list(sides[base].source.lines)
    edits = (hunks(lines, side.source.lines) if index != base else () for index, side in enumerate(sides))
    return [stretch[1:] for stretch in gathered(*edits)]


def _label_role(side: Side) -> str:
    return "muted" if side.role == "removed" else side.role


class StretchDocument(Document):
    def __init__(self, sides: Sequence[Side], base: int, stretch: Stretch, *, stacked: bool, below: Below) -> None:
        self._sides, self._base, self._stretch, self._stacked = sides, base, stretch, stacked
        self._edits = {
            index: Edits(sides[base].source.lines, side.source.lines, stretch[base], stretch[index])
            for index, side in enumerate(sides)
            if index != base
        }
        self._rows: list[tuple[int | None, ...]] = []
        self._inserted: dict[int, Document] = {}  # by row; such a row has no line of any side
        for row in self._line_numbers():
            self._rows.append(row)
            for side, line in enumerate(row) if below else ():
                for document in below.get((side, line), ()) if line is not None else ():
                    self._inserted[len(self._rows)] = document
                    self._rows.append((None,) * len(sides))
        self._built: dict[int, Row] = {}

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @override
    def child(self, index: int) -> Document | Row:
        if index in self._inserted:
            return self._inserted[index]
        if index not in self._built:
            self._built[index] = self._build(self._rows[index])
        return self._built[index]

    def _line_numbers(self) -> Iterator[tuple[int | None, ...]]:
        """For each row, the line that it shows of each side."""
        return self._one_under_another() if self._stacked else self._aligned()

    def _word_starts(self, index: int) -> list[tuple[int, int]]:
        """Where each of a row's marked words starts, and in which cell."""
        words = [(start, side) for side, line in enumerate(self._rows[index]) for start, _ in self._words(side, line)]
        return [(start, 0 if self._stacked else side) for start, side in sorted(words)]

    def _build(self, row: tuple[int | None, ...]) -> Row:
        if self._stacked:
            return next(self._line(side, line) for side, line in enumerate(row) if line is not None)
        return Columns(tuple(self._line(side, line, row[self._base]) for side, line in enumerate(row)))

    @override
    def label(self, index: int) -> Piece | None:
        side = next((side for side, line in zip(self._sides, self._rows[index], strict=True) if line is not None), None)
        return (side.label, _label_role(side)) if side and side.label else None

    def spot_of(self, side: int, line: int, offset: int) -> Spot:
        return Spot((self._row_of.get((side, line), 0),), 0 if self._stacked else side, offset)

    def spots(self) -> Iterator[Spot]:
        """The changed words, from the top; a stretch of whole lines has its first."""
        none = True
        for index in range(min(len(self._rows), _STEPPED_ROWS)):
            for start, cell in self._word_starts(index):
                none = False
                yield Spot((index,), cell, start)
            if none and not index and not self._stacked:
                none = False
                yield Spot((0,))
        if none:
            yield Spot((0,))

    @cached_property
    def _row_of(self) -> dict[tuple[int, int | None], int]:
        return {(side, line): index for index, row in enumerate(self._rows) for side, line in enumerate(row)}

    def _aligned(self) -> Iterator[tuple[int | None, ...]]:
        """Each row's line on every side."""
        lines, edits = self._stretch[self._base], [self._edits.get(side) for side in range(len(self._sides))]
        for line in range(lines.start, lines.stop + 1):
            yield from zip_longest(*(side.inserted.get(line, ()) if side else () for side in edits))
            if line < lines.stop:
                yield tuple(side.partner[line] if side else line for side in edits)

    def _one_under_another(self) -> Iterator[tuple[int | None, ...]]:
        changed = [side for side, edits in self._edits.items() if edits.touched or edits.origin]
        for side in sorted([self._base, *changed]) if len(changed) > 1 else [self._base, *changed]:
            for line in self._stretch[side]:
                yield tuple(line if other == side else None for other in range(len(self._sides)))

    def _words(self, side: int, line: int | None) -> list[Range]:
        if line is None:
            return []
        if side == self._base:
            found = [words for edits in self._edits.values() for words in edits.removed(line)]
            stands_alone = any(edits.partner[line] is None for edits in self._edits.values())
        else:
            found, stands_alone = self._edits[side].added(line), self._edits[side].origin.get(line) is None
        size = len(self._sides[side].source.lines[line].strip())
        # On a line that came or went as a whole, the gutter says it all.
        return [] if stands_alone and any(end - start >= size for start, end in found) else found

    def _syntax(self, side: Side, line: int) -> Syntax:
        """A table's rows line up with the unchanged ones, which are the base's."""
        own, start = side.source.syntax_at(line), self._stretch[self._base].start
        near = map(self._sides[self._base].source.syntax_at, (start, max(start - 1, 0)))
        return (
            next((table for table in near if isinstance(table, SourceTable)), own)
            if isinstance(own, SourceTable)
            else own
        )

    def _line(self, index: int, line: int | None, base_line: int | None = None) -> Line:
        side = self._sides[index]
        if line is None:
            removed = index != self._base and base_line is not None
            return Line(role="removed-line", gutter=[("-", "removed strong")]) if removed else Line()
        if index == self._base:
            changed = any(line in edits.touched for edits in self._edits.values())
            sign = (
                ("-" if side.role == "removed" else "~")
                if changed and (self._stacked or len(self._sides) == 2)
                else " "
            )
        else:
            origin = self._edits[index].origin
            changed = line in origin
            edited = changed and origin[line] is not None and side.role != "added"
            sign = "~" if edited else "+" if changed else " "
        label = side.label if line == self._stretch[index].start else " " * cells(side.label)
        words = self._words(index, line)
        return Line(
            with_spaces_shown(side.source.lines[line], words),
            [(start, end, f"{side.role}-word") for start, end in words],
            f"{side.role}-line" if changed else "",
            [(label, _label_role(side)), (f"{sign} ", f"{side.role} strong")],
            self._syntax(side, line),
            line,
        )
