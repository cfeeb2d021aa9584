"""The line of a text that shows why it matched."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from innernet_tui.text.same_word import plain_form_with_offsets
from innernet_tui.text.terms import WORD, Word, camel_parts, is_unspaced, terms_of

_STRETCH = re.compile(r".{1,1000}[^ \n]{0,100}")
_SNIPPET = 160


class Snippet(NamedTuple):
    text: str
    marks: tuple[tuple[int, int], ...]
    line: int


def snippet(text: str, words: list[Word]) -> Snippet:
    """The line with the most of the words, or else the first with any word, cut to fit around its first match."""
    best: list[tuple[int, int, Word]] = []
    opening = text.rfind("\n", 0, first_word.start()) + 1 if (first_word := WORD.search(text)) else 0
    at, line, most = len(text) - len(text[opening:].lstrip()), "", 0
    for start, stretch in _stretches(text, words):
        matches = list(_matches(stretch, words))
        if (count := len({word for _, _, word in matches})) > most:
            best, at, line, most = matches, start, stretch, count
            if most == len(words):
                break
    number = text.count("\n", 0, at)
    line = line or text[at : at + _SNIPPET + 1].partition("\n")[0]
    start = max(best[0][0] - _SNIPPET // 5, 0) if best and best[0][1] > _SNIPPET // 3 else 0
    if start:
        start = line.find(" ", start, best[0][0]) + 1 or start
    end, lead = start + _SNIPPET, "…" if start else ""
    marks: list[tuple[int, int]] = []
    for first, last, _ in best:
        if last <= end:
            first, last = first - start + len(lead), last - start + len(lead)
            marks.append((marks.pop()[0] if marks and marks[-1][1] >= first else first, last))
    return Snippet(lead + line[start:end] + ("…" if len(line) > end else ""), tuple(marks), number)


def _stretches(text: str, words: list[Word]) -> Iterator[tuple[int, str]]:
    """The lines that may have a word, long ones in parts. Stemming changes only the last two letters that it keeps."""
    starts = {word.exact[:-2] or word.exact[:1] for word in words} | {word.prefix for word in words if word.prefix}
    for found in _STRETCH.finditer(text):
        lower = found[0].lower()
        if not lower.isascii() or any(start in lower for start in starts):
            yield found.start(), found[0]


def _matches(line: str, words: list[Word]) -> Iterator[tuple[int, int, Word]]:
    """Where each word stands in the line as it was written."""
    exact = {word.exact: word for word in words}
    unfinished = [word for word in words if word.prefix]
    plain, offsets = (line.lower(), range(len(line) + 1)) if line.isascii() else plain_form_with_offsets(line)
    for found in WORD.finditer(plain):
        start, end = offsets[found.start()], offsets[found.end()]
        parts = () if line[start:end].islower() else camel_parts(line[start:end])
        terms = [*terms_of(found[0]), *(term for part in parts for term in terms_of(part.lower()))]
        for position, term in enumerate(terms, found.start()):
            word = exact.get(term) or next((word for word in unfinished if term.startswith(word.prefix)), None)
            if word and is_unspaced(term):
                yield offsets[position], offsets[position + len(word.exact)], word
            elif word:
                yield start, end, word
