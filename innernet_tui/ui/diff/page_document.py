"""One page's diff on screen: its entries, and between them what is collapsed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.text.page_diff import PageDiff
from innernet_tui.text.page_diff.differences import Difference
from innernet_tui.text.page_diff.outline import Entry, outline
from innernet_tui.text.page_diff.rows import Row as DiffRow
from innernet_tui.text.page_diff.rows import (
    entry_rows,
    heading_text,
    open_rows,
    place_rows,
    repeat_rows,
    row_above,
    unchanged_rows,
)
from innernet_tui.text.plurals import count
from innernet_tui.text.sentences import unwrapped
from innernet_tui.ui.diff.document import ChangesDocument, Collapsing
from innernet_tui.ui.diff.row_styles import STEPPED_ROWS, DiffLayout, RowStyler, marks_a_word
from innernet_tui.ui.diff.unread import spots_to_read
from innernet_tui.ui.kit.documents.document import Document, Lines, Spot, Stack, walk
from innernet_tui.ui.kit.documents.lines import Row, cells_of, styled
from innernet_tui.ui.kit.documents.query import Query

_AROUND = 12  # words; most sentences are then whole
_SHORT_GAP = 3, 200  # lines with text and characters; so little takes no more room than saying that it is there


class Annotation(NamedTuple):
    """Rows that go under a line of the old or the new text. They repeat their `quote` if it is not in view there."""

    is_old: bool
    line: int
    quote: str
    document: Callable[[bool], Document]


class ShownPage(NamedTuple):
    """A page's diff, with what a review puts `above` it and in it."""

    diff: PageDiff
    entries: Sequence[Entry]
    above: Sequence[Document] = ()
    annotations: Sequence[Annotation] = ()

    @classmethod
    def of(cls, diff: PageDiff, known: Collection[Hashable] = ()) -> "ShownPage":
        return cls(diff, list(outline(diff, known)))


class Collapsible(Document):
    """Rows that open onto more: all together, or by themselves on a click or when a search finds something there."""

    def __init__(
        self,
        closed: Callable[[], Document],
        opened: Callable[[], Document],
        text: Callable[[], str],
        collapsing: Collapsing,
    ) -> None:
        self._builders, self._text, self._collapsing = (closed, opened), text, collapsing
        self._built: dict[bool, Document] = {}
        self._is_opened = False

    @property
    def _is_open(self) -> bool:
        return self._is_opened or not self._collapsing.collapsed

    @property
    def _rows(self) -> Document:
        if self._is_open not in self._built:
            self._built[self._is_open] = self._builders[self._is_open]()
        return self._built[self._is_open]

    @override
    def __len__(self) -> int:
        return len(self._rows)

    @override
    def child(self, index: int) -> Document | Row:
        return self._rows.child(index)

    @override
    def expose(self, query: Query) -> bool:
        is_in_view = any(query.is_in(cell.text) for _, row in walk(self._rows) for cell in cells_of(row))
        if not is_in_view and query.is_in(unwrapped(self._text())):
            self._open()
        return True

    @override
    def activate(self) -> bool:
        return self._open()

    def _open(self) -> bool:
        was_closed = not self._is_open
        self._is_opened |= was_closed
        self._collapsing.openings += was_closed
        return was_closed


class _EntryRows(Collapsible):
    """A click picks it, and so does not open it."""

    @override
    def activate(self) -> bool:
        return False


