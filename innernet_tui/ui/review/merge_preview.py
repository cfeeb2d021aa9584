"""The screen that shows a merge's plan, and the key that carries it out."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.comments import Thread
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count
from innernet_tui.ui import review_keys
from innernet_tui.ui.history.documents import patch_parts
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Stack
from innernet_tui.ui.kit.frame.painted import Header
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.kit.preview.framed_view import TitledPane
from innernet_tui.ui.kit.preview.screen import failure, remark
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.review.merge_plan import AFTER_THE_MESSAGE, MergePlan, summary
from innernet_tui.ui.review.page_ticks import PageTicks
from innernet_tui.ui.threads import ThreadsScreen
from innernet_tui.ui.warnings import WarningsScreen

_BATCH = 10


class Merged(Message):
    """Tells the app that a merge has changed trunk. `outcome` is what the reader was told."""

    def __init__(self, outcome: str) -> None:
        super().__init__()
        self.outcome = outcome


class MergePreview(BaseScreen[MergeResult | Ref | None]):
    """Merges the branch's head that it shows, and no later one. Answers the result, a page to go to, or None."""

    CSS_PATH = STYLES / "review.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.PREVIEW, *BACK]

    def __init__(self, memory: Memory, branch: str) -> None:
        super().__init__()
        self._memory, self._branch = memory, branch
        self._header = Header(
            [("merge ", "secondary bold"), (branch, "accent bold"), (" → ", "muted"), ("trunk", "primary bold")]
        )
        self._view = TitledPane()
        self._stack, self._message_end = Stack(), 0
        self._plan: MergePlan | None = None
        self._newer: MergePlan | None = None  # set once a side has moved under the preview
        self._unfetched: list[Change] = []
        self._about = (memory.slug, branch, "merge")
        self._merging = self._is_loading = False

    @property
    def _message(self) -> str:
        """One that was typed outlasts the preview, for a way back to the review and here again."""
        return self.base.unsent.get(self._about, ("",))[0] or (self._plan.message if self._plan else "")

    @override
    def compose(self) -> ComposeResult:
        yield from (self._header, self._view, Footer())

    def on_mount(self) -> None:
        self.set_focus(self._view)
        self._view.show(remark("Loading…"))
        self._preview(frozenset())

    def _preview(self, left_out: frozenset[Ref]) -> None:
        """Resolutions and read marks that are on their way belong in it, so this waits its turn behind them."""
        self._is_loading = True
        self.calls.write(partial(self._fetch, left_out), self._show, failed=self._failed, only_reads=True)

    @override
    def memory_changed(self) -> None:
        if self._plan and not self._merging:
            fetch = partial(self._fetch, self._plan.left_out)
            self.calls.read(fetch, self._arrived, slot="review", failed=self._failed, slow=True)

    def _fetch(self, left_out: frozenset[Ref]) -> MergePlan:
        memory, branch = self._memory, self._branch
        plan = MergePlan(branch, memory.reviews.get(branch), left_out, memory.links.warnings(branch=branch))
        return plan._replace(message=memory.branches.merge_message(branch, only=plan.only))

    def _failed(self, error: InnernetError) -> None:
        self._view.show(failure(error))

    def _arrived(self, plan: MergePlan) -> None:
        shown = self._plan
        if shown is None or self._is_loading or plan.left_out != shown.left_out:
            return
        if plan.review.diff != shown.review.diff:
            self._newer = plan
            self._title()
        else:
            self._show(plan)

    def _show(self, plan: MergePlan) -> None:
        self._plan, self._newer, self._unfetched, self._is_loading = plan, None, plan.landing, False
        self.calls.forget("texts")
        parts = list(summary(plan, self._message, self._view, self.base.keymap.key_for))
        self._message_end = next((index for index, part in enumerate(parts) if part is AFTER_THE_MESSAGE), 0)
        self._stack = Stack(parts)
        self._view.show(self._stack)
        self._title()

    def _title(self) -> None:
        if self._newer:
            self._view.set_titles([("! a side has moved since this preview", "warning bold")])
        elif self._plan:
            head = (short_hash(self._plan.review.diff.head), "warning")
            self._view.set_titles([("preview", "bold"), (f" · {self._branch} at ", "muted"), head])

    def on_document_view_end_reached(self) -> None:
        refs = [Ref(change.name, change.kind) for change in self._unfetched[:_BATCH]]
        if refs:
            self.calls.read(partial(self._memory.branches.compare, self._branch, refs), self._add_diffs, slot="texts")

    def _add_diffs(self, comparisons: tuple[Comparison, ...]) -> None:
        self._unfetched = self._unfetched[_BATCH:]
        self._stack.extend(patch_parts([Patch(found.change, found.trunk, found.branch) for found in comparisons]))
        self._view.reload()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        plan = self._plan
        if self._merging or action in ("back", "update"):
            return not self._merging and (action == "back" or self._newer is not None)
        if plan is None or self._newer or self._is_loading:
            return False
        if action == "go_to":
            return bool(plan.pages(str(parameters[0])))
        if action == "merge":
            return bool(plan.landing or not plan.left_out)
        counts = {"only": len(plan.review.diff.clean) > 1, "threads": plan.open_threads, "warnings": plan.breakages}
        return bool(counts.get(action, True))

    @override
    def word_for(self, binding: Binding) -> str:
        is_cut_off = binding.id == "merge.confirm" and self._view.ends_above(self._message_end)
        return "read on" if is_cut_off else super().word_for(binding)

    def action_update(self) -> None:
        if self._newer:
            self._show(self._newer)

    def action_go_to(self, why: str) -> None:
        assert self._plan is not None
        self.dismiss(self._plan.pages(why)[0])

    def action_threads(self) -> None:
        def go_there(thread: Thread | None) -> None:
            if thread and thread.page:
                self.dismiss(Ref(thread.page, thread.kind))

        self.app.push_screen(ThreadsScreen(self._memory, self._branch), go_there)

    def action_warnings(self) -> None:
        def back(_: None) -> None:
            """The reader moved the branch themselves, so they come back to a preview of it as it now is."""
            if warnings.has_fixed and self._plan:
                self._preview(self._plan.left_out)

        warnings = WarningsScreen(self._memory, self._branch)
        self.app.push_screen(warnings, back)

    def action_only(self) -> None:
        def ticked(left_out: frozenset[Ref] | None) -> None:
            if left_out is not None and self._plan:
                plan = self._plan._replace(left_out=left_out)
                reword = partial(self._memory.branches.merge_message, self._branch, only=plan.only)
                self._is_loading = True
                self.calls.read(reword, lambda said: self._show(plan._replace(message=said)), failed=self._failed)

        assert self._plan is not None
        self.app.push_screen(PageTicks(self._plan.can_land, self._plan.left_out), ticked)

    def action_message(self) -> None:
        def written(answer: tuple[str] | None) -> None:
            if answer and self._plan:
                # One that is left as the memory made it goes on following the branch and the ticks.
                self.base.unsent[self._about] = ("",) if answer == (self._plan.message,) else answer
                newer = self._newer
                self._show(self._plan)
                if newer:
                    self._arrived(newer)

        assert self._plan is not None
        field = Field("Message", self._message, self._plan.message, required=False, keeps_lines=True)
        self.app.push_screen(Prompt("The merge commit", field, about=self._about), written)

    def action_merge(self) -> None:
        if self._view.ends_above(self._message_end):  # all of the message is shown before it lands
            self._view.action_page(1)
            return
        plan, self._merging = self._plan, True
        assert plan is not None
        merge = partial(
            self._memory.branches.merge, self._branch, head=plan.review.diff.head, only=plan.only, message=self._message
        )
        self.calls.write(merge, self._merged, failed=self._refused)

    def _merged(self, result: MergeResult) -> None:
        if result.commit:
            self.base.unsent.pop(self._about, None)
        self.notify(_outcome(self._branch, result), severity="information" if result.merged else "warning")
        if result.commit:
            self.app.post_message(Merged(_outcome(self._branch, result)))
        self.dismiss(result)

    def _refused(self, error: InnernetError) -> None:
        self._merging = False
        moved = f"{self._branch} has moved since this preview, so nothing was merged."
        self.notify(moved if isinstance(error, Moved) else str(error), severity="error")
        self.memory_changed()


def _outcome(branch: str, result: MergeResult) -> str:
    commit = f" as {short_hash(result.commit)}" if result.commit else ""
    if result.merged:
        return f"Merged {branch} into trunk{commit}."
    applied = f"Applied {count(len(result.diff.clean), 'change')}{commit}" if result.commit else "Nothing to apply"
    rest = [
        count(len(part), noun) for part, noun in ((result.diff.conflicts, "conflict"), (result.left, "change")) if part
    ]
    left = f" with {' and '.join(rest)}" if rest else ""
    return f"{applied}. {branch} stays open{left}."
