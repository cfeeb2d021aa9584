"""What a write that names no version is taken to have started from.

An agent may have read a page through any connection or server, at any time, and two agents may have one name. So a
read that this connection does not remember counts only if every possible read saw what the write would replace.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from innernet_tui.agent.call import Call, PageKey, page_key
from innernet_tui.backend.paging import batches
from innernet_tui.errors import Moved, NotFound
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.log import Commit, LogFilter
from innernet_tui.model.pages import ABSENT, TRUNK, PageList, Ref
from innernet_tui.text.names import name_key

REMOVED = "removed"  # no page has this version, so the write is refused

_LOOKED_UP_SINGLY = 10
_MOST_NEW_PAGES = 50  # more than this is an import, and looking for each name in the log would be slow


def current_versions(call: Call, refs: Sequence[Ref], branch: str) -> dict[PageKey, str]:
    """At least those of `refs` that exist. Reading one that does not would spend its time on suggesting names."""

    def listed(contains: str) -> Iterator[PageList]:
        pages = partial(call.memory.pages.list, branch=branch or None, contains=contains, limit=LIST_ROWS)
        return batches(lambda cursor: pages(cursor=cursor))

    filters = [ref.name for ref in refs] if len(refs) <= _LOOKED_UP_SINGLY else [""]
    return {page_key(page): page.version for text in filters for batch in listed(text) for page in batch.pages}


def bases(call: Call, refs: Sequence[Ref], current: dict[PageKey, str], branch: str) -> dict[PageKey, str]:
    """`ABSENT` for a page that exists has the write refused, with the current text."""
    is_import = sum(page_key(ref) not in current for ref in refs) > _MOST_NEW_PAGES
    found = {}
    for ref in refs:
        key = page_key(ref)
        if key not in current:
            found[key] = REMOVED if not is_import and _last_changes(call, ref, branch) else ABSENT
        elif name_key(branch or TRUNK) == TRUNK:
            found[key] = ABSENT
        else:
            found[key] = _base_on_branch(call, ref, current[key], branch)
    return found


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


def _base_on_branch(call: Call, ref: Ref, current: str, branch: str) -> str:
    changes = _last_changes(call, ref, branch)
    if read := call.version_seen(ref, TRUNK):
        # Trunk's latest text is newer than the fork's, so it undoes nothing on a branch that left the page alone.
        with suppress(NotFound):
            if changes[0].branch == TRUNK and call.memory.pages.read(ref.name, kind=ref.kind).version == read:
                return current
        return read
    has_one_version = len(changes) == 1 and changes[0].action != "merge"
    return current if has_one_version and changes[0].branch == TRUNK else ABSENT


def _last_changes(call: Call, ref: Ref, branch: str) -> tuple[Commit, ...]:
    try:
        return call.memory.history.log(branch=branch or None, where=LogFilter(*ref), limit=2).commits
    except NotFound:
        return ()


def _is_after_fork(call: Call, commit: Commit, branch: str) -> bool:
    if commit.branch != TRUNK:
        return True
    return commit.number > call.memory.history.commit(call.memory.branches.get(branch).fork).number
