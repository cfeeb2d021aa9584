"""What an export leaves unwritten in a checkout that the memory follows."""

from collections.abc import Sequence
from contextlib import closing

from innernet_tui.folders.git.linked_checkout import LinkedCheckout
from innernet_tui.folders.git.withholding import COMES_THROUGH_GIT, NEEDS_A_PULL, why_withheld
from innernet_tui.folders.git.work_tree import Explanation, work_tree_of
from innernet_tui.folders.working_folder import WorkingFolder
from innernet_tui.model.folders import PlannedWrite
from innernet_tui.model.pages import TRUNK


def withheld_from_export(work: WorkingFolder, writes: Sequence[PlannedWrite]) -> dict[str, str]:
    """By path, why. Unlike a sync, an export writes on any git branch: it may have been made for just that."""
    tree = work_tree_of(work.folder, was_a_checkout=bool(work.record.git.source))
    if tree is None:
        return {}
    with closing(LinkedCheckout(work, tree)) as checkout:
        follower = checkout.follower
        source = follower.source or follower.source_of(TRUNK)
        if source is None or not source.tip:
            return {}
        explanation = Explanation(follower, checkout.pages, work.record.git, None)
        reasons = why_withheld(work, source.id, writes, explanation.stashes)
        under_way = tree.repository.under_way()
        has_the_memorys_tip = tree.repository.is_ancestor(source.tip, of=tree.repository.head)

    if source.committers:
        for_the_rest = COMES_THROUGH_GIT
    elif under_way:
        for_the_rest = f"{under_way} is under way"
    elif not has_the_memorys_tip:
        for_the_rest = NEEDS_A_PULL
    else:
        return reasons
    return {write.path: for_the_rest for write in writes} | reasons
