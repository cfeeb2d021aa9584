"""The pages and nodes of the branch and moment that the home screen shows."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from functools import partial
from posixpath import basename
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import Kind, Page, PageEntry, PageList, Ref
from innernet_tui.text.labels import short_hash
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count
from innernet_tui.text.tree import folders_of, order_of, tree_rows
from innernet_tui.ui import keys
from innernet_tui.ui.home.pane import HomePane, PaneScreen
from innernet_tui.ui.home.summaries import invitation, no_room_for_pinned
from innernet_tui.ui.kit.documents.document import Document
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from innernet_tui.ui.kit.frame.names import Name, name_pieces
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import Preview, remark
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.viewpoint import Viewpoint

if TYPE_CHECKING:
    from innernet_tui.ui.editing.page_actions import PageActions

_LISTED = 200
_DEEPEST_INDENT = 5
_ROOMY = 40  # cells
_KINDS: dict[str, Kind | None] = {"": None, "text": "dimension", "nodes": "node"}
_WRITES = ("edit", "create", "create_node", "supersede", "pin", "rename", "remove")


def is_folder(entry: PageEntry) -> bool:
    return entry.name.endswith("/")


class PageTree:
    """Which folders are open, and how a row of the tree looks."""

    def __init__(self) -> None:
        self._open: set[str] = set()

    @property
    def opened(self) -> list[str]:
        return sorted(self._open)

    def is_open(self, folder: str) -> bool:
        return name_key(folder) in self._open

    def toggle(self, folder: str) -> None:
        self._open ^= {name_key(folder)}

    def open_down_to(self, name: str) -> None:
        self._open.update(map(name_key, folders_of(name)))

    def rows_of(self, every_page: Sequence[PageEntry]) -> list[PageEntry]:
        return tree_rows(lambda place: every_page[bisect_right(every_page, place, key=order_of) :], self._open)

    def draw(self, entry: PageEntry, width: int) -> StyledText:
        indent = " " * (1 if width < _ROOMY else 2) * min(len(folders_of(entry.name)), _DEEPEST_INDENT)
        if not is_folder(entry):
            return [(indent + "  ", ""), (Name(basename(entry.name)), "")]
        arrow = "▾ " if self.is_open(entry.name) else "▸ "
        return [(indent + arrow, "muted"), (Name(basename(entry.name[:-1])), "primary"), ("/", "muted")]


def folder_preview(place: Viewpoint, folder: str, revision: str) -> Preview:
    """Its pages, as links."""

    def build(found: PageList) -> Document:
        inside = [page.name for page in found.pages if name_key(page.name).startswith(name_key(folder))]
        items = [f"- [[/{name}|{name.split('/', folder.count('/'))[-1]}]]" for name in inside]
        size = f"The first {len(inside)} pages" if found.next else count(len(inside), "page")
        return RenderedPage("\n".join([f"*{size}*\n", *items]))

    listed = partial(place.memory.pages.list, branch=place.branch, at=place.at)
    fetch = partial(listed, kind="dimension", contains=folder, limit=_LISTED)
    return Preview((place.memory.slug, folder), Name(folder), build, fetch, (revision, place.branch, place.at))


def page_document(page: Page) -> Document:
    if not page.content:
        return remark("This page is empty.")
    return RenderedPage(page.content, language_of(page.kind))


class PagesPane(HomePane[PageEntry]):
    """The first tab is a tree. A filter, or another tab, lists whole names."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.PAGES, *keys.TREE]
    NAME = "Pages"
    EMPTY = "None yet."
    SORT_KEY = staticmethod(lambda ref: (ref.kind, name_key(ref.name)))
    _opened_at: tuple[Ref, int] | None = None

    def __init__(self, home: PaneScreen) -> None:
        super().__init__(home)
        self.page_tree = PageTree()
        self._pinned_fits: dict[str, bool] = {}

    @property
    def selected_page(self) -> Ref | None:
        item = self.selected
        return Ref(item.name, item.kind) if item and not is_folder(item) else None

    @property
    def _is_tree(self) -> bool:
        return not self.filter and not self.tab

    @override
    def tabs(self) -> Sequence[str]:
        return tuple(_KINDS)

    @override
    def fetcher(self) -> Fetch[PageEntry]:
        memory, branch, at, _ = self.home.viewpoint
        listed = partial(memory.pages.list, branch=branch, at=at, kind=_KINDS[self.tab], contains=self.filter)
        if self._is_tree:
            listed = partial(memory.links.tree, self.page_tree.opened, branch=branch, at=at)
        return lambda skip, limit: ((found := listed(skip=skip, limit=limit)).pages, found.total)

    @override
    def first_rows(self, overview: Overview) -> tuple[Sequence[PageEntry], int]:
        if overview.pages.next:
            return overview.pages.pages, overview.pages.total
        rows = self.page_tree.rows_of(overview.pages.pages)
        return rows, len(rows)

    @override
    def take(self, overview: Overview) -> None:
        if any(self._pinned_fits.get(name, True) for name in overview.pinned_without_room):
            self.app.notify(no_room_for_pinned(overview), severity="warning")
        self._pinned_fits = {page.name: page.body is not None for page in overview.pinned}
        if self.home.viewpoint.at or overview.pages.next:  # the overview's first pages do not tell which folders follow
            self.length = self.length if self.rows.loaded else overview.pages.total
            self.load(keep=True)
        else:
            super().take(overview)

    @override
    def loaded(self) -> None:
        if self._is_tree and not self.home.viewpoint.at:
            self.length = self.rows.total

    @override
    def start_afresh(self) -> None:
        self.page_tree = PageTree()
        super().start_afresh()

    @override
    def select(self, key: Hashable, *, tab: str = "", near: int = 0) -> None:
        if isinstance(key, Ref):
            self.page_tree.open_down_to(key.name)
        super().select(key, tab=tab, near=near)

    @override
    def action_clear_filter(self) -> None:
        if self.filter and self.selected:
            self.page_tree.open_down_to(self.selected.name)
        super().action_clear_filter()

    @override
    def key_of(self, item: PageEntry) -> Hashable:
        return Ref(item.name, item.kind)

    @override
    def draw(self, item: PageEntry) -> tuple[StyledText, StyledText]:
        if item.kind == "node":
            return [("◇ ", "accent"), (Name(item.name), "")], [("node", "muted")]
        if self._is_tree or is_folder(item):
            return self.page_tree.draw(item, self.outer_size.width), self._pinned_note(item)
        return [("  ", ""), *name_pieces(item.name, self.outer_size.width - 6)], self._pinned_note(item)

    def _pinned_note(self, item: PageEntry) -> StyledText:
        is_trunk_today = not (self.home.viewpoint.branch or self.home.viewpoint.at)
        if not is_trunk_today or item.name not in self._pinned_fits:
            return ()
        return [("pinned", "muted")] if self._pinned_fits[item.name] else [("no room", "warning")]

    def _reader(self, item: PageEntry) -> "partial[Page]":
        memory, branch, at, _ = self.home.viewpoint
        return partial(memory.pages.read, item.name, kind=item.kind, branch=branch, at=at)

    @override
    def preview(self, item: PageEntry) -> Preview:
        place = self.home.viewpoint
        if is_folder(item):
            return folder_preview(place, item.name, self.home.overview.revision if self.home.overview else "")
        line = self._opened_at[1] if self._opened_at and self._opened_at[0] == self.key_of(item) else None
        subject, version = (place.memory.slug, item.name, item.kind), (item.version, place.branch, place.at)
        where = f"as of {short_hash(place.at)}" if place.at else f"on {place.chain}"
        return Preview(subject, Name(item.name), page_document, self._reader(item), version, where, line)

    def select_line(self, ref: Ref, line: int) -> None:
        self._opened_at = (ref, line)
        self.select(ref)

    def read_at(self, ref: Ref, line: int) -> None:
        """Go into a page with a line at the top, whether or not it is the one that shows."""
        self._opened_at = None
        if self.selected_page == ref and self.home.leader is self:
            self.home.detail.scroll_to_line(line)
        else:
            self.home.detail.start_next_page_at(line)
            self.select(ref)
        self.home.action_read()

    @override
    def action_move(self, rows: int) -> None:
        self._opened_at = None
        super().action_move(rows)

    @override
    def preview_of_nothing(self) -> Preview:
        if self.filter or self.home.viewpoint.at:
            return super().preview_of_nothing()
        if self.tab == "nodes":
            return invitation(self.home, "No node yet", "Create a node", "page.create_node")
        return invitation(self.home, "No page yet", "Write a page", "page.create")

    @override
    def applies(self, action: str, item: PageEntry | None) -> bool:
        if action in _WRITES and (self.home.viewpoint.at or self.home.overview is None):
            return False
        if action == "leave_folder":
            return self._is_tree and item is not None and item.kind == "dimension" and bool(folders_of(item.name))
        if item and is_folder(item):
            return action in ("toggle_folder", "create", "create_node", "rename")
        if action == "toggle_folder":
            return False
        if action in ("supersede", "pin", "ledger", "outline", "source"):
            return item is not None and item.kind == "dimension"
        return item is not None or action in ("create", "create_node")

    @override
    def word_for_opening(self) -> str | None:
        return "close" if self.selected and self.page_tree.is_open(self.selected.name) else None

    @override
    def action_open(self) -> None:
        if self.selected_page:
            self.home.action_read()
        else:
            self.action_toggle_folder()

    def action_toggle_folder(self) -> None:
        if item := self.selected:
            self.page_tree.toggle(item.name)
            self.load(keep=True)

    def action_leave_folder(self) -> None:
        if item := self.selected:
            folder = folders_of(item.name)[-1]
            self.page_tree.toggle(folder)
            self.load(keep=True, find=Ref(folder))

    def action_outline(self) -> None:
        self.home.detail.action_outline()

    def action_backlinks(self) -> None:
        self.home.detail.action_backlinks()

    def action_source(self) -> None:
        self.home.detail.action_source()

    @override
    def action_copy(self) -> None:
        if item := self.selected:
            self.home.calls.read(self._reader(item), lambda page: self.copy(page.content))

    def action_log(self) -> None:
        if item := self.selected:
            self.home.show_log_of(Ref(item.name, item.kind))

    def action_blame(self) -> None:
        from innernet_tui.ui.history.lines import BlameScreen

        if item := self.selected:
            self.app.push_screen(BlameScreen(self.home.viewpoint, item, self._line))

    def action_ledger(self) -> None:
        from innernet_tui.ui.history.lines import LedgerScreen

        if item := self.selected:
            self.app.push_screen(LedgerScreen(self.home.viewpoint, item))

    @property
    def _line(self) -> int:
        """Where the reader is."""
        return self.home.detail.top_line or 0

    def actions_on(self, branch: str | None) -> "PageActions":
        from innernet_tui.ui.editing.page_actions import PageActions

        def written(ref: Ref | None) -> None:
            self.home.look_for_drafts()
            here = branch == self.home.viewpoint.branch
            self.home.reload(partial(self._show, ref) if ref and here else None)

        return PageActions(self.home.writer, branch, written)

    def _show(self, ref: Ref) -> None:
        if self.selected is None or self.key_of(self.selected) != ref:
            self.select(ref)

    def action_edit(self, outside: bool = False) -> None:
        if item := self.selected:
            shown = self.home.fetcher.at_hand(self.preview(item))
            page = shown if isinstance(shown, Page) else self._reader(item)
            self.actions_on(self.home.viewpoint.branch).edit(page, outside=outside, line=self._line)

    def action_create(self) -> None:
        self.actions_on(self.home.viewpoint.branch).create("dimension")

    def action_create_node(self) -> None:
        self.actions_on(self.home.viewpoint.branch).create("node")

    def action_supersede(self) -> None:
        if item := self.selected:
            self.actions_on(self.home.viewpoint.branch).supersede(item, self._line)

    def action_pin(self) -> None:
        if item := self.selected:
            self.actions_on(self.home.viewpoint.branch).toggle_pinned(item.name)

    def action_rename(self) -> None:
        item, actions = self.selected, self.actions_on(self.home.viewpoint.branch)
        if item and is_folder(item):
            actions.rename_folder(item.name)
        elif item:
            actions.rename(item)

    def action_remove(self) -> None:
        if item := self.selected:
            self.actions_on(self.home.viewpoint.branch).remove(item)
