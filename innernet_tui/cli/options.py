"""The options that commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import click
from typing_extensions import override

from innernet_tui.cli import tab_suggestions
from innernet_tui.cli.session import Session

Function = TypeVar("Function", bound=Callable[..., Any])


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


db_option = click.option("--db", metavar="PATH_OR_URL", callback=not_empty, help="The local store. [env: INNERNET_DB]")
_remote = click.option("--remote", metavar="URL", callback=not_empty, help="Use a server instead. [env: INNERNET_URL]")
_project = click.option(
    "--project",
    metavar="SLUG",
    callback=not_empty,
    shell_complete=tab_suggestions.projects,
    help="The project. [env: INNERNET_PROJECT]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")

page_argument = click.argument("page", shell_complete=tab_suggestions.pages)
branch_argument = click.argument("name", shell_complete=tab_suggestions.branches)
node_option = click.option(
    "--node",
    "kind",
    is_flag=True,
    callback=lambda _context, _option, given: "node" if given else "dimension",
    help="PAGE is a node's id.",
)
at_option = click.option("--at", metavar="COMMIT", help="Read as of this commit.")
base_option = click.option("--base", metavar="VERSION", help="Refuse if the page is no longer at this version.")
message_option = click.option("-m", "--message", default="", metavar="MESSAGE", help="The commit's message.")
cursor_option = click.option("--cursor", metavar="CURSOR", help="Go on from an earlier answer's `next`.")


def branch_option(help: str = "Use this branch, not trunk.") -> Callable[[Function], Function]:
    return click.option("--branch", metavar="BRANCH", shell_complete=tab_suggestions.branches, help=help)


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
        with Session(db, remote, project, as_json=as_json) as session:
            return function(session, **rest)

    return run
