"""What a review writes to its branch. These run off the screen's thread."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import Moved
from innernet_tui.model.branches import Resolution, Resolved
from innernet_tui.model.changes import Change, Comparison, Diff
from innernet_tui.model.pages import Edit, Ref, Saved
from innernet_tui.text.diff import split_lines
from innernet_tui.ui.diff.changed_lines import Stretch
from innernet_tui.ui.resolve.commas import mended_node

_BATCH = 100


class Accepted(NamedTuple):
    pages: int
    need_a_person: set[Change]
    resolved: Resolved | None


def accept_proposals(
    memory: Memory, branch: str, refs: Sequence[Ref], tell: Callable[[str], None], *, send_texts: bool
) -> Accepted:
    """Resolve, in one commit, the conflicts that have a full proposal. `tell` hears how far that has got.

    A local memory is handed the merged texts back. A server merges them again, as they might not fit one request.
    """
    ready, left = [], set()
    for start in range(0, len(refs), _BATCH):
        if start:
            tell(f"checked {start:,} of {len(refs):,}…")
        for found in memory.branches.compare(branch, refs[start : start + _BATCH], proposals=True):
            change, proposal = found.change, found.proposal
            if proposal is None or proposal.conflicts:
                left.add(change)
            elif send_texts:
                ready.append(
                    Resolution(change.name, "content", change.kind, proposal.content, change.version, proposal.name)
                )
            else:
                ready.append(Resolution(change.name, "proposal", change.kind, version=change.version))
    if len(ready) > _BATCH:
        tell(f"accepting {len(ready):,}…")
    return Accepted(len(ready), left, memory.branches.resolve(branch, ready) if ready else None)


def drop_stretch(memory: Memory, branch: str, comparison: Comparison, stretch: Stretch) -> Saved:
    """Put one stretch of an edited page back to the fork point's lines, which come first in `stretch`."""
    base, page = comparison.base, comparison.branch
    assert base is not None and page is not None
    old, new = stretch
    lines = split_lines(page.content)
    lines[new.start : new.stop] = split_lines(base.content)[old.start : old.stop]
    text = mended_node("".join(lines)) if page.kind == "node" else "".join(lines)
    edit = Edit(page.name, text, page.kind, base=page.version)
    return memory.pages.save([edit], branch=branch, message=f"Drop a change to {page.name}")


def undo(memory: Memory, branch: str, commit: str) -> Diff:
    """An undo that overlaps later edits would wait on a branch of its own, which is no help in a review."""
    if overlaps := memory.history.undo(commit, preview=True).overlaps:
        raise Moved(f"{overlaps[0]} has been edited since. Undo that from the branch's log.")
    memory.history.undo(commit)
    return memory.branches.diff(branch)
