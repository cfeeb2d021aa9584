"""The `topic: value` lines of a page's body."""

import re
from typing import NamedTuple

from innernet_tui.engine.folding.dated_lists import appended
from innernet_tui.text import ledger
from innernet_tui.text.facts import fact_in
from innernet_tui.text.lines import ended
from innernet_tui.text.names import name_key

_QUOTED = re.compile(r"(?ms)\A---\n.*?^---$|^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|^(?: {4}|\t)(?![ \t]*[-*+] )[^\n]*")


class FactLine(NamedTuple):
    """`start` and `end` are the line's, and `at` is where its value starts."""

    topic: str
    value: str
    start: int
    at: int
    end: int


def lines(text: str) -> list[FactLine]:
    """Code and front matter state no facts."""
    heading = ledger.history_heading(text)
    body = _QUOTED.sub(lambda found: re.sub("[^\n]", " ", found[0]), text[: heading.start] if heading else text)
    found, start = [], 0
    for line in body.split("\n"):
        if (":" in line or "：" in line) and (fact := fact_in(line)).key:
            found.append(FactLine(fact.key, fact.value, start, start + fact.start, start + len(line) + 1))
        start += len(line) + 1
    return found


def stating(text: str, topic: str) -> list[FactLine]:
    key = name_key(topic)
    return [line for line in lines(text) if name_key(line.topic) == key] if key in name_key(text) else []


def with_value(text: str, line: FactLine, value: str) -> str:
    stop = "." if line.value.endswith(".") else ""
    return text[: line.at] + value + stop + text[line.at + len(line.value) :]


def without(text: str, line: FactLine) -> str:
    return text[: line.start] + text[line.end :]


def with_line(text: str, topic: str, value: str) -> str:
    """In alphabetical order among the page's list of facts."""
    new = f"- {topic}: {value}\n"
    listed = [line for line in lines(text) if text.startswith("- ", line.start)]
    if not listed:
        return appended(text, new)
    text = ended(text)
    at = next((line.start for line in listed if name_key(line.topic) > name_key(topic)), listed[-1].end)
    return text[:at] + new + text[at:]
