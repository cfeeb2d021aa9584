"""The ways that people say what a topic's value now is: "pricing: flat", "switch pricing from A to B" and the like."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from innernet_tui.engine.folding import vocabulary
from innernet_tui.text.facts import fact_in

_ARROW = r" ?(?:→|--?>|=>) ?"
_TOPIC = r"(?:the |our )?(?P<topic>(?:\S+ ){0,3}?\S+?)"
_VERB = (
    r"(?P<verb>switch|chang|migrat|mov|rais|lower|increas|decreas|reduc|bump|updat|upgrad|downgrad|extend|shorten"
    r"|postpon|revert|delay|doubl|halv|dropp?|push|cutt?|sett?)(?:e|e?d|e?s|ing)?"
)
_WE = r"(?:we(?:['’][vr]e| have| are)? )?"
_WAY = r"(?: (?:over|back|up|down|forward))?"
_FROM_TO = rf"{_WAY}(?: from (?P<was>(?:\S+ ){{0,5}}?\S+))?(?: to |{_ARROW})(?P<now>.+)"
_CHANGES = tuple(
    re.compile(f"(?i){pattern}")
    for pattern in (
        rf"{_VERB} {_TOPIC}(?:: | (?=[$€£v]?\d))(?P<was>(?:\S+ ){{0,3}}?\S+?){_ARROW}(?P<now>.+)",
        rf"{_WE}{_VERB} {_TOPIC}(?={_WAY} from .+ to ){_FROM_TO}",  # "time to first byte" is one topic
        rf"{_WE}{_VERB} {_TOPIC}{_FROM_TO}",
        rf"{_TOPIC} (?:(?:is|are|was|were|ha(?:s|ve)(?: been)?) )?{_VERB}(?<=d){_FROM_TO}",
    )
)
_STANDS = re.compile(rf"(?i){_TOPIC} (?:(?:is|are) now|=) (?P<now>.+)")
_WITH_THE_OLD = tuple(
    re.compile(f"(?i){pattern}")
    for pattern in (
        rf"(?:{_VERB}{_WAY} )?from (?P<was>.+?) to (?P<now>.+)",
        rf"(?:from )?(?P<was>(?:(?!{_ARROW}).)+){_ARROW}(?P<now>(?:(?!{_ARROW}).)+)",
        r"(?P<now>.+?) \((?:was|previously|formerly|(?:up |down )?from):? (?P<was>.+)\)",
        r"(?P<now>.+?)(?:,? instead of|, not|, was|,? (?:up|down) from) (?P<was>.+)",
        r"(?:now|(?:switch|chang)(?:e|ed)?(?: back)? to) (?P<now>.+)(?P<was>)",
    )
)
_REASON = re.compile(r",? (?i:because|since|so that) | [-–—] (?=\w+ )|\. (?=[A-Z])")
_AFTER_THE_VALUE = re.compile(
    r"(?i)[,;:.] | \(| [-–—] | (?:because|since|so|to|for(?! (?:each|every|all)\b)|as(?! you )|after|in order"
    r"|now that|due to) "
)
_NEXT_CHANGE = re.compile(r"(?i),? and (?=.* (?:from|to) )")
_NO_TOPIC = re.compile(r"(?i)(?:from|to|we|i|they|it|this|that)\b(?!-)|(?:over|back|up|down)$")
_NARROWED = re.compile(r" (?:in|on|when|if|during|under) ")  # "to root in the Dockerfile" holds only there
_AMOUNT = re.compile(r"[$€£]|\d")


class Said(NamedTuple):
    """What is not `sure` to be a fact may still update one that the memory knows."""

    topic: str
    now: str
    was: str = ""
    sure: bool = True


def in_sentence(sentence: str, *, is_commit: bool) -> Iterator[Said]:
    first, *rest = _NEXT_CHANGE.split(sentence, maxsplit=1)
    if found := next(filter(None, (pattern.fullmatch(first) for pattern in _CHANGES)), None):
        yield from _change(found, is_commit)
        if rest:
            own_verb = re.match(f"(?i){_VERB} ", rest[0])
            yield from in_sentence(rest[0] if own_verb else f"{found['verb']} {rest[0]}", is_commit=is_commit)
    elif found := _STANDS.fullmatch(sentence):
        now, was = _now_and_was(found["now"])
        now = _AFTER_THE_VALUE.split(now)[0]
        # "Pricing is now shown to guests" gives pricing no value.
        is_a_value = re.match(r"[A-Z$€£\d]|per |\w+-\w", now) and len(now.split()) <= 4
        if is_a_value and not vocabulary.is_code(sentence) and not _NO_TOPIC.match(found["topic"]):
            yield Said(found["topic"], now, was, bool(_AMOUNT.match(now)) and vocabulary.can_be_a_topic(found["topic"]))


def in_line(line: str) -> Iterator[Said]:
    """`topic: value`, or several with semicolons between."""
    for part in re.split(r"; (?=[^;:]+: )", line[:300]):
        key, value, _ = fact_in(part)
        if not (key and vocabulary.can_be_a_topic(key)) or "://" in key:
            return
        now, was = _now_and_was(value)
        length = len(now.split())
        if not 1 <= length <= 10 or ": " in now or vocabulary.is_a_remark(now) or vocabulary.is_tentative(part):
            return
        if any(vocabulary.describes_a_change(side) for side in (now, was) if side.strip()):
            return
        yield Said(key, now, was)


def _change(found: re.Match[str], is_commit: bool) -> Iterator[Said]:
    verb, topic = found["verb"].lower(), found["topic"]
    now, was = (found["now"], found["was"]) if found["was"] else _now_and_was(found["now"])
    if not was and (backwards := re.fullmatch(r"(?i)(.+?),? from (.+)", now)):
        now, was = backwards[1], backwards[2]
    if re.match(r"\d\S* to \d", now):  # "from 9 to 5 to 24/7" can be read in two ways
        return
    now, was = (_unquoted(_AFTER_THE_VALUE.split(value)[0]) for value in (now, was))
    is_named = bool(re.match(r"[A-Z$€£\d]", now))
    moves_code = vocabulary.is_code(found[0]) or re.search(
        r"(?i)[`/]|\b(?:module|crate|file|folder|class|function|test)s?\b", found[0]
    )
    if not 1 <= len(now.split()) <= 6 or _NO_TOPIC.match(topic) or (verb == "mov" and moves_code):
        return
    if verb.startswith(("drop", "push")) and not re.search(r"\d", now):  # "push tags to origin"
        return
    if not found["was"] and vocabulary.describes_a_change(now):
        return
    if not is_commit:
        is_told = re.match(rf"(?i){_WE}(?:switch|set|migrat)\w* (?!up ).* to ", found[0])
        is_sure = (verb not in ("mov", "revert") or is_named) if was else is_told or _sets_an_amount(verb, now)
        yield Said(topic, now, was, bool(is_sure))
    elif was or not _NARROWED.search(now):
        yield Said(topic, now, was, not moves_code and _is_sure_in_a_commit(verb, topic, was, now))


def _sets_an_amount(verb: str, now: str) -> bool:
    return bool(_AMOUNT.match(now)) and verb not in ("updat", "chang", "mov", "bump", "upgrad", "revert")


def _is_sure_in_a_commit(verb: str, topic: str, was: str, now: str) -> bool:
    """A switch, a move between named things, or a new amount. Any other change is taken to be the code's own."""
    if vocabulary.is_vague(topic) or verb == "revert" or _NARROWED.search(now):
        return False
    if not was:
        return _sets_an_amount(verb, now) and (now[0] in "$€£" or vocabulary.are_amounts(now))
    are_names = was[0].isupper() and now[0].isupper()
    return verb in ("switch", "migrat") or are_names or now[0] in "$€£" or vocabulary.are_amounts(was, now)


def _now_and_was(value: str) -> tuple[str, str]:
    value = _REASON.split(value)[0].rstrip(". ")
    found = next(filter(None, (pattern.fullmatch(value) for pattern in _WITH_THE_OLD)), None)
    return (_unquoted(found["now"]), _unquoted(found["was"])) if found else (_unquoted(value), "")


def _unquoted(value: str) -> str:
    return re.sub(r"^[\"'“‘]([^\"'“‘]*)[\"'”’]$", r"\1", value)
