"""The one widget that shows text: stepping through its links, and finding text in it, collapsed stretches included."""

from collections.abc import Iterator
from itertools import chain, takewhile
from typing import ClassVar, NamedTuple, Protocol

from textual import events
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.text.markdown.shown_text import InlineLink
from innernet_tui.ui.kit.documents.document import Document, Path, Spot, Stack, walk
from innernet_tui.ui.kit.documents.lines import Row, cells_of, styled
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from innernet_tui.ui.kit.documents.scroller import Scroller
from innernet_tui.ui.kit.keys import READING, RENDERED


class PickedLink(NamedTuple):
    spot: Spot
    link: InlineLink


class Navigator(Protocol):
    """Whoever knows where a view's links lead."""

    def prepare(self) -> None:
        """The view has the focus, and perhaps a new document."""

    def describe(self, link: InlineLink) -> tuple[str, str]:
        """Where it leads, and the role to say that in."""

    def follow(self, link: InlineLink, *, by_key: bool) -> None: ...

    def offers(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Whether "travel", "outline" or "backlinks" would do anything."""

    def travel(self, step: int) -> None:
        """Back for -1, and forward for 1."""

    def show_outline(self) -> None: ...

    def show_backlinks(self) -> None: ...


def next_link(document: Document, part: Path, after: Spot, *, back: bool) -> PickedLink | None:
    """The first link past a spot in one part of a document, going round the end if need be."""
    start = after.path if after.path[: len(part)] == part else part
    onward = (one for one in _links(document, part, start, back) if (one.spot < after if back else one.spot > after))
    return next(chain(onward, _links(document, part, part, back)), None)


def link_at(document: Document, spot: Spot) -> PickedLink | None:
    _, row = next(walk(document, spot.path))
    under = (link for link in cells_of(row)[spot.cell].links if link.start <= spot.offset < link.end)
    return next((PickedLink(spot._replace(offset=link.start), link) for link in under), None)


def _links(document: Document, part: Path, start: Path, back: bool) -> Iterator[PickedLink]:
    for path, row in takewhile(lambda found: found[0][: len(part)] == part, walk(document, start, back=back)):
        cells = enumerate(cells_of(row))
        found = [PickedLink(Spot(path, index, link.start), link) for index, cell in cells for link in cell.links]
        yield from reversed(found) if back else found


def _page_in(document: Document) -> RenderedPage | None:
    first = document.first if isinstance(document, Stack) else document
    return first if isinstance(first, RenderedPage) else None


class DocumentView(Scroller):
    """It finds text as one types. A `RenderedPage`, or a `Stack` that starts with one, also has links and a source."""

    BINDINGS: ClassVar[list[BindingType]] = [*READING, *RENDERED]

    navigator: Navigator | None = None
    _shows_source = False
    _next_start: int | None = None
    _picked_link: PickedLink | None = None
    _pinned: Row | None = None
    _query = ""
    _typing: str | None = None  # the query, while it is being typed
    _has_match = False  # the viewport forgets its match when the document is shown anew

    @property
    def page(self) -> RenderedPage | None:
        return _page_in(self.document)

    @property
    def _page_path(self) -> Path:
        return (0,) if isinstance(self.document, Stack) else ()

    @override
    def show(self, document: Document, *, cursor: bool = False, keep_place: bool = False) -> None:
        self._pick_link(None)
        self._keep_source_choice(document)
        super().show(document, cursor=cursor, keep_place=keep_place)
        if self.page and self._next_start is not None:
            self.scroll_to_line(self._next_start)
            self._next_start = None
        if self.navigator and self.has_focus:
            self.call_later(self.navigator.prepare)

    @override
    def prepare(self, document: Document) -> None:
        self._keep_source_choice(document)
        super().prepare(document)

    def _keep_source_choice(self, document: Document) -> None:
        if page := _page_in(document):
            page.shows_source = self._shows_source

    def start_next_page_at(self, line: int) -> None:
        """For a page that is still on its way."""
        self._next_start = line

    def pin(self, row: Row | None) -> None:
        """Keep a row under the document, for as long as no prompt needs its place."""
        self._pinned = row
        self._repaint()

    def on_focus(self) -> None:
        if self.navigator:
            self.navigator.prepare()

    def on_blur(self) -> None:
        if self._typing is not None:
            self.action_find_keep()
        if self._picked_link and self.screen.focused is not self:
            self._pick_link(None)
            self.reload()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page, is_typing = self.page, self._typing is not None
        if action == "source":
            return page is not None and page.language == "markdown"
        if action == "pick_link":
            return page is not None and self.navigator is not None and page.may_have_links
        if action == "follow":
            return self._picked_link is not None
        if action in ("travel", "outline", "backlinks"):
            return self.navigator is not None and self.navigator.offers(action, parameters)
        finding = {"find_keep": is_typing, "find_clear": is_typing or self._query, "find_next": self._query}
        return bool(finding.get(action, True))

    def action_source(self) -> None:
        """The choice holds for the pages that follow."""
        line = self.top_line
        self._shows_source = not self._shows_source
        self.show(self.document)
        if line:
            self.scroll_to_line(line)

    def action_pick_link(self, back: bool) -> None:
        port = self._ready()
        if self._picked_link and port.shows(self._picked_link.spot):
            start = self._picked_link.spot
        else:
            start = Spot(port.rows()[-1].path, 1 << 30) if back and port.rows() else Spot(port.top[0], -1)
        self._pick_link(next_link(self.document, self._page_path, start, back=back))
        if self._picked_link:
            self.reveal(self._picked_link.spot)
        self._paint_again()

    def action_follow(self) -> None:
        if self.navigator and self._picked_link:
            self.navigator.follow(self._picked_link.link, by_key=True)

    def action_travel(self, step: int) -> None:
        if self.navigator:
            self.navigator.travel(step)

    def action_outline(self) -> None:
        if self.navigator:
            self.navigator.show_outline()

    def action_backlinks(self) -> None:
        if self.navigator:
            self.navigator.show_backlinks()

    @override
    def clicked_at(self, spot: Spot) -> None:
        if self.navigator and (picked := link_at(self.document, spot)):
            self._pick_link(picked)
            self._paint_again()
            self.navigator.follow(picked.link, by_key=False)

    def _pick_link(self, picked: PickedLink | None) -> None:
        if picked != self._picked_link:
            self._picked_link = picked
            self._port.picked = picked and (picked.spot, picked.link.end)
            self.refresh_bindings()

    @override
    def _prompt(self) -> Row | None:
        if self._typing is not None:
            missing = "  no match" if self._typing and not self._has_match else ""
            pieces = ("/", "accent strong"), self._typing, (" ", "match"), (missing, "removed")
            return styled(*pieces, role="block", fill=" ")
        if self._picked_link is None or self.navigator is None:
            return self._pinned
        return styled(("→ ", "accent strong"), self.navigator.describe(self._picked_link.link), role="block", fill=" ")

    def action_find(self) -> None:
        self._type("")

    def action_find_next(self, back: bool = False) -> None:
        port = self._ready()
        if port.query:
            start = port.found if port.found and port.shows(port.found) else Spot(port.top[0], -1)
            port.found = next_match(self.document, port.query, start, back=back)
            self._has_match = port.found is not None
            port.forget()
            if port.found:
                self.reveal(port.found)
                self._follow(port.found.path)
        self._repaint()

    def action_find_clear(self) -> None:
        self._type("")
        self.action_find_keep()

    @override
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return self._typing is not None and key not in ("ctrl+c", "ctrl+q")

    def on_key(self, event: events.Key) -> None:
        if self._typing is None:
            return
        if event.key in ("backspace", "ctrl+u"):
            self._type(self._typing[:-1] if event.key == "backspace" else "")
        elif event.is_printable and event.character:
            self._type(self._typing + event.character)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        if self._typing is not None:
            self._type(self._typing + event.text.partition("\n")[0])

    def _type(self, query: str) -> None:
        self._typing = self._query = query
        self._port.query, self._port.found = Query(query) if query else None, None
        self._port.forget()
        self.action_find_next()

    def action_find_keep(self) -> None:
        self._typing = None
        self.refresh_bindings()
        self._repaint()


def next_match(document: Document, query: Query, after: Spot, *, back: bool = False) -> Spot | None:
    """The first match past a spot, going round the end if need be."""
    onward = (spot for spot in _matches(document, query, after.path, back) if (spot < after if back else spot > after))
    return next(chain(onward, _matches(document, query, (), back)), None)


def _matches(document: Document, query: Query, start: Path, back: bool) -> Iterator[Spot]:
    for path, row in walk(document, start, back=back, enter=lambda part: part.expose(query)):
        spots: list[Spot] = []
        seen: set[str] = set()  # a line that stands in several columns is one stop
        for index, cell in enumerate(cells_of(row)):
            if cell.text not in seen:
                seen.add(cell.text)
                spots += (Spot(path, index, match.start()) for match in query.pattern.finditer(cell.text))
        yield from reversed(spots) if back else spots
