"""The home screen's one call."""

from innernet_tui.model.access import Role
from innernet_tui.model.branches import BranchList
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.handoffs import Handoff, HandoffScope, Trail
from innernet_tui.model.log import Log
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import PageList
from innernet_tui.model.projects import Project
from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
class PinnedPage:
    """`body` is None if a briefing has no room for all of it."""

    name: str
    body: str | None


@quick_dataclass
class Overview:
    """The first rows of every list, all from one moment, which `revision` names.

    `since_handoff` has the first pages that changed on trunk since the newest handoff or, if there are
    `own_handoffs`, since the first of those. They were left on the caller's git branch or in their worktree.
    `pending` counts the captures that await a fold. `role` is the caller's on a server; a local store has none.
    If the newest handoff is unreviewed, `trusted_handoff` is the newest that is not.
    `pinned` is trunk's, smallest first.
    """

    project: Project
    revision: str
    branches: BranchList
    pages: PageList
    log: Log
    trail: Trail
    scopes: tuple[HandoffScope, ...]
    since_handoff: tuple[Change, ...]
    changed_since_handoff: int
    repo: RepoLine | None = None
    pending: int = 0
    role: Role | None = None
    protected: bool = False
    trusted_handoff: Handoff | None = None
    own_handoffs: tuple[Handoff, ...] = ()
    pinned: tuple[PinnedPage, ...] = ()

    @property
    def why_held(self) -> str | None:
        """Why this caller's agents must wait for review, if they must."""
        if self.role == "contributor":
            return "Your role is contributor"
        return "Trunk is protected" if self.protected else None

    @property
    def pinned_without_room(self) -> list[str]:
        return [page.name for page in self.pinned if page.body is None]
