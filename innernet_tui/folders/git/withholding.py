"""Rule 3: which files of a checkout are left without the memory's text, and why."""

from collections.abc import Container, Sequence
from dataclasses import replace

from innernet_tui.folders.incoming import Incoming
from innernet_tui.folders.working_folder import WorkingFolder
from innernet_tui.model.folders import PlannedWrite

COMES_THROUGH_GIT = "a clone commits the memory's text, so it comes through git"
NEEDS_A_PULL = "this clone is behind, and needs `git pull` first"
_STASHED = "in a stash, until that is popped or dropped"
_LEFT_OUT = "left out of this checkout, as by `git sparse-checkout`"
_NOT_FOR_A_CHECKOUT = "a checkout gets no page of the fold or the README, and no text that a pull will bring"


def writes_of(work: WorkingFolder, plan: Incoming) -> list[PlannedWrite]:
    """A file that gives way to another page's counts as removed too."""
    files = work.record.files
    replaced = [one.path for one in plan.deliveries if one.path != one.old_path and one.path in files]
    writes = [PlannedWrite(path, files[path].base.page) for path in (*plan.removals, *replaced)]
    for delivery in plan.deliveries:
        writes += [PlannedWrite(path, delivery.page.page) for path in {delivery.path, delivery.old_path} if path]
    return writes


def why_withheld(
    work: WorkingFolder, source: str, writes: Sequence[PlannedWrite], stashed: Container[str]
) -> dict[str, str]:
    """By path, for the writes that would get in git's way. `source` is "" until the memory follows the checkout."""
    reasons = {}
    if writes and source:
        paths = work.memory.folders.withheld(replace(work.sender, source=source), writes)
        reasons = dict.fromkeys(paths, _NOT_FOR_A_CHECKOUT)
    for write in writes:
        if write.path in stashed:
            reasons[write.path] = _STASHED
        elif work.listing.covers(write.path):
            reasons[write.path] = _LEFT_OUT
    return reasons
