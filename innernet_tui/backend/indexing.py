"""Showing progress while a search or a context call first brings the index up to date."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from innernet_tui.errors import StillIndexing

T = TypeVar("T")

# A local engine tells this how many pages and commits it has indexed, and how many there were to do.
on_progress: ContextVar[Callable[[int, int], None]] = ContextVar("on_progress", default=lambda done, total: None)


def when_indexed(call: Callable[[], T], report: Callable[[int, int], None], say: Callable[[str], None]) -> T:
    """Make the call, however long indexing takes. A local store calls `report`; a server's word goes to `say`."""
    token = on_progress.set(report)
    try:
        while True:
            try:
                return call()
            except StillIndexing as error:
                say(str(error).removesuffix(StillIndexing.WAY_OUT))
    finally:
        on_progress.reset(token)
