"""Whether a place states a replaced value, about the same thing, and as true now.

After `The trial lasts 14 days` became `30 days`:

    The 14-day trial needs no card.          stale: the same value, and both are about the trial
    Request logs are kept for 14 days.       sound: about something else
    The trial used to last 14 days.          sound: told as the past

A stale one is offered the new value, `respelled` as that place would write it.
"""

import re

from innernet_tui.text.values.patterns import MONTHS, values_in
from innernet_tui.text.values.replacements import WORDS_AND_CODE, Replacement
from innernet_tui.text.values.statements import StatedValue
from innernet_tui.text.values.words import topic_words

_SHORT = 4  # topic words
_WAYS_TO_ASK = frozenset(topic_words("ask contact email mail mailto message ping reach touch slack channel help team"))
_UNITS_OF_TIME = frozenset(topic_words("second minute hour day week month year time"))
_NUMBERED_THINGS = frozenset(
    topic_words("step part section chapter figure table phase option level example item point")
)
_PAST = re.compile(
    r"""\b(?:was|were|had|used\ to|formerly|former|previously|originally|began|no\ longer|until|instead\ of|rather\ than
    |old|legacy|deprecated|retired|dropped|removed|replaced|replaces|renamed|superseded|discontinued|grandfathered
    |we\ left|rejected|ago|last\ year
    |(?:moved|migrated|migrating|switched|changed|raised|lowered|up|down|away)\ (?:\w+\ ){0,3}(?:from|off))\b""",
    re.VERBOSE | re.IGNORECASE,
)
# `The trial lasted` is the past, and `The trial is limited to` and `Logs are retained` are not.
_PAST_VERB = re.compile(r"^(?!.*\b(?:is|are|be|been|gets?)\b).*\w \w{3,}(?<!e)ed $", re.IGNORECASE | re.DOTALL)
_DATED_ITEM = re.compile(r"\W*\d{4}-\d\d-\d\d\W")
_PAST_HEADING = re.compile(
    r"\d{4}-\d\d-\d\d|history|change ?log|release notes|archive|deprecated|superseded", re.IGNORECASE
)
_POINTS_ELSEWHERE = re.compile(r"\b(?:this|these|it|its|they|here|example|if)\b|[:|=]\s", re.IGNORECASE)

_DATE_PART = re.compile(r"(?P<year>\d{4})|(?P<day>\d\d?)(?P<ordinal>st|nd|rd|th)?|(?P<month>[A-Z][a-z]+)")


def is_same_value(old: StatedValue, other: StatedValue) -> bool:
    one, two = old.value, other.value
    if "name" in (one.sort, two.sort):
        return one.sort == two.sort and f" {one.key} " in f" {two.key} "
    if one.key != two.key:
        return False
    if one.sort == "date":
        return one.unit == two.unit or not (one.unit and two.unit)
    # `50 seats` is also `50 paid seats` and `seats: 50`.
    is_named_before = one.unit in ("", "time") and two.unit in old.next_words
    return one.unit == two.unit or one.unit in other.next_words or is_named_before or "." in one.key


def is_told_as_past(other: StatedValue, new: StatedValue | None) -> bool:
    around = f"{other.before} {other.after}"
    if new and any(value[:3] == new.value[:3] for value in values_in(around)):
        return True
    heading = other.page.heading_above(other.line)
    return bool(
        _PAST.search(f"{other.before[-80:]} {other.after[:40]}")
        or _PAST_VERB.search(other.before[-80:])
        or _DATED_ITEM.match(other.before)
        or _PAST_HEADING.search(f"{other.page.ref.name} {heading.title if heading else ''}")
    )


def is_stale(change: Replacement, other: StatedValue, *, is_rare: bool, is_new: bool) -> bool:
    """`is_rare` says that the memory had this value nowhere but where it was replaced.

    `is_new` says that the other place was written since the fork. An old place needs more evidence: whoever made the
    change could have seen it, and every page of the memory is a chance to be wrong.
    """
    old, new = change
    if not (is_same_value(old, other) or (is_new and _is_short_name(change, other))) or is_told_as_past(other, new):
        return False
    if _is_local(old) and (other.page.ref != old.page.ref or other.heading_words != old.heading_words):
        return False
    match old.value.sort:
        case "code" if "@" in old.written or old.written.startswith("#"):
            # Whom to ask about one thing changes far more often than an address goes out of use.
            if new and new.written.partition("@")[0] == old.written.partition("@")[0] != "":
                return True
            return len((old.near_words & other.near_words) - _WAYS_TO_ASK) > 0 and not _is_about_another(old, other)
        case "code" if len(old.written) > 5 and not old.written.isalpha():
            # `DATABASE_URL` says what it is about, and `DB_URL` after it is the same thing under a new name.
            if is_new or (new and not set(_parts(old)).isdisjoint(_parts(new))):
                return True
        case "name" if is_rare and _is_product(old):
            return True
        case "name" if not is_new and old.value.key in other.page.prose.split():
            return False  # it is an ordinary word too
        case "number" | "version" if not old.value.unit and not other.value.unit:
            return _counts_the_same(old, other) and not _is_about_another(old, other)
        case "date" if new and new.value.key == old.value.key and not other.value.unit:
            return False  # only the year changed, and the other place names none
        case "date" | "weekday" if not is_new and _is_in_a_range(other):
            return False
    return _shares_topic(old, other, is_new=is_new) and not _is_about_another(old, other)


