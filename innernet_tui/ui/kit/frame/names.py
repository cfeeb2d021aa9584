"""Page names in little room. The end of a name tells it from its neighbours, so its folders go first."""

from innernet_tui.ui.kit.cells import cells, crop, safe


class Name(str):
    """In a line that does not fit, a text of this type is shortened before anything is cut."""

    __slots__ = ()


def shorten(name: str, width: int) -> str:
    """`…/teams/design`, made safe. If even the last part is too long, it loses its middle."""
    shown = rest = safe(name)
    while cells(shown) > width and "/" in rest:
        rest = rest.partition("/")[2]
        shown = f"…/{rest}"
    if cells(shown) <= width:
        return shown
    if cells(rest) <= width:
        return rest
    tail = rest[len(rest) - max(width, 0) // 2 :]
    while cells(tail) > max(width, 0) // 2:
        tail = tail[1:]
    return crop(rest, width - cells(tail)).replace(" …", "…") + tail  # a wide letter cut in half leaves a space


def name_pieces(name: str, width: int) -> list[tuple[str, str]]:
    """Shortened, and with its folders muted, so that a column of names can be read by their ends."""
    folder, slash, own = shorten(name, width).rpartition("/")
    return [(folder + slash, "muted"), (own, "")]
