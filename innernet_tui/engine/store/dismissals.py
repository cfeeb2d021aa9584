"""The warnings that someone dismissed for good."""

from typing import NamedTuple

from innernet_tui.engine.store.database import rows_among
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import SideTable


class DismissalRow(NamedTuple):
    warning: str
    author: str
    created_at: int


DISMISSALS = SideTable("dismissals", DismissalRow, key=("warning",))


def dismissed_among(tx: Tx, ids: list[str]) -> set[str]:
    statement = "SELECT warning FROM dismissals WHERE project_id = ? AND warning IN"
    return {warning for (warning,) in rows_among(tx.sql, statement, (tx.project,), ids)}
