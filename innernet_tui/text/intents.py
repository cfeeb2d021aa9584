"""What an intent asks for: the words that carry it, and whether it is about the past."""

import re
from typing import NamedTuple

from innernet_tui.text.terms import Word, camel_parts, is_unspaced, path_words, query_words

_LONGEST = 2000
_MOST_WORDS = 24
_MOST_PAIRS = 96  # a sentence of Thai has many more pairs of letters than words

_FILLER_WORDS = """a about all also am an and any anyone anything are as at be been being both but by can could d did
didn do does doesn doing don each either else ever for from get got had has have he her here him his how i if in
instead into is isn it its just let like ll m many may me might much must my need of on or other our please rather
re s she should so some someone something such t tell than that the their them then there these they thing this those
to too us ve very want was we were what when where whether which while who whom whose why will with without would you
your"""
_PAST_WORDS = "ago before change earlier formerly history longer old originally past previous previously use used"

_PAST = re.compile(
    r"""\b(?:
        (?:why|when|how|what|who|where|which)(?:\ \w+){0,2}?\ (?:did|didn.t|was|wasn.t|were)
        | did\ (?:we|it|they|you) | use\ to\ be
        | (?<!\bis\ )(?<!\bare\ )(?<!\bbe\ )(?<!\bget\ )(?<!ing\ )(?<!\bbeen\ )(?:
            (?<=\bwe\ )used\ to | (?<=\bit\ )used\ to | (?<=\bthey\ )used\ to | (?<=\bi\ )used\ to
            | used\ to\ (?:be|cost|have|say|charge|live|work|mean) | ^used\ to)
        | (?<!\bis\ )(?<!\bare\ )(?<!\bbe\ )(?:changed|superseded|switched)
        | previous(?:ly)? | former(?:ly)? | originally | historically | no\ longer | in\ the\ past | over\ time | ago
        | history\ of | history(?=\W*$) | ledger(?=\W*$) | (?:the|our)\ old
        | (?:before|earlier)(?=\W*$|\ (?:that|then|now|\d))
    )\b | 以前 | 之前 | 曾经 | 过去 | 原来""",
    re.X,
)
# "The price before the switch" is about the past. "What is the price before tax?" and "before deploying" are not.
_LOOSELY_PAST = re.compile(r"\b(?:before(?! \w+ing\b)|used to)\b")
_PRESENT = re.compile(r"\b(?:is|are|am|do|does|should|must|can|will|needs?|how to|before (?:i|you|we))\b")


class Intent(NamedTuple):
    """`files` has a word for each path that it names."""

    words: list[Word]
    about_past: bool
    files: list[Word]


def _exact(text: str) -> frozenset[Word]:
    return frozenset(word for one in text.split() for word in query_words(f"{one} "))


_FILLER = _exact(_FILLER_WORDS)
_THE_WHOLE = _exact("project repo repository codebase")
_PAST_FILLER = _FILLER | _exact(_PAST_WORDS)


def read_intent(text: str) -> Intent:
    text = " ".join(text[:_LONGEST].split())
    lower = text.lower()
    about_past = bool(_PAST.search(lower) or (_LOOSELY_PAST.search(lower) and not _PRESENT.search(lower)))
    filler = _PAST_FILLER if about_past else _FILLER
    words = [word for word in query_words(f"{text} ", most=_LONGEST) if word not in filler]
    if _THE_WHOLE.issuperset(words):  # "What is this project?" asks for an overview
        words = []
    pairs = [word for word in words if is_unspaced(word.exact)]
    spaced = [word for word in words if not is_unspaced(word.exact)]
    parts = [word for word in query_words(" ".join([*camel_parts(text), ""])) if word not in filler]
    chosen = list(dict.fromkeys(spaced + parts))[:_MOST_WORDS] + pairs[:_MOST_PAIRS]
    return Intent(chosen, about_past, path_words(text))
