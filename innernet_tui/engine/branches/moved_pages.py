"""Pages that a branch moved in several saves, by removing one and adding another.

A single save records a move as a rename. Across saves the two pages have a lineage each, so they are paired whenever
the branch is compared: the removed page gets the added one as its branch side, and from there on it is a rename like
any other. Resolving or merging it writes the old lineage under the new name, and then nothing is left to pair.
"""

from collections.abc import Sequence

from innernet_tui.engine.pages.moves import moved_states
from innernet_tui.engine.pages.old_copies import carries
from innernet_tui.engine.store import fork_points, shifts
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of
from innernet_tui.engine.store.views import View

Pairs = dict[int, int]  # the lineage of each added page, by that of the removed page that it was

_REMEMBERED = 8
_last_paired: dict[tuple[str, frozenset[State], frozenset[State]], Pairs] = {}


def branch_pages(tx: Tx, branch: Chain) -> list[PageSides]:
    """Each page that the branch has touched."""
    return with_moves(tx, branch, fork_points.touched(tx, branch))


def with_moves(tx: Tx, branch: Chain, pages: list[PageSides]) -> list[PageSides]:
    """A review compares its branch at every key, so the last few answers are kept."""
    gone, new = _gone_and_new(pages)
    if not gone or not new:
        return pages
    key = (branch.head_hash, frozenset(gone), frozenset(new))
    pairs = _last_paired.get(key)
    if pairs is None:
        pairs = _pairs(View(tx, branch), pages, gone, new)
        if len(_last_paired) >= _REMEMBERED:
            _last_paired.clear()
        _last_paired[key] = pairs
    view = View(tx, branch)
    return [_as_copied(view, page) if page.lineage in pairs else page for page in _paired(pages, pairs)]


def with_unedited_moves(pages: list[PageSides]) -> list[PageSides]:
    """For the counts in a list of branches, which reads no text. A page that was edited as it moved counts twice."""
    gone, new = _gone_and_new(pages)
    added: dict[tuple[str, str], list[int]] = {}
    for state in new:
        added.setdefault((kind_of(state.slot), state.version), []).append(state.lineage)
    pairs = {}
    for state in gone:
        same = added.get((kind_of(state.slot), state.version))
        if same:
            pairs[state.lineage] = same.pop()
    return _paired(pages, pairs)


def moved_from(view: View, lineage: int) -> int | None:
    """The lineage of the page that the branch removed to make this one."""
    tx, branch = view.tx, view.chain
    if not branch.fork or View(tx, tx.trunk, branch.fork).find(lineage):
        return None
    for page in branch_pages(tx, branch):
        if page.branch and page.branch.lineage == lineage != page.lineage:
            return page.lineage
    return None


def lineage_now(view: View, lineage: int) -> int:
    """A resolution may write a page under another lineage. Comments and read marks on the old one go with it."""
    last = next(view.revisions(lineage, batch=1, since=view.chain.fork), None)
    replaced_at = view.next_write(last.slot, last.serial) if last and last.version else 0
    heir = View(view.tx, view.chain, replaced_at).get(last.slot) if last and replaced_at else None
    return heir.lineage if heir else lineage


def _gone_and_new(pages: Sequence[PageSides]) -> tuple[list[State], list[State]]:
    gone = [page.base for page in pages if page.base and not page.branch]
    new = [page.branch for page in pages if page.branch and not (page.base or page.trunk)]
    return gone, new


def _pairs(view: View, pages: Sequence[PageSides], gone: list[State], new: list[State]) -> Pairs:
    """By the texts at the fork point and now, and for the rest by the texts as they were at the move.

    So a page that was moved and then rewritten stays a rename. One that was copied as a template, filled in, and
    outlived its source never was one.
    """
    tx = view.tx
    trunk = View(tx, tx.trunk, max(page.fork_point.point for page in pages if page.base and not page.branch))
    changes: dict[str, State | None] = {page.base.slot: None for page in pages if page.base}
    changes |= {page.branch.slot: page.branch for page in pages if page.branch}
    pairs = {old.lineage: moved.lineage for old, moved in moved_states(trunk, gone, new, changes)}

    paired = {*pairs, *pairs.values()}
    gone, new = ([state for state in states if state.lineage not in paired] for states in (gone, new))
    if not gone or not new:
        return pairs
    written = {state.lineage: list(view.revisions(state.lineage, since=view.chain.fork)) for state in (*gone, *new)}
    versions = {lineage: [one.version for one in found if one.version] for lineage, found in written.items()}
    as_removed = [state._replace(version=next(iter(versions[state.lineage]), state.version)) for state in gone]
    as_added = [state._replace(version=next(reversed(versions[state.lineage]), state.version)) for state in new]
    if (as_removed, as_added) == (gone, new):
        return pairs
    for old, moved in moved_states(trunk, as_removed, as_added, changes):
        removed_at = max((one.serial for one in written[old.lineage]), default=0)
        if sum(one.serial < removed_at for one in written[moved.lineage]) <= 1:
            pairs[old.lineage] = moved.lineage
    return pairs


def _as_copied(view: View, page: PageSides) -> PageSides:
    """The new page is a copy, which may be older than the old page's fork point.

    Say that the branch adds the copy, then takes in trunk's edit of the old page by an update, and only then removes
    that. Against the fork point, the copy would cleanly take the edit out. So it is compared with its source.
    """
    tx, now = view.tx, page.fork_point
    if page.branch is None or now.point == view.chain.fork:
        return page
    written = view.revisions(page.branch.lineage, since=view.chain.fork)
    added_at = min((revision.serial for revision in written), default=0)
    for point in (shifts.point_as_of(tx, view.chain, page.lineage, added_at), added_at):
        then = View(tx, tx.trunk, point).find(page.lineage) if point < now.point else None
        if then and not carries(tx, page.branch, then, page.base):
            in_doubt = now._replace(point=point, earlier=now.point, copied_at=now.copied_at | {point, now.point})
            return page._replace(base=then, fork_point=in_doubt, other_bases=(page.base, *page.other_bases))
    return page


def _paired(pages: list[PageSides], pairs: Pairs) -> list[PageSides]:
    if not pairs:
        return pages
    result = {page.lineage: page for page in pages}
    on_trunk = {page.trunk.slot: page.trunk for page in pages if page.trunk}
    for old, new in pairs.items():
        page, moved = result[old], result[new].branch
        assert moved is not None
        # If trunk made the same move or copy by hand, its page of that name is the one to compare with.
        there = on_trunk.get(moved.slot)
        if there and there != page.trunk and (page.trunk is None or there.version == moved.version):
            continue
        result[old] = page._replace(branch=moved)
        del result[new]
    return list(result.values())
