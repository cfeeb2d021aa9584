"""Reading and writing pages and nodes."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from innernet_tui.agent.guarded_edits import (
    NOTHING,
    Dimensions,
    Nodes,
    Versions,
    explaining_stale,
    guarded_edits,
    plain_edits,
)
from innernet_tui.agent.size_limits import ROWS, PageText, page_text
from innernet_tui.agent.tool import BranchName, Cursor
from innernet_tui.agent.tool_call import ToolCall
from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound
from innernet_tui.model.pages import Edit, Kind, Saved

Message = Annotated[str, Field(description="Why you made this change. Later readers get it as the reason.")]


def get_dimension(
    call: ToolCall,
    dimension_name: Annotated[str, Field(description="A page's name or, with `kind` node, a node's id.")],
    branch: BranchName = "",
    kind: Kind = "dimension",
    at: Annotated[str, Field(description="A commit's hash, to read the page as it was then.")] = "",
    cursor: Cursor = "",
) -> PageText:
    """Read a whole page, with the `version` that replacing it needs. Its body is the present; the dated lines under
    `## history` are no longer true. A long page comes in parts, and its last part has the version."""
    page = call.memory.pages.read(dimension_name, kind=kind, branch=branch or None, at=at or None)
    text = page_text(page, cursor)
    if text.version and not at:
        call.remember_read(page, branch)
    return text


def save_context(
    call: ToolCall,
    dimensions: Dimensions = NOTHING,
    nodes: Nodes = NOTHING,
    versions: Versions = NOTHING,
    branch: BranchName = "",
    message: Message = "",
    name: Annotated[str, Field(description="Only to start a new project: its display name.")] = "",
) -> Saved:
    """Create or replace whole pages and nodes, in one commit. The one rule: a page's body states only the present.
    When a fact changes, replace it in the body and add `- YYYY-MM-DD — topic: was OLD → now NEW` at the top of the
    page's last section, `## history` (innernet_supersede does both). If you leave `## history` out, it is kept. To
    replace a page, on a branch too, read it with innernet_get_dimension and pass its version in `versions`; if it has
    moved, nothing is written and you get the current text and a merged proposal. Put undecided ideas on a `branch`."""
    edits = plain_edits(dimensions, nodes)
    if name and not branch and (started := _start_project(call, name, edits, message)):
        return started
    try:
        call.memory.revision()
    except NotFound as error:
        raise NotFound(f"{error} To start a new project, call again with its `name` too, and no `branch`.") from None
    if not edits:
        raise InvalidInput("There is nothing to save. Give `dimensions` or `nodes`.")
    edits = guarded_edits(call, edits, versions, branch)
    with explaining_stale(edits):
        saved = call.memory.pages.save(edits, branch=branch or None, message=message)
    return _remembered(call, saved, branch)


def supersede(
    call: ToolCall,
    dimension_name: str,
    old: Annotated[str, Field(description="Exact text that stands once in the page's body.")],
    new: Annotated[str, Field(description="What replaces it.")],
    topic: Annotated[str, Field(description="A word or two for the history line, such as 'pricing'.")] = "",
    branch: BranchName = "",
) -> Saved:
    """Change one fact: replace it in the page's body, which states the present, and record the old one as a dated
    line under `## history`. It touches nothing else, so it needs no read of the page and no version."""
    saved = call.memory.pages.supersede(dimension_name, old, new, topic=topic, branch=branch or None)
    # The caller may never have seen the rest of the page, so it gets no version to replace it with.
    return replace(saved, pages=())


def _start_project(call: ToolCall, name: str, edits: list[Edit], message: str) -> Saved | None:
    """Create the project with these pages. Returns None if it exists already."""
    if not call.named:
        raise InvalidInput(
            "`name` starts a new project, so it needs that project's `slug`. For any other, leave it out."
        )
    try:
        call.memory.revision()
    except NotFound:
        pass
    else:
        return None
    try:
        call.backend.create_project(call.named, name=name, edits=edits, message=message)
    except AlreadyExists:
        return None
    # Read as of the first commits, since another writer may already have moved on.
    total = call.memory.history.log(limit=1).total
    commit = call.memory.history.log(skip=max(total - 1 - bool(edits), 0), limit=1).commits[0].hash
    listed = call.memory.pages.list(at=commit, limit=ROWS)
    return _remembered(call, Saved(commit, listed.pages, added=listed.total), "")


def _remembered(call: ToolCall, saved: Saved, branch: str) -> Saved:
    for page in saved.pages:
        call.remember_saved(page, branch)
    return replace(saved, pages=saved.pages[:ROWS])
