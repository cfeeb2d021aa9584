"""Keeping a ledger short. Only `supersede` and folds do so, as they add a line, and only with lines that they wrote.

A line's form proves nothing, since a person may write the same one. So the log is asked which commit brought it in.
"""

from collections.abc import Iterable
from itertools import islice

from innernet_tui.engine.pages.past_versions import first_serials
from innernet_tui.engine.store import commits, contents
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.text import ledger

# How the message of a supersede's commit starts. Nothing else in the log tells one from a save.
SUPERSEDE = "Supersede in "


def limited(text: str, view: View, page: State) -> str:
    """The text that is about to replace the page's, less the ledger lines that may leave."""
    before = contents.read(view.tx, page.version)
    return ledger.trim(text, before, lambda lines: _our_own(view, page, lines))


def limited_afterwards(view: View, page: State) -> str:
    """The same for a page that has just been committed, so that the lines of that commit can leave too."""
    earlier = next(islice(view.revisions(page.lineage, 2), 1, None), None)
    before = contents.read(view.tx, earlier.version) if earlier and earlier.version else ""
    text = contents.read(view.tx, page.version)
    return ledger.trim(text, before, lambda lines: _our_own(view, page, lines))


def _our_own(view: View, page: State, lines: Iterable[str]) -> list[str]:
    # The test of their form spares a page with a long history of a person's own the walk through its log.
    serials = first_serials(view, page.lineage, set(filter(ledger.has_our_form, lines)))
    rows = commits.with_serials(view.tx, list(serials.values()))
    return [line for line, commit in zip(serials, rows, strict=True) if _writes_ledger_lines(commit)]


def _writes_ledger_lines(commit: CommitRow) -> bool:
    return commit.action == "fold" or (commit.action == "save" and commit.message.startswith(SUPERSEDE))
