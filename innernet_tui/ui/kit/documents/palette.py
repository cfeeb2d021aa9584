"""What each role of text looks like, worked out from the app's theme."""

from functools import lru_cache

from rich.style import Style
from textual.color import Color
from textual.widget import Widget

# What sets a role apart without colour. These hold in every theme.
_ATTRIBUTES = {
    "strong": "bold",
    "title": "bold",
    "heading": "bold",
    "emphasis": "italic",
    "quote": "italic",
    "note": "italic",
    "struck": "strike",
    "live-link": "underline",
    "dead-link": "underline strike",
    "conflict": "bold",
    "added-word": "underline",
    "removed-word": "underline",
    "trunk-word": "underline",
    "branch-word": "underline",
    "both-word": "underline",
    "modified-word": "underline",
    "match": "reverse",
    "found": "reverse bold underline",
}
_WITHOUT_COLOUR = {
    "muted": "dim",
    "faint": "dim",
    "collapsed": "dim",
    "selected": "reverse",
    "cursor": "bold",
    "trunk-word": "underline italic",
    "branch-word": "underline bold",
    "both-word": "underline bold italic",
}
# Each of these also has a `-line` wash and a stronger `-word` wash. Values name the theme's colours.
_HUES = {
    "primary": "primary",
    "secondary": "secondary",
    "accent": "accent",
    "added": "success",
    "removed": "error",
    "modified": "warning",
    "conflict": "error",
    "trunk": "primary",
    "branch": "accent",
    "both": "success",
}
_SYNTAX = {
    "title": "primary",
    "heading": "primary",
    "bullet": "accent",
    "link": "secondary",
    "live-link": "secondary",
    "dead-link": "error",
    "code": "warning",
    "date": "secondary",
    "key": "primary",
    "keyword": "secondary",
    "builtin": "accent",
    "string": "success",
    "number": "warning",
}


class Palette(dict[str, Style]):
    """`palette["added-line strong"]` is those roles laid over the widget's own colours, later ones on top."""

    def __init__(self, base: Style, roles: dict[str, Style]) -> None:
        self._base = base
        self._roles = roles

    def __missing__(self, roles: str) -> Style:
        style = self[roles] = Style.chain(self._base, *(self._roles[role] for role in roles.split()))
        return style


def palette_of(widget: Widget) -> Palette:
    """The palette for the current theme, on the widget's background. It is the same object until those change."""
    app = widget.app
    variables = app.theme_variables
    hues = tuple((name, variables[name]) for name in ("foreground", "muted", *sorted(set(_HUES.values()))))
    return _build(widget.background_colors[1], hues, app.no_color or app.native_ansi_color)


@lru_cache(16)
def _build(ground: Color, hues: tuple[tuple[str, str], ...], plain: bool) -> Palette:
    theme = {name: Color.parse(value) for name, value in hues}
    ink = theme["foreground"]

    def wash(colour: Color, strength: float) -> Style:
        return Style(bgcolor=ground.blend(colour, strength, 1).rich_color)

    def pen(colour: Color, strength: float = 1) -> Style:
        return Style(color=ground.blend(colour, strength, 1).rich_color)

    roles = {
        "text": pen(ink),
        "muted": pen(theme["muted"]),
        "quote": pen(ink, 0.85),
        "note": pen(theme["muted"]),
        "faint": pen(ink, 0.28),
        "collapsed": pen(theme["muted"]),
        "block": wash(ink, 0.05),
        "cursor": wash(theme["primary"], 0.18),
        "selected": wash(theme["primary"], 0.3) + pen(ink),
        "match": pen(theme["warning"]) + wash(ink, 0),
        "found": pen(theme["accent"]) + wash(ink, 0),
        **{role: pen(theme[hue]) for role, hue in _SYNTAX.items()},
    }
    for role, hue in _HUES.items():
        roles[role] = pen(theme[hue])
        roles[f"{role}-line"] = wash(theme[hue], 0.09)
        roles[f"{role}-word"] = wash(theme[hue], 0.3 if ground.brightness < 0.5 else 0.22) + pen(ink)
    if plain:
        roles = {role: Style.parse(_WITHOUT_COLOUR.get(role, "none")) for role in roles}
    for role, attributes in _ATTRIBUTES.items():
        roles[role] = roles.get(role, Style()) + Style.parse(attributes)
    return Palette(Style(color=ink.rich_color, bgcolor=ground.rich_color), roles)
