"""Who gets into a server: keys, and each project's room."""

from typing import Literal

from innernet_tui.model.value import value

Role = Literal["owner", "editor", "viewer"]

KEY_PREFIX = "innernet_"


@value
class Key:
    """What is known about a key. The key itself is shown once and never stored."""

    id: str
    user: str
    created_at: str
    revoked_at: str | None


@value
class Member:
    user: str
    role: Role


@value
class MemberList:
    members: tuple[Member, ...]
    next: str | None
    total: int
