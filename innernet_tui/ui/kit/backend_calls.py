"""How a screen calls the backend without ever blocking a key."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from textual.screen import Screen

from innernet_tui.errors import InnernetError, Unavailable

if TYPE_CHECKING:
    from innernet_tui.ui.kit.base import BaseApp
    from innernet_tui.ui.kit.connection import Lane

T = TypeVar("T")
Failed = Callable[[InnernetError], None]
_PATIENCE_SECONDS = 0.015  # for a local read on a thread; what comes sooner is shown in the same frame as its key


class Calls:
    """One screen's calls. `then` and `failed` run on the app's thread, and never after the screen has closed.

    With no `failed`, an error is shown as a message.
    """

    def __init__(self, app: "BaseApp", screen: Screen[Any] | None = None) -> None:
        self._app, self._screen = app, screen
        self._link = app.link
        self._latest: dict[Hashable, object] = {}

    @property
    def _closed(self) -> bool:
        """From the moment that it leaves the stack, since its widgets are taken down before it is told."""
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
        """Answers before it returns if the backend is local, unless the read can be `slow` and proves so.

        Only the latest read of a `slot` is answered. If the backend is out of reach, the status line says so and
        the read is made again when it is back.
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
            if wanted() and isinstance(error, Unavailable):
                self._link.lost(str(error), (self, slot), attempt)
            elif wanted():
                del self._latest[slot]
                (failed or self.report)(error)

        def attempt() -> None:
            if not wanted():
                return
            if self._link.is_local and not slow:
                _outcome(fetch, answer, fail)()
            else:
                patience = _PATIENCE_SECONDS if self._link.is_local and not self._link.waiting else 0
                self._send(self._link.reads, lambda: _outcome(fetch, answer, fail) if wanted() else None, patience)

        attempt()

    def forget(self, slot: Hashable) -> None:
        """Drop the answer to the read that is on its way in `slot`."""
        self._latest.pop(slot, None)

    def write(
        self, work: Callable[[], T], then: Callable[[T], None] | None = None, *, failed: Failed | None = None
    ) -> None:
        """Always on a thread, since another process may hold the lock. Writes land in order and are not retried."""
        link = self._link

        def answer(value: T) -> None:
            if then and not self._closed:
                then(value)

        def fail(error: InnernetError) -> None:
            (failed if failed and not self._closed else self.report)(error)

        def finish(outcome: Callable[[], None]) -> None:
            link.writing -= 1
            outcome()
            if not link.writing:
                link.written.set()

        link.writing += 1
        link.written.clear()
        self._send(link.writes, lambda: partial(finish, _outcome(work, answer, fail)))

    def report(self, error: InnernetError) -> None:
        self._app.notify(str(error), severity="error")

    def _send(self, lane: "Lane", job: Callable[[], Callable[[], None] | None], patience: float = 0) -> None:
        """Run `job` on the lane, and what it returns on the app's thread."""
        send = self._link.courier()
        outcomes: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

        def collect(patience: float = 0) -> None:
            with suppress(Empty):
                if outcome := outcomes.get(timeout=patience):
                    self._app.guarded(outcome)
                self._link.count(-1)

        def run() -> None:
            try:
                outcome = job()
            except Exception as fault:  # a bug: it must end the app as one on the app's own thread would
                outcome = partial(_raise, fault)
            outcomes.put(outcome)
            send(collect)

        self._link.count(1)
        lane.submit(run)
        if patience:
            collect(patience)


def _outcome(call: Callable[[], T], then: Callable[[T], None], failed: Failed) -> Callable[[], None]:
    try:
        return partial(then, call())
    except InnernetError as error:
        return partial(failed, error)


def _raise(fault: Exception) -> None:
    raise fault
