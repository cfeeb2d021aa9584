"""The live result and its pane: the merged text, which side each word came from, and what is still to decide."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, chain, islice

from textual.geometry import Region
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.document import Collapsing, Unchanged, spots_to_read
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.documents.document import Document, Lines, Path, Spot, Stack, walk
from innernet_tui.ui.kit.documents.lines import Line, Piece, styled
from innernet_tui.ui.kit.documents.paint import height_of
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.preview.framed_view import TitledPane
from innernet_tui.ui.resolve.block_lines import BlockLines, verdict
from innernet_tui.ui.resolve.conflict import RegionChoice, Sides
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.resolve.resolver import Resolver

_NAME_CELLS = 30
_PLAIN: list[Piece] = [("  ", "")]
_MARGINS = 4  # cells: the frame, the marker and the scroll bar


class ResultDocument(Document):
    """A child for each of the resolver's blocks. `source` is the fork point's text."""

    def __init__(self, resolver: Resolver, source: Source, collapsing: Collapsing) -> None:
        self.blocks, self._at, self._removes = resolver.blocks, resolver.at, resolver.removes
        self._conflict, self._source, self._collapsing = resolver.conflict, source, collapsing
        self._labels = Sides(*(crop(label, _NAME_CELLS) for label in resolver.conflict.labels))
        self._starts = [0, *accumulate(b.raw.base.count("\n") * (b.role != "name") for b in self.blocks)]
        self._built: dict[int, Document] = {}

    @override
    def __len__(self) -> int:
        return len(self.blocks)

    @override
    def child(self, index: int) -> Document:
        if index not in self._built:
            self._built[index] = self._build(index)
        return self._built[index]

    def focus(self) -> Spot:
        """Where the current region starts."""
        child = self.child(self._at.block) if self.blocks else None
        row, offset = child.focus if isinstance(child, BlockLines) else (0, 0)
        return Spot((self._at.block, row), 0, offset)

    def choice(self) -> Document | None:
        """The sides to choose from in the current region, where they stand one above the other."""
        child = self.child(self._at.block) if self.blocks else None
        return child.choice if isinstance(child, BlockLines) else None

    def _build(self, index: int) -> Document:
        block, start = self.blocks[index], self._starts[index]
        current = self._at.part if index == self._at.block else None
        if block.unchanged:
            first, last = index == 0, index == len(self) - 1
            lines = range(start, len(self._source.lines) if last else self._starts[index + 1])
            return Unchanged(self._source, lines, self._context, self._collapsing, first=first, last=last)
        if block.role == "page" and (block.parts[0].undecided or self._removes) and block.parts[0].typed is None:
            return Lines(self._removal(block.parts[0]))
        rows = BlockLines(block, current, self._labels, partial(self._source.syntaxes, start))
        return Stack([styled(("  the page's name", "muted")), rows, Line()]) if block.role == "name" else rows

    def _context(self, number: int) -> Line:
        return Line(self._source.lines[number], (), "muted", _PLAIN, self._source.syntax_at(number), number)

    def _removal(self, part: RegionChoice) -> Iterator[Line]:
        kept, gone = ("branch", "trunk") if self._conflict.trunk is None else ("trunk", "branch")
        keeper, remover = getattr(self._labels, kept), getattr(self._labels, gone)
        if self._removes:
            yield styled(
                ("The page is removed.", "strong"),
                f" What {keeper} changed, shown above, goes with it.",
                role="removed-line",
                gutter=[("- ", "removed strong")],
            )
            return
        yield styled(f"The page was {part.why}.", gutter=[("! ", "conflict")])
        for side, role, outcome in (
            (keeper, kept, " to keep it, with the change shown above."),
            (remover, gone, " to remove it, and lose that change."),
        ):
            yield styled(("Take ", "muted"), (side, f"{role} strong"), (outcome, "muted"), gutter=_PLAIN)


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
    if resolver.undecided:
        return f"{count(resolver.choices_left, 'region')} to decide", "error bold"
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
