"""What a merge will do, ticking the pages that it is to land, and the key that does it."""

from collections.abc import Sequence, Set
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.changes import Change, Comparison, Patch
from innernet_tui.model.comments import Thread
from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import Review
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count
from innernet_tui.text.same_word import plain_form
from innernet_tui.ui import review_keys
from innernet_tui.ui.history.documents import patch_parts
from innernet_tui.ui.history.marks import describe, label
from innernet_tui.ui.kit.dialogs.dialog import ListDialog
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Stack
from innernet_tui.ui.kit.frame.header import Header
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.kit.lists.rows import Fetch, fixed
from innernet_tui.ui.kit.lists.view import FilteredList
from innernet_tui.ui.kit.preview.framed_view import TitledPane
from innernet_tui.ui.kit.preview.preview import failure, remark
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.review.merge_preview_text import MergePlan, summary
from innernet_tui.ui.review.threads import ThreadsScreen
from innernet_tui.ui.warnings import WarningsScreen

_BATCH = 10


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
        self._stack = Stack()
        self._plan: MergePlan | None = None
        self._newer: MergePlan | None = None  # set once a side has moved under the preview
        self._unfetched: list[Change] = []
        self._about = (memory.slug, branch, "merge")
        self._merging = False

    @property
    def _message(self) -> str:
        """It outlasts the preview, for a way back to the review and here again."""
        return self.base.unsent.get(self._about, ("",))[0]

    @override
    def compose(self) -> ComposeResult:
        yield from (self._header, self._view, Footer())

    def on_mount(self) -> None:
        self.set_focus(self._view)
        self._view.show(remark("Loading…"))
        # Resolutions and read marks that are on their way belong in the preview, so this waits its turn behind them.
        self.calls.write(self._fetch, self._arrived, failed=self._failed)

    @override
    def memory_changed(self) -> None:
        if self._plan and not self._merging:
            self.calls.read(self._fetch, self._arrived, slot="review", failed=self._failed, slow=True)

    def _fetch(self) -> tuple[Review, Sequence[PageWarning]]:
        return self._memory.reviews.get(self._branch), self._memory.links.warnings(branch=self._branch)

    def _failed(self, error: InnernetError) -> None:
        self._view.show(failure(error))

    def _arrived(self, answer: tuple[Review, Sequence[PageWarning]]) -> None:
        (review, warnings), plan = answer, self._plan
        if plan and review.diff != plan.review.diff:
            self._newer = MergePlan(self._branch, review, plan.left_out, warnings)
            self._title()
        else:
            self._show(MergePlan(self._branch, review, plan.left_out if plan else frozenset(), warnings))

    def _show(self, plan: MergePlan) -> None:
        self._plan, self._newer, self._unfetched = plan, None, plan.landing
        self.calls.forget("texts")
        self._stack = Stack(summary(plan, self._view, self.base.keymap.key_for))
        self._view.show(self._stack)
        self._title()

    def _title(self) -> None:
        if self._newer:
            self._view.set_titles([("! a side has moved since this preview", "warning bold")])
        elif self._plan:
            head = (short_hash(self._plan.review.diff.head), "warning")
            self._view.set_titles(
                [("preview", "bold"), (f" · {self._branch} at ", "muted"), head], [(self._message, "muted")]
            )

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
        if plan is None or self._newer:
            return False
        if action == "go_to":
            return bool(plan.pages(str(parameters[0])))
        if action == "merge":
            return bool(plan.landing or not plan.left_out)
        counts = {"only": len(plan.review.diff.clean) > 1, "threads": plan.open_threads, "warnings": plan.breakages}
        return bool(counts.get(action, True))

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
        def preview_anew(answer: tuple[Review, Sequence[PageWarning]]) -> None:
            assert self._plan is not None
            self._show(MergePlan(self._branch, answer[0], self._plan.left_out, answer[1]))

        def back(_: None) -> None:
            """The reader moved the branch themselves, so they come back to a preview of it as it now is."""
            if warnings.has_fixed:
                self.calls.write(self._fetch, preview_anew, failed=self._failed)

        warnings = WarningsScreen(self._memory, self._branch)
        self.app.push_screen(warnings, back)

    def action_only(self) -> None:
        def ticked(left_out: frozenset[Ref] | None) -> None:
            if left_out is not None and self._plan:
                self._show(self._plan._replace(left_out=left_out))

        assert self._plan is not None
        self.app.push_screen(PageTicks(self._plan.can_land, self._plan.left_out), ticked)

    def action_message(self) -> None:
        def written(answer: tuple[str] | None) -> None:
            if answer:
                self.base.unsent[self._about] = answer
            self._title()

        field = Field("Message", self._message, f"Merge {self._branch}", required=False)
        self.app.push_screen(Prompt("The merge commit", field, about=self._about), written)

    def action_merge(self) -> None:
        plan, self._merging = self._plan, True
        assert plan is not None
        only = [Ref(change.name, change.kind) for change in plan.landing] if plan.left_out else None
        merge = partial(
            self._memory.branches.merge, self._branch, head=plan.review.diff.head, only=only, message=self._message
        )
        self.calls.write(merge, self._merged, failed=self._refused)

    def _merged(self, result: MergeResult) -> None:
        if result.commit:
            self.base.unsent.pop(self._about, None)
        self.notify(_outcome(self._branch, result), severity="information" if result.merged else "warning")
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


class _TickList(FilteredList[Change]):
    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.TICKS]
    NAME = "Land these pages now"

    def __init__(self, changes: Sequence[Change], left_out: Set[Ref]) -> None:
        super().__init__()
        self._changes, self.left_out = changes, set(left_out)
        self.styles.height = len(changes) + 2

    @property
    def _listed(self) -> list[Change]:
        return [change for change in self._changes if plain_form(self.filter) in plain_form(label(change))]

    @override
    def fetcher(self) -> Fetch[Change]:
        return fixed(self._listed)

    @override
    def key_of(self, item: Change) -> Ref:
        return Ref(item.name, item.kind)

    @override
    def draw(self, item: Change) -> tuple[StyledText, StyledText]:
        is_left = self.key_of(item) in self.left_out
        box = ("[ ] ", "muted") if is_left else ("[x] ", "success bold")
        return [box, (Name(label(item)), "muted" if is_left else "")], [(describe(item), "muted")]

    def action_tick(self) -> None:
        if self.selected:
            self.left_out ^= {self.key_of(self.selected)}
            self.refresh()
            self.action_move(1)

    def action_tick_all(self) -> None:
        listed = set(map(self.key_of, self._listed))
        self.left_out = self.left_out - listed if self.left_out & listed else self.left_out | listed
        self.refresh()

    @override
    def action_open(self) -> None:
        self.action_tick()


class PageTicks(ListDialog[frozenset[Ref]]):
    """Answers the pages that are not ticked."""

    def __init__(self, changes: Sequence[Change], left_out: Set[Ref]) -> None:
        self._ticks = _TickList(changes, left_out)
        super().__init__(self._ticks)

    @override
    def action_accept(self) -> None:
        self.dismiss(frozenset(self._ticks.left_out))
