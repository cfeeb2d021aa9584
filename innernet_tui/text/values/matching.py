"""Whether a place states a replaced value, about the same thing, and as true now.

After `The trial lasts 14 days` became `30 days`:

    The 14-day trial needs no card.          stale: the same value, and both are about the trial
    Request logs are kept for 14 days.       sound: about something else
    The trial used to last 14 days.          sound: told as the past

A stale one is offered the new value, `respelled` as that place would write it.
"""

import re
from functools import lru_cache

from innernet_tui.text.stamps import MONTHS, leading_date
from innernet_tui.text.values.replacements import WORDS_AND_CODE, Replacement
from innernet_tui.text.values.stated_changes import speaks_of_a_change
from innernet_tui.text.values.statements import StatedValue
from innernet_tui.text.values.words import stem, topic_words

_SHORT = 4  # topic words
_WAYS_TO_ASK = frozenset(topic_words("ask contact email mail mailto message ping reach touch slack channel help team"))
_UNITS_OF_TIME = frozenset(topic_words("second minute hour day week month year time"))
_NUMBERED_THINGS = frozenset(
    topic_words("step part section chapter figure table phase option level example item point")
)
_PAST = re.compile(
    r"""\b(?:was|were|had|used\ to|formerly|former|previously|originally|began|no\ longer|until|instead\ of|rather\ than
    |old|legacy|deprecated|retired|dropped|removed|replaced|replaces|renamed|superseded|discontinued|grandfathered
    |we\ left|rejected|ago|last\ year)\b""",
    re.VERBOSE | re.IGNORECASE,
)
# `The trial lasted` is the past, and `The trial is limited to` and `Logs are retained` are not.
_PAST_VERB = re.compile(r"^(?!.*\b(?:is|are|be|been|gets?)\b).*\w \w{3,}(?<!e)ed $", re.IGNORECASE | re.DOTALL)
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
    if one.unit == two.unit:
        return True
    if one.sort == "date":
        return not (one.unit and two.unit)  # one of them names no year
    if "." in one.key:
        return True  # the word after `3.11` is seldom its unit
    # `50 seats` is also `50 paid seats` and `seats: 50`, and `retried 3 times` is `3 retries`.
    is_named_before = one.unit in ("", stem("times")) and two.unit in old.next_words
    return one.unit in other.next_words or is_named_before


def is_told_as_past(other: StatedValue, new: StatedValue | None) -> bool:
    if new and new.value.meaning in (value.meaning for value in other.other_values):
        return True  # the sentence knows of the change
    heading = other.page.heading_above(other.line)
    return _reads_as_past(other.before, other.after[:40], f"{other.page.ref.name} {heading.title if heading else ''}")


@lru_cache(maxsize=4096)  # a sweep asks about each sentence again for every place that it changed
def _reads_as_past(lead: str, after: str, titles: str) -> bool:
    before = lead[-80:]
    around = f"{before} {after}"
    if _PAST.search(around) or speaks_of_a_change(around) or _PAST_VERB.search(before):
        return True
    if leading_date(re.sub(r"^\W+", "", lead)):
        return True  # an entry in a log
    return bool(_PAST_HEADING.search(titles))


def is_stale(change: Replacement, other: StatedValue, *, is_rare: bool, is_new: bool) -> bool:
    """`is_rare` says that the memory had this value nowhere but where it was replaced.

    `is_new` says that the other place was written since the fork. An old place needs more evidence: whoever made the
    change could have seen it, and every page of the memory is a chance to be wrong.
    """
    old, new = change
    states_it = is_same_value(old, other) or (is_new and _is_short_name(change, other))
    if not states_it or is_told_as_past(other, new) or _is_out_of_reach(old, other):
        return False
    if _needs_no_topic(change, is_rare=is_rare, is_new=is_new):
        return True
    if _is_a_coincidence(change, other, is_new=is_new) or _is_about_another(old, other):
        return False
    if _is_a_contact(old):
        # Whom to ask about one thing changes far more often than an address goes out of use.
        return bool((old.near_words & other.near_words) - _WAYS_TO_ASK)
    if old.value.is_bare_number and not other.value.unit:
        return _counts_the_same(old, other)
    return _shares_topic(old, other, is_new=is_new)


