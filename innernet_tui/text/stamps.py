"""The one reader of dates that label a line, and of stamps: the lines that say when a page was last touched."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip

# Patterns are left for `re` to compile when first needed, as most saves meet no date.
_DATES = (
    r"[*_`\[(]*(?P<year>\d{4})[-‐‑–—/.年](?P<month>\d\d?)[-‐‑–—/.月](?P<day>\d\d?)(?!\d)",
    r"[*_`\[(]*(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>[A-Za-z]{3,9})\.?,?[ -](?P<year>\d{4})(?!\d)",
    r"[*_`\[(]*(?P<month>[A-Za-z]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})(?!\d)",
)
_CLOCK = (
    r"(?i)日?(?:T|,? (?:at )?)(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d(?:\.\d+)?)?)"
    r" ?(?P<half>[ap]m)? ?(?:UTC|GMT|Z)?(?P<zone>[+-]\d\d(?::?\d\d)?)?"
)
# Only what has been done counts. "review", "next_review", "date" and "created" may each be meant as they stand.
_DONE = "modified|updated|edited|changed|reviewed|touched|revised|verified|checked"
_STAMP_KEY = rf"(?:date)?(?:last(?:mod|update|edit|review|change|{_DONE})|{_DONE})(?:at|on|date|time)?"
_FIELD = r"""(?P<key>[ \t]*[A-Za-z][\w -]*?) *[:=] *["']?(?P<value>[^"'\n]*?)["']?\s*"""
_STAMP_WORDS = r"(?i)updated|reviewed|modified|revised|edited|as of|copyright|©|^\W*date\W*$"


@lru_cache(maxsize=256)  # one version of a page has most of the lines of the last
def leading_date(text: str) -> str | None:
    """The date that a text starts with, as ISO. 01/02/2026 could be two days, so it is none."""
    return _date_and_rest(text[:40])[0] or None


def month_number(name: str) -> int:
    """1 for "Jan" or "january", and 0 for what is no month."""
    return next((number for number, month in enumerate(MONTHS, 1) if month[:3] == name[:3].lower()), 0)


def introduces_a_stamp(words: str) -> bool:
    """Whether a date after these words, such as "Last updated on", is about the page and not about its subject."""
    return bool(re.search(_STAMP_WORDS, words))


def later_stamp(line: str, other: str) -> str | None:
    """The later of two lines of front matter such as `modified: TIME`. None unless both are that stamp, and readable.

    `11:30-05:00` is later than `15:00+01:00` on the same day. A time with no zone is taken as UTC.
    """
    one, two = (re.fullmatch(_FIELD, text) if len(text) < 200 else None for text in (line, other))
    if not one or not two or one["key"] != two["key"]:
        return None
    if not re.fullmatch(_STAMP_KEY, re.sub(r"[\s_-]", "", one["key"].lower())):
        return None
    time, other_time = _time(one["value"]), _time(two["value"])
    if time is None or other_time is None:
        return None
    return max((time, line), (other_time, other))[1]


def _time(written: str) -> datetime | None:
    """Reads ISO, "Monday, January 4th 2027, 3:00:00 pm" and the like, and seconds or milliseconds since 1970."""
    if re.fullmatch(r"[0-9]{10}(?:[0-9]{3})?", written) and written.startswith("1"):
        return datetime.fromtimestamp(float(f"{written[:10]}.{written[10:]}"), UTC)
    date, rest = _date_and_rest(re.sub(r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ", "", written))
    if clock := re.fullmatch(_CLOCK, rest):
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + (12 if clock["half"].lower() == "pm" else 0)
        written = f"{date}T{hour:02}:{clock['rest']}{clock['zone'] or ''}"
    elif date and rest in ("", "日"):
        written = date
    with suppress(ValueError):
        time = datetime.fromisoformat(written)
        return time.replace(tzinfo=time.tzinfo or UTC)
    return None


def _date_and_rest(text: str) -> tuple[str, str]:
    for pattern in _DATES:
        if date := re.match(pattern, text.replace("\xa0", " ")):
            month = int(date["month"]) if date["month"].isdigit() else month_number(date["month"])
            if 1 <= month <= 12 and 1 <= int(date["day"]) <= 31:
                return f"{int(date['year']):04}-{month:02}-{int(date['day']):02}", text[date.end() :]
    return "", text
