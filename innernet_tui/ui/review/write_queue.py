"""The writes that a review makes, and undoing them in turn."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved, StaleWrite
from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Edit, Saved
from innernet_tui.text.diff import split_lines
from innernet_tui.ui.diff.changed_lines import Stretch
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.resolve.node_commas import mended_node
from innernet_tui.ui.resolve.open_conflict import OpenConflict
from innernet_tui.ui.review.pages import ReviewedPage
from innernet_tui.ui.review.reader import Reader

Answer = TypeVar("Answer")


class DoneWrite(NamedTuple):
    """A commit made here, what it did, the page to go back to if it is undone, and the choices that it held."""

    commit: str
    what: str
    page: ReviewedPage
    case: OpenConflict | None = None


class WriteQueue:
    """A part of a screen, with the key that undoes the last write."""

    def __init__(self, screen: BaseScreen[Any], memory: Memory, reader: Reader) -> None:
        self._screen, self._memory, self._reader = screen, memory, reader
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

    def put_back(self, patch: Patch, stretch: Stretch, branch: str | None, message: str) -> Saved:
        """Save a page with one stretch of its lines as they were. This runs on a worker thread."""
        before, page = patch.before, patch.after
        assert before is not None and page is not None
        old, new = stretch
        lines = split_lines(page.content)
        lines[new.start : new.stop] = split_lines(before.content)[old.start : old.stop]
        text = mended_node("".join(lines)) if page.kind == "node" else "".join(lines)
        return self._memory.pages.save([Edit(page.name, text, page.kind, page.version)], branch=branch, message=message)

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
