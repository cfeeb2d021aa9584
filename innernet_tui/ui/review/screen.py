"""The review of a branch. It is put together from parts, each of which owns its state and carries out its keys.

| part | job |
|---|---|
| `panes` | Shows the sides and a conflict's result, and takes choices. |
| `editor` | Typing into that result. |
| `reader` | Which page is shown, and what has been read. |
| `decisions` | Accepting and dropping. |
| `queue` | Sending those writes, and undoing them. |
| `comments` | Threads. |
"""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.handoffs import DEFAULT_SCOPE
from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.ui import review_keys
from innernet_tui.ui.editing.edit_session import HandoffEditSession
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.resolve.conflict_panes import ConflictPanes
from innernet_tui.ui.resolve.result_editor import ResultEditor
from innernet_tui.ui.review.commenting import Commenting
from innernet_tui.ui.review.decisions import Decisions, WriteQueue
from innernet_tui.ui.review.merge_preview import MergePreview
from innernet_tui.ui.review.reader import Reader, ReaderScreen
from innernet_tui.ui.review.sources import BranchSource
from innernet_tui.ui.warnings import WarningsScreen


class ReviewScreen(ReaderScreen[MergeResult | None]):
    """Answers the merge that closed the branch, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.ON_A_BRANCH, *BACK]

    def __init__(self, memory: Memory, branch: str, page: Ref | None = None, *, location: str = "") -> None:
        super().__init__(memory, branch, location)
        self._branch, self._has_looked = branch, False
        self.panes = ConflictPanes(self, lambda case, text: self.decisions.accept(case, text))
        self.editor = ResultEditor(self, self.panes, self.memory_changed)
        self.reader = Reader(
            self,
            BranchSource(memory, branch),
            self.panes,
            partial(self._writer.drafts.conflict_draft, branch),
            title=[(branch, "accent bold"), (" → ", "muted"), (TRUNK, "primary bold")],
            at_the_end="m previews the merge.",
            first=page,
        )
        self.reader.is_typing = lambda: self.editor.area is not None
        # Counted once the page is drawn, since the count's thread would take half of the time from the drawing.
        self.reader.moved = partial(self.call_after_refresh, self._listed)
        self.queue = WriteQueue(memory, self.reader)
        self.decisions: Decisions = Decisions(memory, branch, self.reader, self.queue)
        self.comments = Commenting(memory, branch, self.reader, self.decisions)

    def on_text_area_changed(self) -> None:
        self.editor.keep_typed()

    def on_unmount(self) -> None:
        self.editor.keep_typed()

    @override
    def memory_changed(self) -> None:
        """A write of our own brings the new list with it, so there is nothing to fetch for that."""
        self.queue.missed_change = self.queue.on_the_way > 0
        is_busy = self.editor.area or self.queue.on_the_way
        if not is_busy and self.base.connection.revision != self.reader.revision:
            self.reader.loader.reload()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.editor.area:
            return action == "editor"
        page, patch = self.reader.pages.current, self.reader.view.patch
        if action in ("panes", "editor"):
            return not (page and page.busy and self.panes.case)
        if action == "warnings":
            return self.reader.bar.warnings > 0
        return action != "edit_page" or bool(patch and patch.after)

    @override
    def word_for(self, binding: Binding) -> str:
        if binding.id == "conflict.accept" and self.panes.result.has_more_to_read:
            return "read on"
        return super().word_for(binding)

    def _listed(self) -> None:
        """Opening the review is a look at the branch. What comes later has been seen only once its page is read."""
        head = self.reader.pages.head
        if head and not self._has_looked:
            self._has_looked = True
            self.calls.write_quietly(partial(self._memory.reviews.look, self._branch, head))
        self._count_warnings()

    def _count_warnings(self) -> None:
        def counted(warnings: Sequence[PageWarning]) -> None:
            self.reader.bar.warnings = len(warnings)
            self.reader.bar.refresh()

        self.calls.read(
            partial(self._memory.links.warnings, branch=self._branch),
            counted,
            slot="warnings",
            failed=lambda _: None,
            slow=True,
        )

    def action_warnings(self) -> None:
        self.app.push_screen(WarningsScreen(self._memory, self._branch))

    def action_write_handoff(self) -> None:
        HandoffEditSession(self._writer, DEFAULT_SCOPE, lambda _: None).begin()

    def action_merge(self) -> None:
        page = self.reader.pages.current
        if page and page.state != "changed":  # what is new may have come just as the key was pressed
            self.reader.mark_if_all_shown()
        if self.reader.loader.is_slow:
            self.base.announce_stall()
        self.app.push_screen(MergePreview(self._memory, self._branch), self._back_from_preview)

    def _back_from_preview(self, answer: MergeResult | Ref | None) -> None:
        if isinstance(answer, Ref):
            self.reader.go_to(self.reader.pages.get(answer) or self.reader.pages.current)
        elif answer and answer.merged:
            self.dismiss(answer)
        elif answer:
            self.queue.done.clear()
            self.reader.loader.reload()
