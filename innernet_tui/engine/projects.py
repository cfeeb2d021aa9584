"""What creating and restoring a project share."""

from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import projects
from innernet_tui.engine.store.database import Sql
from innernet_tui.errors import AlreadyExists
from innernet_tui.model.projects import Project


def claim(sql: Sql, slug: str) -> None:
    """Keep a free slug free until the transaction ends."""
    projects.lock(sql, slug)
    if projects.enter(sql, slug):
        raise AlreadyExists(f"There is already a project {slug!r}. Choose another slug.")


def project_from(row: projects.ProjectRow) -> Project:
    return Project(*row[:4], iso_time(row[4]))
