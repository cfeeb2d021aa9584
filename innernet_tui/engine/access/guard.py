"""The engine as one key's user sees it. REST and MCP both go through here, so the rules of a room stand once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.parts import CALLS, PARTS
from innernet_tui.backend.roles import role_needed
from innernet_tui.engine.engine import Engine
from innernet_tui.engine.list_limits import rows_wanted
from innernet_tui.engine.projects import project_from
from innernet_tui.engine.store import access
from innernet_tui.errors import AlreadyExists, Forbidden, NotFound
from innernet_tui.model.access import Key, Role
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import LIST_ROWS, NAME_CHARACTERS
from innernet_tui.model.overview import Overview
from innernet_tui.model.projects import Project, ProjectList
from innernet_tui.text.names import name_key

# A contributor may make an editor's calls. The engine holds what they write: see `Scope.is_held`.
_RANKS: dict[Role, int] = {"viewer": 0, "contributor": 1, "editor": 1, "owner": 2}
_ASK = "ask its owner for room access"


class Admitted:
    """A backend that checks the user's role before every call, and writes under their name."""

    is_local = True
    location = "this server"

    def __init__(self, engine: Engine, key: Key, actor: Actor) -> None:
        self.key = key
        self._user_key = name_key(key.user)
        # An agent's name is only its own word, so it follows the user's and never replaces it.
        is_agent = actor.trigger == "mcp" and actor.author not in ("", key.user)
        author = f"{key.user} via {actor.author}"[:NAME_CHARACTERS] if is_agent else key.user
        self._engine = engine.acting_as(Actor(author, actor.trigger, key.user))

    def acting_as(self, actor: Actor) -> Admitted:
        return Admitted(self._engine, self.key, actor)

    def projects(self, *, cursor: str | None = None, limit: int = 200) -> ProjectList:
        limit = rows_wanted(limit)
        with self._engine.database.transaction("read") as sql:
            rows = access.projects_of(sql, self._user_key, cursor or "", limit + 1)
            total = access.total_projects_of(sql, self._user_key)
        listed = tuple(map(project_from, rows[:limit]))
        return ProjectList(listed, listed[-1].slug if len(rows) > limit else None, total)

    def create_project(self, slug: str, **details: Any) -> Project:
        with self._engine.database.transaction("create"):
            return self._own(self._engine.create_project, slug, **details)

    def restore(self, backup: Iterable[bytes], *, slug: str | None = None) -> Project:
        """In no transaction of ours, so that other writers get their turns. Until it has an owner, nobody sees it."""
        return self._own(self._engine.restore, backup, slug=slug)

    def memory(self, slug: str) -> Memory:
        return cast(Memory, _Guarded(self, name_key(slug), ""))

    def unguarded(self, slug: str, role: Role) -> Memory:
        """The memory as a user with this role writes to it. A role can change between two calls."""
        actor = self._engine.actor._replace(contributor=role == "contributor")
        return self._engine.acting_as(actor).memory(slug)

    def close(self) -> None:
        """The engine's connections are the server's to close."""

    def require(self, slug: str, needed: Role) -> Role:
        """To someone outside its room, a project is exactly like one that does not exist."""
        with self._engine.database.transaction("read") as sql:
            role = access.role_in(sql, slug, self._user_key) if slug.isprintable() else None
            own = [] if role else [row[0] for row in access.projects_of(sql, self._user_key, "", LIST_ROWS)]
        if role is None:
            missing = NotFound.among("project", slug[:NAME_CHARACTERS], own, "`innernet-tui projects` lists yours.")
            raise NotFound(f"{missing} If it is someone else's, {_ASK} as {self.key.user!r}.")
        if _RANKS[role] < _RANKS[needed]:
            raise Forbidden(
                f"{self.key.user} is {'an' if role == 'editor' else 'a'} {role} of {slug!r}, "
                f"and only an {needed} may do that. Ask an owner; `innernet-tui room list` names them."
            )
        return role

    def _own(self, make: Any, *arguments: Any, **options: Any) -> Project:
        try:
            project: Project = make(*arguments, **options)
        except AlreadyExists as taken:
            raise AlreadyExists(f"{taken} To join a teammate's, {_ASK}.") from None
        # Not as an agent, which a restored project that is protected would refuse.
        self._engine.acting_as(Actor(self.key.user, "api")).memory(project.slug).room.add(self.key.user, role="owner")
        return project


class _Guarded:
    """A memory, or one of its parts. It has only the protocol's calls, each behind the role that it `needs`."""

    def __init__(self, admitted: Admitted, slug: str, part: str) -> None:
        self._admitted, self.slug, self._part = admitted, slug, part

    def __getattr__(self, name: str) -> Any:
        if not self._part and name in PARTS:
            return _Guarded(self._admitted, self.slug, name)
        call = CALLS[self._part].get(name)
        if call is None:
            raise AttributeError(name)

        def guarded(*arguments: object, **options: object) -> object:
            role = self._admitted.require(self.slug, role_needed(call, options))
            memory = self._admitted.unguarded(self.slug, role)
            answer = getattr(getattr(memory, self._part) if self._part else memory, name)(*arguments, **options)
            return replace(answer, role=role) if isinstance(answer, Overview) else answer

        return guarded
