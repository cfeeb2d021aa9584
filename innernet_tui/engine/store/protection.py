"""Whether trunk is protected. The newest `protect` commit says, so backups and `verify` cover it with the log."""

from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx


def is_protected(tx: Tx) -> bool:
    row = tx.sql.one(
        """SELECT details FROM commits WHERE chain_id = ? AND action = 'protect'
        ORDER BY serial DESC LIMIT 1""",
        (tx.trunk.id,),
    )
    return row is not None and bool(details_from(row[0]).get("protected"))
