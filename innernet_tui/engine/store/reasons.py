"""Trunk's commits as reasons: what was said, and which pages it touched."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.projects import Tx
from innernet_tui.text.refs import ref_to

_COLUMNS = "serial, hash, created_at, author, message, attachment, details"
_PAGES_NAMED = 3


class Reason(NamedTuple):
    """`text` is a commit's message or, for a capture, the note itself."""

    serial: int
    hash: str
    ref: str
    created_at: int
    author: str
    text: str


def newest(tx: Tx, limit: int) -> list[Reason]:
    """A fold is left out: the captures that it took say why."""
    condition = "chain_id = ? AND action NOT IN ('genesis', 'fold') ORDER BY number DESC LIMIT ?"
    return _select(tx, condition, (tx.trunk.id, limit))


def on_trunk(tx: Tx, serials: Sequence[int]) -> list[Reason]:
    """Those of a few commits that are trunk's, in the order asked for."""
    if not serials:
        return []
    condition = f"project_id = ? AND serial IN ({','.join('?' * len(serials))}) AND chain_id + 0 = ?"
    found = _select(tx, condition, (tx.project, *serials, tx.trunk.id))
    return sorted(found, key=lambda reason: serials.index(reason.serial))


def pages_touched(tx: Tx, serial: int) -> list[tuple[str, str]]:
    """The slots and names of the first few."""
    statement = "SELECT slot, name FROM changes WHERE project_id = ? AND serial = ? ORDER BY slot LIMIT ?"
    return tx.sql.all(statement, (tx.project, serial, _PAGES_NAMED))


def _select(tx: Tx, condition: str, values: Sequence[object]) -> list[Reason]:
    rows = tx.sql.all(f"SELECT {_COLUMNS} FROM commits WHERE {condition}", values)
    found = []
    for serial, hash, created_at, author, message, attached, details in rows:
        if attached:
            ref, text = ref_to("capture", str(json.loads(details)["number"])), contents.read(tx, attached.hex())
        else:
            ref, text = ref_to("commit", hash.hex()), message
        found.append(Reason(serial, hash.hex(), ref, created_at, author, text))
    return found
