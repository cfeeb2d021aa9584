"""Threads of comments on a branch. They are beside the log: none moves a branch's head."""

from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.comments import Comment, QuotedSide, Thread, ThreadList
from innernet_tui.model.pages import Kind


class Comments(Protocol):
    @needs("editor")
    def start(
        self,
        branch: str,
        text: str,
        *,
        page: str | None = None,
        kind: Kind = "dimension",
        quote: str | None = None,
        side: QuotedSide | None = None,
        line: int | None = None,
    ) -> Thread:
        """Start a thread on the branch, on one of its pages, or on a quote from that page, however it is wrapped.

        With no `side`, the quote is looked for on the branch, then in what the branch removed, then on trunk. Of
        several places, the one nearest `line` (counted from 1) is meant, or else the one that the branch changed.
        """

    @needs("editor")
    def reply(self, id: int, text: str, *, resolve: bool = False) -> Thread:
        """Add a comment. It reopens a resolved thread, unless it is to `resolve` it."""

    @needs("editor")
    def own(self, id: int) -> Comment:
        """The comment that `edit` and `delete` would change. Like them, it raises `Refused` if there is none."""

    @needs("editor")
    def edit(self, id: int, text: str) -> Thread:
        """Replace the text of the caller's last comment in the thread. It is then marked as `edited`."""

    @needs("editor")
    def delete(self, id: int) -> Thread:
        """Remove the caller's last comment. A thread that is left with no `comments` is gone; its id is not reused."""

    @needs("viewer")
    def get(self, id: int) -> Thread:
        """Also after its branch is merged."""

    @needs("editor")
    def resolve(self, id: int) -> Thread: ...

    @needs("editor")
    def reopen(self, id: int) -> Thread: ...

    @needs("viewer")
    def list(self, branch: str, *, resolved: bool = False, cursor: str | None = None, limit: int = 200) -> ThreadList:
        """A branch's open threads, oldest first. With `resolved`, the resolved ones too."""

    @needs("viewer")
    def waiting(self, *, cursor: str | None = None, limit: int = 50) -> ThreadList:
        """The open threads of active branches that wait for the caller's answer, oldest first."""
