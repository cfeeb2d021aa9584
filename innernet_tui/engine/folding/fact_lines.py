"""The `topic: value` lines of a page's body."""

import re
from typing import NamedTuple

from innernet_tui.engine.folding.code import outside_code
from innernet_tui.engine.folding.dated_lists import TAGS, appended
from innernet_tui.text import ledger
from innernet_tui.text.facts import fact_in
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.names import name_key

_DATE = re.compile(r" \(as of \d{4}-\d\d-\d\d\)$")


class FactLine(NamedTuple):
    """`start` and `end` are the line's, and `at` is where its value starts. `date` is " (as of …)" or empty."""

    topic: str
    value: str
    date: str
    start: int
    at: int
    end: int


def lines(text: str) -> list[FactLine]:
    """Code and front matter state no facts."""
    heading = ledger.history_heading(text)
    body = outside_code(text[: heading.start] if heading else text)
    found, start = [], 0
    for line in body.split("\n"):
        end = start + len(line) + 1
        if (":" in line or "：" in line) and text.startswith(line, start):
            fact = fact_in(line)
            value = _DATE.sub("", fact.value)
            if fact.key and value.count("`") % 2 == 0:  # or the whole line is a code span
                found.append(FactLine(fact.key, value, fact.value[len(value) :], start, start + fact.start, end))
        start = end
    return found


def stating(text: str, topic: str) -> list[FactLine]:
    key = name_key(topic)
    return [line for line in lines(text) if name_key(line.topic) == key] if key in name_key(text) else []


def with_value(text: str, line: FactLine, value: str, date: str) -> str:
    """With no `date`, the line gets none."""
    ending = f" (as of {date})" if date else "." if line.value.endswith(".") else ""
    return text[: line.at] + value + ending + text[line.at + len(line.value + line.date) :]


def without(text: str, line: FactLine) -> str:
    return text[: line.start] + text[line.end :]


def with_line(text: str, topic: str, value: str, date: str) -> str:
    """In alphabetical order among the page's list of facts."""
    new = f"- {topic}: {value} (as of {date})\n"
    listed = [line for line in lines(text) if text.startswith("- ", line.start)]
    if not listed:
        tags = next((heading.start for heading in headings(text) if heading.title == TAGS.heading), None)
        return appended(text, new) if tags is None else f"{text[:tags]}{new}\n{text[tags:]}"
    text = ended(text)
    at = next((line.start for line in listed if name_key(line.topic) > name_key(topic)), listed[-1].end)
    return text[:at] + new + text[at:]
