"""Forking, reviewing, commenting and merging."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field

from innernet_tui.agent.cut_pages import refuse_if_cut, with_ledger
from innernet_tui.agent.diff_parts import DiffPart, ReviewPart, diff_part, review_part, side_edits
from innernet_tui.agent.guarded_edits import AllowRemoval, conflict_version
from innernet_tui.agent.size_limits import LONG_ROWS, SHORT_TEXT, PageText, bounded_proposal, page_text
from innernet_tui.agent.tool import Cursor, ToolCall
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.branches import Branch, BranchList, Resolution
from innernet_tui.model.comments import Thread
from innernet_tui.model.limits import LIST_ROWS, PAGE_BYTES
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Kind, Proposal, Ref
from innernet_tui.text.decoding import normalise
from innernet_tui.text.fitting import fitting, shortened_thread
from innernet_tui.text.tokens import clip, size

Name = Annotated[str, Field(description="The branch's name.")]

_SETTLE = "Settle each conflict: read it with innernet_branch_compare, call innernet_branch_resolve, then merge again."


@dataclass(frozen=True, slots=True)
class ComparedSides(Attributed):
    """A side is None where the page does not exist. `base` is the fork point.

    If a text is too long to send whole, the edits say what each side changed since then.
    """

    change: Change
    trunk: PageText | None
    base: PageText | None
    branch: PageText | None
    proposal: Proposal | None
    trunk_edits: str | None = None
    branch_edits: str | None = None


@dataclass(frozen=True, slots=True)
class ResolveReply:
    commit: str
    diff: DiffPart


@dataclass(frozen=True, slots=True)
class UpdateReply:
    """`pages` are the first of those that came in. `commit` is None if the branch was up to date."""

    commit: str | None
    pages: tuple[Change, ...]
    diff: DiffPart


@dataclass(frozen=True, slots=True)
class MergeReply:
    merged: bool
    commit: str | None
    diff: DiffPart
    next_step: str | None


def branch_list(
    call: ToolCall, status: Literal["active", "parked", "merged", "all"] = "active", cursor: Cursor = ""
) -> BranchList:
    """List branches, newest first, with how many pages each adds, modifies and removes, and its conflicts."""
    found = call.memory.branches.list(
        status=None if status == "all" else status, cursor=cursor or None, limit=LONG_ROWS
    )
    return replace(found, branches=tuple(map(_brief, found.branches)))


def new(
    call: ToolCall,
    name: Annotated[str, Field(description="A slug, such as 'usage-pricing'.")],
    summary: Annotated[str, Field(description="What the branch tries, for its reviewer.")] = "",
) -> Branch:
    """Fork the memory, to try a direction while trunk stays the one present truth. Write to the branch by passing
    `branch` to innernet_save_context. A person can then review it."""
    return _brief(call.memory.branches.fork(name, summary=summary))


def diff(call: ToolCall, name: Name, cursor: Cursor = "") -> ReviewPart:
    """Name the pages that a branch added, modified and removed, and its conflicts: pages that trunk changed too.
    `edits` shows what changed, and innernet_branch_compare gives whole texts. `threads` are reviewers' open comments,
    to answer with innernet_comment, and `warnings` say what a merge would break, such as a link."""
    return review_part(call, name, cursor)


def update(call: ToolCall, name: Name) -> UpdateReply:
    """Bring trunk's changes into a branch, so that you work on today's pages. A page that both changed stays a
    conflict, for innernet_branch_resolve."""
    done = call.memory.branches.update(name)
    return UpdateReply(done.commit, fitting(done.pages, call.room // 3), diff_part(call, name, done.diff))


def compare(call: ToolCall, name: Name, dimension_name: str, kind: Kind = "dimension") -> ComparedSides:
    """One change of a branch: the page on trunk, at the fork point (`base`) and on the branch. A conflict comes with
    a merged `proposal`, whose content is null if the sides clash, and with the `change.version` to resolve it by."""
    found = call.memory.branches.compare(name, [Ref(dimension_name, kind)], proposals=True)
    if not found:
        raise NotFound(f"The branch has no change to {dimension_name[:200]!r}. innernet_branch_diff lists its changes.")
    room, sides = call.room // 4, found[0]
    call.forget_conflict(sides.change, name)
    call.remember_conflicts([sides.change], name)
    pages = sides.trunk, sides.base, sides.branch
    edits: list[str] = []
    if any(page and size(page.content) > room for page in pages):
        edits = [clip(side_edits(sides.change, sides.base, side), room) for side in (sides.trunk, sides.branch)]
    trunk, base, branch = (page_text(page, room=room // 3 if edits else room) if page else None for page in pages)
    proposal = sides.proposal and bounded_proposal(sides.proposal, room)
    return ComparedSides(sides.change, trunk, base, branch, proposal, *edits, **(branch or Attributed()).label)


def resolve(
    call: ToolCall,
    name: Name,
    dimension_name: str,
    take: Literal["content", "trunk", "branch", "proposal"] = "content",
    content: Annotated[str | None, Field(description="With `take` content: the page's whole resolved text.")] = None,
    version: Annotated[str, Field(description="The conflict's version, as you read it.")] = "",
    kind: Kind = "dimension",
    allow_removal: AllowRemoval = False,
) -> ResolveReply:
    """Settle one conflict on a branch: take a side or the proposal, or give your own `content`. Trunk changes only
    when you merge. Taking a side drops the other's edit, so if the two disagree on a fact, ask the user."""
    if take == "content":
        if content is None:
            raise InvalidInput("Give the resolved text as `content`, or set `take` to trunk, branch or proposal.")
        if kind == "dimension":
            content = normalise(content, f"The page {dimension_name!r}", PAGE_BYTES)
            sides = [_text(call, dimension_name, side) for side in (None, name)]
            if not allow_removal and content not in sides:
                refuse_if_cut(dimension_name, content, max(sides, key=len))
            content = with_ledger(content, *sides)
    elif take != "proposal" and not version:
        version = conflict_version(call, name, Ref(dimension_name, kind), take) or ""
    resolved = call.memory.branches.resolve(name, [Resolution(dimension_name, take, kind, content, version or None)])
    call.forget_conflict(Ref(dimension_name, kind), name)
    return ResolveReply(resolved.commit, diff_part(call, name, resolved.diff))


