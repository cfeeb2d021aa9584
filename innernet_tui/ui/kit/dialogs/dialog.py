"""The box that every dialog stands in, and the plain dialogs: a question, a list, and a choice among a few things."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, ClassVar, TypeVar

from rich.console import RenderableType
from rich.styled import Styled
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.renderables.background_screen import BackgroundScreen
from textual.widget import Widget
from textual.widgets import Static
from typing_extensions import override

from innernet_tui.text.visible import visible, visible_line
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.lists import ListView
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES

T = TypeVar("T")


class Dialog(BaseScreen[T]):
    """Cancelling it, or clicking outside it, answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.DIALOG]
    CSS_PATH = STYLES / "dialogs.tcss"

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self._heading = title

    @property
    @override
    def is_modal(self) -> bool:
        return True

    def box(self, *children: Widget, answers: Mapping[str, str]) -> Widget:
        """`answers` maps bindings' ids to words. The box shows those keys itself, as the footer may be far away."""
        box = Widget(*children, classes="box")
        box.border_title = Content(visible_line(self._heading))
        box.border_subtitle = Content("  ").join(
            Content.assemble((self.base.keymap.key_for(id), "bold $primary"), f" {word}")
            for id, word in answers.items()
        )
        return box

    @override
    def render(self) -> RenderableType:
        """Under NO_COLOR the screen behind cannot be tinted, so it is dimmed."""
        behind = super().render()
        return Styled(behind, "dim") if self.app.no_color and isinstance(behind, BackgroundScreen) else behind

    def action_cancel(self) -> None:
        self.dismiss(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.clicked_outside()

    def clicked_outside(self) -> None:
        self.action_cancel()


class ListDialog(Dialog[T]):
    """A dialog that is one list. It opens on the row with the key `find`, which stands `near` that place."""

    def __init__(self, rows: ListView[Any], find: Hashable = None, near: int = 0) -> None:
        super().__init__()
        self._list, self._find, self._near = rows, find, near

    @override
    def compose(self) -> ComposeResult:
        yield from (self._list, Footer())

    def on_mount(self) -> None:
        self._list.load(find=self._find, near=self._near)
        self.set_focus(self._list)

    def action_accept(self) -> None:
        self._list.action_open()


class Confirm(Dialog[bool]):
    """A question. It answers True for yes."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.YES_NO]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title)
        self._question = question

    @override
    def compose(self) -> ComposeResult:
        question = Static(visible(self._question), markup=False, classes="question")
        yield self.box(question, answers={"dialog.yes": "yes", "dialog.no": "no"})
        yield Footer()

    @override
    def word_for(self, binding: Binding) -> str:
        return {"accept": "yes", "cancel": "no"}.get(binding.action) or super().word_for(binding)

    def action_accept(self) -> None:
        self.dismiss(True)


def confirm(app: App[Any], title: str, question: str, then: Callable[[], None]) -> None:
    """Ask, and go on only after a yes."""
    app.push_screen(Confirm(title, question), lambda yes: then() if yes else None)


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


class Pick(ListDialog[T]):
    """`choices` maps each answer to the left and the right of its row."""

    def __init__(self, title: str, choices: Mapping[T, tuple[StyledText, StyledText]], *, at: int = 0) -> None:
        super().__init__(Choices(title, choices), list(choices)[at] if choices else None, at)

    @override
    def word_for(self, binding: Binding) -> str:
        return "pick" if binding.action == "accept" else super().word_for(binding)
