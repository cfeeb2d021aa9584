"""A page's past versions, the branches that merges brought them from, and the ledger lines that they held."""

from collections.abc import Iterable, Iterator
from itertools import islice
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


def held_lines(pages: Iterable[tuple[View, int]], lines: set[str]) -> set[str]:
    """Those of `lines` that some version of these pages has. They are nearly always in the latest."""
    missing = set(lines)
    for view, lineage in pages:
        for _, entries in past_ledgers(view, lineage):
            missing -= {entry.text for entry in entries}
            if not missing:
                return lines
    return lines - missing


def past_ledgers(view: View, lineage: int, since: int = 0) -> Iterator[tuple[int, list[ledger.DatedLine]]]:
    """The ledger of each version after commit `since`, newest first, with those of the branches that were merged."""
    texts, section, entries = contents.Walk(view.tx), "", list[ledger.DatedLine]()
    for step in steps(view, lineage, since):
        merged_in = branch_revisions(step.source, step.revision.slot) if step.source else ()
        for serial, _, version in (step.revision, *merged_in):
            if version:
                text = texts.read(version)
                if not (section and text.endswith(section)):  # most saves leave the ledger as it is
                    entries, heading = ledger.entries(text), ledger.history_heading(text)
                    section = "\n" + text[heading.start :] if heading else ""
                yield serial, entries
