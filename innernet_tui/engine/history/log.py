"""Listing commits."""

from innernet_tui.engine import lookup
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.store import commits
from innernet_tui.engine.store.projects import Tx
from innernet_tui.model.log import Log, LogFilter


def log(tx: Tx, branch: str | None, where: LogFilter | None, cursor: str | None, skip: int, limit: int) -> Log:
    limit = rows_wanted(limit, skip)
    view, last = lookup.view_of(tx, branch), position(cursor)
    if where is None or not (where.page or where.trigger or where.author or where.text):
        total = view.chain.length
        newest = min(total, total if last is None else last - 1) - skip
        rows = commits.along(tx, view.chain.id, newest, limit)
        return Log(described(tx, rows), str(rows[-1].number) if newest > limit else None, total)
    lineage = lookup.lineage_named(view, where.page, where.kind) if where.page else None
    serials, total = commits.matching(view, where, lineage, last or tx.commits + 1, skip, limit + 1)
    rows = commits.with_serials(tx, serials[:limit])
    return Log(described(tx, rows), str(rows[-1].serial) if len(serials) > limit else None, total)
