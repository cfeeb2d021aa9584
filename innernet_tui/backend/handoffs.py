"""Handoffs: every write is kept, and scopes never mix."""

from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff, Trail


class Handoffs(Protocol):
    @needs("editor")
    def write(self, content: str, *, scope: str = DEFAULT_SCOPE, git_branch: str = "", worktree: str = "") -> Handoff:
        """An `overview` that names the same `git_branch` or `worktree` has it among its `own_handoffs`."""

    @needs("viewer")
    def read(self, *, scope: str = DEFAULT_SCOPE) -> Handoff:
        """The newest of a scope. Raises `NotFound` if it has none."""

    @needs("viewer")
    def get(self, number: int) -> Handoff: ...

    @needs("viewer")
    def trail(
        self, *, scope: str | None = None, contains: str = "", cursor: str | None = None, skip: int = 0, limit: int = 50
    ) -> Trail:
        """Newest first. `scope` None lists every scope; `contains` matches the content, scope or author."""
