"""Showing progress while a search or a context call first brings the index up to date."""

from collections.abc import Callable
from typing import TypeVar

from innernet_tui.errors import StillIndexing
from innernet_tui.progress import reported_to

T = TypeVar("T")


def when_indexed(call: Callable[[], T], report: Callable[[int, int], None], say: Callable[[str], None]) -> T:
    """Make the call, however long indexing takes. A local store calls `report`; a server's word goes to `say`."""
    with reported_to(report):
        while True:
            try:
                return call()
            except StillIndexing as error:
                say(str(error).removesuffix(StillIndexing.WAY_OUT))
