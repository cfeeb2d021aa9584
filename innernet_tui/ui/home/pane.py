"""What the five panes share, and the half of the home screen that holds them together."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

from textual import events
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.errors import InnernetError, NotFound
from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import Ref
from innernet_tui.text.plurals import count
from innernet_tui.ui import keys
from innernet_tui.ui.captures.waiting import repo_line
from innernet_tui.ui.home.inbox_summary import InboxSummary
from innernet_tui.ui.home.linked_folder import LinkedFolder
from innernet_tui.ui.home.waiting_warnings import WaitingWarnings
from innernet_tui.ui.kit.frame.styled_text import StyledText, width_of
from innernet_tui.ui.kit.keys import FILTER, LIST
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, PreviewList
from innernet_tui.ui.viewpoint import Point, Viewpoint

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend, Memory
    from innernet_tui.ui.editing.project_drafts import Writer

T = TypeVar("T")
_CORNER = 3  # cells before a caption
_OF_EVERY_LIST = {binding.action.partition("(")[0] for binding in LIST + FILTER}
ROOMY = 34  # below this height the panes share edges, and only the focused one grows and has a frame of its own


class HomePane(PreviewList[T]):
    """A pane's first tab is its plain list, named "". The overview brings that list's first rows."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.PANE]
    FIRST_TAB = "all"
    NEWEST_FIRST = False  # then an untouched pane in the background stays on the newest row

    def __init__(self, home: PaneScreen) -> None:
        super().__init__()
        self.home = home
        self.tab = ""
        self.length = 1  # unfiltered, so that the panes keep still while one types

    @property
    def memory(self) -> Memory:
        return self.home.viewpoint.memory

    @property
    @override
    def is_slow(self) -> bool:
        return bool(self.filter)

    def tabs(self) -> Sequence[str]:
        return ("",)

    def first_rows(self, overview: Overview) -> tuple[Sequence[T], int]:
        raise NotImplementedError

    def copyable(self, item: T) -> str:
        return str(self.key_of(item))

    def applies(self, action: str, item: T | None) -> bool:
        """Whether one of the pane's own keys does anything on this row."""
        return item is not None

    def word_for_opening(self) -> str | None:
        """The footer's word for opening the selected row, where that depends on the row."""
        return None

    def take(self, overview: Overview) -> None:
        first = self.first_rows(overview)
        self.length = first[1]
        keep = self.leads or self.cursor > 0 or not self.NEWEST_FIRST
        self.load(keep=keep, first=None if self.filter or self.tab else first)

    def branch_changed(self) -> None:
        """The screen has moved to another branch, and its rows are on their way."""

    def start_afresh(self) -> None:
        self.filter = self.tab = self.problem = ""
        self.clear()

    def select(self, key: Hashable, *, tab: str = "", near: int = 0) -> None:
        """Focus the pane on a row, whatever filter hid it."""
        self.filter, self.tab = "", tab
        self.load(find=key, near=near)
        self.home.set_focus(self)

    @override
    def label(self, tone: str) -> StyledText:
        number = (f"{self.home.lists.index(self) + 1} ", "accent bold" if "bold" in tone else "muted")
        return [number, (self.NAME, tone), *([(" · ", "muted"), (self.tab, "accent")] if self.tab else [])]

    @override
    def footnote(self) -> StyledText:
        if not self.check_action("tab", ()):
            return ()
        line = [(self.home.base.keymap.key_for("pane.next_tab"), "primary bold")]
        for tab in self.tabs():
            line += [(" ", ""), (tab or self.FIRST_TAB, "accent underline" if tab == self.tab else "muted")]
        return line

    @override
    def on_click(self, event: events.Click) -> None:
        """On a tab's name, which stands in the footnote after the key and a space."""
        if event.y == self.outer_size.height - 1 and (line := self.footnote()):
            event.prevent_default()
            for index, tab in enumerate(self.tabs()):
                if _CORNER + width_of(line[: 2 * index + 2]) <= event.x < _CORNER + width_of(line[: 2 * index + 3]):
                    self.show_tab(tab)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not super().check_action(action, parameters):
            return False
        if action == "tab":
            return len(self.tabs()) > 1
        return action in _OF_EVERY_LIST or self.applies(action, self.selected)

    def action_tab(self, step: int) -> None:
        tabs = self.tabs()
        self.show_tab(tabs[(tabs.index(self.tab) + step) % len(tabs)] if self.tab in tabs else "")

    def show_tab(self, tab: str) -> None:
        self.tab = tab
        self.clear()
        self.load()

    def mark_for_comparing(self, point: Point) -> None:
        place = self.home.viewpoint
        self.home.go(place._replace(mark=None if place.mark == point else point))
        if self.home.viewpoint.mark:
            self.app.notify("Now select another commit or branch.")

    def open_changes(self, to: Point, since: Point | None = None) -> None:
        from innernet_tui.ui.history.changes import ChangesScreen

        self.app.push_screen(ChangesScreen(self.memory, to, since))

    def action_copy(self) -> None:
        if (item := self.selected) is not None:
            self.copy(self.copyable(item))

    def copy(self, text: str) -> None:
        self.home.base.copy(text, text if len(text) < 41 and "\n" not in text else f"{len(text):,} characters")


