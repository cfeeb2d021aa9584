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
from innernet_tui.cli.options import branch_option, target_options
from innernet_tui.cli.session import Session
from innernet_tui.connect import choose_project, named_project
from innernet_tui.errors import InvalidInput, NotFound

# Every command, under its heading in `--help`: its name, and its `module:object` in this package.
SECTIONS = {
    "Every day": {
        "inbox": "inbox:inbox",
        "branch": "branches:branch",
        "comment": "comments:comment",
        "sync": "sync:sync",
        "handoff": "handoffs:handoff",
        "search": "search:search",
    },
    "Start": {
        "demo": "root:demo",
        "import": "folders:import_",
        "init": "repo:init",
        "agent": "agent_setup:agent",
        "protect": "branches:protect",
    },
    "Pages": {
        "pages": "pages:pages",
        "show": "pages:show",
        "save": "page_writes:save",
        "supersede": "page_writes:supersede",
        "rename": "renaming:rename",
        "remove": "page_writes:remove",
        "links": "links:links",
        "check": "links:check",
    },
    "History": {
        "log": "log:log",
        "diff": "history:diff",
        "blame": "history:blame",
        "ledger": "history:ledger",
        "undo": "history:undo",
    },
    "Folders and projects": {
        "status": "folder_sync:status",
        "export": "folders:export",
        "projects": "projects:projects",
        "create": "projects:create",
        "delete": "projects:delete",
    },
    "What agents use": {
        "mcp": "agents:mcp",
        "context": "agents:context",
        "capture": "captures:capture",
        "captures": "captures:captures",
        "fold": "captures:fold",
        "embed": "agents:embed",
    },
    "In any git repo": {
        "merge-file": "merge_file:merge_file",
        "mergetool": "merge_file:mergetool",
    },
    "Servers": {
        "serve": "server:serve",
        "key": "server:key",
        "room": "projects:room",
        "login": "login:login",
        "logout": "login:logout",
    },
    "Upkeep": {
        "doctor": "repo:doctor",
        "verify": "upkeep:verify",
        "backup": "upkeep:backup",
        "restore": "upkeep:restore",
        "redact": "redact:redact",
        "reindex": "upkeep:reindex",
        "completion": "root:completion",
    },
}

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

    _open_app(context.with_resource(Session(**target, as_json=False, trigger="tui")), branch)


def _open_app(session: Session, branch: str | None) -> None:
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
    if not (output.input_is_terminal() and output.is_terminal()):
        raise InvalidInput("The app needs a terminal. From a script, use the commands that `--help` lists.")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
def completion(shell: str) -> None:
    """Print the script for tab completion.

    It completes commands, options, projects, branches and pages.
    Add `eval "$(innernet-tui completion bash)"` to `~/.bashrc`, the same with `zsh` to `~/.zshrc`,
    `innernet-tui completion fish | source` to `config.fish`, or
    `innernet-tui completion powershell | Out-String | Invoke-Expression` to `$PROFILE`.
    """
    from click.shell_completion import get_completion_class

    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(root, {}, PROGRAM, "_INNERNET_TUI_COMPLETE").source())
