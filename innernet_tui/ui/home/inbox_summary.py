"""The inbox on the home screen: fetching it, and its rows beside the newest handoff."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from innernet_tui.model.handoffs import Handoff
from innernet_tui.model.inbox import InboxList
from innernet_tui.model.overview import Overview
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import one_line
from innernet_tui.ui.history.marks import change_mark, label, more_line
from innernet_tui.ui.kit.documents.document import Part
from innernet_tui.ui.kit.documents.lines import Line, rule, styled
from innernet_tui.ui.kit.frame.labels import age
from innernet_tui.ui.kit.screen import BaseScreen

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Memory

_AUTHORS_SHOWN = 5


class InboxSummary:
    """It is fetched after the overview, so that a year of unread commits does not hold up the first screen."""

    def __init__(self, screen: BaseScreen[None], memory: Callable[[], "Memory"], changed: Callable[[], None]) -> None:
        self._screen, self._memory, self._changed = screen, memory, changed
        self.listed: InboxList | None = None
        self._of: tuple[str, str, int] | None = None

    @property
    def total(self) -> int:
        return self.listed.total + len(self.handoffs) if self.listed else 0

    @property
    def handoffs(self) -> tuple[Handoff, ...]:
        return self.listed.handoffs if self.listed else ()

    def follow(self, overview: Overview) -> None:
        """Only trunk's commits and handoffs can change it."""
        newest = overview.log.commits[0]
        slug = overview.project.slug
        of = (slug, newest.hash if newest.branch == TRUNK else overview.revision, overview.trail.total)
        if of != self._of:
            self.listed = self.listed if self._of and self._of[0] == slug else None
            self._of = of
            self.fetch()

    def fetch(self) -> None:
        read = partial(self._memory().inbox.list, limit=100)
        self._screen.calls.read(read, self._arrived, slot=self, failed=lambda _: None, slow=True)

    def _arrived(self, listed: InboxList) -> None:
        self.listed = listed
        self._changed()

    def parts(self) -> Iterator[Part]:
        """A row for each author, with their newest message and their first pages under it, and one for each handoff."""
        listed = self.listed
        if listed is None or not self.total:
            return
        size = f"  {count(listed.total, 'page')} in {count(listed.commits, 'commit')}"
        yield rule(("Since you caught up", "heading"), (size if listed.total else "", "muted"))
        for author in listed.authors[:_AUTHORS_SHOWN]:
            when = (f" {age(author.last_at).strip()}  ", "muted")
            yield styled((author.author, "accent strong"), when, author.message, fill=" ")
            changes = [one.change for one in listed.changes if author.author in one.authors]
            names = [piece for change in changes[:12] for piece in (change_mark(change), f"{label(change)}  ")]
            yield styled(*names or [(count(author.pages, "page"), "muted")], gutter=[("  ", "")], fill=" ")
        if len(listed.authors) > _AUTHORS_SHOWN:
            yield more_line(len(listed.authors) - _AUTHORS_SHOWN)
        for handoff in listed.handoffs[:_AUTHORS_SHOWN]:
            when = (f" {age(handoff.created_at).strip()}  handoff: ", "muted")
            yield styled((handoff.sender, "accent strong"), when, one_line(handoff.content[:2000], 400))
        if len(listed.handoffs) > _AUTHORS_SHOWN:
            yield more_line(len(listed.handoffs) - _AUTHORS_SHOWN)
        yield Line()
