"""The light and dark themes, read from `styles/themes.toml`."""

import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path

from textual.theme import Theme

STYLES = Path(import_module("innernet_tui.styles").__path__[0])
_ROLES = (
    "primary",
    "secondary",
    "accent",
    "success",
    "warning",
    "error",
    "foreground",
    "background",
    "surface",
    "panel",
)


@cache
def colours() -> dict[str, dict[str, str]]:
    """Each theme's colours by role."""
    return tomllib.loads((STYLES / "themes.toml").read_text(encoding="utf-8"))


def textual_theme(name: str) -> Theme:
    roles = colours()[name]
    theme = Theme(name, primary=roles["primary"], dark=name != "light")
    for role, colour in roles.items():
        if role in _ROLES:
            setattr(theme, role, colour)
        else:
            theme.variables[role] = colour
    theme.variables |= {"border": roles["primary"], "border-blurred": roles["frame"], "text-muted": roles["muted"]}
    # In reverse video, the cursor still shows when NO_COLOR takes the colours away.
    theme.variables |= {
        "input-cursor-foreground": roles["foreground"],
        "input-cursor-background": roles["background"],
        "input-cursor-text-style": "reverse",
        "input-selection-background": roles["selection"],
    }
    return theme
