"""What others have done to a branch since a person last looked at it.

A look is less than a read mark: `branch diff` makes one, and leaves the review's pages unread. It goes by commits, so
an edit that was made and taken back is news too, as its message would land with the merge.
"""

from collections.abc import Collection, Iterable, Sequence

from innernet_tui.engine.branches.three_way import Delta
from innernet_tui.engine.history.patches import patch_of, two_way
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import commits
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.read_marks import LOOKS, LookRow
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Patch
from innernet_tui.text.names import name_key

WHOLE = 0  # in place of a lineage


def keep(scope: Scope, branch: View, lineages: Iterable[int]) -> None:
    """A first look at any page also counts as one at the whole, so that later changes to other pages are news."""
    name, person = branch.chain.name, name_key(scope.author)
    is_first = not LOOKS.rows(branch.tx, branch=name, person=person, lineage=WHOLE)
    looked_at = {*lineages, WHOLE} if is_first else set(lineages)
    LOOKS.put_unchecked(branch.tx, *(LookRow(name, person, lineage, branch.upto) for lineage in looked_at))


class Looks:
    """One person's looks at a branch."""

    def __init__(self, scope: Scope, branch: View) -> None:
        self._scope, self._branch = scope, branch
        rows = LOOKS.rows(branch.tx, branch=branch.chain.name, person=name_key(scope.author))
        self._serials = {row.lineage: row.serial for row in rows}
        self._written: dict[int, set[int]] = {}  # each commit's pages
        self._last_writes: dict[int, int] = {}
        for serial, write in commits.writes_along(branch.tx, branch.chain.id) if rows else ():
            self._written.setdefault(serial, set()).add(write.lineage or WHOLE)
            self._last_writes[write.lineage or WHOLE] = serial

    @property
    def has_looked(self) -> bool:
        return WHOLE in self._serials

    def was_shown(self, delta: Delta) -> bool:
        return all(self._serials.get(lineage, -1) >= self._last_writes.get(lineage, 0) for lineage in delta.lineages)

    def new_commits(self, unread: Collection[int]) -> list[CommitRow]:
        """Others' commits since the last look at the whole, less those whose pages have been shown since.

        One page will do if none of the commit's others is `unread`, as with a rename and the links that follow it.
        """
        serials = []
        for serial, pages in self._written.items():
            unseen = self._unseen_in(serial)
            if serial > self._serials[WHOLE] and (unseen == pages or not unseen.isdisjoint(unread)):
                serials.append(serial)
        found = commits.with_serials(self._branch.tx, serials)
        # A fold bears the name of whoever set it off, and an update brings only what trunk has.
        others = (one for one in found if one.action == "fold" or not self._scope.wrote(one.author, one.trigger))
        return [one for one in others if one.action != "update"]

    def changes_in(self, new: Sequence[CommitRow]) -> list[Patch]:
        """Each page from before the first of these commits that changed it, to now."""
        tx, chain = self._branch.tx, self._branch.chain
        before: list[State] = []
        pages: set[int] = set()
        for commit in new:
            first_changed = self._unseen_in(commit.serial) - pages
            before += View(tx, chain, commit.serial - 1).find_many(first_changed).values()
            pages |= first_changed
        return [patch_of(tx, delta) for delta in two_way(before, self._branch.find_many(pages).values())]

    def _unseen_in(self, serial: int) -> set[int]:
        return {lineage for lineage in self._written[serial] if self._serials.get(lineage, 0) < serial}
