"""A save to a branch that names no version may be an old copy, from before the page's fork point moved.

Say trunk adds a line, and the branch takes it in by a resolution or an update. An agent that read the page earlier
then saves its copy, which lacks the line. Against the new fork point that would be a clean removal, and a merge would
erase a line that the agent never saw. So unless the text shows that it has taken in trunk's changes, the save puts the
fork point in doubt, which makes the page a conflict. `store/shifts.py` has the same example in commits.
"""

from collections.abc import Iterator, Mapping

from innernet_tui.engine.store import contents, shifts
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Shift, State, kind_of
from innernet_tui.engine.store.views import View


def doubts(view: View, saved: Mapping[str, State | None], *, renamed: bool = False) -> list[Shift]:
    """The shifts for writing `saved` to the branch that `view` shows, with no version named.

    A page that is only `renamed` into its slot keeps its own text, so its own fork point holds.
    """
    tx, found = view.tx, {}
    moved = shifts.moved_fork_points(tx, view.chain)
    if not any(fork_point.copied_at for fork_point in moved.values()):
        return []
    for slot, state in saved.items():
        written = None if renamed else state or view.get(slot)
        for lineage in _pages_overwritten(view, slot, written):
            fork_point = moved.get(lineage)
            if fork_point is None or not fork_point.copied_at or fork_point.is_in_doubt:
                continue
            points = fork_point.copied_at | {fork_point.point}
            at = {point: View(tx, tx.trunk, point).find(lineage) for point in points}
            if not all(carries(tx, state, old, at[fork_point.point]) for old in set(at.values())):
                found[lineage] = shifts.shift(view.chain, lineage, min(points), max(points))
    return list(found.values())


def carries(tx: Tx, page: State | None, old: State | None, new: State | None) -> bool:
    """Whether `page` already has the change from `old` to `new`: merging that in would leave it as it is."""
    page_version, old_version, new_version = (state.version if state else None for state in (page, old, new))
    if new_version in (old_version, page_version):
        return True
    if page is None or new is None:
        return False
    from innernet_tui.text.merge import merge_page  # slow to import, and most saves never get here

    base, text = contents.read(tx, old.version) if old else "", contents.read(tx, page.version)
    return merge_page(kind_of(page.slot), base, contents.read(tx, new.version), text).text == text


def _pages_overwritten(view: View, slot: str, written: State | None) -> Iterator[int]:
    """The page that is written, and any of trunk's that it has taken the place of on the branch."""
    if written:
        yield written.lineage
    for lineage in View(view.tx, view.tx.trunk).lineages_ever_in(slot):
        if view.find(lineage) is None:
            yield lineage
