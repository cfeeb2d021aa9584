"""Who gets into a server: keys, and each project's room."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["owner", "editor", "contributor", "viewer"]

KEY_PREFIX = "innernet_"
SIGN_IN_PREFIX = KEY_PREFIX + "signin"  # a key goes on with hex digits


@dataclass(frozen=True, slots=True)
class Key:
    """What is known about a key. The key itself is shown once and never stored."""

    id: str
    user: str
    created_at: str
    revoked_at: str | None
    expires_at: str | None = None


@dataclass(frozen=True, slots=True)
class Member:
    user: str
    role: Role


@dataclass(frozen=True, slots=True)
class MemberList:
    members: tuple[Member, ...]
    next: str | None
    total: int


@dataclass(frozen=True, slots=True)
class RoleChange:
    """`author` gave `user` this role, or with None took them out of the room."""

    user: str
    role: Role | None
    author: str
    created_at: str


@dataclass(frozen=True, slots=True)
class RoleChangeList:
    changes: tuple[RoleChange, ...]
    next: str | None
    total: int
