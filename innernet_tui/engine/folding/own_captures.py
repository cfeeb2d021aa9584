"""Which captures a writer may mark as merged, folded or read by a model."""

from collections.abc import Sequence

from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.projects import Tx


def may_mark(scope: Scope, tx: Tx, numbers: Sequence[int]) -> list[int]:
    """For a held writer, only those that they sent as such: what a fold makes of any other may land on trunk."""
    if not scope.is_held(tx):
        return list(numbers)
    sender = "contributor" if scope.actor.contributor else "agent"
    sent = (kept for kept in captures.numbered(tx, numbers) if kept.author == scope.author)
    return [kept.row.number for kept in sent if kept.details.get("sender") == sender]
