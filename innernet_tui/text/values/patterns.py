"""The values in a text. Two spellings of one value have the same `key`.

| written | sort | key | unit |
|---|---|---|---|
| `14 days`, `14-day`, `two weeks` | duration | `1209600s` | |
| `$1,200`, `1200 USD`, `$1.2k` | money | `$1200` | |
| `50 seats` | number | `50` | `seat` |
| `2027-03-01`, `March 1, 2027` | date | `03-01` | `2027` |
| `8pm UTC`, `20:00 UTC` | time | `20:00` | `UTC` |
| `us-east-1`, a code span, a URL | code | as written | |
| `Discovery Squad`, the `yarn` of `use yarn` | name | in small letters | |
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from innernet_tui.text.stamps import MONTHS, month_number
from innernet_tui.text.values.words import COMMON_WORDS, stem

Sort = Literal["duration", "money", "percent", "number", "version", "date", "weekday", "time", "code", "name"]

_COUNTED = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBER_WORDS = {word: number for number, word in enumerate(_COUNTED.split())} | {
    "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90,
}  # fmt: skip
_SECONDS: dict[str, int | Decimal] = {
    "ms": Decimal("0.001"), "millisecond": Decimal("0.001"), "s": 1, "sec": 1, "second": 1, "min": 60,
    "minute": 60, "h": 3600, "hr": 3600, "hour": 3600, "d": 86400, "day": 86400, "week": 604800,
}  # fmt: skip
_MONTHS_IN = {"month": 1, "year": 12}
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_CURRENCIES = {"usd": "$", "dollar": "$", "eur": "€", "euro": "€", "gbp": "£", "€": "€", "£": "£"}

_MONTH = "(?:" + "|".join(f"{name[:3].title()}(?:{name[3:]}|\\.)?" for name in MONTHS) + "|Sept\\.?)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?![\d:])"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,15})(?:\.\d{1,9})?(?!\d)"
_CAPITALISED = r"[A-ZÀ-ÖØ-ÞΑ-ΩА-Я][^\W_]*+(?:\+\+|\#)?"
_SPELLED = "|".join(f"[{word[0]}{word[0].upper()}]{word[1:]}" for word in _NUMBER_WORDS)
_PLAIN_WORD = rf"(?!(?:{'|'.join(_NUMBER_WORDS)})\ )[a-z]++[ ,]"  # most of any text, and so ruled out first
# A word in small letters may name a tool: in `use yarn`, or at the end of `It runs on nginx` or `Our linter is ruff`.
_TOOL = rf"""(?:(?<=\b[uU]se\ )|(?<=\b[rR]un\ )|(?<=\buses\ )|(?<=\busing\ )|(?<=\bwith\ )|(?<=\bvia\ )
      | (?:(?<=\b(?:on|in|by)\ )|(?<=(?:er|or|xy|ol)\ is\ )|(?<=er:\ ))(?=\w++(?:[.,;]|\n|$)))
    (?!(?:{_SPELLED})\b)[a-z][a-z0-9]++(?![\w/@:'’-]|\.\w)"""
_HASH = r"(?=\d++[a-f])[\da-f]{7,}+(?!\w)"  # `5d4774d` does not say "5 days"
_IDENTIFIER = r"""(?=[\w~./@\#-]{3})(?:
      [\w.+-]{1,64}+@\w[\w.-]*\w | [@\#][A-Za-z][\w-]++ | --[a-z][\w-]++ | [~.]{0,2}(?:/[\w.{}:-]*[\w}])++
    | [A-Za-z][A-Za-z0-9]*+(?:_[A-Za-z0-9]++)++ | [a-z]++(?:-[a-z]++)++-\d++[a-z]?
    | [A-Za-z][\w-]++(?:[./][\w-]++){0,20}\.[a-z]{2,5}(?:/[\w./-]*\w)?(?!\w))"""
_VALUE = re.compile(
    rf"""(?<![\w/.@\#-])(?=\S)(?:(?P<tool>{_TOOL})|(?!{_PLAIN_WORD})(?:
        `(?P<span>[^`\n]{{2,120}})`
      | (?P<url>https?://[^\s<>()\[\]"'`]*[^\s<>()\[\]"'`.,;:!?*_])
      | (?P<iso>\d{{4}}-[01]\d-[0-3]\d)(?!\d)
      | (?P<date>{_MONTH}\ {_DAY}(?:,?\ \d{{4}})?|{_DAY}\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}})?|{_MONTH}\ \d{{4}})(?!\w)
      | (?P<quarter>Q[1-4](?:\ \d{{4}})?)(?!\w)
      | (?P<weekday>(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)s?(?!\w)
      | (?P<time>[0-2]?\d(?::[0-5]\d(?:\ ?[apAP]\.?[mM]\b)?|\ ?[apAP]\.?[mM]\b))(?![\d:])
        (?=\ (?P<zone>UTC|[A-Z]{{1,3}}T)\b|)
      | (?P<version>v\d++(?:\.\d++)*+|\d++(?:\.\d++){{2,}}+)(?![\w/])
      | (?P<identifier>{_IDENTIFIER})
      | (?:(?P<currency>[$€£¥₹])\ ?|(?P<currency_code>USD|EUR|GBP)\ )?
        (?!{_HASH})(?P<number>{_DIGITS}|(?:{_SPELLED})(?=[ -][a-z]))(?P<scale>(?:[kKM]|bn|\ thousand|\ [mb]illion)\b)?
        (?=(?P<after>\ ?[%€£]|\ per\ ?cent\b|[ \xa0-]?[^\W\d_]++)?)
      | (?P<name>{_CAPITALISED}(?:\ (?!{_MONTH}\ \d|Q\d|\w++[_.]\w|\w+days?\b){_CAPITALISED}){{0,4}})
    ))""",
    re.VERBOSE,
)
_AFTER_A_NAME = rf"(?:{_CAPITALISED}|\ {_TOOL})(?=[\W_]++([^\W_]{{1,20}}))"
_NUMBER_START = re.compile(rf"[^\w/.@#-](?=[_vq]?\d|_?(?:{'|'.join(_NUMBER_WORDS)})[ -])")
_NUMBER_IN_CODE = re.compile(r"(?<=[\w\]][:=@ ])\d++(?:\.\d++)*+(?!\w)")  # as in `localhost:8080` and `node:18`
_IN_CODE = re.compile(rf"(?<![\w/.@#-]){_IDENTIFIER}", re.VERBOSE)


class Value(NamedTuple):
    """It is written at `text[start:end]`."""

    sort: Sort
    key: str
    unit: str
    start: int
    end: int

    @property
    def meaning(self) -> tuple[Sort, str, str]:
        """Equal for two spellings of one value."""
        return self.sort, self.key, self.unit

    @property
    def terms(self) -> list[str]:
        """What an index finds it by. A name may be mentioned by its first word, or inside a longer one."""
        return self.key.split() if self.sort == "name" else [self.key]


def lines_that_may_hold(text: str, term: str) -> list[int]:
    """A quick test. An amount or date has many spellings, but each has a digit or a number as a word."""
    lowered = text.lower()
    starts = [found.start() for found in re.finditer(re.escape(term.lower()), lowered)]
    if re.search(r"\d", term):
        starts += [found.start() for found in _NUMBER_START.finditer(" " + lowered)]
    numbers, line, counted = set(), 0, 0
    for start in sorted(starts):
        line += lowered.count("\n", counted, start)
        counted = start
        numbers.add(line)
    return sorted(numbers)


def words_after_names(text: str) -> list[str]:
    """A quick look, which finds more than `values_in` would: `owns` in `Dana owns billing`."""
    return re.findall(_AFTER_A_NAME, text, re.VERBOSE)


def values_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Value]:
    taken = 0
    for found in _VALUE.finditer(text, start, len(text) if end is None else end):
        if found.start() < taken:  # the unit of the amount before, as in `5 MB`
            continue
        if found["span"]:
            if not found["span"].isspace():
                yield from values_in_code(text, *found.span("span"))
            continue
        if found["url"]:
            yield from _numbers_in_code(text, *found.span())
        if found["name"] or found["tool"]:
            value = _name(found)
        elif found["time"]:
            value = _time(found)
        elif found["number"]:
            value = _amount(found)
        else:
            value = _other(found)
        if value:
            taken = value.end
            yield value


@lru_cache(maxsize=4096)  # versions of a page share most lines, and every open branch reads the same edits of trunk
def values_on_line(line: str) -> tuple[Value, ...]:
    return tuple(values_in(line))


def values_in_code(text: str, start: int, end: int) -> Iterator[Value]:
    """A code span or a line of code as a whole, and the paths, identifiers and numbers in it."""
    code = text[start:end]
    if re.fullmatch(r"[\d.]+", code):
        yield from (value._replace(start=start, end=end) for value in values_in(code))
        return
    yield Value("code", code, "", start, end)
    for found in _IN_CODE.finditer(text, start, end):
        if found[0] != code:
            yield Value("code", found[0], "", *found.span())
    yield from _numbers_in_code(text, start, end)


def _numbers_in_code(text: str, start: int, end: int) -> Iterator[Value]:
    for found in _NUMBER_IN_CODE.finditer(text, start, end):
        yield Value("version" if "." in found[0] else "number", found[0], "", *found.span())


def _amount(found: re.Match[str]) -> Value | None:
    written, after = found["number"], found["after"] or ""
    is_spelled = written[0].isalpha()
    number = Decimal(_NUMBER_WORDS[written.lower()] if is_spelled else written.replace(",", ""))
    number *= _SCALES.get((found["scale"] or "").strip().lower(), 1)
    word = after.strip(" \xa0-").lower()
    unit = word if len(word) < 3 else word.removesuffix("s")  # "ms" is no plural
    start, end = found.start(), found.end() + len(after)
    currency_before = found["currency"] or _CURRENCIES.get((found["currency_code"] or "").lower())
    if currency_before:
        return Value("money", currency_before + _plain(number), "", start, found.end())
    if unit in _CURRENCIES:
        return Value("money", _CURRENCIES[unit] + _plain(number), "", start, end)
    if unit in ("%", "percent", "per cent"):
        return Value("percent", _plain(number) + "%", "", start, end)
    if unit in _SECONDS:
        return Value("duration", _plain(number * _SECONDS[unit]) + "s", "", start, end)
    if unit in _MONTHS_IN:
        return Value("duration", _plain(number * _MONTHS_IN[unit]) + "mo", "", start, end)
    has_unit = word == "times" or (word != "" and word not in COMMON_WORDS)
    is_a_count = has_unit and number > 1
    if is_spelled and not is_a_count:
        return None  # "two of them" and "one thing" state no amount
    has_a_point = "." in written
    if has_a_point and not has_unit:
        return Value("version", written, "", *found.span())
    key = written if has_a_point and not found["scale"] else _plain(number)  # 3.10 is not 3.1
    if has_unit:
        return Value("number", key, stem(word), start, end)
    return Value("number", key, "", *found.span())


def _other(found: re.Match[str]) -> Value:
    group = found.lastgroup or ""
    written, (start, end) = found[group], found.span(group)
    if group in ("url", "identifier"):
        return Value("code", written, "", start, end)
    if group == "iso":
        return Value("date", written[5:], written[:4], start, end)
    if group in ("date", "quarter"):
        year = written[-4:] if written[-4:].isdigit() else ""
        return Value("date", _month_and_day(written.removesuffix(year).lower()), year, start, end)
    if group == "weekday":
        return Value("weekday", written.lower(), "", start, end)
    return Value("version", written.removeprefix("v"), "", start, end)


def _time(found: re.Match[str]) -> Value:
    written = found["time"].lower()
    hour, minute, *_ = (*map(int, re.findall(r"\d+", written)), 0)
    if "m" in written:
        hour = hour % 12 + (12 if "p" in written else 0)
    return Value("time", f"{hour}:{minute:02}", found["zone"] or "", *found.span())


def _name(found: re.Match[str]) -> Value | None:
    (start, end), words = found.span(), found[0].split(" ")
    while words and words[0].lower() in COMMON_WORDS:
        start += len(words.pop(0)) + 1
    return Value("name", " ".join(words).lower(), "", start, end) if end - start > 1 else None


def _month_and_day(written: str) -> str:
    if written.startswith("q"):
        return written[:2]
    month = max(map(month_number, written.split()))
    day = re.search(r"\d+", written)
    return f"{month:02}-{int(day[0]):02}" if day else f"{month:02}-"


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"
