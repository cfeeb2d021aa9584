"""Highlighting, one line at a time, so that only visible lines cost anything."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.ui.kit.cells import cells, safe
from innernet_tui.ui.kit.documents.lines import Mark

HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]|$)")

_RULE = re.compile(r" {0,3}(?:[-*_=] *){3,}$|[ :|-]*\|[ :|-]*$")
_LEAD = re.compile(rf"(?P<quote>(?: *>)*) *(?P<bullet>{ITEM_MARK} +(?:\[[ xX]\] )?)?(?P<date>\d{{4}}-\d\d-\d\d\b)?")
# Every repeat is bounded and stops at its own opener, which keeps a line of stray brackets linear.
_INLINE = re.compile(
    r"(?=[`*_~\[!<h|\\])(?:\\."
    r"|`(?P<code>[^`]{1,300})`"
    r"|\*\*(?P<strong>[^*\s][^*]{0,300})\*\*"
    r"|~~(?P<struck>[^~]{1,300})~~"
    r"|(?<![\w*])(?P<star>[*_])(?P<emphasis>[^*_\s][^*_]{0,300})(?<!\s)(?P=star)(?!\w)"
    r"|!?\[(?P<link>[^\[\]]{1,300})\](?:\([^()]{0,500}\)|\[[^\[\]]{0,100}\]|:)"
    r"|(?P<url>https?://[^\s<>)]+)"
    r"|</?[a-zA-Z!][^<>]{0,300}>|\|)"
)
_JSON = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+"?)(?P<key>\s*:)?|(?P<number>-?\d[\d.eE+-]*|true|false|null)|[][{},]')
_FIELD = re.compile(r"\s*[\w-]+:")
_WALL = re.compile(r"(?<!\\)\|")
TABLE_RULE = re.compile(r"\|[ :|]*+-[ :|-]*+$")


def markdown(text: str) -> list[Mark]:
    if heading := HEADING.match(text):
        return [(0, len(text), "heading"), (0, heading.end(1), "muted")]
    if _RULE.match(text):
        return [(0, len(text), "muted")]
    marks: list[Mark] = []
    if (lead := _LEAD.match(text)) and lead.end():
        if lead["quote"]:
            marks += [(0, len(text), "quote"), (*lead.span("quote"), "bullet")]
        if lead["bullet"]:
            marks += [(*lead.span(role), role) for role in ("bullet", "date") if lead[role]]
    for match in _INLINE.finditer(text):
        role = match.lastgroup
        if role == "url":
            marks.append((*match.span(), "link"))
        elif role:
            start, end = match.span(role)
            marks += [(match.start(), start, "muted"), (start, end, role), (end, match.end(), "muted")]
        elif match[0][0] != "\\":
            marks.append((*match.span(), "muted"))
    return marks


def front_matter(text: str) -> list[Mark]:
    field = _FIELD.match(text)
    return [(0, len(text), "muted"), *([(0, field.end() - 1, "key")] if field else [])]


def json(text: str) -> list[Mark]:
    return [
        (*match.span("string"), "key") if match["key"] else (*match.span(), match.lastgroup or "muted")
        for match in _JSON.finditer(text)
    ]


class SourceTable:
    """The syntax of a table's `rows`: a header, a rule and the rest. It lines up columns however they are spaced."""

    def __init__(self, rows: Sequence[str]) -> None:
        self._header = rows[0]
        columns = zip_longest(*(_WALL.split(row)[1:-1] for row in rows), fillvalue="")
        self._columns = [(max(cells(safe(cell)) for cell in column), _is_right(column[1])) for column in columns]
        self.width = sum(width + 1 for width, _ in self._columns) + 1

    def __call__(self, text: str) -> list[Mark]:
        heads = [(start, end, "strong") for start, end in _cells(text)] if text == self._header else []
        return heads + markdown(text)

    def padding(self, text: str) -> list[tuple[int, str]]:
        """What to put in, and before which character."""
        is_rule, pads = TABLE_RULE.match(text), []
        for (start, end), (width, is_right) in zip(_cells(text), self._columns, strict=False):
            if (short := width - cells(safe(text[start:end]))) > 0:
                pads.append(((start + end) // 2, "-" * short) if is_rule else (start if is_right else end, " " * short))
        return pads


def _cells(row: str) -> list[tuple[int, int]]:
    return [(left.end(), right.start()) for left, right in pairwise(_WALL.finditer(row))]


def _is_right(rule: str) -> bool:
    return rule.strip().endswith(":") and not rule.strip().startswith(":")
