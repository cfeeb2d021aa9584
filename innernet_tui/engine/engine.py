"""The engine as a backend: its projects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from innernet_tui.engine.list_limits import rows_wanted
from innernet_tui.engine.memory import LocalMemory
from innernet_tui.engine.projects import claim, project_from
from innernet_tui.engine.scope import Clock, Scope
from innernet_tui.engine.store import projects
from innernet_tui.engine.store.database import Database, NoStore
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.model.projects import Project, ProjectList
from innernet_tui.text.names import clean_name, clean_slug, name_key


class Engine:
    is_local = True

    def __init__(self, database: Database, actor: Actor, clock: Clock) -> None:
        self.database = database
        self.actor = actor
        self.clock = clock

    @property
    def location(self) -> str:
        return self.database.location

    def acting_as(self, actor: Actor) -> Engine:
        return Engine(self.database, actor, self.clock)

    def projects(self, *, cursor: str | None = None, limit: int = 200) -> ProjectList:
        limit = rows_wanted(limit)
        try:
            with self.database.transaction("read") as sql:
                rows, total = projects.listed(sql, cursor or "", limit + 1), projects.total(sql)
        except NoStore:
            return ProjectList((), None, 0)
        listed = tuple(map(project_from, rows[:limit]))
        return ProjectList(listed, listed[-1].slug if len(rows) > limit else None, total)

    def create_project(
        self,
        slug: str,
        *,
        name: str = "",
        type: str = "project",
        tagline: str = "",
        edits: Sequence[Edit] = (),
        message: str = "",
    ) -> Project:
        from innernet_tui.engine.pages import save

        slug = clean_slug(slug, "project's slug")
        name, type = clean_name(name or slug, "project's name"), clean_name(type, "project's type")
        tagline = clean_name(tagline, "tagline") if tagline.strip() else ""
        checked = save.checked(edits)
        row = (slug, name, type, tagline, self.clock())
        scope = self.scope(slug)
        with self.database.transaction("create") as sql:
            claim(sql, slug)
            tx = projects.add(sql, row)
            details: CommitDetails = {"name": name, "type": type, "tagline": tagline, "created_at": row[-1]}
            save.save(scope, tx, scope.start_trunk(tx, f"Start {name}", details), checked, message)
        return project_from(row)

    def memory(self, slug: str) -> LocalMemory:
        return LocalMemory(self.scope(slug))

    def scope(self, slug: str) -> Scope:
        return Scope(self.database, name_key(slug), self.actor, self.clock)

    def restore(self, backup: Iterable[bytes], *, slug: str | None = None) -> Project:
        from innernet_tui.engine.backup.restore import restore

        return restore(self.database, backup, slug)

    def close(self) -> None:
        self.database.close()
