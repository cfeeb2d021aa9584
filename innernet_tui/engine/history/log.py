"""The log of a chain or of a page. After trunk's own commits come those of git's that were imported late."""

from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine import lookup
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.history.git_past import named_in_the_past, past_of
from innernet_tui.engine.store import commits, git_history
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.log import Log, LogFilter


class _Part(NamedTuple):
    """One chain's share of a log: the commits to these `lineages`, or with none, those from number `first` on."""

    view: View
    lineages: Sequence[int] = ()
    first: int = 1

    @property
    def length(self) -> int:
        return self.view.chain.length - self.first + 1


def whole_log(view: View, cursor: int | None, skip: int, limit: int) -> Log:
    """A cursor is a commit's place counted from the oldest, which new commits leave as it is."""
    parts = _parts(view)
    total = sum(part.length for part in parts)
    newest = min(total, total if cursor is None else cursor - 1) - skip
    rows: list[CommitRow] = []
    older = total
    for part in parts:
        older -= part.length
        left_in_part = newest - len(rows) - older
        wanted = min(limit - len(rows), left_in_part)
        if wanted > 0:
            rows += commits.along(view.tx, part.view.chain.id, left_in_part + part.first - 1, wanted)
    return Log(described(view.tx, rows), str(newest - limit + 1) if newest > limit else None, total)


def filtered_log(view: View, where: LogFilter, cursor: int | None, skip: int, limit: int) -> Log:
    """A cursor is the serial of the last commit that was listed."""
    tx = view.tx
    parts = _parts_of_page(view, where.page, where) if where.page else _parts(view)
    start = _part_with(parts, cursor)
    serials: list[int] = []
    total = 0
    for place, part in enumerate(parts):
        before = tx.commits + 1
        if place < start:
            before = 0
        elif place == start and cursor:
            before = cursor
        wanted = limit + 1 - len(serials)
        found, matches = commits.matching(part.view, where, part.lineages, part.first, before, skip, wanted)
        if found:
            skip = 0
        elif skip and part is not parts[-1]:
            skip -= len(commits.matching(part.view, where, part.lineages, part.first, before, 0, skip)[0])
        serials += found
        total += matches
    rows = commits.with_serials(tx, serials[:limit])
    return Log(described(tx, rows), str(rows[-1].serial) if len(serials) > limit else None, total)


def _parts(view: View) -> list[_Part]:
    branches = [] if view.chain.fork else git_history.past_branches(view.tx)
    # Such a branch's first commit is only its fork.
    return [_Part(view), *(_Part(View(view.tx, branch), first=2) for branch in branches)]


def _parts_of_page(view: View, name: str, where: LogFilter) -> list[_Part]:
    slot = slot_of(name, where.kind)
    lineage = view.last_lineage(slot)
    if lineage is None:
        past = named_in_the_past(view, slot)
        if past is None:
            raise lookup.missing_page(view, name, where.kind)
        return [_Part(past.view, [past.lineage])]
    lineages = _lineages_of(view, lineage)
    past = past_of(view, lineages[0])
    own = _Part(view, lineages)
    return [own, _Part(past.view, [past.lineage])] if past else [own]


def _part_with(parts: Sequence[_Part], serial: int | None) -> int:
    tx = parts[0].view.tx
    if len(parts) == 1 or not serial or serial > tx.commits:
        return 0
    branch = commits.with_serial(tx, serial).branch
    return next((place for place, part in enumerate(parts) if part.view.chain.name == branch), 0)


def _lineages_of(view: View, lineage: int) -> list[int]:
    """A page has had more than one if a branch moved it by removing it and adding another. Oldest first."""
    if not view.chain.fork:
        return [lineage]
    from innernet_tui.engine.branches.moved_pages import moved_from
    from innernet_tui.engine.pages.past_versions import followed

    on_branch = {revision.lineage for revision in followed(view, lineage, view.chain.fork)}
    return sorted({lineage, moved_from(view, lineage) or lineage, *on_branch})
