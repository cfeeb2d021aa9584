"""Listing and making projects."""

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.layout import table
from innernet_tui.cli.options import with_session
from innernet_tui.cli.session import Session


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
