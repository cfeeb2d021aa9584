"""What a write that names no version is taken to have started from.

An agent may have read a page through any connection or server, at any time, and two agents may have one name. So a
read that this connection does not remember counts only if every possible read saw what the write would replace.
"""

from contextlib import suppress

from innernet_tui.agent.call import Call
from innernet_tui.errors import Moved, NotFound
from innernet_tui.model.log import Commit, LogFilter
from innernet_tui.model.pages import ABSENT, TRUNK, Ref
from innernet_tui.text.names import name_key

REMOVED = "removed"  # no page has this version, so the write is refused


def base(call: Call, ref: Ref, current: str | None, branch: str) -> str:
    """`current` is None if the name was never used. `ABSENT` for a page that exists has the write refused."""
    if current == ABSENT:
        return REMOVED
    if current is None or name_key(branch or TRUNK) == TRUNK:
        return ABSENT
    changes = _last_changes(call, ref, branch)
    if read := call.version_seen(ref, TRUNK):
        # Trunk's latest text is no older than the fork's, so it undoes nothing on a branch that left the page alone.
        with suppress(NotFound):
            if changes[0].branch == TRUNK and call.memory.pages.read(ref.name, kind=ref.kind).version == read:
                return current
        return read
    added = changes[0]
    if len(changes) > 1 or added.action == "merge" or added.branch != TRUNK:
        return ABSENT
    # The name may have been another page's, which was renamed.
    return ABSENT if added.parent and call.memory.pages.versions([ref], at=added.parent) else current


def conflict_version(call: Call, branch: str, ref: Ref, take: str) -> str | None:
    """For taking a side. The other is dropped, so that must have had only one text since the fork."""
    if seen := call.conflict_seen(ref, branch):
        return seen
    found = call.memory.branches.compare(branch, [ref])
    if not found or not found[0].change.version:
        return None
    if dropped := found[0].branch if take == "trunk" else found[0].trunk:
        changes = _last_changes(call, Ref(dropped.name, ref.kind), branch if take == "trunk" else TRUNK)
        if len(changes) > 1 and _is_after_fork(call, changes[1], branch):
            raise Moved(
                f"Taking {take} would drop a side of {ref.name!r} that changed more than once, perhaps since you read "
                "it, so nothing was written. Call again with the conflict's `version`, from innernet_branch_compare."
            )
    return found[0].change.version


def _last_changes(call: Call, ref: Ref, branch: str) -> tuple[Commit, ...]:
    return call.memory.history.log(branch=branch, where=LogFilter(*ref), limit=2).commits


def _is_after_fork(call: Call, commit: Commit, branch: str) -> bool:
    if commit.branch != TRUNK:
        return True
    return commit.number > call.memory.history.commit(call.memory.branches.get(branch).fork).number
