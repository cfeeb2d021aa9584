"""What one person has read of a branch. Nobody else sees their marks, and marks do not change the revision."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.branches import Resolution
from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import AcceptedPage, ReadPage, Review, Unseen


class Reviews(Protocol):
    @needs("viewer")
    def get(self, branch: str) -> Review:
        """The branch's diff, the caller's mark on each change, and the threads."""

    @needs("viewer")
    def mark(self, branch: str, read: Sequence[ReadPage] = (), unread: Sequence[Ref] = ()) -> int:
        """Record the versions that the caller has read, and forget others. Returns how many marks were written."""

    @needs("viewer")
    def since_read(self, branch: str, refs: Sequence[Ref]) -> tuple[Patch, ...]:
        """For those of the pages that changed since the caller read them: as it was read, and as it is now."""

    @needs("viewer")
    def look(self, branch: str, head: str, shown: Sequence[Ref] = (), *, whole: bool = True) -> None:
        """Record that the caller saw the branch at `head`: these pages' texts and, if `whole`, the list of changes."""

    @needs("viewer")
    def unseen(self, branch: str) -> Unseen:
        """What to tell the caller before they merge."""

    @needs("editor")
    def accept(self, branch: str, resolution: Resolution) -> AcceptedPage:
        """Resolve one conflict as `Branches.resolve` does, and mark the result as read."""
