"""The inbox, read as a branch is: what others changed on trunk, with keys to take it back or to catch up."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.model.handoffs import Handoff
from innernet_tui.model.pages import TRUNK, Saved
from innernet_tui.text.labels import quoted
from innernet_tui.text.plurals import count
from innernet_tui.ui import review_keys
from innernet_tui.ui.kit.dialogs.dialog import confirm
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.resolve.conflict_panes import ConflictPanes
from innernet_tui.ui.review.decisions import DoneWrite, WriteQueue
from innernet_tui.ui.review.dropping import Drop, choose_drop
from innernet_tui.ui.review.pages import ReviewedPage
from innernet_tui.ui.review.reader import Reader, ReaderScreen
from innernet_tui.ui.review.sources import InboxSource


class InboxScreen(ReaderScreen[bool]):
    """Answers whether it should be opened again, for handoffs that its pages stood in front of."""

    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.IN_THE_INBOX, *BACK]

    def __init__(self, memory: Memory, handoffs: Sequence[Handoff] = (), *, location: str = "") -> None:
        """`handoffs` are those that the home screen listed. They are shown once no page is left, and only then seen."""
        super().__init__(memory, None, location)
        self._last_handoff = max((handoff.number for handoff in handoffs), default=0)
        source = InboxSource(memory)
        if handoffs:
            whole = (f"Handoff by {handoff.sender}:\n{quoted(handoff.content.strip())}" for handoff in handoffs)
            source.nothing_left = "\n\n".join([f"m marks {count(len(handoffs), 'handoff')} as seen.", *whole])
        self.panes = ConflictPanes(self, lambda *_: None)
        self.reader = Reader(
            self,
            source,
            self.panes,
            partial(self._writer.drafts.conflict_draft, TRUNK),
            title=[("inbox", "primary bold")],
            at_the_end="m marks it all as seen.",
        )
        self.queue = WriteQueue(memory, self.reader)

    @override
    def memory_changed(self) -> None:
        self.reader.loader.reload()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        patch = self.reader.view.patch
        if action == "edit_page":
            return bool(patch and patch.after)
        if action == "catch_up":
            is_listed = self.reader.pages.head is not None and not self.queue.on_the_way
            return is_listed and bool(self.reader.pages.all or self._last_handoff)
        if action == "take_back":
            return self.reader.view.is_compared
        return patch is not None or not action.startswith("take_back")

    def action_take_back(self) -> None:
        def take_back(drop: Drop) -> None:
            if drop.edits:
                self._write(drop.what.removesuffix(","), partial(drop.take_back, self._memory))
            else:
                self.action_take_back_page()

        choose_drop(self.reader, "Take back", take_back)

    def action_take_back_page(self) -> None:
        take_back = partial(self._memory.inbox.take_back, pages=[self._page.ref], head=self.reader.pages.head)
        self._write(self._page.change.name, take_back)

    def action_take_back_author(self) -> None:
        author, pages = self._page.authors[0], self.reader.pages
        touched = count(sum(author in page.authors and not page.gone for page in pages.all), "page")
        take_back = partial(self._memory.inbox.take_back, author=author, head=pages.head)
        question = f"Take back all that {author} changed, in {touched}? Others' edits stay."
        confirm(self.app, "Take back", question, partial(self._write, f"{author}'s changes", take_back))

    def action_catch_up(self) -> None:
        """Up to the commit that was listed, so that what comes in meanwhile is still there next time."""
        shown = 0 if self.reader.pages.current else self._last_handoff

        def caught_up(_: str) -> None:
            if shown == self._last_handoff:
                self.notify("You are caught up.")
            self.dismiss(shown < self._last_handoff)

        catch_up = partial(self._memory.inbox.catch_up, self.reader.pages.head, handoff=shown)
        self.calls.write(catch_up, caught_up)

    @property
    def _page(self) -> ReviewedPage:
        assert self.reader.pages.current is not None
        return self.reader.pages.current

    def _write(self, what: str, work: Callable[[], Saved]) -> None:
        page = self._page

        def landed(saved: Saved) -> None:
            if saved.commit:
                self.queue.done.append(DoneWrite(saved.commit, f"taking back {what}", page))
            self.notify(f"Took back {what}. u undoes that.")
            self.memory_changed()

        self.queue.write([page], work, landed)
