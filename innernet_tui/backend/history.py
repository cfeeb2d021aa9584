"""The log, and what can be read back from it."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.changes import PatchList
from innernet_tui.model.history import Blame, Ledger, Undo
from innernet_tui.model.log import Commit, Log, LogFilter
from innernet_tui.model.pages import Kind, Ref


class History(Protocol):
    @needs("viewer")
    def log(
        self,
        *,
        branch: str | None = None,
        where: LogFilter | None = None,
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 50,
    ) -> Log:
        """One chain, newest first. Unfiltered, any `skip` costs the same.

        A page's log follows renames and, from a branch, goes on along trunk below the fork. Trunk's log and a
        page's go on into the git history that was imported after them.
        """

    @needs("viewer")
    def commit(self, commit: str) -> Commit:
        """Here and wherever a commit is named, git's hash will do. If it holds several commits, it names the last."""

    @needs("viewer")
    def patches(
        self,
        to: str,
        *,
        since: str | None = None,
        page: Ref | None = None,
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 20,
        texts: bool = True,
    ) -> PatchList:
        """What changed between two points, in name order, with the texts; by default, what commit `to` did.

        A point is a commit, a branch's name or "trunk". With `texts` False, a patch has only its `change`.
        """

    @needs("viewer")
    def blame(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> Blame:
        """The commit that wrote each line. A merged line is traced to its commit on the branch."""

    @needs("viewer")
    def ledger(self, name: str, *, branch: str | None = None) -> Ledger:
        """Every ledger line that the page or a branch merged into it ever held, newest first."""

    @needs("editor")
    def undo(self, commit: str, *, pages: Sequence[Ref] | None = None, preview: bool = False) -> Undo:
        """Reverse a commit with a new one, keeping later edits. With `preview`, write nothing.

        `pages` reverses only those, with any that a rename ties to them, and leaves a merge's branch closed.
        Raises `Refused` for genesis, a fork, a capture, and a commit that has nothing left to reverse.
        """
