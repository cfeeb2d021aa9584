"""Drives a real app as a user would: presses keys, waits for text and reads the screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key, key_to_character

PATIENCE = 20  # seconds; only a failing test waits this long


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def lines(self):
        with self.app._context():
            return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """The top screen as plain text."""
        return "\n".join(line.rstrip() for line in self.lines)

    @property
    def footer(self):
        return self.lines[-1]

    async def press(self, *keys):
        """Send the keys with no pause between them, as a fast typist would. A key is a character or a name."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else key_to_character(key)))
        await self.settle()

    async def type(self, text):
        await self.press(*("enter" if character == "\n" else character for character in text))

    async def click(self, text, times=1):
        """Click on the first place where `text` shows."""
        await self.see(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.settle()

    async def settle(self):
        """Wait until the keys sent so far are handled, and the screen is laid out."""
        for _ in range(2):
            if self.app._exit or self.app._exception:
                return
            await self.pilot._wait_for_screen()
            await asyncio.sleep(0)
        if self.app.screen_stack:
            with self.app._context():
                self.app.screen._on_timer_update()

    async def idle(self):
        """Wait until no call to the backend is on its way."""
        while True:  # an answer may close a dialog, whose callback then makes the next call
            await self.until(lambda: not self.app.connection.waiting, "the backend's answers")
            await self.settle()
            # Some reads are put off until the screen has been drawn.
            is_due = self.app.is_running and not self.app._exit and self.app.screen_stack and self.app.screen._callbacks
            if not (self.app.connection.waiting or is_due):
                return

    async def do(self, *keys):
        """Press the keys as a patient user would: each after the answer to the one before."""
        for key in keys:
            await self.press(key)
            await self.idle()

    @property
    def selection(self):
        """The row of a list that the cursor is on."""
        return next((line.partition("│▎")[2].partition("│")[0].strip() for line in self.lines if "│▎" in line), "")

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self.app._exception:
                raise self.app._exception
            assert time.monotonic() < deadline, f"Gave up waiting for {what}:\n{self.text}"
            await asyncio.sleep(0.01)

    async def see(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts), repr(texts))

    async def gone(self, text):
        await self.until(lambda: text not in self.text, f"{text!r} to go")

    def save_png(self, path):
        from screenshots.png import save_png

        save_png(self.app, path)


@asynccontextmanager
async def drive(app, size=(120, 36)):
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
    # Quitting does not wait for a read. One that outlived the test would leave a socket open after its backend closed.
    deadline = time.monotonic() + 1
    for thread in app.connection.reads._threads:
        thread.join(max(deadline - time.monotonic(), 0))
