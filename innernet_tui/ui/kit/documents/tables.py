"""How the columns of a rendered table share the width."""

from collections.abc import Sequence
from functools import cached_property

from innernet_tui.ui.kit.cells import cells, safe

DIVIDER_CELLS = 3
_NARROWEST = 12  # cells; a column of sentences that has fewer is noise
_LONGEST_WORD = 28  # cells; a longer one is broken


class TableShape:
    """`rows` are the texts of the header and of the first rows. `leans_right` has a flag for each column."""

    def __init__(self, rows: Sequence[Sequence[str]], leans_right: Sequence[bool]) -> None:
        self.titles = rows[0]
        self.leans_right = leans_right
        self._columns = [[safe(text) for text in column] for column in zip(*rows, strict=True)]
        self._widths: dict[int, list[int] | None] = {}

    def widths(self, width: int) -> list[int] | None:
        """None if the columns do not fit. Each row is then shown as a list of `title: value`."""
        if width not in self._widths:
            self._widths[width] = self._share(width - DIVIDER_CELLS * (len(self._columns) - 1))
        return self._widths[width]

    def wraps(self, width: int) -> bool:
        return self.widths(width) != self._natural

    @cached_property
    def _natural(self) -> list[int]:
        return [max(2, *map(cells, column)) for column in self._columns]

    def _share(self, room: int) -> list[int] | None:
        """Each column first gets its longest word. The rest goes to those that have the most text for their width."""
        if sum(self._natural) <= room:
            return self._natural
        longest = (
            max((cells(word) for text in column for word in text.split()), default=0) for column in self._columns
        )
        wanted = [
            min(natural, max(word, _NARROWEST), _LONGEST_WORD)
            for natural, word in zip(self._natural, longest, strict=True)
        ]
        widths = wanted if sum(wanted) <= room else [min(size, _NARROWEST) for size in wanted]
        if sum(widths) > room:
            return None
        amounts = [sum(map(cells, column)) ** 0.75 for column in self._columns]
        for _ in range(room - sum(widths)):
            short = [index for index, size in enumerate(widths) if size < wanted[index]]
            growing = short or [index for index, size in enumerate(widths) if size < self._natural[index]]
            widths[max(growing, key=lambda index: amounts[index] / widths[index])] += 1
        return widths
