"""From a key to its effect on the screen."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message_pump import MessagePump
from textual.notifications import SeverityLevel
from textual.screen import Screen

from innernet_tui.ui.kit.connection import Link
from innernet_tui.ui.kit.keymap import Keymap, Offer

_WRITE_GRACE_SECONDS = 0.25


class KeyedApp(App[Any], inherit_bindings=False, inherit_css=False):
    """Keys are handled strictly in order, so those typed ahead reach the screen that an earlier key opened.

    A widget that takes typing says so in `check_consume_key`, as `Input` and `TextArea` do.
    """

    keymap: Keymap
    link: Link

    def __init__(self) -> None:
        super().__init__()
        self.message: tuple[str, SeverityLevel] | None = None  # shown until the next key
        self.stalling = False
        self._settled: Screen[Any] | None = None
        self._typed: deque[events.Key | events.Paste] = deque()
        self._give_up: Callable[[], None] | None = None

    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            from innernet_tui.ui.kit.textual.posix_driver import PosixDriver

            return PosixDriver
        return super().get_driver_class()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            return  # the focus stays where it is while the terminal is in the background
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if self._give_up:
            await self._settle()  # a local write needs no more than this
        if (give_up := self._give_up) and all(map(_is_way_out, (event, *islice(reversed(self._typed), 1)))):
            self.release_keys(drop=True)
            give_up()
        else:
            self._typed.append(event)
            await self._handle_typed()

    def hold_keys(self, give_up: Callable[[], None]) -> None:
        """Keep what is typed for the screen that a reply will open, until `release_keys`.

        Escape gives up. After other keys it is one of them, so then it takes a second.
        """
        self._give_up = give_up

    def release_keys(self, *, drop: bool = False) -> None:
        self._give_up = None
        if drop:
            self._typed.clear()
        elif self._typed:
            self.call_later(self._handle_typed)

    async def _handle_typed(self) -> None:
        while self._typed and not self._give_up:
            await self._handle(self._typed.popleft())

    async def _handle(self, event: events.Key | events.Paste) -> None:
        await self._settle()
        self.message = None
        if isinstance(event, events.Key):
            for offer in self.keymap.matches(self.screen, event.key):
                if await self.take(offer):
                    self._paint()
                    return
        target = self.focused or self.screen
        target._forward_event(event)
        await _drained(target)
        self.refresh_bindings()
        self._paint()

    def _paint(self) -> None:
        """Show a key's effect now, not at the next frame. If more keys are waiting, the last one paints for all."""
        screen = self.screen
        if screen is self._settled and not self.message_queue_size:
            screen._dirty_widgets.update(child for child in screen.children if child._repaint_required)
            for child in screen._dirty_widgets:
                child._repaint_required = False
            screen._on_timer_update()

    def announce_stall(self) -> None:
        """Show `loading…` now, before work that only the app's own thread can do."""
        self.stalling = True
        self.refresh_bindings()
        self._paint()
        self.stalling = False

    def on_key(self, event: events.Key) -> None:
        event.prevent_default()  # it has been through the keymap already

    async def take(self, offer: Offer) -> bool:
        """Carry out a binding's action, for a key, a click or the palette."""
        done = await self.run_action(offer.binding.action, offer.node)
        self.refresh_bindings()
        return done

    async def _settle(self) -> None:
        """Let the last key take effect: a local write lands, and a new screen opens."""
        if self.link.is_local and self.link.writing and not self.link.busy:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.link.written.wait(), _WRITE_GRACE_SECONDS)
            await self._flush_next_callbacks()
        while (screen := self.screen) is not self._settled:
            await screen._mounted_event.wait()
            await _drained(screen)
            await self._flush_next_callbacks()
            self._settled = screen


def _is_way_out(event: events.Event) -> bool:
    return isinstance(event, events.Key) and event.key in ("escape", "ctrl+c", "ctrl+q")


async def _drained(pump: MessagePump) -> None:
    """Wait until a widget has handled the messages that it holds now, or has closed."""
    done = asyncio.get_running_loop().create_future()
    if pump.call_later(done.set_result, None) and pump._task:
        await asyncio.wait([done, pump._task], return_when=asyncio.FIRST_COMPLETED)
