"""How a screen calls the backend without ever blocking a key."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, TypeVar

from textual.screen import Screen

from innernet_tui.errors import Busy, InnernetError, Unavailable
from innernet_tui.progress import reported_to
from innernet_tui.ui.kit.connection import RETRY_SECONDS, WorkerThreads
from innernet_tui.ui.kit.key_dispatch import KeyDispatchApp

T = TypeVar("T")
Failed = Callable[[InnernetError], None]

_SECONDS_BETWEEN_REPORTS = 1  # of a long call's progress


class Calls:
    """One screen's calls. `then` and `failed` run on the app's thread, and never after the screen has closed.

    With no `failed`, an error is shown as a message.
    """

    def __init__(self, app: KeyDispatchApp, screen: Screen[Any] | None = None) -> None:
        self._app, self._screen = app, screen
        self._connection = app.connection
        self._latest: dict[Hashable, object] = {}

    @property
    def _closed(self) -> bool:
        """A screen counts as closed once it is off the stack, because its widgets go before it hears of it."""
        return not self._app.is_running or (self._screen is not None and self._screen not in self._app.screen_stack)

    def read(
        self,
        fetch: Callable[[], T],
        then: Callable[[T], None],
        *,
        slot: Hashable = None,
        failed: Failed | None = None,
        slow: bool = False,
    ) -> None:
        """Call `fetch`, and pass its answer to `then`.

        On a connection with no delay that happens before this returns, unless the read may be `slow`. Only the latest
        read of a `slot` is answered. If the backend is busy or out of reach, the read is made again later.
        """
        ticket = object()
        slot = ticket if slot is None else slot
        self._latest[slot] = ticket

        def wanted() -> bool:
            return self._latest.get(slot) is ticket and not self._closed

        def answer(value: T) -> None:
            if wanted():
                del self._latest[slot]
                then(value)

        def fail(error: InnernetError) -> None:
            if wanted() and isinstance(error, Busy):
                self._app.notify("The server is busy with your other calls. Trying again…", severity="warning")
                self._app.set_timer(RETRY_SECONDS, attempt)
            elif wanted() and isinstance(error, Unavailable):
                self._connection.lost(str(error), (self, slot), attempt)
            elif wanted():
                del self._latest[slot]
                (failed or self.report)(error)

        def fetch_if_wanted() -> Callable[[], None] | None:
            return _outcome(fetch, answer, fail) if wanted() else None

        def attempt() -> None:
            if not wanted():
                return
            if slow or self._connection.has_delay:
                self._send(self._connection.reads, fetch_if_wanted, self._connection.same_frame_seconds)
            else:
                _outcome(fetch, answer, fail)()

        attempt()

    def forget(self, slot: Hashable) -> None:
        """Drop the answer to the read that is on its way in `slot`."""
        self._latest.pop(slot, None)

    def write(
        self,
        work: Callable[[], T],
        then: Callable[[T], None] | None = None,
        *,
        failed: Failed | None = None,
        only_reads: bool = False,
    ) -> None:
        """Always on a worker thread, as another process may hold the lock. Writes land in order, and once only.

        Work that `only_reads` waits its turn behind the writes, and the footer does not call it saving.
        """

        def answer(value: T) -> None:
            if then and not self._closed:
                then(value)

        def fail(error: InnernetError) -> None:
            if failed and not self._closed:
                failed(error)
            else:
                self.report(error)

        def finish(outcome: Callable[[], None]) -> None:
            self._connection.count_writes(-1, only_reads=only_reads)
            outcome()

        self._connection.count_writes(1, only_reads=only_reads)
        self._send(self._connection.writes, lambda: partial(finish, _outcome(work, answer, fail)))

    def write_quietly(self, work: Callable[[], object]) -> None:
        """A write that nothing on screen waits for. It keeps its place in the order, and no failure is shown."""

        def attempt() -> None:
            with suppress(InnernetError):
                work()

        self._connection.writes.submit(attempt)

    def report(self, error: InnernetError) -> None:
        self._app.notify(str(error), severity="error")

    def _send(self, workers: WorkerThreads, job: Callable[[], Callable[[], None] | None], patience: float = 0) -> None:
        """Run `job` on a worker thread, and what it returns on the app's. Wait up to `patience` seconds for that."""
        send = self._connection.to_app_thread()
        outcomes: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        due: float | None = None

        def collect(patience: float = 0) -> None:
            with suppress(Empty):
                if outcome := outcomes.get(timeout=patience):
                    self._app.guarded(outcome)
                self._connection.count_calls(-1)

        def report(done: int, total: int) -> None:
            nonlocal due
            due = due or monotonic() + _SECONDS_BETWEEN_REPORTS
            if monotonic() >= due:
                due = monotonic() + _SECONDS_BETWEEN_REPORTS
                said = f"Reading pages: {done:,} of {total:,}"
                send(partial(self._app.notify, said, timeout=_SECONDS_BETWEEN_REPORTS))

        def run() -> None:
            try:
                with reported_to(report):
                    outcome = job()
            except Exception as bug:  # it must end the app, as it would on the app's own thread
                outcome = partial(_raise, bug)
            outcomes.put(outcome)
            send(collect)

        self._connection.count_calls(1)
        workers.submit(run)
        if patience:
            collect(patience)


def _outcome(call: Callable[[], T], then: Callable[[T], None], failed: Failed) -> Callable[[], None]:
    """Make the call now, and give back the callback that is due, ready to run."""
    try:
        return partial(then, call())
    except InnernetError as error:
        return partial(failed, error)


def _raise(bug: Exception) -> None:
    raise bug
