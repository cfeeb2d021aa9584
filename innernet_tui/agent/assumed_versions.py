"""The version that an agent's write is taken to have started from, when it names none.

An agent may have read a page through any connection or server, at any time, and two agents may have one name. So
where this connection remembers no read, the write is allowed only if no read of the page could be out of date.

For example, `team` was added to trunk and never changed. Every read of it saw the same text, so an agent may replace
it on a branch with no version. Once anyone has edited `team`, the agent may hold the older text, and is refused.
"""

from contextlib import suppress

from innernet_tui.agent.tool import ToolCall
from innernet_tui.errors import Moved, NotFound
from innernet_tui.model.log import Commit, LogFilter
from innernet_tui.model.pages import ABSENT, TRUNK, Ref
from innernet_tui.text.names import name_key

REMOVED = "removed"  # no page has this version, so the write is refused


def page_version(call: ToolCall, ref: Ref, current: str | None, branch: str) -> str:
    """The version for a save to name. `current` is the page's version now, or None if the name was never used.

    To have the save refused, this returns a version that the page does not have: `ABSENT` or `REMOVED`.
    """
    if current == ABSENT:
        return REMOVED
    if current is None or name_key(branch or TRUNK) == TRUNK:
        return ABSENT
    changes = _last_changes(call, ref, branch)
    read_on_trunk = call.version_seen(ref, TRUNK)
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


def conflict_version(call: ToolCall, branch: str, ref: Ref, take: str) -> str | None:
    """The version for taking one side of a conflict, which drops the other side's text.

    If this connection has not shown the conflict, the dropped side must have changed only once since the fork. Then
    whatever the agent read of it, elsewhere, is what is dropped.
    """
    seen = call.conflict_seen(ref, branch)
    if seen:
        return seen
    found = call.memory.branches.compare(branch, [ref])
    if not found or not found[0].change.version:
        return None
    dropped = found[0].branch if take == "trunk" else found[0].trunk
    if dropped:
        changes = _last_changes(call, Ref(dropped.name, ref.kind), branch if take == "trunk" else TRUNK)
        if len(changes) > 1 and _is_after_fork(call, changes[1], branch):
            raise Moved(
                f"Taking {take} would drop a side of {ref.name!r} that changed more than once, perhaps since you read "
                "it, so nothing was written. Call again with the conflict's `version`, from innernet_branch_compare."
            )
    return found[0].change.version


def _last_changes(call: ToolCall, ref: Ref, branch: str) -> tuple[Commit, ...]:
    return call.memory.history.log(branch=branch, where=LogFilter(*ref), limit=2).commits


def _is_after_fork(call: ToolCall, commit: Commit, branch: str) -> bool:
    if commit.branch != TRUNK:
        return True
    return commit.number > call.memory.history.commit(call.memory.branches.get(branch).fork).number
