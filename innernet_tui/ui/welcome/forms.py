"""Making a project, empty or from a folder. Each form answers the project's slug."""

from pathlib import Path

from innernet_tui.backend.memory import Backend
from innernet_tui.errors import InvalidInput
from innernet_tui.text.names import slugify
from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.app import BaseApp
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt

_PROGRESS_EVERY = 100


def project_form(backend: Backend) -> Prompt:
    def create(name: str, tagline: str) -> str:
        return backend.create_project(slugify(name) or name, name=name, tagline=tagline).slug

    return Prompt(
        "New project", Field("Name", placeholder="such as Atlas"), Field("Tagline", required=False), write=create
    )


def import_form(app: BaseApp, backend: Backend, into: str = "") -> Prompt:
    send = app.connection.to_app_thread()

    def say(message: str) -> None:
        send(lambda: app.notify(message))

    def progress(done: int, total: int) -> None:
        if done % _PROGRESS_EVERY == 0:
            say(f"Read {done:,} of {total:,} files…")

    def run(folder: str, project: str) -> str:
        from innernet_tui.folders.import_folder import import_folder

        try:
            path = Path(folder.strip("'\"")).expanduser()  # terminals quote a path that is dropped on them
        except RuntimeError:
            raise InvalidInput(f"{folder} starts with a home folder that does not exist. Give the full path.") from None
        done = import_folder(backend, path, project=slugify(project) or None, progress=progress)
        skipped = f" Skipped {count(len(done.skipped), 'file')}." if done.skipped else ""
        say(f"Imported {count(done.added + done.modified, 'page')} into {done.project}.{skipped}")
        return done.project

    return Prompt(
        "Import a folder of Markdown",
        Field("Folder", placeholder="such as ~/notes"),
        Field("Project", into, placeholder="the folder's name", required=False),
        note="Each .md file becomes a page. The folder is not changed.",
        write=run,
    )
