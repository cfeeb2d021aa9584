"""Claiming a slug for a project, and deleting one."""

from dataclasses import asdict

from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import access, projects
from innernet_tui.engine.store.database import Sql
from innernet_tui.errors import AlreadyExists
from innernet_tui.model.projects import DeletedProject, Project


def claim(sql: Sql, slug: str) -> None:
    """Keep a free slug free until the transaction ends."""
    projects.lock(sql, slug)
    if projects.enter(sql, slug):
        raise AlreadyExists(f"There is already a project {slug!r}. Choose another slug.")


def project_from(row: projects.ProjectRow) -> Project:
    return Project(*row[:4], iso_time(row[4]))


def delete(scope: Scope) -> DeletedProject:
    from innernet_tui.engine.store import sqlite_files, whole_projects

    with scope.writing() as tx:
        project = project_from(projects.describe(tx))
        whole_projects.drop_unfinished_restores(tx.sql, scope.slug)
        whole_projects.drop(tx)
        access.empty_receipts(tx.sql, scope.slug)
        copies = [copy for copy in scope.database.copies_before_upgrades() if sqlite_files.may_hold(copy, scope.slug)]
        for copy in copies:  # before the commit, so that a kill leaves something to delete again
            sqlite_files.remove(copy)
    left = scope.database.erase_freed_space()
    removed = tuple(copy.name for copy in copies)
    return DeletedProject(**asdict(project), removed=removed, unreached=(left,) if left else ())
