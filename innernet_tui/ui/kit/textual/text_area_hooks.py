"""What a text area needs in order to do its own highlighting."""

from textual.widgets import TextArea
from typing_extensions import override


class HookedTextArea(TextArea):
    """Textual's `Changed` message arrives after the new text is drawn, which is too late to colour it."""

    def text_changed(self) -> None:
        """For a subclass: called after every edit, undo and load, before anything is drawn."""

    def paint_again(self) -> None:
        """Draw every line anew, although its text is the same."""
        self._line_cache.clear()
        self.refresh()

    @override
    def _build_highlight_map(self) -> None:
        self.text_changed()
        super()._build_highlight_map()
