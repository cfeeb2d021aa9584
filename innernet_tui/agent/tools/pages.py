"""Reading and writing pages and nodes, and their links."""

from dataclasses import dataclass, fields, replace
from typing import Annotated

from pydantic import Field

from innernet_tui.agent.diff_parts import bounded_place
from innernet_tui.agent.guarded_edits import (
    NOTHING,
    AllowRemoval,
    Dimensions,
    Nodes,
    Versions,
    guarded_edits,
    plain_edits,
    saving,
)
from innernet_tui.agent.size_limits import ROWS, PageText, page_text
from innernet_tui.agent.tool import BranchName, Cursor, ToolCall
from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound, StaleWrite
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.links import Backlink, PageLink, PageLinks, TextPlace
from innernet_tui.model.pages import Edit, Kind, Page, Saved
from innernet_tui.text.decoding import normalise
from innernet_tui.text.fitting import fitting

_EDIT_ATTEMPTS = 8

Message = Annotated[str, Field(description="Why you made this change. Later readers get it as the reason.")]


@dataclass(frozen=True, slots=True)
class SaveReply(Saved):
    """`still_stated` are other places that have the value that was superseded."""

    still_stated: tuple[TextPlace, ...] = ()
    next_step: str | None = None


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
    text = page_text(page, cursor, room=call.room)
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
    type: Annotated[str, Field(description="Only to start a new project: what kind it is.")] = "",
    allow_removal: AllowRemoval = False,
) -> SaveReply:
    """Create or replace whole pages and nodes, in one commit. The one rule: a page's body states only the present.
    When a fact changes, replace it in the body and add `- YYYY-MM-DD — topic: was OLD → now NEW` at the top of the
    page's last section, `## history` (innernet_supersede does both). If you leave `## history` out, it is kept. To
    replace a page, on a branch too, read it with innernet_get_dimension and pass its version in `versions`; if it has
    moved, nothing is written and you get the current text and a merged proposal. Send every line: to change a part, use
    innernet_edit. Put undecided ideas on a `branch`."""
    edits = plain_edits(dimensions, nodes)
    if name and not branch and (started := _start_project(call, name, type, edits, message)):
        return started
    try:
        call.memory.revision()
    except NotFound as error:
        raise NotFound(f"{error} To start a new project, call again with its `name` too, and no `branch`.") from None
    if not edits:
        raise InvalidInput("There is nothing to save. Give `dimensions` or `nodes`.")
    edits = guarded_edits(call, edits, versions, branch, allow_removal=allow_removal)
    with saving(call, edits, branch):
        saved = call.memory.pages.save(edits, branch=branch or None, message=message)
    return _reply(saved)


def edit(
    call: ToolCall,
    dimension_name: str,
    old: Annotated[str, Field(description="Exact text that stands once in the page.")],
    new: Annotated[str, Field(description="What replaces it. To add text, repeat `old` with it; empty removes it.")],
    branch: BranchName = "",
    message: Message = "",
) -> SaveReply:
    """Change, add or remove part of a page without resending it. It touches nothing else, so it needs no version. When
    a fact changes, use innernet_supersede, which also records the old one."""
    old, new = (normalise(text, "The text", PAGE_BYTES) for text in (old, new))
    attempts_left = _EDIT_ATTEMPTS
    while True:
        page = call.memory.pages.read(dimension_name, branch=branch or None)
        change = Edit(page.name, _replaced_once(page, old, new), base=page.version)
        try:
            saved = call.memory.pages.save([change], branch=branch or None, message=message)
        except StaleWrite:  # someone wrote between the read and the save, and `old` may well still stand
            attempts_left -= 1
            if not attempts_left:
                raise
        else:
            # The caller may never have seen the rest of the page, so it gets no version to replace it with.
            return _reply(replace(saved, pages=()))


