"""What an app offers its screens: the keymap, the connection, messages and the clipboard. It knows no screen."""

import os
import subprocess
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress

from textual.notifications import SeverityLevel
from textual.timer import Timer
from typing_extensions import override

from innernet_tui.ui.kit.connection import Connection, Endpoint
from innernet_tui.ui.kit.key_dispatch import KeyDispatchApp
from innernet_tui.ui.kit.keymap import KeyAction, Keymap
from innernet_tui.ui.kit.textual.screens import paint_now

_MESSAGE_SECONDS = 5


class AppServices(KeyDispatchApp, inherit_bindings=False, inherit_css=False):
    def __init__(self, keymap: Keymap, endpoint: Endpoint | None, on_change: Callable[[], None]) -> None:
        """`on_change` is called when the memory may have been written to."""
        super().__init__()
        self.keymap, self._on_change = keymap, on_change
        self.connection = Connection(endpoint, on_status=self.refresh_bindings, on_change=on_change, on_bug=self.crash)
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

    def _clear_message(self) -> None:
        self.message = None
        self.refresh_bindings()

    def copy(self, text: str, what: str) -> None:
        """Textual asks the terminal to copy. By default tmux ignores that, so it is also handed the text itself."""
        self.copy_to_clipboard(text)
        if os.environ.get("TMUX") and not self.is_headless:
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run(["tmux", "load-buffer", "-w", "-"], input=text.encode(), capture_output=True, timeout=2)
        self.notify(f"Copied {what}.")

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

    def on_unmount(self) -> None:
        self.connection.close()
        self.resources.close()

    @override
    async def perform(self, action: KeyAction) -> bool:
        if not self.keymap.forbids(action.binding):
            return await super().perform(action)
        self.notify("You are a viewer of this project. An owner can make you an editor.", severity="warning")
        self._on_change()  # read the role again, in case an owner has just changed it
        return True
