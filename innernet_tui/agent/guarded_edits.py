"""From an agent's texts to edits that replace nothing it has not seen.

A write may name no version. The agent may have read the page through any connection or server, at any time, and two
agents may have one name. So where this connection remembers no read, the write is allowed only if no read of the page
could be out of date.

For example, `team` was added to trunk and never changed. Every read of it saw the same text, so an agent may replace
it on a branch with no version. Once anyone has edited `team`, the agent may hold the older text, and is refused.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from innernet_tui.agent.cut_pages import ledger_note, refuse_if_cut, with_ledger
from innernet_tui.agent.tool import PageKey, ToolCall, page_key
from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InvalidInput, Moved, NotFound, StaleWrite
from innernet_tui.model.changes import Comparison
from innernet_tui.model.limits import LIST_ROWS, PAGE_BYTES
from innernet_tui.model.log import Commit, LogFilter
from innernet_tui.model.pages import ABSENT, NODE_TYPES, TRUNK, Edit, Ref
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import name_key
from innernet_tui.text.refs import parse_ref, without_version

Dimensions = Annotated[Mapping[str, str | None], Field(description="Page name to its whole Markdown. null removes it.")]
Nodes = Annotated[
    Mapping[str, dict[str, Any] | str | None],
    Field(description=f"Id to a JSON object with a `type`: {', '.join(NODE_TYPES)}."),
]
Versions = Annotated[Mapping[str, str], Field(description="Page name, or `node:ID`, to the `version` that you read.")]
AllowRemoval = Annotated[bool, Field(description="Only when a refusal asks for it.")]

NOTHING: Mapping[str, Any] = {}

_RETRY = (
    "so nothing was written. Work your change into `current.content`, or take `proposal.content` if it has one and "
    "reads right, then call again with the `versions` given here."
)

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")

REMOVED = "removed"  # no page has this version, so the write is refused


def plain_edits(dimensions: Dimensions, nodes: Nodes) -> list[Edit]:
    edits = [Edit(name, text) for name, text in dimensions.items()]
    return edits + [
        Edit(id, json.dumps(node) if isinstance(node, dict) else node, "node") for id, node in nodes.items()
    ]


def guarded_edits(
    call: ToolCall, edits: Sequence[Edit], versions: Versions, branch: str, *, allow_removal: bool
) -> tuple[list[Edit], str | None]:
    """Give each edit the version that it started from, and the ledger that it left out. The note says which did."""
    refs = [Ref(edit.name, edit.kind) for edit in edits]
    named = _by_page(versions, edits)
    pages, on = call.memory.pages, branch or None
    current = {page_key(page): page.version for page in pages.versions(refs, branch=on)}
    existing = {key for key, version in current.items() if version != ABSENT}
    rewritten = [Ref(edit.name) for edit in edits if edit.content is not None and edit.kind == "dimension"]
    read = pages.read_many([ref for ref in rewritten if page_key(ref) in existing], branch=on)
    texts = {page_key(page): page.content for page in read}
    _refuse_slips(call.memory, [ref.name for ref in rewritten if page_key(ref) not in existing | named.keys()], on)
    result, completed = [], []
    for ref, edit in zip(refs, edits, strict=True):
        key, content = page_key(ref), edit.content
        if content is None and key not in existing and key not in named:
            # A mistyped removal would do nothing, so let the read say what is there.
            pages.read(ref.name, kind=ref.kind, branch=on)
        if content is not None and key in texts:
            content = normalise(content, f"The page {edit.name!r}", PAGE_BYTES)
            if not allow_removal:
                refuse_if_cut(edit.name, content, texts[key])
            sent, content = content, with_ledger(content, texts[key])
            if content != sent:
                completed.append(edit.name)
        whole = replace(edit, content=content)
        base = named.get(key) or call.version_seen(whole, branch)
        result.append(replace(whole, base=base or _assumed_version(call, whole, current.get(key), branch)))
    return result, ledger_note(completed)


@contextmanager
def saving(call: ToolCall, edits: Sequence[Edit], branch: str) -> Iterator[None]:
    """Around the write of `guarded_edits`. It spends the reads that they stood on, and explains a refusal."""
    try:
        yield
    except StaleWrite as error:
        stale = {page_key(Ref(page.name, page.kind)) for page in error.pages}
        for edit in edits:
            if page_key(edit) in stale:
                call.remember_refusal(edit, branch)
        first = error.pages[0]
        base = next((edit.base for edit in edits if page_key(edit) == page_key(Ref(first.name, first.kind))), "") or ""
        if base == ABSENT:
            cause = "exists, and you named no version of it"
        elif base == REMOVED:
            cause = "was removed or renamed, perhaps since you read it"
        elif first.current and len(base) != len(first.current.version):
            cause = "needs the version of the whole page, which an excerpt's is not"
        else:
            cause = "is no longer at the version that you started from"
        more = f" (and {len(error.pages) - 1} more)" if len(error.pages) > 1 else ""
        raise StaleWrite(f"{first.name!r}{more} {cause}, {_RETRY}", error.pages) from None
    for edit in edits:
        call.spend_read(edit, branch, edit.base)


def _by_page(versions: Versions, edits: Sequence[Edit]) -> dict[PageKey, str]:
    saved = set(map(page_key, edits))
    found = {}
    for name, version in versions.items():
        place = parse_ref(name)
        meanings = (Ref(name), Ref(place.name, "node" if place.kind == "node" else "dimension"), Ref(name, "node"))
        key = next((key for key in map(page_key, meanings) if key in saved), None)
        if key is None:
            raise InvalidInput(f"`versions` names {name[:200]!r}, which this call does not save. Check its spelling.")
        found[key] = version
    return found


def _refuse_slips(memory: Memory, new_names: Sequence[str], branch: str | None) -> None:
    """Each of "Tech Stack", "tech-stack.md" and "tech-stack#web" would start a second page beside "tech-stack"."""
    if not new_names:
        return
    meanings = {_squeezed(meant): name for name in new_names for meant in (name, _without_ref_parts(name))}
    # The store narrows the list by a text that a name contains, and only single letters survive any spacing.
    letter = next(iter(meanings))[-1:]
    contains = letter if all(letter in meant for meant in meanings) else ""
    listed = batches(
        lambda cursor: memory.pages.list(
            branch=branch, kind="dimension", contains=contains, cursor=cursor, limit=LIST_ROWS
        )
    )
    for page in (page for batch in listed for page in batch.pages):
        name = meanings.get(_squeezed(page.name))
        if name:
            raise InvalidInput(
                f"{name!r} would be a new page beside {page.name!r}, so nothing was written. To change that page, use "
                f"innernet_edit, or read it with innernet_get_dimension and save all of it as {page.name!r}. If you do "
                f"mean a new page, give it {ABSENT!r} in `versions`."
            )


def _squeezed(name: str) -> str:
    return _SEPARATORS.sub("", name_key(name))


def _without_ref_parts(name: str) -> str:
    """A name may end in "#", as "c#" does."""
    bare = re.sub(r"(?i)\.md$", "", parse_ref(without_version(name)).name)
    return name if bare in ("", name.removesuffix("#")) else bare


def _assumed_version(call: ToolCall, edit: Edit, current: str | None, branch: str) -> str:
    """The version for a save to name. `current` is the page's version now, or None if the name was never used.

    To have the save refused, this returns a version that the page does not have: `ABSENT` or `REMOVED`.
    """
    if current == ABSENT:
        return REMOVED
    if current is None or name_key(branch or TRUNK) == TRUNK:
        return ABSENT
    ref = Ref(edit.name, edit.kind)
    changes = _last_changes(call, ref, branch)
    read_on_trunk = call.version_seen(edit, TRUNK)
    if read_on_trunk:
        # Trunk's latest text is at least as new as the fork's. If the branch has not changed the page, a save that
        # started from that text therefore undoes nothing.
        with suppress(NotFound):
            if changes[0].branch == TRUNK and call.memory.pages.read(ref.name, kind=ref.kind).version == read_on_trunk:
                return current
        return read_on_trunk
    added = changes[0]
    if len(changes) > 1 or added.action == "merge" or added.branch != TRUNK:
        return ABSENT
    # Another page may have had this name before a rename, and the agent may have read that one.
    name_was_used = added.parent and call.memory.pages.versions([ref], at=added.parent)
    return ABSENT if name_was_used else current


def conflict_version(call: ToolCall, branch: str, sides: Comparison, take: str) -> str:
    """The version for taking one side of a conflict, which drops the other side's text.

    If this connection has not shown the conflict, the dropped side must have changed only once since the fork. Then
    whatever the agent read of it, elsewhere, is what is dropped.
    """
    ref = Ref(sides.change.name, sides.change.kind)
    seen = call.conflict_seen(ref, branch)
    if seen:
        return seen
    dropped = sides.branch if take == "trunk" else sides.trunk
    if dropped and sides.change.version:
        changes = _last_changes(call, Ref(dropped.name, ref.kind), branch if take == "trunk" else TRUNK)
        if len(changes) > 1 and _is_after_fork(call, changes[1], branch):
            raise Moved(
                f"Taking {take} would drop a side of {ref.name!r} that changed more than once, perhaps since you read "
                "it, so nothing was written. Call again with the conflict's `version`, from innernet_branch_compare."
            )
    return sides.change.version or ""


def _last_changes(call: ToolCall, ref: Ref, branch: str) -> tuple[Commit, ...]:
    return call.memory.history.log(branch=branch, where=LogFilter(*ref), limit=2).commits


def _is_after_fork(call: ToolCall, commit: Commit, branch: str) -> bool:
    if commit.branch != TRUNK:
        return True
    return commit.number > call.memory.history.commit(call.memory.branches.get(branch).fork).number
