"""An intent as one types it, and exactly what `innernet_context` answers."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import BindingType

from innernet_tui.backend.memory import Memory
from innernet_tui.ui import keys
from innernet_tui.ui.beside.preview import Preview
from innernet_tui.ui.beside.screen import BesideScreen, PreviewList
from innernet_tui.ui.chrome.header import trail
from innernet_tui.ui.chrome.ink import Line
from innernet_tui.ui.chrome.names import Name
from innernet_tui.ui.context.parts import Part, parts
from innernet_tui.ui.lists.rows import Fetch

_SUMMARY = "the whole answer"


class PartList(PreviewList[Part]):
    NAME = "Intent"
    ROW_LINES = 2

    def __init__(self, memory: Memory) -> None:
        super().__init__(is_query=True)
        self._memory = memory

    @property
    def is_slow(self) -> bool:
        return True  # the index may have to catch up first

    def fetcher(self) -> Fetch[Part]:
        memory, intent = self._memory, self.filter

        def fetch(skip: int, limit: int) -> tuple[Sequence[Part], int]:
            found = parts(memory.context(intent))
            return found[skip:], len(found)

        return fetch

    def key_of(self, item: Part) -> Hashable:
        return _SUMMARY if item.is_summary else (item.role, item.name)

    def draw(self, item: Part) -> tuple[Line, Line]:
        return [(Name(item.name), "bold")], [(item.role, "accent")]

    def draw_below(self, item: Part) -> Line:
        return [(f"  {item.gist}", "muted")]

    def preview(self, item: Part) -> Preview:
        return Preview((self.filter, self.key_of(item)), Name(item.name), lambda _: item.document(), version=item.texts)


class ContextScreen(BesideScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [row for row in keys.SEARCH if row.action == "switch"]
    SIDE_SHARE = 0.42

    def __init__(self, memory: Memory) -> None:
        self._parts = PartList(memory)
        super().__init__([self._parts])
        self._slug = memory.slug

    def on_mount(self) -> None:
        self.header.show(trail(self._slug, "context"), [("Type an intent to see what an agent gets", "muted")])
        self._parts.load()

    def memory_changed(self) -> None:
        self._parts.load(keep=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action == "leave" and self.reading) or super().check_action(action, parameters)

    def action_switch(self) -> None:
        self.set_focus(self._parts if self.reading else self.detail)
