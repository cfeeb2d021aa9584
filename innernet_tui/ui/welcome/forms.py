"""Making a project, empty or from a folder. Each form answers the project's slug."""

from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.backend.memory import Backend
from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.text.names import slugify
from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.services import AppServices

if TYPE_CHECKING:
    from innernet_tui.folders.import_folder import Imported

_PROGRESS_EVERY = 100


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
