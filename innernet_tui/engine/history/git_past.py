"""Finding a page in the git history that was imported after the page was.

The log only grows, so that history is on a branch of its own, where every page has another lineage. The two are known
for one page by the name under which it first came to trunk.
"""

from typing import NamedTuple

from innernet_tui.engine.store import git_history
from innernet_tui.engine.store.views import View


class PastPage(NamedTuple):
    view: View
    lineage: int


def past_of(view: View, lineage: int) -> PastPage | None:
    tx = view.tx
    branches = git_history.past_branches(tx)
    if not branches or view.chain in branches:
        return None
    trunk = View(tx, tx.trunk)
    revisions = list(trunk.revisions(lineage))
    # A page that took over another's name does not take over its past.
    if not revisions or trunk.next_write(revisions[-1].slot, 0) != revisions[-1].serial:
        return None
    slots = {revision.slot for revision in revisions}
    for branch in branches:
        past = View(tx, branch)
        found = past.last_lineage(revisions[-1].slot)
        if found is None:
            continue
        last = past.find(found)
        if last is None or last.slot in slots:  # otherwise git had renamed that file, and this is a new one
            return PastPage(past, found)
    return None


def named_in_the_past(view: View, slot: str) -> PastPage | None:
    """For a name that was given up before the memory followed git."""
    for branch in git_history.past_branches(view.tx):
        past = View(view.tx, branch)
        if lineage := past.last_lineage(slot):
            return PastPage(past, lineage)
    return None
