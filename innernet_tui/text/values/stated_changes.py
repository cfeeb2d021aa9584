"""The one reader of words that say outright that a value was replaced.

| written | subject | was | now |
|---|---|---|---|
| Raise the trial from 14 days to 30 days, as sales asked | trial | 14 days | 30 days |
| Our queue moved from Redis to SQS | queue | Redis | SQS |
| Change port: 80 → 8080 | port | 80 | 8080 |
| - 2027-01-04 — trial: was 14 days → now 30 days | trial | 14 days | 30 days |

It reads the words and does not judge them: "Move the parser from a.py to b.py" is a change too.
"""

import re
from typing import NamedTuple

_LONGEST = 400  # characters of a sentence
_VERB = (
    r"(?P<verb>switch|chang|migrat|mov|rais|lower|increas|decreas|reduc|bump|updat|upgrad|downgrad|extend|shorten"
    r"|postpon|revert|delay|doubl|halv|dropp?|push|cutt?|sett?|go|gone|went)(?:e|e?d|e?s|ing)?"
)
_ARROW = r" ?(?:→|--?>|=>) ?"
_SUBJECT = r"(?:the |our )?(?P<subject>(?:\S+ ){0,5}?\S+?)"
_WAY = r"(?: (?:over|back|up|down|forward))?"
_FROM_TO = rf"{_WAY} from (?P<was>(?:\S+ ){{0,5}}?\S+?){_WAY}(?: to |{_ARROW})(?P<now>.+)"
# Patterns are left for `re` to compile when first needed.
_FORMS = (
    rf"(?i){_VERB} {_SUBJECT}(?:: (?!from )|(?<! from) (?=[$€£v]?\d))"
    rf"(?P<was>(?:\S+ ){{0,3}}?\S+?){_ARROW}(?P<now>.+)",
    rf"(?i)(?:we(?:['’][vr]e| have| are)? )?{_VERB} {_SUBJECT}:?{_FROM_TO}",
    rf"(?i){_SUBJECT} (?:(?:is|are|was|were|ha(?:s|ve)(?: been)?) )?{_VERB}{_FROM_TO}",
)
_IN_EVERY_FORM = r"(?i) from |→|[-=]>"
_NEXT_CHANGE = r"(?i),? and (?=.* from .* to )"
_NO_SUBJECT = r"(?i)(?:from|to|we|i|they|it|this|that)\b(?!-)|(?:over|back|up|down|away)$"
_AFTER_THE_VALUE = (
    r"(?i)[,;:.] |\.$| \(| [-–—] | (?:because|since|so|to|for(?! (?:each|every|all)\b)|as(?! you )|after|in order"
    r"|now that|due to) "
)
_LEDGER_LINE = r"(?s)(?:— (?P<subject>[^→]{0,200}?): )?\bwas (?P<was>[^→]+) → now (?P<now>.+)"


class StatedChange(NamedTuple):
    """`verb` is in small letters and has no ending: "rais", "mov", "bump". A ledger line has none."""

    subject: str
    was: str
    now: str
    verb: str = ""


def changes_in(sentence: str) -> list[StatedChange]:
    """Each named subject that goes from one value to another. In "raise A from 1 to 2 and B from 3 to 4" both do."""
    found: list[StatedChange] = []
    if len(sentence) > _LONGEST or not re.search(_IN_EVERY_FORM, sentence):
        return found
    for clause in re.split(_NEXT_CHANGE, sentence):
        change = _change_in(clause)
        if change is None and found:
            change = _change_in(f"{found[-1].verb} {clause}")
        if change is None:
            break
        found.append(change)
    return found


def change_in_ledger_line(line: str) -> StatedChange | None:
    """The reverse of `ledger.ledger_line`. A line that a person wrote may have no subject."""
    found = re.search(_LEDGER_LINE, line)
    return StatedChange(found["subject"] or "", found["was"], found["now"]) if found else None


def _change_in(clause: str) -> StatedChange | None:
    for form in _FORMS:
        found = re.fullmatch(form, clause)
        if not found or re.match(_NO_SUBJECT, found["subject"]):
            continue
        if re.match(r"\d\S* to \d", found["now"]):  # "from 9 to 5 to 24/7" can be read in two ways
            return None
        was, now = _value(found["was"]), _value(found["now"])
        if was and 1 <= len(now.split()) <= 6:
            return StatedChange(found["subject"], was, now, found["verb"].lower())
    return None


def _value(words: str) -> str:
    """Without quotes, and without the reason or aside that follows it."""
    value = re.split(_AFTER_THE_VALUE, words)[0]
    return re.sub(r"^[\"'“‘]([^\"'“‘]*)[\"'”’]$", r"\1", value)