class PaneScreen(ListPreviewScreen[None]):
    """The half of the home screen that its panes see. It keeps them on one place and one moment.

    The first pane lists the projects, and the others show the open one. Only `HomeScreen` tells those apart, so it
    fills in the ways from one pane to another.
    """

    SIDE_SHARE = 0.34

    def __init__(self, panes: Sequence[HomePane[Any]], backend: Backend, project: str | None, is_sample: bool) -> None:
        super().__init__(panes, leader=1)
        self.panes = panes
        self.backend, self.is_sample = backend, is_sample
        self.viewpoint = Viewpoint(backend.memory(project or ""))
        self.overview: Overview | None = None
        self.inbox = InboxSummary(self, lambda: self.viewpoint.memory, self.redraw)
        self.warnings = WaitingWarnings(self, lambda: self.viewpoint.memory, self.redraw)
        self.folder = LinkedFolder(self, self._show_viewpoint)
        self.drafts = 0
        self.review_on_opening: str | None = None  # a branch
        self._afterwards: list[Callable[[], None]] = []

    def focus_pane(self, name: Literal["branches", "pages"]) -> None:
        raise NotImplementedError

    def show_commit(self, commit: str | None) -> None:
        raise NotImplementedError

    def show_log_of(self, page: Ref) -> None:
        raise NotImplementedError

    def open_review_of(self, branch: str) -> None:
        raise NotImplementedError

    def use_sample(self, sample: Backend) -> None:
        from innernet_tui.ui.kit.draft_files import throwaway_drafts

        self.backend, self.is_sample = sample, True
        self.base.resources.enter_context(throwaway_drafts())

    def open_project(self, slug: str) -> None:
        self.overview = None
        self.base.keymap.read_only = False
        for pane in self.panes[1:]:
            pane.start_afresh()
        self.viewpoint = Viewpoint(self.backend.memory(slug))
        self.folder.follow(self.backend, self.viewpoint.memory.slug)
        self.base.connection.watch_for_return(partial(self.backend.projects, limit=1))
        self.panes[0].refresh()
        self._show_viewpoint()
        self.reload()

    def go(self, place: Viewpoint, then: Callable[[], None] | None = None) -> None:
        """Move to another branch or moment of the same project."""
        was, self.viewpoint = self.viewpoint, place
        if place.branch != was.branch:
            for pane in self.panes:
                pane.branch_changed()
        if place[:3] != was[:3]:
            self.reload(then)
        elif then:
            then()
        for pane in self.panes:
            pane.refresh()
        self._show_viewpoint()

    def _show_viewpoint(self) -> None:
        drafts = f"● {count(self.drafts, 'draft')}, {self.base.keymap.label(keys.DRAFTS)}   " if self.drafts else ""
        where = self.base.connection.label
        if self.base.keymap.read_only:
            where = f"read-only, {where}"
        left = self.viewpoint.crumbs()
        right = [(drafts, "warning"), ("sample, gone when you quit" if self.is_sample else where, "muted")]
        spare = self.app.size.width - width_of([*left, *right]) - 4
        right[:0] = self.folder.header(self.base.keymap.label(keys.SYNC), spare)
        room = self.app.size.width - width_of([*left, *right]) - 8
        repo = repo_line(self.overview.repo, self.overview.pending, room) if self.overview else []
        self.header.show(left, [*repo, ("   " * bool(repo), ""), *right])
        self.show_selection()

    def on_resize(self) -> None:
        self._show_viewpoint()

    def redraw(self) -> None:
        for pane in self.panes:
            pane.refresh()
        self.show_selection()

    def reload(self, then: Callable[[], None] | None = None) -> None:
        """Bring every pane up to date, in one call, leaving each cursor on its row."""
        memory, branch, limit = self.viewpoint.memory, self.viewpoint.branch, max(self.app.size.height // 2, 14)
        if then:
            self._afterwards.append(then)
        self.calls.read(
            lambda: memory.overview(branch=branch, limit=limit), self._take, slot="overview", failed=self.fail
        )

    def _take(self, overview: Overview) -> None:
        first = self.overview is None
        self.overview = overview
        self.base.keymap.read_only = overview.role == "viewer"
        self.base.connection.watch(self.viewpoint.memory.revision, overview.revision)
        for pane in self.panes:
            pane.take(overview)

        self._show_viewpoint()
        self.call_after_refresh(self.inbox.follow, overview)
        self.warnings.follow(overview)
        self.call_after_refresh(self.folder.look)
        self.folder.note_newest(overview.log.commits[0])
        afterwards, self._afterwards = self._afterwards, []
        for then in afterwards:
            then()
        if first:
            self.call_after_refresh(self.look_for_drafts)
        if self.review_on_opening:
            branch, self.review_on_opening = self.review_on_opening, None
            self.open_review_of(branch)

    def fail(self, error: InnernetError) -> None:
        self._afterwards = []
        if self.overview is None:
            for pane in self.panes[1:]:
                pane.fail(error)
        if self.overview is None and not isinstance(error, NotFound):
            self.base.connection.refused(str(error))
        elif self.overview is not None:  # otherwise the right side says it
            self.calls.report(error)

    @property
    def writer(self) -> Writer:
        from innernet_tui.ui.editing.project_drafts import ProjectDrafts, Writer

        memory = self.viewpoint.memory
        return Writer(self, memory, ProjectDrafts(self.backend.location, memory.slug))

    def look_for_drafts(self) -> None:
        from innernet_tui.ui.editing.project_drafts import unsaved

        self.drafts = len(unsaved(self.writer.drafts))
        self._show_viewpoint()

    @override
    def on_screen_resume(self) -> None:
        if self.overview:
            self.call_after_refresh(self.look_for_drafts)

    @override
    def heights(self, height: int) -> Sequence[int]:
        closed = True
        for pane in self.panes:
            edges = closed or pane.leads, height >= ROOMY or pane.leads or pane is self.panes[-1]
            if edges != (pane.opens_above, pane.closes_below):
                pane.opens_above, pane.closes_below = edges
                pane.refresh()
            closed = pane.closes_below
        rows = tuple(min(pane.length, height) for pane in self.panes)
        return _heights(height, rows, self.lists.index(self.leader))


def pane_heights(height: int, rows: Sequence[int], leader: int) -> list[int]:
    """Each pane's height with its frame, for panes that hold so many `rows`. Every heading shows if it can."""
    panes = range(len(rows))
    roomy = height >= ROOMY
    frames = [2 if roomy or pane in (leader, panes[-1]) else 1 for pane in panes]
    spare = height - sum(frames)
    if spare < 1:
        return [height if pane == leader else 0 for pane in panes]
    weights = [1 if roomy or pane != leader else 3 for pane in panes]
    if leader != 0:
        rows = [min(rows[0], 3 if roomy else 1), *rows[1:]]  # projects are seldom switched
    given = [0 for _ in panes]
    for _ in range(spare):
        hungry = [pane for pane in panes if given[pane] < max(rows[pane], 1)] or panes[1:]
        given[min(hungry, key=lambda pane: (given[pane] / weights[pane], -weights[pane]))] += 1
    return [frame + inside for frame, inside in zip(frames, given, strict=True)]


_heights = lru_cache(64)(pane_heights)