def supersede(
    call: ToolCall,
    dimension_name: str,
    old: Annotated[str, Field(description="Exact text that stands once in the page's body.")],
    new: Annotated[str, Field(description="What replaces it.")],
    topic: Annotated[str, Field(description="A word or two for the history line, such as 'pricing'.")] = "",
    branch: BranchName = "",
) -> SaveReply:
    """Change one fact: replace it in the page's body, which states the present, and record the old one as a dated
    line under `## history`. It touches nothing else, so it needs no read of the page and no version."""
    saved = call.memory.pages.supersede(dimension_name, old, new, topic=topic, branch=branch or None)
    places = call.memory.links.still_stated(old, new, branch=saved.branch or branch or None) if saved.commit else ()
    return _reply(replace(saved, pages=()), fitting([bounded_place(place) for place in places[:ROWS]], call.room // 2))


def _reply(saved: Saved, still_stated: tuple[TextPlace, ...] = ()) -> SaveReply:
    steps = []
    if saved.branch:
        steps.append(f"Trunk is protected, so this waits for a person's review on the branch {saved.branch!r}.")
    if saved.refused:
        steps.append("A reviewer refused some of this before: see `refused`. Take that out, or say what has changed.")
    if still_stated:
        steps.append("`still_stated` has the old value too. On other pages it is mostly another fact: leave those.")
    given = {field.name: getattr(saved, field.name) for field in fields(Saved)}
    given["pages"] = saved.pages[:ROWS]
    return SaveReply(**given, still_stated=still_stated, next_step=" ".join(steps) or None)


def _replaced_once(page: Page, old: str, new: str) -> str:
    if not old:
        raise InvalidInput("`old` is empty. To add text, quote the line before it as `old`, and repeat that in `new`.")
    at = page.content.find(old)
    if at < 0:
        raise NotFound(
            f"{page.name!r} does not have that text, so nothing was written. Read it with innernet_get_dimension, and "
            "quote it exactly, with its spaces and line ends."
        )
    if page.content.find(old, at + 1) >= 0:
        times = max(page.content.count(old), 2)  # `count` misses places that overlap
        raise InvalidInput(f"{page.name!r} has that text {times} times. Quote more around it, so that it is one.")
    return page.content[:at] + new + page.content[at + len(old) :]


def _start_project(call: ToolCall, name: str, type: str, edits: list[Edit], message: str) -> SaveReply | None:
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
        call.backend.create_project(call.named, name=name, type=type or "project", edits=edits, message=message)
    except AlreadyExists:
        return None
    # Read as of the first commits, since another writer may already have moved on.
    total = call.memory.history.log(limit=1).total
    commit = call.memory.history.log(skip=max(total - 1 - bool(edits), 0), limit=1).commits[0].hash
    listed = call.memory.pages.list(at=commit, limit=ROWS)
    return _reply(Saved(commit, listed.pages, added=listed.total))


@dataclass(frozen=True, slots=True)
class LinksPart(PageLinks):
    """The backlinks come first, and `next` goes on with whatever did not fit."""

    total_links: int
    total_backlinks: int
    next: str | None


def links(
    call: ToolCall, dimension_name: str, branch: BranchName = "", kind: Kind = "dimension", cursor: Cursor = ""
) -> LinksPart:
    """The pages that link to a page, and its own links with whether each still leads anywhere. Look before you remove
    a page or change a heading."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise InvalidInput("That is not a cursor of this list. Pass its `next` unchanged.")
    found = call.memory.links.of(dimension_name, kind=kind, branch=branch or None)
    rows: list[Backlink | PageLink] = [*found.backlinks, *found.links]
    start = int(cursor or 0)
    shown = fitting(rows[start : start + 2 * ROWS], call.room)
    end = start + len(shown)
    return LinksPart(
        tuple(row for row in shown if isinstance(row, PageLink)),
        tuple(row for row in shown if isinstance(row, Backlink)),
        len(found.links),
        len(found.backlinks),
        str(end) if end < len(rows) else None,
        **found.label,
    )
