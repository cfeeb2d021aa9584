"""Whether a place states a replaced value, about the same thing, and as true now.

After `The trial lasts 14 days` became `30 days`:

    The 14-day trial needs no card.          stale: the same value, and both are about the trial
    An invitation lasts 14 days.             sound: about something else
"""

import re

from innernet_tui.text.markdown.line_shapes import marker
from innernet_tui.text.values.replacements import WORDS_AND_CODE, Replacement
from innernet_tui.text.values.stance import is_current, is_denied
from innernet_tui.text.values.statements import StatedValue
from innernet_tui.text.values.subjects import (
    are_parallel,
    holds_for_all,
    is_about_another,
    is_in_one_section,
    names_one_thing,
    subject_of,
)
from innernet_tui.text.values.words import stem, topic_words

_ENOUGH_WORDS = 3  # of a long subject
_NUMBERED_THINGS = "step part section chapter figure table phase option level example item point page line"
_POINTS_ELSEWHERE = re.compile(r"(?i)\b(?:this|these|it|its|they|here|example|if)\b|[:|=]\s")


def is_stale(change: Replacement, other: StatedValue, *, is_unaware: bool) -> bool:
    """`is_unaware` says that the place's writer could not see the change.

    Any other place must name the whole subject, as whoever made the change could see it and left it.
    """
    old, new = change
    if not (is_same_value(old, other) or _is_short_name(change, other)):
        return False
    if not is_current(other, new) or is_denied(other) != is_denied(old):
        return False
    if are_parallel(old, other) or is_about_another(old, other):
        return False
    subject = subject_of(old) if new else old.heading_words  # an item that was struck off was one of the `Plans`
    shared = subject & _words_about(other)
    if not is_unaware:
        is_in_the_same_list = is_in_one_section(old, other) and _is_an_item(old) and _is_an_item(other)
        names_it_all = shared == subject if subject else names_one_thing(old)
        return names_it_all and not is_in_the_same_list and other.value.key == old.value.key
    if shared and len(shared) >= min(len(subject) / 2, _ENOUGH_WORDS):
        return True
    if _is_renamed(change) or (_rate(old) and _rate(old) == _rate(other) and old.page.ref == other.page.ref):
        return True
    # `We use Node 18` bears on every sentence with it, but `We chat on Slack` only on chat.
    bears_on_all = holds_for_all(old) and not (subject and old.value.sort == "name")
    return names_one_thing(old) and (bears_on_all or holds_for_all(other))


def is_same_value(old: StatedValue, other: StatedValue) -> bool:
    one, two = old.value, other.value
    if one.sort == "name":
        is_an_ordinary_word = other.written.islower() and not old.written.islower() and not _is_in_code(other)
        return one.key == two.key and two.sort == "name" and not is_an_ordinary_word
    if one.key != two.key:
        return False
    if one.sort in ("date", "time"):
        return one.unit == two.unit or not (one.unit and two.unit)  # one of them may name no year, or no zone
    if one.sort not in ("number", "version"):
        return True
    if old.label in _NUMBERED_THINGS.split():
        return False
    if one.unit and two.unit.startswith(one.unit):
        return True
    # `Node 18` is in `the Node 18 image`, `50 seats` in `50 paid seats`, and `retried 3 times` is `3 retries`.
    return bool(old.label and old.label == other.label) or one.unit in other.words or two.unit == stem(old.label) != ""


def _is_short_name(change: Replacement, other: StatedValue) -> bool:
    """`Discovery` for `Discovery Squad`, unless that became `Discovery Team`."""
    old, new = change
    stands_alone = other.written.istitle() and not other.starts_sentence and not re.match(r" [A-Z]", other.after)
    is_kept = new is not None and other.written in new.written
    return old.value.sort == "name" and old.written.split()[:-1] == [other.written] and stands_alone and not is_kept


def _words_about(other: StatedValue) -> frozenset[str]:
    """With those of an address that it ends, as in `https://api.example.com:8080`."""
    address = re.search(r"//(\S*)$", other.before)
    words = other.words if other.value.sort in WORDS_AND_CODE else frozenset(topic_words(" ".join(other.clause)))
    return words.union(subject_of(other), topic_words(address[1] if address else ""))


def _is_an_item(stated: StatedValue) -> bool:
    return bool(marker(stated.page.lines[stated.line]).strip())


def _is_renamed(change: Replacement) -> bool:
    """`DB_URL` after `DATABASE_URL` is the same thing under a new name, in whichever sentence it stands."""
    old, new = change
    if new is None or old.value.sort != "code" or not re.search(r"[_/ ]|--", old.written):
        return False
    mine, theirs = (set(re.findall(r"[a-z]{2,}", stated.written.lower())) for stated in (old, new))
    return not mine.isdisjoint(theirs)


def _rate(stated: StatedValue) -> list[str]:
    """The `minute` of `100 requests per minute`."""
    return re.findall(r"^ per (\w+)", stated.after)


def _is_in_code(stated: StatedValue) -> bool:
    return stated.is_code or stated.before.count("`") % 2 == 1


def rival_key(stated: StatedValue) -> tuple[object, ...] | None:
    """Equal for two sentences that say the same but for an amount or date, and that need no context to be read."""
    value = stated.value
    if value.sort in WORDS_AND_CODE or (value.sort in ("number", "version") and not value.unit):
        return None
    names_its_subject = len(stated.words) > 1 and bool(topic_words(stated.before)) and not stated.is_in_heading
    if not names_its_subject or _POINTS_ELSEWHERE.search(stated.sentence) or not is_current(stated, None):
        return None
    unit = "" if value.sort == "date" else value.unit
    others = tuple(other.key for other in stated.other_values if other.sort != "name")
    return value.sort, unit, stated.words, others, is_denied(stated)
