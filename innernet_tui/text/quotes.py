"""Finding a quoted passage in a text, and following it to a later version of that text.

Texts are compared as rows of words, without their white space, so rewrapping a paragraph moves no quote.
"""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

from innernet_tui.text.diff import Hunk, hunks, split_words

# A page's threads mostly quote the same few versions, so the last texts and their differences are kept.
_REMEMBERED = 16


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
        return range(bisect_right(self.starts, span.start) - 1, bisect_left(self.starts, span.end))


def find_quote(text: str, quote: str) -> list[QuoteSpan]:
    """Every place where `quote` stands, however either is spaced or wrapped.

    Places where it is whole words win: "14 days" is found in "114 days" only if it stands nowhere else.
    """
    wanted, page = "".join(quote.split()), _words_of(text)
    found = []
    at = page.joined.find(wanted) if wanted else -1
    while at >= 0:
        found.append(QuoteSpan(page.offset_in_text(at), page.offset_in_text(at + len(wanted) - 1) + 1))
        at = page.joined.find(wanted, at + len(wanted))
    whole = [span for span in found if _is_whole_words(text, span)]
    return whole or found


def follow_quote(old: str, span: QuoteSpan, new: str) -> QuoteSpan:
    """Where the passage `span` of `old` stands in `new`.

    It is still there if more than half of its words are, or if it was moved whole. For example, from
    "The trial lasts 14 days." to "The trial lasts 30 days.", the quote "trial lasts 14 days" follows to
    "trial lasts 30 days", but the quote "14 days" is gone, as it keeps only one word of two.
    """
    if old == new:
        return span
    before, after, changes = _words_of(old), _words_of(new), _word_changes(old, new)
    quoted = before.covered_by(span)
    kept = [index for index in (_index_after(changes, index) for index in quoted) if index is not None]
    if len(kept) < len(quoted):
        moved = _moved_copy(old, span, new)
        if moved:
            return moved
    first = _edge_after(changes, quoted[0], is_start=True)
    if 2 * _weight(after, kept) > _weight(before, list(quoted)) or len(kept) == len(quoted):
        last = _edge_after(changes, quoted[-1], is_start=False)
        # A replacement at either edge is part of the quote, unless it is far longer than the quote was.
        first, last = max(first, kept[0] - len(quoted)), min(last, kept[-1] + len(quoted))
        return QuoteSpan(after.starts[first], after.end_of(last))
    stood_at = after.starts[first] if first < len(after.starts) else len(new)
    return QuoteSpan(stood_at, stood_at)


def _moved_copy(old: str, span: QuoteSpan, new: str) -> QuoteSpan | None:
    """A copy of the quote in text that `new` added. A copy that was in `old` too is another passage, not this one."""
    after, changes = _words_of(new), _word_changes(old, new)
    for copy in find_quote(new, old[span.start : span.end]):
        words = after.covered_by(copy)
        is_added = any(change.b_start < words.stop and words.start < change.b_end for change in changes)
        if is_added and _is_whole_words(new, copy) == _is_whole_words(old, span):
            return copy
    return None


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


def _weight(text: _Words, indexes: list[int]) -> int:
    """How many of these are words. Punctuation does not count, since a full stop outlives most sentences."""
    return sum(any(map(str.isalnum, text.words[index])) for index in indexes)


def _is_whole_words(text: str, span: QuoteSpan) -> bool:
    return not any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in span)


@lru_cache(maxsize=_REMEMBERED)
def _word_changes(old: str, new: str) -> list[Hunk]:
    return hunks(_words_of(old).words, _words_of(new).words)


@lru_cache(maxsize=_REMEMBERED)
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
