"""Widgets that paint all their own cells. Skipping Textual's styling of each line halves the cost of a key."""

from typing import Any, Self

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget
from typing_extensions import override

from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText, ToneStyles, tone_styles, width_of
from innernet_tui.ui.kit.textual.screens import Tile


class Painted(Tile, Widget, inherit_css=False):
    """`paint` gives one line, which is kept until `refresh`, a new size or a new theme."""

    ALLOW_SELECT = False
    GROUND = "background"  # the theme's colour behind the text

    def __init__(self, **options: Any) -> None:
        self._painted: dict[int, Strip] = {}
        self._painted_for: object = None
        super().__init__(**options)

    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        raise NotImplementedError

    @override
    def refresh(self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False) -> Self:
        if not regions:
            self._painted.clear()
        for region in regions:
            for y in region.line_range:
                self._painted.pop(y, None)
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def shift(self, lines: range, by: int) -> None:
        """Scroll these lines. Those that stay in view are not painted again."""
        kept = {y + by: strip for y, strip in self._painted.items() if y in lines and y + by in lines}
        self.refresh()
        self._painted.update(kept)

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        app, size, painted = self.app, self.outer_size, self._painted
        if self._painted_for != (size, app.theme):
            self._painted_for = (size, app.theme)
            painted.clear()
        tones = tone_styles(app, self.GROUND)
        for y in crop.line_range:
            if y not in painted:
                painted[y] = self.paint(y, size.width, tones)
                for line_filter in self.get_line_filters() if app.no_color else ():
                    painted[y] = painted[y].apply_filter(line_filter, self.styles.background)
        strips = [painted[y] for y in crop.line_range]
        return strips if crop.width == size.width else [strip.crop(crop.x, crop.right) for strip in strips]


def edge(tones: ToneStyles, tone: str, ends: str, width: int, left: StyledText = (), right: StyledText = ()) -> Strip:
    """The top or bottom of a frame, with a caption at either end."""
    room = width - 4
    tail, tail_cells = _caption(tones, right, room - min(width_of(left), room // 3)) if right else ([], 0)
    head, head_cells = _caption(tones, left, room - tail_cells)
    start, middle, end = (
        Segment(text, tones[tone]) for text in (f"{ends[0]}─", "─" * (room - head_cells - tail_cells), f"─{ends[1]}")
    )
    return Strip([start, *head, middle, *tail, end], width)


def _caption(tones: ToneStyles, line: StyledText, room: int) -> tuple[list[Segment], int]:
    segments, taken = tones.segments(line, room - 2)
    space = Segment(" ", tones[""])
    return ([space, *segments, space], taken + 2) if taken else ([], 0)


def between(tones: ToneStyles, tone: str, ends: str, inner: Strip) -> Strip:
    """A line inside a frame: `inner`, with one character of `ends` on either side."""
    return Strip([Segment(ends[0], tones[tone]), *inner, Segment(ends[1], tones[tone])], inner.cell_length + 2)


def trail(*steps: str) -> list[Piece]:
    """`atlas ▸ pricing ▸ blame`, with the project first."""
    pieces: list[Piece] = [(Name(steps[0]), "secondary bold")]
    for step in steps[1:]:
        pieces += [(" ▸ ", "muted"), (Name(step), "bold")]
    return pieces


class Header(Painted):
    """The first line of a screen: where one is on the left, and what surrounds it on the right."""

    GROUND = "panel"

    def __init__(self, left: StyledText = (), right: StyledText = ()) -> None:
        super().__init__()
        self._sides = (left, right)

    def show(self, left: StyledText, right: StyledText = ()) -> None:
        if (left, right) != self._sides:
            self._sides = (left, right)
            self.refresh()

    @override
    def paint(self, y: int, width: int, tones: ToneStyles) -> Strip:
        left, right = self._sides
        return tones.strip([(" ", ""), *left], width, [("  ", ""), *right, (" ", "")])
