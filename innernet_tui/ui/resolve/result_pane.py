"""The live result and its pane: the merged text, which side each word came from, and what is still to decide."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from enum import Enum, auto
from functools import partial
from itertools import accumulate, chain, islice

from textual.geometry import Region
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.document import Collapsing, Unchanged
from innernet_tui.ui.diff.unread import spots_to_read
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.documents.document import Document, Lines, Path, Spot, Stack, walk
from innernet_tui.ui.kit.documents.lines import Line, Piece, styled
from innernet_tui.ui.kit.documents.paint import height_of
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.preview.framed_view import TitledPane
from innernet_tui.ui.resolve.alternatives import PaneSize, Setting
from innernet_tui.ui.resolve.block_lines import BlockLines, verdict
from innernet_tui.ui.resolve.conflict import RegionChoice, Sides
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.resolve.passage import Passage
from innernet_tui.ui.resolve.resolver import Resolver

_NAME_CELLS = 30
_PLAIN: list[Piece] = [("  ", "")]
_MARGINS = 4  # cells: the frame, the marker and the scroll bar

_ShownRow = tuple[Sides, Path, int]


class Above(Enum):
    """How much of the current region the sides' pane has in view."""

    NOT_BOTH_SIDES = auto()
    ITS_START = auto()
    ALL = auto()


