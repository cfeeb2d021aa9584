"""Link rewrites in a merge. They are no edit of their own: each belongs to a rename, and is done again on what lands.

Say `index` has `[[idea]]`, the branch renames `idea` to `plan`, and trunk adds a sentence to that line of `index`.

1. `without_rewrites`: the branch's `index` is only a rewrite, so it is no conflict.
2. `landing_pages`: if the rename lands, trunk's `index` gets `[[plan]]`. If it stays behind, `index` is left alone.

Invariant: **a link follows a rename only on a page where the renaming side made it follow.** So a move that `sync`
found, which rewrote nothing, still rewrites nothing, and a link that the rename never saw is left for a warning.
"""

from collections.abc import Collection, Sequence
from functools import cached_property, partial

from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.links.rewrites import relinked, rewritten_to
from innernet_tui.engine.links.snapshot import Snapshot, branch_snapshot, ref_of
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.fork_points import PageSides, look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import Ref
from innernet_tui.text.links.rewrite import Move


class MergeLinks:
    """`touched` is the branch's pages as the store has them."""

    def __init__(self, tx: Tx, branch: Chain, touched: Sequence[PageSides]) -> None:
        self._tx, self._mentions = tx, Mentions(tx)
        self._touched = {page.lineage: page for page in touched}
        self._trunk = Snapshot(self._mentions, View(tx, tx.trunk))
        self._branch = branch_snapshot(self._mentions, View(tx, branch), touched)
        self._bases: dict[int, Snapshot] = {}
        self._renamed = {page.lineage for page in touched if _is_renamed(page)}

    def without_rewrites(self) -> list[PageSides]:
        """The pages, with a side that is only a rewrite kept from making a conflict."""
        return [self._without_rewrites(page) for page in self._touched.values()]

    def with_followers(self, lineages: Collection[int]) -> set[int]:
        """These pages, and those whose only change is to follow their renames."""
        pages = self._touched.values() if self._renamed.intersection(lineages) else ()
        leaders = {page.lineage: self._rewritten_to(page) for page in pages}
        return {*lineages, *(lineage for lineage, led_by in leaders.items() if led_by and led_by.issubset(lineages))}

    def landing_pages(self, landing: Sequence[PageSides]) -> list[PageSides]:
        """The landing pages with their links done again, and trunk's other pages whose links follow a landing rename.

        A page that this leaves as trunk has it is left out.
        """
        merged = self._after(landing)
        chosen = {page.lineage: page for page in landing}
        renames = self._renamed & chosen.keys()
        result = []
        for page in self._touched.values():
            if page.lineage in chosen and not self._rewritten_to(page):
                state = page.branch and self._stored(page.branch, self._branchs_text(page, page.branch, merged))
            elif page.trunk and (renames or page.lineage in chosen):
                state = self._stored(page.trunk, self._trunks_text(page, page.trunk, merged))
            else:
                continue
            if look(state) != look(page.trunk):
                result.append(page._replace(branch=state))
        return result

    def edited(self, landing: Sequence[PageSides]) -> list[PageSides]:
        """Only these may have their fork point moved. A page that was just rewritten never saw trunk's edits."""
        return [page for page in landing if not self._rewritten_to(self._touched[page.lineage])]

    def aligned(self, page: PageSides, name: str) -> tuple[str, str, str] | None:
        """A conflict's base, trunk and branch texts, each with its links as they will be once the page is `name`."""
        if not (page.base and page.trunk and page.branch):
            return None
        kind = ref_of(page.base).kind
        placed = page.branch._replace(slot=slot_of(name, kind), name=name)
        is_placed = page.lineage in self._renamed or page.trunk.name == name
        merged = self._after_renames
        if not is_placed or page.branch.name != name:
            renames = [self._touched[lineage] for lineage in self._renamed - {page.lineage}]
            merged = self._after([*renames, page._replace(branch=placed)])
        follows, earlier = partial(self._follows, page), [self._base(page), self._at(self._branch.view.chain.fork)]
        base, trunk, branch = (
            relinked(pages.text(state), Move(ref_of(state), Ref(name, kind)), [pages, *earlier], merged, follows)
            for pages, state in ((self._base(page), page.base), (self._trunk, page.trunk), (self._branch, page.branch))
        )
        return base, trunk, branch

    def _without_rewrites(self, page: PageSides) -> PageSides:
        trunk, base, branch = page.trunk, page.base, page.branch
        if base is None or look(branch) in (look(base), look(trunk)):
            return page
        is_shifted = page.fork_point.point != self._branch.view.chain.fork
        if (look(trunk) != look(base) or is_shifted) and self._rewritten_to(page):
            if trunk is None or trunk.name != base.name:
                return page._replace(branch=base) if self._renamed else page
            has_effect = self._trunks_text(page, trunk, self._after_renames) != self._trunk.text(trunk)
            return page._replace(trunk=base) if has_effect else page._replace(branch=base)
        is_in_doubt = bool(page.other_bases)
        if trunk and trunk != base and not is_in_doubt and rewritten_to(self._base(page), base, self._trunk, trunk):
            return page._replace(trunk=base)
        return page

    def _rewritten_to(self, page: PageSides) -> set[int] | None:
        return page.base and page.branch and rewritten_to(self._base(page), page.base, self._branch, page.branch)

    def _branchs_text(self, page: PageSides, state: State, merged: Snapshot) -> str:
        # A rename that stays on the branch takes its rewrites back with it.
        def follows(lineage: int) -> bool:
            return lineage in self._renamed or self._follows(page, lineage)

        thens = [self._branch, self._trunk, self._base(page), self._at(self._branch.view.chain.fork)]
        return relinked(self._branch.text(state), Move(ref_of(state), ref_of(state)), thens, merged, follows)

    def _trunks_text(self, page: PageSides, state: State, merged: Snapshot) -> str:
        follows = partial(links_to, self._branch, page.branch)
        thens = [self._trunk, self._base(page)]
        return relinked(self._trunk.text(state), Move(ref_of(state), ref_of(state)), thens, merged, follows)

    def _follows(self, page: PageSides, lineage: int) -> bool:
        """Whether the side that renamed a page has a working link to it on this one."""
        if lineage in self._renamed:
            return lineage == page.lineage or links_to(self._branch, page.branch, lineage)
        return lineage == page.lineage or links_to(self._trunk, page.trunk, lineage)

    @cached_property
    def _after_renames(self) -> Snapshot:
        return self._after([self._touched[lineage] for lineage in self._renamed])

    def _after(self, landing: Sequence[PageSides]) -> Snapshot:
        emptied: dict[str, State | None] = {page.trunk.slot: None for page in landing if page.trunk}
        placed = {page.branch.slot: page.branch._replace(lineage=page.lineage) for page in landing if page.branch}
        return self._trunk.after({**emptied, **placed})

    def _base(self, page: PageSides) -> Snapshot:
        return self._at(page.fork_point.point)

    def _at(self, point: int) -> Snapshot:
        if point not in self._bases:
            self._bases[point] = Snapshot(self._mentions, View(self._tx, self._tx.trunk, point))
        return self._bases[point]

    def _stored(self, state: State, text: str) -> State:
        is_same = text == self._trunk.text(state)
        return state if is_same else state._replace(version=contents.add(self._tx, text, state.version))


def links_to(pages: Snapshot, source: State | None, lineage: int) -> bool:
    """Whether a page has a link that leads to the page with this identity."""
    if source is None:
        return False
    found = (pages.resolve(link.style, link.target, source) for link in pages.links(source) if link.style != "name")
    return any(state.lineage == lineage for destination in found if (state := pages.state(destination.page)))


def _is_renamed(page: PageSides) -> bool:
    return page.base is not None and page.branch is not None and page.base.name != page.branch.name
