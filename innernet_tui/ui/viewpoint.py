"""Where the home screen stands."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from innernet_tui.model.pages import TRUNK
from innernet_tui.text.labels import short_hash
from innernet_tui.ui.kit.frame.painted import trail
from innernet_tui.ui.kit.frame.styled_text import StyledText

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Memory


class Point(NamedTuple):
    """One end of a comparison: a commit, and what to call it."""

    commit: str
    label: str


class Viewpoint(NamedTuple):
    """The panes show `branch` (None is trunk), as of the commit `at`. With a `mark`, rows show their diff from it."""

    memory: Memory
    branch: str | None = None
    at: str | None = None
    mark: Point | None = None

    @property
    def chain(self) -> str:
        return self.branch or TRUNK

    def crumbs(self) -> StyledText:
        line = trail(self.memory.slug, self.chain) if self.memory.slug else trail("innernet")
        if self.at:
            line += [("  ", ""), (f" as of {short_hash(self.at)} ", "warning reverse")]
        if self.mark:
            line += [("  ", ""), (f" diff from {self.mark.label} ", "accent reverse")]
        return line

    def outer(self) -> Viewpoint:
        """One step back towards the present on trunk."""
        if self.mark:
            return self._replace(mark=None)
        return self._replace(at=None) if self.at else self._replace(branch=None)
