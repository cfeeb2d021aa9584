"""The home screen's own keys, and the ways from one pane to another. What a pane shows and does is in `panes/`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from textual.binding import Binding, BindingType
from typing_extensions import override

from innernet_tui.model.log import Commit
from innernet_tui.model.pages import ABSENT, TRUNK, Edit, PageEntry, Ref, Saved
from innernet_tui.text.labels import short_hash
from innernet_tui.ui import keys
from innernet_tui.ui.captures.waiting import fold_now
from innernet_tui.ui.home.linked_folder import LOOK_SECONDS
from innernet_tui.ui.home.navigation import HomeNavigator
from innernet_tui.ui.home.page_warnings import PageWarnings
from innernet_tui.ui.home.pane import HomePane, PaneScreen
from innernet_tui.ui.home.panes.branches import BranchesPane
from innernet_tui.ui.home.panes.handoffs import HandoffsPane
from innernet_tui.ui.home.panes.log import LogPane
from innernet_tui.ui.home.panes.pages import PagesPane
from innernet_tui.ui.home.panes.projects import ProjectsPane
from innernet_tui.ui.viewpoint import Viewpoint

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.model.search import Hit
    from innernet_tui.ui.editing.project_drafts import DraftSubject

_AGES_SECONDS = 60
_NEED_A_PROJECT = ("fork", "write_handoff", "search", "context", "drafts", "captures", "fold")


class HomeScreen(PaneScreen):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.IN_A_PAGE, keys.FOLD, *keys.HOME, keys.SHOW_CAPTURES, keys.QUIT]

    def __init__(self, backend: Backend, project: str | None, review: str | None, is_sample: bool) -> None:
        self.projects, self.branches = ProjectsPane(self), BranchesPane(self)
        self.pages, self.commits, self.handoffs = PagesPane(self), LogPane(self), HandoffsPane(self)
        panes: list[HomePane[Any]] = [self.projects, self.branches, self.pages, self.commits, self.handoffs]
        super().__init__(panes, backend, project, is_sample)
        self.review_on_opening = review
        self.detail.navigator = HomeNavigator(self, self.pages, self.branches)
        self._page_warnings = PageWarnings(self)

    @override
    def show_selection(self) -> None:
        super().show_selection()
        self._page_warnings.follow(self.pages.selected_page if self.leader is self.pages else None)

    def action_warnings(self) -> None:
        from innernet_tui.ui.warnings import WarningsScreen

        self.app.push_screen(WarningsScreen(self.viewpoint.memory, None, self._page_warnings.found[0].id))

    @override
    def on_mount(self) -> None:
        if self.is_sample:
            self.use_sample(self.backend)
        self.base.connection.watch_for_return(partial(self.backend.projects, limit=1))
        self.set_interval(_AGES_SECONDS, self.redraw)
        self.set_interval(LOOK_SECONDS, self.folder.look)
        if self.viewpoint.memory.slug:
            self.open_project(self.viewpoint.memory.slug)
        self.projects.load(find=self.viewpoint.memory.slug or None)

    @override
    def memory_changed(self) -> None:
        if self.viewpoint.memory.slug:
            self.reload()
        if not self.projects.rows.loaded:
            self.projects.load(find=self.viewpoint.memory.slug or None)

    @override
    def focus_pane(self, name: Literal["branches", "pages"]) -> None:
        self.set_focus(self.pages if name == "pages" else self.branches)

    @override
    def show_commit(self, commit: str | None) -> None:
        self.commits.select(commit)

    @override
    def show_log_of(self, page: Ref) -> None:
        self.commits.show_page(page)

    @override
    def open_review_of(self, branch: str) -> None:
        self.branches.open_review_of(branch)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.reading or self.viewpoint != self.viewpoint.outer()
        if action == "on_page":
            name = str(parameters[0]).partition("(")[0]
            return self.reading and self.leader is self.pages and self.pages.applies(name, self.pages.selected)
        if action == "restore":
            return self._old_version_shown() is not None
        if action == "warnings":
            return bool(self._page_warnings.found)
        if action == "sync":
            return self.folder.link is not None
        if action == "quit":
            return not self.reading
        if action in _NEED_A_PROJECT:
            waiting = {"drafts": self.drafts, "fold": self.overview and self.overview.pending}
            return self.overview is not None and bool(waiting.get(action, True))
        return super().check_action(action, parameters)

    @override
    def word_for(self, binding: Binding) -> str:
        if binding.action in ("open", "toggle_folder") and isinstance(self.leader, HomePane):
            return self.leader.word_for_opening() or binding.description
        return super().word_for(binding)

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

    def _old_version_shown(self) -> tuple[Ref, str] | None:
        """The page, and the commit as of which it is shown."""
        commit, page = self.commits.selected, self.commits.page
        if self.leader is self.commits and commit and page:
            return page, commit.hash
        if self.leader is self.pages and self.viewpoint.at and isinstance(entry := self.pages.selected, PageEntry):
            return Ref(entry.name, entry.kind), self.viewpoint.at
        return None

    def action_restore(self) -> None:
        """Bring back the old version of a page. It is a new save, so the versions in between stay in the log."""
        from innernet_tui.ui.history.documents import page_at

        shown = self._old_version_shown()
        assert shown is not None and self.overview is not None
        page, commit = shown
        memory, branch, newest_seen = self.viewpoint.memory, self.viewpoint.branch, self.overview.log.commits[0].hash

        def save() -> Saved:
            seen = memory.pages.versions([page], at=newest_seen)
            edit = Edit(
                page.name, page_at(memory, page, commit).content, page.kind, seen[0].version if seen else ABSENT
            )
            return memory.pages.save([edit], branch=branch, message=f"Restore {page.name} as of {short_hash(commit)}")

        def saved(answer: Saved) -> None:
            self.reload()
            done = f"Restored {page.name} as of {short_hash(commit)}. An undo in the log takes that back."
            self.notify(done if answer.commit else f"{page.name} already reads like that.")

        self.calls.write(save, saved)

    def action_sync(self) -> None:
        self.folder.sync()

    def action_fork(self) -> None:
        self.branches.fork()

    def action_write_handoff(self) -> None:
        self.handoffs.write()

    def action_search(self) -> None:
        from innernet_tui.ui.search import SearchScreen

        self.app.push_screen(SearchScreen(self.viewpoint.memory), self._go_to_hit)

    def _go_to_hit(self, hit: Hit | None) -> None:
        memory = self.viewpoint.memory

        def to_commit(commit: Commit) -> None:
            def select() -> None:
                self.commits.select(commit.hash, near=self.commits.place_of(commit))

            self.go(Viewpoint(memory, None if commit.branch == TRUNK else commit.branch), select)

        if hit is None:
            return
        if hit.kind == "commit":
            self.calls.read(partial(memory.history.commit, hit.name), to_commit)
        elif hit.kind == "thread":
            from innernet_tui.ui.threads import ThreadsScreen

            self.app.push_screen(ThreadsScreen(memory, hit.branch or "", [int(hit.name)]))
        elif hit.kind == "handoff":
            self.handoffs.select(int(hit.name), near=self.handoffs.length - int(hit.name))
        else:
            ref = Ref(hit.name, hit.kind)
            self.go(Viewpoint(memory), lambda: self.pages.select_line(ref, hit.line))

    def action_context(self) -> None:
        from innernet_tui.ui.context import context_screen

        self.app.push_screen(context_screen(self.viewpoint.memory))

    def action_captures(self) -> None:
        from innernet_tui.ui.captures.screen import CapturesScreen

        self.app.push_screen(CapturesScreen(self.viewpoint.memory))

    def action_fold(self) -> None:
        fold_now(self.base, self.viewpoint.memory)

    def action_drafts(self) -> None:
        from innernet_tui.ui.editing.rescue import offer_drafts

        def edit(subject: DraftSubject) -> None:
            if subject.kind == "handoff":
                self.handoffs.writing(subject.name).begin()
            elif work := self.writer.drafts.find(subject):
                self.pages.actions_on(subject.branch).write(Ref(subject.name, subject.kind), work)

        offer_drafts(self.writer, edit, self.branches.review)
