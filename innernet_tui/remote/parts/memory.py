"""A memory over HTTP: its own calls, and its parts."""

from collections.abc import Iterator
from typing import Any

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InvalidInput
from innernet_tui.model.actors import Actor
from innernet_tui.model.projects import Project
from innernet_tui.model.search import Hits
from innernet_tui.remote.connection import ServerConnection
from innernet_tui.remote.parts.branches import RemoteBranches
from innernet_tui.remote.parts.captures import RemoteCaptures
from innernet_tui.remote.parts.comments import RemoteComments
from innernet_tui.remote.parts.folders import RemoteFolders
from innernet_tui.remote.parts.handoffs import RemoteHandoffs
from innernet_tui.remote.parts.history import RemoteHistory
from innernet_tui.remote.parts.inbox import RemoteInbox
from innernet_tui.remote.parts.links import RemoteLinks
from innernet_tui.remote.parts.pages import RemotePages
from innernet_tui.remote.parts.part import RemotePart, request
from innernet_tui.remote.parts.reviews import RemoteReviews
from innernet_tui.remote.parts.room import RemoteRoom
from innernet_tui.remote.route import PROJECT as P
from innernet_tui.remote.route import Route
from innernet_tui.text.names import name_key


def backup(memory: Memory) -> bytes:
    """The whole memory as of one moment."""
    # Whole, so that the reply has a length: a stream that a proxy cut short would pass for a backup.
    return b"".join(memory.backup())


def delete(memory: Memory, confirm: str) -> Project:
    """Remove the project with its history and its room, for good. `confirm` is its slug again."""
    # A script's `DELETE $PROJECT/$PAGE` with no PAGE comes here too.
    if name_key(confirm) != memory.slug:
        raise InvalidInput("To delete the project, give its slug again as `confirm`.")
    return memory.delete()


class RemoteMemory(RemotePart):
    ROUTES = (
        Route("GET", P, Memory.overview, summary="The first rows of every list"),
        Route(
            "GET", P + "/revision", Memory.revision, wrap="revision", summary="Has anything changed?", pace="instant"
        ),
        Route("POST", P + "/search", Memory.search, summary="Search, with a query of any length"),
        Route("GET", P + "/search", Memory.search, summary="Search"),
        Route("POST", P + "/context", Memory.context, summary="The current picture for an intent"),
        Route("GET", P + "/verify", Memory.verify, summary="Verify", pace="slow"),
        Route("GET", P + "/backup", Memory.backup, backup, summary="Back up", pace="slow"),
        # A receipt would keep a hash of the request, and so of the text.
        Route("POST", P + "/redact", Memory.redact, summary="Redact a text", repeatable=True, pace="slow"),
        Route("DELETE", P, Memory.delete, delete, summary="Delete the project", pace="slow"),
    )

    def __init__(self, connection: ServerConnection, actor: Actor, slug: str) -> None:
        super().__init__(connection, actor, slug)
        self.slug = slug
        self.pages = RemotePages(connection, actor, slug)
        self.branches = RemoteBranches(connection, actor, slug)
        self.history = RemoteHistory(connection, actor, slug)
        self.handoffs = RemoteHandoffs(connection, actor, slug)
        self.captures = RemoteCaptures(connection, actor, slug)
        self.room = RemoteRoom(connection, actor, slug)
        self.folders = RemoteFolders(connection, actor, slug)
        self.comments = RemoteComments(connection, actor, slug)
        self.reviews = RemoteReviews(connection, actor, slug)
        self.inbox = RemoteInbox(connection, actor, slug)
        self.links = RemoteLinks(connection, actor, slug)

    revision = request(Memory.revision)
    overview = request(Memory.overview)
    context = request(Memory.context)
    verify = request(Memory.verify)
    redact = request(Memory.redact)

    def search(self, query: str, **paging: Any) -> Hits:
        return self.ask(Memory.search, query.encode(errors="replace").decode(), **paging)  # any query is valid

    def delete(self) -> Project:
        return self.ask(delete, self.slug)

    def backup(self) -> Iterator[bytes]:
        return iter([self.ask(backup)])
