"""A list that answers what one is always typing, with its selection beside it."""

from typing import Any, ClassVar, TypeVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.ui import keys
from innernet_tui.ui.kit.frame.header import trail
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, PreviewList

T = TypeVar("T")


class QueryList(PreviewList[T]):
    ROW_LINES = 2

    def __init__(self, memory: Memory) -> None:
        super().__init__(is_query=True)
        self.memory = memory
        self.moves = 0  # of the memory, since the screen opened

    @property
    @override
    def is_slow(self) -> bool:
        return True  # the index may have to catch up first


class QueryScreen(ListPreviewScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.QUERY]
    SIDE_SHARE = 0.45

    def __init__(self, answers: QueryList[Any], title: str, hint: str = "") -> None:
        super().__init__([answers])
        self.answers = answers
        self.header.show(trail(answers.memory.slug, title), [(hint, "muted")])

    @override
    def on_mount(self) -> None:
        self.answers.load()

    @override
    def memory_changed(self) -> None:
        self.answers.moves += 1
        self.answers.load(keep=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action == "leave" and self.reading) or super().check_action(action, parameters)

    def action_switch(self) -> None:
        self.set_focus(self.answers if self.reading else self.detail)
