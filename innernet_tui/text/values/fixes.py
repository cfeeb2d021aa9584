"""What to write in place of a stale value, when that is sure to be right.

After `A seat costs $12` became `$15`:

    Each seat is $12.                        `$15`
    A seat is $12, or $120 for ten.          none: the other amount rests on it
    At $12 a seat we undercut every rival.   none: the claim may not hold at the new price
"""

import re

from innernet_tui.text.values.replacements import Replacement
from innernet_tui.text.values.statements import StatedValue
from innernet_tui.text.values.subjects import GENERAL_WORDS, subject_of
from innernet_tui.text.values.words import topic_words

_AMOUNT = re.compile(r"(?P<number>\d[\d.,]*)(?P<gap>[ \xa0-]?)(?P<unit>[a-z]*)")
_SAID_WITH_A_VOWEL = re.compile(r"(?i)\W*(?:[aeiou8]|1[18](?!\d))")


def sure_fix(change: Replacement, other: StatedValue) -> str | None:
    """The place must name the value's whole subject and say little else, with no other value that may rest on it."""
    old, new = change
    if new is None or other.is_code:
        return None
    subject, added = subject_of(old), other.words - old.words
    # A length of time may be followed by a remark, as in `The 14-day trial is free`, but not by `for schools`.
    may_remark = subject and old.value.sort == "duration" and " for " not in other.after
    is_a_remark = may_remark and len(added) == 1 and added.isdisjoint(topic_words(other.before))
    says_the_same = subject <= subject_of(other) and (added <= GENERAL_WORDS or is_a_remark)
    has_other_values = any(value.sort != "name" for value in other.other_values)
    if not says_the_same or has_other_values:
        return None
    fix = _respelled(old, new, other)
    article = re.search(r"(?i)\b(an?) \W*$", other.before)
    if fix and article and (len(article[1]) == 2) != bool(_SAID_WITH_A_VOWEL.match(fix)):
        return None  # `a 14-day trial` cannot become `a 8-day trial`
    return fix


def _respelled(old: StatedValue, new: StatedValue, other: StatedValue) -> str | None:
    """`30 days` for `14-day` is `30-day`. Other spellings are left to a person."""
    keeps_its_form = old.value.sort != "duration" or ("-" in old.written) == ("-" in new.written)
    if other.written == old.written and keeps_its_form:
        return new.written
    now, there = _AMOUNT.fullmatch(new.written), _AMOUNT.fullmatch(other.written)
    if now is None or new.value.sort not in ("duration", "number"):
        return None
    if there and there["gap"] == "-" and now["gap"]:
        return f"{now['number']}-{now['unit'].removesuffix('s') if len(now['unit']) > 2 else now['unit']}"
    are_plurals = all(re.fullmatch(r"\w+ \w+s", stated.written) for stated in (new, other))
    return new.written if are_plurals and new.value.sort == "duration" else None
