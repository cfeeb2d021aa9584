"""A page's full ledger, read back from the log."""

from itertools import groupby
from operator import itemgetter

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.pages.past_versions import past_ledgers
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
    label = Labels(tx).of_branch(view.branch_of(), lineage)
    return Ledger(state.name if state else name, tuple(listed), **label)
