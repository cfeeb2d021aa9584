"""Lines of styled text, built from (text, tone) pairs. Nothing here parses markup, so any text is safe."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.strip import Strip

from innernet_tui.ui.kit.cells import cells, crop, safe
from innernet_tui.ui.kit.frame.names import Name, shorten
from innernet_tui.ui.kit.themes import colours

Piece = tuple[str, str]
"""A text and its tone: a colour's role in the theme and attributes, such as "warning bold", or "" for plain."""
StyledText = Sequence[Piece]

_LONGEST = 1000  # characters of one piece that can be on screen; the rest is never measured
_SHORTEST_NAME = 12


def width_of(line: StyledText) -> int:
    return sum(cells(safe(text[:_LONGEST])) for text, _ in line)


def _squeezed(line: StyledText, width: int) -> StyledText:
    """The line with its `Name`s shortened, all to one length, by what does not fit."""
    names = [width_of([piece]) for piece in line if isinstance(piece[0], Name)]
    if not names or (over := width_of(line) - width) <= 0:
        return line
    longest = min(max(names), width)
    while longest > _SHORTEST_NAME and sum(max(name - longest, 0) for name in names) < over:
        longest -= 1
    return [(shorten(text, longest) if isinstance(text, Name) else text, tone) for text, tone in line]


class ToneStyles(dict[str, Style]):
    """A theme's style for each tone, over one background."""

    def __init__(self, theme: str, ground: str, plain: bool) -> None:
        self._colours = colours()[theme]
        self._plain = plain
        reverse = plain and ground == "selection"
        self._base = Style(color=self._colours["foreground"], bgcolor=self._colours[ground], reverse=reverse or None)

    def __missing__(self, tone: str) -> Style:
        words = " ".join(self._colours.get(word, word) for word in tone.split())
        if self._plain and not self._base.reverse and not {"muted", "frame"}.isdisjoint(tone.split()):
            words += " dim"
        style = self[tone] = self._base + Style.parse(words)
        return style

    def segments(self, line: StyledText, width: int) -> tuple[list[Segment], int]:
        """As much of the line as fits, ending in an ellipsis if it is cut, and the cells that it takes."""
        segments: list[Segment] = []
        room = width
        for text, tone in _squeezed(line, width):
            if shown := crop(text, room):
                segments.append(Segment(shown, self[tone]))
                room -= cells(shown)
        return segments, width - room

    def strip(self, left: StyledText, width: int, right: StyledText = (), fill: Piece = (" ", "")) -> Strip:
        """Exactly `width` cells, with `right` at the far end. `left` is cut first, down to a third of the width."""
        tail, tail_cells = self.segments(right, width - min(width_of(left), width // 3)) if right else ([], 0)
        head, head_cells = self.segments(left, width - tail_cells)
        if gap := max(width - head_cells - tail_cells, 0):
            head.append(Segment(fill[0] * gap, self[fill[1]]))
        return Strip(head + tail, max(width, 0))


_ink = cache(ToneStyles)


def tone_styles(app: App[Any], ground: str = "background") -> ToneStyles:
    """Without colour, the selection is in reverse video and quiet tones are dim."""
    return _ink(app.theme, ground, app.no_color)
