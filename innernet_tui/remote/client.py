"""A server as a backend: its projects."""

from collections.abc import Iterable
from typing import Any

from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.model.access import Key
from innernet_tui.model.actors import Actor
from innernet_tui.model.limits import REQUEST_BYTES
from innernet_tui.model.projects import Project
from innernet_tui.remote.connection import ServerConnection
from innernet_tui.remote.parts.memory import RemoteMemory
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.route import Route, too_large
from innernet_tui.text.names import name_key


def me(backend: Any) -> Key:
    """The key that was sent: its id and its user."""
    key: Key = backend.key
    return key


def restore(backend: Backend, backup: bytes, slug: str | None = None) -> Project:
    return backend.restore([backup], slug=slug)


class RemoteBackend(RemotePart):
    ROUTES = (
        Route("GET", "/me", me, me, summary="Check a key"),
        Route("POST", "/restore", Backend.restore, restore, summary="Restore a backup, as its owner", pace="slow"),
    )

    is_local = False

    def __init__(self, connection: ServerConnection, actor: Actor) -> None:
        super().__init__(connection, actor, None)

    @property
    def location(self) -> str:
        return self._connection.url

    def acting_as(self, actor: Actor) -> "RemoteBackend":
        """The author stays the key's user. An agent's name is added to it."""
        return RemoteBackend(self._connection, actor)

    projects = request(Backend.projects, "GET", "/projects", "List your projects")
    create_project = request(Backend.create_project, "POST", "/projects", "Make a project, as its owner")

    def me(self) -> Key:
        return self.ask(me)

    def restore(self, backup: Iterable[bytes], *, slug: str | None = None) -> Project:
        whole = bytearray()
        for chunk in backup:
            whole += chunk
            if len(whole) > REQUEST_BYTES:
                raise too_large("Copy the backup to the server, and restore it there with --db.")
        return self.ask(restore, bytes(whole), slug)

    def memory(self, slug: str) -> Memory:
        return RemoteMemory(self._connection, self._actor, name_key(slug))

    def close(self) -> None:
        self._connection.close()


# Every REST route, first those that are outside any project. The server and its OpenAPI page are made from this table.
_PARTS = sorted(RemotePart.__subclasses__(), key=lambda part: part is not RemoteBackend)
ROUTES = tuple(route for part in _PARTS for route in part.ROUTES)
