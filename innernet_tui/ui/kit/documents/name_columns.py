"""Rows with their notes in a column, at whatever width there is when they are drawn."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from textual.widget import Widget
from typing_extensions import override

from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.documents.document import Document
from innernet_tui.ui.kit.documents.lines import Line, Piece, styled
from innernet_tui.ui.kit.frame.names import Name, name_pieces
from innernet_tui.ui.kit.frame.styled_text import width_of

_SPACING = 4  # cells: the gap before the notes, and the view's margins
_ENOUGH = 56  # cells for a name or for the notes, past which the rest may be cut for the other's sake


class NamedRow(NamedTuple):
    """`brief` is said in place of `notes` where there is little room."""

    lead: Piece
    name: str
    notes: Sequence[Piece] = ()
    brief: Sequence[Piece] = ()


class Table(Document):
    def __init__(self, rows: Sequence[NamedRow], view: Widget) -> None:
        self._rows, self._view = rows, view

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def _widths(self) -> list[int]:
        columns = zip(*(([lead], [(name, "")], notes, brief) for lead, name, notes, brief in self._rows), strict=True)
        return [max(map(width_of, column)) for column in columns]

    @override
    def child(self, index: int) -> Line:
        leads, names, notes, briefs = self._widths
        room = self._view.size.width - _SPACING - leads
        is_roomy = min(names, _ENOUGH) + min(notes, _ENOUGH) <= room
        column = min(names, max(room - (min(notes, _ENOUGH) if is_roomy else briefs), room // 2))
        row = self._rows[index]
        name = name_pieces(row.name, column) if isinstance(row.name, Name) else [(crop(row.name, column), "")]
        gap = " " * (column - width_of(name) + 2)
        return styled(row.lead, *name, gap, *(row.notes if is_roomy else row.brief), fill=" ")
