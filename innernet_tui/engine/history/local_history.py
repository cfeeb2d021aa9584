"""Looking back. Only the log is imported up front, so that the `log` command starts quickly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from innernet_tui.engine import lookup
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.history.log import filtered_log, whole_log
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store.records import slot_of

if TYPE_CHECKING:
    from collections.abc import Sequence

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
                return whole_log(view, last, skip, limit)
            return filtered_log(view, where, last, skip, limit)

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
        from innernet_tui.engine.branches.held import view_for
        from innernet_tui.engine.history.full_ledger import full_ledger

        with self._scope.reading() as tx:
            waits_on = view_for(self._scope, tx, branch).branch_of(slot_of(name, "dimension"))
            return full_ledger(lookup.view_of(tx, waits_on and waits_on.name), name)

    def undo(self, commit: str, *, pages: Sequence[Ref] | None = None, preview: bool = False) -> Undo:
        from innernet_tui.engine.history.undo import undo

        return undo(self._scope, commit, pages, preview=preview)
