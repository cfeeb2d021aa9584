"""The comments that wait for the caller, within a context's budget."""

from collections.abc import Callable
from dataclasses import replace

from innernet_tui.backend.comments import Comments
from innernet_tui.model.context import SMALLEST_BUDGET, Context
from innernet_tui.text.fitting import fitting_threads, size_of
from innernet_tui.text.tokens import BYTES_PER_TOKEN

_MOST = 10


def with_threads(comments: Comments, budget: int, context_within: Callable[[int], Context]) -> Context:
    """They may take two fifths of the budget. Those that do not fit are only counted."""
    waiting = comments.waiting(limit=_MOST)
    room = min(budget * 2 // 5, budget - SMALLEST_BUDGET) * BYTES_PER_TOKEN
    threads = fitting_threads(waiting.threads, room)
    if size_of(threads) > room:
        threads = ()
    tokens = -(-size_of(threads) // BYTES_PER_TOKEN)
    found = context_within(budget - tokens)
    return replace(found, threads=threads, threads_waiting=waiting.total, tokens=found.tokens + tokens)
