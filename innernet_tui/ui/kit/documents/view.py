"""The one widget that shows text."""

from typing import ClassVar

from textual import events
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.ui.kit.documents.document import Spot
from innernet_tui.ui.kit.documents.find import next_match
from innernet_tui.ui.kit.documents.lines import Row, styled
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.reader import ReaderView
from innernet_tui.ui.kit.keys import READING


class DocumentView(ReaderView):
    """A `ReaderView` that finds text as one types it."""

    BINDINGS: ClassVar[list[BindingType]] = list(READING)

    _has_match = False  # the viewport forgets its match when the document is shown anew
    _typing: str | None = None
    _query = ""

    def action_find(self) -> None:
        self._type("")

    def action_find_next(self, back: bool = False) -> None:
        port = self._ready()
        if port.query:
            start = port.found if port.found and port.shows(port.found) else Spot(port.top[0], -1)
            port.found = next_match(self.document, port.query, start, back=back)
            self._has_match = port.found is not None
            port.forget()
            if port.found:
                self.reveal(port.found)
                self._follow(port.found.path)
        self._repaint()

    def action_find_clear(self) -> None:
        self._type("")
        self.action_find_keep()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        typing = self._typing is not None
        applies = {"find_keep": typing, "find_clear": typing or self._query, "find_next": self._query}
        return bool(applies[action]) if action in applies else super().check_action(action, parameters)

    @override
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return self._typing is not None and key not in ("ctrl+c", "ctrl+q")

    def on_key(self, event: events.Key) -> None:
        if self._typing is None:
            return
        if event.key in ("backspace", "ctrl+u"):
            self._type(self._typing[:-1] if event.key == "backspace" else "")
        elif event.is_printable and event.character:
            self._type(self._typing + event.character)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        if self._typing is not None:
            self._type(self._typing + event.text.partition("\n")[0])

    @override
    def on_blur(self) -> None:
        if self._typing is not None:
            self.action_find_keep()

    def _type(self, query: str) -> None:
        self._typing = self._query = query
        self._port.query, self._port.found = Query(query) if query else None, None
        self._port.forget()
        self.action_find_next()

    def action_find_keep(self) -> None:
        self._typing = None
        self.refresh_bindings()
        self._repaint()

    @override
    def _prompt(self) -> Row | None:
        if self._typing is None:
            return super()._prompt()
        missing = "  no match" if self._typing and not self._has_match else ""
        return styled(
            ("/", "accent strong"), self._typing, (" ", "match"), (missing, "removed"), role="block", fill=" "
        )
