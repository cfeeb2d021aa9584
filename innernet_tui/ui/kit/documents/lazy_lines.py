"""A long text's lines, split only where they are looked at."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import overload

from typing_extensions import override

_PIECE = 32_000  # characters, and the rest of that line


def lines_of(text: str) -> Sequence[str]:
    """Without their line feeds."""
    if len(text) > _PIECE:
        return _LazyLines(text)
    return text.removesuffix("\n").split("\n") if text else []


class _LazyLines(Sequence[str]):
    def __init__(self, text: str) -> None:
        self._text = text
        self._offsets, self._numbers = [0], [0]  # at which each piece starts
        while (start := self._offsets[-1]) < len(text):
            end = text.find("\n", start + _PIECE) + 1 or len(text)
            self._offsets.append(end)
            self._numbers.append(self._numbers[-1] + text.count("\n", start, end - 1) + 1)
        self._split: dict[int, list[str]] = {}

    @override
    def __len__(self) -> int:
        return self._numbers[-1]

    @override
    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._piece, range(len(self._offsets) - 1)))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    @override
    def __getitem__(self, index: int | slice) -> str | list[str]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            piece = bisect_right(self._numbers, wanted) - 1
            return self._piece(piece)[wanted - self._numbers[piece]]
        if not wanted:
            return []
        first, last = (bisect_right(self._numbers, number) - 1 for number in (wanted[0], wanted[-1]))
        lines = list(chain.from_iterable(map(self._piece, range(first, last + 1))))
        return lines[wanted.start - self._numbers[first] : wanted.stop - self._numbers[first] : wanted.step]

    def _piece(self, index: int) -> list[str]:
        if index not in self._split:
            text = self._text[self._offsets[index] : self._offsets[index + 1]]
            self._split[index] = text.removesuffix("\n").split("\n")
        return self._split[index]
