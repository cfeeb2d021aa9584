"""Whether a place states a replaced value, about the same thing, and as true now.

After `The trial lasts 14 days` became `30 days`:

    The 14-day trial needs no card.          stale: the same value, and both are about the trial
    Request logs are kept for 14 days.       sound: about something else
    The trial used to last 14 days.          sound: told as the past
"""

import re

from innernet_tui.text.values.patterns import values_in
from innernet_tui.text.values.replacements import WORDS_AND_CODE, Replacement
from innernet_tui.text.values.statements import StatedValue

_PAST = re.compile(
    r"""\b(?:was|were|had|used\ to|formerly|former|previously|originally|no\ longer|until|instead\ of|rather\ than
    |old|legacy|deprecated|retired|dropped|removed|replaced|replaces|renamed|superseded|discontinued|grandfathered
    |(?:moved|migrated|migrating|switched|changed|raised|lowered|up|down|away)\ (?:\w+\ ){0,3}(?:from|off))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_DATED_ITEM = re.compile(r"\W*\d{4}-\d\d-\d\d\W")
_PAST_HEADING = re.compile(r"history|change ?log|release notes|archive|deprecated|superseded", re.IGNORECASE)
_POINTS_ELSEWHERE = re.compile(r"\b(?:this|these|it|its|they|here|example|if)\b|[:|=]\s", re.IGNORECASE)


def is_same_value(old: StatedValue, other: StatedValue) -> bool:
    one, two = old.value, other.value
    if "name" in (one.sort, two.sort):
        is_first_word = one.key.startswith(two.key + " ") and not other.starts_sentence
        return one.sort == two.sort and (f" {one.key} " in f" {two.key} " or is_first_word)
    if one.key != two.key:
        return False
    if one.sort == "date":
        return one.unit == two.unit or not (one.unit and two.unit)
    # `50 seats` is also `50 paid seats` and `seats: 50`.
    return one.unit == two.unit or one.unit in other.near_words or two.unit in old.near_words or "." in one.key


def is_told_as_past(other: StatedValue, new: StatedValue | None) -> bool:
    around = f"{other.before} {other.after}"
    if new and any(value[:3] == new.value[:3] for value in values_in(around)):
        return True
    heading = other.page.heading_above(other.line)
    return bool(
        _PAST.search(f"{other.before[-80:]} {other.after[:40]}")
        or _DATED_ITEM.match(other.before)
        or _PAST_HEADING.search(f"{other.page.ref.name} {heading.title if heading else ''}")
    )


def shared_topic(change: Replacement, other: StatedValue) -> set[str]:
    """The words that show both places to be about one thing. A word of two headings alone shows nothing."""
    old = change.old
    shared = (old.near_words | old.heading_words) & other.near_words | old.near_words & other.heading_words
    return set(shared - {old.value.unit})


def is_unmistakable(old: StatedValue) -> bool:
    """Whether the value alone says what it is about, as `DATABASE_URL` does and `true` does not."""
    return old.value.sort == "code" and len(old.written) > 5 and not old.written.isalpha()


def is_stale(change: Replacement, other: StatedValue, *, is_rare: bool, is_new: bool) -> bool:
    """`is_rare` says that the memory had this value nowhere but where it was replaced.

    `is_new` says that the other place was written without knowing of the replacement.
    """
    old = change.old
    if not is_same_value(old, other) or is_told_as_past(other, change.new):
        return False
    if is_unmistakable(old):
        return True
    shared = shared_topic(change, other)
    if old.value.sort in WORDS_AND_CODE and is_rare and other.value.key == old.value.key and _is_product(old):
        return True
    return bool(shared) and not _is_about_another(old, other)


def rival_key(stated: StatedValue) -> tuple[object, ...] | None:
    """Equal for two sentences that say the same but for an amount or date, and that need no context to be read."""
    value = stated.value
    if value.sort in (*WORDS_AND_CODE, "version") or (value.sort == "number" and not value.unit):
        return None
    if len(stated.words) < 2 or stated.is_in_heading or not stated.sides[0]:
        return None
    if _POINTS_ELSEWHERE.search(stated.sentence) or is_told_as_past(stated, None):
        return None
    others = [other.key for other in values_in(f"{stated.before} {stated.after}") if other.sort != "name"]
    return value.sort, "" if value.sort == "date" else value.unit, stated.words, tuple(others)


def _is_product(old: StatedValue) -> bool:
    """`MongoDB` and `S3` name one thing each. `Dana` may own billing no more, and still be on call."""
    return bool(re.search(r"[a-z][A-Z]|[A-Za-z]\d", old.written))


def _is_about_another(old: StatedValue, other: StatedValue) -> bool:
    """Sentences of one pattern with another word in it, as `Search owner: Dana` and `Billing owner: Dana`."""
    mine, theirs = old.sides[0], other.sides[0]
    if len(mine) != len(theirs) or len(mine) + len(old.sides[1]) < 2 or old.sides[1] != other.sides[1]:
        return False
    return bool(mine) and mine[0] not in other.words and mine[1:] == theirs[1:]
