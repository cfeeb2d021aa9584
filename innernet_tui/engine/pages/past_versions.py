"""A page's past versions, the branches that merges brought them from, and the ledger lines that they held."""

from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.views import Revision, View
from innernet_tui.text import ledger

_BATCH = 100


class Step(NamedTuple):
    """A revision. If a merge wrote it, `source` is the branch at the head that was taken."""

    revision: Revision
    source: View | None


def steps(view: View, lineage: int, since: int = 0, moved_from: int | None = None) -> Iterator[Step]:
    """Newest first, read only as far as the caller goes."""
    tx, revisions = view.tx, followed(view, lineage, since, moved_from)
    while batch := list(islice(revisions, _BATCH)):
        merges = commits.merge_details(tx, [revision.serial for revision in batch])
        for revision in batch:
            head = details_from(merges[revision.serial])["merged_head"] if revision.serial in merges else None
            yield Step(revision, lookup.view_after(tx, lookup.commit_named(tx, head)) if head else None)


def followed(view: View, lineage: int, since: int = 0, moved_from: int | None = None) -> Iterator[Revision]:
    """A page's revisions, newest first, also through a move that a branch made by adding it and removing `moved_from`.

    Resolving such a move brings the removed lineage back in the added page's slot. So where a page went from being
    removed to another slot, the page that it replaced there is its past.
    """
    newer = None
    for revision in view.revisions(lineage, _BATCH, since):
        if newer and revision.version is None and revision.slot != newer.slot and revision.serial > view.chain.fork > 0:
            before = View(view.tx, view.chain, newer.serial - 1)
            replaced = before.get(newer.slot)
            if replaced:
                yield from followed(before, replaced.lineage, since, lineage)
                return
        yield revision
        newer = revision
    if newer and moved_from:
        earlier = followed(View(view.tx, view.chain, max(newer.serial - 1, view.chain.fork)), moved_from, since)
        yield from dropwhile(lambda revision: revision.version is None, earlier)


def branch_revisions(source: View, merged: Revision) -> Iterator[Revision]:
    """What the branch itself did to the page that a merge wrote, newest first."""
    state = source.get(merged.slot)
    if state:
        moved_from = merged.lineage if merged.lineage != state.lineage else None
        yield from followed(source, state.lineage, source.chain.fork, moved_from)


def first_serials(view: View, lineage: int, lines: set[str]) -> dict[str, int]:
    """The commit that brought in each of these lines of the page's ledger, even on a branch that was merged since."""
    texts, found, standing = contents.Walk(view.tx), dict[str, int](), set(lines)

    def ledger_of(revision: Revision) -> set[str]:
        return {entry.text for entry in ledger.entries(texts.read(revision.version))} if revision.version else set()

    for step in steps(view, lineage) if lines else ():
        standing &= ledger_of(step.revision)
        if not standing:
            break
        found |= dict.fromkeys(standing, step.revision.serial)
        for revision in branch_revisions(step.source, step.revision) if step.source else ():
            found |= dict.fromkeys(standing & ledger_of(revision), revision.serial)
    return found


def past_ledgers(view: View, lineage: int, since: int = 0) -> Iterator[tuple[int, list[ledger.DatedLine]]]:
    """The ledger of each version after commit `since`, newest first, with those of the branches that were merged."""
    texts, section, entries = contents.Walk(view.tx), "", list[ledger.DatedLine]()
    for step in steps(view, lineage, since):
        merged_in = branch_revisions(step.source, step.revision) if step.source else ()
        for serial, _, version, _ in (step.revision, *merged_in):
            if version:
                text = texts.read(version)
                if not (section and text.endswith(section)):  # most saves leave the ledger as it is
                    entries, heading = ledger.entries(text), ledger.history_heading(text)
                    section = "\n" + text[heading.start :] if heading else ""
                yield serial, entries
