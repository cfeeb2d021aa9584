"""A server's keys. Only their hashes are stored: a key is 192 random bits, so a fast hash is enough."""

import hashlib
import secrets

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import access
from innernet_tui.engine.store.database import NoStore
from innernet_tui.errors import NotFound, Unauthorized
from innernet_tui.model.access import KEY_PREFIX, Key
from innernet_tui.text.names import clean_user

_ID_DIGITS = 12


def new_key(engine: Engine, user: str) -> tuple[str, Key]:
    """The key itself, which cannot be had again, and its record."""
    secret = KEY_PREFIX + secrets.token_hex(24)
    row = (key_id(secret), clean_user(user), engine.clock(), None)
    with engine.database.transaction("create") as sql:
        access.add_key(sql, key_hash(secret), row)
    return secret, _key(row)


def list_keys(engine: Engine) -> list[Key]:
    """Oldest first, with the revoked."""
    try:
        with engine.database.transaction("read") as sql:
            return [_key(row) for row in access.keys(sql)]
    except NoStore:
        return []


def revoke_key(engine: Engine, id: str) -> Key:
    """`id` may also be the key itself, as found in a leak, or a sign-in, or an address whose sign-ins all end."""
    id = id.strip()
    id = key_id(id) if id.startswith(KEY_PREFIX) else id.lower()
    with engine.database.transaction("write") as sql:
        if id.isalnum() and (row := access.revoke_key(sql, id, engine.clock())):
            return _key(row)
        if id.isascii() and id.isprintable() and (ended := access.end_sign_ins(sql, id)):
            return _key((ended[-1].id, ended[-1].email, ended[-1].created_at, engine.clock()))
    raise NotFound(f"No key or sign-in {id[:60]!r}. `innernet-tui key list` lists them.")


def live_key(engine: Engine, secret: str) -> Key:
    with engine.database.transaction("read") as sql:
        row = access.key_with_hash(sql, key_hash(secret))
    way_out = "Ask whoever runs the server for a new one, then run `innernet-tui login`."
    if row is None:
        raise Unauthorized(f"The server does not know this key. {way_out}")
    if row[3] is not None:
        raise Unauthorized(f"This key was revoked. {way_out}")
    return _key(row)


def key_hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def key_id(secret: str) -> str:
    return key_hash(secret).hex()[:_ID_DIGITS]


def _key(row: access.KeyRow) -> Key:
    id, user, created, revoked = row
    return Key(id, user, iso_time(created), None if revoked is None else iso_time(revoked))
