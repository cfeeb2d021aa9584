"""What a tool works with: the backend, the project, and the versions that this connection has shown its client."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from innernet_tui.agent.size_limits import room_for
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.actors import Actor
from innernet_tui.model.changes import Change
from innernet_tui.model.pages import TRUNK, Edit, Kind, Page, PageEntry, Ref
from innernet_tui.text.names import name_key

_LONGEST_CLIENT_NAME = 60

PageKey = tuple[Kind, str]
Named = Ref | Edit | Page | PageEntry | Change


class SeenPage(NamedTuple):
    """The version that the client last got whole, and how many of its reads no save has followed yet."""

    version: str = ""
    open_reads: int = 0


@dataclass
class SeenVersions:
    """What one connection has shown its client, by project, branch, kind and name."""

    pages: dict[tuple[str, ...], SeenPage] = field(default_factory=dict)
    conflicts: dict[tuple[str, ...], str] = field(default_factory=dict)


def page_key(page: Named) -> PageKey:
    return page.kind, name_key(page.name)


class ToolCall:
    """`named` is the project that the call or the connection names, if either does. `room` is for a result's texts."""

    def __init__(self, backend: Backend, client: str, named: str | None, seen: SeenVersions) -> None:
        self.client = "".join(filter(str.isprintable, client[:_LONGEST_CLIENT_NAME])).strip() or "agent"
        self.backend = backend.acting_as(Actor(self.client, "mcp"))
        self.named = named
        self.room = room_for(client)
        self._seen = seen

    @cached_property
    def memory(self) -> Memory:
        return self.backend.memory(self.named or self._only_project())

    def remember_read(self, page: Page, branch: str) -> None:
        key = self._key(page, branch)
        seen = self._seen.pages.get(key, SeenPage())
        earlier_reads = seen.open_reads if seen.version == page.version else 0
        self._seen.pages[key] = SeenPage(page.version, earlier_reads + 1)

    def remember_saved(self, page: PageEntry, branch: str) -> None:
        """The client knows the text that it saved, so its next save needs no read.

        But subagents share a connection. If two of them read v1 and one saves v2, the other still holds v1. So v1
        stays the remembered version while a read of it is open, and the second save is refused as stale.
        """
        key = self._key(page, branch)
        seen = self._seen.pages.get(key, SeenPage())
        if seen.open_reads > 1:
            self._seen.pages[key] = SeenPage(seen.version, seen.open_reads - 1)
        else:
            self._seen.pages[key] = SeenPage(page.version)

    def version_seen(self, ref: Ref, branch: str) -> str:
        return self._seen.pages.get(self._key(ref, branch), SeenPage()).version

    def remember_conflicts(self, changes: Iterable[Change], branch: str) -> None:
        """Keep each conflict's version as first shown: a list has no texts, so it shows no newer one."""
        for change in changes:
            if change.version:
                self._seen.conflicts.setdefault(self._key(change, branch), change.version)

    def forget_conflict(self, page: Named, branch: str) -> None:
        self._seen.conflicts.pop(self._key(page, branch), None)

    def conflict_seen(self, ref: Ref, branch: str) -> str:
        return self._seen.conflicts.get(self._key(ref, branch), "")

    def _key(self, page: Named, branch: str) -> tuple[str, ...]:
        return name_key(self.memory.slug), name_key(branch or TRUNK), *page_key(page)

    def _only_project(self) -> str:
        listed = self.backend.projects(limit=10)
        if not listed.projects:
            raise NotFound("There is no project yet. Start one with innernet_save_context, giving `slug` and `name`.")
        if listed.total > 1:
            slugs = ", ".join(project.slug for project in listed.projects) + (", …" if listed.next else "")
            raise InvalidInput(f"There are {listed.total} projects ({slugs}). Call again with one as `slug`.")
        return listed.projects[0].slug
