"""The ledger lines that a page's past versions held."""

from collections.abc import Iterable, Iterator

from innernet_tui.engine.pages.past_versions import branch_revisions, steps
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.views import View
from innernet_tui.text import ledger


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