def _is_short_name(change: Replacement, other: StatedValue) -> bool:
    """`Discovery` for `Discovery Squad`, unless that became `Discovery Team`."""
    words = change.old.value.key.split()
    if other.value.sort != "name" or other.written.isupper() or len(words) != 2 or other.value.key != words[0]:
        return False
    return change.new is None or not change.new.value.key.startswith(f"{words[0]} ")


def _is_out_of_reach(old: StatedValue, other: StatedValue) -> bool:
    """`This exercise takes 5 minutes` is about its own section, and no other."""
    if not re.match(r"\W*(?:This|These) ", old.before):
        return False
    return other.page.ref != old.page.ref or other.heading_words != old.heading_words


def _needs_no_topic(change: Replacement, *, is_rare: bool, is_new: bool) -> bool:
    """Whether the old value says by itself what it is about, so that it is stale in any sentence."""
    old, new = change
    if _is_a_contact(old):
        mailbox = old.written.partition("@")[0]
        return new is not None and new.written.startswith(f"{mailbox}@") and mailbox != ""  # only its domain changed
    if old.value.sort == "code":
        is_distinctive = len(old.written) > 5 and not old.written.isalpha()
        # `DB_URL` after `DATABASE_URL` is the same thing under a new name.
        is_renamed = new is not None and not _parts(old).isdisjoint(_parts(new))
        return is_distinctive and (is_new or is_renamed)
    return old.value.sort == "name" and is_rare and _is_product(old)


def _is_a_contact(stated: StatedValue) -> bool:
    """An address, a handle or a channel."""
    return "@" in stated.written or stated.written.startswith("#")


def _parts(code: StatedValue) -> set[str]:
    return set(re.findall(r"[a-z]{2,}", code.written.lower()))


def _is_product(old: StatedValue) -> bool:
    """`MongoDB` is, and so is what jobs `run on`. But `Dana` may own billing no more, and still be on call."""
    is_spelled_as_one = re.search(r"[a-z][A-Z]|[A-Za-z]\d", old.written)
    is_used_as_one = re.search(r"\b(?:on|via|uses?|using) $", old.before)
    return bool(is_spelled_as_one or is_used_as_one)


def _is_a_coincidence(change: Replacement, other: StatedValue, *, is_new: bool) -> bool:
    """Whether the other place is likely to be sound even if it is on the same topic."""
    old, new = change
    sort = old.value.sort
    only_the_year_changed = sort == "date" and new is not None and new.value.key == old.value.key
    if only_the_year_changed and not other.value.unit:
        return True
    if is_new:
        return False
    if sort == "name":
        return old.value.key in other.page.prose_words  # it is an ordinary word too
    is_one_of_several = any(value.sort == sort for value in other.other_values)
    return sort in ("date", "weekday") and is_one_of_several  # as in `Monday to Friday`


def _is_about_another(old: StatedValue, other: StatedValue) -> bool:
    """Sentences of one pattern with another word in it, as `Search owner: Dana` and `Billing owner: Dana`."""
    (lead, tail), (other_lead, other_tail) = old.sides, other.sides
    has_one_pattern = len(old.words) > 1 and len(lead) == len(other_lead) and tail == other_tail
    if not has_one_pattern or lead[:1] == other_lead[:1]:
        return False
    mine, theirs = (re.findall(r"\w+", stated.before.lower()) for stated in (old, other))
    return len(mine) == len(theirs) and sum(map(str.__ne__, mine, theirs)) == 1


def _counts_the_same(old: StatedValue, other: StatedValue) -> bool:
    """A number with no unit goes by the word before it, as in `port 8080`. A small one needs more."""
    label = old.sides[0][-1] if old.sides[0] else ""
    if label not in other.sides[0][-2:] or label in _NUMBERED_THINGS:
        return False
    is_small = len(old.written) <= 2
    return not is_small or len(old.words & other.words) > 1 or old.words == other.words


