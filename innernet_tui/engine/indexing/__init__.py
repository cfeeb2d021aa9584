"""Keeping the search index up with the log. A search does it, so that a save never pays for it."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from time import monotonic

from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import guides, passages
from innernet_tui.engine.store.database import ReadOnlyStore
from innernet_tui.engine.store.passages import IndexProgress
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import StillIndexing
from innernet_tui.progress import on_progress

_PATIENCE = 3
SERVER_SECONDS = 10.0  # well within what a client waits for a reply


@contextmanager
def searching(scope: Scope, branch: str | None) -> Iterator[Tx]:
    """As `indexed`, but it answers for what this caller reads: `branch`, or trunk with their waiting changes on top."""
    with indexed(scope) as tx:
        if branch or scope.is_held(tx):
            from innernet_tui.engine.branches.held import view_for
            from innernet_tui.engine.indexing.documents import overlay_of

            tx.overlay = overlay_of(view_for(scope, tx, branch))
        yield tx


@contextmanager
def indexed(scope: Scope) -> Iterator[Tx]:
    """A transaction in which the index is up to date.

    Where the store cannot be written, as in an agent's sandbox, the index catches up in a copy in memory.
    """
    with ExitStack() as stack:
        try:
            tx = stack.enter_context(_caught_up(scope))
        except ReadOnlyStore as error:
            if error.private_copy is None:
                raise
            copy = stack.enter_context(closing(error.private_copy()))
            tx = stack.enter_context(_caught_up(scope._replace(database=copy)))
        yield tx


@contextmanager
def _caught_up(scope: Scope) -> Iterator[Tx]:
    """Each batch is prepared with no lock and written in a short turn, so that other writers get theirs."""
    with scope.reading() as tx:
        if _is_current(tx):
            yield tx
            return
        from innernet_tui.engine.indexing.catch_up import CatchUp

        work = CatchUp(tx)
    started = monotonic()
    while True:
        with scope.reading() as tx:
            batch = work.prepare(tx)
        with scope.writing() as tx:
            work.write(tx, batch)
            if work.setbacks >= _PATIENCE:  # or a busy writer could keep it from ever finishing
                work.write(tx, work.prepare(tx))
            if _is_current(tx):
                yield tx
                return
            done, total = work.progress(tx)
        on_progress.get()(done, total)
        if scope.actor.user and monotonic() - started > SERVER_SECONDS:  # only a server's caller has a user
            left = f"{total - done:,} pages and commits to go"
            raise StillIndexing(f"The server is still indexing {scope.slug}: {left}.{StillIndexing.WAY_OUT}")


def _is_current(tx: Tx) -> bool:
    return passages.progress(tx) == IndexProgress(tx.commits, tx.handoffs, tx.trunk.head, guides.last_number(tx))
