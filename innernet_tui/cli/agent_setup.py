"""The `agent` commands: setting a client up, and briefing its sessions.

A client runs `agent brief` as a session starts, so it must never hold that session up, nor stop it.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from typing_extensions import override

from innernet_tui.cli import output
from innernet_tui.cli.options import json_option, target_options, with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.errors import Forbidden, InnernetError
from innernet_tui.model.actors import Actor
from innernet_tui.text.visible import visible_line

if TYPE_CHECKING:
    from innernet_tui.repo.clients.setup import ClientSetup

# The names that these clients give over MCP, and so the authors of what they wrote.
_AUTHORS = {"claude": "claude-code", "codex": "codex-mcp-client", "cursor": "cursor-vscode"}
_LONGEST_EVENT = 1 << 16
_SECONDS_FOR_THE_EVENT = 0.3
_SECONDS_FOR_A_SIGN_OF_LIFE = 2
_SECONDS_FOR_THE_BRIEF = 8


class _HookCommand(click.Command):
    """To a client, exit status 2 means "block", so not even a wrong option may cause it."""

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            output.print_lines([[_unavailable(error.format_message())]])
            ctx.exit(0)


@click.command(cls=_HookCommand)
@click.option("--client", type=click.Choice(list(_AUTHORS)), help="Whose hook this is.")
@target_options
@json_option
def brief(client: str | None, db: str | None, remote: str | None, project: str | None, as_json: bool) -> None:
    """Print what a new session should know, for a client's session-start hook.

    That is the pinned pages, this git branch's handoff, what has changed since, and what waits. It always exits 0.
    """
    event = _event()
    folder = _folder(event)
    is_cursor = "cursor_version" in event or event.get("hook_event_name") == "sessionStart"
    if is_cursor and client == "claude" and _cursor_has_its_own_hook(folder):
        output.print_json({})  # Cursor runs Claude Code's hooks as well
        return
    client = "cursor" if is_cursor else client
    session = Session(db, remote, project, as_json=as_json, trigger="mcp")
    session.target = session.target._replace(folder=folder)
    text = _briefing_in_time(session, _AUTHORS.get(client or ""))
    try:
        if as_json or client == "cursor":
            output.print_json({"additional_context": text})
        else:
            output.print_exactly(f"{text}\n")
    except OSError:
        output.abandon_stdout()


def _briefing_in_time(session: Session, author: str | None) -> str:
    """The work runs in a thread that is left behind if it takes too long, whatever it is waiting for."""
    from innernet_tui.agent.brief import briefing
    from innernet_tui.connect.worktree import origin_of

    has_started, has_answered = threading.Event(), threading.Event()
    answer = [_unavailable("It did not answer in time.")]

    def work() -> None:
        try:
            with session:
                backend = session.backend
                if "://" not in backend.location:
                    has_answered.set()
                has_started.set()
                session.memory.revision()
                has_answered.set()
                memory = backend.acting_as(Actor(author, "mcp")).memory(session.memory.slug) if author else None
                answer[0] = briefing(memory or session.memory, **origin_of(session.target.folder or Path()))
        except Exception as error:
            answer[0] = _unavailable(str(error) if isinstance(error, InnernetError) else repr(error))
        finally:
            has_started.set()
            has_answered.set()

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    if has_started.wait(_SECONDS_FOR_THE_BRIEF) and has_answered.wait(_SECONDS_FOR_A_SIGN_OF_LIFE):
        worker.join(_SECONDS_FOR_THE_BRIEF)
    return answer[0]


def _unavailable(cause: str) -> str:
    return f"This project's memory (innernet) could not be read, so there is no briefing. {visible_line(cause[:600])}"


def _event() -> dict[str, Any]:
    """The client's JSON on standard input. Some callers leave that open and send nothing."""
    received = bytearray()

    def read() -> None:
        with suppress(OSError, ValueError, AttributeError):
            # Not through `sys.stdin`: Python could not exit while a thread waited inside its buffer.
            while len(received) < _LONGEST_EVENT and (chunk := os.read(sys.stdin.fileno(), _LONGEST_EVENT)):
                received.extend(chunk)

    if sys.stdin is not None and not sys.stdin.isatty():
        reader = threading.Thread(target=read, daemon=True)
        reader.start()
        reader.join(_SECONDS_FOR_THE_EVENT)
    try:
        event = json.loads(bytes(received))
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def _folder(event: dict[str, Any]) -> Path | None:
    roots = event.get("workspace_roots")
    named = event.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    return Path(named) if isinstance(named, str) and named.isprintable() and os.access(named, os.F_OK) else None


def _cursor_has_its_own_hook(folder: Path | None) -> bool:
    from innernet_tui.repo.clients.setup import is_set_up, root_for

    return is_set_up("cursor", root_for(folder or Path()))


@click.command()
@click.argument("client", type=click.Choice(["claude", "codex", "cursor"], case_sensitive=False))
@click.option("--undo", is_flag=True, help="Take the server and the hook out again.")
@click.option("--no-protect", is_flag=True, help="Do not protect trunk: the agent's writes may then land unread.")
@with_session
def setup(session: Session, client: str, undo: bool, no_protect: bool) -> None:
    """Give a client this project's memory: the MCP server, and a briefing as each session starts.

    It adds to the client's files in this repo or folder, and keeps the rest of them. It also protects trunk, so that
    what an agent writes waits for review.
    """
    from innernet_tui.cli.inputs import warn_before_writing
    from innernet_tui.json_values import to_json
    from innernet_tui.repo.clients import setup as client_setup

    root = client_setup.root_for(Path.cwd())
    if undo:
        done = client_setup.undo(client, root)
        session.answer(done, _lines(done, None, "A protected trunk stays so, until `innernet-tui protect --off`."))
        return
    is_protected = session.memory.overview(limit=1).protected  # and a mistyped project writes nothing
    done = client_setup.set_up(client, root, session.target, session.memory.slug, warn_before_writing)
    hold = "Trunk is not protected, so an agent's writes land unread. `innernet-tui protect` holds them for review."
    if not (is_protected or no_protect):
        try:
            is_protected = session.memory.branches.protect().protected
        except Forbidden:
            hold = "Trunk is not protected, and only an owner may change that. Ask one to run `innernet-tui protect`."
    if is_protected:
        hold = "Trunk is protected, so an agent's writes wait for review. `innernet-tui protect --off` undoes that."
    session.answer({**to_json(done), "protected": is_protected}, _lines(done, session.memory.slug, hold))


agent = click.Group("agent", [setup, brief], help="Set up Claude Code, Codex or Cursor, and brief its sessions.")


def _lines(done: ClientSetup, slug: str | None, hold: str) -> Iterator[Line]:
    """`hold` says whether trunk is protected."""
    from innernet_tui.repo.clients.formats import CLIENTS

    client = CLIENTS[done.client]
    if slug:
        yield [
            f"{client.title} {'now' if done.files else 'already'} has the memory ",
            (slug, "name"),
            f" in {done.root}.",
        ]
    else:
        yield [f"Took the memory out of {client.title}." if done.files else f"{client.title} has nothing of ours here."]
    for file in done.files:
        yield [("  wrote " if slug else "  undid ", "quiet"), file]
    if done.kept_server:
        yield [f"{client.servers} has an `innernet` server of your own, which was left as it is."]
    if done.kept_hook:
        yield [f"{client.hooks} has a hook of your own that runs `agent brief`, which was left as it is."]
    if slug and done.files and not done.is_portable:
        yield ["They name paths on this machine, so keep that change out of git."]
    yield [hold]
    if slug and done.files:
        yield [client.next_step]
