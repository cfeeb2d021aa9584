"""From a key to its action."""

import sys
from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import Any

from textual import events
from textual.actions import SkipAction
from textual.driver import Driver
from textual.notifications import SeverityLevel
from textual.screen import Screen
from typing_extensions import override

from innernet_tui.ui.kit.connection import Connection
from innernet_tui.ui.kit.keymap import KeyAction, Keymap
from innernet_tui.ui.kit.textual.app import QuietApp, deliver, run_pending_callbacks, wait_until_open

if sys.platform != "win32":
    from innernet_tui.ui.kit.textual.posix_driver import PosixDriver


class KeyDispatchApp(QuietApp, inherit_bindings=False, inherit_css=False):
    """Handles keys strictly in order, so that those typed ahead reach the screen that an earlier key opened.

    A widget that takes typing says so in `check_consume_key`, as `Input` and `TextArea` do.
    """

    keymap: Keymap
    connection: Connection

    def __init__(self) -> None:
        super().__init__()
        self.message: tuple[str, SeverityLevel] | None = None  # shown in the footer until the next key
        self.last_key_at = 0.0
        self._open_screen: Screen[Any] | None = None
        self._typed: deque[events.Key | events.Paste] = deque()
        self._give_up: Callable[[], None] | None = None

    @override
    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            return PosixDriver
        return super().get_driver_class()

    @override
    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            return  # the focus stays where it is while the terminal is in the background
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if self._give_up:
            await self._finish_last_key()  # a quick write ends the hold here
        give_up = self._give_up
        if give_up and _is_escape(event) and (not self._typed or _is_escape(self._typed[-1])):
            self.release_keys(drop=True)
            give_up()
        else:
            self._typed.append(event)
            await self._handle_typed()

    def hold_keys(self, give_up: Callable[[], None]) -> None:
        """Queue what is typed until `release_keys`, because it is meant for a screen that a reply will open.

        Escape as the first key stops the wait and calls `give_up`. After other keys it is queued like them: someone
        who types `e`, `hello`, escape ahead of a slow server means to close the editor. A second escape gives up.
        """
        self._give_up = give_up

    def release_keys(self, *, drop: bool = False) -> None:
        """End `hold_keys`, and handle the queued keys or `drop` them."""
        self._give_up = None
        if drop:
            self._typed.clear()
        elif self._typed:
            self.call_later(self._handle_typed)

    async def _handle_typed(self) -> None:
        while self._typed and not self._give_up:
            await self._handle(self._typed.popleft())

    async def _handle(self, event: events.Key | events.Paste) -> None:
        await self._finish_last_key()
        self.message, self.last_key_at = None, monotonic()
        if isinstance(event, events.Key):
            for action in self.keymap.matches(self.screen, event.key):
                if await self.perform(action):
                    return
        await deliver(event, self.focused or self.screen)
        self.refresh_bindings()

    def on_key(self, event: events.Key) -> None:
        event.prevent_default()  # it has been through the keymap already, so Textual's bindings must not see it

    async def perform(self, action: KeyAction) -> bool:
        """Carry out a binding's action, for a key, a click or the palette. False if the action passed the key on."""
        try:
            await action.run()
        except SkipAction:
            return False
        finally:
            self.refresh_bindings()
        return True

    def guarded(self, callback: Callable[[], None]) -> None:
        """Run a callback from outside the message loop. A bug in it ends the app, as it would inside the loop."""
        try:
            callback()
            self.refresh_bindings()
        except Exception as bug:
            self.crash(bug)

    async def _finish_last_key(self) -> None:
        """Let the last key take effect: a quick write lands, and a new screen opens."""
        if await self.connection.wait_for_quick_writes():
            await run_pending_callbacks(self)
        while self.screen is not self._open_screen:
            screen = self.screen
            await wait_until_open(screen)
            await run_pending_callbacks(self)
            self._open_screen = screen


def _is_escape(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.key in ("escape", "ctrl+c", "ctrl+q")
