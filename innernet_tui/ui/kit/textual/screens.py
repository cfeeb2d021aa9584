"""What a screen needs of Textual and cannot ask for in public."""

from typing import Any

from rich.color import ColorSystem
from rich.console import Console
from textual._compositor import Compositor, CompositorUpdate
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from typing_extensions import override

_PLAIN = "\x1b[0m"


def lay_out_again(screen: Screen[Any]) -> None:
    """Textual keeps a layout until the size or the children change. Our panes also move with the focus."""
    screen._clear_arrangement_cache()
    screen.refresh(layout=True)


def is_closing(screen: Screen[Any]) -> bool:
    """Whether its widgets are being taken down, which is the one time that a screen may lose its focus."""
    return screen._closing


def paint_now(screen: Screen[Any]) -> None:
    """Draw what has changed without waiting for the next frame, so that it shows before the app's thread stalls."""
    screen._dirty_widgets.update(screen.children)
    screen._on_timer_update()


class Tile:
    """Marks a widget whose `render_lines` gives whole, opaque lines, which can be sent to the terminal as they are."""


def use_tile_compositor(screen: Screen[Any]) -> None:
    screen._compositor = TileCompositor()


class _Lines(CompositorUpdate):
    def __init__(self) -> None:
        self.strips: dict[tuple[int, int], Strip] = {}

    @override
    def render_segments(self, console: Console) -> str:
        """A style is sent only where it changes."""
        colours = console._color_system or ColorSystem.TRUECOLOR
        parts, current = [], None
        for (x, y), strip in self.strips.items():
            parts.append(f"\x1b[{y + 1};{x + 1}H")
            for text, style, _ in strip:
                if style is not current:
                    parts.append(f"\x1b[0;{style._ansi or Strip.render_ansi(style, colours)}m" if style else _PLAIN)
                    current = style
                parts.append(text)
        return "".join(parts) + _PLAIN


class TileCompositor(Compositor):
    """Where all that changed is in `Tile` widgets with nothing over them, their lines are sent as they are.

    Textual cuts up every line. Not doing so buys a fifth of a key's time, and about halves what is sent to the
    terminal, which counts over SSH.
    """

    @override
    def render_partial_update(self) -> CompositorUpdate | None:  # type: ignore[override]
        tiles = [(widget, place) for widget, place in self.visible_widgets.items() if widget is not self.root]
        lines = _Lines()
        for dirty in self._dirty_regions:
            touched = [(widget, place) for widget, place in tiles if place[0].overlaps(dirty)]
            if len(touched) != 1:
                return super().render_partial_update()
            ((widget, (region, clip)),) = touched
            if not (isinstance(widget, Tile) and region.contains_region(dirty) and clip.contains_region(region)):
                return super().render_partial_update()
            strips = widget.render_lines(Region(0, dirty.y - region.y, region.width, dirty.height))
            lines.strips.update(((region.x, y), strip) for y, strip in enumerate(strips, dirty.y))
        self._dirty_regions.clear()
        return lines if lines.strips else None
