"""How well a passage answers some words: BM25 over terms that were made when it was indexed.

A passage's terms are kept as lines of bytes, first its title's and then each piece's, with a space around every
term, so that `bytes.count` does the work of a loop over words.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from math import log
from typing import NamedTuple

from innernet_tui.text.terms import Word, spaced_terms

# The index also holds a term under these marks, to find the best passages among thousands that have a word.
IN_TITLE = "_"  # and in the passage itself, as its own heading is
REPEATED = "="

_IN_TITLE, _REPEATED = IN_TITLE.encode(), REPEATED.encode()
_REPEATS = 3
_SATURATION = 1.2
_LENGTH_MATTERS = 0.6
_TITLE_WEIGHT = 3.0
_SYNONYM = 0.5
_LEAST_DILUTION = 0.75  # or a passage of three words would beat any heading
USUAL_PASSAGE = 1500  # bytes of terms
USUAL_PIECE = 600
USUAL_PAGE = 12_000


class Weighted(NamedTuple):
    """A word as the bytes to count, and what it is worth. Of those with one `meaning`, only the best counts."""

    needle: bytes
    weight: float
    meaning: str


Counts = dict[Weighted, int]


def passage_terms(title: str, pieces: Iterable[str]) -> bytes:
    return b"\n".join(map(spaced_terms, (title, *pieces)))


def title_and_body(terms: bytes) -> tuple[bytes, bytes]:
    title, _, body = terms.partition(b"\n")
    return title, body


def findable(terms: bytes) -> str:
    """What the text index is given for a passage."""
    title, _, body = terms.partition(b"\n")
    in_title, counts = set(title.split()), Counter(body.split())
    repeated = [term for term, count in counts.items() if count >= _REPEATS]
    marked_terms = (_with_mark(_REPEATED, repeated), _with_mark(_IN_TITLE, counts.keys() & in_title))
    return b" ".join(
        (*counts, *(term for term in in_title if term not in counts), *filter(None, marked_terms))
    ).decode()


def _with_mark(mark: bytes, terms: Collection[bytes]) -> bytes:
    return mark + (b" " + mark).join(terms) if terms else b""


def marked(word: Word, mark: str) -> Word:
    return Word(mark + word.exact, word.prefix and mark + word.prefix)


def weighted(word: Word, weight: float = 1.0, stands_for: Word | None = None) -> list[Weighted]:
    """A word that is still being typed counts for more where it is whole."""
    exact = Weighted(f" {word.exact} ".encode(), weight, (stands_for or word).exact)
    return [exact, Weighted(f" {word.prefix}".encode(), weight / 4, f"{word.prefix}…")] if word.prefix else [exact]


def rarity(holders: float, passages: int) -> float:
    return log(1 + (max(passages - holders, 0) + 0.5) / (holders + 0.5))


def with_synonyms_lighter(weights: Mapping[Word, float], synonyms: Mapping[Word, Word]) -> dict[Word, float]:
    """However rare a synonym is, it counts for less than the word that was asked."""
    return {
        word: _SYNONYM * min(weight, weights.get(synonyms[word], weight)) if word in synonyms else weight
        for word, weight in weights.items()
    }


def counted(words: Iterable[Weighted], body: bytes) -> Counts:
    return {word: body.count(word.needle) for word in words}


def score(counts: Counts, title: bytes, length: int, usual_length: int = USUAL_PASSAGE) -> float:
    """Of a body of `length` bytes."""
    dilution = max(1 - _LENGTH_MATTERS + _LENGTH_MATTERS * length / usual_length, _LEAST_DILUTION)
    best: dict[str, float] = {}
    for (needle, weight, meaning), times in counts.items():
        if count := times / dilution + _TITLE_WEIGHT * (needle in title):
            best[meaning] = max(best.get(meaning, 0), weight * count / (count + _SATURATION))
    return sum(best.values())
