"""A change's three texts, and for a conflict its proposal and who wrote each side."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches.moved_pages import branch_pages
from innernet_tui.engine.branches.three_way import Delta
from innernet_tui.engine.described_commits import described
from innernet_tui.engine.links.merge_shortcut import merge_links
from innernet_tui.engine.store import commits
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.model.changes import Comparison
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Page, Proposal

if TYPE_CHECKING:
    from innernet_tui.engine.links.through_merges import MergeLinks

Links = Callable[[], "MergeLinks | None"]


def links_when_needed(view: View) -> Links:
    """Finding a branch's renames costs as much as its diff, so that is done once for all of a call's conflicts."""

    @cache
    def links() -> "MergeLinks | None":
        return merge_links(view.tx, view.chain, branch_pages(view.tx, view.chain)) if view.chain.fork else None

    return links


def comparison(tx: Tx, delta: Delta, *, proposal: bool, links: Links) -> Comparison:
    # The fork point is read first, as the others are stored against it.
    base, trunk, branch = (lookup.page_or_none(tx, state) for state in (delta.base, delta.trunk, delta.branch))
    if delta.status == "conflict" and trunk and base and branch:
        base, trunk, branch = _with_links_aligned(links, delta, base, trunk, branch)
    proposed = _proposal(tx, delta, trunk, base, branch) if proposal and delta.status == "conflict" else None
    return Comparison(delta.change(), trunk, base, branch, proposed)


def _with_links_aligned(find_links: Links, delta: Delta, *pages: Page) -> list[Page]:
    """With each side's renames followed in all three texts, a rewritten link is no difference between them."""
    from innernet_tui.engine.pages.proposals import proposed_name

    base, trunk, branch = pages
    has_links = any("[" in page.content or "<" in page.content for page in pages)
    links = find_links() if has_links else None
    texts = links and links.aligned(delta.pages[0], proposed_name(trunk.name, base.name, branch.name))
    return [replace(page, content=text) for page, text in zip(pages, texts, strict=True)] if texts else list(pages)


def with_authors(branch: View, delta: Delta, compared: Comparison) -> Comparison:
    if compared.branch and delta.branch:
        compared = replace(compared, branch=replace(compared.branch, **Labels(branch.tx).of_page(branch, delta.branch)))
    if delta.status != "conflict":
        return compared
    trunk_commit = last_commit(View(branch.tx, branch.tx.trunk), delta.trunk, delta.base)
    return replace(compared, trunk_commit=trunk_commit, branch_commit=last_commit(branch, delta.branch, delta.base))


def last_commit(view: View, state: State | None, base: State | None) -> Commit | None:
    """The commit that gave a side its version of a page, or that removed the page there."""
    page = state or base
    last = next(view.revisions(page.lineage, batch=1), None) if page else None
    if last is None:
        return None
    # A page that another took the place of has no revision for its removal.
    serial = view.next_write(last.slot, last.serial) if last.version and not state else last.serial
    return described(view.tx, commits.with_serials(view.tx, [serial or last.serial]))[0]


def _proposal(tx: Tx, delta: Delta, trunk: Page | None, base: Page | None, branch: Page | None) -> Proposal:
    """Where the fork point is in doubt, a proposal is full only if it is right for each point that it may be.

    Another point does not matter while trunk still has all that it changed on the way there. Once trunk has taken some
    of that back, the branch's text may have it from trunk or from its own writer, and the two merges must agree.
    """
    from innernet_tui.engine.pages.old_copies import carries
    from innernet_tui.engine.pages.proposals import propose

    if delta.is_over_a_name and delta.pages[0].trunk:
        return Proposal(delta.shown.name, None, 1, ("the page was renamed to a name that another page has on trunk",))
    proposed = propose(trunk, base, branch)
    if proposed.content is None:
        return proposed
    for other in delta.pages[0].other_bases:
        if carries(tx, delta.trunk, delta.base, other):
            continue
        if propose(trunk, lookup.page_or_none(tx, other), branch).content != proposed.content:
            return Proposal(proposed.name, None, 1, ("trunk has taken back text that the branch may have copied",))
    return proposed
