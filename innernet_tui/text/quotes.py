"""Finding a quoted passage in a text, and following it to a later version of that text.

A quote belongs to its sentences. The diff says what became of those, and the quoted words are looked for there alone.
Texts are compared as rows of words, without their white space, so rewrapping a paragraph moves no quote.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from innernet_tui.text.diff import Hunk, hunks, split_words
from innernet_tui.text.page_diff.matching import Match, Matching, likeness
from innernet_tui.text.page_diff.units import Side, Unit, changed_stretches
from innernet_tui.text.sentences import STOPS

# A page's threads mostly quote the same few versions, so the last texts and their differences are kept.
_REMEMBERED = 16
_ALIKE = 0.5  # the share of its words that a sentence keeps, if it is both moved and reworded

Change = tuple[str, str]  # a page's old text and its new one


class QuoteSpan(NamedTuple):
    """The characters `text[start:end]`. For a quote that is gone the span is empty, and says where it stood."""

    start: int
    end: int

    def lines_in(self, text: str) -> tuple[int, int]:
        """Its first and last line, counted from 1."""
        first = text.count("\n", 0, min(self.start, max(len(text) - 1, 0))) + 1
        return first, first + text.count("\n", self.start, self.end)


class _Words(NamedTuple):
    """A text's words and punctuation marks, the offset at which each starts, and all of them with nothing between.

    `joined_starts` has each word's offset in `joined`.
    """

    words: list[str]
    starts: list[int]
    joined: str
    joined_starts: list[int]

    def offset_in_text(self, joined_offset: int) -> int:
        index = bisect_right(self.joined_starts, joined_offset) - 1
        return self.starts[index] + joined_offset - self.joined_starts[index]

    def end_of(self, index: int) -> int:
        return self.starts[index] + len(self.words[index])

    def covered_by(self, span: QuoteSpan) -> range:
        """The indexes of the words that the span touches."""
        return range(max(bisect_right(self.starts, span.start) - 1, 0), bisect_left(self.starts, span.end))


def find_quote(text: str, quote: str) -> list[QuoteSpan]:
    """Every place where `quote` stands, however either is spaced or wrapped.

    Places where it is whole words win: "14 days" is found in "114 days" only if it stands nowhere else.
    """
    wanted, page = "".join(quote.split()), _words_of_page(text)
    found = []
    at = page.joined.find(wanted) if wanted else -1
    while at >= 0:
        found.append(QuoteSpan(page.offset_in_text(at), page.offset_in_text(at + len(wanted) - 1) + 1))
        at = page.joined.find(wanted, at + len(wanted))
    whole = [span for span in found if _is_whole_words(text, span)]
    return whole or found


def follow_quote(old: str, span: QuoteSpan, new: str) -> QuoteSpan:
    """Where the passage `span` of `old` stands in `new` or, if its sentence is gone, where that stood."""
    if found := follow_sentence([(old, new)], span):
        return found[1]
    ((side, _),), matching = _compared(((old, new),))
    above = side.units[: bisect_right(side.units, span.start, key=attrgetter("start"))]
    kept = next((matching.of[unit].new[-1] for unit in reversed(above) if matching.stays(unit)), None)
    rest = new[kept.end if kept else 0 :]
    stood_at = len(new) - len(rest.lstrip())
    return QuoteSpan(stood_at, stood_at)


def follow_sentence(changes: Sequence[Change], span: QuoteSpan) -> tuple[int, QuoteSpan] | None:
    """Which of the pages now has the passage `span` of the first, and where. None if its sentences are gone.

    From "The trial lasts 14 days." to "The trial lasts 30 days.", the quote "trial lasts 14 days" follows to
    "trial lasts 30 days". The quote "14 days" keeps no more than half of its words, so it gives an empty span in that
    sentence, whatever else says "14 days".
    """
    old = changes[0][0]
    quote = old[span.start : span.end]
    if _is_whole_sentences(old, span) and len(find_quote(old, quote)) == 1:
        copies = find_quote(changes[0][1], quote)
        if len(copies) == 1 and _is_whole_words(changes[0][1], copies[0]):
            return 0, copies[0]
    parts = list(_parts_now(changes, span))
    if not parts:
        return None
    # Where the quote's sentences have gone separate ways, the longest run that is still together stands for them.
    runs = [[parts[0]]]
    for part in parts[1:]:
        last = runs[-1][-1]
        is_next = part.page == last.page and 0 <= part.span.start - last.span.start <= 2 * (span.end - span.start)
        if is_next:
            runs[-1].append(part)
        else:
            runs.append([part])
    run = max(runs, key=lambda run: sum(part.kept for part in run))
    start, end = run[0].span.start, max(part.span.end for part in run)
    is_there = 2 * sum(part.kept for part in parts) > _weight(quote)
    is_unchanged = changes[run[0].page][1][start:end] == quote
    return run[0].page, QuoteSpan(start, end if is_there or is_unchanged else start)


class _Part(NamedTuple):
    """What some of a quote has become, and how many of its words count as `kept` there."""

    page: int
    span: QuoteSpan
    kept: int


def _parts_now(changes: Sequence[Change], span: QuoteSpan) -> Iterator[_Part]:
    """In the quote's order: each of its changed sentences that goes on, and each stretch of unchanged lines."""
    sides, matching = _compared(tuple(changes))
    old, pages = sides[0][0], [new for _, new in sides]
    at, shift = 0, 0  # where the unchanged lines start, and how far they have moved
    for stretch in [*old.stretches, []]:
        start, end = max(at, span.start), min(stretch[0].start if stretch else len(old.text), span.end)
        if words := old.text[start:end].strip():
            start = old.text.index(words, start) + shift
            yield _Part(0, QuoteSpan(start, start + len(words)), _weight(words))
        quoted = [unit for unit in stretch[1:-1] if unit.start < span.end and span.start < unit.end]
        for match in dict.fromkeys(_heir(unit, pages[0], matching) for unit in quoted):
            if match and (match.is_in_place or _shares_more_than_the_quote(match, span)):
                yield _Part(pages.index(match.new[0].side), *_within(match, span))
        if stretch:
            bottom = stretch[-1]
            at, shift = bottom.start, matching.of[bottom].new[0].start - bottom.start


