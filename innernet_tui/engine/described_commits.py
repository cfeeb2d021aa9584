"""From the store's rows of commits to what callers see."""

from collections.abc import Sequence

from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import chains
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.model.log import Commit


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
