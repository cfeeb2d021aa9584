"""Who may do what with a project on a server."""

from collections.abc import Mapping
from typing import Protocol

from innernet_tui.model.access import Member, MemberList, Role


class Room(Protocol):
    def list(self, *, cursor: str | None = None, limit: int = 200) -> MemberList:
        """The people in the room, in name order."""

    def add(self, user: str, *, role: Role | None = None) -> Member:
        """Let someone in, or change their role. By default the first person is the owner and the others editors.

        Raises `Refused` if that would leave the room with no owner.
        """

    def remove(self, user: str) -> Member:
        """Take someone out of the room, unless they are its last owner."""


# A memory's parts: each one's protocol, and its attribute.
PARTS = {name: name.lower() for name in ("Pages", "Branches", "History", "Handoffs", "Captures", "Room")}

_VIEWERS_CALLS = {
    "": {"revision", "overview", "search", "context", "verify", "backup"},
    "pages": {"list", "read", "read_many", "versions"},
    "branches": {"list", "get", "diff", "compare"},
    "history": {"log", "commit", "patches", "blame", "ledger"},
    "handoffs": {"read", "get", "trail"},
    "captures": {"get", "list", "repo"},
    "room": {"list"},
}


def role_needed(part: str, call: str, options: Mapping[str, object]) -> Role:
    """For a call on a part of a memory, or on the memory itself (""). A call that is not listed counts as a write."""
    if call in _VIEWERS_CALLS.get(part, ()) or ((part, call) == ("history", "undo") and options.get("preview")):
        return "viewer"
    return "owner" if part == "room" else "editor"
