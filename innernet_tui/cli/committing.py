"""Committing to git at once what a command has written to trunk, when it is run in a folder with `--commit-to`."""

from collections.abc import Iterable
from pathlib import Path

from innernet_tui.cli import output
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.errors import InnernetError
from innernet_tui.json_values import to_json


def answer_and_commit_to_git(session: Session, result: object, lines: Iterable[Line], *, has_written: bool) -> None:
    """The change stands whatever becomes of its git commit, which the next sync tries again."""
    from innernet_tui.folders.links import link_around

    link = link_around(Path()) if has_written else None
    here = (session.backend.location, session.memory.slug)
    if link is None or link.commit_to is None or (link.location, link.project) != here:
        session.answer(result, lines)
        return
    from innernet_tui.cli.folder_sync import committed_lines
    from innernet_tui.folders.sync_folder import commit_to_git

    try:
        git = commit_to_git(session.backend, link)
    except InnernetError as error:
        session.answer(result, lines)
        output.print_lines([[("Nothing was committed", "conflict"), f" to {link.commit_to}: {error}"]], err=True)
        return
    assert git is not None
    session.answer({**to_json(result), "git": git}, [*lines, *committed_lines(git)])
