"""The whole page as text for an outside editor, and that editor's changes laid back onto the blocks."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from innernet_tui.errors import InvalidInput
from innernet_tui.text.diff import hunks, split_lines
from innernet_tui.text.merge import markers
from innernet_tui.ui.resolve.conflict import RegionChoice, ResultBlock, Sides, by_line, compacted, merged

EDITED_CLASH = "you left its markers in"


class Marked:
    """`text` is the blocks' result, with conflict markers round each undecided part."""

    def __init__(self, blocks: Sequence[ResultBlock], labels: Sides) -> None:
        self._blocks = by_line(blocks)
        order = (labels.trunk, labels.base, labels.branch)
        pieces = [_pieces(block) for block in self._blocks]
        self._size = markers.render([piece for own in pieces for piece in own], order)[1]
        self._texts = [
            block.raw.base if block.unchanged else markers.render(own, order, size=self._size)[0]
            for block, own in zip(self._blocks, pieces, strict=True)
        ]
        self.text = "".join(self._texts)

    def rewritten(self, text: str) -> tuple[ResultBlock, ...]:
        """Blocks that the editor left alone stay as they are. Raises `InvalidInput` for broken markers."""
        whole = markers.parse(text, self._size)
        try:
            blocks = self._patched(split_lines(text))
            pieces = [piece for block in blocks for piece in _pieces(block)]
            if markers.whole_lines(pieces) == markers.whole_lines(whole):
                return compacted(blocks)
        except InvalidInput:  # markers were moved across lines that did not change
            pass
        return (_typed(self._blocks, whole),)

    def _patched(self, new: list[str]) -> list[ResultBlock]:
        lines = [split_lines(text) for text in self._texts]
        edges = [0, *accumulate(map(len, lines))]
        spans: list[list[int]] = []  # first block, end block, and the shift in lines before and after
        shift = 0
        for hunk in hunks([line for own in lines for line in own], new):
            first = min(bisect_right(edges, hunk.a_start) - 1, len(lines))
            end = max(bisect_left(edges, hunk.a_end), first)
            before, shift = shift, hunk.b_end - hunk.a_end
            if spans and first < spans[-1][1]:
                spans[-1][1], spans[-1][3] = end, shift
            else:
                spans.append([first, end, before, shift])
        blocks = list(self._blocks)
        for first, end, before, after in reversed(spans):
            text = "".join(new[edges[first] + before : edges[end] + after])
            blocks[first:end] = [_typed(self._blocks[first:end], markers.parse(text, self._size))]
        return blocks


def _pieces(block: ResultBlock) -> list[str | markers.Clash]:
    if block.role == "page":
        return [block.draft()]
    pieces: list[str | markers.Clash] = []
    for part in block.parts:
        base, trunk, branch = part.options
        if not part.undecided:
            pieces.append(part.text)
        elif part.typed is None:
            pieces.append(markers.Clash(trunk, base, branch))
        else:  # what was typed before the page moved, and then the sides as they are now
            pieces += [part.typed, markers.Clash(trunk, base, branch)]
    return pieces


def _typed(blocks: Sequence[ResultBlock], pieces: Sequence[str | markers.Clash]) -> ResultBlock:
    if all(isinstance(piece, str) for piece in pieces):
        return with_text(blocks, "".join(map(str, pieces)))
    parts = tuple(
        RegionChoice("conflict", Sides("", "", ""), choice="typed", typed=piece)
        if isinstance(piece, str)
        else RegionChoice("conflict", Sides(piece.base, piece.trunk, piece.branch), why=EDITED_CLASH)
        for piece in pieces
    )
    return merged(blocks)._replace(parts=parts)


def with_text(blocks: Sequence[ResultBlock], text: str) -> ResultBlock:
    """The blocks as someone typed them."""
    whole = merged(blocks)
    return whole._replace(parts=(whole.parts[0]._replace(choice="typed", typed=text),))
