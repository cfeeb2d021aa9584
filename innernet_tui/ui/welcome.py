"""The ways into a memory: what an empty store opens on, and the forms that make a project and answer its slug."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static
from typing_extensions import override

from innernet_tui.backend.memory import Backend
from innernet_tui.errors import InnernetError, InvalidInput, Refused
from innernet_tui.text.names import slugify
from innernet_tui.text.plurals import count
from innernet_tui.text.visible import visible_line
from innernet_tui.ui import keys
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.lists import Fetch, ListView, fixed
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.services import AppServices
from innernet_tui.ui.kit.themes import STYLES

if TYPE_CHECKING:
    from innernet_tui.folders.import_folder import Imported

_LOGO = """\
╷ ╭─╮ ╭─╮ ╭─╮ ╭─╴ ╭─╮ ╭─╮ ┼─
│ │ │ │ │ ├─╯ │   │ │ ├─╯ │
╵ ╵ ╵ ╵ ╵ ╰─╴ ╵   ╵ ╵ ╰─╴ ╰─"""
_PITCH = "A project's memory: pages that people and agents keep,\nwith branches to review, a log and handoffs."
_PROGRESS_EVERY = 100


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


def project_form(backend: Backend) -> Prompt:
    def create(name: str, tagline: str) -> str:
        return backend.create_project(slugify(name) or name, name=name, tagline=tagline).slug

    return Prompt(
        "New project", Field("Name", placeholder="such as Atlas"), Field("Tagline", required=False), write=create
    )


def is_in_git(folder: str) -> bool:
    from innernet_tui.folders import ignored

    try:
        return ignored.is_in_git(Path(folder).resolve())
    except OSError:  # the working directory is gone
        return False


def import_form(app: AppServices, backend: Backend, into: str = "", *, with_history: bool = False) -> Prompt:
    """Before a folder is mixed into another folder's project, the form stops once to say so."""
    send = app.connection.to_app_thread()
    said: set[str] = set()

    def say(message: str) -> None:
        send(lambda: app.notify(message))

    def progress(done: int, total: int) -> None:
        if done % _PROGRESS_EVERY == 0:
            say(f"Read {done:,} of {total:,} {'commits' if with_history else 'files'}…")

    def stop_once(text: str) -> None:
        if text not in said:
            said.add(text)
            raise Refused(f"{text} Press Enter again to go on.")

    def run(folder: str, project: str) -> str:
        from innernet_tui.folders.import_folder import import_folder

        try:
            path = Path(folder.strip("'\"")).expanduser()  # terminals quote a path that is dropped on them
        except RuntimeError:
            raise InvalidInput(f"{folder} starts with a home folder that does not exist. Give the full path.") from None
        done = import_folder(
            backend,
            path,
            project=slugify(project) or None,
            git=with_history,
            progress=progress,
            ask=lambda doubt: stop_once(doubt.text),
        )
        say(_summary(done, offers_history=not with_history and is_in_git(str(path))))
        return done.project

    return Prompt(
        "Import a folder with its git history" if with_history else "Import a folder of Markdown",
        Field("Folder", "." if with_history else "", placeholder="such as ~/notes"),
        Field("Project", into, placeholder="the folder's name", required=False),
        note="Each .md file becomes a page. The folder is not changed.",
        write=run,
    )


def _summary(done: "Imported", offers_history: bool) -> str:
    pages = done.added + done.modified + (done.unchanged if done.history else 0)
    history = f" and {count(done.history, 'commit')}" if done.history else ""
    said = f"Imported {count(pages, 'page')}{history} into {done.project}."
    if done.conflicts:
        said += f" Review {done.waits_on} for {count(len(done.conflicts), 'conflict')}."
    if done.refused:
        said += f" Refused {count(len(done.refused), 'file')}: {done.refused[0].why}"
    if done.skipped:
        said += f" Skipped {count(len(done.skipped), 'file')}."
    return said + " `import --git` adds its history." * offers_history
