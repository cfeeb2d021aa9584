"""The app's connection to its backend: the worker threads that wait on it, and whether it answers.

This is the one place in `ui/` that knows whether the backend is local. Screens ask what follows from that.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import Protocol
from urllib.parse import urlsplit

from innernet_tui.errors import InnernetError

POLL_SECONDS, REMOTE_POLL_SECONDS = 0.2, 0.4  # either shows a write within half a second
RETRY_SECONDS = 1.0
_NOTICED_SECONDS = 0.03  # a local call that takes longer than this shows in the footer
_SAME_FRAME_SECONDS = 0.015  # an answer that comes within this time is drawn in the same frame as its key
_QUICK_WRITE_SECONDS = 0.25
_READERS = 6


class Endpoint(Protocol):
    """What the connection needs to know of a backend."""

    @property
    def is_local(self) -> bool: ...
    @property
    def location(self) -> str: ...


class WorkerThreads:
    """Take jobs in order. They start when first needed and, being daemons, never hold up quitting."""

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


class Connection:
    """With no `endpoint`, the app works on local files.

    `on_status` is called when the footer may have to change, `on_change` when the data has, and `on_bug` with an
    exception that is no `InnernetError`.
    """

    def __init__(
        self,
        endpoint: Endpoint | None,
        *,
        on_status: Callable[[], None],
        on_change: Callable[[], None],
        on_bug: Callable[[Exception], None],
    ) -> None:
        self._endpoint = endpoint
        self.trouble = ""  # why the backend is out of reach, if it is
        self.waiting = 0  # calls on their way
        self.writing = 0  # how many of those are writes, or wait in line with them
        self.saving = 0  # how many of these really write
        self.reads = WorkerThreads(_READERS)
        self.writes = WorkerThreads(1)  # one worker thread, so that writes land in the order of their keys
        self._all_written = asyncio.Event()
        self._all_written.set()
        self._on_status, self._on_change, self._on_bug = on_status, on_change, on_bug
        self._retries: dict[object, Callable[[], None]] = {}
        self._ask: Callable[[], str | None] = lambda: None
        self.revision: str | None = None  # the newest that has been heard of
        self._overdue = False
        self._clock: asyncio.TimerHandle | None = None
        self._stop = Event()
        self._watcher: Thread | None = None

    def switch_to(self, endpoint: Endpoint) -> None:
        """From now on the calls go to another backend, as when the sample is opened."""
        self._endpoint = endpoint

    @property
    def _is_local(self) -> bool:
        return self._endpoint is None or self._endpoint.is_local

    @property
    def label(self) -> str:
        """`local`, or the server's host."""
        return urlsplit(self._endpoint.location).netloc if self._endpoint and not self._is_local else "local"

    @property
    def trouble_label(self) -> str:
        """What the screen says while there is `trouble`."""
        return "store unavailable, retrying…" if self._is_local else "offline, reconnecting…"

    @property
    def has_delay(self) -> bool:
        """Whether even a small call takes long enough to be seen. If not, small reads run on the app's own thread."""
        return not self._is_local

    @property
    def fetches_ahead(self) -> bool:
        """Whether it pays to fetch what the next keys may show, and to keep what was fetched."""
        return not self._is_local

    @property
    def limits_requests(self) -> bool:
        """Whether a call's arguments have a greatest size."""
        return not self._is_local

    @property
    def same_frame_seconds(self) -> float:
        """How long a key may wait for a read on a worker thread, to spare the screen a flash of `loading…`."""
        return _SAME_FRAME_SECONDS if self._is_local and not self.waiting else 0

    def to_app_thread(self) -> Callable[[Callable[[], None]], None]:
        """A function with which any worker thread can run a callback on the app's thread."""
        loop, context = asyncio.get_running_loop(), copy_context()

        def deliver(callback: Callable[[], None]) -> None:
            try:
                if not self._stop.is_set():
                    callback()
            except Exception as bug:
                self._on_bug(bug)

        def send(callback: Callable[[], None]) -> None:
            with suppress(RuntimeError):  # the app has quit
                loop.call_soon_threadsafe(deliver, callback, context=context)

        return send

    @property
    def busy(self) -> bool:
        """Whether the footer should say that calls are on their way. A local call mostly ends too soon for that."""
        return self.waiting > 0 and (not self._is_local or self._overdue)

    def count_calls(self, step: int) -> None:
        """A call has started (1) or ended (-1)."""
        was_busy = self.busy
        self.waiting += step
        if not self.waiting:
            self._overdue = False
            if self._clock:
                self._clock.cancel()
                self._clock = None
        elif self._is_local and not self._clock:
            self._clock = asyncio.get_running_loop().call_later(_NOTICED_SECONDS, self._mark_overdue)
        if was_busy or self.busy:
            self._on_status()

    def _mark_overdue(self) -> None:
        self._overdue = True
        self._on_status()

    def count_writes(self, step: int, *, only_reads: bool) -> None:
        """A write has started (1) or ended (-1)."""
        self.writing += step
        self.saving += 0 if only_reads else step
        if self.writing:
            self._all_written.clear()
        else:
            self._all_written.set()

    async def wait_for_quick_writes(self) -> bool:
        """Give local writes a moment to land, so that the next key sees their effect. True if there were any."""
        if not self._is_local or not self.writing or self.busy:
            return False
        with suppress(TimeoutError):
            await asyncio.wait_for(self._all_written.wait(), _QUICK_WRITE_SECONDS)
        return True

    def lost(self, why: str, key: object = None, retry: Callable[[], None] | None = None) -> None:
        """The backend is out of reach. `retry` runs once it is back; a later one with the same `key` replaces it."""
        self.trouble = why
        if retry:
            self._retries[key] = retry
        self._on_status()

    def refused(self, why: str) -> None:
        """A server that refuses the first call may relent, as after a new key. A local store will not."""
        if not self._is_local:
            self.lost(why)

    def watch(self, ask_revision: Callable[[], str], shown: str) -> None:
        """Call `on_change` whenever the revision moves away from the one that is `shown`."""
        self.revision = shown
        self._follow(ask_revision)

    def watch_for_return(self, ping: Callable[[], object]) -> None:
        """With no revision to watch, only find out when a backend that was out of reach is back."""

        def probe() -> None:
            if self.trouble:
                ping()

        self.revision = None
        self._follow(probe)

    def _follow(self, ask: Callable[[], str | None]) -> None:
        self._ask = ask
        if self._watcher is None:
            self._watcher = Thread(target=self._poll, args=(self.to_app_thread(),), daemon=True)
            self._watcher.start()

    def close(self) -> None:
        """Writes that were asked for still finish."""
        self._stop.set()
        if self._clock:
            self._clock.cancel()
        self.writes.close(wait=True)
        self.reads.close(wait=False)
        if self._watcher and self._is_local:
            self._watcher.join()

    def _poll(self, send: Callable[[Callable[[], None]], None]) -> None:
        """Runs on a worker thread, and wakes the app's thread only when there is news."""
        pause = POLL_SECONDS if self._is_local else REMOTE_POLL_SECONDS
        while not self._stop.wait(RETRY_SECONDS if self.trouble else pause):
            ask, was_troubled = self._ask, bool(self.trouble)
            try:
                revision = ask()
            except InnernetError as error:
                send(partial(self.lost, str(error)))
            except Exception as bug:
                send(partial(self._on_bug, bug))
            else:
                if was_troubled:
                    send(self._recovered)
                if revision != self.revision:
                    send(partial(self._moved, ask, revision))

    def _recovered(self) -> None:
        self.trouble = ""
        retries, self._retries = self._retries, {}
        for retry in retries.values():
            retry()
        self._on_status()
        self._on_change()  # what failed in the meantime is worth another try

    def _moved(self, ask: Callable[[], str | None], revision: str | None) -> None:
        if ask == self._ask and revision != self.revision:
            self.revision = revision
            self._on_change()
