"""What a merge will do, and the key that does it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.changes import Change, Comparison, Diff, Patch
from innernet_tui.model.pages import Ref
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count
from innernet_tui.ui import review_keys
from innernet_tui.ui.diff.document import patch_document
from innernet_tui.ui.history.marks import MARKS, change_title, label
from innernet_tui.ui.kit.cells import cells, fit
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Document, Part, Stack
from innernet_tui.ui.kit.documents.lines import Line, rule, styled
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.kit.frame.header import Header
from innernet_tui.ui.kit.frame.names import shorten
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.kit.preview.preview import failure, remark
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.resolve.pane import Pane
from innernet_tui.ui.review.changes import describe

_BATCH = 10
_FEW = 10  # conflicts; more would push what lands out of view
_MARGINS = 9  # cells round a row's name and words


class MergePreview(BaseScreen[MergeResult | None]):
    """Merges the branch's head that it shows, and no later one. Answers the result, or None."""

    CSS_PATH = STYLES / "review.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.PREVIEW, *BACK]

    def __init__(self, memory: Memory, branch: str) -> None:
        super().__init__()
        self._memory, self._branch = memory, branch
        self._header = Header(
            [("merge ", "secondary bold"), (branch, "accent bold"), (" → ", "muted"), ("trunk", "primary bold")]
        )
        self._view = Pane()
        self._stack = Stack()
        self._diff: Diff | None = None
        self._newer: Diff | None = None
        self._unfetched: list[Change] = []
        self._about = (memory.slug, branch, "merge")
        self._merging = False

    @property
    def _message(self) -> str:
        """It outlasts the preview, for a way back to the review and here again."""
        return self.base.unsent.get(self._about, ("",))[0]

    @override
    def compose(self) -> ComposeResult:
        yield self._header
        yield self._view
        yield Footer()

    def on_mount(self) -> None:
        self.set_focus(self._view)
        self._view.show(remark("Loading…"))
        if self.base.connection.writing:  # resolutions that are on their way belong in the preview
            self.calls.write(lambda: None, lambda _: self.memory_changed())
        else:
            self.memory_changed()

    @override
    def memory_changed(self) -> None:
        if not self._merging and (self._diff or not self.base.connection.writing):
            diff = partial(self._memory.branches.diff, self._branch)
            self.calls.read(diff, self._arrived, slot="diff", failed=self._failed, slow=self._diff is not None)

    def _failed(self, error: InnernetError) -> None:
        self._view.show(failure(error))

    def _arrived(self, diff: Diff) -> None:
        if self._diff is None:
            self._show(diff)
        else:
            self._newer = None if diff == self._diff else diff
            self._title()

    def _show(self, diff: Diff) -> None:
        self._diff, self._newer = diff, None
        clean = sorted(diff.clean, key=lambda change: (change.kind, change.name.casefold()))
        self._unfetched = clean
        self.calls.forget("texts")
        self._stack = Stack(_summary(self._branch, diff.conflicts, clean, self._view))
        self._view.show(self._stack)
        self._title()

    def _title(self) -> None:
        if self._newer:
            self._view.set_titles([("! a side has moved since this preview", "warning bold")])
        elif self._diff:
            title = [("preview", "bold"), (f" · {self._branch} at ", "muted"), (short_hash(self._diff.head), "warning")]
            self._view.set_titles(title, [(self._message, "muted")])

    def on_document_view_end_reached(self) -> None:
        if refs := [Ref(change.name, change.kind) for change in self._unfetched[:_BATCH]]:
            self.calls.read(partial(self._memory.branches.compare, self._branch, refs), self._add_diffs, slot="texts")

    def _add_diffs(self, comparisons: tuple[Comparison, ...]) -> None:
        self._unfetched = self._unfetched[_BATCH:]
        for found in comparisons:
            heading = rule(*change_title(found.change, "strong"))
            self._stack.extend(
                [Line(), heading, partial(patch_document, Patch(found.change, found.trunk, found.branch))]
            )
        self._view.reload()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "update":
            return self._newer is not None
        if action in ("merge", "message"):
            return self._diff is not None and self._newer is None and not self._merging
        return not self._merging

    def action_update(self) -> None:
        if self._newer:
            self._show(self._newer)

    def action_message(self) -> None:
        def written(answer: tuple[str] | None) -> None:
            if answer:
                self.base.unsent[self._about] = answer
            self._title()

        field = Field("Message", self._message, f"Merge {self._branch}", required=False)
        self.app.push_screen(Prompt("The merge commit", field, about=self._about), written)

    def action_merge(self) -> None:
        assert self._diff is not None
        self._merging = True
        merge = partial(self._memory.branches.merge, self._branch, head=self._diff.head, message=self._message)
        self.calls.write(merge, self._merged, failed=self._refused)

    def _merged(self, result: MergeResult) -> None:
        if result.commit:
            self.base.unsent.pop(self._about, None)
        self.notify(_outcome(self._branch, result), severity="information" if result.merged else "warning")
        self.dismiss(result)

    def _refused(self, error: InnernetError) -> None:
        self._merging = False
        self.notify(
            f"{self._branch} has moved since this preview, so nothing was merged."
            if isinstance(error, Moved)
            else str(error),
            severity="error",
        )
        self.memory_changed()

    def action_back(self) -> None:
        self.dismiss(None)


class _Table(Document):
    """A row for each change, in two columns that fit the `view`. The longest name takes `names` cells."""

    def __init__(self, changes: Sequence[Change], names: int, view: Pane) -> None:
        self._changes, self._names, self._view = changes, names, view
        self._words = max((cells(describe(change)) for change in changes), default=0)

    @override
    def __len__(self) -> int:
        return len(self._changes)

    @override
    def child(self, index: int) -> Line:
        change, room = self._changes[index], self._view.size.width - _MARGINS
        width = min(self._names, max(room - self._words, room * 3 // 5))
        gutter = [(f"  {MARKS[change.status][0]} ", f"{change.status} strong")]
        name = fit(shorten(label(change), width), width)
        return styled(name, (f"   {describe(change)}", "muted"), gutter=gutter, fill=" ")


def _summary(branch: str, conflicts: Sequence[Change], clean: Sequence[Change], view: Pane) -> Iterator[Part]:
    """What stays behind comes first, since a long list of what lands would hide it."""
    names = max((cells(label(change)) for change in (*conflicts, *clean)), default=0)
    yield Line()
    if clean and len(conflicts) > _FEW:
        lands = f"{len(clean):,} of {len(clean) + len(conflicts):,} changes will go to trunk."
        yield styled(" ", (lands, "added strong"))
    if conflicts:
        left = f"{branch} stays open with {count(len(conflicts), 'conflict')},"
        yield styled(" ", (left, "conflict"), " where trunk keeps its own text.")
        yield from (_Table(conflicts, names, view), Line())
    if clean:
        ending = "." if conflicts else f", and {branch} is closed."
        yield styled(" ", (f"{count(len(clean), 'change')} to trunk, in one commit", "added strong"), ending)
        yield _Table(clean, names, view)
    else:
        yield styled(" ", ("Nothing to apply:", "strong"), " trunk stays as it is.")


def _outcome(branch: str, result: MergeResult) -> str:
    commit = f" as {short_hash(result.commit)}" if result.commit else ""
    if result.merged:
        return f"Merged {branch} into trunk{commit}."
    applied = f"Applied {count(len(result.diff.clean), 'change')}{commit}" if result.commit else "Nothing to apply"
    left = f" with {count(len(result.diff.conflicts), 'conflict')}" if result.diff.conflicts else ""
    return f"{applied}. {branch} stays open{left}."