def merge(
    call: ToolCall,
    name: Name,
    head: Annotated[str, Field(description="The `head` of the diff you reviewed; refused if it has moved.")] = "",
    accept_proposals: Annotated[bool, Field(description="First accept each proposal with no clash left.")] = False,
    message: str = "",
    only: Annotated[Sequence[str], Field(description="Land just these pages; the rest stay on the branch.")] = (),
) -> MergeReply:
    """Apply a branch's clean changes to trunk. A conflict never overwrites trunk: `merged` stays false until each is
    resolved and you merge again."""
    refs = [Ref(page.removeprefix("node:"), "node" if page.startswith("node:") else "dimension") for page in only]
    done = call.memory.branches.merge(
        name, head=head or None, accept_proposals=accept_proposals, message=message, only=refs or None
    )
    if done.merged:
        step = None
    elif done.diff.conflicts:
        step = _SETTLE
    else:
        step = "The other pages stay on the branch." if done.commit else "The branch has no changes to merge."
    return MergeReply(done.merged, done.commit, diff_part(call, name, done.diff), step)


def park(call: ToolCall, name: Name, park: bool = True) -> Branch:
    """Set a branch aside, keeping everything on it. With `park` false, bring it back."""
    branches = call.memory.branches
    return _brief(branches.park(name) if park else branches.revive(name))


def _brief(branch: Branch) -> Branch:
    return replace(branch, summary=clip(branch.summary, SHORT_TEXT))


def _text(call: ToolCall, page: str, branch: str | None) -> str:
    try:
        return call.memory.pages.read(page, branch=branch).content
    except NotFound:
        return ""


def comment(
    call: ToolCall,
    name: Name,
    text: str = "",
    thread: Annotated[int | None, Field(description="The `id` of the thread to answer.")] = None,
    dimension_name: Annotated[str, Field(description="For a new thread: the page that it is about.")] = "",
    quote: Annotated[str, Field(description="For a new thread: the words of that page that it is about.")] = "",
    resolve: Annotated[bool, Field(description="Close the thread, once you have done what it asks.")] = False,
    kind: Kind = "dimension",
    amend: Annotated[Literal["edit", "delete"] | None, Field(description="Your last comment in `thread`.")] = None,
) -> Thread:
    """Answer a reviewer's thread on a branch, or start one to ask a question. innernet_branch_diff lists the open
    threads. If one asks for a change, make it on the branch first, then say here what you did."""
    comments = call.memory.comments
    if thread is None:
        if resolve or amend:
            raise InvalidInput(f"`{'resolve' if resolve else 'amend'}` needs that thread's id as `thread`.")
        done = comments.start(name, text, page=dimension_name or None, kind=kind, quote=quote or None)
    else:
        listed = batches(lambda cursor: comments.list(name, resolved=True, cursor=cursor, limit=LIST_ROWS))
        if not any(one.id == thread for batch in listed for one in batch.threads):
            raise NotFound(f"The branch {name!r} has no thread {thread}. innernet_branch_diff lists its threads.")
        if amend and resolve:
            raise InvalidInput("Give `amend` or `resolve`, one in each call.")
        if amend:
            done = comments.edit(thread, text) if amend == "edit" else comments.delete(thread)
        elif resolve and not text.strip():
            done = comments.resolve(thread)
        else:
            done = comments.reply(thread, text, resolve=resolve)
    return shortened_thread(done, call.room // 4)
