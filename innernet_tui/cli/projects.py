"""Listing, making and deleting projects, and saying who is in a project's room."""

from collections.abc import Iterator
from typing import get_args

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.inputs import confirm, yes_option
from innernet_tui.cli.layout import table, when
from innernet_tui.cli.options import with_session
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.model.access import Role
from innernet_tui.model.projects import DeletedProject
from innernet_tui.text.plurals import count


@click.command()
@with_session
def projects(session: Session) -> None:
    """List the projects."""
    backend = session.backend
    found = [project for batch in batches(lambda cursor: backend.projects(cursor=cursor)) for project in batch.projects]
    session.answer(
        {"projects": found, "next": None, "total": len(found)},
        table([(project.slug, "name"), project.name, (project.tagline, "quiet")] for project in found),
    )
    if not found:
        session.aside("No projects yet. Start with `innernet-tui import DIR`, `create SLUG` or `demo`.")


@click.command()
@click.argument("slug")
@click.option("--name", default="", help="Its name, as people write it.")
@click.option("--type", "type_", default="project", help="What kind of thing it is about.")
@click.option("--tagline", default="", help="One line on what it is.")
@with_session
def create(session: Session, slug: str, name: str, type_: str, tagline: str) -> None:
    """Make an empty project."""
    project = session.backend.create_project(slug, name=name, type=type_, tagline=tagline)
    session.answer(project, [["Created project ", (project.slug, "name"), "."]])


@click.command()
@click.argument("slug")
@yes_option
@with_session
def delete(session: Session, slug: str, yes: bool) -> None:
    """Remove a project with all its history, for good.

    It asks first. On a server only an owner may. `backup` keeps a copy. Your drafts for it go too, and so does the
    store's copy from before an upgrade, if the project is in that.
    """
    from innernet_tui.cli.local_traces import forget_project

    memory = session.backend.memory(slug)
    if not yes:
        overview = memory.overview(limit=1)
        if overview.role in (None, "owner"):  # anyone else is refused below, without being asked
            held = f"{count(overview.pages.total, 'page')} and {count(overview.log.total, 'commit')} on trunk"
            also = "So do your drafts for it, and any copy of the store from before an upgrade that holds it."
            confirm(f"Delete {memory.slug} from {session.backend.location}? Its {held} go for good. {also}")
    project = memory.delete()
    forget_project(session.backend.location, project.slug)
    session.answer(project, _deleted_lines(project))


def _deleted_lines(project: DeletedProject) -> Iterator[Line]:
    yield ["Deleted project ", (project.slug, "name"), "."]
    for name in project.removed:
        yield [f"The store's copy from before its upgrade, {name}, was removed with it."]
    for sentence in project.unreached:
        yield [(f"Out of reach: {sentence}", "quiet")]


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
    was_empty = not session.memory.room.list(limit=1).total
    member = session.memory.room.add(user, role=role)
    article = "an" if member.role in ("owner", "editor") else "a"
    session.answer(member, [[(member.user, "name"), f" is {article} {member.role} of {session.memory.slug}."]])
    for maker in session.memory.room.list().members if was_empty else ():
        if maker != member:
            session.aside(f"You are in the room too, as its owner {maker.user}. On a server, use a key of that name.")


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
@with_session
def log(session: Session) -> None:
    """List who gave whom which role, newest first."""
    found = batches(lambda cursor: session.memory.room.log(cursor=cursor))
    changes = [change for batch in found for change in batch.changes]
    session.answer(
        {"changes": changes, "next": None, "total": len(changes)},
        table(
            [(when(change.created_at), "quiet"), (change.user, "name"), change.role or "removed", f"by {change.author}"]
            for change in changes
        ),
    )
    if not changes:
        session.aside("No change of role is recorded.")


@room.command()
@click.argument("user")
@with_session
def remove(session: Session, user: str) -> None:
    """Take USER out of the room, at once. The last owner stays."""
    member = session.memory.room.remove(user)
    session.answer(member, [["Removed ", (member.user, "name"), f" from {session.memory.slug}."]])
