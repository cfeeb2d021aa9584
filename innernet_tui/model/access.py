"""Who gets into a server: keys, and each project's room."""

from typing import Literal

from innernet_tui.model.quick_dataclass import quick_dataclass

Role = Literal["owner", "editor", "contributor", "viewer"]

KEY_PREFIX = "innernet_"
SIGN_IN_PREFIX = KEY_PREFIX + "signin"  # a key goes on with hex digits


@quick_dataclass
class Key:
    """What is known about a key. The key itself is shown once and never stored."""

    id: str
    user: str
    created_at: str
    revoked_at: str | None
    expires_at: str | None = None


@quick_dataclass
class Member:
    user: str
    role: Role


@quick_dataclass
class MemberList:
    members: tuple[Member, ...]
    next: str | None
    total: int


@quick_dataclass
class RoleChange:
    """`author` gave `user` this role, or with None took them out of the room."""

    user: str
    role: Role | None
    author: str
    created_at: str


@quick_dataclass
class RoleChangeList:
    changes: tuple[RoleChange, ...]
    next: str | None
    total: int
