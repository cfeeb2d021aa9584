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
_DAY = 86_400_000


def new_key(engine: Engine, user: str, days: int | None = None) -> tuple[str, Key]:
    """The key itself, which cannot be had again, and its record. Without `days` it never expires."""
    secret, now = KEY_PREFIX + secrets.token_hex(24), engine.clock()
    row = (key_id(secret), clean_user(user), now, None, None if days is None else now + days * _DAY)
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
            return _key((ended[-1].id, ended[-1].email, ended[-1].created_at, engine.clock(), None))
    raise NotFound(f"No key or sign-in {id[:60]!r}. `innernet-tui key list` lists them.")


def live_key(engine: Engine, secret: str) -> Key:
    with engine.database.transaction("read") as sql:
        row = access.key_with_hash(sql, key_hash(secret))
    way_out = "Ask whoever runs the server for a new one, then run `innernet-tui login`."
    if row is None:
        raise Unauthorized(f"The server does not know this key. {way_out}")
    key = _key(row)
    if key.revoked_at:
        raise Unauthorized(f"This key was revoked (key {key.id} of {key.user}). {way_out}")
    if has_expired(engine, key):
        raise Unauthorized(f"This key expired at {key.expires_at} (key {key.id} of {key.user}). {way_out}")
    return key


def has_expired(engine: Engine, key: Key) -> bool:
    return key.expires_at is not None and key.expires_at <= iso_time(engine.clock())


def key_hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def key_id(secret: str) -> str:
    return key_hash(secret).hex()[:_ID_DIGITS]


def _key(row: access.KeyRow) -> Key:
    id, user, created, *ends = row
    revoked, expires = (None if time is None else iso_time(time) for time in ends)
    return Key(id, user, iso_time(created), revoked, expires)