def _heir(unit: Unit, page: Side, matching: Matching) -> Match | None:
    """The diff's match, unless another sentence of the page is more like this one, and like no other as much.

    The diff shows a short or much reworded sentence that moved as removed and added, since that is quicker to read.
    """
    match = matching.of.get(unit)
    if match and (len(match.old) + len(match.new) > 2 or match.texts[0] == match.texts[1]):
        return match

    def is_changed(one: Unit) -> bool:
        return one not in matching.of or matching.of[one].is_edited

    def is_claimed(new: Unit, at_least: float) -> bool:
        rivals = (old for old in unit.side.units if old is not unit and is_changed(old))
        return any(likeness(old, new) > at_least for old in rivals)

    own = likeness(unit, match.new[0]) if match else 0
    best = max(filter(is_changed, page.units), key=lambda new: likeness(unit, new), default=None)
    alike = likeness(unit, best) if best else 0
    if best and alike > own and alike >= _ALIKE and not is_claimed(best, alike):
        return Match((unit,), (best,), is_in_place=False)
    return None if match and is_claimed(match.new[0], max(own, _ALIKE)) else match


def _shares_more_than_the_quote(match: Match, span: QuoteSpan) -> bool:
    """If "as a rule" is quoted, "Refunds are slow, as a rule" did not move to "Shipping is free, as a rule"."""
    (start, old), (_, new) = _written(match.old), _written(match.new)
    around = f"{old[: max(span.start - start, 0)]} {old[max(span.end - start, 0) :]}"
    rest, now = set(_words_in(around.lower())), set(_words_in(new.lower()))
    is_mostly_quoted = 3 * len(rest) <= _weight(old)
    return is_mostly_quoted or 2 * len(rest & now) >= len(rest)


