"""A new value, spelled as the place that has the old one would spell it."""

import re

from innernet_tui.text.values.patterns import MONTHS
from innernet_tui.text.values.statements import StatedValue

_DATE_PART = re.compile(r"(?P<year>\d{4})|(?P<day>\d\d?)(?P<ordinal>st|nd|rd|th)?|(?P<month>[A-Z][a-z]+)")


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
