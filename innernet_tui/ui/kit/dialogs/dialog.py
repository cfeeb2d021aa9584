"""The box that every dialog stands in."""

from collections.abc import Mapping
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from rich.styled import Styled
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.renderables.background_screen import BackgroundScreen
from textual.widget import Widget
from typing_extensions import override

from innernet_tui.text.visible import visible_line
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.themes import STYLES

T = TypeVar("T")


class Dialog(BaseScreen[T]):
    """Cancelling it, or clicking outside it, answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.DIALOG]
    CSS_PATH = STYLES / "dialogs.tcss"

    def __init__(self, title: str) -> None:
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
