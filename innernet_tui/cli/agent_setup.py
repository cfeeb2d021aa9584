"""The `agent` commands: setting a client up, and briefing its sessions."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from innernet_tui.cli.agent_brief import brief
from innernet_tui.cli.options import with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session

if TYPE_CHECKING:
    from innernet_tui.repo.clients.setup import ClientSetup


@click.command()
@click.argument("client", type=click.Choice(["claude", "codex", "cursor"], case_sensitive=False))
@click.option("--undo", is_flag=True, help="Take the server and the hook out again.")
@with_session
def setup(session: Session, client: str, undo: bool) -> None:
    """Give a client this project's memory: the MCP server, and a briefing as each session starts.

    It adds to the client's files in this repo or folder, and keeps the rest of them.
    """
    from innernet_tui.repo.clients import setup as client_setup

    root = client_setup.root_for(Path.cwd())
    if undo:
        done = client_setup.undo(client, root)
    else:
        session.memory.revision()  # a mistyped project writes nothing
        done = client_setup.set_up(client, root, session.target, session.memory.slug)
    is_protected = not undo and session.memory.overview(limit=1).protected
    session.answer(done, _lines(done, None if undo else session.memory.slug, is_protected))


agent = click.Group("agent", [setup, brief], help="Set up Claude Code, Codex or Cursor, and brief its sessions.")


def _lines(done: ClientSetup, slug: str | None, is_protected: bool) -> Iterator[Line]:
    from innernet_tui.repo.clients.formats import CLIENTS

    client = CLIENTS[done.client]
    if slug:
        yield [
            f"{client.title} {'now' if done.files else 'already'} has the memory ",
            (slug, "name"),
            f" in {done.root}.",
        ]
    else:
        yield [f"Took the memory out of {client.title}." if done.files else f"{client.title} was not set up here."]
    for file in done.files:
        yield [("  wrote " if slug else "  undid ", "quiet"), file]
    if done.kept_server:
        yield [f"{client.servers} has an `innernet` server of your own, which was left as it is."]
    if slug and done.files:
        if not done.is_portable:
            yield ["They name paths on this machine, so keep that change out of git."]
        if is_protected:
            yield ["Trunk is protected, so what it writes waits on a branch for your review."]
        elif done.client != "cursor":
            yield ["It may write the memory without asking. `innernet-tui protect` holds its writes for review."]
        yield [client.next_step]
