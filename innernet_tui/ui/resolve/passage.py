"""A passage of the result as rows: one block, or all the blocks from a choice's first region to its last."""

from collections.abc import Callable, Sequence

from typing_extensions import override

from innernet_tui.text.merge.regions import REMOVED_AND_EDITED
from innernet_tui.ui.kit.documents.document import Document, Lines, Path, Stack
from innernet_tui.ui.resolve.alternatives import Setting, small_edit_lines
from innernet_tui.ui.resolve.block_lines import BlockLines, fits_inline
from innernet_tui.ui.resolve.conflict import Choice, RegionChoice, ResultBlock, Sides, block_of, clashing_runs, joined
from innernet_tui.ui.resolve.resolver import Resolver

_NEAR = 100  # characters; regions with no more between them read better as one pair of texts


class Passage(Document):
    """A child for each block of `span`. `plain` draws a block, by its index, that has nothing to decide.

    `setting` gives what the lines of a block need, by its index.
    """

    def __init__(
        self, resolver: Resolver, span: range, plain: Callable[[int], Document], setting: Callable[[int], Setting]
    ) -> None:
        self._span, self._plain, self._setting = span, plain, setting
        self._blocks, self._at = resolver.blocks[span.start : span.stop], resolver.at
        self._rewrite = resolver.rewrite_in(span)
        self._small_edit = resolver.small_edit if self._at.block in span else None
        self._number = resolver.part.choice_number if resolver.part and self._at.block in span else 0
        self._runs = {run.start: run for run in clashing_runs(self._blocks)}
        self._drawn_with_a_run = {index for run in self._runs.values() for index in run[1:]}
        self._built: dict[int, Document] = {}

    @override
    def __len__(self) -> int:
        return len(self._blocks)

    @override
    def child(self, index: int) -> Document:
        if index not in self._built:
            self._built[index] = self._build(index)
        return self._built[index]

    def focus(self) -> tuple[Path, int]:
        """The row and the offset at which the current region starts."""
        if self._rewrite and self._small_edit:
            return (0, 0, 1 + self._rewrite.edits.index(self._small_edit)), 0
        index = self._at.block - self._span.start
        index = next((run.start for run in self._runs.values() if index in run), index)
        child = self.child(index)
        row, offset = child.focus if isinstance(child, BlockLines) else (0, 0)
        return (index, row), offset

    def choice(self) -> Document | None:
        """What has to be in view for the current choice to be made."""
        if self._rewrite or len(self._runs) > 1:
            return self
        child = self.child(self.focus()[0][0])
        return child.choice if isinstance(child, BlockLines) else None

    def _build(self, index: int) -> Document:
        block, setting = self._blocks[index], self._setting(self._span[index])
        if self._rewrite:
            rows = self._as_rewritten(index, setting)
            return rows if index else Stack([self._small_edits(setting.labels), rows])
        if index in self._drawn_with_a_run:
            return Lines()
        if index in self._runs and block.role == "text":
            run = self._runs[index]
            block = _fused(self._blocks[run.start : run.stop])
            if len(self._runs) > 1:
                place = f" · place {list(self._runs).index(index) + 1:,} of {len(self._runs):,} in this choice"
                is_followed = self._at.block - self._span.start in run  # the sides' pane stays at that place
                setting = setting._replace(is_shown_above=setting.is_shown_above and is_followed, place=place)
        elif not any(part.choice_number for part in block.parts):
            return self._plain(self._span[index])
        continues = self._runs.get(index, [index])[-1] < len(self) - 1
        return BlockLines(block, self._current_in(block, index), setting, continues=continues)

    def _current_in(self, block: ResultBlock, index: int) -> int | None:
        if self._number:
            return next((n for n, part in enumerate(block.parts) if part.choice_number == self._number), None)
        if self._span[index] != self._at.block:
            return None
        wanted = self._blocks[index].parts[self._at.part]
        return next((n for n, part in enumerate(block.parts) if part is wanted), None)

    def _small_edits(self, labels: Sides) -> Document:
        """A guard's reason is more than that the sides differ, so it is still given."""
        assert self._rewrite is not None
        reasons = dict.fromkeys(part.why for block in self._blocks for part in block.parts if part.undecided)
        warnings = [why for why in reasons if why and why != REMOVED_AND_EDITED and not why.startswith("both changed")]
        return Lines(small_edit_lines(self._rewrite, dict(self._blocks[0].fates), self._small_edit, labels, warnings))

    def _as_rewritten(self, index: int, setting: Setting) -> Document:
        assert self._rewrite is not None
        block = self._blocks[index]
        if not any(part.undecided for part in block.parts):
            return self._plain(self._span[index])
        choice: Choice = self._rewrite.side if block.parts[0].typed is None else "typed"
        parts = tuple(part._replace(choice=choice) if part.undecided else part for part in block.parts)
        return BlockLines(block._replace(parts=parts), None, setting, has_notes=False)


def _fused(blocks: Sequence[ResultBlock]) -> ResultBlock:
    """The blocks as one, in which a choice's regions that stand close together are one pair of texts.

    Otherwise two versions of a paragraph would be shown by turns, a sentence of each.
    """
    parts: list[RegionChoice] = []
    last = None  # the index in `parts` of the last undecided one
    for part in (part for block in blocks for part in block.parts):
        if part.undecided and last is not None and _belong_together(parts[last], parts[last + 1 :], part):
            between = Sides(*["".join([other.text for other in parts[last + 1 :]])] * 3)
            parts[last:] = [parts[last]._replace(options=joined([parts[last].options, between, part.options]))]
            continue
        last = len(parts) if part.undecided else last
        parts.append(part)
    return block_of(parts)


def _belong_together(first: RegionChoice, between: list[RegionChoice], second: RegionChoice) -> bool:
    is_one_choice = first.choice_number and first.choice_number == second.choice_number
    is_near = sum(len(part.text) for part in between) <= _NEAR
    return bool(is_one_choice) and is_near and not (fits_inline(first) and fits_inline(second))
