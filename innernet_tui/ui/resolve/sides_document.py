"""A conflict's three versions. Only a passage that both sides changed needs all three."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.text.merge.rewrites import are_alike
from innernet_tui.ui.diff.changed_lines import RedlineStretch, Stretch, StretchDocument
from innernet_tui.ui.diff.document import Collapsing, DiffDocument, Versions
from innernet_tui.ui.diff.row_styles import DiffLayout
from innernet_tui.ui.kit.documents.document import Document, Spot, Stack, walk
from innernet_tui.ui.kit.documents.lines import Line, Piece, Row, styled
from innernet_tui.ui.kit.documents.paint import height_of
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.resolve.alternatives import PaneSize, abridged

_TRUNK, _BASE, _BRANCH = range(3)  # the order of the columns
_MARGIN: list[Piece] = [("  ", "")]


class _Shown(NamedTuple):
    """How a stretch is drawn. `columns` are those of the three that `rows` has, under the same line numbers."""

    rows: StretchDocument
    columns: Sequence[int]
    caption: Line | None = None


class SidesDocument(DiffDocument):
    """`room` is the pane's. In it, stacked sides are abridged so that one does not push another out of view."""

    def __init__(self, versions: Versions, *, layout: DiffLayout, collapsing: Collapsing, room: PaneSize) -> None:
        super().__init__(versions, layout=layout, collapsing=collapsing)
        self._room = room
        self._shown: dict[tuple[int, bool], _Shown] = {}

    @override
    def child(self, index: int) -> Document:
        if not index % 2:
            return super().child(index)
        shown = self._show(index // 2)
        return Stack([shown.caption or Stack(), shown.rows])

    @override
    def spots(self, change: int) -> Iterator[Spot]:
        return (spot._replace(path=(2 * change + 1, 1, *spot.path)) for spot in self._show(change).rows.spots())

    @override
    def spot_of(self, side: int, line: int, offset: int) -> Spot:
        change = self.change_at(side, line)
        rows, columns, _ = self._show(change)
        if side not in columns or isinstance(rows, RedlineStretch):
            return next(self.spots(change))
        spot = rows.spot_of(columns.index(side), line, offset)
        return spot._replace(path=(2 * change + 1, 1, *spot.path))

    def fits(self, change: int) -> bool:
        """Whether the pane can show all of a change at once."""
        return self._fits(self.child(2 * change + 1))

    def _fits(self, document: Document) -> bool:
        rows = islice(walk(document), max(self._room.rows, 0) + 1)
        return sum(height_of(row, self._room.cells) for _, row in rows) <= self._room.rows

    @override
    def _context(self, number: int) -> Row:
        source = self._base.source
        return Line(source.lines[number], (), "muted", _MARGIN, source.syntax_at(number), number)

    def _show(self, change: int) -> _Shown:
        key = change, self._collapsing.collapsed
        if key not in self._shown:
            self._shown[key] = self._build(change)
        return self._shown[key]

    def _build(self, change: int) -> _Shown:
        stretch, sides = self._versions.stretches[change], self._versions.sides
        if any(line in stretch[column] for column, line in self._versions.below):
            return _Shown(self._change(change), range(3))  # a thread may be on any of the three
        texts = [self._text(column, stretch) for column in range(3)]
        trunk, base, branch = texts
        if trunk == branch:
            return self._one_sided(stretch, _BRANCH, ("both made this change", "note muted"))
        if base in (trunk, branch):
            column = _TRUNK if branch == base else _BRANCH
            name = (sides[column].name, f"note {sides[column].role}")
            return self._one_sided(stretch, column, ("only ", "note muted"), name, (" changed this", "note muted"))
        columns, caption = [_TRUNK, _BASE, _BRANCH], None
        if self._collapsing.collapsed and are_alike(base, trunk, branch):
            columns = [_TRUNK, _BRANCH]
            caption = styled(
                ("the sides are much alike, so they are shown against each other", "note muted"), gutter=_MARGIN
            )
        is_stacked, compared_with = self._layout == "stacked", len(columns) - 2
        shown = [self._sides[column] for column in columns]
        lines = tuple(stretch[column] for column in columns)
        rows = StretchDocument(shown, compared_with, lines, stacked=is_stacked, below={})
        may_abridge = is_stacked and self._collapsing.collapsed
        if not may_abridge or self._fits(Stack([caption or Stack(), rows])):
            return _Shown(rows, columns, caption)
        short = abridged([texts[column] for column in columns], compared_with)
        shown = [
            side._replace(source=Source(text, side.source.language)) for side, text in zip(shown, short, strict=True)
        ]
        lines = tuple(range(len(side.source.lines)) for side in shown)
        if short == [texts[column] for column in columns]:
            return _Shown(rows, columns, caption)
        return _Shown(StretchDocument(shown, compared_with, lines, stacked=True, below={}), (), caption)

    def _text(self, column: int, stretch: Stretch) -> str:
        lines = self._sides[column].source.lines[stretch[column].start : stretch[column].stop]
        return "".join([f"{line}\n" for line in lines])

    def _one_sided(self, stretch: Stretch, column: int, *caption: Piece) -> _Shown:
        sides = [self._versions.sides[_BASE], self._versions.sides[column]]
        rows = RedlineStretch(sides, (stretch[_BASE], stretch[column]), {})
        return _Shown(rows, (_BASE, column), styled(*caption, gutter=_MARGIN))
