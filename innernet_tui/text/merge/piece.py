"""A few words, sentences or blocks in their three versions, and how to weave two sides' edits into one text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from innernet_tui.model.regions import Span
from innernet_tui.text.diff import Hunk
from innernet_tui.text.merge.places import Place
from innernet_tui.text.merge.words import BLOCK, END, Words


class WordRange(NamedTuple):
    """Words `start:end` of one side, and the edits that made them from the base's."""

    words: Words
    start: int
    end: int
    edits: list[Hunk]

    @property
    def keys(self) -> list[str]:
        return self.words.keys[self.start : self.end]

    @property
    def said(self) -> list[str]:
        return self.words.said(self.start, self.end)

    @property
    def place(self) -> Place:
        return self.words.places.get(self.start, "prose")

    @property
    def is_code(self) -> bool:
        """Whether it opens with a line of code, fenced or indented."""
        return self.start < self.end and self.place != "front_matter" and self.words.says[self.start].endswith(END)

    @property
    def text(self) -> str:
        return self.words.text(self.start, self.end)


class Piece(NamedTuple):
    """The same stretch of a passage in the base, trunk and the branch.

    `trunk_wraps` says whose line breaks are kept where both sides rewrapped.
    """

    base: WordRange
    trunk: WordRange
    branch: WordRange
    trunk_wraps: bool

    @property
    def texts(self) -> tuple[str, str, str]:
        return self.base.text, self.trunk.text, self.branch.text

    def woven(self, choices: Iterable["SettledPart"]) -> list[Span]:
        """The text with each edited part replaced, and both sides' changes of spacing in between."""
        rewrapped = _line_starts(self.trunk) != _line_starts(self.base) != _line_starts(self.branch)
        at, here, there = self.base.start, self.trunk.start, self.branch.start
        woven: list[Span] = []
        for part, taken, spans in choices:
            if kept := self._merge_spacing(at, here, there, part.base.start - at, rewrapped):
                woven.append(Span(kept, "base"))
            if woven and taken.words.breaks.get(taken.start) != BLOCK:
                woven[-1] = self._spaced_for(taken, woven[-1], part.base.start, follows_an_edit=not kept)
            woven += (span for span in spans if span.text)
            at, here, there = part.base.end, part.trunk.end, part.branch.end
        return [*woven, Span(self._merge_spacing(at, here, there, self.base.end - at, rewrapped), "base")]

    def _spaced_for(self, taken: WordRange, last: Span, at: int, *, follows_an_edit: bool) -> Span:
        """`last`, with the space that must come before `taken`, which stands at word `at` of the base.

        Only the side that wrote the next words knows whether they need one. But where two edits touch, the space
        between them merges three ways: an opening bracket that one side put in stays against the other's new word.
        """
        before = taken.words.texts[taken.start - 1]
        wanted = before[-1].isspace()
        if not last.text.strip() or last.text[-1].isspace() == wanted:
            return last
        if follows_an_edit and at and self.base.words.texts[at - 1][-1].isspace() == wanted:
            return last
        return Span(last.text.rstrip() + before[len(before.rstrip()) :], last.origin)

    def _merge_spacing(self, at: int, here: int, there: int, count: int, rewrapped: bool) -> str:
        """`count` words that no side changed, starting at these indexes of the base, trunk and the branch.

        The space after each word merges three ways, so a line break that one side moved is kept.
        """
        ours, theirs = self.trunk.words.texts[here : here + count], self.branch.words.texts[there : there + count]
        if ours != theirs:
            # Each side pads a table's columns to fit its own cells, so the wider padding fits both.
            padded = self.base.words.keys[self.base.start] == "|"
            for n, (was, a, b) in enumerate(zip(self.base.words.texts[at : at + count], ours, theirs, strict=True)):
                if a[-1].isspace() != b[-1].isspace():
                    take_trunk = b[-1].isspace() == was[-1].isspace()
                elif padded and was not in (a, b):
                    take_trunk = (len(a), a) > (len(b), b)
                elif was not in (a, b) or (rewrapped and ("\n" in a) != ("\n" in b)):
                    take_trunk = self.trunk_wraps
                else:
                    take_trunk = b == was
                ours[n] = a if take_trunk else b
        return "".join(ours)


class SettledPart(NamedTuple):
    """An edited part of a piece, with its merged text as `spans`. `taken` is the side whose words open it."""

    part: Piece
    taken: WordRange
    spans: list[Span]


def _line_starts(version: WordRange) -> list[str]:
    return re.findall(r"\n[ \t>]*(\S+)", version.text)
