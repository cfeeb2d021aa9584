"""Whether two words are one word, spelt in two ways. Where that is unsure, they are two words."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import OSA, Prefix

_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[ -](?=[^\W\d])")
# British and American forms. Each needs a few letters before it, so that "four" is not "for", nor "filled" "filed".
_AMERICAN = {
    r"(?<=\w{3})our": "or",
    r"(?<=\w{3}[iy])s(?=e|ing|ation)": "z",
    r"(?<=\w{3}en)c(?=e)": "s",
    r"(?<=\w{3}e)ll(?=e[dr]|ing)": "l",
}
_CONTRACTIONS = {
    "can't": "cannot", "won't": "will not", "n't": " not", "'re": " are", "'ll": " will", "'ve": " have",
    "it's": "it is", "that's": "that is",
}  # fmt: skip
# Words this long that differ by a swapped or doubled letter are one word, even if no dictionary has either.
_LONG_WORD = 8


def same_words(a: Sequence[str], b: Sequence[str]) -> bool:
    """Whether two rows of words differ in nothing but spelling."""
    if len(a) != len(b):
        a, b = _said_once(a), _said_once(b)
    if len(a) == len(b):
        return all(map(_same_word, a, b))
    return _run_together(a) == _run_together(b)


def _said_once(words: Sequence[str]) -> list[str]:
    """Less the second of a doubled word, as in "the the"."""
    doubled = (a.lower() == b and b.isalpha() and b.isascii() and b != "not" for a, b in pairwise(["", *words]))
    return [word for word, is_doubled in zip(words, doubled, strict=True) if not is_doubled]


def _run_together(words: Sequence[str]) -> str:
    """The same for "set up", "set-up" and "setup", and for "do not" and "don't". But "1 2" is not "12"."""
    text = " ".join(words).casefold()
    for short, full in _CONTRACTIONS.items():
        text = text.replace(short, full)
    return _BETWEEN_LETTERS.sub("", text)


def _same_word(a: str, b: str) -> bool:
    """A slip is spelling only if it makes no other word: "adress" is "address", but "contact" is not "contract"."""
    if a == b or {a.lower(), b.lower()} in ({"a", "an"}, {"&", "and"}):
        return True
    one, other = _letters(a), _letters(b)
    if not (one.isalpha() and other.isalpha()):
        return False
    if one == other:
        return len(one) > 2 or a[1:] == b[1:]  # but "MB" is not "Mb"
    short, long = sorted((one, other), key=len)
    if one[0] != other[0] or len(short) < 3 or not all(word.replace("-", "")[1:].islower() for word in (a, b)):
        return False
    if _american(one) == _american(other):
        return True
    if _swaps_or_doubles(short, long):
        known = english_words(one, other)
        return known == 1 or (known == 0 and len(short) >= _LONG_WORD)
    is_name = a[0].isupper() and len(short) < _LONG_WORD
    return not is_name and _slips_inside(short, long) and english_words(one, other) == 1


def _swaps_or_doubles(short: str, long: str) -> bool:
    """As in "teh" and "adress"."""
    if len(short) > 3 and _undoubled(short) == _undoubled(long):
        return True
    return sorted(short) == sorted(long) and OSA.distance(short, long) == 1


def _slips_inside(short: str, long: str) -> bool:
    """One letter dropped or wrong, as in "databse" and "seperate".

    The word's ends must stand, since no dictionary has every plural and prefix: "macroscale" is not "microscale".
    """
    at = Prefix.similarity(short, long)
    if at >= len(long) - 1 or OSA.distance(short, long, score_cutoff=1) > 1:
        return False
    return len(short) >= 4 if len(short) < len(long) else len(short) >= 7 and at > 1


def english_words(*words: str) -> int:
    return sum(word in _dictionary() for word in words)


@cache
def _dictionary() -> Container[str]:
    # Imported late: it takes longer to load than most merges take, and few of them need it.
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary


def _american(word: str) -> str:
    for british, american in _AMERICAN.items():
        word = re.sub(british, american, word)
    return word


def _letters(word: str) -> str:
    """Without case, hyphens between letters, apostrophes and Latin accents."""
    plain = re.sub(r"(?<=\w)[-'](?=\w)", "", word.casefold())
    return plain if plain.isascii() else re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", plain))


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)