def _is_local(old: StatedValue) -> bool:
    """`This exercise takes 5 minutes` is about its own section, and no other."""
    return bool(re.match(r"\W*(?:This|These) ", old.before))


def _is_in_a_range(stated: StatedValue) -> bool:
    return any(value.sort == stated.value.sort for value in values_in(f"{stated.before} {stated.after}"))


def _shares_topic(old: StatedValue, other: StatedValue, *, is_new: bool) -> bool:
    """Long sentences share a word by chance, so the longer the two are, the more they must share."""
    ignored = {old.value.unit, *(_UNITS_OF_TIME if old.value.sort == "duration" else ())}
    shared = (old.near_words & other.near_words) - ignored
    under_headings = (old.heading_words & other.near_words | old.words & other.heading_words) - ignored
    is_short, is_other_short = len(old.words - ignored) <= _SHORT, len(other.words - ignored) <= _SHORT
    if is_short and (is_new or is_other_short):
        return bool(shared or under_headings)
    if is_new:
        return len(shared) > 1 or bool(shared and (is_other_short or shared & old.next_words & other.next_words))
    if is_short:
        # Every week has a Friday, so the word beside one says little.
        return len(shared) > 1 or (old.value.sort != "weekday" and bool(shared & other.next_words))
    if old.value.sort in WORDS_AND_CODE:
        return len(shared) > 1
    return len(shared) > (0 if len(other.words) <= 2 else 1 if len(other.words) <= 2 * _SHORT else 2)


def _counts_the_same(old: StatedValue, other: StatedValue) -> bool:
    """A number with no unit goes by the word before it, as in `port 8080`. A small one needs more."""
    label = old.sides[0][-1] if old.sides[0] else ""
    if label not in other.sides[0][-2:] or label in _NUMBERED_THINGS:
        return False
    return len(old.written) > 2 or len(old.words & other.words) > 1 or old.words == other.words


def _is_short_name(change: Replacement, other: StatedValue) -> bool:
    """`Discovery` for `Discovery Squad`."""
    first = other.value.key + " "
    is_kept = change.new is not None and change.new.value.key.startswith(first)
    is_start = change.old.value.key.startswith(first) and change.old.value.key.count(" ") == 1
    return other.value.sort == "name" and is_start and not is_kept and not other.written.isupper()


def _parts(code: StatedValue) -> list[str]:
    return re.findall(r"[a-z]{2,}", code.written.lower())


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
    """`MongoDB` is, and so is what jobs `run on`. But `Dana` may own billing no more, and still be on call."""
    return bool(
        re.search(r"[a-z][A-Z]|[A-Za-z]\d", old.written) or re.search(r"\b(?:on|via|uses?|using) $", old.before)
    )


def _is_about_another(old: StatedValue, other: StatedValue) -> bool:
    """Sentences of one pattern with another word in it, as `Search owner: Dana` and `Billing owner: Dana`."""
    mine, theirs = (re.findall(r"\w+", stated.before.lower()) for stated in (old, other))
    if len(mine) != len(theirs) or len(old.words) < 2 or old.sides[1] != other.sides[1]:
        return False
    differs_once = sum(one != two for one, two in zip(mine, theirs, strict=True)) == 1
    return differs_once and old.sides[0][:1] != other.sides[0][:1] and len(old.sides[0]) == len(other.sides[0])


def respelled(new: StatedValue, like: str) -> str:
    """`30 days` like `14-day` is `30-day`, and `2027-04-15` like `March 1` is `April 15`."""
    value = new.value
    if value.sort == "date" and re.fullmatch(r"(?:0[1-9]|1[0-2])-\d\d", value.key):
        if re.fullmatch(r"[\d-]+", like):
            return f"{value.unit or like[:4]}-{value.key}"
        if len(re.findall(r"\b\d\d?(?!\d)", like)) == 1:
            return _DATE_PART.sub(lambda part: _date_part(part, value.key, value.unit), like)
    if value.sort == "weekday":
        return value.key.title() + "s" * like.endswith("s")
    if value.sort in ("duration", "number"):
        amount, unit = re.split(r"[ \xa0-]|$", new.written, maxsplit=1)
        if value.sort == "number" and (old := re.match(r"[\d.,]+(?![\d.,kKM])", like)):
            return amount + like[old.end() :] if unit or amount[-1].isdigit() else new.written
        if unit and "-" in like:
            return f"{amount}-{unit.removesuffix('s')}"
        if "-" in new.written:
            return f"{amount} {unit}{'' if amount in ('1', 'one') else 's'}"
    return new.written


def _date_part(part: re.Match[str], month_and_day: str, year: str) -> str:
    month, day = map(int, month_and_day.split("-"))
    if part["year"]:
        return year or part[0]
    if part["month"]:
        name = MONTHS[month - 1].title()
        return name if part[0].lower() in MONTHS else name[:3]
    ordinal = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    return f"{day}{ordinal if part['ordinal'] else ''}"