def _within(match: Match, span: QuoteSpan) -> tuple[QuoteSpan, int]:
    """Where the quoted words of a sentence are in what it became, and how many are kept.

    A sentence that is quoted whole is kept whole, since it goes on, however it is reworded.
    """
    (old_start, old), (new_start, new) = _written(match.old), _written(match.new)
    span = QuoteSpan(max(span.start - old_start, 0), max(span.end - old_start, 0))
    quote, before, after = old[span.start : span.end], _words_of(old), _words_of(new)
    quoted, changes = before.covered_by(span), hunks(before.words, after.words)
    kept = [index for index in (_index_after(changes, index) for index in quoted) if index is not None]
    weight = _weight(" ".join(after.words[index] for index in kept))
    if weight and _weight(quote) == _weight(old) and len(kept) < len(quoted):
        return QuoteSpan(new_start, new_start + len(new)), _weight(quote)
    if len(kept) < len(quoted) and len(copies := find_quote(new, quote)) == len(find_quote(old, quote)) == 1:
        copy = copies[0]  # the sentence was turned round
        if _is_whole_words(new, copy):
            return QuoteSpan(new_start + copy.start, new_start + copy.end), _weight(quote)
    first = _edge_after(changes, quoted[0], is_start=True) if quoted else 0
    if not kept:
        stood_at = new_start + (after.starts[min(first, len(after.starts) - 1)] if after.starts else 0)
        return QuoteSpan(stood_at, stood_at), 0
    # A replacement at either edge is part of the quote, unless it is far longer than the quote was.
    last = _edge_after(changes, quoted[-1], is_start=False)
    first, last = max(first, kept[0] - len(quoted)), min(last, kept[-1] + len(quoted))
    return QuoteSpan(new_start + after.starts[first], new_start + after.end_of(last)), weight


def _written(units: Sequence[Unit]) -> tuple[int, str]:
    """Where their text starts, after any bullet or number, and that text."""
    start = min(units[0].start + len(units[0].lead), units[-1].end)
    return start, units[0].side.text[start : units[-1].end]


def _change_at_or_before(changes: list[Hunk], index: int) -> Hunk:
    position = bisect_right(changes, index, key=lambda change: change.a_start)
    return changes[position - 1] if position else Hunk(0, 0, 0, 0)


def _index_after(changes: list[Hunk], index: int) -> int | None:
    """The index that a word has in the new text, or None if it was removed or replaced."""
    change = _change_at_or_before(changes, index)
    return None if index < change.a_end else index - change.a_end + change.b_end


def _edge_after(changes: list[Hunk], index: int, *, is_start: bool) -> int:
    """As `_index_after`, but a word that was replaced gives the first or the last word of its replacement."""
    change = _change_at_or_before(changes, index)
    if index < change.a_end:
        return change.b_start if is_start else change.b_end - 1
    return index - change.a_end + change.b_end


def _words_in(text: str) -> list[str]:
    """Punctuation does not count, since a full stop outlives most sentences."""
    return [word for word in _words_of(text).words if any(map(str.isalnum, word))]


def _weight(text: str) -> int:
    return len(_words_in(text))


def _is_whole_sentences(text: str, span: QuoteSpan) -> bool:
    before = text[max(span.start - 80, 0) : span.start].rstrip(" ")
    opens = not before or before.endswith(("\n\n", *STOPS))
    return opens and text[span.end - 1] in STOPS and not text[span.start].islower()


def _is_whole_words(text: str, span: QuoteSpan) -> bool:
    return not any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in span)


@lru_cache(maxsize=_REMEMBERED)
def _compared(changes: tuple[Change, ...]) -> tuple[list[tuple[Side, Side]], Matching]:
    sides = []
    for page, texts in enumerate(changes):
        old, new = (Side(str(page), text, is_markdown=True) for text in texts)
        for stretch in changed_stretches(old, new):
            old.read(stretch.a_start, stretch.a_end)
            new.read(stretch.b_start, stretch.b_end)
        sides.append((old, new))
    return sides, Matching(sides)


def _words_of(text: str) -> _Words:
    words, starts, joined_starts = [], [], []
    offset = joined_offset = 0
    # Without its backticks a code span splits into words too, and so may be rewrapped like any other text.
    for token in split_words(text.replace("`", "|")):
        if not token.isspace():
            words.append(text[offset : offset + len(token)])
            starts.append(offset)
            joined_starts.append(joined_offset)
            joined_offset += len(token)
        offset += len(token)
    return _Words(words, starts, "".join(words), joined_starts)


_words_of_page = lru_cache(maxsize=_REMEMBERED)(_words_of)
