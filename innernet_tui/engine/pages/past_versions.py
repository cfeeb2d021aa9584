"""A page's past versions, and the branches that merges brought them from."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.store import commits
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.views import Revision, View

_BATCH = 100


class Step(NamedTuple):
    """A revision. If a merge wrote it, `source` is the branch at the head that was taken."""

    revision: Revision
    source: View | None


def steps(view: View, lineage: int, since: int = 0) -> Iterator[Step]:
    """Newest first, read only as far as the caller goes."""
    tx, revisions = view.tx, view.revisions(lineage, _BATCH, since)
    while batch := list(islice(revisions, _BATCH)):
        merges = commits.merge_details(tx, [revision.serial for revision in batch])
        for revision in batch:
            head = details_from(merges[revision.serial])["merged_head"] if revision.serial in merges else None
            yield Step(revision, lookup.view_after(tx, lookup.commit_named(tx, head)) if head else None)


def branch_revisions(source: View, slot: str) -> Iterator[Revision]:
    """What the branch itself did to the page that it merged into `slot`, newest first."""
    if state := source.get(slot):
        yield from source.revisions(state.lineage, _BATCH, source.chain.fork)
