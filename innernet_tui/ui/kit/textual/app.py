"""What an app needs of Textual: ending on a bug without printing users' text, and waiting for a key's effect.

Textual hands each key to a queue and goes on to the next, so keys that are typed ahead can reach a screen that an
earlier key has closed. The functions here let the app finish one key before it starts another.
"""

import asyncio
from typing import Any

from textual import events
from textual.app import App
from textual.filter import NoColor
from textual.keys import _character_to_key
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widget import Widget
from typing_extensions import override


class QuietApp(App[Any], inherit_bindings=False, inherit_css=False):
    """Textual's crash report prints every local variable, and those hold pages and the server's key.

    This app prints nothing. `run` raises the exception once the terminal is restored, and the command line words it.
    """

    def __init__(self) -> None:
        super().__init__()
        if self.no_color:
            # Textual's filter for NO_COLOR paints greys. This one leaves the terminal's own colours.
            self._filters = [NoColor()]

    def crash(self, bug: Exception) -> None:
        """End the app for an exception that was raised outside Textual's message loop."""
        self._handle_exception(bug)

    @override
    def run(self, **options: Any) -> Any:
        result = super().run(**options)
        if self._exception:
            self._exception.add_note("Your drafts are kept.")
            raise self._exception
        return result

    @override
    def _print_error_renderables(self) -> None:
        pass

    @override
    def _fatal_error(self) -> None:
        self._close_messages_no_wait()


def key_name(key: str) -> str:
    """The name that a key has in Textual's events: `?` is `question_mark`. A name is given back as it is."""
    return _character_to_key(key) if len(key) == 1 else key


def inherits_bindings(widget_class: type) -> bool:
    """Whether a class takes its parents' bindings, so that the keymap sees the same keys as Textual would."""
    return bool(getattr(widget_class, "_inherit_bindings", False))


async def deliver(event: events.Event, widget: Widget) -> None:
    """Give an event to a widget, past Textual's own bindings, and wait until the widget has handled it."""
    widget._forward_event(event)
    await _drain(widget)


async def run_pending_callbacks(app: App[Any]) -> None:
    """Run what was queued with `call_next`, such as the callback of a dialog that has just closed."""
    await app._flush_next_callbacks()


async def wait_until_open(screen: Screen[Any]) -> None:
    """Wait until a new screen has mounted its widgets and chosen its focus."""
    await screen._mounted_event.wait()
    await _drain(screen)


async def _drain(pump: MessagePump) -> None:
    """Wait until a widget has handled the messages that it holds now, or has closed."""
    done = asyncio.get_running_loop().create_future()
    if pump.call_later(done.set_result, None) and pump._task:
        await asyncio.wait([done, pump._task], return_when=asyncio.FIRST_COMPLETED)
