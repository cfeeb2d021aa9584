"""The live result: the merged text, which side each word came from, and what is still to decide."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate

from typing_extensions import override

from innernet_tui.ui.diff.collapsed import Collapsing, Unchanged
from innernet_tui.ui.kit.cells import crop
from innernet_tui.ui.kit.documents.document import Document, Lines, Spot, Stack
from innernet_tui.ui.kit.documents.lines import Line, Piece, styled
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.resolve.block_lines import BlockLines
from innernet_tui.ui.resolve.blocks import RegionChoice
from innernet_tui.ui.resolve.conflict import Sides
from innernet_tui.ui.resolve.resolver import Resolver

_NAME_CELLS = 30
_PLAIN: list[Piece] = [("  ", "")]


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
        yield styled(
            ("Take ", "muted"),
            (keeper, f"{kept} strong"),
            (" to keep it, with the change shown above.", "muted"),
            gutter=_PLAIN,
        )
        yield styled(
            ("Take ", "muted"),
            (remover, f"{gone} strong"),
            (" to remove it, and lose that change.", "muted"),
            gutter=_PLAIN,
        )
