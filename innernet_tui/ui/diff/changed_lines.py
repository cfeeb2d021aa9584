"""One changed stretch of two or three texts, each side compared with the base alone."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, zip_longest
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.text.changed_words import (
    INVISIBLE,
    Range,
    by_line,
    changed_words,
    is_rewritten,
    is_wholly_new,
    pair_lines,
    replacements,
    with_spaces_shown,
)
from innernet_tui.text.diff import Hunk, gathered, hunks
from innernet_tui.ui.diff.row_styles import STEPPED_ROWS, STRUCK
from innernet_tui.ui.kit.cells import cells
from innernet_tui.ui.kit.documents.document import Document, Spot
from innernet_tui.ui.kit.documents.lines import Columns, Line, Piece, Row, Syntax
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.documents.syntax import SourceTable

_WHOLE_HUNK_LINES = 200  # a longer hunk has its words compared a row at a time
_MOST_LINES = 200  # a longer stretch is compared a pair of lines at a time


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
        for index in range(min(len(self._rows), STEPPED_ROWS)):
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
        # On a line that came or went as a whole, the gutter says it all.
        return [] if stands_alone and is_wholly_new(self._sides[side].source.lines[line], found) else found

    def _syntax(self, side: Side, line: int) -> Syntax:
        """A table's rows line up with the unchanged ones, which are the base's."""
        own, start = side.source.syntax_at(line), self._stretch[self._base].start
        near = map(self._sides[self._base].source.syntax_at, (start, max(start - 1, 0)))
        if not isinstance(own, SourceTable):
            return own
        return next((table for table in near if isinstance(table, SourceTable)), own)

    def _line(self, index: int, line: int | None, base_line: int | None = None) -> Line:
        side = self._sides[index]
        if line is None:
            removed = index != self._base and base_line is not None
            return Line(role="removed-line", gutter=[("-", "removed strong")]) if removed else Line()
        if index == self._base:
            changed = any(line in edits.touched for edits in self._edits.values())
            sign = " "
            if changed and (self._stacked or len(self._sides) == 2):
                sign = "-" if side.role == "removed" else "~"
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


class Edits:
    """What one side did to some lines of the base. Words are compared only when a line is shown."""

    def __init__(self, base: Sequence[str], side: Sequence[str], old: range, new: range) -> None:
        self._base, self._side = base, side
        self.partner: dict[int, int | None] = {}  # of each base line
        self.inserted: dict[int, list[int]] = {}  # by the base line that follows
        self.origin: dict[int, int | None] = {}  # of each line that the side wrote
        self.touched: set[int] = set()
        self._whole: dict[int, Hunk] = {}  # the hunks whose words are compared as a whole, by base line
        self._whole_new: dict[int, Hunk] = {}  # and by the side's line
        self._old: dict[int, list[Range]] = {}
        self._new: dict[int, list[Range]] = {}
        i, j = old.start, new.start
        for found in hunks(base[old.start : old.stop], side[new.start : new.stop]):
            hunk = Hunk(*(line + old.start for line in found[:2]), *(line + new.start for line in found[2:]))
            self.partner.update(zip(range(i, hunk.a_start), count(j)))
            self._add(hunk)
            i, j = hunk.a_end, hunk.b_end
        self.partner.update(zip(range(i, old.stop), count(j)))

    def _add(self, hunk: Hunk) -> None:
        old, new = self._base[hunk.a_start : hunk.a_end], self._side[hunk.b_start : hunk.b_end]
        self.touched.update(range(hunk.a_start, hunk.a_end))
        following = hunk.a_start
        for i, j in pair_lines(old, new):
            if j is not None:
                self.origin[hunk.b_start + j] = None if i is None else following
            if i is not None:
                self.partner[following] = None if j is None else hunk.b_start + j
                following += 1
            elif j is not None:
                self.inserted.setdefault(following, []).append(hunk.b_start + j)
        if old and new and len(old) + len(new) <= _WHOLE_HUNK_LINES:
            self._whole.update(dict.fromkeys(range(hunk.a_start, hunk.a_end), hunk))
            self._whole_new.update(dict.fromkeys(range(hunk.b_start, hunk.b_end), hunk))

    def _compare(self, hunk: Hunk) -> None:
        old, new = self._base[hunk.a_start : hunk.a_end], self._side[hunk.b_start : hunk.b_end]
        i, j = hunk.a_start, hunk.b_start
        texts = "\n".join(old), "\n".join(new)
        removed, added = words = changed_words(*texts)
        if all(map(is_rewritten, texts, words)):
            removed = added = []
        self._old.update(enumerate(by_line(old, removed), i))
        self._new.update(enumerate(by_line(new, added), j))
        # Beside changed words, spacing does not count. But it is marked in a line where nothing else changed.
        for line in range(hunk.a_start, hunk.a_end):
            partner = self.partner[line]
            if partner is None or self._old[line] or self._new.get(partner):
                continue
            if INVISIBLE.sub("", self._base[line]) == INVISIBLE.sub("", self._side[partner]):
                self._old[line], self._new[partner] = changed_words(self._base[line], self._side[partner])

    def removed(self, line: int) -> list[Range]:
        if line in self.touched and line not in self._old:
            if line in self._whole:
                self._compare(self._whole[line])
            elif (partner := self.partner[line]) is not None:
                self._compare(Hunk(line, line + 1, partner, partner + 1))
        return self._old.get(line, [])

    def added(self, line: int) -> list[Range]:
        origin = self._whole_new[line].a_start if line in self._whole_new else self.origin.get(line)
        if origin is not None:
            self.removed(origin)
        return self._new.get(line, [])


class RedlineStretch(StretchDocument):
    """Two sides as a single text: each old word struck through, beside the word that replaces it.

    A line that is mostly new has nothing to read through, so it stands whole under the old one.
    """

    def __init__(self, sides: Sequence[Side], stretch: Stretch, below: Below) -> None:
        self._joined: dict[tuple[int | None, ...], Line] = {}
        super().__init__(sides, 0, stretch, stacked=True, below=below)

    @override
    def _line_numbers(self) -> Iterator[tuple[int | None, ...]]:
        edits = self._edits[1]
        removed: list[tuple[int | None, ...]] = []
        added: list[tuple[int | None, ...]] = []
        for old, new in self._aligned():
            if old is not None and new is not None and (old not in edits.touched or self._is_in_place(old, new)):
                yield from (*removed, *added, (old, new))
                removed, added = [], []
                continue
            removed += [] if old is None else [(old, None)]
            added += [] if new is None else [(None, new)]
        yield from (*removed, *added)

    def _is_in_place(self, old: int, new: int) -> bool:
        if len(self._stretch[0]) > _MOST_LINES:  # then only the lines that are shown are compared
            return True
        line = self._line_of(old, new)
        return not is_rewritten(line.text, [mark[:2] for mark in line.marks])

    @override
    def _build(self, row: tuple[int | None, ...]) -> Row:
        old, new = row
        return super()._build(row) if old is None or new is None else self._line_of(old, new)

    def _line_of(self, old: int, new: int) -> Line:
        if (old, new) not in self._joined:
            before, after = self._sides[0].source.lines[old], self._sides[1].source.lines[new]
            text, marks, done = "", [], 0
            for (start, end), (new_start, new_end) in replacements(before, after):
                text += after[done:new_start]
                # Where a terminal cannot strike text through, 14 and 30 would otherwise read as 1430.
                arrow = "→" if start < end and new_start < new_end else ""
                for words, role in (
                    (before[start:end], STRUCK),
                    (arrow, "muted"),
                    (after[new_start:new_end], "added-word"),
                ):
                    marks += [(len(text), len(text) + len(words), role)] if words else []
                    text += words
                done = new_end
            gutter = [("~ ", "modified strong") if marks else ("  ", "")]
            text = with_spaces_shown(text + after[done:], [mark[:2] for mark in marks])
            line = Line(text, marks, "", gutter, self._sides[1].source.syntax_at(new), new)
            # A table's cells are lined up by their offsets in the source, which the old words would upset.
            self._joined[old, new] = line._replace(syntax=None) if isinstance(line.syntax, SourceTable) else line
        return self._joined[old, new]

    @override
    def _word_starts(self, index: int) -> list[tuple[int, int]]:
        row = self.child(index)
        return [(start, 0) for start, _, _ in row.marks] if isinstance(row, Line) else []
