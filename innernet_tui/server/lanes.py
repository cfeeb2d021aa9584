"""Where a request's work runs: on one of four sets of threads, so that no kind of work holds up another."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

from innernet_tui.engine.engine import Engine
from innernet_tui.remote.route import Route

T = TypeVar("T")
Work = Callable[[Engine], T]
Lane = Literal["read", "write", "slow", "provider"]

_THREADS: dict[Lane, int] = {"read": 8, "write": 8, "slow": 4, "provider": 8}
_WRITERS_A_PROJECT = 2


class WorkerLanes:
    """A read never queues behind writers that wait for a lock, a backup, a fold, or a sign-in provider."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads = {lane: ThreadPoolExecutor(threads, lane) for lane, threads in _THREADS.items()}
        # A project's writers take turns in any case. Queued here, they leave the threads to other projects.
        self._turns = WeakValueDictionary[str | None, asyncio.Semaphore]()

    def off_loop(self, work: Work[T], lane: Lane = "read") -> "asyncio.Future[T]":
        return asyncio.get_running_loop().run_in_executor(self._threads[lane], work, self._engine)

    async def run(self, work: Work[T], route: Route, slug: str | None) -> T:
        if route.pace == "slow":
            return await self.off_loop(work, "slow")
        if not route.writes:
            return await self.off_loop(work, "read")
        async with self._turns.setdefault(slug, asyncio.Semaphore(_WRITERS_A_PROJECT)):
            return await self.off_loop(work, "write")

    def close(self) -> None:
        """Work that has not begun is dropped. What is running is not waited for."""
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)
