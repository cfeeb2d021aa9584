"""A server's keys. Only their hashes are stored: a key is 192 random bits, so a fast hash is enough."""

from __future__ import annotations

import hashlib
import secrets
from typing import TYPE_CHECKING

from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import access
from innernet_tui.engine.store.database import NoStore
from innernet_tui.errors import NotFound, Unauthorized
from innernet_tui.model.access import KEY_PREFIX, Key
from innernet_tui.text.names import clean_user

if TYPE_CHECKING:
    from innernet_tui.engine.engine import Engine

_ID_DIGITS = 12


def new_key(engine: Engine, user: str) -> tuple[str, Key]:
    """The key itself, which cannot be had again, and its record."""
    secret = KEY_PREFIX + secrets.token_hex(24)
    row = (_id_of(secret), clean_user(user), engine.clock(), None)
    with engine.database.transaction("create") as sql:
        access.add_key(sql, _hash(secret), row)
    return secret, _key(row)


def list_keys(engine: Engine) -> list[Key]:
    """Oldest first, with the revoked."""
    try:
        with engine.database.transaction("read") as sql:
            return [_key(row) for row in access.keys(sql)]
    except NoStore:
        return []


def revoke_key(engine: Engine, id: str) -> Key:
    """`id` may also be the key itself, as found in a leak."""
    id = id.strip()
    id = _id_of(id) if id.startswith(KEY_PREFIX) else id.lower()
    with engine.database.transaction("write") as sql:
        if id.isalnum() and (row := access.revoke_key(sql, id, engine.clock())):
            return _key(row)
    raise NotFound(f"No key with the id {id[:20]!r}. `innernet-tui key list` lists them.")


def live_key(engine: Engine, secret: str) -> Key:
    with engine.database.transaction("read") as sql:
        row = access.key_with_hash(sql, _hash(secret))
    way_out = "Ask whoever runs the server for a new one, then run `innernet-tui login`."
    if row is None:
        raise Unauthorized(f"The server does not know this key. {way_out}")
    if row[3] is not None:
        raise Unauthorized(f"This key was revoked. {way_out}")
    return _key(row)


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _id_of(secret: str) -> str:
    return _hash(secret).hex()[:_ID_DIGITS]


def _key(row: access.KeyRow) -> Key:
    id, user, created, revoked = row
    return Key(id, user, iso_time(created), None if revoked is None else iso_time(revoked))
