"""What a screen needs of Textual and cannot ask for in public."""

from typing import Any

from textual.screen import Screen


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
