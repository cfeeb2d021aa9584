"""A question with yes or no for an answer."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static
from typing_extensions import override

from innernet_tui.text.visible import visible
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.dialogs.dialog import Dialog
from innernet_tui.ui.kit.screen import Footer


class Confirm(Dialog[bool]):
    """Answers True for yes."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.YES_NO]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title)
        self._question = question

    @override
    def compose(self) -> ComposeResult:
        question = Static(visible(self._question), markup=False, classes="question")
        yield self.box(question, answers={"dialog.yes": "yes", "dialog.no": "no"})
        yield Footer()

    def action_accept(self) -> None:
        self.dismiss(True)
