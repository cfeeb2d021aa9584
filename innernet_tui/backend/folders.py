"""What a memory does for folders. It compares three ways and keeps what was sent; `folders/` touches the files."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.folders import FolderView, GitTip, PastCommit, RememberedFile, Sender, Sent, SentFile


class Folders(Protocol):
    @needs("viewer")
    def look(
        self,
        sender: Sender,
        *,
        branch: str | None = None,
        at: str | None = None,
        number: int = 0,
        waiting: Sequence[str] = (),
        known: str = "",
    ) -> FolderView:
        """The pages, and what the folder's record has missed.

        `number` is from the folder's last answer, `waiting` are its paths that wait, and `known` is a
        commit whose pages it needs no list of. A sync follows a merged branch `a` on to `a-2`, or to trunk.
        """

    @needs("viewer")
    def plan(self, sender: Sender, files: Sequence[SentFile], *, branch: str | None = None) -> Sent:
        """What `send` would do. Writes nothing."""

    @needs("editor")
    def send(self, sender: Sender, files: Sequence[SentFile], *, branch: str | None = None, message: str = "") -> Sent:
        """Land what the files changed since their bases, in one commit. What clashes waits on the folder's branch.

        A removed file and a new one that reads much the same are a move.
        """

    @needs("viewer")
    def imported(self, *, branch: str | None = None) -> tuple[RememberedFile, ...]:
        """For each page that an import brought, its file as it was last imported."""

    @needs("viewer")
    def git_tips(self, *, branch: str | None = None) -> tuple[GitTip, ...]:
        """The git commits that histories have been brought in up to, the latest first."""

    @needs("owner")
    def replay(self, sender: Sender, commits: Sequence[PastCommit], tip: GitTip, *, branch: str | None = None) -> int:
        """Add git's commits under their own authors and dates, and return how many changed a page.

        A change that clashes with the memory's own is left out: the import of the files that follows meets it again.
        """
