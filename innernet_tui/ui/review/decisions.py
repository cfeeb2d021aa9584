"""What a reviewer writes: accepting conflicts and dropping changes, sent in order and undone in turn."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved, StaleWrite
from innernet_tui.model.branches import Resolution
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref, Saved
from innernet_tui.model.reviews import AcceptedPage, Review
from innernet_tui.text.plurals import count
from innernet_tui.ui.kit.draft_files import stored_drafts
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.review.dropping import Drop, choose_drop
from innernet_tui.ui.review.pages import ReviewedPage
from innernet_tui.ui.review.reader import Reader
from innernet_tui.ui.review.sources import listing_of

Answer = TypeVar("Answer")
_BATCH = 100


class DoneWrite(NamedTuple):
    """A commit made here, what it did, the page to go back to if it is undone, and the choices that it held."""

    commit: str
    what: str
    page: ReviewedPage
    case: OpenConflict | None = None


class WriteQueue:
    """A part of a screen, with the key that undoes the last write."""

    def __init__(self, memory: Memory, reader: Reader) -> None:
        self._screen, self._memory, self._reader = reader.screen, memory, reader
        self.done: list[DoneWrite] = []
        self.on_the_way = 0
        self.missed_change = False  # set by the screen, which does not reload while a write is on its way

    def write(self, pages: Sequence[ReviewedPage], work: Callable[[], Answer], then: Callable[[Answer], None]) -> None:
        """The pages are busy until the write lands. If it fails they are as they were, choices and all."""

        def set_busy(busy: bool) -> None:
            self.on_the_way += 1 if busy else -1
            for page in pages:
                page.busy = busy

        def landed(answer: Answer) -> None:
            set_busy(False)
            then(answer)
            if self.missed_change:
                self._screen.memory_changed()

        def failed(error: InnernetError) -> None:
            set_busy(False)
            self._reader.show()
            self._reader.loader.reload()
            name = f"{pages[0].change.name}: " if len(pages) == 1 else ""
            has_moved = isinstance(error, Moved | StaleWrite)
            why = "it has changed since you looked, so nothing was written. Look again." if has_moved else error
            self._screen.notify(f"{name}{why}", severity="error")

        set_busy(True)
        self._screen.calls.write(work, landed, failed=failed)
        if self._screen.base.connection.has_delay:
            self._reader.show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.done or self.on_the_way)

    def action_undo(self) -> None:
        if not self.on_the_way:
            self._undo_last()
            return
        # The last thing done is still being written. If that fails, the write before it must not be undone instead.
        expected = len(self.done) + self.on_the_way
        self._screen.calls.write(lambda: None, lambda _: self._undo_last() if len(self.done) == expected else None)

    def _undo_last(self) -> None:
        done, history, reader = self.done.pop(), self._memory.history, self._reader

        def undo() -> None:
            """An undo that overlaps later edits would wait on a branch of its own, which is no help in a review."""
            overlaps = history.undo(done.commit, preview=True).overlaps
            if overlaps:
                raise Moved(f"{overlaps[0]} has been edited since. Undo that from the log.")
            history.undo(done.commit)

        def undone(_: None) -> None:
            done.page.case, done.page.texts, done.page.fresh = done.case, None, False
            if not reader.is_typing():
                reader.pages.current = done.page
            reader.loader.reload()
            self._screen.notify(f"Undid {done.what}.")

        def failed(error: InnernetError) -> None:
            if not isinstance(error, Moved):
                self.done.append(done)
            self._screen.calls.report(error)

        self._screen.calls.write(undo, undone, failed=failed)


class _AcceptedProposals(NamedTuple):
    pages: int
    need_a_person: set[Change]
    commit: str | None


class Decisions:
    """A part of the review screen."""

    def __init__(self, memory: Memory, branch: str, reader: Reader, queue: WriteQueue) -> None:
        self._memory, self._branch, self._reader, self._queue = memory, branch, reader, queue
        self._screen, self._panes, self._draft_of = reader.screen, reader.panes, reader.draft_of
        self._need_a_person: set[Change] = set()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self._reader.pages.current
        if action == "accept_proposals":
            return any(page.change not in self._need_a_person for page in self._reader.pages.conflicts)
        if action == "drop":
            return self._reader.view.is_compared
        return page is not None and page.texts is not None and not page.gone and not page.busy

    def accept(self, case: OpenConflict, text: str | None) -> None:
        """Accepting also marks the page as read. So enter first goes to any of the branch's text not yet shown."""
        page = self._reader.pages.current
        assert page is not None and page.texts is not None
        if self._panes.result.read_on(case):
            self._panes.sides.follow(case)
            self._screen.notify("More of the branch's changes are here. Enter reads on, and then accepts.")
            return
        change = page.texts.comparison.change
        new_name = case.resolver.name if text is not None and len(set(case.conflict.names or ())) > 1 else None
        resolution = Resolution(change.name, "content", change.kind, text, change.version, new_name)

        def landed(accepted: AcceptedPage) -> None:
            case.draft.discard()
            page.case, page.gone = None, "Resolved. The merge leaves this page as trunk has it."
            self._queue.done.append(DoneWrite(accepted.commit, f"accepting {change.name}", page, case))
            self._reader.take(listing_of(accepted.review))

        self._queue.write([page], partial(self._memory.reviews.accept, self._branch, resolution), landed)
        self._reader.go_onward()

    def action_accept_proposals(self) -> None:
        reader, connection = self._reader, self._screen.base.connection
        conflicts, send = reader.pages.conflicts, connection.to_app_thread()

        def tell(doing: str) -> None:
            send(partial(reader.bar.show_progress, doing))

        def work() -> tuple[_AcceptedProposals, Review]:
            begun = {stored.digest for stored in stored_drafts()}  # those pages are in someone's hands
            free = [page.ref for page in conflicts if not begun or self._draft_of(page.ref).digest not in begun]
            try:
                accepted = self._accept_proposals(free, tell, send_texts=not connection.limits_requests)
                return accepted, self._memory.reviews.get(self._branch)
            finally:
                tell("")

        def landed(answer: tuple[_AcceptedProposals, Review]) -> None:
            (accepted, self._need_a_person, commit), review = answer
            if commit:
                self._queue.done.append(DoneWrite(commit, f"accepting {count(accepted, 'proposal')}", conflicts[0]))
            reader.take(listing_of(review))
            reader.go_to(reader.pages.first_to_do())
            left = reader.pages.conflicts
            rest = f"{count(len(left), 'conflict')} to decide." if left else "m previews the merge."
            done = f"Accepted {count(accepted, 'proposal')}" if accepted else "No untouched page has a full proposal"
            self._screen.notify(f"{done}. {rest}", severity="information" if accepted else "warning")

        self._queue.write(conflicts, work, landed)

    def action_drop(self) -> None:
        choose_drop(self._reader, "Drop", self.dropper())

    def action_drop_page(self) -> None:
        assert self._reader.pages.current is not None
        self._drop_page(self._reader.pages.current, self._head)

    def dropper(self) -> Callable[[Drop], None]:
        """What carries a drop out on the branch as it is shown now, even if it is called later."""
        return partial(self._drop, self._head)

    def _drop(self, head: str | None, drop: Drop) -> None:
        if not drop.edits:
            self._drop_page(drop.pages[0], head)
            return
        page = self._reader.pages.current or drop.pages[0]
        save = partial(self._memory.branches.drop, self._branch, drop.pages[0].ref, edits=drop.edits)
        self._queue.write(drop.pages, save, partial(self._dropped, page, drop.what, None))

    @property
    def _head(self) -> str | None:
        """While a write of our own is on its way, the head that is shown is about to move."""
        return None if self._queue.on_the_way else self._reader.pages.head

    def _drop_page(self, page: ReviewedPage, head: str | None) -> None:
        work = partial(self._memory.branches.drop, self._branch, page.ref, head=head)
        # What they were shown to have moved here is now simply gone.
        if sources := self._reader.view.whole_diff.moved_into(page):
            self._reader.mark_unread(sources)
        gone = "Dropped from the branch. The merge leaves this page as trunk has it."
        self._queue.write([page], work, partial(self._dropped, page, page.change.name, gone))

    def _dropped(self, page: ReviewedPage, what: str, gone: str | None, saved: Saved) -> None:
        if saved.commit:
            self._queue.done.append(DoneWrite(saved.commit, f"dropping {what}", page, page.case))
            self._reader.pages.head = saved.commit
        if gone:
            self._draft_of(page.ref).discard()
            page.case, page.gone = None, gone
        self._screen.notify(f"Dropped {what} from the branch. u brings it back.")
        self._reader.loader.reload()

    def _accept_proposals(
        self, refs: list[Ref], tell: Callable[[str], None], *, send_texts: bool
    ) -> _AcceptedProposals:
        """Resolve, in one commit, the conflicts that have a full proposal. This runs on a worker thread.

        A local memory is handed the merged texts back. A server merges them again, as they might not fit one request.
        """
        branches, ready, left = self._memory.branches, [], set()
        for start in range(0, len(refs), _BATCH):
            if start:
                tell(f"checked {start:,} of {len(refs):,}…")
            for found in branches.compare(self._branch, refs[start : start + _BATCH], proposals=True):
                change, proposal = found.change, found.proposal
                if proposal is None or proposal.content is None:
                    left.add(change)
                elif send_texts:
                    ready.append(
                        Resolution(change.name, "content", change.kind, proposal.content, change.version, proposal.name)
                    )
                else:
                    ready.append(Resolution(change.name, "proposal", change.kind, version=change.version))
        if len(ready) > _BATCH:
            tell(f"accepting {len(ready):,}…")
        return _AcceptedProposals(len(ready), left, branches.resolve(self._branch, ready).commit if ready else None)
