"""Textual's driver for a POSIX terminal, with its input loop replaced.

It buys three things: escape answers in 20 ms and not 100, bytes that are not UTF-8 do not end the app, and a closed
terminal or a SIGTERM quits in good order, so that drafts are kept.
"""

import codecs
import os
import select
import signal
import sys
from contextlib import suppress
from itertools import chain
from typing import TextIO

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from typing_extensions import override

assert sys.platform != "win32"  # for the type checker

_ESCAPE_SECONDS = 0.02  # an escape byte with nothing after it for this long is the key, not the start of a sequence
_IDLE_SECONDS = 0.1


class PosixDriver(LinuxDriver):
    """On a signal to stop, or when the terminal is lost, the app handles the keys typed so far and then quits."""

    _file: TextIO  # type: ignore[assignment]
    _stopping = False

    @override
    def start_application_mode(self) -> None:
        for stop in (signal.SIGTERM, signal.SIGHUP):
            self._loop.add_signal_handler(stop, setattr, self, "_stopping", True)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    @override
    def write(self, data: str) -> None:
        """Textual writes on a worker thread, which dies if the terminal is lost and then hangs the app as it quits."""
        try:
            self._file.write(data)
            self._file.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._file.fileno())

    @override
    def run_input_thread(self) -> None:
        if "ESCDELAY" not in os.environ:
            constants.ESCAPE_DELAY = _ESCAPE_SECONDS  # type: ignore[misc]
        parser, decode = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace").decode
        text = ""
        while not self.exit_event.is_set():
            data = self._read(constants.ESCAPE_DELAY + 0.001 if text.endswith("\x1b") else _IDLE_SECONDS)
            text = decode(data)
            for event in chain(parser.feed(text) if text else (), parser.tick()):
                self.process_message(event)
            if self._stopping and not data:
                self.send_message(events.Callback(self._app.exit))
                return

    def _read(self, wait: float) -> bytes:
        if not select.select([self.fileno], [], [], wait)[0]:
            return b""
        with suppress(OSError):
            if data := os.read(self.fileno, 4096):
                return data
        self._stopping = True
        return b""
