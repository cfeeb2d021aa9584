"""What every app and screen shares: themes, messages, help and the palette. It needs no memory."""

import sys
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from functools import cached_property
from typing import Any, ClassVar, TypeVar, cast

from textual.app import App
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.filter import NoColor
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.timer import Timer

from innernet_tui.ui import keys
from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.config import Config
from innernet_tui.ui.kit.connection import Link
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.kit.frame.painted import Unscrolled
from innernet_tui.ui.kit.key_dispatch import KeyedApp
from innernet_tui.ui.kit.keymap import Keymap, Offer
from innernet_tui.ui.kit.textual.tile_compositor import TileCompositor
from innernet_tui.ui.kit.themes import STYLES, colours, textual_theme

T = TypeVar("T")
_MESSAGE_SECONDS = 5


class BaseScreen(Unscrolled, Screen[T], inherit_bindings=False, inherit_css=False):
    """Yield a `Footer()` from `compose`, and call the backend through `self.calls`."""

    ALLOW_SELECT = False
    _missed_change = False

    def __init__(self) -> None:
        super().__init__()
        self._compositor = TileCompositor()

    @property
    def base(self) -> "BaseApp":
        return cast("BaseApp", self.app)

    @cached_property
    def calls(self) -> Calls:
        return Calls(self.base, self)

    def memory_changed(self) -> None:
        """The memory was written to, perhaps by this app. A covered screen hears of it when it shows again."""

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Safe from a late reply or a second click: it closes this screen and those over it, and never another."""
        while self in self.app.screen_stack and self.app.screen is not self:
            self.app.pop_screen()
        return super().dismiss(result) if self in self.app.screen_stack else AwaitComplete()

    def finish(self, result: T | None = None) -> None:
        """`dismiss` for use as a callback: Textual awaits what one returns, and that would wait on itself."""
        self.dismiss(result)

    def word_for(self, binding: Binding) -> str:
        """What the footer calls a key."""
        words = keys.VIEWERS_WORDS if self.base.keymap.is_viewer else {}
        return words.get(binding.id or "", binding.description)

    def refresh_bindings(self) -> None:
        """Call this when the keys that apply change for any reason but a key or a reply from the backend."""
        for child in self.children:
            if isinstance(child, Footer):
                child.update()

    def on_screen_resume(self) -> None:
        if self._missed_change and self.is_active:
            self._missed_change = False
            self.memory_changed()
        self.refresh_bindings()

    def on_screen_suspend(self) -> None:
        if self.app.screen_stack:
            self.refresh_bindings()


class BaseApp(KeyedApp, inherit_bindings=False, inherit_css=False):
    TITLE = "innernet"
    CSS_PATH = STYLES / "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*keys.APP]

    def __init__(self, *, is_local: bool = True, config: Config | None = None) -> None:
        self.config = config or Config.load()
        super().__init__()
        if self.no_color:  # Textual would otherwise paint greys over the terminal's own colours
            self._filters = [NoColor()]
        for name in colours():
            self.register_theme(textual_theme(name))
        self.set_reactive(App.theme, self.config.theme)
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"
        self._disable_tooltips = self._disable_notifications = True  # two widgets fewer on every screen
        self.keymap = Keymap(self.config.keys)
        self.link = Link(
            is_local, on_status=self.refresh_bindings, on_change=self._memory_changed, on_fault=self._handle_exception
        )
        self.resources = ExitStack()  # closed when the app quits
        self.unsent: dict[Hashable, tuple[str, ...]] = {}  # what was typed into forms that were then left
        self._message_timer: Timer | None = None

    @property
    def _background_screens(self) -> list[Screen[Any]]:
        """Only a dialog shows what is behind it. Textual would go on laying out every covered screen."""
        return super()._background_screens if self.screen_stack and self.screen.is_modal else []

    def get_css_variables(self) -> dict[str, str]:
        """Textual asks once before our themes are registered, and working out its own would be wasted."""
        return super().get_css_variables() if self.theme in colours() else {}

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Show plain text in the footer until the next key. Good news also goes by itself after a while."""
        if self._message_timer:
            self._message_timer.stop()
        self.message = (message, severity)
        if severity == "information":
            self._message_timer = self.set_timer(timeout or _MESSAGE_SECONDS, self._clear_message)
        self.refresh_bindings()

    def _clear_message(self) -> None:
        self.message = None
        self.refresh_bindings()

    def refresh_bindings(self) -> None:
        if self.is_running and self.screen_stack:
            self.screen.refresh_bindings()

    def guarded(self, callback: Callable[[], None]) -> None:
        """Run a callback from outside the message loop, with faults handled as they are inside it."""
        try:
            callback()
            self.refresh_bindings()
        except Exception as fault:
            self._handle_exception(fault)

    def run(self, **options: Any) -> Any:
        """A bug is raised once the terminal is restored, for the command line to word like any other."""
        result = super().run(**options)
        if fault := self._exception:
            fault.add_note("Your drafts are kept.")
            raise fault
        return result

    def _print_error_renderables(self) -> None:
        """Textual's own report prints every local variable, and those hold pages and the server's key."""

    def _fatal_error(self) -> None:
        self._close_messages_no_wait()

    def _memory_changed(self) -> None:
        for screen in self.screen_stack if self.is_running else ():
            if isinstance(screen, BaseScreen):
                if screen is self.screen and screen.is_mounted:
                    self.guarded(screen.memory_changed)
                else:
                    screen._missed_change = True

    def on_unmount(self) -> None:
        self.link.close()
        self.resources.close()

    async def take(self, offer: Offer) -> bool:
        if not self.keymap.bars(offer.binding):
            return await super().take(offer)
        self.notify("You are a viewer of this project. An owner can make you an editor.", severity="warning")
        self._memory_changed()  # perhaps one just has
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "suspend_process" or sys.platform != "win32"

    def action_switch_theme(self) -> None:
        names = list(colours())
        self.theme = names[(names.index(self.theme) + 1) % len(names)]

    def action_help(self) -> None:
        from innernet_tui.ui.kit.help.menu import CommandMenu

        self.push_screen(CommandMenu.help(self), self._picked)

    def action_palette(self) -> None:
        from innernet_tui.ui.kit.help.menu import CommandMenu

        self.push_screen(CommandMenu.palette(self), self._picked)

    async def _picked(self, offer: Offer | None) -> None:
        if offer and offer.applies:
            await self.take(offer)
