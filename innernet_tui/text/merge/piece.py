"""A few words, sentences or blocks in their three versions, and how to weave two sides' edits into one text.

A piece is cut into parts: each is one side's edit, or edits of both sides that cannot be applied apart.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from innernet_tui.model.regions import Span
from innernet_tui.text.diff import Hunk
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import PAUSES
from innernet_tui.text.merge.words import BLOCK, END, SENTENCE, Place, Words
from innernet_tui.text.sentences import STOPS

# Where both sides put something in at one place: closing marks go first, and opening marks or a last stop go last.
_CLOSES, _WORDS, _FOLLOWS = range(3)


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

    `trunk_wraps` says whose line breaks are kept where both sides rewrapped. `nearby` has old lines around it.
    """

    base: WordRange
    trunk: WordRange
    branch: WordRange
    trunk_wraps: bool
    nearby: list[str]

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


class _Edit(NamedTuple):
    hunk: Hunk
    side: int
    new: Words
    is_form: bool  # only punctuation, markup, capitals or spelling, within a line
    opens_sentence: bool  # then its capital depends on what stands before it
    has_marker: bool
    order: int


def parts_of(piece: Piece) -> Iterator[Piece]:
    old, sides = piece.base.words, (piece.trunk, piece.branch)
    edits = [_edit(old, hunk, side, version.words) for side, version in enumerate(sides) for hunk in version.edits]
    groups: list[list[_Edit]] = []
    for edit in sorted(edits, key=lambda edit: (*edit.hunk[:2], edit.order, edit.side)):
        near = range(max(len(groups) - 2, 0), len(groups))
        tangled = (n for n in near for rival in groups[n] if rival.side != edit.side and _tangled(old, rival, edit))
        first = next(tangled, len(groups))
        groups[first:] = [[*chain.from_iterable(groups[first:]), edit]]
    ahead = [version.start - piece.base.start for version in sides]
    for group in groups:
        start, end = group[0].hunk.a_start, max(edit.hunk.a_end for edit in group)
        versions = []
        for side, version in enumerate(sides):
            own, first = [edit.hunk for edit in group if edit.side == side], start + ahead[side]
            ahead[side] = own[-1].b_end - own[-1].a_end if own else ahead[side]
            versions.append(WordRange(version.words, first, end + ahead[side], own))
        yield piece._replace(base=WordRange(old, start, end, []), trunk=versions[0], branch=versions[1])


def _edit(old: Words, hunk: Hunk, side: int, new: Words) -> _Edit:
    is_form = _is_form(old, hunk, new)
    has_marker = not (old.markers.isdisjoint(range(*hunk[:2])) and new.markers.isdisjoint(range(*hunk[2:])))
    order = _WORDS
    if is_form and not has_marker and hunk.a_start == hunk.a_end:
        first = new.keys[hunk.b_start]
        joins_next = not new.texts[hunk.b_end - 1][-1].isspace() and new.keys[hunk.b_end] != END
        joins_last = hunk.b_start and not new.texts[hunk.b_start - 1][-1].isspace()
        if first in STOPS + PAUSES:
            order = _FOLLOWS if new.keys[hunk.b_end] == END else _WORDS
        else:
            order = _CLOSES if joins_last else _FOLLOWS if joins_next else _WORDS
    starts = ((old, hunk.a_start), (new, hunk.b_start))
    initials = {words.says[at][:1] for words, at in starts if at < len(words.says)} - {""}
    opens_sentence = len(initials) == 2 and any(at in words.breaks for words, at in starts)
    return _Edit(hunk, side, new, is_form, opens_sentence, has_marker, order)


def _is_form(old: Words, hunk: Hunk, new: Words) -> bool:
    keys = old.keys[hunk.a_start : hunk.a_end] + new.keys[hunk.b_start : hunk.b_end]
    if any(key[-1] == END or key.startswith("[[") for key in keys):  # the word beside a wiki link may be of its name
        return False
    was, now = old.said(*hunk[:2]), new.said(*hunk[2:])
    if not same_words(was, now):
        return False
    # The spelling of part of a name, and "a" or "an", depend on the words beside them.
    only_capitals = [word.casefold() for word in was] == [word.casefold() for word in now]
    return only_capitals or (len(was[0]) > 2 and was[0].islower())


def _tangled(old: Words, first: _Edit, second: _Edit) -> bool:
    """Whether two sides' edits overlap, or touch so that one may depend on the other. `first` starts no later."""
    a, b = first.hunk, second.hunk
    if b.a_start != a.a_end:
        return b.a_start < a.a_end
    if a.a_start == b.a_end:  # both put something in here
        alike = first.new.keys[a.b_start : a.b_end], second.new.keys[b.b_start : b.b_end]
        return first.order == second.order or not set(alike[0]).isdisjoint(alike[1])
    # Form goes with whatever words now stand beside it. But words that were removed take their marks along, and the
    # other side's edit may have that mark already.
    for form, other in (first, second), (second, first):
        if form.has_marker and other.hunk.a_start == other.hunk.a_end:
            continue  # words put in beside a new cell wall could belong on either side of it
        if form.opens_sentence and form is second:
            continue
        own = form.new.keys[form.hunk.b_start : form.hunk.b_end]
        if form.is_form and other.hunk.b_start < other.hunk.b_end:
            edge = other.new.keys[other.hunk.b_start if form is first else other.hunk.b_end - 1]
            return edge in own or edge[-1] == END
        if form.is_form and own and all(form.new.says[form.hunk.b_start : form.hunk.b_end]):
            return False
    kinds = old.breaks.get(a.a_end), first.new.breaks.get(a.b_end), second.new.breaks.get(b.b_start)
    if None in kinds or a.a_start == b.a_start:
        return True
    if BLOCK in kinds:
        return kinds != (BLOCK, BLOCK, BLOCK)
    # At a sentence's or a field's edge, neither edit may take away what the other follows on from.
    removes = a.b_start == a.b_end or b.b_start == b.b_end
    same_stop = first.new.keys[a.b_end - 1] == old.keys[a.a_end - 1]
    return removes or (kinds[2] == SENTENCE and not same_stop)