class ResultDocument(Document):
    """A child for each `Passage`, which has one for each of its blocks. `source` is the fork point's text.

    What the sides' pane shows just `above` is not shown again.
    """

    def __init__(
        self,
        resolver: Resolver,
        source: Source,
        collapsing: Collapsing,
        room: PaneSize | None = None,
        above: Above = Above.NOT_BOTH_SIDES,
        credits: Mapping[str, str] | None = None,
    ) -> None:
        self._credits = credits or {}
        self._resolver = copy(resolver)  # rows are built later, and must be those of this state
        self.blocks, self._at, self._removes = resolver.blocks, resolver.at, resolver.removes
        self._conflict, self._source, self._collapsing = resolver.conflict, source, collapsing
        self._room, self._is_shown_above = room or PaneSize(), above != Above.NOT_BOTH_SIDES and collapsing.collapsed
        self._labels = Sides(*(crop(label, _NAME_CELLS) for label in resolver.conflict.labels))
        self._starts = [0, *accumulate(b.raw.base.count("\n") * (b.role != "name") for b in self.blocks)]
        inner = {index for span in resolver.spans for index in span[1:]}
        self._firsts = [index for index in range(len(self.blocks) + 1) if index not in inner]
        self._built: dict[int, Passage] = {}

    @override
    def __len__(self) -> int:
        return len(self._firsts) - 1

    @override
    def child(self, index: int) -> Passage:
        if index not in self._built:
            span = range(self._firsts[index], self._firsts[index + 1])
            self._built[index] = Passage(self._resolver, span, self._build, self._setting)
        return self._built[index]

    def path_of_block(self, block: int) -> Path:
        passage = bisect_right(self._firsts, block) - 1
        return passage, block - self._firsts[passage]

    def block_at(self, path: Path) -> int:
        return self._firsts[path[0]] + path[1]

    def current(self) -> Path:
        """The current choice, or else the current block."""
        path = self.path_of_block(self._at.block)
        return path[:1] if len(self._resolver.span) > 1 else path

    def focus(self) -> Spot:
        """Where the current region starts."""
        passage = self.current()[0]
        path, offset = self.child(passage).focus()
        return Spot((passage, *path), 0, offset)

    def choice(self) -> Document | None:
        """What has to be in view for the current choice to be made."""
        return self.child(self.current()[0]).choice() if self.blocks else None

    def leaves_out(self, index: int) -> bool:
        """Whether a block is the current one, of some length, and one side's work, which stands just above."""
        block = self.blocks[index]
        if not self._is_shown_above or index != self._at.block or block.touched or block.role != "text":
            return False
        is_one_sided = len(set(block.raw)) == 2 and not any(part.contested for part in block.parts)
        return is_one_sided and self._room.rows_for(block.text.strip()) > 1

    def _setting(self, index: int) -> Setting:
        is_shown_above = self._is_shown_above and self.blocks[index].role == "text"
        return Setting(
            self._labels,
            partial(self._source.syntaxes, self._starts[index]),
            self._room,
            self._credits,
            is_shown_above,
            self._collapsing.collapsed,
        )

    def _build(self, index: int) -> Document:
        block, start = self.blocks[index], self._starts[index]
        current = self._at.part if index == self._at.block else None
        if block.unchanged:
            first, last = index == 0, index == len(self.blocks) - 1
            lines = range(start, len(self._source.lines) if last else self._starts[index + 1])
            return Unchanged(self._source, lines, self._context, self._collapsing, first=first, last=last)
        if block.role == "page" and (block.parts[0].undecided or self._removes) and block.parts[0].typed is None:
            return Lines(self._removal(block.parts[0]))
        if self.leaves_out(index):
            note = f"{verdict(block.parts[self._at.part], self._labels)[0]}, as shown above"
            return Lines([styled((note, "note"), gutter=[("~ ", "modified strong")])])
        rows = BlockLines(block, current, self._setting(index))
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
        self._case: OpenConflict | None = None
        self._room = PaneSize()
        self._rows_shown: set[_ShownRow] = set()
        self._blocks_shown_above: set[Sides] = set()
        self.has_more_to_read = False  # as of the last drawing, since only that knows what fits

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        self._note_what_shows()
        if self.has_more_to_read != self._find_more_to_read():
            self.has_more_to_read = not self.has_more_to_read
            self.call_later(self.screen.refresh_bindings)
        return strips

    def read_on(self, case: OpenConflict) -> bool:
        """Go to the first of the branch's words that has not been on screen. False if there is none."""
        self._note_what_shows()
        for index in self._blocks_to_read(case):
            if self._result.leaves_out(index):
                self.show_case(case, keep=True)
            if unread := self._first_unread_in(index):
                spot, row = unread
                self._rows_shown.add(row)
                if case.resolver.at.block != index and case.resolver.go_to_block(index):
                    self.show_case(case, keep=True)
                    self._ready()  # makes the jump that showing it asked for, so that this one comes last
                self.put_near_top(spot)
                return True
        return False

    def _find_more_to_read(self) -> bool:
        """Whether `read_on` would go anywhere. A block that is left out has had none of its rows shown."""
        blocks = self._blocks_to_read(self._case) if self._case and not self._case.resolver.undecided else ()
        return any(self._result.leaves_out(index) or self._first_unread_in(index) for index in blocks)

    def _blocks_to_read(self, case: OpenConflict) -> Iterator[int]:
        """A block in which someone took a side, as `T` does for them all, counts as seen."""
        for index, block in enumerate(self._result.blocks if self.display and case is self._case else ()):
            if not (block.touched or block.raw.branch == block.raw.base or block.raw in self._blocks_shown_above):
                yield index

    def _first_unread_in(self, index: int) -> tuple[Spot, _ShownRow] | None:
        first = self._result.path_of_block(index)
        for spot in chain([Spot(first)], spots_to_read(self.document, first)):
            path, wrapped_row = self._ready().place(spot)
            row = (self._result.blocks[index].raw, path[2:], wrapped_row)
            if row not in self._rows_shown:
                return spot, row
        return None

    @property
    def _result(self) -> ResultDocument:
        assert isinstance(self.document, ResultDocument)
        return self.document

    def _note_what_shows(self) -> None:
        """A row is known by its block's three texts, because a block's index changes when another is edited."""
        for row in self._ready().rows() if self._case else ():
            index = self._result.block_at(row.path)
            if not self._result.leaves_out(index):
                self._rows_shown.add((self._result.blocks[index].raw, row.path[2:], row.offset))

    @override
    def clicked(self, path: Path) -> None:
        self._picked(self._result.block_at(path))

    def choice_rows(self) -> int:
        """How tall the current region's open choice is, as far as the screen could show it."""
        choice = self.document.choice() if isinstance(self.document, ResultDocument) else None
        width, height = self.app.size
        rows = islice(walk(choice), height) if choice else ()
        return sum(height_of(row, width - _MARGINS) for _, row in rows)

    def show_case(
        self, case: OpenConflict, *, keep: bool, room: PaneSize | None = None, above: Above = Above.NOT_BOTH_SIDES
    ) -> None:
        self._room = room or self._room
        credits = case.versions.credits if above == Above.NOT_BOTH_SIDES else {}
        document = ResultDocument(case.resolver, case.source, self._collapsing, self._room, above, credits)
        self.show(document, keep_place=keep)
        if case is not self._case:
            self._case, self._rows_shown, self._blocks_shown_above = case, set(), set()
        if case.resolver.part:
            if above == Above.ALL and document.leaves_out(case.resolver.at.block):
                self._blocks_shown_above.add(document.blocks[case.resolver.at.block].raw)
            self.mark(document.current())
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
        return f"{count(resolver.choices_left, 'choice')} to make", "error bold"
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
