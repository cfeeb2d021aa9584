"""The pane that shows a conflict's result."""

from collections.abc import Callable
from itertools import chain, islice

from textual.geometry import Region
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.collapsed import Collapsing
from innernet_tui.ui.diff.unread_spots import spots_to_read
from innernet_tui.ui.kit.documents.document import Path, Spot, walk
from innernet_tui.ui.kit.documents.paint import height_of
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.resolve.block_lines import verdict
from innernet_tui.ui.resolve.conflict import Sides
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.resolve.result import ResultDocument
from innernet_tui.ui.resolve.titled_pane import TitledPane

_MARGINS = 4  # cells: the frame, the marker and the scroll bar


class ResultPane(TitledPane):
    def __init__(self, collapsing: Collapsing, picked: Callable[[int], None]) -> None:
        """`picked` hears of a block that was clicked."""
        super().__init__(classes="result")
        self._collapsing, self._picked = collapsing, picked
        self._shown: tuple[OpenConflict | None, set[tuple[Sides, Path, int]]] = (None, set())

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        self._note_what_shows()
        return strips

    def read_on(self, case: OpenConflict) -> bool:
        """Go to the first of the branch's words that has not been on screen. False if there is none.

        A block in which someone took a side, as `T` does for them all, counts as seen.
        """
        self._note_what_shows()
        port, shown = self._ready(), self._shown[1]
        for index, block in enumerate(case.resolver.blocks if self.display else ()):
            if block.touched or block.raw.branch == block.raw.base:
                continue
            for spot in chain([Spot((index,))], spots_to_read(self.document, (index,))):
                path, wrapped_row = port.place(spot)
                if (block.raw, path[1:], wrapped_row) not in shown:
                    shown.add((block.raw, path[1:], wrapped_row))
                    if case.resolver.at.block != index and case.resolver.go_to_block(index):
                        self.show_case(case, keep=True)
                        self._ready()  # makes the jump that showing it asked for, so that this one comes last
                    self.put_near_top(spot)
                    return True
        return False

    def _note_what_shows(self) -> None:
        """A row is known by its block's three texts, because a block's index changes when another is edited."""
        case, shown = self._shown
        if case and isinstance(self.document, ResultDocument):
            shown.update(
                (self.document.blocks[row.path[0]].raw, row.path[1:], row.offset) for row in self._ready().rows()
            )

    @override
    def clicked(self, path: Path) -> None:
        self._picked(path[0])

    def choice_rows(self) -> int:
        """How tall the current region's open choice is, as far as the screen could show it."""
        choice = self.document.choice() if isinstance(self.document, ResultDocument) else None
        width, height = self.app.size
        rows = islice(walk(choice), height) if choice else ()
        return sum(height_of(row, width - _MARGINS) for _, row in rows)

    def show_case(self, case: OpenConflict, *, keep: bool) -> None:
        document = ResultDocument(case.resolver, case.source, self._collapsing)
        self.show(document, keep_place=keep)
        if case is not self._shown[0]:
            self._shown = (case, set())
        if case.resolver.part:
            self.mark((case.resolver.at.block,))
            self.reveal(document.focus())
        labels = case.conflict.labels
        legend = [
            (Name(labels.trunk), "primary italic underline"),
            (" · ", "muted"),
            (Name(labels.branch), "accent bold underline"),
        ]
        self.set_titles([("result", "bold"), (" · ", "muted"), _state(case)], [*_progress(case), *legend])


def _state(case: OpenConflict) -> Piece:
    resolver = case.resolver
    if left := len(resolver.undecided):
        return f"{count(left, 'region')} to decide", "error bold"
    if any(block.touched for block in resolver.blocks):
        return "ready to accept", "success bold"
    if resolver.part and resolver.part.state == "proposed":
        return verdict(resolver.part, case.conflict.labels)[0], "success"
    if resolver.contested:
        return "proposal ready", "success"
    return "proposal: the edits are in different places", "success"


def _progress(case: OpenConflict) -> StyledText:
    places = case.resolver.places()
    if len(places) < 2 or case.resolver.at not in places:
        return []
    place = f" region {places.index(case.resolver.at) + 1:,} of {len(places):,} "
    return [("[", "primary bold"), (place, "muted"), ("]", "primary bold"), (" · ", "muted")]
