"""A screen of lists on the left, and on the right a preview of the selected row, with the fetching of it."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget
from typing_extensions import override

from innernet_tui.errors import InnernetError
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.backend_calls import Calls
from innernet_tui.ui.kit.documents.document import Document, Lines
from innernet_tui.ui.kit.documents.lines import styled
from innernet_tui.ui.kit.documents.scroller import AHEAD_SECONDS
from innernet_tui.ui.kit.frame.painted import Header
from innernet_tui.ui.kit.lists import FilteredList
from innernet_tui.ui.kit.preview.framed_view import FramedView
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.textual.screens import is_closing, lay_out_again

_KEPT = 48
T = TypeVar("T")
_NARROW = 64  # below this, the lists and the right side take turns
_NEIGHBOURS = (1, -1, 2, 3)


class Preview(NamedTuple):
    """`build` makes the document from what `fetch` returns, or from None if there is nothing to fetch.

    Previews of one `subject` are versions of the same thing, and the reader keeps their place between them.
    Those with the same `version` too are the same. `line` is where to start reading. A fetch that can
    be slow even on a local memory has something to show `meanwhile`.
    """

    subject: Hashable
    title: str
    build: Callable[[Any], Document]
    fetch: Callable[[], Any] | None = None
    version: Hashable = None
    subtitle: str = ""
    line: int | None = None
    meanwhile: Callable[[], Document] | None = None

    @property
    def key(self) -> Hashable:
        return self.subject, self.version


def remark(text: str) -> Document:
    return Lines(["", styled((text, "note"))])


def failure(problem: object) -> Document:
    return Lines(["", styled((str(problem), "removed"), gutter=[("✗ ", "removed strong")])])


def remark_preview(text: str, title: str = "", document: Callable[[str], Document] = remark) -> Preview:
    return Preview(("remark", text), title, lambda _: document(text))


class Fetcher:
    """Fetches the wanted preview. Over a network it fetches the neighbours too, and keeps the latest answers."""

    def __init__(self, calls: Calls, fetches_ahead: bool, deliver: Callable[[Preview, Document], None]) -> None:
        self._calls, self._fetches_ahead, self._deliver = calls, fetches_ahead, deliver
        self.has_failed = False
        self._wanted: Preview | None = None
        self._kept: dict[Hashable, object] = {}
        self._asked: set[Hashable] = set()
        self._prepared: dict[Hashable, Document] = {}  # at most one

    def want(self, preview: Preview, neighbours: Callable[[], Sequence[Preview]]) -> bool:
        """Whether it was delivered at once."""
        self._wanted, self.has_failed = preview, False
        prepared, self._prepared = self._prepared.get(preview.key), {}
        if prepared is not None:
            self._claim(preview.key)
            self._deliver(preview, prepared)
        elif preview.fetch is None or preview.key in self._kept:
            self._arrived(preview.key, self._kept.pop(preview.key, None))
        near = neighbours() if preview.fetch and self._fetches_ahead else ()
        missing = {one.key: one for one in (self._wanted, *near) if one and one.fetch and one.key not in self._kept}
        for key in self._asked - missing.keys():
            self._calls.forget((self, key))
        asked, self._asked = self._asked, set(missing)
        for key, one in missing.items():
            if one.fetch and key not in asked:
                self._calls.read(
                    one.fetch,
                    partial(self._arrived, key),
                    slot=(self, key),
                    failed=partial(self._failed, key),
                    slow=one.meanwhile is not None,
                )
        return self._wanted is None

    def prepare(self, preview: Preview) -> Document | None:
        """Build its document before it is wanted, unless that could keep a key waiting."""
        if preview.key in self._kept:
            answer = self._kept[preview.key]
        elif preview.fetch and not preview.meanwhile and not self._fetches_ahead:
            try:
                answer = preview.fetch()
            except InnernetError:  # it is told if the preview comes to be wanted
                return None
        else:
            return None
        self._prepared = {preview.key: preview.build(answer)}
        return self._prepared[preview.key]

    def at_hand(self, preview: Preview) -> object:
        """What its fetch answered, if that is kept."""
        return self._kept.get(preview.key)

    def _arrived(self, key: Hashable, answer: object) -> None:
        if answer is not None and self._fetches_ahead:
            self._kept[key] = answer
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]
        if preview := self._claim(key):
            self._deliver(preview, preview.build(answer))

    def _failed(self, key: Hashable, error: InnernetError) -> None:
        if preview := self._claim(key):
            self.has_failed = True
            self._deliver(preview, failure(error))

    def _claim(self, key: Hashable) -> Preview | None:
        self._asked.discard(key)
        if self._wanted is None or self._wanted.key != key:
            return None
        preview, self._wanted = self._wanted, None
        return preview


class PreviewList(FilteredList[T]):
    def preview(self, item: T) -> Preview:
        raise NotImplementedError

    def preview_of_nothing(self) -> Preview:
        return remark_preview(self.empty_note(), self.NAME)

    def current_preview(self) -> Preview:
        if (item := self.selected) is not None:
            return self.preview(item)
        if self.problem:
            return remark_preview(self.problem, self.NAME, failure)
        return self.preview_of_nothing() if self.rows.loaded and not self.rows.total else remark_preview("loading…")

    def neighbours(self) -> list[Preview]:
        items = (self.rows.get(self.cursor + step) for step in _NEIGHBOURS)
        return [self.preview(item) for item in items if item is not None]


class _Placed(Layout):
    """Puts each widget where a function says, in one pass."""

    name = "placed"

    def __init__(self, regions: Callable[[Size], dict[Widget, Region]]) -> None:
        self._regions = regions

    @override
    def arrange(self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True) -> ArrangeResult:
        regions = self._regions(size)
        return [
            WidgetPlacement(regions[child], NULL_OFFSET, NULL_SPACING, child) for child in children if child in regions
        ]


class ListPreviewScreen(BaseScreen[T]):
    """`leader` is the list whose selection is shown. It stays so while the focus is on the right."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.PREVIEW_SIDE, *keys.BACK]
    AUTO_FOCUS = ""
    BLANK = True  # the widgets fill the screen, so Textual need not paint a background
    SIDE_SHARE = 0.3

    def __init__(self, lists: Sequence[PreviewList[Any]], leader: int = 0) -> None:
        super().__init__()
        self.header = Header()
        self.lists = lists
        self.leader = lists[leader]
        self.detail = FramedView()
        self._zoomed = False
        self._asked: Preview | None = None
        self._shown: Preview | None = None
        self._last_cursor = 0
        self._regions: dict[Widget, Region] = {}
        self._room = Size(0, 0)
        for one in lists:
            one.leads = one is self.leader
            one.changed = partial(self._list_changed, one)

    @override
    def compose(self) -> ComposeResult:
        yield from (self.header, *self.lists, self.detail, Footer())

    def on_mount(self) -> None:
        self.set_focus(self.leader)

    @property
    @override
    def layout(self) -> Layout:
        return _Placed(self._arrange)

    def heights(self, height: int) -> Sequence[int]:
        """Of each list."""
        return [height]

    def _arrange(self, size: Size) -> dict[Widget, Region]:
        self._room, self._regions = size, self._places(size)
        return self._regions

    def _places(self, size: Size) -> dict[Widget, Region]:
        width, height = size.width, max(size.height - 1, 0)
        side = min(max(int(width * self.SIDE_SHARE), 30), int(170 * self.SIDE_SHARE))
        if self._zoomed or width < _NARROW:
            side = 0 if self.reading else width
        regions: dict[Widget, Region] = {self.header: Region(0, 0, width, 1)}
        if side < width:
            regions[self.detail] = Region(side, 1, width - side, height)
        y = 1
        for one, rows in zip(self.lists, self.heights(height), strict=True):
            if side and rows:
                regions[one] = Region(0, y, side, rows)
            y += rows
        return regions

    def rearrange(self) -> None:
        if self._places(self._room) != self._regions:
            lay_out_again(self)

    @property
    def reading(self) -> bool:
        return self.focused is self.detail

    @override
    def set_focus(self, widget: Widget | None, scroll_visible: bool = False, from_app_focus: bool = False) -> None:
        """Keys and clicks both come through here."""
        if widget is None and self.is_running and not is_closing(self):
            return
        super().set_focus(widget, False, from_app_focus)
        self._zoomed &= self.reading
        self.leader.refresh()
        if isinstance(widget, PreviewList):
            self.leader.leads, widget.leads = False, True
            self.leader = widget
            widget.refresh()
            self.show_selection()
        self.rearrange()
        self.refresh_bindings()

    def _list_changed(self, which: PreviewList[Any]) -> None:
        if which is self.leader:
            self.show_selection()
        self.rearrange()

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(self.calls, self.base.connection.fetches_ahead, self._deliver)

    def show_selection(self) -> None:
        preview = self.leader.current_preview()
        self.detail.caption(preview.title, preview.subtitle)
        same = self._asked and (self._asked.key, self._asked.line) == (preview.key, preview.line)
        if same and not self.fetcher.has_failed:
            return
        self._asked = preview
        if not self.fetcher.want(preview, self.leader.neighbours) and not self._is_showing(preview):
            self._shown = preview if preview.meanwhile else None
            self.detail.show(preview.meanwhile() if preview.meanwhile else remark("loading…"))

        step = -1 if self.leader.cursor == self._last_cursor - 1 else 1
        self._last_cursor = self.leader.cursor
        asyncio.get_running_loop().call_later(AHEAD_SECONDS, self.base.guarded, partial(self._prepare, preview, step))

    def _prepare(self, after: Preview, step: int) -> None:
        """While one row is being read, the next in the cursor's direction is made ready, so its key only draws it."""
        if after is not self._asked or not self.is_active or self.reading:
            return
        item = self.leader.rows.get(self.leader.cursor + step)
        if item is not None and (document := self.fetcher.prepare(self.leader.preview(item))) is not None:
            self.detail.prepare(document)

    def _is_showing(self, preview: Preview) -> bool:
        return self._shown is not None and self._shown.subject == preview.subject

    def _deliver(self, preview: Preview, document: Document) -> None:
        was = self._shown if self._is_showing(preview) else None
        self.detail.show(document, keep_place=was is not None)
        self._shown = preview
        if preview.line is not None and not (was and was.line == preview.line):
            self.detail.go_to_line(preview.line)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("read", "leave"):
            return self.reading == (action == "leave") and not self.leader.typing
        return True

    def action_read(self) -> None:
        self.set_focus(self.detail)

    def action_leave(self) -> None:
        self.set_focus(self.leader)

    def action_scroll_beside(self, direction: int) -> None:
        self.detail.action_page(direction / 2)

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self.action_read()

    @override
    def action_back(self) -> None:
        if self.reading:
            self.action_leave()
        else:
            self.dismiss(None)
