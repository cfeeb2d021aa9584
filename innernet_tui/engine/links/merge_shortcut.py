"""The quick test that spares most merges all work on links, and the import of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from innernet_tui.engine.store import mention_rows
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State

if TYPE_CHECKING:
    from innernet_tui.engine.links.through_merges import MergeLinks


def is_renamed(old: State | None, new: State | None) -> bool:
    return old is not None and new is not None and old.name != new.name


def merge_links(tx: Tx, branch: Chain, touched: Sequence[PageSides]) -> "MergeLinks | None":
    """None if neither side has renamed a page since the fork."""
    has_renamed = any(is_renamed(page.base, page.branch) for page in touched)
    if not has_renamed and not mention_rows.trunk_renamed_since(tx, branch.fork):
        return None
    from innernet_tui.engine.links.through_merges import MergeLinks

    return MergeLinks(tx, branch, touched)


def without_rewrites(tx: Tx, branch: Chain, touched: list[PageSides]) -> list[PageSides]:
    """A page that only the branch has changed since the fork needs no look."""
    is_plain = all(
        not page.base or (page.trunk == page.base and page.fork_point.point == branch.fork) for page in touched
    )
    links = None if is_plain else merge_links(tx, branch, touched)
    return links.without_rewrites() if links else touched
