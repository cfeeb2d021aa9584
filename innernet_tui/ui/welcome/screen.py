"""What an empty store opens on."""

from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static
from typing_extensions import override

from innernet_tui.backend.memory import Backend
from innernet_tui.errors import InnernetError
from innernet_tui.text.visible import visible_line
from innernet_tui.ui import keys
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.lists.rows import Fetch, fixed
from innernet_tui.ui.kit.lists.view import ListView
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.welcome.forms import import_form, is_in_git, project_form

_LOGO = """\
╷ ╭─╮ ╭─╮ ╭─╮ ╭─╴ ╭─╮ ╭─╮ ┼─
│ │ │ │ │ ├─╯ │   │ │ ├─╯ │
╵ ╵ ╵ ╵ ╵ ╰─╴ ╵   ╵ ╵ ╰─╴ ╰─"""
_PITCH = "A project's memory: pages that people and agents keep,\nwith branches to review, a log and handoffs."


class Way(NamedTuple):
    action: str
    title: str
    detail: str


_HISTORY = Way("history", "Import this folder with its git history", "Each commit keeps its author, date and message.")
_WAYS = (
    Way("sample", "Look around the sample", "Branches to review and merge. Gone when you quit."),
    Way("import", "Import a folder of Markdown", "Each file becomes a page."),
    Way("create", "Create a project", "Start with no pages."),
)


class Ways(ListView[Way]):
    ROW_LINES = 2

    @override
    def fetcher(self) -> Fetch[Way]:
        return fixed((*_WAYS[:2], _HISTORY, *_WAYS[2:]) if self.has_class("in-git") else _WAYS)

    @override
    def heading(self, tone: str) -> StyledText:
        return [("There is no project here yet", tone)]

    @override
    def draw(self, item: Way) -> tuple[StyledText, StyledText]:
        key = self.owner.base.keymap.key_for(f"welcome.{item.action}")
        return [(f" {key}  ", "primary bold"), (item.title, "bold")], ()

    @override
    def draw_below(self, item: Way) -> StyledText:
        return [(f"    {item.detail}", "muted")]

    @override
    def action_open(self) -> None:
        if self.selected:
            self.app.call_next(self.screen.run_action, self.selected.action)


class WelcomeScreen(BaseScreen[tuple[Backend, str]]):
    """Answers the backend and the project to open."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.WELCOME]
    CSS_PATH = STYLES / "welcome.tcss"

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._ways = Ways()
        self._ways.set_class(is_in_git("."), "in-git")
        self._sampling = False

    @override
    def compose(self) -> ComposeResult:
        store = Static(visible_line(f"Kept in {self._backend.location}"), markup=False, classes="store")
        yield Widget(Static(_LOGO, classes="logo"), Static(_PITCH), self._ways, store, classes="welcome")
        yield Footer()

    def on_mount(self) -> None:
        self._ways.load()
        self.set_focus(self._ways)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._sampling and (action != "history" or self._ways.has_class("in-git"))

    def action_open(self) -> None:
        self._ways.action_open()

    def action_create(self) -> None:
        self.app.push_screen(project_form(self._backend), self._made)

    def action_import(self) -> None:
        self.app.push_screen(import_form(self.base, self._backend), self._made)

    def action_history(self) -> None:
        self.app.push_screen(import_form(self.base, self._backend, with_history=True), self._made)

    def _made(self, slug: str | None) -> None:
        if slug:
            self.dismiss((self._backend, slug))

    def action_sample(self) -> None:
        from innernet_tui.sample import open_sample

        resources = self.base.resources

        def make() -> tuple[Backend, str]:
            backend = resources.enter_context(open_sample())
            return backend, backend.projects().projects[0].slug

        self._sampling = True
        self.app.notify("Making the sample…")
        self.calls.write(make, self._sampled, failed=self._failed)

    def _sampled(self, way_in: tuple[Backend, str]) -> None:
        self.base.connection.switch_to(way_in[0])
        self.base.message = None
        self.dismiss(way_in)

    def _failed(self, error: InnernetError) -> None:
        self._sampling = False
        self.calls.report(error)
