"""Looking back. Only the log is imported up front, so that the `log` command starts quickly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from innernet_tui.engine import lookup
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store import commits
from innernet_tui.model.log import Log, LogFilter

if TYPE_CHECKING:
    from collections.abc import Sequence

    from innernet_tui.engine.store.views import View
    from innernet_tui.model.changes import PatchList
    from innernet_tui.model.history import Blame, Ledger, Undo
    from innernet_tui.model.log import Commit, Log, LogFilter
    from innernet_tui.model.pages import Kind, Ref


class LocalHistory(LocalPart):
    def log(
        self,
        *,
        branch: str | None = None,
        where: LogFilter | None = None,
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 50,
    ) -> Log:
        limit = rows_wanted(limit, skip)
        with self._scope.reading() as tx:
            view, last = lookup.view_of(tx, branch), position(cursor)
            if where is None or not (where.page or where.trigger or where.author or where.text):
                total = view.chain.length
                newest = min(total, total if last is None else last - 1) - skip
                rows = commits.along(tx, view.chain.id, newest, limit)
                return Log(described(tx, rows), str(rows[-1].number) if newest > limit else None, total)
            lineages = _lineages_of(view, lookup.lineage_named(view, where.page, where.kind)) if where.page else []
            serials, total = commits.matching(view, where, lineages, last or tx.commits + 1, skip, limit + 1)
            rows = commits.with_serials(tx, serials[:limit])
            return Log(described(tx, rows), str(rows[-1].serial) if len(serials) > limit else None, total)

    def commit(self, commit: str) -> Commit:
        with self._scope.reading() as tx:
            return described(tx, [lookup.commit_named(tx, commit)])[0]

    def patches(
        self,
        to: str,
        *,
        since: str | None = None,
        page: Ref | None = None,
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 20,
        texts: bool = True,
    ) -> PatchList:
        from innernet_tui.engine.history.patches import patches

        with self._scope.reading() as tx:
            return patches(tx, to, since, page, cursor, skip, limit, texts=texts)

    def blame(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> Blame:
        from innernet_tui.engine.history.blame import blame

        with self._scope.reading() as tx:
            view = lookup.view_of(tx, branch, at)
            return blame(view, lookup.state_named(view, name, kind))

    def ledger(self, name: str, *, branch: str | None = None) -> Ledger:
        from innernet_tui.engine.history.full_ledger import full_ledger

        with self._scope.reading() as tx:
            return full_ledger(lookup.view_of(tx, branch), name)

    def undo(self, commit: str, *, pages: Sequence[Ref] | None = None, preview: bool = False) -> Undo:
        from innernet_tui.engine.history.undo import undo

        return undo(self._scope, commit, pages, preview=preview)


def _lineages_of(view: View, lineage: int) -> list[int]:
    """A page has had more than one if a branch moved it by removing it and adding another."""
    if not view.chain.fork:
        return [lineage]
    from innernet_tui.engine.branches.moved_pages import moved_from
    from innernet_tui.engine.pages.past_versions import followed

    on_branch = {revision.lineage for revision in followed(view, lineage, view.chain.fork)}
    return sorted({lineage, moved_from(view, lineage) or lineage, *on_branch})
