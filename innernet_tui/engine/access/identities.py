"""Which user a person is, once a provider has vouched for them.

A person is their provider's issuer and subject, for ever. An e-mail address only names them: it is bound at their
first sign-in, so neither a changed address nor a new holder of an old one changes who gets into a room.
"""

import re
from collections.abc import Iterable

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.store import access
from innernet_tui.engine.store.access import IdentityRow
from innernet_tui.engine.store.database import NoStore, Sql
from innernet_tui.errors import Forbidden, InvalidInput, NotFound
from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.text.names import clean_user, name_key

# ASCII only: users' names are compared with case folded, which would make roß@ the same as ross@.
_EMAIL = re.compile(r"[A-Za-z0-9._%+'=-]+@[A-Za-z0-9.-]+")


def plain_email(text: str) -> str | None:
    return text.lower() if len(text) <= NAME_CHARACTERS and _EMAIL.fullmatch(text) else None


def known_identity(engine: Engine, issuer: str, subjects: Iterable[str]) -> IdentityRow | None:
    with engine.database.transaction("read") as sql:
        return next(filter(None, (access.identity_of(sql, issuer, subject) for subject in subjects)), None)


def bind(engine: Engine, issuer: str, subject: str, email: str) -> IdentityRow:
    """At a person's first sign-in, with an address that the provider has verified."""
    with engine.database.transaction("write") as sql:
        sql.lock("identities")
        if known := access.identity_of(sql, issuer, subject):  # another request of theirs came first
            return known
        joined = access.identity_with_email(sql, email)
        if joined and joined.subject is not None:
            raise Forbidden(
                f"{email} is bound to another account. If it is now yours, "
                f"ask whoever runs the server to run `innernet-tui key forget {email}`."
            )
        if not joined and _is_taken(sql, email):
            raise Forbidden(
                f"The server already has a user named {email}. If that is you, "
                f"ask whoever runs it to run `innernet-tui key join {email} {email}`."
            )
        identity = IdentityRow(email, joined.user if joined else email, issuer, subject)
        access.put_identity(sql, identity)
        return identity


def join(engine: Engine, email: str, user: str) -> IdentityRow:
    """Make whoever signs in with this address `user`, before or after their first sign-in."""
    email, user = _given_email(email), clean_user(user)
    with engine.database.transaction("create") as sql:
        sql.lock("identities")
        identity = (access.identity_with_email(sql, email) or IdentityRow(email, user))._replace(user=user)
        access.put_identity(sql, identity)
        return identity


def forget(engine: Engine, email: str) -> IdentityRow:
    """End the address's sign-ins, and leave it free for the next account that has it."""
    email = _given_email(email)
    with engine.database.transaction("write") as sql:
        sql.lock("identities")
        identity = access.identity_with_email(sql, email)
        if identity is None:
            known = (other.email for other in access.identities(sql))
            raise NotFound.among("sign-in address", email, known, "`innernet-tui key list` lists them.")
        access.remove_identity(sql, email)
        return identity


def list_identities(engine: Engine) -> list[IdentityRow]:
    try:
        with engine.database.transaction("read") as sql:
            return access.identities(sql)
    except NoStore:
        return []


def _is_taken(sql: Sql, user: str) -> bool:
    """A revoked key counts, since its user's rooms remain."""
    users = [row[1] for row in access.keys(sql)] + [identity.user for identity in access.identities(sql)]
    return name_key(user) in map(name_key, users)


def _given_email(text: str) -> str:
    if email := plain_email(text.strip()):
        return email
    raise InvalidInput(f"{text[:80]!r} is not an e-mail address. Give the one that the provider has, in ASCII.")
