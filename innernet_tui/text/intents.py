"""What an intent asks for: the words that carry it, and whether it is about the past."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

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
_WHY = r"\b(?:why|how come|reasons?|reasoning|rationale|who (?:decided|agreed|approved|objected))\b|为什么|为何"

Wanted = Literal["", "news", "place", "person", "steps"]

# How to tell each kind of question, and the words that say no more than its kind.
_KINDS: dict[Wanted, tuple[str, str]] = {
    "news": (
        r"\b(?:recent(?:ly)?|lately|latest|newest|these days|right now|at the moment|in progress|under ?way|going on"
        r"|work(?:ed|ing) on|what.s new|what is new|last (?:few|week|month|commit|change))",
        """recent recently lately latest newest day right now moment current currently progress under way underway going
        work new last few week month commit change happen land people team project repo most up""",
    ),
    "place": (
        r"\bwhere\b|\b(?:which|what) (?:\w+ )?(?:file|module|package|crate|folder|directory)",
        "file module folder directory code source implement define handle live located find look logic",
    ),
    "person": (r"\bwho(?:m|se)?\b", "add wrote write work know ask implement introduce made author maintain own most"),
    "steps": (r"\bhow (?:to|(?:do|can|should|would) (?:i|we|you))\b", ""),
}


class Intent(NamedTuple):
    """`files` has a word for each path that it names. `topic` is its `words`, less those of the asking itself."""

    words: list[Word]
    about_past: bool
    files: list[Word]
    wants: Wanted
    asks_why: bool = False

    @property
    def topic(self) -> list[Word]:
        return [word for word in self.words if word not in _ASKING.get(self.wants, ())]

    @property
    def wants_any_news(self) -> bool:
        """Such as "What is going on?", which names no subject."""
        return self.wants == "news" and not self.topic


def _exact(text: str) -> frozenset[Word]:
    return frozenset(word for one in text.split() for word in query_words(f"{one} "))


_FILLER = _exact(_FILLER_WORDS)
_DOING = _exact("add bump change chore docs feat fix make move remove test update use")
_THE_WHOLE = _exact("project repo repository codebase")
_PAST_FILLER = _FILLER | _exact(_PAST_WORDS)
_ASKING = {wanted: _exact(words) for wanted, (_, words) in _KINDS.items()}


def are_about_one_thing(subject: str, other: str) -> bool:
    """They share two words, and half of the shorter's: "Put the tile cache in Redis", "Drop the tile cache"."""
    ours, theirs = _naming_words(subject), _naming_words(other)
    return len(ours & theirs) >= max(2, min(len(ours), len(theirs)) / 2)


@lru_cache(maxsize=256)
def _naming_words(subject: str) -> frozenset[Word]:
    words = frozenset(word for word in query_words(f"{subject} ") if not word.exact.isdigit())
    return words - _FILLER - _DOING


def read_intent(text: str) -> Intent:
    text = re.sub(r"(?i)\bset up\b", "set setup", " ".join(text[:_LONGEST].split()))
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
    wants: Wanted = next((wanted for wanted, (cue, _) in _KINDS.items() if re.search(cue, lower)), "")
    return Intent(chosen, about_past, path_words(text), wants, bool(re.search(_WHY, lower)))
