"""The words that say what a sentence is about. The lists are English; other languages match word for word."""

import re
from functools import lru_cache

from innernet_tui.text.diff import UNSPACED

_SMALL_WORDS = """
    a about above after again all already also always an and any are as at be because been before being below
    between both but by can cannot could did do does done down during each either else etc even ever every few first
    for from get gets go goes had has have he her here his how however i if in into is it its just least less let
    like make many may me might more most much must my need needs new next no none nor not note now of off often on
    once one only onto or other our out over own per please s same see shall she should since so some still such t
    take takes than that the their them then there these they this those through times to too two under until up
    upon us use used uses using very via want was we well were what when where whether which while who whose why
    will with within without would yes yet you your
"""
_PARTS_OF_CONTRACTIONS = "ll re ve don"
COMMON_WORDS = frozenset(f"{_SMALL_WORDS} {_PARTS_OF_CONTRACTIONS}".split())
_URL = re.compile(r"https?://[^\s)]*")
_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\W\d_{UNSPACED}]{{2,}})")
_ENDING = re.compile(r"(?:ing|ed|ly|al|er|ment|ion|e)$")


def topic_words(text: str) -> list[str]:
    """In order. A script without spaces gives each pair of characters."""
    words = (pair or word for pair, word in _WORD.findall(_URL.sub("", text.lower())))
    return [stem(word) for word in words if word not in COMMON_WORDS]


def are_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether two sentences share half of their topic words."""
    return 2 * len(one & other) >= len(one | other)


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Rougher than search's stemmer, so that a verb meets its noun: `renew` and `renewal`, `own` and `owner`."""
    word = "annual" if word == "yearly" else word
    if len(word) > 3 and not word.endswith("ss"):
        word = word.removesuffix("s")
    for _ in range(2):
        shorter = _ENDING.sub("", word)
        word = shorter if len(shorter) > 2 else word
    word = re.sub(r"([gmnpt])\1$", r"\1", word)  # `shipping` is `ship`
    return word[:-1] + "i" if word.endswith("y") else word
