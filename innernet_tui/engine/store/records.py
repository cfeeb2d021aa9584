"""A commit as the log keeps it. Its hash covers every field, so a backup is these records and their texts."""

import json
from hashlib import sha256
from typing import NamedTuple

from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.model.actors import Action, Trigger
from innernet_tui.model.pages import Kind
from innernet_tui.text.names import name_key

HASH_BYTES = 20

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode


def digest(data: bytes) -> str:
    return sha256(data).digest()[:HASH_BYTES].hex()


def slot_of(name: str, kind: Kind) -> str:
    """Where a page lives. Slots sort as lists do: dimensions, then nodes."""
    return f"{kind[0]}:{name_key(name)}"


def kind_of(slot: str) -> Kind:
    return "node" if slot[0] == "n" else "dimension"


class State(NamedTuple):
    """A page that exists. `lineage` is its identity through renames."""

    slot: str
    name: str
    version: str
    lineage: int


class Write(NamedTuple):
    """A slot after a commit. With no `version` it is empty, and `lineage` is that of a page removed from it."""

    slot: str
    name: str
    version: str | None
    lineage: int | None


class Shift(NamedTuple):
    """A page's new fork point on a branch: trunk as of commit `point`. `shifts.py` explains `slot` and `earlier`."""

    branch: str
    slot: str
    point: int
    earlier: int | None


class Record(NamedTuple):
    """`attachment` is the version of a text that belongs to the commit itself, as a capture's does."""

    serial: int
    parent: str | None
    branch: str
    action: Action
    message: str
    trigger: Trigger
    author: str
    created_at: int
    writes: tuple[Write, ...]
    shifts: tuple[Shift, ...]
    attachment: str | None
    details: CommitDetails

    def hash(self) -> str:
        return digest(to_json(self).encode())

    def versions(self) -> dict[str, str]:
        """The texts that it names, each with its slot ("" for the attachment)."""
        attached = {self.attachment: ""} if self.attachment else {}
        return attached | {write.version: write.slot for write in self.writes if write.version}


class HandoffRecord(NamedTuple):
    """A handoff as it is kept. `head` is the serial of trunk's head when it was written."""

    number: int
    scope: str
    author: str
    created_at: int
    head: int
    content: str

    def hash(self) -> str:
        return digest(to_json(self).encode())
