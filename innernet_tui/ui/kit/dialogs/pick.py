"""A choice among a few things."""

from collections.abc import Mapping
from typing import TypeVar

from textual.app import ComposeResult
from typing_extensions import override

from innernet_tui.ui.kit.dialogs.dialog import Dialog
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.lists.rows import Fetch, fixed
from innernet_tui.ui.kit.lists.view import ListView
from innernet_tui.ui.kit.screen import Footer

T = TypeVar("T")


class Choices(ListView[T]):
    def __init__(self, title: str, choices: Mapping[T, tuple[StyledText, StyledText]]) -> None:
        super().__init__()
        self._title, self._choices = title, choices
        self.styles.height = len(choices) + 2

    @override
    def fetcher(self) -> Fetch[T]:
        return fixed(list(self._choices))

    @override
    def heading(self, tone: str) -> StyledText:
        return [(self._title, tone)]

    @override
    def draw(self, item: T) -> tuple[StyledText, StyledText]:
        left, right = self._choices[item]
        return [(" ", ""), *left], right

    @override
    def action_open(self) -> None:
        self.screen.dismiss(self.selected)


class Pick(Dialog[T]):
    """`choices` maps each answer to the left and the right of its row."""

    def __init__(self, title: str, choices: Mapping[T, tuple[StyledText, StyledText]], *, at: int = 0) -> None:
        super().__init__(title)
        self._list, self._at = Choices(title, choices), at

    @override
    def compose(self) -> ComposeResult:
        yield from (self._list, Footer())

    def on_mount(self) -> None:
        self._list.load()
        self._list.move_to(self._at)
        self.set_focus(self._list)

    def action_accept(self) -> None:
        self._list.action_open()
