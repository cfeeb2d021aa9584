"""What others changed on trunk since the caller last caught up."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.inbox import InboxList, InboxPatch
from innernet_tui.model.pages import Ref, Saved


class Inbox(Protocol):
    @needs("viewer")
    def list(self, *, cursor: str | None = None, limit: int = 200) -> InboxList:
        """For someone who has never caught up, it covers trunk's last 1,000 commits.

        What an agent or a fold wrote is always someone else's, also where it bears the caller's name.
        """

    @needs("viewer")
    def compare(self, refs: Sequence[Ref]) -> tuple[InboxPatch, ...]:
        """The texts of some of the changes. Pages that are no longer in the inbox are left out."""

    @needs("editor")
    def take_back(self, *, pages: Sequence[Ref] = (), author: str | None = None, head: str | None = None) -> Saved:
        """Reverse, in one commit, others' changes to these pages, or one author's. Everyone else's edits stay.

        Raises `Refused` if those edits overlap, and `Moved` if others changed one of the pages after commit `head`.
        """

    @needs("viewer")
    def catch_up(self, head: str | None = None, *, handoff: int | None = None) -> str:
        """Mark trunk as seen up to the commit `head`, and handoffs up to that number. Returns the commit.

        Each is by default the newest.
        """
