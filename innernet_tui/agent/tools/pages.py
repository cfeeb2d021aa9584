"""Reading and writing pages and nodes, and their links."""

from dataclasses import fields, replace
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
from innernet_tui.agent.text_edits import TextNotFound, appended, replaced_once
from innernet_tui.agent.tool import ToolCall
from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound, StaleWrite
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.links import Backlink, PageLink, PageLinks, TextPlace
from innernet_tui.model.pages import Edit, Kind, Saved
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text import ledger
from innernet_tui.text.decoding import normalise
from innernet_tui.text.fitting import fitting
from innernet_tui.text.plurals import count

_EDIT_ATTEMPTS = 8


@quick_dataclass
class SaveReply(Saved):
    """`still_stated` are other places that have the value that was superseded."""

    still_stated: tuple[TextPlace, ...] = ()
    next_step: str | None = None


def get_dimension(
    call: ToolCall,
    dimension_name: str,
    branch: str = "",
    kind: Kind = "dimension",
    at: Annotated[str, Field(description="A commit's hash.")] = "",
    cursor: str = "",
) -> PageText:
    """Read a whole page, or a node by its id, with the `version` that replacing it needs. A long one comes in parts,
    and the last has the version."""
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
    branch: str = "",
    message: str = "",
    name: Annotated[str, Field(description="Only to start a new project.")] = "",
    type: Annotated[str, Field(description="A new project's kind.")] = "",
    allow_removal: AllowRemoval = False,
) -> SaveReply:
    """Create or replace whole pages and nodes, in one commit. Read a page first, pass its version, and send every line;
    to change a part, use innernet_edit. A body states the present, and the past goes under `## history`, which is kept
    if you leave it out."""
    edits = plain_edits(dimensions, nodes)
    if name and not branch and (started := _start_project(call, name, type, edits, message)):
        return started
    try:
        call.memory.revision()
    except NotFound as error:
        raise NotFound(f"{error} To start a new project, call again with its `name` too, and no `branch`.") from None
    if not edits:
        raise InvalidInput("There is nothing to save. Give `dimensions` or `nodes`.")
    edits, note = guarded_edits(call, edits, versions, branch, allow_removal=allow_removal)
    with saving(call, edits, branch):
        saved = call.memory.pages.save(edits, branch=branch or None, message=message)
    return _reply(call, saved, note)


def edit(
    call: ToolCall,
    dimension_name: str,
    new: str,
    old: str = "",
    branch: str = "",
    message: str = "",
) -> SaveReply:
    """Replace `old`, exact text that stands once in a page, by `new`. With no `old`, append `new` to the body. It needs
    no version. For a changed fact, use innernet_supersede."""
    old, new = (normalise(text, "The text", PAGE_BYTES) for text in (old, new))
    attempts_left = _EDIT_ATTEMPTS
    while True:
        page = call.memory.pages.read(dimension_name, branch=branch or None)
        change = Edit(page.name, replaced_once(page, old, new) if old else appended(page, new), base=page.version)
        try:
            saved = call.memory.pages.save([change], branch=branch or None, message=message)
        except StaleWrite:  # someone wrote between the read and the save, and `old` may well still stand
            attempts_left -= 1
            if not attempts_left:
                raise
        else:
            # The caller may never have seen the rest of the page, so it gets no version to replace it with.
            return _reply(call, replace(saved, pages=()))


def supersede(
    call: ToolCall,
    dimension_name: str,
    old: str,
    new: str,
    topic: Annotated[str, Field(description="A word or two for the dated line.")] = "",
    branch: str = "",
    message: Annotated[str, Field(description="Why it changed.")] = "",
) -> SaveReply:
    """Change one fact: replace `old`, exact text that stands once in the page's body, by `new`, and record it as a
    dated line under `## history`. It needs no version."""
    page = call.memory.pages.read(dimension_name, branch=branch or None)
    body = ledger.body(page.content)
    if old.strip() and old not in body:
        raise TextNotFound(replace(page, content=body), old)
    saved = call.memory.pages.supersede(dimension_name, old, new, topic=topic, branch=branch or None, message=message)
    added = "a dated line to the ledger" if ledger.entries(page.content) else "a ledger with one dated line"
    note = f"Added {added}, under `## history` at the page's end." if saved.commit else None
    places = call.memory.links.still_stated(old, new, branch=saved.branch or branch or None) if saved.commit else ()
    shown = fitting([bounded_place(place) for place in places[:ROWS]], call.room // 2)
    return _reply(call, replace(saved, pages=()), note, shown)


def _reply(
    call: ToolCall, saved: Saved, note: str | None = None, still_stated: tuple[TextPlace, ...] = ()
) -> SaveReply:
    steps = [note] if note else []
    if saved.branch:
        cause = call.memory.overview(limit=1).why_held or "Trunk was protected"
        steps.append(f"{cause}, so this waits for a person's review on the branch {saved.branch!r}.")
    if saved.refused:
        steps.append("A reviewer refused some of this before: see `refused`. Take that out, or say what has changed.")
    if still_stated:
        steps.append("`still_stated` has the old value too. On other pages it is mostly another fact: leave those.")
    given = {field.name: getattr(saved, field.name) for field in fields(Saved)}
    given["pages"] = saved.pages[:ROWS]
    return SaveReply(**given, still_stated=still_stated, next_step=" ".join(steps) or None)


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
    return _reply(call, Saved(commit, listed.pages, added=listed.total))


@quick_dataclass
class LinksPart(PageLinks):
    """The backlinks come first, and `next` goes on with whatever did not fit."""

    total_links: int
    total_backlinks: int
    next: str | None


def links(
    call: ToolCall, dimension_name: str, branch: str = "", kind: Kind = "dimension", cursor: str = ""
) -> LinksPart:
    """A page's backlinks, and its own links with whether each is dead. Look before you remove a page or change a
    heading."""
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


def rename(call: ToolCall, dimension_name: str, new_name: str, branch: str = "") -> SaveReply:
    """Rename a page, or a folder (`ops/`). Its links, its history and others' edits follow, as they would not after a
    removal and a new page."""
    saved = call.memory.pages.rename(dimension_name, new_name, branch=branch or None)
    steps = []
    if saved.commit:
        relinked = max(saved.modified - len(saved.pages), 0)
        steps.append(f"Moved {count(len(saved.pages), 'page')}, and rewrote links on {count(relinked, 'other')}.")
    steps += saved.refused
    if saved.branch:
        steps.append(f"This waits for a person's review on the branch {saved.branch!r}.")
    # The caller may never have read these pages, so it gets no version to replace them with.
    return SaveReply(saved.commit, (), modified=saved.modified, branch=saved.branch, next_step=" ".join(steps) or None)
