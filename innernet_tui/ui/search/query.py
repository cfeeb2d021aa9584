"""A list that answers what one is always typing, with its selection beside it."""

from collections.abc import Callable
from threading import Lock
from typing import Any, ClassVar, TypeVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.indexing import when_indexed
from innernet_tui.backend.memory import Memory
from innernet_tui.ui import keys
from innernet_tui.ui.kit.frame.header import trail
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, PreviewList

T = TypeVar("T")
A = TypeVar("A")


class QueryList(PreviewList[T]):
    ROW_LINES = 2

    def __init__(self, memory: Memory) -> None:
        super().__init__(is_query=True)
        self.memory = memory
        self.moves = 0  # of the memory, since the screen opened
        self._answered = ""  # the query that the rows are for
        self._progress = ""
        self._one_at_a_time = Lock()  # or each key would start to index the same pages

    def ask(self, call: Callable[[], A]) -> A:
        """On a worker thread. While the index catches up, the list says how far it is."""

        def say(progress: str) -> None:
            self.call_later(self._show_progress, progress)

        with self._one_at_a_time:
            return when_indexed(call, lambda done, total: say(f"indexing, {done / total:.0%}…"), say)

    def _show_progress(self, progress: str) -> None:
        self._progress = progress
        self.refresh()

    @property
    def is_answered(self) -> bool:
        return self._answered == self.filter

    @override
    def set_filter(self, text: str) -> None:
        super().set_filter(text)
        self.changed()

    @override
    def loaded(self) -> None:
        self._answered, self._progress = self.filter, ""

    @override
    def empty_note(self) -> str:
        if self.is_answered:
            return super().empty_note()
        connection = self.owner.base.connection
        return connection.trouble_label if connection.trouble else "searching…"

    @override
    def footnote(self) -> StyledText:
        return [(self._progress, "warning")] if self._progress else ()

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
