"""The links that are dead in a memory as it stands, and how to mend those that a move broke.

A move that `sync` or `import` finds rewrites no link. But the log knows each page's earlier names, so a dead link is
read again with every page also where it used to be. If it then leads to a page that still exists, that is its fix.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from innernet_tui.engine.links.page_links import describe
from innernet_tui.engine.links.snapshot import Snapshot, ref_of
from innernet_tui.engine.store import mention_rows
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.warnings.findings import line_place, not_dismissed, place_of, quoted, warning_id
from innernet_tui.model.links import PageWarning, UnwrittenPage
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.progress import on_progress
from innernet_tui.text.links.resolve import Destination, is_only_guessed
from innernet_tui.text.links.rewrite import Move, retargeted
from innernet_tui.text.markdown.links import WrittenLink
from innernet_tui.text.names import name_key


class StandingLinks:
    """`gone` is the last that was in each slot that is empty now."""

    def __init__(self, pages: Snapshot, gone: Sequence[State]) -> None:
        self._pages = pages
        self._ever = pages.after({state.slot: state for state in gone})
        self._earlier_selves: dict[int, list[State]] = {}
        for state in gone:
            self._earlier_selves.setdefault(state.lineage, []).append(state)
        self._unwritten: dict[str, tuple[str, dict[str, None]]] = {}

    def dead_on(self, sources: Sequence[State]) -> Iterator[PageWarning]:
        for done, source in enumerate(sources, 1):
            seen = [link for link in self._pages.links(source) if not link.is_unused and link.style != "name"]
            first_of_each = {link[:2]: link for link in reversed(seen)}.values()
            selves = self._earlier_selves.get(source.lineage, ())
            written_on = [(state, {link[:2] for link in self._pages.links(state)}) for state in selves]
            for link in reversed(first_of_each):
                had_it = [state for state, links in written_on if link[:2] in links]
                if warning := self._if_dead(source, link, had_it):
                    yield warning
            on_progress.get()(done, len(sources))

    def unwritten(self) -> tuple[UnwrittenPage, ...]:
        """Those that `dead_on` has met, the most wanted first."""
        found = (UnwrittenPage(name, tuple(sources)) for name, sources in self._unwritten.values())
        return tuple(sorted(found, key=lambda page: (-len(page.linked_from), page.name)))

    def _if_dead(self, source: State, link: WrittenLink, had_it: list[State]) -> PageWarning | None:
        pages = self._pages
        if self._earlier_selves and (broken := self._if_it_once_worked(source, link, had_it)):
            return broken
        found = describe(pages, source, link)
        if found.status == "missing" and found.is_wiki:
            name = link.target.partition("#")[0].strip()
            self._unwritten.setdefault(name_key(name), (name, {}))[1][source.name] = None
        elif found.status == "missing":
            return self._warning(source, link, "there is no such page")
        elif found.status == "ambiguous":
            return self._warning(source, link, f"that could be {' or '.join(found.candidates[:4])}")
        elif found.status == "missing_heading" and found.page:
            page = pages.state(Ref(found.page, found.kind))
            return self._warning(source, link, f"{found.page} has no such heading", page)
        return None

    def _if_it_once_worked(self, source: State, link: WrittenLink, had_it: list[State]) -> PageWarning | None:
        """`had_it` are the source's earlier selves that held this link."""
        now = self._pages.resolve(link.style, link.target, source)
        if now.status == "outside" or now.is_folder or (now.page and now.way not in ("anywhere", "respelled")):
            return None
        for written_on in (*had_it, source):
            was = self._ever.resolve(link.style, link.target, written_on)
            meant = [state for ref in (was.page, *was.candidates) if (state := self._ever.state(ref))]
            if not meant or (now.page and not is_only_guessed(link.style, was, now)):
                continue
            if len({state.lineage for state in meant}) == 1:
                return self._broken(source, link, written_on, was._replace(page=ref_of(meant[0])), meant[0])
            if now.status == "missing":
                return self._warning(source, link, "no page has that name any more")
        return None

    def _broken(self, source: State, link: WrittenLink, written_on: State, was: Destination, old: State) -> PageWarning:
        page = self._pages.find(old.lineage)
        if page is None:
            return self._warning(source, link, f"{old.name} was removed")
        move = Move(ref_of(written_on), ref_of(source))
        target = retargeted(self._pages.text(source), link, was, move, ref_of(page), self._pages)
        if page.name == old.name:
            why = f"that led to {page.name} only from {written_on.name}"
        else:
            why = f"{old.name} has moved to {page.name}"
        return self._warning(source, link, why, page, None if target == link.target else target)

    def _warning(
        self, source: State, link: WrittenLink, why: str, page: State | None = None, fix: str | None = None
    ) -> PageWarning:
        return PageWarning(
            "dead_link",
            source.name,
            f"{source.name} links to {quoted(link.target)}, but {why}.",
            warning_id(source, "link", link.target),
            place_of(self._pages, source, link.start, link.end),
            page and line_place(self._pages, page, 0),
            fix,
        )


def broken_by_moves(pages: Snapshot, old_names: Iterable[str]) -> tuple[PageWarning, ...]:
    """The links to and from the pages that had these names. No other page is read."""
    slots = [slot_of(name, kind) for name in old_names if name.isprintable() for kind in get_args(Kind)]
    gone = mention_rows.last_in_empty_slots(pages.view, slots)
    moved = pages.view.find_many({state.lineage for state in gone})
    sources = {*moved.values(), *(source for source, _ in pages.links_near(gone))}
    found = StandingLinks(pages, [state for state in gone if state.lineage in moved]).dead_on(sorted(sources))
    return not_dismissed(pages.view.tx, (warning for warning in found if warning.fix is not None))
