"""A page's full ledger, read back from the log."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from innernet_tui.engine import lookup
from innernet_tui.engine.history.ancestry import branch_revisions, steps
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.views import View
from innernet_tui.model.history import Ledger, LedgerEntry
from innernet_tui.text import ledger


def full_ledger(view: View, name: str) -> Ledger:
    tx = view.tx
    lineage = lookup.lineage_named(view, name, "dimension")
    state = view.find(lineage)
    current = {entry.text for entry in ledger.entries(contents.read(tx, state.version))} if state else set()
    first_held: dict[str, tuple[str, int]] = {}
    for entries, versions in groupby(past_ledgers(view, lineage), itemgetter(1)):
        serial = min(serial for serial, _ in versions)
        for entry in ledger.newest_first(entries):
            first_held[entry.text] = entry.date, min(serial, first_held.get(entry.text, ("", serial))[1])
    serials = list({serial for _, serial in first_held.values()})
    hashes = {row.serial: row.hash.hex() for row in commits.with_serials(tx, serials)}
    lines = sorted(first_held.items(), key=lambda item: item[1], reverse=True)
    listed = (LedgerEntry(date, line, hashes[serial], line in current) for line, (date, serial) in lines)
    return Ledger(state.name if state else name, tuple(listed))


def held_lines(pages: Iterable[tuple[View, int]], lines: set[str]) -> set[str]:
    """Those of `lines` that some version of these pages has. They are nearly always in the latest."""
    missing = set(lines)
    for view, lineage in pages:
        for _, entries in past_ledgers(view, lineage):
            missing -= {entry.text for entry in entries}
            if not missing:
                return lines
    return lines - missing


def past_ledgers(view: View, lineage: int, since: int = 0) -> Iterator[tuple[int, list[ledger.Entry]]]:
    """The ledger of each version after commit `since`, newest first, with those of the branches that were merged."""
    texts, section, entries = contents.Walk(view.tx), "", list[ledger.Entry]()
    for step in steps(view, lineage, since):
        merged_in = branch_revisions(step.source, step.revision.slot) if step.source else ()
        for serial, _, version in (step.revision, *merged_in):
            if version:
                text = texts.read(version)
                if not (section and text.endswith(section)):  # most saves leave the ledger as it is
                    entries, heading = ledger.entries(text), ledger.history_heading(text)
                    section = "\n" + text[heading.start :] if heading else ""
                yield serial, entries
