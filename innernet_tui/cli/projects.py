"""Listing, making and deleting projects."""

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.confirm import confirm, yes_option
from innernet_tui.cli.layout import table
from innernet_tui.cli.options import with_session
from innernet_tui.cli.session import Session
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

    It asks first. On a server only an owner may. `backup` keeps a copy.
    """
    memory = session.backend.memory(slug)
    if not yes:
        overview = memory.overview(limit=1)
        if overview.role in (None, "owner"):  # anyone else is refused below, without being asked
            held = f"{count(overview.pages.total, 'page')} and {count(overview.log.total, 'commit')} on trunk"
            confirm(f"Delete {memory.slug} from {session.backend.location}, with its {held}? This cannot be undone.")
    project = memory.delete()
    session.answer(project, [["Deleted project ", (project.slug, "name"), "."]])
