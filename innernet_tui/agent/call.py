"""What a tool works with: the backend as its client, the project, and what that client has read."""

from collections.abc import Iterable
from functools import cached_property

from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.actors import Actor
from innernet_tui.model.changes import Change
from innernet_tui.model.pages import TRUNK, Edit, Kind, Page, PageEntry, Ref
from innernet_tui.text.names import name_key

_LONGEST_CLIENT_NAME = 60

# The version of each page that was read or written whole, and the reads of it that no save has followed.
# Conflicts that were shown are here too.
Seen = dict[tuple[str, ...], tuple[str, int]]
PageKey = tuple[Kind, str]
Named = Ref | Edit | Page | PageEntry | Change


def page_key(page: Named) -> PageKey:
    return page.kind, name_key(page.name)


class Call:
    """`named` is the project that the call or the connection names, if either does."""

    def __init__(self, backend: Backend, client: str, named: str | None, seen: Seen) -> None:
        self.client = "".join(filter(str.isprintable, client[:_LONGEST_CLIENT_NAME])).strip() or "agent"
        self.backend = backend.acting_as(Actor(self.client, "mcp"))
        self.named = named
        self._seen = seen

    @cached_property
    def memory(self) -> Memory:
        return self.backend.memory(self.named or self._only_project())

    def note_read(self, page: Page, branch: str) -> None:
        key = self._key(page, branch)
        version, reads = self._seen.get(key, ("", 0))
        self._seen[key] = page.version, reads + 1 if version == page.version else 1

    def note_saved(self, page: PageEntry, branch: str) -> None:
        """Subagents share a connection. If a page was read twice, another of them may still hold the old text."""
        key = self._key(page, branch)
        version, reads = self._seen.get(key, ("", 0))
        self._seen[key] = (version, reads - 1) if reads > 1 else (page.version, 0)

    def version_seen(self, ref: Ref, branch: str) -> str:
        return self._seen.get(self._key(ref, branch), ("", 0))[0]

    def note_conflicts(self, changes: Iterable[Change], branch: str) -> None:
        """The first version that was shown stays, since a later list would hide that the texts have changed."""
        for change in changes:
            if change.version:
                self._seen.setdefault(("conflict", *self._key(change, branch)), (change.version, 0))

    def forget_conflict(self, page: Named, branch: str) -> None:
        self._seen.pop(("conflict", *self._key(page, branch)), None)

    def conflict_seen(self, ref: Ref, branch: str) -> str:
        return self._seen.get(("conflict", *self._key(ref, branch)), ("", 0))[0]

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
