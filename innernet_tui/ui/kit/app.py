"""What every app shares: themes, messages, the help and the palette."""

import os
import subprocess
import sys
from collections.abc import Hashable
from contextlib import ExitStack, suppress
from typing import ClassVar

from textual.app import App
from textual.binding import BindingType
from textual.notifications import SeverityLevel
from textual.timer import Timer
from typing_extensions import override

from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.config import Config
from innernet_tui.ui.kit.connection import Connection, Endpoint
from innernet_tui.ui.kit.key_dispatch import KeyDispatchApp
from innernet_tui.ui.kit.keymap import KeyAction, Keymap
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.textual.screens import paint_now
from innernet_tui.ui.kit.themes import STYLES, colours, textual_theme

_MESSAGE_SECONDS = 5


class BaseApp(KeyDispatchApp, inherit_bindings=False, inherit_css=False):
    TITLE = "innernet"
    CSS_PATH = STYLES / "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*keys.APP]

    def __init__(
        self, key_table: keys.KeyTable, endpoint: Endpoint | None = None, config: Config | None = None
    ) -> None:
        self.config = config or Config.load(key_table)
        super().__init__()
        for name in colours():
            self.register_theme(textual_theme(name))
        self.set_reactive(App.theme, self.config.theme)
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"
        self.keymap = Keymap(key_table, self.config.keys)
        self.connection = Connection(
            endpoint, on_status=self.refresh_bindings, on_change=self._memory_changed, on_bug=self.crash
        )
        self.resources = ExitStack()  # closed when the app quits
        self.unsent: dict[Hashable, tuple[str, ...]] = {}  # what was typed into forms that were then left
        self.stalling = False
        self._message_timer: Timer | None = None

    @override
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

    def copy(self, text: str, what: str) -> None:
        """Textual asks the terminal to copy. By default tmux ignores that, so it is also handed the text itself."""
        self.copy_to_clipboard(text)
        if os.environ.get("TMUX") and not self.is_headless:
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run(["tmux", "load-buffer", "-w", "-"], input=text.encode(), capture_output=True, timeout=2)
        self.notify(f"Copied {what}.")

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, self._draw_again, immediate=True)

    def _draw_again(self, _: object) -> None:
        """After ctrl+z or an outside editor the terminal is blank, but Textual sends only what has changed."""
        self.screen.refresh(layout=True)

    def _clear_message(self) -> None:
        self.message = None
        self.refresh_bindings()

    @override
    def refresh_bindings(self) -> None:
        if self.is_running and self.screen_stack:
            self.screen.refresh_bindings()

    def announce_stall(self) -> None:
        """Show `loading…` now, before long work that only the app's own thread can do."""
        self.stalling = True
        self.refresh_bindings()
        if self.screen.is_mounted:
            paint_now(self.screen)
        self.stalling = False

    def _memory_changed(self) -> None:
        for screen in self.screen_stack if self.is_running else ():
            if isinstance(screen, BaseScreen):
                if screen is self.screen and screen.is_mounted:
                    self.guarded(screen.memory_changed)
                else:
                    screen.missed_change = True

    def on_unmount(self) -> None:
        self.connection.close()
        self.resources.close()

    @override
    async def perform(self, action: KeyAction) -> bool:
        if not self.keymap.forbids(action.binding):
            return await super().perform(action)
        self.notify("You are a viewer of this project. An owner can make you an editor.", severity="warning")
        self._memory_changed()  # read the role again, in case an owner has just changed it
        return True

    @override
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

    async def _picked(self, action: KeyAction | None) -> None:
        if action and action.applies:
            await self.perform(action)
