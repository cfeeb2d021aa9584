"""Forking, reviewing, commenting and merging."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from innernet_tui.agent.clashes import PLACES, Clashes
from innernet_tui.agent.cut_pages import ledger_note, refuse_if_cut, with_ledger
from innernet_tui.agent.diff_parts import DiffPart, ReviewPart, diff_part, review_part, side_edits
from innernet_tui.agent.guarded_edits import AllowRemoval, conflict_version
from innernet_tui.agent.size_limits import LONG_ROWS, SHORT_TEXT, PageText, page_text
from innernet_tui.agent.tool import ToolCall
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.json_values import to_json
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.branches import Branch, BranchList, Resolution
from innernet_tui.model.changes import Comparison
from innernet_tui.model.comments import Thread
from innernet_tui.model.limits import LIST_ROWS, PAGE_BYTES
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Kind, Proposal, Ref
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.decoding import normalise
from innernet_tui.text.fitting import fitting, shortened_thread
from innernet_tui.text.tokens import clip, compact_json, size

_SETTLE = "Settle each conflict: read it with innernet_branch_compare, call innernet_branch_resolve, then merge again."


@quick_dataclass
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


@quick_dataclass
class ResolveReply(Attributed):
    """`dropped` shows the edits that taking a side left out."""

    commit: str
    diff: DiffPart
    dropped: str | None
    next_step: str | None


@quick_dataclass
class UpdateReply:
    """`pages` are the first of those that came in. `commit` is None if the branch was up to date."""

    commit: str | None
    pages: tuple[Change, ...]
    diff: DiffPart


@quick_dataclass
class MergeReply:
    merged: bool
    commit: str | None
    diff: DiffPart
    next_step: str | None


def branch_list(
    call: ToolCall, status: Literal["active", "parked", "merged", "all"] = "active", cursor: str = ""
) -> BranchList:
    """List branches, newest first, with their counts of changes and conflicts."""
    found = call.memory.branches.list(
        status=None if status == "all" else status, cursor=cursor or None, limit=LONG_ROWS
    )
    return replace(found, branches=tuple(map(_brief, found.branches)))


def new(
    call: ToolCall,
    name: str,
    summary: str = "",
) -> Branch:
    """Fork the memory, to try an idea that a person can then review. `name` is a slug. Pass it to other tools as
    `branch`."""
    return _brief(call.memory.branches.fork(name, summary=summary))


def diff(call: ToolCall, name: str, cursor: str = "") -> ReviewPart:
    """A branch's changed pages with their `edits`, its conflicts, reviewers' open `threads`, and `warnings` of what a
    merge would break."""
    return review_part(call, name, cursor)


def update(call: ToolCall, name: str) -> UpdateReply:
    """Bring trunk's changes into a branch. A page that both changed stays a conflict."""
    done = call.memory.branches.update(name)
    return UpdateReply(done.commit, fitting(done.pages, call.room // 3), diff_part(call, name, done.diff))


def compare(call: ToolCall, name: str, dimension_name: str, kind: Kind = "dimension") -> ComparedSides:
    """One page on trunk, at the fork point (`base`) and on the branch. A conflict's `proposal` has the merged `content`
    or, if lines clash, the page `merged` around its `clashes`."""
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
    left = call.room - len(compact_json(to_json([trunk, base, branch, edits])).encode())
    proposal = sides.proposal and Clashes(sides).offered(sides.proposal, max(left, room))
    return ComparedSides(sides.change, trunk, base, branch, proposal, *edits, **(branch or Attributed()).label)


def resolve(
    call: ToolCall,
    name: str,
    dimension_name: str,
    take: Literal["content", "trunk", "branch", "proposal"] = "content",
    content: str | None = None,
    clashes: Sequence[str] = (),
    version: str = "",
    kind: Kind = "dimension",
    allow_removal: AllowRemoval = False,
) -> ResolveReply:
    """Settle a conflict on the branch, giving compare's `change.version`. Best: answer each of its `clashes` in order,
    with 'trunk', 'branch' or your own lines; all other edits of both sides stay. Or `take` the proposal, give the whole
    `content`, or `take` a side, which drops all the other's edits. If the sides disagree on a fact, ask the user."""
    ref, dropped, step = Ref(dimension_name, kind), None, None
    if [take != "content", content is not None, bool(clashes)].count(True) != 1:
        raise InvalidInput("Give just one of `clashes`, `content`, and a `take` of trunk, branch or proposal.")
    # With no such page, the memory refuses best: it names the nearest conflict, or the role that the caller lacks.
    sides = next(iter(call.memory.branches.compare(name, [ref])), None)
    if sides and clashes:
        content = Clashes(sides).settled(clashes)
    if sides and content is not None and kind == "dimension":
        content, step = _checked_text(content, sides, allow_removal)
    if sides and take in ("trunk", "branch"):
        version = version or conflict_version(call, name, sides, take)
        dropped = clip(Clashes(sides).dropped_by(take), call.room // 2) or None
        step = dropped and f"Taking {take} left out the edits in `dropped`. Make any that should stay on the branch."
    resolved = call.memory.branches.resolve(name, [Resolution(dimension_name, take, kind, content, version or None)])
    call.forget_conflict(ref, name)
    label = ((sides and sides.branch) or Attributed()).label
    return ResolveReply(resolved.commit, diff_part(call, name, resolved.diff), dropped, step, **label)


def merge(
    call: ToolCall,
    name: str,
    head: Annotated[str, Field(description="That of the diff you reviewed.")] = "",
    accept_proposals: Annotated[bool, Field(description="First accept each proposal with no clash left.")] = False,
    message: str = "",
    only: Annotated[Sequence[str], Field(description="Land just these pages.")] = (),
) -> MergeReply:
    """Apply a branch's clean changes to trunk. `merged` stays false until each conflict is resolved and you merge
    again."""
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


def park(call: ToolCall, name: str, park: bool = True) -> Branch:
    """Set a branch aside, keeping everything on it. With `park` false, bring it back."""
    branches = call.memory.branches
    return _brief(branches.park(name) if park else branches.revive(name))


def _brief(branch: Branch) -> Branch:
    return replace(branch, summary=clip(branch.summary, SHORT_TEXT))


def _checked_text(content: str, sides: Comparison, allow_removal: bool) -> tuple[str, str | None]:
    """A page's resolved text with both sides' ledgers, and a note if it had left them out."""
    name, texts = sides.change.name, [side.content if side else "" for side in (sides.trunk, sides.branch)]
    content = normalise(content, f"The page {name!r}", PAGE_BYTES)
    if PLACES.search(content) and not any(map(PLACES.search, texts)):
        raise InvalidInput("The text still has a clash's numbered line. Put the settled lines in its place.")
    if not allow_removal and content not in texts:
        refuse_if_cut(name, content, max(texts, key=len))
    whole = with_ledger(content, *texts)
    return whole, ledger_note([name] if whole != content else [])


def comment(
    call: ToolCall,
    name: str,
    text: str = "",
    thread: int | None = None,
    dimension_name: str = "",
    quote: str = "",
    resolve: bool = False,
    kind: Kind = "dimension",
    amend: Annotated[Literal["edit", "delete"] | None, Field(description="Your last comment in `thread`.")] = None,
) -> Thread:
    """Answer a reviewer's `thread` on a branch, or start one, perhaps at a `quote` of a page. Make the change that it
    asks for first, then say so and `resolve` it."""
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
