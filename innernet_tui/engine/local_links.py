"""The engine's side of `backend/links.py`. Warnings are imported on first use, as following a link needs none."""

import re
from collections.abc import Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.links import page_links
from innernet_tui.engine.links.in_text import links_in_text
from innernet_tui.engine.links.mentions import Mentions, reading_mentions
from innernet_tui.engine.links.snapshot import Snapshot
from innernet_tui.engine.links.tree import tree
from innernet_tui.engine.list_limits import rows_wanted
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store.dismissals import DISMISSALS, DismissalRow
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.links import LinksInText, PageLinks, PageWarning, TextPlace
from innernet_tui.model.pages import Edit, Kind, PageList, Saved
from innernet_tui.text.decoding import normalise
from innernet_tui.text.truncate import one_line


class LocalLinks:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def of(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> PageLinks:
        with reading_mentions(self._scope) as mentions:
            pages = Snapshot(mentions, lookup.view_of(mentions.tx, branch, at))
            state = lookup.state_named(pages.view, name, kind)
            return PageLinks(page_links.links_from(pages, state), page_links.backlinks(pages, state))

    def in_text(self, text: str, *, branch: str | None = None, at: str | None = None) -> LinksInText:
        text = normalise(text, "The text", PAGE_BYTES)
        with reading_mentions(self._scope) as mentions:
            return links_in_text(Snapshot(mentions, lookup.view_of(mentions.tx, branch, at)), text)

    def tree(
        self,
        opened: Sequence[str],
        *,
        branch: str | None = None,
        at: str | None = None,
        skip: int = 0,
        limit: int = 200,
    ) -> PageList:
        limit = rows_wanted(limit, skip)
        with self._scope.reading() as tx:
            return tree(lookup.view_of(tx, branch, at), opened, skip, limit)

    def warnings(self, *, branch: str | None = None) -> tuple[PageWarning, ...]:
        with reading_mentions(self._scope) as mentions:
            return _warnings(mentions, branch)

    def still_stated(self, old: str, new: str, *, branch: str | None = None) -> tuple[TextPlace, ...]:
        from innernet_tui.engine.warnings.of_memory import still_stated

        with reading_mentions(self._scope) as mentions:
            return still_stated(Snapshot(mentions, lookup.view_of(mentions.tx, branch)), old, new)

    def fix(self, id: str, *, branch: str | None = None, to: str | None = None) -> Saved:
        from innernet_tui.engine.branches.update import catch_up
        from innernet_tui.engine.pages.local_pages import LocalPages
        from innernet_tui.engine.warnings.fixing import fixed_text

        pages = LocalPages(self._scope)
        self.warnings(branch=branch)  # brings the index up to date, so that the write's turn is short
        with self._scope.writing() as tx:
            warning = next((warning for warning in _warnings(Mentions(tx), branch) if warning.id == id), None)
            if warning is None:
                raise NotFound(f"No warning {id[:40]!r}. It may be mended already; `innernet-tui check` lists them.")
            fix, place, chain = warning.fix if to is None else to, warning.place, lookup.chain_named(tx, branch)
            if fix is None or warning.kind == "large_removal":
                raise Refused(f"There is no sure fix for that. Edit {warning.page!r}, or dismiss the warning.")
            page = pages.read(place.page, kind=place.kind, branch=place.branch)
            if place.branch != chain.name:  # the text is trunk's, and the branch may not have it yet
                chain = catch_up(self._scope, tx, lookup.writable(chain), [slot_of(page.name, page.kind)])
                if (
                    state := View(tx, chain).get(slot_of(page.name, page.kind))
                ) is None or state.version != page.version:
                    raise Refused(f"The branch has its own change to {page.name!r}. Resolve that conflict first.")
            edit = Edit(page.name, fixed_text(page.content, warning, fix), page.kind, page.version)
            message = f"Fix {page.name}: {one_line(place.found, 40)} → {one_line(fix, 40)}"
            return pages.save([edit], branch=branch, message=message)

    def dismiss(self, id: str, *, undo: bool = False) -> None:
        if not re.fullmatch("[0-9a-f]{12}", id):
            raise InvalidInput(f"{id[:40]!r} is not a warning's id. `innernet-tui check` shows each one's 12 digits.")
        with self._scope.writing() as tx:
            if undo:
                DISMISSALS.remove(tx, warning=id)
            else:
                DISMISSALS.put(tx, DismissalRow(id, self._scope.author, self._scope.clock()))


def _warnings(mentions: Mentions, branch: str | None) -> tuple[PageWarning, ...]:
    from innernet_tui.engine.branches.three_way import branch_deltas
    from innernet_tui.engine.warnings.of_memory import memory_warnings
    from innernet_tui.engine.warnings.of_merge import merge_warnings

    view = lookup.view_of(mentions.tx, branch)
    if not view.chain.fork:
        return memory_warnings(Snapshot(mentions, view))
    return merge_warnings(mentions, view.chain, branch_deltas(mentions.tx, view.chain))
