"""One page's changes on trunk since a person caught up, and the page as it would be without others' changes.

That page is worked out as an undo is, by a three-way merge for each run of others' commits, newest first. Say an agent
turns "A. B." into "A1. B.", and the reader then makes it "A1. B2.". Reversing the agent's run on today's text gives
"A. B2.". The inbox shows that against today's text, so the reader's own edit is neither shown nor taken back.
"""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.read_marks import TrunkWrite
from innernet_tui.engine.store.records import State, digest, kind_of
from innernet_tui.model.changes import Change, ChangeStatus
from innernet_tui.model.pages import Page


class Overlap(Exception):
    """A later edit that is to stay changed the same text."""


def credited(write: TrunkWrite) -> str:
    """A fold runs under the name of whoever set it off, but they did not write it."""
    return f"{write.author} (fold)" if write.trigger == "fold" else write.author


class UnseenPage(NamedTuple):
    """`start` is the page before the first of `writes`, which is by someone else. The last is how it stands now."""

    start: State | None
    writes: list[TrunkWrite]

    @property
    def now(self) -> State | None:
        return self.writes[-1].state

    @property
    def shown(self) -> State | None:
        """None for a page that came and went."""
        return self.now or self.start

    def without(self, tx: Tx, is_taken_back: Callable[[TrunkWrite], bool]) -> Page | None:
        """The page with those writes reversed, or None if it would not exist. Raises `Overlap`."""
        runs, before = [], self.start
        for taken_back, run in groupby(self.writes, key=is_taken_back):
            after = list(run)[-1].state
            if taken_back:
                runs.append((before, after))
            before = after
        page = lookup.page_or_none(tx, self.now)
        for before, after in reversed(runs):
            page = _reversed(page, lookup.page_or_none(tx, before), lookup.page_or_none(tx, after))
        return page

    def change_from(self, old_name: str | None) -> Change:
        """`old_name` is None if the page did not exist."""
        shown = self.shown
        assert shown is not None
        status: ChangeStatus = "removed" if self.now is None else "added" if old_name is None else "modified"
        return Change(shown.name, kind_of(shown.slot), status, None if old_name == shown.name else old_name)


def _reversed(now: Page | None, before: Page | None, after: Page | None) -> Page | None:
    if now in (before, after) or before == after:
        return before if now == after else now
    if now is None or before is None or after is None:
        raise Overlap
    from innernet_tui.text.merge import merge_page

    text = merge_page(now.kind, after.content, now.content, before.content).text
    if text is None:
        raise Overlap
    return Page(before.name if now.name == after.name else now.name, text, digest(text.encode()), now.kind)
