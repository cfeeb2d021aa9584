"""The threads on which requests' work runs, and who may have how many of them.

Any diff, blame or search may turn out slow. So each call takes a turn, and waits for it without a thread. While Dana's
eight diffs run two at a time, her `log` and Lee's diff start at once.
"""

import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from time import monotonic
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

from innernet_tui.engine.engine import Engine
from innernet_tui.errors import Busy

T = TypeVar("T")
Work = Callable[[Engine], T]
Lane = Literal["instant", "read", "write", "slow", "provider"]

# Those that use the store add up to PostgreSQL's `POOL_SIZE`, so that none waits for a connection.
_THREADS: dict[Lane, int] = {"instant": 4, "read": 8, "write": 6, "slow": 6, "provider": 8}
_WRITERS_A_PROJECT = 2
_OF_A_USER_AND_KIND, _OF_A_KIND, _OF_A_USER = 2, 3, 4  # threads of one lane
_PATIENT_CALLS = 8  # of one user; any more are refused if they get no turn in `_TURN_SECONDS`
_TURN_SECONDS = 5
# A read gives up the GIL at each statement, and would wait 5 ms each time to get it back from a long call.
# Shorter waits cost throughput, so they hold only while there is such a call.
_LONG_CALL_SECONDS = 0.1
_USUAL_GIL_SECONDS, _SHORT_GIL_SECONDS = 0.005, 0.0001


class WorkerLanes:
    """Five sets of threads, so that reading a page never queues behind a diff, writers, a backup or a provider."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads = {lane: ThreadPoolExecutor(threads, lane) for lane, threads in _THREADS.items()}
        self._turns = WeakValueDictionary[Hashable, asyncio.Semaphore]()
        self._calls = Counter[str]()  # by user, waiting or running
        self._starts: list[float] = []  # of the calls that have a turn, oldest first
        self.users: dict[bytes, str] = {}  # by their keys' hashes

    def off_loop(self, work: Work[T], lane: Lane = "read") -> "asyncio.Future[T]":
        has_long_call = self._starts and monotonic() - self._starts[0] > _LONG_CALL_SECONDS
        sys.setswitchinterval(_SHORT_GIL_SECONDS if has_long_call else _USUAL_GIL_SECONDS)
        return asyncio.get_running_loop().run_in_executor(self._threads[lane], work, self._engine)

    async def write(self, work: Work[T], slug: str | None) -> T:
        """A project's writers take turns in any case. Queued here, they leave the threads to other projects."""
        async with self._turns.setdefault(slug, asyncio.Semaphore(_WRITERS_A_PROJECT)):
            return await self.off_loop(work, "write")

    @asynccontextmanager
    async def turn(self, lane: Lane, user: str, kind: Hashable) -> AsyncIterator[None]:
        """`kind` is a route or a tool."""
        shares = {(lane, user, kind): _OF_A_USER_AND_KIND, (lane, user, None): _OF_A_USER, (lane, kind): _OF_A_KIND}
        self._calls[user] += 1
        async with AsyncExitStack() as held:
            held.callback(self._calls.subtract, [user])
            try:
                async with asyncio.timeout(_TURN_SECONDS if self._calls[user] > _PATIENT_CALLS else None):
                    for share, threads in shares.items():
                        await held.enter_async_context(self._turns.setdefault(share, asyncio.Semaphore(threads)))
            except TimeoutError:
                raise Busy(
                    f"{user} has more than {_PATIENT_CALLS} slow calls under way on this server, "
                    "so this one was not started. Let them finish, then try again."
                ) from None
            self._starts.append(monotonic())
            held.callback(self._starts.remove, self._starts[-1])
            yield

    def close(self) -> None:
        """Work that has not begun is dropped. What is running is not waited for."""
        for threads in self._threads.values():
            threads.shutdown(wait=False, cancel_futures=True)
