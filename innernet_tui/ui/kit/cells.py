"""Users' text made safe to show, and measured in terminal cells."""

import re
from functools import lru_cache

from rich.cells import cell_len, set_cell_size, split_graphemes

from innernet_tui.text.visible import visible
from innernet_tui.ui.kit.textual.spacing_marks import count_spacing_marks

count_spacing_marks()

TAB = "    "
_OPENING, _CLOSING = (
    "「『（《〈【",
    "。、，．！？：；」』）》〉】",
)  # these never end, and never start, a row

# A joiner only fuses pictographs into one glyph; elsewhere it must not swallow the next letter's cell.
_STRAY_JOINER = re.compile("\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])")


def symbols(text: str) -> str:
    """Show what a terminal would obey or hide, one character for one. Tabs are left to the caller."""
    if text.isascii() and text.isprintable():
        return text
    return _STRAY_JOINER.sub("\u200b", visible(text).replace("\n", "␊"))


def safe(text: str) -> str:
    """One line that a terminal will only draw."""
    return symbols(text).replace("\t", TAB)


def cells(text: str) -> int:
    """The width of safe text."""
    return len(text) if text.isascii() else cell_len(text)


def crop(text: str, width: int) -> str:
    """The text made safe and, if it is wider than `width` cells, cut with an ellipsis."""
    if width <= 0:
        return ""
    text = safe(text[: width * 8 + 8])  # no glyph worth showing takes more code points per cell
    return text if cells(text) <= width else set_cell_size(text, width - 1) + "…"


def fit(text: str, width: int) -> str:
    """The text made safe, and cropped or padded to exactly `width` cells."""
    text = crop(text, width)
    return text + " " * (width - cells(text))


def wrap(text: str, width: int, hang: int = 0) -> list[int]:
    """Where each row of safe text starts. Rows after the first are `hang` cells narrower.

    A row ends after a space where it can, and that space may overhang.
    """
    if cells(text) <= width:
        return [0]
    if text.isascii() or all(map(_is_narrow, set(text))):
        return _wrap_narrow(text, width, hang)
    return _wrap_glyphs(text, width, hang)


@lru_cache(4096)
def _is_narrow(character: str) -> bool:
    return cell_len(character) == 1


def _wrap_narrow(text: str, width: int, hang: int) -> list[int]:
    starts, start, room = [0], 0, width
    while len(text) - start > room:
        space = text.rfind(" ", start + room // 3, start + room + 1)
        start = space + 1 if space >= 0 else start + room
        if start < len(text):
            starts.append(start)
        room = width - hang
    return starts


def _wrap_glyphs(text: str, width: int, hang: int) -> list[int]:
    starts, room, used = [0], width, 0
    gap, used_at_gap = 0, 0  # the last place where this row may end
    for start, end, size in split_graphemes(text)[0]:
        is_space = text[start:end] == " "
        while used and used + size > room + is_space:
            if used_at_gap <= room // 3:
                gap, used_at_gap = start, used
            starts.append(gap)
            used, used_at_gap, room = used - used_at_gap, 0, width - hang
        used += size
        if (is_space or size > 1) and text[start] not in _OPENING and text[end : end + 1] not in _CLOSING:
            gap, used_at_gap = end, used
    return starts
