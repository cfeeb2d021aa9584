"""Who is in a project's room."""

from typing import get_args

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.layout import table
from innernet_tui.cli.options import with_session
from innernet_tui.cli.session import Session
from innernet_tui.model.access import Role


@click.group()
def room() -> None:
    """Say who may use a project on a server."""


@room.command()
@click.argument("user")
@click.option(
    "--role",
    type=click.Choice(get_args(Role), case_sensitive=False),
    help="Default: owner for the first person, then editor.",
)
@with_session
def add(session: Session, user: str, role: Role | None) -> None:
    """Let USER in, or change their role. Owners manage the room, editors write, viewers read.

    A contributor's writes wait on their own branches until an editor merges them.
    """
    member = session.memory.room.add(user, role=role)
    article = "an" if member.role in ("owner", "editor") else "a"
    session.answer(member, [[(member.user, "name"), f" is {article} {member.role} of {session.memory.slug}."]])


@room.command("list")
@with_session
def list_(session: Session) -> None:
    """List the people in the room."""
    found = batches(lambda cursor: session.memory.room.list(cursor=cursor))
    members = [member for batch in found for member in batch.members]
    session.answer(
        {"members": members, "next": None, "total": len(members)},
        table([(member.user, "name"), member.role] for member in members),
    )
    if not members:
        session.aside(
            "Nobody is in the room, so a server shows this project to nobody. `room add USER` names its owner."
        )


@room.command()
@click.argument("user")
@with_session
def remove(session: Session, user: str) -> None:
    """Take USER out of the room, at once. The last owner stays."""
    member = session.memory.room.remove(user)
    session.answer(member, [["Removed ", (member.user, "name"), f" from {session.memory.slug}."]])
