"""The ledger: the dated lines under a page's final `history` heading. Lines that are there are never reformatted."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from innernet_tui.model.limits import LEDGER_LINES
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.blocks import blanked, fences
from innernet_tui.text.markdown.headings import Heading, headings
from innernet_tui.text.secret_check import without_secrets
from innernet_tui.text.stamps import leading_date

# Kept as a string: most saves meet no ledger, and `re` caches what it compiles.
_ITEM = r"^[^\S\n]?[-*+•–—]{1,2}[^\S\n]+(?P<item>.*)(?:\n(?:\t|[^\S\n]{2})[^\S\n]*+\S.*)*\n?"


class DatedLine(NamedTuple):
    """A dated item with its wrapped lines. `date` is ISO; `text` has no final line end, but `end` is past it."""

    date: str
    text: str
    start: int
    end: int


def history_heading(text: str) -> Heading | None:
    """The page's last heading, if that is `history`."""
    if not any(spelling in text for spelling in ("istory", "ISTORY")):
        return None
    found = headings(text)
    return found[-1] if found and found[-1].title.strip("*_: ").lower() == "history" else None


def entries(text: str) -> list[DatedLine]:
    """The ledger in the order that it stands on the page."""
    heading = history_heading(text)
    if heading is None:
        return []
    section = text[heading.start :]
    found = []
    for item in re.finditer(_ITEM, blanked(section, fences(section)), re.MULTILINE):
        if date := leading_date(item["item"][:40]):
            start, end = heading.start + item.start(), heading.start + item.end()
            found.append(DatedLine(date, text[start:end].rstrip(), start, end))
    return found


def is_oldest_first(ledger: list[DatedLine]) -> bool:
    return bool(ledger) and ledger[0].date < ledger[-1].date


def newest_first(ledger: list[DatedLine]) -> list[DatedLine]:
    return sorted(ledger[::-1] if is_oldest_first(ledger) else ledger, key=lambda entry: entry.date, reverse=True)


def body(text: str) -> str:
    """The page above its ledger. A final History section with no dated line is ordinary text."""
    heading = history_heading(text)
    return text[: heading.start] if heading and entries(text) else text


def ledger_line(date: str, topic: str, was: str, now: str) -> str:
    return " ".join(without_secrets(f"- {date} — {topic}: was {was} → now {now}").split())


def has_our_form(line: str) -> bool:
    """Whether `ledger_line` could have given it."""
    return "\n" not in line and re.match(r"- \d{4}-\d\d-\d\d — .*→ now", line) is not None


def add_line(text: str, line: str) -> str:
    """Put a dated line where it belongs in the ledger's own order, starting the section if need be."""
    text = ended(text)
    ledger, heading = entries(text), history_heading(text)
    if not ledger:
        gap = "\n" if text and not text.endswith("\n\n") else ""
        if heading is None:
            return f"{text}{gap}## history\n{line}\n"
        return f"{text}{gap if text[heading.end :].strip() else ''}{line}\n"
    date = leading_date(line[2:]) or ""
    rising = is_oldest_first(ledger)
    following = (entry.start for entry in ledger if (entry.date > date if rising else entry.date <= date))
    at = next(following, ledger[-1].end)
    return f"{text[:at]}{line}\n{text[at:]}"


def trim(text: str, before: str, may_leave: Callable[[set[str]], Iterable[str]]) -> str:
    """If `text` adds a ledger line to `before`, drop those past the newest twelve, as far as they `may_leave`."""
    ledger = entries(text)
    if len(ledger) <= LEDGER_LINES or {entry.text for entry in ledger} <= {entry.text for entry in entries(before)}:
        return text
    surplus = newest_first(ledger)[LEDGER_LINES:]
    droppable = set(may_leave({entry.text for entry in surplus}))
    kept, at = [], 0
    for entry in sorted(surplus, key=lambda entry: entry.start):
        if entry.text in droppable:
            kept.append(text[at : entry.start])
            at = entry.end
    return "".join(kept) + text[at:]
