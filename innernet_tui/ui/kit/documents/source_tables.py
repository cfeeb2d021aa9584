"""A Markdown table's columns, lined up on screen however they are spaced in the text."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from innernet_tui.ui.kit.cells import cells, safe
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.lines import Mark

_WALL = re.compile(r"(?<!\\)\|")
RULE = re.compile(r"\|[ :|]*+-[ :|-]*+$")


class SourceTable:
    """The syntax of its `rows`, which are a header, a rule and the rest."""

    def __init__(self, rows: Sequence[str]) -> None:
        self._header = rows[0]
        columns = zip_longest(*(_WALL.split(row)[1:-1] for row in rows), fillvalue="")
        self._columns = [(max(cells(safe(cell)) for cell in column), _is_right(column[1])) for column in columns]
        self.width = sum(width + 1 for width, _ in self._columns) + 1

    def __call__(self, text: str) -> list[Mark]:
        heads = [(start, end, "strong") for start, end in _cells(text)] if text == self._header else []
        return heads + syntax.markdown(text)

    def padding(self, text: str) -> list[tuple[int, str]]:
        """What to put in, and before which character."""
        is_rule, pads = RULE.match(text), []
        for (start, end), (width, is_right) in zip(_cells(text), self._columns, strict=False):
            if (short := width - cells(safe(text[start:end]))) > 0:
                pads.append(((start + end) // 2, "-" * short) if is_rule else (start if is_right else end, " " * short))
        return pads


def _cells(row: str) -> list[tuple[int, int]]:
    return [(left.end(), right.start()) for left, right in pairwise(_WALL.finditer(row))]


def _is_right(rule: str) -> bool:
    return rule.strip().endswith(":") and not rule.strip().startswith(":")
