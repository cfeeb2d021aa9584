"""Facts in a page's body, and superseding one."""

import re
from typing import NamedTuple

from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.text import ledger
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.markdown.line_shapes import ITEM_MARK

_BULLET = re.compile(rf"[ \t]*(?:{ITEM_MARK}[ \t]+)?")
_KEYED = re.compile(r"[*_`]{0,2}(?P<key>[^\s:：*_`\[<#>|][^:：*`\n]{0,59}?)[*_`]{0,2}(?::[*_]{0,2}[ \t]+|：)(?=\S)")
_KEY_WORDS = 5


class Fact(NamedTuple):
    """What a line states: the value of `key: value`, or else its text with `key` empty. `start` is the value's."""

    key: str
    value: str
    start: int


def fact_in(line: str) -> Fact:
    bullet = _BULLET.match(line)
    start = bullet.end() if bullet else 0
    keyed = _KEYED.match(line, start)
    if keyed and len(keyed["key"].split()) <= _KEY_WORDS:
        return Fact(keyed["key"].strip(), line[keyed.end() :].rstrip(), keyed.end())
    return Fact("", line[start:].rstrip(), start)


def supersede(text: str, old: str, new: str, *, date: str, page: str, topic: str = "") -> str:
    """Replace the one `old` in the body by `new`, and record it in the ledger."""
    if not old.strip() or not new.strip():
        raise InvalidInput("Superseding needs both the old text and the new. To delete text, edit the page.")
    body = ledger.body(text)
    # "$12" must not be found inside "$120" or "$12.50".
    before = r"(?<![0-9A-Za-z])(?<![0-9][.,])" if old[0].isascii() and old[0].isalnum() else ""
    after = r"(?![0-9A-Za-z]|[.,][0-9])" if old[-1].isascii() and old[-1].isalnum() else ""
    places = [found.start() for found in re.finditer(before + re.escape(old) + after, body)]
    if not places:
        raise NotFound(f"The body of {page!r} does not say {old!r}. Quote it exactly.")
    if len(places) > 1:
        raise InvalidInput(f"{page!r} says {old!r} {len(places)} times. Quote more of the line, so that it is one.")
    if old == new:
        return text
    at = places[0]
    line = body[body.rfind("\n", 0, at) + 1 :].partition("\n")[0]
    above = [heading.title for heading in headings(body) if heading.end <= at]
    was, now = fact_in(old), fact_in(new)
    if was.key == now.key and "\n" not in old + new:
        old_value, new_value = was.value, now.value
    else:
        old_value, new_value = old, new
    topic = topic or fact_in(line).key or (above[-1].lower() if above else "") or page
    changed = text[:at] + new + text[at + len(old) :]
    return ledger.add_line(changed, ledger.ledger_line(date, topic, old_value, new_value))