class PageDiffDocument(ChangesDocument):
    """Each entry is a change. What lies between two is a gap, which may hold differences that are told elsewhere."""

    def __init__(self, shown: ShownPage, layout: DiffLayout = "redline", collapsing: Collapsing | None = None) -> None:
        page, self._entries, self._above, annotations = shown
        self._page, self._collapsing = page, collapsing or Collapsing()
        self._styler = RowStyler(page, layout)
        self._children: dict[int, Document] = {}
        self._annotations: dict[int, list[Annotation]] = defaultdict(list)
        for annotation in sorted(annotations, key=lambda annotation: annotation.line):
            self._annotations[self._child_with(annotation)].append(annotation)

    @override
    def __len__(self) -> int:
        return 2 * len(self._entries) + 1

    @override
    def child(self, index: int) -> Document:
        if index not in self._children:
            self._children[index] = self._entry(index) if index % 2 else self._gap(index)
        return self._children[index]

    def spots_to_read(self, start: int = 0) -> Iterator[Spot]:
        """All that changed and what a review has put with it, from the child `start` on."""
        for index in range(start, len(self)):
            if index % 2:
                yield from spots_to_read(self, (index,))
            elif index in self._annotations or (index == 0 and self._above):
                gap = self.child(index)
                added = (part for part in range(len(gap)) if not isinstance(gap.child(part), Collapsible))
                yield from (spot for part in added for spot in spots_to_read(self, (index, part)))

    def spots(self, change: int) -> Iterator[Spot]:
        """An entry's marked words, or else its start."""
        (index,) = self.path_of_change(change)
        rows, spots = self.child(index), []
        for number in range(min(len(rows), STEPPED_ROWS)):
            row = rows.child(number)
            for cell, line in enumerate(() if isinstance(row, Document) else cells_of(row)):
                starts = (start for start, _, role in line.marks if marks_a_word(role))
                spots += [Spot((index, number), cell, start) for start in starts]
        starts_with_words = bool(spots) and spots[0].path == (index, 0)
        return iter(spots if starts_with_words else [Spot((index, 0)), *spots])

    def _child_with(self, annotation: Annotation) -> int:
        def lines(entry: Entry) -> range:
            return entry.difference.old_lines if annotation.is_old else entry.difference.new_lines

        index = bisect_right(self._entries, annotation.line, key=lambda entry: lines(entry).stop)
        is_in_entry = index < len(self._entries) and annotation.line in lines(self._entries[index])
        return 2 * index + is_in_entry

    def _entry(self, index: int) -> Document:
        entry = self._entries[index // 2]
        difference, annotations = entry.difference, self._annotations.get(index, [])

        def closed() -> Document:
            return self._annotated(list(entry_rows(entry, around=_AROUND)), difference, annotations)

        def opened() -> Document:
            rows = list(open_rows(difference))
            for repeat, note in zip((*entry.introduced, *entry.recalled), repeat_rows(entry, 0), strict=True):
                rows += [note, *place_rows(repeat)]
            return self._annotated(rows, difference, annotations)

        return _EntryRows(closed, opened, lambda: "\n".join(difference.texts), self._collapsing)

    def _annotated(self, rows: list[DiffRow], difference: Difference, annotations: list[Annotation]) -> Document:
        under: dict[int, list[Document]] = defaultdict(list)
        for is_old, line, quote, document in annotations:
            side = difference.old if is_old else difference.new
            near = [n for n, row in enumerate(rows) if row.unit and row.unit.side is side and row.unit.line <= line]
            changed = [step.unit.text for step in difference.steps if step.kind in ("added", "removed", "edited")]
            is_in_view = bool(near) and any(text in unwrapped(quote) or unwrapped(quote) in text for text in changed)
            under[near[-1] if near else len(rows) - 1].append(document(not is_in_view))
        return Stack(part for n, row in enumerate(rows) for part in (*self._styler.rows(row), *under.get(n, ())))

    def _gap(self, index: int) -> Document:
        page, entries = self._page, self._entries
        earlier = entries[index // 2 - 1] if index else None
        later = entries[index // 2] if index // 2 < len(entries) else None
        start = earlier.difference.new_lines.stop if earlier else page.compared.start
        lines = range(start, later.difference.new_lines.start if later else page.compared.stop)
        first = self._places[earlier.difference] + 1 if earlier else 0
        inside = page.differences[first : self._places[later.difference] if later else None]

        def text() -> str:
            return "\n".join([page.new.text_of(lines), *(difference.texts[0] for difference in inside)])

        closed, opened = (
            partial(self._closed_gap, lines, inside, earlier, later),
            partial(self._open_gap, lines, inside, earlier, later),
        )
        notes = [annotation.document(True) for annotation in self._annotations.get(index, ())]
        return Stack([*(() if index else self._above), Collapsible(closed, opened, text, self._collapsing), *notes])

    @cached_property
    def _places(self) -> dict[Difference, int]:
        return {difference: index for index, difference in enumerate(self._page.differences)}

    def _closed_gap(
        self, lines: range, inside: list[Difference], earlier: Entry | None, later: Entry | None
    ) -> Document:
        new, (most_lines, most_characters) = self._page.new, _SHORT_GAP
        is_short = not lines or new.offsets[lines.stop] - new.offsets[lines.start] <= most_characters
        if not lines or (
            is_short and not inside and sum(bool(new.lines[line].strip()) for line in lines) <= most_lines
        ):
            return self._open_gap(lines, [], earlier, later)
        label = f" {count(len(lines), 'more line' if inside else 'unchanged line')} "
        heading, above = None, None
        if later and later.has_news and not later.difference.is_form:
            heading, above = new.heading_above(later.difference.line), row_above(later.difference, lines.start)
        title = f" {heading_text(heading)} " if heading else ""
        rule = styled(("┄┄", "faint"), (label, "collapsed"), (title, "heading muted"), fill="┄")
        return Lines([rule, *(self._styler.rows(above) if above else ())])

    def _open_gap(self, lines: range, inside: list[Difference], earlier: Entry | None, later: Entry | None) -> Document:
        new = self._page.new
        rows: list[DiffRow] = []
        done = lines.start
        for difference in inside:
            rows += [*unchanged_rows(new, range(done, difference.line)), *open_rows(difference)]
            done = max(done, difference.end_line)
        rows += unchanged_rows(new, range(done, lines.stop))
        # The blank lines round an entry are its own, but are drawn here.
        is_apart_above = earlier is not None and earlier.difference.end_line < earlier.difference.new_lines.stop
        is_apart_below = later is not None and later.difference.line > later.difference.new_lines.start
        blank = [DiffRow(" ", [])]
        if rows:
            rows = blank * is_apart_above + rows + blank * is_apart_below
        elif earlier and later and (is_apart_above or is_apart_below):
            rows = blank
        return Stack(partial(self._lazily, row) for row in rows)

    def _lazily(self, row: DiffRow) -> Document:
        return Lines(self._styler.rows(row))
