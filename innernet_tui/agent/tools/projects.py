"""Projects, their outline, their log and their handoffs."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from innernet_tui.agent.size_limits import ROWS, SHORT_TEXT
from innernet_tui.agent.tool import ToolCall
from innernet_tui.errors import NotFound
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff, Trail
from innernet_tui.model.log import Log, LogFilter
from innernet_tui.model.pages import Kind
from innernet_tui.model.projects import Project, ProjectList
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.tokens import clip

_NAMES = 100
_FEW = 10

ScopeName = Annotated[str, Field(description="Keeps parallel streams of work apart.")]

_TRAIL = 10


@quick_dataclass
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


def list_projects(call: ToolCall, cursor: str = "") -> ProjectList:
    """List the projects whose memory you can reach."""
    return call.backend.projects(cursor=cursor or None, limit=ROWS)


def load_project(
    call: ToolCall,
    branch: str = "",
    contains: str = "",
    cursor: str = "",
) -> ProjectOutline:
    """A project's outline: the names of its pages and nodes, its active branches and its handoff scopes."""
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
    branch: str = "",
    dimension_name: str = "",
    kind: Kind = "dimension",
    text: str = "",
    limit: Annotated[int, Field(ge=1, le=ROWS)] = 10,
    cursor: str = "",
) -> Log:
    """List commits, newest first: who changed the memory, when and why. Narrow it to one page, or to messages with a
    `text`."""
    where = LogFilter(page=dimension_name or None, kind=kind, text=text or None)
    found = call.memory.history.log(branch=branch or None, where=where, cursor=cursor or None, limit=limit)
    room = call.room // 2 // limit
    commits = (replace(one, message=clip(one.message, room), forks=one.forks[:_FEW]) for one in found.commits)
    return replace(found, commits=tuple(commits))


def handoff_write(call: ToolCall, content: str, scope: ScopeName = DEFAULT_SCOPE) -> Handoff:
    """Leave the next session what is done, what is next and what to watch for. Every handoff is kept."""
    return _clipped(call.memory.handoffs.write(content, scope=scope or DEFAULT_SCOPE, **call.origin), SHORT_TEXT)


def handoff_read(
    call: ToolCall, scope: ScopeName = DEFAULT_SCOPE, history: bool = False, cursor: str = ""
) -> Handoff | Trail:
    """Read the newest handoff or, with `history`, the trail. `behind` counts trunk's commits since."""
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
