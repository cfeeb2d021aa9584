"""One project of the engine. Each part is imported on first use, because a command needs only one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from innernet_tui.engine.projects import delete
from innernet_tui.model.projects import DeletedProject

if TYPE_CHECKING:
    from innernet_tui.engine.branches.local_branches import LocalBranches
    from innernet_tui.engine.folders.local_folders import LocalFolders
    from innernet_tui.engine.folding.local_captures import LocalCaptures
    from innernet_tui.engine.handoffs import LocalHandoffs
    from innernet_tui.engine.history.local_history import LocalHistory
    from innernet_tui.engine.local_links import LocalLinks
    from innernet_tui.engine.pages.local_pages import LocalPages
    from innernet_tui.engine.review.local_comments import LocalComments
    from innernet_tui.engine.review.local_inbox import LocalInbox
    from innernet_tui.engine.review.local_reviews import LocalReviews
    from innernet_tui.engine.room import LocalRoom
    from innernet_tui.engine.scope import Scope
    from innernet_tui.model.context import Context
    from innernet_tui.model.history import Verdict
    from innernet_tui.model.overview import Overview
    from innernet_tui.model.redaction import Redaction
    from innernet_tui.model.search import Hits


class LocalMemory:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @property
    def slug(self) -> str:
        return self.scope.slug

    @cached_property
    def pages(self) -> LocalPages:
        if self.scope.actor.is_agent:
            from innernet_tui.engine.branches.held_pages import HeldPages

            return HeldPages(self.scope)
        from innernet_tui.engine.pages.local_pages import LocalPages

        return LocalPages(self.scope)

    @cached_property
    def branches(self) -> LocalBranches:
        from innernet_tui.engine.branches.local_branches import LocalBranches

        return LocalBranches(self.scope)

    @cached_property
    def history(self) -> LocalHistory:
        from innernet_tui.engine.history.local_history import LocalHistory

        return LocalHistory(self.scope)

    @cached_property
    def handoffs(self) -> LocalHandoffs:
        from innernet_tui.engine.handoffs import LocalHandoffs

        return LocalHandoffs(self.scope)

    @cached_property
    def captures(self) -> LocalCaptures:
        from innernet_tui.engine.folding.local_captures import LocalCaptures

        return LocalCaptures(self.scope)

    @cached_property
    def room(self) -> LocalRoom:
        from innernet_tui.engine.room import LocalRoom

        return LocalRoom(self.scope)

    @cached_property
    def folders(self) -> LocalFolders:
        from innernet_tui.engine.folders.local_folders import LocalFolders

        return LocalFolders(self.scope)

    @cached_property
    def links(self) -> LocalLinks:
        from innernet_tui.engine.local_links import LocalLinks

        return LocalLinks(self.scope)

    @cached_property
    def comments(self) -> LocalComments:
        from innernet_tui.engine.review.local_comments import LocalComments

        return LocalComments(self.scope)

    @cached_property
    def reviews(self) -> LocalReviews:
        from innernet_tui.engine.review.local_reviews import LocalReviews

        return LocalReviews(self.scope)

    @cached_property
    def inbox(self) -> LocalInbox:
        from innernet_tui.engine.review.local_inbox import LocalInbox

        return LocalInbox(self.scope)

    def revision(self) -> str:
        with self.scope.reading() as tx:
            return tx.revision

    def overview(
        self, *, branch: str | None = None, limit: int = 50, git_branch: str = "", worktree: str = ""
    ) -> Overview:
        from innernet_tui.engine.overview import overview

        return overview(self.scope, self, branch, limit, git_branch, worktree)

    def search(self, query: str, *, branch: str | None = None, cursor: str | None = None, limit: int = 20) -> Hits:
        from innernet_tui.engine.search import search

        return search(self.scope, query, cursor, limit, branch)

    def context(
        self,
        intent: str,
        *,
        budget: int = 2000,
        known: Sequence[str] = (),
        branch: str | None = None,
        git_branch: str = "",
        worktree: str = "",
    ) -> Context:
        from innernet_tui.engine.context import context
        from innernet_tui.model.handoffs import Origin

        origin = Origin(git_branch=git_branch, worktree=worktree)
        return context(self.scope, self.comments, intent, budget, known, branch, origin)

    def verify(self) -> Verdict:
        from innernet_tui.engine.backup.verify import verify

        return verify(self.scope)

    def reindex(self) -> None:
        """Build the search index anew. Like keys, this is for whoever has the store itself."""
        from innernet_tui.engine.indexing import indexed
        from innernet_tui.engine.store.derived import clear_search_index

        with self.scope.database.transaction("write") as sql:
            clear_search_index(sql)
        with indexed(self.scope):
            pass

    def backup(self) -> Iterator[bytes]:
        from innernet_tui.engine.backup.writer import backup

        return backup(self.scope)

    def redact(self, text: str, *, dry_run: bool = False) -> Redaction:
        from innernet_tui.engine.redaction.redact import redact

        self._refuse_if_held("redact")
        return redact(self.scope, text, dry_run=dry_run)

    def delete(self) -> DeletedProject:
        self._refuse_if_held("delete the project")
        return delete(self.scope)

    def _refuse_if_held(self, deed: str) -> None:
        if self.scope.actor.is_agent:  # a person can delete a project that is too damaged to read
            with self.scope.reading() as tx:
                self.scope.refuse_if_held(tx, deed)
