"""What a memory does for folders. It compares three ways and keeps what was sent; `folders/` touches the files."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.folders import FolderView, PlannedWrite, RememberedFile, Sender, Sent, SentFile
from innernet_tui.model.git import GitSource, Lacking, MadeCommit, PublishedCommit, Reading, Taken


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
    def sources(self) -> tuple[GitSource, ...]:
        """The git branches that the memory follows."""

    @needs("editor")
    def take(
        self,
        sender: Sender,
        source: GitSource,
        commits: Sequence[PublishedCommit],
        *,
        after: str = "",
        reading: Reading = "commits",
        own: Sequence[SentFile] = (),
    ) -> Taken:
        """Land what git has published since the tip `after`, and keep `source`. Raises `Moved` if the tip is another.

        Each commit keeps its author, date and message. Only an owner writes under other names: for an editor it reads
        "Robin, via dana". What clashes waits on one branch. `own` are the caller's files that git has changed, so
        that an edit which it sent earlier and has since replaced is no clash. A source of guides that is given
        with no tip is followed no more.
        """

    @needs("viewer")
    def withheld(self, sender: Sender, writes: Sequence[PlannedWrite]) -> tuple[str, ...]:
        """The paths that a checkout must leave alone: git will bring their text, or must never have it."""

    @needs("editor")
    def set_committing(self, sender: Sender, *, on: bool) -> None:
        """Say that this checkout commits the memory's changes, or that none does. While any does, none gets text."""

    @needs("viewer")
    def lacking(self, sender: Sender, *, shas: Sequence[str] = (), paths: Sequence[str] = ()) -> Lacking:
        """What is to be committed. `shas` are on the caller's git branch already, and have changed `paths`."""

    @needs("editor")
    def remember_commits(self, made: Sequence[MadeCommit]) -> None:
        """Keep these git commits' hashes as names for the commits that they were made from."""