def _shares_topic(old: StatedValue, other: StatedValue, *, is_new: bool) -> bool:
    """Long sentences share a word by chance, so the longer the two are, the more they must share."""
    ignored = {old.value.unit}
    if old.value.sort == "duration":
        ignored |= _UNITS_OF_TIME
    shared = (old.near_words & other.near_words) - ignored
    is_short = len(old.words - ignored) <= _SHORT
    is_other_short = len(other.words - ignored) <= _SHORT
    if is_short and (is_new or is_other_short):
        in_a_heading = (old.heading_words & other.near_words) | (old.words & other.heading_words)
        return bool(shared or in_a_heading - ignored)
    if len(shared) == 1:
        is_beside_other = shared <= other.next_words
        if is_new:
            return is_other_short or (is_beside_other and shared <= old.next_words)
        if is_short:
            return is_beside_other and old.value.sort != "weekday"  # every week has a Friday
        return old.value.sort not in WORDS_AND_CODE and len(other.words) <= 2
    if len(shared) == 2:
        return is_new or is_short or old.value.sort in WORDS_AND_CODE or len(other.words) <= 2 * _SHORT
    return len(shared) > 2


def rival_key(stated: StatedValue) -> tuple[object, ...] | None:
    """Equal for two sentences that say the same but for an amount or date, and that need no context to be read."""
    value = stated.value
    if value.sort in WORDS_AND_CODE or value.is_bare_number:
        return None
    names_its_subject = len(stated.words) > 1 and bool(stated.sides[0]) and not stated.is_in_heading
    if not names_its_subject or _POINTS_ELSEWHERE.search(stated.sentence) or is_told_as_past(stated, None):
        return None
    unit = "" if value.sort == "date" else value.unit
    others = tuple(other.key for other in stated.other_values if other.sort != "name")
    return value.sort, unit, stated.words, others


def respelled(new: StatedValue, like: str) -> str:
    """`30 days` like `14-day` is `30-day`, and `2027-04-15` like `March 1` is `April 15`."""
    sort = new.value.sort
    if sort == "date":
        return _respelled_date(new, like)
    if sort == "weekday":
        return new.value.key.title() + ("s" if like.endswith("s") else "")
    if sort in ("duration", "number"):
        return _respelled_amount(new, like)
    return new.written


def _respelled_amount(new: StatedValue, like: str) -> str:
    amount, unit = re.split(r"[ \xa0-]|$", new.written, maxsplit=1)
    old_digits = re.match(r"[\d.,]+(?![\d.,kKM])", like)
    if new.value.sort == "number" and old_digits:
        is_fused = not unit and not amount[-1].isdigit()  # as `5GB` is
        return new.written if is_fused else amount + like[old_digits.end() :]
    if unit and "-" in like:
        return f"{amount}-{unit.removesuffix('s')}"
    if "-" in new.written:
        plural = "" if amount in ("1", "one") else "s"
        return f"{amount} {unit}{plural}"
    return new.written


def _respelled_date(new: StatedValue, like: str) -> str:
    month_and_day, year = new.value.key, new.value.unit
    if not re.fullmatch(r"(?:0[1-9]|1[0-2])-\d\d", month_and_day):
        return new.written  # a quarter, or a month with no day
    if re.fullmatch(r"[\d-]+", like):
        return f"{year or like[:4]}-{month_and_day}"
    names_a_day = re.search(r"\b\d\d?(?!\d)", like)
    if names_a_day:
        return _DATE_PART.sub(lambda part: _date_part(part, month_and_day, year), like)
    return new.written


def _date_part(part: re.Match[str], month_and_day: str, year: str) -> str:
    month, day = map(int, month_and_day.split("-"))
    if part["year"]:
        return year or part[0]
    if part["month"]:
        name = MONTHS[month - 1].title()
        return name if part[0].lower() in MONTHS else name[:3]
    if not part["ordinal"]:
        return str(day)
    return str(day) + {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}.get(day, "th")
