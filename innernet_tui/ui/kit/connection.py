"""The app's connection to its backend: the threads that wait on it, and whether it answers."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import TYPE_CHECKING

from innernet_tui.errors import InnernetError

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend, Memory

POLL_SECONDS, REMOTE_POLL_SECONDS = 0.2, 0.4  # either shows a write within half a second
RETRY_SECONDS = 1.0
_NOTICED_SECONDS = 0.03
_READERS = 6


class Lane:
    """Threads that take jobs in order. They start when first needed and, being daemons, never hold up quitting."""

    def __init__(self, threads: int) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._size = threads
        self._threads: list[Thread] = []

    def submit(self, job: Callable[[], None]) -> None:
        if len(self._threads) < self._size:
            self._threads.append(Thread(target=self._work, daemon=True))
            self._threads[-1].start()
        self._jobs.put(job)

    def close(self, *, wait: bool) -> None:
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads if wait else ():
            thread.join()

    def _work(self) -> None:
        while job := self._jobs.get():
            job()


class Link:
    """`trouble` says why the backend is out of reach, if it is. `waiting` counts the calls on their way."""

    def __init__(
        self,
        is_local: bool,
        *,
        on_status: Callable[[], None],
        on_change: Callable[[], None],
        on_fault: Callable[[Exception], None],
    ) -> None:
        self.is_local = is_local
        self.trouble = ""
        self.waiting = 0
        self.reads = Lane(_READERS)
        self.writes = Lane(1)  # one thread, so writes land in the order of their keys
        self.written = asyncio.Event()
        self.written.set()
        self.writing = 0
        self._on_status, self._on_change, self._on_fault = on_status, on_change, on_fault
        self._retries: dict[object, Callable[[], None]] = {}
        self._ask: Callable[[], str | None] = lambda: None
        self._revision: str | None = None
        self._overdue = False
        self._clock: asyncio.TimerHandle | None = None
        self._stop = Event()
        self._watcher: Thread | None = None

    def courier(self) -> Callable[[Callable[[], None]], None]:
        """A function that any thread can use to run a callback on the app's."""
        loop, context = asyncio.get_running_loop(), copy_context()

        def deliver(callback: Callable[[], None]) -> None:
            try:
                if not self._stop.is_set():
                    callback()
            except Exception as fault:
                self._on_fault(fault)

        def send(callback: Callable[[], None]) -> None:
            with suppress(RuntimeError):  # the app has quit
                loop.call_soon_threadsafe(deliver, callback, context=context)

        return send

    @property
    def busy(self) -> bool:
        """A local call mostly ends too soon to be worth showing."""
        return self.waiting > 0 and (not self.is_local or self._overdue)

    def count(self, step: int) -> None:
        was_busy = self.busy
        self.waiting += step
        if not self.waiting:
            self._overdue = False
            if self._clock:
                self._clock.cancel()
                self._clock = None
        elif self.is_local and not self._clock:
            self._clock = asyncio.get_running_loop().call_later(_NOTICED_SECONDS, self._run_over)
        if was_busy or self.busy:
            self._on_status()

    def _run_over(self) -> None:
        self._overdue = True
        self._on_status()

    def lost(self, why: str, key: object = None, retry: Callable[[], None] | None = None) -> None:
        """`retry` runs once the backend answers again. A later one with the same `key` replaces it."""
        self.trouble = why
        if retry:
            self._retries[key] = retry
        self._on_status()

    def watch(self, memory: Memory, revision: str | None = None) -> None:
        """Report each move of the memory away from `revision`, the one on screen."""
        self._revision = revision
        self._follow(memory.revision)

    def stand_by(self, backend: Backend) -> None:
        """With no memory on screen, ask only whether a backend that was out of reach is back."""

        def probe() -> None:
            if self.trouble:
                backend.projects(limit=1)

        self._revision = None
        self._follow(probe)

    def _follow(self, ask: Callable[[], str | None]) -> None:
        self._ask = ask
        if self._watcher is None:
            self._watcher = Thread(target=self._poll, args=(self.courier(),), daemon=True)
            self._watcher.start()

    def close(self) -> None:
        """Writes that were asked for still finish."""
        self._stop.set()
        if self._clock:
            self._clock.cancel()
        self.writes.close(wait=True)
        self.reads.close(wait=False)
        if self._watcher and self.is_local:
            self._watcher.join()

    def _poll(self, send: Callable[[Callable[[], None]], None]) -> None:
        """The app's thread is woken only when there is news."""
        pause = POLL_SECONDS if self.is_local else REMOTE_POLL_SECONDS
        while not self._stop.wait(RETRY_SECONDS if self.trouble else pause):
            ask, was_troubled = self._ask, bool(self.trouble)
            try:
                revision = ask()
            except InnernetError as error:
                send(partial(self.lost, str(error)))
            except Exception as fault:
                send(partial(self._on_fault, fault))
            else:
                if was_troubled:
                    send(self._recovered)
                if revision != self._revision:
                    send(partial(self._moved, ask, revision))

    def _recovered(self) -> None:
        self.trouble = ""
        retries, self._retries = self._retries, {}
        for retry in retries.values():
            retry()
        self._on_status()
        self._on_change()  # what failed in the meantime is worth another try

    def _moved(self, ask: Callable[[], str | None], revision: str | None) -> None:
        if ask == self._ask and revision != self._revision:
            self._revision = revision
            self._on_change()
