"""Following links from the right side of the home screen, and the way back."""

import os
import re
import sys
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from textual.app import App

from innernet_tui.model.links import LinksInText, PageLink, PageLinks
from innernet_tui.model.pages import Ref
from innernet_tui.text.markdown.shown_text import InlineLink
from innernet_tui.text.plurals import count
from innernet_tui.ui.home.pane import HomePane, PaneScreen
from innernet_tui.ui.home.panes.branches import BranchesPane
from innernet_tui.ui.home.panes.pages import PagesPane
from innernet_tui.ui.kit.documents.rendered import KnownLink, RenderedPage
from innernet_tui.ui.kit.frame.names import name_pieces
from innernet_tui.ui.viewpoint import Viewpoint

_LONGEST_TRAIL = 100
_BRANCH_TABS = {"active": "", "parked": "parked", "merged": "merged"}
_OPENABLE = re.compile(r"(?:https?://|mailto:)\S+", re.IGNORECASE)


class Stop(NamedTuple):
    """Somewhere that the reader has been: a row of a pane, and the line at the top of its text."""

    place: Viewpoint
    pane: HomePane[Any]
    key: Hashable
    tab: str
    line: int


class HomeNavigator:
    """Links are resolved only once the reader goes into a text, so moving through a list costs nothing more."""

    def __init__(self, home: PaneScreen, pages: PagesPane, branches: BranchesPane) -> None:
        self._home, self._pages, self._branches = home, pages, branches
        self._known_for: RenderedPage | None = None
        self._links: dict[str, PageLink] = {}
        self._found: PageLinks | LinksInText = PageLinks((), ())
        self._trails: dict[int, list[Stop]] = {-1: [], 1: []}

    def prepare(self) -> None:
        self._once_known(lambda: None)

    def offers(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self._home.detail.page
        if action == "travel":
            trail = self._trails[1 if parameters == (1,) else -1]
            return bool(trail) and trail[-1].place.memory.slug == self._home.viewpoint.memory.slug
        if action == "outline":
            return page is not None and page.language == "markdown"
        return self._shown_page is not None

    def describe(self, link: InlineLink) -> tuple[str, str]:
        known = self._links.get(link.target)
        if self._is_branch(link):
            return f"the branch {link.target}", ""
        match known and known.status:
            case "found" | "missing_heading" if known:
                is_whole = known.status == "found"
                return (known.page or "", "") if is_whole else (f"{known.page}, which has no such heading", "removed")
            case "ambiguous" if known:
                return f"ambiguous: {', '.join(known.candidates)}", "modified"
            case "missing":
                return f"{link.target}: no such page", "removed"
        return link.target, "muted"

    def follow(self, link: InlineLink, *, by_key: bool) -> None:
        self._once_known(partial(self._follow, link, by_key))

    def travel(self, step: int) -> None:
        stop = self._trails[step].pop()
        self._remember(-step)

        def show() -> None:
            if isinstance(stop.key, Ref):
                self._pages.read_at(stop.key, stop.line)
            else:
                stop.pane.select(stop.key, tab=stop.tab)
                self._home.action_read()

        self._home.go(stop.place, show)

    def show_outline(self) -> None:
        from innernet_tui.ui.kit.dialogs.jump import JumpDialog, JumpRow

        view = self._home.detail
        outline = view.page.outline() if view.page else []
        if not outline:
            self._home.app.notify("It has no headings.")
            return
        top = min(level for level, _, _ in outline)
        rows = [JumpRow([("  " * (level - top) + title, "bold" * (level == top))]) for level, title, _ in outline]
        here = max(sum(line <= (view.top_line or 0) for _, _, line in outline) - 1, 0)

        def jump(index: int | None) -> None:
            if index is not None:
                self._depart()
                self._home.action_read()
                view.scroll_to_line(outline[index][2])

        self._home.app.push_screen(JumpDialog("Outline", rows, here), jump)

    def show_backlinks(self) -> None:
        if page := self._shown_page:
            self._home.calls.read(self._links_of(page), partial(self._list_backlinks, page), slot=self, slow=True)

    @property
    def _shown_page(self) -> Ref | None:
        return self._pages.selected_page if self._home.leader is self._pages else None

    def _links_of(self, page: Ref) -> Callable[[], PageLinks]:
        memory, branch, at, _ = self._home.viewpoint
        return partial(memory.links.of, page.name, kind=page.kind, branch=branch, at=at)

    def _once_known(self, then: Callable[[], None]) -> None:
        home, shown, page = self._home, self._home.detail.page, self._shown_page
        if shown is None:
            return
        if shown is self._known_for:
            then()
            return

        def know(found: PageLinks | LinksInText) -> None:
            if shown is not home.detail.page:
                return
            self._known_for, self._found = shown, found
            self._links = {link.target: link for link in found.links}
            names = [*found.branches, *found.names] if isinstance(found, LinksInText) else []
            known = [
                KnownLink(link.target, link.line - 1, link.is_wiki, link.status.startswith("missing"))
                for link in found.links
            ]
            shown.know([*known, *(KnownLink(name, -1, is_bare_name=True) for name in names)])
            home.detail.reload()
            home.refresh_bindings()
            then()

        memory, branch, at, _ = home.viewpoint
        fetch: Callable[[], PageLinks | LinksInText] = partial(memory.links.in_text, shown.text, branch=branch, at=at)
        home.calls.read(self._links_of(page) if page else fetch, know, slot=self, slow=True)

    def _is_branch(self, link: InlineLink) -> bool:
        return isinstance(self._found, LinksInText) and link.target in self._found.branches and not link.is_wiki

    def _follow(self, link: InlineLink, by_key: bool) -> None:
        home, known = self._home, self._links.get(link.target)
        if self._is_branch(link):
            self._depart()
            read = partial(home.viewpoint.memory.branches.get, link.target)
            home.calls.read(read, lambda found: self._branches.select(found.name, tab=_BRANCH_TABS[found.status]))
        elif known and known.page:
            self._go_to(Ref(known.page, known.kind), known.page_line - 1)
        elif known and known.candidates:
            self._choose("It could be any of these", [(Ref(name), 0, "") for name in known.candidates])
        elif known and known.status in ("missing", "file"):
            home.app.notify(f"{link.target} is not a page of this memory.", severity="warning")
        elif by_key:
            _open_outside(home.app, link.target)

    def _list_backlinks(self, page: Ref, found: PageLinks) -> None:
        if found.backlinks:
            places = [(Ref(back.page, back.kind), back.line - 1, f"line {back.line}") for back in found.backlinks]
            self._choose(f"{count(len(places), 'backlink')} of {page.name}", places)
        else:
            self._home.app.notify(f"No page links to {page.name}.")

    def _choose(self, title: str, places: list[tuple[Ref, int, str]]) -> None:
        from innernet_tui.ui.kit.dialogs.jump import JumpDialog, JumpRow

        rows = [JumpRow(name_pieces(ref.name, 60), [(aside, "muted")]) for ref, _, aside in places]
        self._home.app.push_screen(
            JumpDialog(title, rows), lambda index: None if index is None else self._go_to(*places[index][:2])
        )

    def _go_to(self, page: Ref, line: int) -> None:
        self._depart()
        self._pages.read_at(page, line)

    def _depart(self) -> None:
        self._remember(-1)
        self._trails[1].clear()

    def _remember(self, step: int) -> None:
        home = self._home
        for pane in home.panes:
            if pane is home.leader and pane.selected is not None:
                stop = Stop(home.viewpoint, pane, pane.key_of(pane.selected), pane.tab, home.detail.top_line or 0)
                self._trails[step] = [*self._trails[step], stop][-_LONGEST_TRAIL:]


def _open_outside(app: App[Any], target: str) -> None:
    """Anyone may have written the link, so only web and mail addresses are opened."""
    address = target.replace("&amp;", "&")
    if not _OPENABLE.fullmatch(address) or not address.isprintable():
        app.notify("Only web and mail addresses are opened.", severity="warning")
    elif _has_a_browser():
        import webbrowser  # the first screen does without it

        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        app.notify(f"Opening {address}")
    else:
        app.copy_to_clipboard(address)
        app.notify(f"There is no browser here to open {address}")


def _has_a_browser() -> bool:
    """With no desktop, Python would start a text browser on top of the app."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
