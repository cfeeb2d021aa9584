"""Where a request's work runs: on the event loop if it is brief, and else on one of three sets of threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import TypeVar
from weakref import WeakValueDictionary

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.store.sqlite import SqliteDatabase
from innernet_tui.errors import Unavailable
from innernet_tui.remote.route import Route

T = TypeVar("T")
Work = Callable[[Engine], T]

_THREADS = {"read": 8, "write": 8, "slow": 4}
_WRITERS_A_PROJECT = 2
_BRIEF_SECONDS = 0.005


class Lanes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # On SQLite one page is read or written in about the time of a trip to a thread. This one waits for no lock.
        self._impatient = None
        if isinstance(engine.database, SqliteDatabase):
            self._impatient = Engine(SqliteDatabase(Path(engine.location), lock_wait=0), engine.actor, engine.clock)
        # After a slow write, as on a slow disk or among many writers, the next must not hold up the loop.
        self._last_write_was_brief = False
        # Apart, so that a read never queues behind writers that wait for a lock, or behind a backup or a fold.
        self._threads = {lane: ThreadPoolExecutor(threads, lane) for lane, threads in _THREADS.items()}
        # A project's writers take turns in any case. Queued here, they leave the threads to other projects.
        self._turns = WeakValueDictionary[str | None, asyncio.Semaphore]()

    def off_loop(self, work: Work[T], lane: str = "read") -> "asyncio.Future[T]":
        return asyncio.get_running_loop().run_in_executor(self._threads[lane], work, self._engine)

    async def run(self, work: Work[T], route: Route, slug: str | None, *, is_small: bool) -> T:
        may_stay = route.pace == "instant" and is_small
        if route.pace == "slow":
            return await self.off_loop(work, "slow")
        if not route.writes:
            return await self._here_or_in("read", work, may_stay)
        start = perf_counter()
        try:
            async with self._turns.setdefault(slug, asyncio.Semaphore(_WRITERS_A_PROJECT)):
                return await self._here_or_in("write", work, may_stay and self._last_write_was_brief)
        finally:
            self._last_write_was_brief = perf_counter() - start < _BRIEF_SECONDS

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(cancel_futures=True)
        if self._impatient:
            self._impatient.close()

    async def _here_or_in(self, lane: str, work: Work[T], may_stay: bool) -> T:
        if may_stay and self._impatient:
            with suppress(Unavailable):  # the store is locked, and nothing was done
                return work(self._impatient)
        return await self.off_loop(work, lane)
