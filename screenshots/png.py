"""Draws a running app's screen as a terminal would, cell by cell, and several such pictures on one sheet."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import resvg_py
from rich.cells import cell_len, split_graphemes
from rich.color import Color
from rich.style import Style
from textual.app import App

WIDTH, HEIGHT, MARGIN = 9, 18, 12  # pixels
FONT = "DejaVu Sans Mono"
# Glyphs leave gaps between rows, so lines are drawn as paths within a cell.
BOXES = {
    "─": "M0 9.5H9",
    "│": "M4.5 0V18",
    "╭": "M9 9.5Q4.5 9.5 4.5 14V18",
    "╮": "M0 9.5Q4.5 9.5 4.5 14V18",
    "╰": "M9 9.5Q4.5 9.5 4.5 5V0",
    "╯": "M0 9.5Q4.5 9.5 4.5 5V0",
    "├": "M4.5 0V18M4.5 9.5H9",
    "┤": "M4.5 0V18M4.5 9.5H0",
    "┼": "M4.5 0V18M0 9.5H9",
    "╷": "M4.5 9V18",
    "╵": "M4.5 0V10",
    "╴": "M0 9.5H5",
    "┃": "M3.5 0V18M4.5 0V18M5.5 0V18",
    "▎": "M.5 0V18M1.5 0V18",
    "▐": "M5.5 0V18M6.5 0V18M7.5 0V18M8.5 0V18",
}


def _hex(colour: Color | None, default: str) -> str:
    return default if colour is None or colour.is_default else colour.get_truecolor().hex


def _run(text: str, style: Style, x: int, y: int, paper: str) -> tuple[str, str]:
    """The background and the glyphs of one segment."""
    ink, ground = _hex(style.color, "#d0d0d0"), _hex(style.bgcolor, paper)
    if style.reverse:
        ink, ground = ground, ink
    width = cell_len(text) * WIDTH
    back = f'<rect x="{x}" y="{y}" width="{width}" height="{HEIGHT}" fill="{ground}"/>' if ground != paper else ""
    glyphs = [
        f'<rect x="{x}" y="{y + drop}" width="{width}" height="1"/>'
        for drop, wanted in ((16, style.underline), (9, style.strike))
        if wanted
    ]
    plain: dict[int, str] = {}  # one element for all of them is many times quicker to draw
    for start, end, cells in split_graphemes(text)[0]:
        glyph = text[start:end]
        if glyph in BOXES:
            glyphs.append(f'<path transform="translate({x} {y})" d="{BOXES[glyph]}" fill="none" stroke="{ink}"/>')
        elif glyph.strip() and glyph.isascii():
            plain[x] = glyph
        elif glyph.strip():
            glyphs.append(f'<text x="{x}" y="{y + 14}">{escape(glyph)}</text>')
        x += cells * WIDTH
    if plain:
        glyphs.append(f'<text x="{" ".join(map(str, plain))}" y="{y + 14}">{escape("".join(plain.values()))}</text>')
    look = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
    look += ' opacity="0.65"' * bool(style.dim)
    return back, f'<g fill="{ink}"{look}>{"".join(glyphs)}</g>'


def _pixels(size: tuple[int, int]) -> tuple[int, int]:
    return size[0] * WIDTH + 2 * MARGIN, size[1] * HEIGHT + 2 * MARGIN


def _save(body: str, width: int, height: int, paper: str, path: Path | str) -> None:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="{FONT}" '
        f'font-size="15"><rect width="{width}" height="{height}" rx="8" fill="{paper}"/>{body}</svg>'
    )
    Path(path).write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg, monospace_family=FONT)))


def save_png(app: App[Any], path: Path | str) -> None:
    with app._context():
        frame = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    paper = "#101010" if app.no_color else app.current_theme.background or "#101010"
    runs = []
    for row, strips in enumerate(frame.strips):
        x = MARGIN
        for text, style, _ in (segment for strip in strips for segment in strip):
            runs.append(_run(text, style or Style(), x, MARGIN + row * HEIGHT, paper))
            x += cell_len(text) * WIDTH
    _save("".join(back for back, _ in runs) + "".join(glyphs for _, glyphs in runs), *_pixels(app.size), paper, path)


def save_sheet(pictures: Mapping[str, Path], size: tuple[int, int], columns: int, path: Path) -> None:
    """Pictures of terminals of one `size`, each under its caption."""
    width, height = _pixels(size)
    across, down = width + MARGIN, height + HEIGHT
    body = ""
    for index, (caption, picture) in enumerate(pictures.items()):
        x, y = index % columns * across, index // columns * down
        body += f'<text x="{x + MARGIN}" y="{y + 14}" fill="white">{escape(caption)}</text>'
        body += f'<image x="{x}" y="{y + HEIGHT}" width="{width}" height="{height}" href="{escape(str(picture))}"/>'
    _save(body, columns * across, -(-len(pictures) // columns) * down, "#555", path)
