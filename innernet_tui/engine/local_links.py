"""The engine's side of `backend/links.py`. Each part is imported on first use: the first screen needs only `tree`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.list_limits import rows_wanted
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store import captures, guides
from innernet_tui.engine.store.dismissals import DISMISSALS, DismissalRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.links import Checked, LinksInText, PageLinks, PageWarning, TextPlace
from innernet_tui.model.pages import GUIDE, Edit, Kind, PageEntry, PageList, Saved
from innernet_tui.text.decoding import normalise
from innernet_tui.text.plurals import count
from innernet_tui.text.tree import tree_rows
from innernet_tui.text.truncate import one_line

if TYPE_CHECKING:
    from innernet_tui.engine.links.snapshot import Snapshot


class LocalLinks(LocalPart):
    def of(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> PageLinks:
        from innernet_tui.engine.links.page_links import backlinks, links_from

        with self._reading(branch, at) as pages:
            state = lookup.state_named(pages.view, name, kind)
            label = Labels(pages.view.tx).of_branch(pages.view.branch_of())
            return PageLinks(links_from(pages, state), backlinks(pages, state), **label)

    def in_text(self, text: str, *, branch: str | None = None, at: str | None = None) -> LinksInText:
        from innernet_tui.engine.links.page_links import links_in_text

        with self._reading(branch, at) as pages:
            return links_in_text(pages, normalise(text, "The text", PAGE_BYTES))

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
            return _tree(lookup.view_of(tx, branch, at), opened, skip, limit)

    def warnings(self, *, branch: str | None = None) -> tuple[PageWarning, ...]:
        return self.check(branch=branch).warnings

    def check(self, *, branch: str | None = None, moved: Sequence[str] = ()) -> Checked:
        from innernet_tui.engine.branches.three_way import branch_deltas
        from innernet_tui.engine.warnings.of_memory import check_memory
        from innernet_tui.engine.warnings.of_merge import merge_warnings
        from innernet_tui.engine.warnings.standing_links import broken_by_moves

        with self._reading(branch, with_files=not moved) as pages:
            chain = pages.view.chain
            if not chain.fork:
                return Checked(broken_by_moves(pages, moved)) if moved else check_memory(pages)
            found = merge_warnings(pages.mentions, chain, lambda: branch_deltas(pages.view.tx, chain))
        return Checked(tuple(filter(_is_a_link_to_fix, found)) if moved else found)

    def stale_paths(self, name: str, *, kind: Kind = "dimension") -> tuple[PageWarning, ...]:
        from innernet_tui.engine.warnings.findings import not_dismissed
        from innernet_tui.engine.warnings.stale_paths import StalePaths

        with self._reading(None, with_files=True) as pages:
            places = list(StalePaths(pages).on(lookup.state_named(pages.view, name, kind)))
            ids = {warning.id for warning in not_dismissed(pages.view.tx, places)}
        return tuple(warning for warning in places if warning.id in ids)

    def still_stated(self, old: str, new: str, *, branch: str | None = None) -> tuple[TextPlace, ...]:
        from innernet_tui.engine.warnings.of_memory import still_stated

        with self._reading(branch) as pages:
            view, labels = pages.view, Labels(pages.view.tx)
            return tuple(
                replace(place, **labels.of_page(view, lookup.state_named(view, place.page, place.kind)))
                for place in still_stated(pages, old, new)
            )

    def fix(self, id: str, *, branch: str | None = None, to: str | None = None) -> Saved:
        self.warnings(branch=branch)  # works them out, so that the write's turn is short
        with self._scope.writing() as tx:
            warning = next((warning for warning in self.warnings(branch=branch) if warning.id == id), None)
            if warning is None:
                raise NotFound(f"No warning {id[:40]!r}. It may be mended already; `innernet-tui check` lists them.")
            guides.refuse_writes(tx, [warning.page])
            fix = warning.fix if to is None else to
            if fix is None or warning.kind == "large_removal":
                raise Refused(f"There is no sure fix for that. Edit {warning.page!r}, or dismiss the warning.")
            message = f"Fix {warning.page}: {one_line(warning.place.found, 40)} → {one_line(fix, 40)}"
            return self._write_fixes(tx, branch, {warning: fix}, message)

    def fix_links(self, *, branch: str | None = None) -> Saved:
        self.warnings(branch=branch)  # works them out, so that the write's turn is short
        with self._scope.writing() as tx:
            fixes = {one: one.fix or "" for one in self.warnings(branch=branch) if _is_a_link_to_fix(one)}
            if not fixes:
                return Saved(None, ())
            return self._write_fixes(tx, branch, fixes, f"Fix {count(len(fixes), 'link')}")

    def _write_fixes(self, tx: Tx, branch: str | None, fixes: dict[PageWarning, str], message: str) -> Saved:
        from innernet_tui.engine.branches.update import catch_up
        from innernet_tui.engine.pages.local_pages import LocalPages
        from innernet_tui.engine.warnings.fixing import fixed_text

        by_page: dict[tuple[str, Kind, str], dict[PageWarning, str]] = {}
        for warning, fix in fixes.items():
            place = warning.place
            its_fixes = by_page.setdefault((place.page, place.kind, place.branch), {})
            its_fixes[warning] = fix
            for other in self.stale_paths(place.page, kind=place.kind) if warning.kind == "stale_path" else ():
                its_fix = fix if other.place.found == place.found else other.fix  # each keeps its own spelling
                if other.id == warning.id and its_fix is not None:
                    its_fixes[other] = its_fix
        pages, chain = LocalPages(self._scope), lookup.chain_named(tx, branch)
        # Where the text is trunk's, the branch may not have it yet.
        if on_trunk := [slot_of(name, kind) for name, kind, holder in by_page if holder != chain.name]:
            chain = catch_up(self._scope, tx, lookup.writable(chain), on_trunk)
        edits = []
        for (name, kind, holder), its_fixes in by_page.items():
            page, own = pages.read(name, kind=kind, branch=holder), View(tx, chain).get(slot_of(name, kind))
            if own is None or own.version != page.version:
                raise Refused(f"The branch has its own change to {name!r}. Resolve that conflict first.")
            edits.append(Edit(name, fixed_text(page.content, kind, its_fixes), kind, page.version))
        return pages.save(edits, branch=branch, message=message)

    def dismiss(self, id: str, *, undo: bool = False) -> None:
        if not re.fullmatch("[0-9a-f]{12}", id):
            raise InvalidInput(f"{id[:40]!r} is not a warning's id. `innernet-tui check` shows each one's 12 digits.")
        with self._scope.writing() as tx:
            self._scope.refuse_if_held(tx, "dismiss a warning or bring one back")
            if undo:
                DISMISSALS.remove(tx, warning=id)
            else:
                DISMISSALS.put(tx, DismissalRow(id, self._scope.author, self._scope.clock()))

    @contextmanager
    def _reading(self, branch: str | None, at: str | None = None, *, with_files: bool = False) -> Iterator["Snapshot"]:
        """`with_files` first brings the search index up to date, if a repo's commits will be looked up there."""
        from innernet_tui.engine.indexing import indexed
        from innernet_tui.engine.links.mentions import Mentions
        from innernet_tui.engine.links.snapshot import Snapshot

        with self._scope.reading() as tx:
            needs_index = with_files and not lookup.chain_named(tx, branch).fork and captures.repo_line(tx)
        with indexed(self._scope) if needs_index else self._scope.reading() as tx:
            pages = Snapshot(Mentions(tx), lookup.view_of(tx, branch, at))
            yield pages
        pages.mentions.keep(self._scope)


def _is_a_link_to_fix(warning: PageWarning) -> bool:
    is_a_link = warning.kind in ("dead_link", "stale_path")
    return is_a_link and warning.fix is not None and not warning.page.startswith(GUIDE)


def _tree(view: View, opened: Sequence[str], skip: int, limit: int) -> PageList:
    """Each `/` of a name is a folder."""
    if not view.listed("d:", "/", limit=1):  # then it is the plain list, and only the rows asked for are read
        states = view.listed(skip=skip, limit=limit)
        entries = [PageEntry(state.name, kind_of(state.slot), state.version) for state in states]
        return PageList(tuple(entries), None, view.total("", ""))

    def after(slot: str) -> list[PageEntry]:
        return [
            PageEntry(state.name, kind_of(state.slot), state.version) for state in view.listed(after=slot, limit=32)
        ]

    rows = tree_rows(after, opened)
    return PageList(tuple(rows[skip : skip + limit]), None, len(rows))
