"""Listing commits."""

from collections.abc import Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import chains, commits
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.model.log import Commit, Log, LogFilter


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


def described(tx: Tx, rows: Sequence[CommitRow]) -> tuple[Commit, ...]:
    if not rows:
        return ()
    serials = [row.serial for row in rows]
    forks = chains.forked_between(tx, min(serials), max(serials))
    return tuple(_commit(row, forks.get(row.serial, ())) for row in rows)


def _commit(row: CommitRow, forks: tuple[str, ...]) -> Commit:
    details = details_from(row.details)
    return Commit(
        hash=row.hash.hex(),
        parent=row.parent.hex() if row.parent else None,
        message=row.message,
        trigger=row.trigger,
        author=row.author,
        created_at=iso_time(row.created_at),
        action=row.action,
        branch=row.branch,
        number=row.number,
        merged_branch=details.get("merged"),
        merged_head=details.get("merged_head"),
        undoes=details.get("undoes"),
        forks=forks,
    )
