"""The keys and clicks of a rendered page: its links, its outline and its source."""

from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.ui.kit.documents.document import Document, Path, Spot, Stack
from innernet_tui.ui.kit.documents.keys import RENDERED
from innernet_tui.ui.kit.documents.lines import Row, styled
from innernet_tui.ui.kit.documents.link_picking import Navigator, PickedLink, link_at, next_link
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from innernet_tui.ui.kit.documents.scroller import Scroller


class ReaderView(Scroller):
    """The keys apply while the document is a `RenderedPage`, or a `Stack` that starts with one."""

    BINDINGS: ClassVar[list[BindingType]] = list(RENDERED)

    navigator: Navigator | None = None
    _shows_source = False
    _next_start: int | None = None
    _picked_link: PickedLink | None = None

    @property
    def page(self) -> RenderedPage | None:
        shown = self.document.first if isinstance(self.document, Stack) else self.document
        return shown if isinstance(shown, RenderedPage) else None

    @property
    def _page_path(self) -> Path:
        return (0,) if isinstance(self.document, Stack) else ()

    @override
    def show(self, document: Document, *, cursor: bool = False, keep_place: bool = False) -> None:
        self._pick_link(None)
        self._port.document = document
        if self.page:
            self.page.shows_source = self._shows_source
        super().show(document, cursor=cursor, keep_place=keep_place)
        if self.page and self._next_start is not None:
            self.scroll_to_line(self._next_start)
            self._next_start = None
        if self.navigator and self.has_focus:
            self.call_later(self.navigator.prepare)

    def start_next_page_at(self, line: int) -> None:
        """For a page that is still on its way."""
        self._next_start = line

    def on_focus(self) -> None:
        if self.navigator:
            self.navigator.prepare()

    def on_blur(self) -> None:
        if self._picked_link and self.screen.focused is not self:
            self._pick_link(None)
            self.reload()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self.page
        if action == "source":
            return page is not None and page.language == "markdown"
        if action == "pick_link":
            return page is not None and self.navigator is not None and page.may_have_links
        if action == "follow":
            return self._picked_link is not None
        if action in ("travel", "outline", "backlinks"):
            return self.navigator is not None and self.navigator.offers(action, parameters)
        return True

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
        if self._picked_link is None or self.navigator is None:
            return None
        return styled(("→ ", "accent strong"), self.navigator.describe(self._picked_link.link), role="block", fill=" ")
