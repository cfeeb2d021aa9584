"""People who sign in through a provider, and their sign-ins."""

from typing import NamedTuple

from innernet_tui.engine.store.database import Sql


class IdentityRow(NamedTuple):
    email: str
    user: str
    issuer: str | None = None
    subject: str | None = None


class SignInRow(NamedTuple):
    id: str
    email: str
    created_at: int
    expires_at: int
    renewing_until: int
    renewal: bytes | None


_IDENTITIES = "SELECT email, user_name, issuer, subject FROM identities"
_SIGN_IN_COLUMNS = ", ".join(SignInRow._fields)


def identities(sql: Sql) -> list[IdentityRow]:
    return list(map(IdentityRow._make, sql.all(f"{_IDENTITIES} ORDER BY email")))


def identity_with_email(sql: Sql, email: str) -> IdentityRow | None:
    row = sql.one(f"{_IDENTITIES} WHERE email = ?", (email,))
    return IdentityRow._make(row) if row else None


def identity_of(sql: Sql, issuer: str, subject: str) -> IdentityRow | None:
    row = sql.one(f"{_IDENTITIES} WHERE issuer = ? AND subject = ?", (issuer, subject))
    return IdentityRow._make(row) if row else None


def put_identity(sql: Sql, identity: IdentityRow) -> None:
    sql.run(
        """INSERT INTO identities (email, user_name, issuer, subject) VALUES (?, ?, ?, ?) ON CONFLICT (email)
        DO UPDATE SET user_name = excluded.user_name, issuer = excluded.issuer, subject = excluded.subject""",
        identity,
    )


def remove_identity(sql: Sql, email: str) -> None:
    sql.run("DELETE FROM sign_ins WHERE email = ?", (email,))
    sql.run("DELETE FROM identities WHERE email = ?", (email,))


def with_hash(sql: Sql, hash: bytes) -> SignInRow | None:
    row = sql.one(f"SELECT {_SIGN_IN_COLUMNS} FROM sign_ins WHERE hash = ?", (hash,))
    return SignInRow._make(row) if row else None


def add(sql: Sql, hash: bytes, sign_in: SignInRow) -> None:
    sql.run(f"INSERT INTO sign_ins (hash, {_SIGN_IN_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", (hash, *sign_in))


def update(sql: Sql, hash: bytes, sign_in: SignInRow) -> None:
    """One that has been ended meanwhile stays ended."""
    statement = "UPDATE sign_ins SET expires_at = ?, renewing_until = ?, renewal = ? WHERE hash = ?"
    sql.run(statement, (sign_in.expires_at, sign_in.renewing_until, sign_in.renewal, hash))


def end(sql: Sql, id_or_email: str) -> list[SignInRow]:
    matching, values = "FROM sign_ins WHERE id = ? OR email = ?", (id_or_email, id_or_email)
    ended = list(map(SignInRow._make, sql.all(f"SELECT {_SIGN_IN_COLUMNS} {matching}", values)))
    sql.run(f"DELETE {matching}", values)
    return ended


def drop_expired(sql: Sql, before: int) -> None:
    sql.run("DELETE FROM sign_ins WHERE expires_at < ?", (before,))
