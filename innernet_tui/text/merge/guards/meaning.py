"""Whether text that an edit leans on still means what it did. This goes by its words, so in doubt it does not."""

import re
import unicodedata
from collections.abc import Container
from itertools import chain

from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import NEGATION, said_in

Wording = tuple[str, ...]

# A section's number, as in "2.1. Plans", an anchor, as in "Plans {#plans}", HTML, and a long aside in brackets.
_NOT_SAID = re.compile(
    r"^#+|^(?:\d+\.)*\d{1,2}[.)] +(?=\D)|^\d{1,2}(?:\.\d{1,2})? +(?=[A-Z])|\{[#.:][^{}]*\}$|<[^<>]*>"
    r"|(?<=\w )\((?:[^\s()]++ ){5,}+[^\s()]++\)"
)
_FILLERS = {"a", "an", "the", "is", "are", "following", "these", "that", "some", "here", "below", "please", "?"}
_FORBIDS = "forbidden|prohibited|banned|disallowed|denied|avoid|deprecated|unsupported|unsafe"
_TURNS = re.compile(rf"{NEGATION}|\b(?:only|except|unless|{_FORBIDS})\b")
_SHORT = 4  # words: one more narrows so short a text


def wording(text: str) -> Wording:
    return tuple("and" if word == "&" else word for word in said_in(_NOT_SAID.sub("", text.strip())))


def turning_words(*texts: Wording) -> Wording:
    """Those that turn a statement round, such as "not" and "except". Each is given as "not"."""
    return ("not",) * len(_TURNS.findall(" ".join(chain(*texts)).casefold()))


def means_the_same(was: Wording, now: Wording) -> bool:
    """It may be respelt or decorated, and may gain words, but may lose none.

    "Health insurance" may become "Health and life insurance". But a word more narrows a short text ("Old plans"), and
    a name, a number or a "not" changes any.
    """
    if was == now:
        return True
    if _opens_with_emoji(was) != _opens_with_emoji(now):  # one emoji for another may be a new status
        was, now = was[_opens_with_emoji(was) :], now[_opens_with_emoji(now) :]
    if same_words(was, now):
        return True
    gained = _only_in(now, was)
    if _only_in(was, now) or turning_words(was) != turning_words(now) or not all(map(str.isalpha, gained)):
        return False
    if not gained or "and" in gained:
        return True
    return len(_gist(was)) > _SHORT and all(map(str.islower, gained))


def stands_as_it_did(meant: list[Wording], got: list[Wording]) -> bool:
    """Each lists what some text stands under. The nearest must mean the same. Others may be gone, but none is new."""
    if not (meant and got):
        return not got and not meant
    outer = iter(meant[:-1])
    return means_the_same(meant[-1], got[-1]) and all(
        any(means_the_same(was, now) for was in outer) for now in got[:-1]
    )


def stands_much_as_it_did(meant: list[Wording], got: list[Wording], still_there: Container[Wording]) -> bool:
    """The same for text in an old paragraph, which the other side chose to keep under other words.

    Those may be reworded, added or taken away. They may not be replaced outright, as "Planned" by "Done", nor bring a
    number, as a release does.
    """
    old, new = ({word for words in side for word in _gist(words)} for side in (meant, got))
    if any(re.search(r"\d", word) for word in new - old):
        return False
    is_gone = any(words not in still_there and new.isdisjoint(_gist(words)) for words in meant)
    return not (is_gone and new - old)


def _gist(words: Wording) -> dict[str, str]:
    """The words that count, each by a form that its plural shares."""
    return {word.casefold().removesuffix("s"): word for word in words if word.casefold() not in _FILLERS}


def _only_in(words: Wording, other: Wording) -> list[str]:
    own, others = _gist(words), _gist(other)
    respelt = [others[key] for key in others.keys() - own.keys()][:20]
    return [
        word for key, word in own.items() if key not in others and not any(same_words([word], [w]) for w in respelt)
    ]


def _opens_with_emoji(words: Wording) -> bool:
    return len(words) > 1 and unicodedata.category(words[0][0]) == "So" and not re.search(r"\w", words[0])
