"""Links between pages, and what a merge would break."""

from collections.abc import Sequence
from typing import Protocol

from innernet_tui.backend.roles import needs
from innernet_tui.model.links import Checked, LinksInText, PageLinks, PageWarning, TextPlace
from innernet_tui.model.pages import Kind, PageList, Saved


class Links(Protocol):
    @needs("viewer")
    def of(self, name: str, *, kind: Kind = "dimension", branch: str | None = None, at: str | None = None) -> PageLinks:
        """A page's links in the order written, and the pages that link to it in name order."""

    @needs("viewer")
    def in_text(self, text: str, *, branch: str | None = None, at: str | None = None) -> LinksInText:
        """The links of a text that is no page, such as a handoff, and the pages and branches that it names."""

    @needs("viewer")
    def tree(
        self,
        opened: Sequence[str],
        *,
        branch: str | None = None,
        at: str | None = None,
        skip: int = 0,
        limit: int = 200,
    ) -> PageList:
        """The pages that show while these folders, such as `team/`, are open. A folder's row has such a name too."""

    @needs("viewer")
    def warnings(self, *, branch: str | None = None) -> tuple[PageWarning, ...]:
        """What a branch's merge would break. With no branch, trunk's dead links, stale paths and superseded values."""

    @needs("viewer")
    def stale_paths(self, name: str, *, kind: Kind = "dimension") -> tuple[PageWarning, ...]:
        """Those of one page of trunk, once for each place. No other page is read."""

    @needs("viewer")
    def check(self, *, branch: str | None = None, moved: Sequence[str] = ()) -> Checked:
        """The `warnings`, and trunk's unwritten pages. With `moved` pages' old names, only the links that broke."""

    @needs("viewer")
    def still_stated(self, old: str, new: str, *, branch: str | None = None) -> tuple[TextPlace, ...]:
        """Where the value that `new` replaces in `old` still stands, in any spelling. Ask after `supersede`."""

    @needs("editor")
    def fix(self, id: str, *, branch: str | None = None, to: str | None = None) -> Saved:
        """Write a warning's `fix`, or else `to`, on the branch. Raises `Refused` if there is neither."""

    @needs("editor")
    def fix_links(self, *, branch: str | None = None) -> Saved:
        """Write the fix of every `dead_link` and `stale_path` that has one, in one commit. Guides are passed over."""

    @needs("editor")
    def dismiss(self, id: str, *, undo: bool = False) -> None:
        """Stop showing a warning, to everyone and on every branch. `undo` shows it again. Not for a held writer."""
