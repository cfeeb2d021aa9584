"""What every screen shares."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.screen import Screen
from typing_extensions import override

from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.kit.textual.tile_compositor import use_tile_compositor

if TYPE_CHECKING:
    from innernet_tui.ui.kit.app import BaseApp

T = TypeVar("T")


class BaseScreen(Screen[T], inherit_bindings=False, inherit_css=False):
    """Yield a `Footer()` from `compose`, and call the backend through `self.calls`."""

    ALLOW_SELECT = False
    missed_change = False

    def __init__(self) -> None:
        super().__init__()
        use_tile_compositor(self)

    @property
    def base(self) -> "BaseApp":
        return cast("BaseApp", self.app)

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.base, self)

    def memory_changed(self) -> None:
        """The memory was written to, perhaps by this app. A covered screen hears of it when it shows again."""

    @override
    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Close this screen and those over it. Once it is closed, a late reply or a second click does nothing."""
        while self in self.app.screen_stack and self.app.screen is not self:
            self.app.pop_screen()
        return super().dismiss(result) if self in self.app.screen_stack else AwaitComplete()

    def finish(self, result: T | None = None) -> None:
        """`dismiss` for use as a callback. Textual awaits what a callback returns, and would hang on `dismiss`'s."""
        self.dismiss(result)

    def word_for(self, binding: Binding) -> str:
        """What the footer calls a key."""
        keymap = self.base.keymap
        words = keymap.table.read_only_words if keymap.read_only else {}
        return words.get(binding.id or "", binding.description)

    @override
    def refresh_bindings(self) -> None:
        """Call this when the keys that apply change for any reason but a key or a reply from the backend."""
        for child in self.children:
            if isinstance(child, Footer):
                child.update()

    def on_screen_resume(self) -> None:
        if self.missed_change and self.is_active:
            self.missed_change = False
            self.memory_changed()
        self.refresh_bindings()

    def on_screen_suspend(self) -> None:
        if self.app.screen_stack:
            self.refresh_bindings()
