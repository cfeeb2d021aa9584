"""Projects, their outline, their log and their handoffs."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from innernet_tui.agent.size_limits import ROWS, SHORT_TEXT
from innernet_tui.agent.tool import BranchName, Cursor, ToolCall
from innernet_tui.errors import NotFound
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff, Trail
from innernet_tui.model.log import Log, LogFilter
from innernet_tui.model.pages import Kind
from innernet_tui.model.projects import Project, ProjectList
from innernet_tui.text.tokens import clip

_NAMES = 100
_FEW = 10

ScopeName = Annotated[str, Field(description="Keeps parallel streams of work apart.")]

_TRAIL = 10


@dataclass(frozen=True, slots=True)
class ProjectOutline(Attributed):
    """`next` goes on with the names. There are no versions here: an agent must read a page before it replaces it."""

    project: Project
    dimensions: tuple[str, ...]
    nodes: tuple[str, ...]
    total: int
    next: str | None
    active_branches: tuple[str, ...]
    handoff_scopes: tuple[str, ...]
    pending_captures: int
    repo: RepoLine | None


def list_projects(call: ToolCall, cursor: Cursor = "") -> ProjectList:
    """List the projects whose memory you can reach."""
    return call.backend.projects(cursor=cursor or None, limit=ROWS)


def load_project(
    call: ToolCall,
    branch: BranchName = "",
    contains: Annotated[str, Field(description="List only names that have this text.")] = "",
    cursor: Cursor = "",
) -> ProjectOutline:
    """A short outline of a project: the names of its pages (dimensions) and nodes, its newest active branches and its
    handoff scopes. For what the pages say, call innernet_context."""
    overview = call.memory.overview(limit=_FEW)
    listed = call.memory.pages.list(branch=branch or None, contains=contains, cursor=cursor or None, limit=_NAMES)
    repo = overview.repo and replace(overview.repo, subject=clip(overview.repo.subject, SHORT_TEXT))
    return ProjectOutline(
        overview.project,
        tuple(page.name for page in listed.pages if page.kind == "dimension"),
        tuple(page.name for page in listed.pages if page.kind == "node"),
        listed.total,
        listed.next,
        tuple(branch.name for branch in overview.branches.branches),
        tuple(scope.name for scope in overview.scopes[:_FEW]),
        overview.pending,
        repo,
        **listed.label,
    )


def log(
    call: ToolCall,
    branch: BranchName = "",
    dimension_name: Annotated[str, Field(description="Only commits that changed this page.")] = "",
    kind: Kind = "dimension",
    text: Annotated[str, Field(description="Only commits whose message has this text.")] = "",
    limit: Annotated[int, Field(ge=1, le=ROWS)] = 10,
    cursor: Cursor = "",
) -> Log:
    """List commits, newest first: who changed the memory, when and why. `fetch` "commit:HASH" for what one changed."""
    where = LogFilter(page=dimension_name or None, kind=kind, text=text or None)
    found = call.memory.history.log(branch=branch or None, where=where, cursor=cursor or None, limit=limit)
    room = call.room // 2 // limit
    commits = (replace(one, message=clip(one.message, room), forks=one.forks[:_FEW]) for one in found.commits)
    return replace(found, commits=tuple(commits))


def handoff_write(call: ToolCall, content: str, scope: ScopeName = DEFAULT_SCOPE) -> Handoff:
    """Leave "where I left off" for the next session: what is done, what is next, what to watch for. Write one at the
    end of your work. Every handoff is kept."""
    return _clipped(call.memory.handoffs.write(content, scope=scope or DEFAULT_SCOPE), SHORT_TEXT)


def handoff_read(
    call: ToolCall, scope: ScopeName = DEFAULT_SCOPE, history: bool = False, cursor: Cursor = ""
) -> Handoff | Trail:
    """Read the newest handoff or, with `history`, the trail, newest first. `behind` counts trunk's commits since. If
    one ends in […], `fetch` "handoff:NUMBER" for all of it. Before the first handoff, the trail is empty."""
    handoffs, scope = call.memory.handoffs, scope or DEFAULT_SCOPE
    if not history:
        try:
            return _clipped(handoffs.read(scope=scope), call.room)
        except NotFound:
            if call.memory.overview(limit=1).scopes:  # the error names the scopes that have one
                raise
            return Trail((), None, 0)
    trail = handoffs.trail(scope=scope, cursor=cursor or None, limit=_TRAIL)
    return replace(trail, handoffs=tuple(_clipped(handoff, call.room // _TRAIL) for handoff in trail.handoffs))


def _clipped(handoff: Handoff, room: int) -> Handoff:
    return replace(handoff, content=clip(handoff.content, room))
