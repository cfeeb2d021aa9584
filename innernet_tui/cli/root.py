"""The top-level command, which opens the app and finds the others."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click
from typing_extensions import override

from innernet_tui import __version__
from innernet_tui.cli import output
from innernet_tui.cli.command_table import SECTIONS
from innernet_tui.cli.options import branch_option, target_options
from innernet_tui.cli.session import Session
from innernet_tui.errors import NotFound

PROGRAM = "innernet-tui"

_COMMANDS = {name: place for section in SECTIONS.values() for name, place in section.items()}


class LazyGroup(click.Group):
    """Imports a command's module only when it is asked for."""

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load(cmd_name) if cmd_name in _COMMANDS else None

    @override
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            raise NotFound.among("command", args[0], _COMMANDS, f"`{PROGRAM} --help` lists them.")
        return super().resolve_command(ctx, args)

    @override
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), load(name).get_short_help_str(100)) for name in names])

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _leaving_on_a_closed_pipe():
            return super().parse_args(ctx, args)

    @override
    def invoke(self, ctx: click.Context) -> Any:
        with _leaving_on_a_closed_pipe():
            return super().invoke(ctx)


@contextmanager
def _leaving_on_a_closed_pipe() -> Iterator[None]:
    """Exit as other programs do when a reader such as `head` closes the pipe.

    click would exit with 1, which here means that something is left for a person.
    """
    try:
        yield
    except OSError as error:
        on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
        if not (isinstance(error, BrokenPipeError) or on_windows):
            raise
        output.abandon_stdout()
        raise click.exceptions.Exit(output.Status.PIPE_CLOSED) from None


def load(name: str) -> click.Command:
    module, attribute = _COMMANDS[name].split(":")
    command: click.Command = getattr(import_module(f"innernet_tui.cli.{module}"), attribute)
    return command


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@branch_option("Open on this branch's review.")
@target_options
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def root(context: click.Context, /, branch: str | None, **target: str | None) -> None:
    """Review and merge a project's memory. With no command, open the app."""
    command = context.invoked_subcommand
    if command:
        given = [name for name, value in context.params.items() if value is not None]
        if given:
            raise click.UsageError(f"Options go after the command: `{PROGRAM} {command} --{given[0]} ...`.")
        return
    from innernet_tui.cli.app import open_app

    open_app(context.with_resource(Session(**target, as_json=False, trigger="tui")), branch)
