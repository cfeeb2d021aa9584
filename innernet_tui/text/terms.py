"""Words as the search index holds them. The same rules read texts and queries, on every database."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import Stemmer

_UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]+|[{_MARKS}]+)+(?:(?:\+\+|#)(?!\w))?")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_STRETCH = re.compile(r".{1,1000}[^ \n]{0,100}")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_LONGEST_TERM = 64
_MOST_WORDS = 32
_LONGEST_QUERY = 2000
_SNIPPET = 160


class Word(NamedTuple):
    """One word of a query. A text has it if it has the term `exact`, or one that starts with `prefix`."""

    exact: str
    prefix: str = ""


class Snippet(NamedTuple):
    text: str
    marks: tuple[tuple[int, int], ...]
    line: int


def index_terms(text: str) -> str:
    """The text's terms, with spaces between."""
    return " ".join(term for word in _WORD.findall(text) for term in _terms(word))


def query_words(query: str, most: int = _MOST_WORDS) -> list[Word]:
    """Nothing in a query is syntax. Its last word may be unfinished, so it also matches as a prefix."""
    words: list[Word] = []
    found = [word[0] for word in islice(_WORD.finditer(query, 0, _LONGEST_QUERY), most)]
    for position, word in enumerate(found, 1):
        terms = _terms(word)
        if not terms:
            continue
        if _IS_UNSPACED(word):
            words += [Word(pair) for pair in terms[:-1][:_MOST_WORDS]] or [Word(word, word)]
        else:
            unfinished = position == len(found) and query.endswith(word) and len(word) > 1
            words.append(Word(terms[0], terms[-1] if unfinished else ""))
    return list(dict.fromkeys(words))


def snippet(text: str, words: list[Word]) -> Snippet:
    """The line with the most of the words, or else the first with any word, cut to fit around its first match."""
    best: list[tuple[int, int, Word]] = []
    opening = text.rfind("\n", 0, first_word.start()) + 1 if (first_word := _WORD.search(text)) else 0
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
    exact = {word.exact: word for word in words}
    unfinished = [word for word in words if word.prefix]
    for found in _WORD.finditer(line):
        for offset, term in enumerate(_terms(found[0])):
            word = exact.get(term)
            for other in () if word else unfinished:
                if term.startswith(other.prefix):
                    word = other
            if word:
                start = found.start() + offset
                yield (start, start + len(word.exact), word) if _IS_UNSPACED(term) else (*found.span(), word)


@lru_cache(maxsize=1 << 15)
def _terms(word: str) -> tuple[str, ...]:
    """A word's stem, then its spelling if that differs; for scripts without spaces, each pair and the last one."""
    if _IS_UNSPACED(word):
        return tuple(word[start : start + 2] for start in range(len(word)))
    plain = word[:_LONGEST_TERM].casefold()
    if not plain.isascii():
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", plain)).casefold().translate(_STROKED)
        plain = "".join(c for c in plain if c.isalnum() or c in "+#" or not c.isascii())
    # A stemmer must not be shared between threads, and one without its cache is cheap to make.
    stem: str = Stemmer.Stemmer("english", 0).stemWord(plain)
    return tuple(dict.fromkeys(term for term in (stem, plain) if term))
