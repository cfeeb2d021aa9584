"""Who gets into a server: keys, rooms and the people who sign in. Also the receipts of recent writes."""

from typing import Literal, NamedTuple

from innernet_tui.engine.store.database import Sql, count
from innernet_tui.engine.store.projects import ProjectRow, Tx
from innernet_tui.engine.store.side_tables import SideTable
from innernet_tui.model.access import Member, Role

KeyRow = tuple[str, str, int, int | None, int | None]
_KEY_COLUMNS = "id, user_name, created_at, revoked_at, expires_at"
_ROOMS = "members m JOIN projects p ON p.id = m.project_id WHERE m.user_key = ?"


def add_key(sql: Sql, hash: bytes, key: KeyRow) -> None:
    sql.run(f"INSERT INTO access_keys (hash, {_KEY_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", (hash, *key))


def key_with_hash(sql: Sql, hash: bytes) -> KeyRow | None:
    return sql.one(f"SELECT {_KEY_COLUMNS} FROM access_keys WHERE hash = ?", (hash,))


def keys(sql: Sql) -> list[KeyRow]:
    return sql.all(f"SELECT {_KEY_COLUMNS} FROM access_keys ORDER BY created_at, id")


def revoke_key(sql: Sql, id: str, time: int) -> KeyRow | None:
    sql.run("UPDATE access_keys SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL", (time, id))
    return sql.one(f"SELECT {_KEY_COLUMNS} FROM access_keys WHERE id = ?", (id,))


def role_in(sql: Sql, slug: str, user_key: str) -> Role | None:
    row = sql.one(f"SELECT m.role FROM {_ROOMS} AND p.slug = ?", (user_key, slug))
    role: Role | None = row[0] if row else None
    return role


def projects_of(sql: Sql, user_key: str, after: str, limit: int) -> list[ProjectRow]:
    return sql.all(
        f"SELECT p.slug, p.name, p.type, p.tagline, p.created_at FROM {_ROOMS} AND p.slug > ? ORDER BY p.slug LIMIT ?",
        (user_key, after, limit),
    )


def total_projects_of(sql: Sql, user_key: str) -> int:
    return count(sql, "SELECT COUNT(*) FROM members WHERE user_key = ?", (user_key,))


def member(tx: Tx, user_key: str) -> Member | None:
    row = tx.sql.one(
        "SELECT user_name, role FROM members WHERE project_id = ? AND user_key = ?", (tx.project, user_key)
    )
    return Member(*row) if row else None


def members(tx: Tx, after: str, limit: int) -> list[Member]:
    rows = tx.sql.all(
        "SELECT user_name, role FROM members WHERE project_id = ? AND user_key > ? ORDER BY user_key LIMIT ?",
        (tx.project, after, limit),
    )
    return [Member(*row) for row in rows]


def total_members(tx: Tx) -> int:
    return count(tx.sql, "SELECT COUNT(*) FROM members WHERE project_id = ?", (tx.project,))


def total_owners(tx: Tx) -> int:
    return count(tx.sql, "SELECT COUNT(*) FROM members WHERE project_id = ? AND role = 'owner'", (tx.project,))


def put_member(tx: Tx, user_key: str, member: Member) -> None:
    tx.sql.run(
        """INSERT INTO members (project_id, user_key, user_name, role) VALUES (?, ?, ?, ?)
        ON CONFLICT (project_id, user_key) DO UPDATE SET role = excluded.role""",
        (tx.project, user_key, member.user, member.role),
    )


def remove_member(tx: Tx, user_key: str) -> None:
    tx.sql.run("DELETE FROM members WHERE project_id = ? AND user_key = ?", (tx.project, user_key))


class RoleChangeRow(NamedTuple):
    number: int
    user_name: str
    role: Literal[Role, ""]
    author: str
    created_at: int


ROLE_CHANGES = SideTable("role_changes", RoleChangeRow, key=("number",), moves_revision=False)


def role_changes(tx: Tx, newest: int, limit: int) -> list[RoleChangeRow]:
    rows = tx.sql.all(
        f"""SELECT {ROLE_CHANGES.columns} FROM role_changes WHERE project_id = ? AND number <= ?
        ORDER BY number DESC LIMIT ?""",
        (tx.project, newest, limit),
    )
    return list(map(RoleChangeRow._make, rows))


def total_role_changes(tx: Tx) -> int:
    """They are numbered from 1."""
    return count(tx.sql, "SELECT COALESCE(MAX(number), 0) FROM role_changes WHERE project_id = ?", (tx.project,))


def receipt(sql: Sql, token: bytes) -> tuple[bytes, bytes] | None:
    """The request's digest, and its reply."""
    return sql.one("SELECT request, reply FROM receipts WHERE token = ?", (token,))


def add_receipt(sql: Sql, token: bytes, request: bytes, time: int, reply: bytes, slug: str) -> None:
    sql.run(
        "INSERT INTO receipts (token, request, created_at, reply, slug) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        (token, request, time, reply, slug),
    )


def empty_receipts(sql: Sql, slug: str) -> None:
    """Of each write that may have been to this project, keep only that it was applied."""
    sql.run("UPDATE receipts SET request = ?, reply = ?, slug = '' WHERE slug IN (?, '')", (b"", b"", slug))


def drop_receipts(sql: Sql, before: int, most: int) -> None:
    sql.run(
        "DELETE FROM receipts WHERE id IN (SELECT id FROM receipts WHERE created_at < ? ORDER BY created_at LIMIT ?)",
        (before, most),
    )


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


def sign_in_with_hash(sql: Sql, hash: bytes) -> SignInRow | None:
    row = sql.one(f"SELECT {_SIGN_IN_COLUMNS} FROM sign_ins WHERE hash = ?", (hash,))
    return SignInRow._make(row) if row else None


def add_sign_in(sql: Sql, hash: bytes, sign_in: SignInRow) -> None:
    sql.run(f"INSERT INTO sign_ins (hash, {_SIGN_IN_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", (hash, *sign_in))


def update_sign_in(sql: Sql, hash: bytes, sign_in: SignInRow) -> None:
    """One that has been ended meanwhile stays ended."""
    statement = "UPDATE sign_ins SET expires_at = ?, renewing_until = ?, renewal = ? WHERE hash = ?"
    sql.run(statement, (sign_in.expires_at, sign_in.renewing_until, sign_in.renewal, hash))


def end_sign_ins(sql: Sql, id_or_email: str) -> list[SignInRow]:
    matching, values = "FROM sign_ins WHERE id = ? OR email = ?", (id_or_email, id_or_email)
    ended = list(map(SignInRow._make, sql.all(f"SELECT {_SIGN_IN_COLUMNS} {matching}", values)))
    sql.run(f"DELETE {matching}", values)
    return ended


def drop_expired_sign_ins(sql: Sql, before: int) -> None:
    sql.run("DELETE FROM sign_ins WHERE expires_at < ?", (before,))
