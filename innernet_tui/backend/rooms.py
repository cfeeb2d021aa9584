"""Who may do what with a project on a server."""

from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.access import Member, MemberList, Role, RoleChangeList


class Room(Protocol):
    @needs("viewer")
    def list(self, *, cursor: str | None = None, limit: int = 200) -> MemberList:
        """The people in the room, in name order."""

    @needs("viewer")
    def log(self, *, cursor: str | None = None, limit: int = 200) -> RoleChangeList:
        """Who gave whom which role, newest first."""

    @needs("owner")
    def add(self, user: str, *, role: Role | None = None) -> Member:
        """Let someone in, or change their role. By default the first person is the owner and the others editors.

        Whoever lets the first person in, which is done on the store itself, becomes an owner too.
        Raises `Refused` if that would leave the room with no owner.
        """

    @needs("owner")
    def remove(self, user: str) -> Member:
        """Take someone out of the room, unless they are its last owner."""
