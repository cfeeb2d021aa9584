"""Claiming a slug for a project, and deleting one."""

from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import access, projects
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


def delete(scope: Scope) -> Project:
    from innernet_tui.engine.store import sqlite_files, whole_projects

    with scope.writing() as tx:
        project = project_from(projects.describe(tx))
        whole_projects.drop_unfinished_restores(tx.sql, scope.slug)
        whole_projects.drop(tx)
        access.empty_receipts(tx.sql, scope.slug)
        for copy in scope.database.old_copies():  # before the commit, so that a kill leaves something to delete again
            if sqlite_files.may_hold(copy, scope.slug):
                sqlite_files.remove(copy)
    scope.database.erase_freed_space()
    return project
