"""The warnings that someone dismissed for good."""

from typing import NamedTuple

from innernet_tui.engine.store.database import in_batches
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import SideTable


class DismissalRow(NamedTuple):
    warning: str
    author: str
    created_at: int


DISMISSALS = SideTable("dismissals", DismissalRow, key=("warning",))


def dismissed_among(tx: Tx, ids: list[str]) -> set[str]:
    found: set[str] = set()
    for batch in in_batches(ids):
        statement = f"SELECT warning FROM dismissals WHERE project_id = ? AND warning IN ({','.join('?' * len(batch))})"
        found.update(warning for (warning,) in tx.sql.all(statement, (tx.project, *batch)))
    return found
