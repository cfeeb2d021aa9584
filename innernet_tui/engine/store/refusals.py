"""The changes that reviewers turned down, and the merges that landed others."""

from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import SideTable
from innernet_tui.model.pages import Kind


class RefusalRow(NamedTuple):
    """The commit `serial` dropped or parked a page's change from the version `kept` to `proposed`.

    None is an absent page. `threads` has the ids of the page's and the whole branch's that were open then.
    """

    serial: int
    lineage: int
    branch: str
    page: str
    kind: Kind
    kept: str | None
    proposed: str | None
    threads: str


REFUSALS = SideTable(
    "refusals",
    RefusalRow,
    key=("serial", "lineage"),
    serials=("serial",),
    versions=("kept", "proposed"),
    moves_revision=False,  # its commit does
)


def newest(tx: Tx, limit: int) -> list[RefusalRow]:
    statement = (
        f"SELECT {REFUSALS.columns} FROM refusals WHERE project_id = ? ORDER BY serial DESC, lineage DESC LIMIT ?"
    )
    return [RefusalRow._make(row) for row in tx.sql.all(statement, (tx.project, limit))]


def newest_merges(tx: Tx, limit: int) -> list[int]:
    statement = "SELECT serial FROM commits WHERE chain_id = ? AND action = 'merge' ORDER BY serial DESC LIMIT ?"
    return [serial for (serial,) in tx.sql.all(statement, (tx.trunk.id, limit))]


def undone(tx: Tx, chain: Chain) -> set[str]:
    """The hashes of a chain's commits that are undone whole, by an undo that still stands."""
    statement = "SELECT hash, details FROM commits WHERE chain_id = ? AND action = 'undo' ORDER BY serial DESC"
    found: set[str] = set()
    for hash, stored in tx.sql.all(statement, (chain.id,)):
        details = details_from(stored)
        if hash.hex() not in found and "undone_pages" not in details:
            found.add(details.get("undoes", ""))
    return found
