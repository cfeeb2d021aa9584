"""Widgets that paint all their own cells. Going round Textual's styling of each line halves the cost of a key."""

from typing import Any, Self

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from innernet_tui.ui.kit.frame.styled_text import Ink, Line, ink_of, width_of


class Unscrolled(Widget, inherit_css=False):
    def _size_updated(self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True) -> bool:
        """Textual would lay the screen out again, for scroll bars that it never has."""
        return super()._size_updated(size, virtual_size, container_size, layout=False)


class Painted(Unscrolled, inherit_css=False):
    """`paint` gives one line, which is kept until `refresh`, a new size or a new theme."""

    ALLOW_SELECT = False
    GROUND = "background"

    def __init__(self, **options: Any) -> None:
        self._painted: dict[int, Strip] = {}
        self._painted_for: object = None
        super().__init__(**options)

    def paint(self, y: int, width: int, ink: Ink) -> Strip:
        raise NotImplementedError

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

    def render_lines(self, crop: Region) -> list[Strip]:
        app, size, painted = self.app, self.outer_size, self._painted
        if self._painted_for != (look := (size, app.theme)):
            self._painted_for = look
            painted.clear()
        ink = ink_of(app, self.GROUND)
        for y in crop.line_range:
            if y not in painted:
                painted[y] = self.paint(y, size.width, ink)
                for line_filter in self.get_line_filters() if app.no_color else ():
                    painted[y] = painted[y].apply_filter(line_filter, self.styles.background)
        strips = [painted[y] for y in crop.line_range]
        return strips if crop.width == size.width else [strip.crop(crop.x, crop.right) for strip in strips]


def edge(ink: Ink, tone: str, ends: str, width: int, left: Line = (), right: Line = ()) -> Strip:
    """The top or bottom of a frame, with a caption at either end."""
    room = width - 4
    tail, tail_cells = _caption(ink, right, room - min(width_of(left), room // 3)) if right else ([], 0)
    head, head_cells = _caption(ink, left, room - tail_cells)
    start, middle, end = (
        Segment(text, ink[tone]) for text in (f"{ends[0]}─", "─" * (room - head_cells - tail_cells), f"─{ends[1]}")
    )
    return Strip([start, *head, middle, *tail, end], width)


def _caption(ink: Ink, line: Line, room: int) -> tuple[list[Segment], int]:
    segments, taken = ink.segments(line, room - 2)
    space = Segment(" ", ink[""])
    return ([space, *segments, space], taken + 2) if taken else ([], 0)


def between(ink: Ink, tone: str, ends: str, inner: Strip) -> Strip:
    return Strip([Segment(ends[0], ink[tone]), *inner, Segment(ends[1], ink[tone])], inner.cell_length + 2)
