"""What the merge knows of human languages: where a sentence ends, what negates it, and what is only spelling."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz.distance import OSA, Prefix

QUESTION_MARKS = "?？؟\u037e፧"
# With those of Chinese and Japanese, Devanagari, Urdu, Armenian, Ethiopic, Myanmar and Khmer.
STOPS = ".!。．｡！।॥۔։።။។" + QUESTION_MARKS

_NEGATING_WORDS = {
    "English": r"do(?:es)? not|\w{1,6}n['’]t|cannot|not|no|never|without",
    "German and Dutch": r"nicht|kein(?:e[mnrs]?)?|nie(?:mals)?|ohne|niet|geen|nooit|zonder",
    "French": r"ne|n(?=['’])|pas|jamais|sans|aucune?",
    "Spanish, Portuguese and Italian": r"nunca|jamás|sin|não|sem|non|senza",
    "Nordic": r"inte|ikke|aldrig?|ei",
    "Slavic": r"не|нет|ні|никогда|нельзя|без|nigdy|bez",
    "others": r"değil|yok|δεν|μην|không|tidak|bukan|jangan|لا|ليس|لن|لم|לא|אין|안|못",
}
# These stand inside a word, or in a script whose words have no edge that a pattern can see.
_NEGATING_SIGNS = "[不没沒未勿]|ない|ません|않|없|नहीं|ไม่"
NEGATION = rf"\b(?:{'|'.join(_NEGATING_WORDS.values())})\b|{_NEGATING_SIGNS}"

_ABBREVIATION = re.compile(
    r"[^\W\d_](?:\.[^\W\d_])*|vs|cf|approx|incl|excl|mrs?|ms|dr|prof|st|sra?|mme|bzw|ggf|vgl|ca|см|ул", re.IGNORECASE
)
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d])[ -](?=[^\W\d])")
_VOWELS = set("aeiouy")


def is_abbreviation(word: str, following: str) -> bool:
    """Whether a full stop between these words belongs to the first, as in "e.g. this" and "Jan. 12"."""
    if len(word) == 1 and word.islower():  # "plan b. Then", but not "z. B."
        return len(following) == 1 or not following[0].isupper()
    return bool(_ABBREVIATION.fullmatch(word)) or (len(word) < 5 and word[0].isupper() and following[0].isdigit())


def same_words(a: Sequence[str], b: Sequence[str]) -> bool:
    """Whether two rows of words differ in nothing but spelling."""
    if len(a) == len(b):
        return all(map(_same_word, a, b))
    # "set up", "set-up" and "setup", but not "1 2" and "12"
    one, other = (_BETWEEN_LETTERS.sub("", " ".join(words).casefold()) for words in (a, b))
    return one == other


def _same_word(a: str, b: str) -> bool:
    """With no dictionary, only the commonest slips count: "teh", "adress", "databse", "seperate".

    The first and last letters must stand, since that is where words of other meanings differ: "hire" and "fire", "now"
    and "not", "seat" and "seats". A name may only have letters doubled or swapped.
    """
    if a == b or {a.lower(), b.lower()} == {"a", "an"}:
        return True
    one, other = _letters(a), _letters(b)
    if not (one.isalpha() and other.isalpha()):
        return False
    if one == other:
        return len(one) > 2 or a[1:] == b[1:]  # but "MB" is not "Mb"
    short, long = sorted((one, other), key=len)
    at = Prefix.similarity(short, long)
    if not at or len(short) < 3 or not a.replace("-", "")[1:].islower():
        return False
    if len(short) > 3 and _undoubled(short) == _undoubled(long):
        return True
    if OSA.distance(short, long, score_cutoff=1) > 1:
        return False
    if sorted(short) == sorted(long):
        return True
    if at >= len(long) - 1 or (a[0].isupper() and len(short) < 8):
        return False
    if len(short) < len(long):
        return len(short) >= 5
    changed = {short[at], long[at]}
    return len(short) >= 7 and (changed <= _VOWELS or changed <= set("csz"))


def _letters(word: str) -> str:
    """Without case, hyphens between letters, apostrophes and Latin accents."""
    plain = re.sub(r"(?<=\w)[-'](?=\w)", "", word.casefold())
    return plain if plain.isascii() else re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", plain))


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)
