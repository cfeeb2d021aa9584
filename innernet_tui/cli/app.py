"""The commands that open the app."""

import sys

import click

from innernet_tui.cli import output
from innernet_tui.cli.options import branch_option
from innernet_tui.cli.session import Session
from innernet_tui.errors import InvalidInput


def open_app(session: Session, branch: str | None) -> None:
    from innernet_tui.connect import choose_project, named_project

    _need_terminal()
    backend = session.backend
    project = choose_project(backend, session.target) if branch else named_project(session.target)
    if project and backend.is_local:  # a mistyped name gets its message here, not behind a full screen
        memory = backend.memory(project)
        memory.history.log(branch=branch, limit=1)

    from innernet_tui.ui.app import run_app

    run_app(backend, project, branch)


@click.command()
@branch_option("Open on this branch's review.")
def demo(branch: str | None) -> None:
    """Open the app on a throw-away sample memory."""
    from innernet_tui.sample import PROJECT, open_sample

    _need_terminal()
    with open_sample() as backend:
        backend.memory(PROJECT).history.log(branch=branch, limit=1)

        from innernet_tui.ui.app import run_app

        run_app(backend, PROJECT, branch, is_sample=True)


def _need_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and output.is_terminal()):
        raise InvalidInput("The app needs a terminal. From a script, use the commands that `--help` lists.")
