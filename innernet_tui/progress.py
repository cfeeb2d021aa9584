"""How a local engine tells whoever called it how far it is with long work, such as building an index."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# It is told how many pages and commits are done, and how many there were to do.
on_progress: ContextVar[Callable[[int, int], None]] = ContextVar("on_progress", default=lambda done, total: None)


@contextmanager
def reported_to(report: Callable[[int, int], None]) -> Iterator[None]:
    token = on_progress.set(report)
    try:
        yield
    finally:
        on_progress.reset(token)
