"""The ways into a memory: what an empty store opens on, and the forms that make a project and answer its slug."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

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
from innernet_tui.ui.kit.dialogs.dialog import Confirm
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.lists import ListView
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.services import AppServices
from innernet_tui.ui.kit.themes import STYLES

if TYPE_CHECKING:
    from innernet_tui.folders.import_folder import Imported
    from innernet_tui.folders.links import FolderLink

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
        ask_to_import(self, self._backend, self._made)

    def action_history(self) -> None:
        ask_to_import(self, self._backend, self._made, folder=".")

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


class _Brought(NamedTuple):
    """An import, what is said of it, and the link that it made if that is a checkout's and could make commits."""

    project: str
    summary: str
    checkout: "FolderLink | None"


def ask_to_import(
    screen: BaseScreen[Any],
    backend: Backend,
    then: Callable[[str], None],
    *,
    folder: str = "",
    into: str = "",
    links: bool = True,
) -> None:
    """Import a folder, link it if this `links`, and give `then` the project. A checkout is asked about commits."""
    app = screen.base

    def finish(brought: _Brought, more: str = "") -> None:
        app.notify(brought.summary + more)
        then(brought.project)

    def answered(brought: _Brought, commits: bool | None) -> None:
        def failed(error: InnernetError) -> None:
            then(brought.project)
            screen.calls.report(error)

        if commits and brought.checkout:
            start = partial(_start_committing, backend, brought.checkout)
            screen.calls.write(start, partial(finish, brought), failed=failed)
        else:
            finish(brought)

    def imported(brought: _Brought | None) -> None:
        from innernet_tui.folders.links import COMMIT_BRANCH

        if brought and brought.checkout:
            question = (
                "The memory's changes can come back as commits, or as edits to its files. "
                f"Commit them to the git branch {COMMIT_BRANCH}? Nothing is pushed."
            )
            app.push_screen(Confirm("This is a git checkout", question), partial(answered, brought))
        elif brought:
            finish(brought)

    app.push_screen(_import_form(app, backend, folder, into, links), imported)


def _import_form(app: AppServices, backend: Backend, folder: str, into: str, links: bool) -> Prompt:
    """Before a folder is mixed into another folder's project, the form stops once to say so."""
    send = app.connection.to_app_thread()
    said: set[str] = set()

    def progress(done: int, total: int) -> None:
        if done % _PROGRESS_EVERY == 0:
            send(lambda: app.notify(f"Read {done:,} of {total:,}…"))

    def stop_once(text: str) -> None:
        if text not in said:
            said.add(text)
            raise Refused(f"{text} Press Enter again to go on.")

    def run(folder: str, project: str) -> _Brought:
        from innernet_tui.folders.import_folder import import_folder

        try:
            path = Path(folder.strip("'\"")).expanduser()  # terminals quote a path that is dropped on them
        except RuntimeError:
            raise InvalidInput(f"{folder} starts with a home folder that does not exist. Give the full path.") from None
        is_checkout = _is_a_checkout(path)
        done = import_folder(
            backend,
            path,
            project=slugify(project) or None,
            git=is_checkout,
            progress=progress,
            ask=lambda doubt: stop_once(doubt.text),
        )
        link = _new_link(backend, path, done.project) if links else None
        summary = _summary(done) + (" The folder is linked." if link else "")
        return _Brought(done.project, summary, link if link and is_checkout and not link.branch else None)

    note = "Each .md file becomes a page, and a git checkout brings its history. "
    return Prompt(
        "Import a folder of Markdown",
        Field("Folder", folder, placeholder="such as ~/notes"),
        Field("Project", into, placeholder="the folder's name", required=False),
        note=note + ("The folder is linked, and not changed until you sync." if links else "It is not changed."),
        write=run,
    )


def _is_a_checkout(folder: Path) -> bool:
    if not is_in_git(str(folder)):
        return False
    from innernet_tui.folders.git.work_tree import work_tree_of

    return work_tree_of(folder, was_a_checkout=False) is not None


def _new_link(backend: Backend, folder: Path, project: str) -> "FolderLink | None":
    """None for a folder that has a link already, which stays as it is."""
    from innernet_tui.folders.links import FolderLink, keep_link, link_of
    from innernet_tui.folders.sync_folder import default_branch

    folder = folder.resolve()
    if link_of(folder):
        return None
    link = FolderLink(str(folder), backend.location, not backend.is_local, True, project, default_branch(folder))
    keep_link(link)
    return link


def _start_committing(backend: Backend, link: "FolderLink") -> str:
    """The memory hears of it now, so that the first merge is a git commit of its own. Gives a sentence to add."""
    from innernet_tui.folders.links import COMMIT_BRANCH, keep_link
    from innernet_tui.folders.sync_folder import commit_to_git

    link = link._replace(commit_to=COMMIT_BRANCH)
    commit_to_git(backend, link)
    keep_link(link)
    return f" Changes go to the git branch {COMMIT_BRANCH}."


def _summary(done: "Imported") -> str:
    pages = done.added + done.modified + (done.unchanged if done.history else 0)
    history = f" and {count(done.history, 'commit')}" if done.history else ""
    said = f"Imported {count(pages, 'page')}{history} into {done.project}."
    if done.conflicts:
        said += f" Review {done.waits_on} for {count(len(done.conflicts), 'conflict')}."
    if done.refused:
        said += f" Refused {count(len(done.refused), 'file')}: {done.refused[0].why}"
    if done.skipped:
        said += f" Skipped {count(len(done.skipped), 'file')}."
    return said
