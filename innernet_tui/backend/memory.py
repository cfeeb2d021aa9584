"""The two entry points: a backend holds projects, and each project is a memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from innernet_tui.backend.branches import Branches
from innernet_tui.backend.captures import Captures
from innernet_tui.backend.comments import Comments
from innernet_tui.backend.folders import Folders
from innernet_tui.backend.handoffs import Handoffs
from innernet_tui.backend.history import History
from innernet_tui.backend.inbox import Inbox
from innernet_tui.backend.links import Links
from innernet_tui.backend.pages import Pages
from innernet_tui.backend.reviews import Reviews
from innernet_tui.backend.roles import needs
from innernet_tui.backend.rooms import Room
from innernet_tui.model.actors import Actor
from innernet_tui.model.history import Verdict
from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import Edit
from innernet_tui.model.projects import DeletedProject, Project, ProjectList
from innernet_tui.model.search import Hits

if TYPE_CHECKING:
    from innernet_tui.model.context import Context
    from innernet_tui.model.redaction import Redaction


class Memory(Protocol):
    @property
    def slug(self) -> str: ...
    @property
    def pages(self) -> Pages: ...
    @property
    def branches(self) -> Branches: ...
    @property
    def history(self) -> History: ...
    @property
    def handoffs(self) -> Handoffs: ...
    @property
    def captures(self) -> Captures: ...
    @property
    def room(self) -> Room: ...

    @property
    def folders(self) -> Folders: ...

    @property
    def links(self) -> Links: ...

    @property
    def comments(self) -> Comments: ...

    @property
    def reviews(self) -> Reviews: ...

    @property
    def inbox(self) -> Inbox: ...

    @needs("viewer")
    def revision(self) -> str:
        """A token that changes with every write to this memory. Cheap enough to poll."""

    @needs("viewer")
    def overview(
        self, *, branch: str | None = None, limit: int = 50, git_branch: str = "", worktree: str = ""
    ) -> Overview:
        """Active branches, the pages and log of `branch`, and the handoffs of every scope: `limit` rows of each."""

    @needs("viewer")
    def search(self, query: str, *, branch: str | None = None, cursor: str | None = None, limit: int = 20) -> Hits:
        """Rank a chain's sections and nodes, the commits and the handoffs that hold every word. Any query is valid."""

    @needs("viewer")
    def context(
        self,
        intent: str,
        *,
        budget: int = 2000,
        known: Sequence[str] = (),
        branch: str | None = None,
        git_branch: str = "",
        worktree: str = "",
    ) -> "Context":
        """A chain's current picture for an intent, within `budget` tokens, leaving out what is `known`.

        Its handoff is the one left at `git_branch` and `worktree`, or else the newest.
        Here and in `search`, a held writer's trunk has their waiting changes on top, labelled as unreviewed.
        """

    @needs("viewer")
    def verify(self) -> Verdict:
        """Recheck every hash and index."""

    @needs("viewer")
    def backup(self) -> Iterator[bytes]:
        """Stream the whole memory as of one moment, in the format that `docs/storage.md` describes."""

    @needs("owner")
    def redact(self, text: str, *, dry_run: bool = False) -> "Redaction":
        """Replace `text` in all of the history, which changes hashes. A dry run only says where it is."""

    @needs("owner")
    def delete(self) -> DeletedProject:
        """Remove the project with its history and its room, for good. A copy from before an upgrade goes too."""


class Backend(Protocol):
    @property
    def location(self) -> str:
        """The store's path or the server's URL, with no secret in it."""

    @property
    def is_local(self) -> bool:
        """Whether reads answer at once. If not, a screen must wait for them off its own thread."""

    def acting_as(self, actor: Actor) -> "Backend":
        """The same backend and connections, writing as `actor`."""

    def projects(self, *, cursor: str | None = None, limit: int = 200) -> ProjectList:
        """List projects in slug order."""

    def create_project(
        self,
        slug: str,
        *,
        name: str = "",
        type: str = "project",
        tagline: str = "",
        edits: Sequence[Edit] = (),
        message: str = "",
    ) -> Project:
        """Make a project with its genesis commit and, if there are `edits`, one save of them."""

    def memory(self, slug: str) -> Memory:
        """A handle, made without I/O. If there is no such project, its calls raise `NotFound`."""

    def restore(self, backup: Iterable[bytes], *, slug: str | None = None) -> Project:
        """Bring a backup back with the same hashes, under its own slug or `slug`, never over an existing project."""

    def close(self) -> None: ...
