"""Giving the vowel signs of Indic scripts the cell that terminals give them.

Rich counts a spacing mark, such as the `ा` in `का`, as no cells. The C library's `wcwidth` counts it as one, and so do
tmux, xterm and most others, so each one pushed the rest of its row a cell to the right. kitty agrees with Rich.
"""

import os
import unicodedata
from functools import cache

import rich.cells
from rich._unicode_data import load
from rich.cells import CellTable

_SCRIPTS = range(0x0900, 0x1B00)  # Devanagari to Tai Tham


@cache
def _table(unicode_version: str = "auto") -> CellTable:
    table = load(unicode_version)
    widths: list[tuple[int, int, int]] = []
    for start, end, width in table.widths:
        if start in _SCRIPTS and not width:
            widths += [(point, point, 0) for point in range(start, end + 1) if unicodedata.category(chr(point)) != "Mc"]
        else:
            widths.append((start, end, width))
    return table._replace(widths=widths)


def count_spacing_marks() -> None:
    """Call it before any such text is measured, as Rich keeps its measurements."""
    if os.environ.get("TERM") != "xterm-kitty":
        vars(rich.cells)["load_cell_table"] = _table
