"""The home screen keeps the panes on one place and one moment. What a pane shows and does is in `panes/`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.errors import InnernetError, NotFound
from innernet_tui.model.overview import Overview
from innernet_tui.text.plurals import count
from innernet_tui.ui import keys
from innernet_tui.ui.captures.line import repo_line
from innernet_tui.ui.home.heights import ROOMY, pane_heights
from innernet_tui.ui.home.inbox_summary import InboxSummary
from innernet_tui.ui.home.linked_folder import LOOK_SECONDS, LinkedFolder
from innernet_tui.ui.home.panes.branches import BranchesPane
from innernet_tui.ui.home.panes.handoffs import HandoffsPane
from innernet_tui.ui.home.panes.log import LogPane
from innernet_tui.ui.home.panes.pages import PagesPane
from innernet_tui.ui.home.panes.projects import ProjectsPane
from innernet_tui.ui.home.restore_page import old_version_shown, restore
from innernet_tui.ui.kit.frame.styled_text import width_of
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen
from innernet_tui.ui.viewpoint import Viewpoint

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.ui.editing.project_drafts import ProjectDrafts

_heights = lru_cache(64)(pane_heights)
_AGES_SECONDS = 60
_NEED_A_PROJECT = ("fork", "write_handoff", "search", "context", "drafts", "captures", "fold")


class HomeScreen(ListPreviewScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.IN_A_PAGE, keys.FOLD, *keys.HOME, keys.SHOW_CAPTURES, keys.QUIT]
    SIDE_SHARE = 0.34

    def __init__(self, backend: Backend, project: str | None, review: str | None, is_sample: bool) -> None:
        self.projects, self.branches = ProjectsPane(self), BranchesPane(self)
        self.pages, self.commits, self.handoffs = PagesPane(self), LogPane(self), HandoffsPane(self)
        self.panes = (self.projects, self.branches, self.pages, self.commits, self.handoffs)
        super().__init__(self.panes, leader=1)
        self.backend, self.is_sample = backend, is_sample
        self.viewpoint = Viewpoint(backend.memory(project or ""))
        self.overview: Overview | None = None
        self.inbox = InboxSummary(self)
        self.folder = LinkedFolder(self, self._show_viewpoint)
        self.drafts = 0
        self._review = review
        self._afterwards: list[Callable[[], None]] = []

    @override
    def on_mount(self) -> None:
        if self.is_sample:
            self.use_sample(self.backend)
        self.base.connection.watch_for_return(partial(self.backend.projects, limit=1))
        self.set_interval(_AGES_SECONDS, self._show_ages)
        self.set_interval(LOOK_SECONDS, self.folder.look)
        if self.viewpoint.memory.slug:
            self.open_project(self.viewpoint.memory.slug)
        self.projects.load(find=self.viewpoint.memory.slug or None)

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
        self.projects.refresh()
        self._show_viewpoint()
        self.reload()

    def go(self, place: Viewpoint, then: Callable[[], None] | None = None) -> None:
        """Move to another branch or moment of the same project."""
        was, self.viewpoint = self.viewpoint, place
        if place.branch != was.branch:
            self.commits.clear()
        if place[:3] != was[:3]:
            self.reload(then)
        elif then:
            then()
        self.branches.refresh()
        self.commits.refresh()
        self._show_viewpoint()

    def _show_viewpoint(self) -> None:
        drafts = f"● {count(self.drafts, 'draft')}, {self.base.keymap.label(keys.DRAFTS)}   " if self.drafts else ""
        where = self.base.connection.label
        where = "read-only, " * self.base.keymap.read_only + where
        left = self.viewpoint.crumbs()
        right = [(drafts, "warning"), ("sample, gone when you quit" if self.is_sample else where, "muted")]
        right[:0] = self.folder.header(self.base.keymap.label(keys.SYNC))
        room = self.app.size.width - width_of([*left, *right]) - 8
        repo = repo_line(self.overview.repo, self.overview.pending, room) if self.overview else []
        self.header.show(left, [*repo, ("   " * bool(repo), ""), *right])
        self.show_selection()

    def on_resize(self) -> None:
        self._show_viewpoint()

    def _show_ages(self) -> None:
        for pane in self.panes:
            pane.refresh()
        self.show_selection()

    @override
    def memory_changed(self) -> None:
        if self.viewpoint.memory.slug:
            self.reload()
        if not self.projects.rows.loaded:
            self.projects.load(find=self.viewpoint.memory.slug or None)

    def reload(self, then: Callable[[], None] | None = None) -> None:
        """Bring every pane up to date, in one call, leaving each cursor on its row."""
        memory, branch, limit = self.viewpoint.memory, self.viewpoint.branch, max(self.app.size.height // 2, 14)
        self._afterwards += [then] if then else []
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
        self.call_after_refresh(self.folder.look)
        afterwards, self._afterwards = self._afterwards, []
        for then in afterwards:
            then()
        if first:
            self.call_after_refresh(self.look_for_drafts)
        if branch := self._review:
            self._review = None
            self.branches.open_review_of(branch)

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
    def project_drafts(self) -> ProjectDrafts:
        from innernet_tui.ui.editing.project_drafts import ProjectDrafts

        return ProjectDrafts(self.backend.location, self.viewpoint.memory.slug)

    def look_for_drafts(self) -> None:
        from innernet_tui.ui.editing.unsaved import unsaved

        self.drafts = len(unsaved(self.project_drafts))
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

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.reading or self.viewpoint != self.viewpoint.outer()
        if action == "on_page":
            name = str(parameters[0]).partition("(")[0]
            return self.reading and self.leader is self.pages and self.pages.applies(name, self.pages.selected)
        if action == "restore":
            return old_version_shown(self) is not None
        if action == "sync":
            return self.folder.link is not None
        if action == "quit":
            return not self.reading
        if action in _NEED_A_PROJECT:
            waiting = {"drafts": self.drafts, "fold": self.overview and self.overview.pending}
            return self.overview is not None and bool(waiting.get(action, True))
        return super().check_action(action, parameters)

    def action_pane(self, index: int) -> None:
        self.set_focus(self.panes[index])

    def action_next_pane(self, step: int) -> None:
        self.action_pane((self.lists.index(self.leader) + step) % len(self.lists))

    @override
    def action_back(self) -> None:
        if self.reading:
            self.action_leave()
        else:
            self.go(self.viewpoint.outer())

    def action_quit(self) -> None:
        self.app.exit()

    async def action_on_page(self, action: str) -> None:
        await self.pages.run_action(action)

    def action_restore(self) -> None:
        shown = old_version_shown(self)
        if shown:
            restore(self, *shown)

    def action_sync(self) -> None:
        self.folder.sync()

    def action_fork(self) -> None:
        self.branches.fork()

    def action_write_handoff(self) -> None:
        self.handoffs.write()

    def action_search(self) -> None:
        from innernet_tui.ui.home.go_to import search

        search(self)

    def action_context(self) -> None:
        from innernet_tui.ui.context.screen import context_screen

        self.app.push_screen(context_screen(self.viewpoint.memory))

    def action_captures(self) -> None:
        from innernet_tui.ui.captures.screen import CapturesScreen

        self.app.push_screen(CapturesScreen(self.viewpoint.memory))

    def action_fold(self) -> None:
        from innernet_tui.ui.captures.fold_now import fold_now

        fold_now(self.base, self.viewpoint.memory)

    def action_drafts(self) -> None:
        from innernet_tui.ui.home.go_to import pick_draft

        pick_draft(self)
