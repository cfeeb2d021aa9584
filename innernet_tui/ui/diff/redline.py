"""One changed stretch as a single text: each old word struck through, beside the word that replaces it."""

from collections.abc import Iterator, Sequence

from typing_extensions import override

from innernet_tui.ui.diff.changed_lines import Below, Side, Stretch, StretchDocument
from innernet_tui.ui.diff.words import is_rewritten, replacements, with_spaces_shown
from innernet_tui.ui.kit.documents.lines import Line, Row
from innernet_tui.ui.kit.documents.syntax import SourceTable

_MOST_LINES = 200  # a longer stretch is compared a pair of lines at a time
_STRUCK = "removed-line removed struck"


class RedlineStretch(StretchDocument):
    """For two sides. A line that is mostly new has nothing to read through, so it stands whole under the old one."""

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
                    (before[start:end], _STRUCK),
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
