"""A text area that highlights as the reader does, and gives back exactly the characters that it was given."""

import re
from functools import partial

from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from typing_extensions import override

from innernet_tui.text.visible import visible
from innernet_tui.ui.kit.cells import symbols
from innernet_tui.ui.kit.documents.code import Code, when_coloured
from innernet_tui.ui.kit.documents.palette import palette_of
from innernet_tui.ui.kit.documents.source import Language, Source
from innernet_tui.ui.kit.textual.text_area_hooks import HookedTextArea

# TextArea would turn each of these into a line feed, so inside it they are noncharacters, which Unicode sets
# aside for such use.
_BREAKS = "\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
_NONCHARACTERS = [chr(code) for code in range(0xFDD0, 0xFDF0)]
_HIGHLIGHTED = 4000  # characters of a line


class PageArea(HookedTextArea):
    DEFAULT_CSS = """
    PageArea { scrollbar-size-vertical: 1; scrollbar-color: $frame; scrollbar-background: $background; }
    PageArea:light .text-area--cursor { color: $input-cursor-foreground; background: $input-cursor-background; }
    PageArea .text-area--placeholder { color: $muted; }
    """

    def __init__(self, text: str, language: Language = "markdown", placeholder: str = "") -> None:
        self._language = language
        self._source: Source | None = None
        super().__init__(
            self._shield(text), tab_behavior="indent", highlight_cursor_line=False, placeholder=visible(placeholder)
        )
        self.cursor_blink = False

    def _shield(self, text: str) -> str:
        spare = (character for character in _NONCHARACTERS if character not in text)
        self._real = dict(zip(map(ord, spare), set(re.findall(f"[{_BREAKS}]", text)), strict=False))
        return text.translate({ord(real): stand_in for stand_in, real in self._real.items()}) if self._real else text

    @property
    def exact_text(self) -> str:
        return self.text.translate(self._real) if self._real else self.text

    @exact_text.setter
    def exact_text(self, text: str) -> None:
        self.load_text(self._shield(text))

    @override
    def get_line(self, line_index: int) -> Text:
        raw = self.document.get_line(line_index).translate(self._real)
        line, palette = Text(symbols(raw), end="", no_wrap=True), palette_of(self)
        self._source = self._source or Source(self.text, self._language)
        syntax = self._source.syntax_at(line_index)
        if isinstance(syntax, Code) and line_index == self.cursor_location[0]:
            syntax = partial(syntax, at_once=True)
        for start, end, role in syntax(raw[:_HIGHLIGHTED]):
            line.stylize(palette[role], start, end)
        return line

    @override
    def render_lines(self, crop: Region) -> list[Strip]:
        strips = super().render_lines(crop)
        when_coloured(self.paint_again)
        return strips

    @override
    def text_changed(self) -> None:
        self._source = None


class WrappedInput(PageArea):
    """A form's field for one line that may be a whole paragraph."""

    @override
    def on_mount(self) -> None:
        """A text that is only the placeholder starts selected: typing replaces it, and an arrow keeps it."""
        self.move_cursor(self.document.end)
        if visible(self.exact_text) == self.placeholder:
            self.select_all()

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_cursor_visible)

    @property
    def value(self) -> str:
        return self.exact_text.replace("\n", " ")


class LinesInput(WrappedInput):
    """A field that keeps its line breaks."""

    @property
    @override
    def value(self) -> str:
        return self.exact_text
