"""A trunk page's full ledger without replaying its log: what the index kept, and the versions since."""

from itertools import islice

from innernet_tui.engine.pages.past_versions import past_ledgers
from innernet_tui.engine.store import passages
from innernet_tui.engine.store.passages import Dated
from innernet_tui.engine.store.views import View
from innernet_tui.text import ledger

_MOST_CHARACTERS = 100_000_000
_LEAST_CHARACTERS = 5_000  # what any version costs to look up


def current(view: View, lineage: int) -> list[Dated]:
    """Newest first. The index keeps none for a branch."""
    upto, kept = (0, []) if view.chain.fork else passages.kept_ledger(view.tx, lineage)
    return with_newer(view, lineage, upto, kept)


def unread(trunk: View, lineage: int, length: int) -> int:
    """About how many characters `current` reads, for a page of this length.

    0 if it is better left to an ask that needs it: there is only one version to read, or there are very many.
    """
    upto, each = passages.kept_ledger(trunk.tx, lineage)[0], max(length, _LEAST_CHARACTERS)
    characters = sum(each for _ in islice(trunk.revisions(lineage, 50, upto), _MOST_CHARACTERS // each + 1))
    return characters if each < characters <= _MOST_CHARACTERS else 0


def with_newer(trunk: View, lineage: int, upto: int, older: list[Dated]) -> list[Dated]:
    first_held: dict[Dated, int] = dict.fromkeys(older, 0)
    for serial, entries in past_ledgers(trunk, lineage, upto):
        for date, line, _, _ in ledger.newest_first(entries):
            first_held[date, line] = min(serial, first_held.get((date, line), serial))
    return sorted(first_held, key=lambda dated: (dated[0], first_held[dated]), reverse=True)
