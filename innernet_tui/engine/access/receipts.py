"""Applying a write once, however often and to whichever server it is sent."""

import hashlib
from collections.abc import Callable

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.store import access, projects
from innernet_tui.errors import InvalidInput, Refused

KEPT_MILLISECONDS = 24 * 60 * 60 * 1000

# One write in 256 clears up to four times that many old receipts, so they cannot pile up and no write pays much.
_SWEEP = 1024


def once(engine: Engine, user: str, token: str, request: bytes, write: Callable[[], bytes], slug: str = "") -> bytes:
    """Return what `write` returns or, if this user sent this `token` before, what it returned then.

    Called inside a write transaction, the write and its receipt are whole or absent together. Outside one, the write
    may take several, and must itself refuse to be applied twice. One that fails leaves no receipt.
    """
    name = hashlib.sha256(f"{user}\n{token}".encode()).digest()[:16]
    digest = hashlib.sha256(request).digest()[:16]
    with engine.database.transaction("read") as sql:
        sql.lock(f"receipt {name.hex()}")
        if kept := access.receipt(sql, name):
            if not kept[0]:
                raise Refused("That write was applied. Its reply is gone, as a project was deleted or redacted.")
            if kept[0] != digest:
                raise InvalidInput("That Idempotency-Key was used for another request. Give each write a new one.")
            return kept[1]
    reply, now = write(), engine.clock()
    with engine.database.transaction("write") as sql:
        access.add_receipt(sql, name, digest, now, reply, slug)
        if slug and not projects.enter(sql, slug):  # this write deleted it, or another did meanwhile
            access.empty_receipts(sql, slug)
        if name[0] == 0:
            sql.lock("old receipts")
            access.drop_receipts(sql, now - KEPT_MILLISECONDS, _SWEEP)
    return reply
