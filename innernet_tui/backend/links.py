"""Links between pages, and what a merge would break."""

from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.links import PageLinks, PageWarning, Place
from innernet_tui.model.pages import Kind, Saved


class Links(Protocol):
    @needs("viewer")
    def of(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> PageLinks:
        """A page's links in the order written, and the pages that link to it in name order."""

    @needs("viewer")
    def warnings(self, *, branch: str | None = None) -> tuple[PageWarning, ...]:
        """What a branch's merge would break. With no branch, trunk's dead links and superseded values."""

    @needs("viewer")
    def still_stated(self, old: str, new: str, *, branch: str | None = None) -> tuple[Place, ...]:
        """Where the value that `new` replaces in `old` still stands, in any spelling. Ask after `supersede`."""

    @needs("editor")
    def fix(self, id: str, *, branch: str | None = None) -> Saved:
        """Write the `fix` of one of the branch's warnings, on that branch. Raises `Refused` if it has none."""

    @needs("editor")
    def dismiss(self, id: str, *, undo: bool = False) -> None:
        """Stop showing a warning, to everyone and on every branch. `undo` shows it again."""
