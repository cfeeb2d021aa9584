"""The options that commands share, and the names that the shell's tab key suggests for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, TypeVar

import click
from typing_extensions import override

from innernet_tui.backend.paging import Batch, Paged, batches
from innernet_tui.cli.output import progress
from innernet_tui.cli.session import Session
from innernet_tui.errors import InnernetError
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.progress import reported_to

_MOST_SUGGESTED = 500

Suggester = Callable[[click.Context, click.Parameter, str], list[str]]
Function = TypeVar("Function", bound=Callable[..., Any])

Row = TypeVar("Row")


class TakesText(click.Command):
    """For a command whose arguments are prose: `- a bullet` is text, not an option."""

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click reads whatever starts with a dash as an option. A NUL, which no real argument can hold, is put in
        # front of such text while click parses, and taken off again afterwards.
        hidden = ["\0" + arg if arg.startswith("-") and arg.lstrip("-")[:1].isspace() else arg for arg in args]
        rest = super().parse_args(ctx, hidden)
        ctx.params = {name: _revealed(value) for name, value in ctx.params.items()}
        return rest


def _revealed(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_revealed, value))
    return value.removeprefix("\0") if isinstance(value, str) else value


def not_empty(_context: click.Context, _parameter: click.Parameter, value: str | None) -> str | None:
    """Refuse an empty value: with `--db "$STORE"` and STORE unset, it must not come to mean the default store."""
    if value == "":
        raise click.BadParameter("it is empty.")
    return value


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
def suggest_projects(session: Session, context: click.Context, typed: str) -> Iterable[str]:
    return (project.slug for project in session.backend.projects(limit=_MOST_SUGGESTED).projects)


@_suggester
def suggest_branches(session: Session, context: click.Context, typed: str) -> Iterable[str]:
    return (
        branch.name
        for branch in session.memory.branches.list(status=None, contains=typed, limit=_MOST_SUGGESTED).branches
    )


@_suggester
def suggest_pages(session: Session, context: click.Context, typed: str) -> Iterable[str]:
    given = context.params
    branch = given.get("branch") or given.get("name")
    listed = session.memory.pages.list(branch=branch, kind=given.get("kind"), contains=typed, limit=_MOST_SUGGESTED)
    return (page.name for page in listed.pages)


db_option = click.option("--db", metavar="PATH_OR_URL", callback=not_empty, help="The local store. [env: INNERNET_DB]")
_remote = click.option("--remote", metavar="URL", callback=not_empty, help="Use a server instead. [env: INNERNET_URL]")
_project = click.option(
    "--project",
    metavar="SLUG",
    callback=not_empty,
    shell_complete=suggest_projects,
    help="The project. [env: INNERNET_PROJECT]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")

page_argument = click.argument("page", shell_complete=suggest_pages)
branch_argument = click.argument("name", shell_complete=suggest_branches)
node_option = click.option(
    "--node",
    "kind",
    is_flag=True,
    callback=lambda _context, _option, given: "node" if given else "dimension",
    help="PAGE is a node's id.",
)
at_option = click.option("--at", metavar="COMMIT", help="Read as of this commit.")
base_option = click.option("--base", metavar="VERSION", help="Refuse if the page is no longer at this version.")
reason_option = click.option("--reason", default="", help="Why. Whoever wrote it is told this, and any open thread.")
message_option = click.option("-m", "--message", default="", metavar="MESSAGE", help="The commit's message.")
cursor_option = click.option("--cursor", metavar="CURSOR", help="Go on from an earlier answer's `next`.")


def branch_option(help: str = "Use this branch, not trunk.") -> Callable[[Function], Function]:
    return click.option("--branch", metavar="BRANCH", shell_complete=suggest_branches, help=help)


def limit_option(default: int) -> Callable[[Function], Function]:
    return click.option(
        "-n", "--limit", type=click.IntRange(min=1), default=default, metavar="N", help=f"List N (default {default})."
    )


def target_options(function: Function) -> Function:
    """`--db`, `--remote` and `--project`."""
    return db_option(_remote(_project(function)))


def with_session(function: Callable[..., int | None]) -> Callable[..., int | None]:
    """Add the target options and `--json`, and pass them to the command as a `Session`, its first argument.

    Put it nearest to the function. The command returns its exit `Status`, or None when it is done.
    """

    @target_options
    @json_option
    @wraps(function)
    def run(*, db: str | None, remote: str | None, project: str | None, as_json: bool, **rest: Any) -> int | None:
        session = Session(db, remote, project, as_json=as_json)
        with session, progress("Reading pages", after=1) as report, reported_to(report):
            return function(session, **rest)

    return run


def first_rows(
    fetch: Callable[[str | None, int], Batch], rows_of: Callable[[Batch], Sequence[Row]], cursor: str | None, limit: int
) -> tuple[tuple[Row, ...], Batch]:
    """Up to `limit` rows from `fetch(cursor, limit)`, and the last batch, whose `next` goes on after them."""
    rows: list[Row] = []
    for batch in batches(lambda cursor: fetch(cursor, min(limit - len(rows), LIST_ROWS)), cursor):
        rows.extend(rows_of(batch))
        if len(rows) >= limit:
            break
    return tuple(rows), batch


def for_more(last: Paged) -> str:
    return f"For more: -n N, or --cursor {last.next}"
