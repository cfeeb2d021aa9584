"""Names from the memory, for the shell's tab key."""

from collections.abc import Callable, Iterable

import click

from innernet_tui.cli.session import Session
from innernet_tui.errors import InnernetError

_MOST = 500

Suggester = Callable[[click.Context, click.Parameter, str], list[str]]


def _suggester(names: Callable[[Session, click.Context, str], Iterable[str]]) -> Suggester:
    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
        given = context.params
        try:
            with Session(given.get("db"), given.get("remote"), given.get("project"), as_json=False) as session:
                found = list(names(session, context, typed))
        except InnernetError:  # a message would land in the middle of the line being typed
            return []
        return [name for name in found if name.startswith(typed) and name.isprintable()]

    return complete


@_suggester
def projects(session: Session, context: click.Context, typed: str) -> Iterable[str]:
    return (project.slug for project in session.backend.projects(limit=_MOST).projects)


@_suggester
def branches(session: Session, context: click.Context, typed: str) -> Iterable[str]:
    return (branch.name for branch in session.memory.branches.list(status=None, contains=typed, limit=_MOST).branches)


@_suggester
def pages(session: Session, context: click.Context, typed: str) -> Iterable[str]:
    given = context.params
    branch = given.get("branch") or given.get("name")
    listed = session.memory.pages.list(branch=branch, kind=given.get("kind"), contains=typed, limit=_MOST)
    return (page.name for page in listed.pages)
