"""The stylesheets and the themes."""

import pkgutil
from collections import Counter
from importlib import import_module

import pytest
from rich.color import ColorSystem
from textual.color import Color
from textual.widget import Widget

from innernet_tui import ui
from innernet_tui.ui.kit.themes import colours
from tests.systems import posix


@posix
def test_no_two_widgets_share_a_name():
    """A stylesheet picks widgets by their class's bare name, on every screen."""
    modules = [import_module(module.name) for module in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}.")]
    values = [value for module in modules for value in vars(module).values()]
    widgets = {value for value in values if isinstance(value, type) and issubclass(value, Widget)}
    assert [name for name, times in Counter(widget.__name__ for widget in widgets).items() if times > 1] == []


def luminance(colour):
    linear = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in Color.parse(colour).normalized)
    return sum(weight * value for weight, value in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("theme", colours().values(), ids=colours())
@pytest.mark.parametrize("ground", ["background", "panel", "selection"])
def test_text_has_the_contrast_that_wcag_asks_for(theme, ground):
    for role in ("foreground", "muted", "primary", "secondary", "accent", "success", "warning", "error"):
        darker, lighter = sorted(luminance(theme[name]) + 0.05 for name in (role, ground))
        assert lighter / darker >= 4.5, role


@pytest.mark.parametrize("theme", colours().values(), ids=colours())
def test_greys_stay_grey_on_a_terminal_with_256_colours(theme):
    for role in ("background", "surface", "panel", "foreground", "muted", "frame"):
        assert len(set(Color.parse(theme[role]).rich_color.downgrade(ColorSystem.EIGHT_BIT).get_truecolor())) == 1, role
