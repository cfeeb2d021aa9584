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
    moves_revision=False,  # the commit that a row is written with moves it already
)


def newest(tx: Tx, limit: int) -> list[RefusalRow]:
    statement = (
        f"SELECT {REFUSALS.columns} FROM refusals WHERE project_id = ? ORDER BY serial DESC, lineage DESC LIMIT ?"
    )
    return [RefusalRow._make(row) for row in tx.sql.all(statement, (tx.project, limit))]


def newest_merges(tx: Tx, limit: int) -> list[int]:
    statement = "SELECT serial FROM commits WHERE chain_id = ? AND action = 'merge' ORDER BY serial DESC LIMIT ?"
    return [serial for (serial,) in tx.sql.all(statement, (tx.trunk.id, limit))]


def last_status_by_a_person(tx: Tx, branch: Chain) -> int:
    """The serial of the last commit in which a person parked or revived it, or 0."""
    statement = "SELECT serial, details FROM commits WHERE chain_id = ? AND action IN ('park', 'revive')"
    rows = tx.sql.all(statement, (branch.id,))
    return max((serial for serial, stored in rows if "sender" not in details_from(stored)), default=0)


def undone(tx: Tx, chain: Chain, *, by_a_person: bool = False) -> set[str]:
    """The hashes of a chain's commits that are undone whole, by an undo that still stands."""
    statement = "SELECT hash, details FROM commits WHERE chain_id = ? AND action = 'undo' ORDER BY serial DESC"
    found: set[str] = set()
    for hash, stored in tx.sql.all(statement, (chain.id,)):
        details = details_from(stored)
        if by_a_person and "sender" in details:
            continue
        if hash.hex() not in found and "undone_pages" not in details:
            found.add(details.get("undoes", ""))
    return found
