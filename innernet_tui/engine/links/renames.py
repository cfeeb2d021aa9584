"""The quick test that spares most merges all work on links, and the import of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from innernet_tui.engine.store import mention_rows
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides
from innernet_tui.engine.store.projects import Tx

if TYPE_CHECKING:
    from innernet_tui.engine.links.through_merges import MergeLinks


def merge_links(tx: Tx, branch: Chain, touched: Sequence[PageSides]) -> "MergeLinks | None":
    """None if neither side has renamed a page since the fork."""
    has_renamed = any(page.base and page.branch and page.base.name != page.branch.name for page in touched)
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
