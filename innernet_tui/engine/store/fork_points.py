"""Each page that a branch has touched, beside its fork point and trunk's."""

from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import Row
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Pin, State

_LAST_PIN = """p.chain_id = h.chain_id AND p.slot = h.slot
    AND p.serial = (SELECT MAX(serial) FROM pins WHERE chain_id = h.chain_id AND slot = h.slot)"""
_AT_THE_FORK_POINT = """f.project_id = ? AND f.slot = h.slot AND f.serial = (
    SELECT MAX(serial) FROM changes WHERE chain_id = t.chain_id AND slot = h.slot AND serial <= COALESCE(p.point, ?))"""


class SlotSides(NamedTuple):
    """One slot three ways. `earlier` is set if a resolution moved the fork point: see `Pin`."""

    trunk: State | None
    base: State | None
    branch: State | None
    earlier: int | None = None


def touched(tx: Tx, branch: Chain) -> dict[str, SlotSides]:
    seek = tx.sql.seek
    rows = tx.sql.all(
        f"""SELECT h.slot, t.name, t.version, t.lineage, f.name, f.version, f.lineage, h.name, h.version, h.lineage,
            p.earlier
        FROM heads h {seek("pins", "p", _LAST_PIN)} {seek("heads", "t", "t.chain_id = ? AND t.slot = h.slot")}
            {seek("changes", "f", _AT_THE_FORK_POINT)}
        WHERE h.chain_id = ?""",
        (tx.trunk.id, tx.project, branch.fork, branch.id),
    )
    return {row[0]: SlotSides(_state(row, 1), _state(row, 4), _state(row, 7), row[10]) for row in rows}


def pin(tx: Tx, branch: Chain, slot: str, upto: int) -> Pin:
    """A slot's fork point as of commit `upto`."""
    row = tx.sql.one(
        "SELECT point, earlier FROM pins WHERE chain_id = ? AND slot = ? AND serial <= ? ORDER BY serial DESC LIMIT 1",
        (branch.id, slot, upto),
    )
    return Pin(branch.name, slot, *row) if row else Pin(branch.name, slot, branch.fork, None)


def pins(tx: Tx, branch: Chain, upto: int) -> dict[str, Pin]:
    """The same for every slot that has been pinned."""
    statement = "SELECT slot, point, earlier FROM pins WHERE chain_id = ? AND serial <= ? ORDER BY slot, serial"
    return {row[0]: Pin(branch.name, *row) for row in tx.sql.all(statement, (branch.id, upto))}


def versions_since_fork(tx: Tx, branch: Chain, slot: str) -> list[tuple[bool, str | None]]:
    """Every version that either side gave a slot, in the order written, with whether that side was the branch."""
    rows = tx.sql.all(
        "SELECT chain_id, version FROM changes WHERE chain_id IN (?, ?) AND slot = ? AND serial > ? ORDER BY serial",
        (tx.trunk.id, branch.id, slot, branch.fork),
    )
    return [(chain_id == branch.id, version and version.hex()) for chain_id, version in rows]


def _state(row: Row, at: int) -> State | None:
    return State(row[0], row[at], row[at + 1].hex(), row[at + 2]) if row[at + 1] else None
