"""The backend's projects."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.paging import batches
from innernet_tui.errors import InnernetError
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.overview import Overview
from innernet_tui.model.projects import Project
from innernet_tui.text.same_word import plain_form
from innernet_tui.ui import keys
from innernet_tui.ui.home.pane import HomePane
from innernet_tui.ui.home.summaries import LISTED, project_document
from innernet_tui.ui.kit.frame.labels import ago
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.preview.screen import Preview

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend


class ProjectsPane(HomePane[Project]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.PROJECTS]
    NAME = "Projects"
    EMPTY = "No project yet."
    BLOCK = LIST_ROWS

    @override
    def fetcher(self) -> Fetch[Project]:
        backend, wanted = self.home.backend, plain_form(self.filter)

        def fetch(skip: int, limit: int) -> tuple[Sequence[Project], int]:
            listed = batches(lambda cursor: backend.projects(cursor=cursor, limit=LIST_ROWS))
            found = [
                one for batch in listed for one in batch.projects if wanted in plain_form(f"{one.slug} {one.name}")
            ]
            return fixed(found)(skip, limit)

        return fetch

    @override
    def loaded(self) -> None:
        """With no project named, the first one opens, or else the welcome screen."""
        if not self.filter:
            self.length = self.rows.total
            if not self.memory.slug and (first := self.rows.get(0)):
                self.home.open_project(first.slug)
            elif not self.memory.slug:
                from innernet_tui.ui.welcome import WelcomeScreen

                self.app.push_screen(WelcomeScreen(self.home.backend), self._welcomed)

    @override
    def fail(self, error: InnernetError) -> None:
        super().fail(error)
        self.home.fail(error)

    @override
    def take(self, overview: Overview) -> None:
        """An overview is of one project. The list is read anew when the pane gets the focus."""

    def on_focus(self) -> None:
        self.load(keep=True)

    @override
    def key_of(self, item: Project) -> Hashable:
        return item.slug

    @override
    def draw(self, item: Project) -> tuple[StyledText, StyledText]:
        is_open = item.slug == self.memory.slug
        return [("● " if is_open else "  ", "secondary"), (Name(item.slug), "bold" if is_open else "")], ()

    @override
    def preview(self, item: Project) -> Preview:
        memory, overview = self.home.backend.memory(item.slug), self.home.overview
        title = f"{item.slug} · {item.type} · created {ago(item.created_at)}"
        build, fetch = partial(project_document, self.home), partial(memory.overview, limit=LISTED)
        version = overview and (overview.revision, len(self.home.warnings.counts(overview)))
        return Preview(item.slug, title, build, fetch, version)

    @override
    def applies(self, action: str, item: Project | None) -> bool:
        return item is not None or action in ("create", "import")

    @override
    def action_open(self) -> None:
        if self.selected:
            self._open(self.selected.slug)

    def action_create(self) -> None:
        from innernet_tui.ui.welcome import project_form

        self.app.push_screen(project_form(self.home.backend), self._open)

    def action_import(self) -> None:
        from innernet_tui.ui.welcome import ask_to_import

        overview = self.home.overview
        empty = overview.project.slug if overview and not overview.pages.total else ""
        ask_to_import(self.home, self.home.backend, self._open, into=empty, links=not self.home.is_sample)

    def _welcomed(self, way_in: tuple[Backend, str] | None) -> None:
        if way_in:
            if way_in[0] is not self.home.backend:
                self.home.use_sample(way_in[0])
            self._open(way_in[1])

    def _open(self, slug: str | None) -> None:
        if slug:
            self.home.open_project(slug)
            self.filter = ""
            self.load(find=slug)
            self.home.focus_pane("branches")
