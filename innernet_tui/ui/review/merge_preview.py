"""What a merge will do, ticking the pages that it is to land, and the key that does it."""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.comments import Thread
from innernet_tui.model.links import PageWarning
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import Review
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count
from innernet_tui.text.same_word import plain_form
from innernet_tui.ui import review_keys
from innernet_tui.ui.history.documents import patch_parts
from innernet_tui.ui.history.marks import MARKS, describe, label, refusal_lines
from innernet_tui.ui.kit.cells import cells, fit
from innernet_tui.ui.kit.dialogs.dialog import ListDialog
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Document, Part, Stack
from innernet_tui.ui.kit.documents.lines import Line, styled
from innernet_tui.ui.kit.frame.names import Name, shorten
from innernet_tui.ui.kit.frame.painted import Header
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.kit.lists import Fetch, FilteredList, fixed
from innernet_tui.ui.kit.preview.framed_view import TitledPane
from innernet_tui.ui.kit.preview.screen import failure, remark
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.threads import ThreadsScreen
from innernet_tui.ui.warnings import WarningsScreen

_FEW = 10  # conflicts; more would push what lands out of view
_MARGINS = 9  # cells round a row's name and words
_BATCH = 10
_AFTER_THE_MESSAGE = Line()


class MergePlan(NamedTuple):
    """`left_out` are the pages that were unticked, and `message` is the one that the memory makes for the rest."""

    branch: str
    review: Review
    left_out: frozenset[Ref] = frozenset()
    warnings: Sequence[PageWarning] = ()
    message: str = ""

    @property
    def can_land(self) -> list[Change]:
        """A change that a rename ties to a conflict cannot."""
        free = (change for change in self.review.diff.clean if not change.waits_for)
        return sorted(free, key=lambda change: (change.kind, change.name.casefold()))

    @property
    def landing(self) -> list[Change]:
        return [change for change in self.can_land if (change.name, change.kind) not in self.left_out]

    @property
    def only(self) -> list[Ref] | None:
        return [Ref(change.name, change.kind) for change in self.landing] if self.left_out else None

    @property
    def staying(self) -> list[Change]:
        """The clean changes that are not to land."""
        landing = set(self.landing)
        return [change for change in self.review.diff.clean if change not in landing]

    def pages(self, why: str) -> list[Ref]:
        """Those about to land that are "unread", "changed" since they were read, or have a large "removal"."""
        landing = {Ref(change.name, change.kind) for change in self.landing}
        if why == "removal":
            found = [Ref(warning.page) for warning in self.warnings if warning.kind == "large_removal"]
        else:
            found = [Ref(mark.name, mark.kind) for mark in self.review.marks if mark.state == why]
        return [ref for ref in found if ref in landing]

    @property
    def open_threads(self) -> int:
        return sum(not thread.resolved for thread in self.review.threads)

    @property
    def breakages(self) -> list[PageWarning]:
        return [warning for warning in self.warnings if warning.kind != "large_removal"]


def summary(plan: MergePlan, message: str, view: TitledPane, key_for: Callable[[str], str]) -> Iterator[Part]:
    """What to look at first, the message, what stays, and what lands: last, as a long list would hide the rest."""
    conflicts, landing, staying = plan.review.diff.conflicts, plan.landing, plan.staying
    names = max((cells(label(change)) for change in (*conflicts, *landing, *staying)), default=0)
    yield Line()
    checks = [
        styled(
            (words, "modified strong"),
            (f"  {detail}", "muted"),
            gutter=[(f" {key_for(id):<2}", "primary strong")],
            fill=" ",
        )
        for id, words, detail in _checks(plan)
    ]
    yield from [*checks, Line()] if checks else ()
    yield from refusal_lines(landing)
    yield from _lost_edits([change for change in (*landing, *conflicts) if change.lost_edit])
    if landing or not (conflicts or staying):
        yield styled(("The message", "strong"), gutter=[(f" {key_for('merge.message'):<2}", "primary strong")])
        yield from (Line(line, gutter=[("   ", "")]) for line in message.split("\n"))
        yield _AFTER_THE_MESSAGE
    if landing and len(conflicts) + len(staying) > _FEW:
        lands = f"{len(landing):,} of {len(landing) + len(conflicts) + len(staying):,} changes will go to trunk."
        yield styled(" ", (lands, "added strong"))
    if conflicts:
        left = f"{plan.branch} stays open with {count(len(conflicts), 'conflict')},"
        yield styled(" ", (left, "conflict"), " where trunk keeps its own text.")
        yield from (_ChangeTable(conflicts, names, view), Line())
    if staying:
        yield styled(" ", (f"Left on {plan.branch} for later: {count(len(staying), 'change')}.", "strong"))
        yield from (_ChangeTable(staying, names, view), Line())
    if landing:
        ending = "." if conflicts or staying else f", and {plan.branch} is closed."
        yield styled(" ", (f"{count(len(landing), 'change')} to trunk, in one commit", "added strong"), ending)
        yield _ChangeTable(landing, names, view)
    else:
        yield styled(" ", ("Nothing to apply:", "strong"), " trunk stays as it is.")


def _lost_edits(changes: Sequence[Change]) -> Iterator[Line]:
    for change in changes[:_FEW]:
        loses = "would lose" if change.status == "conflict" else "loses"
        yield styled((f"Removing {label(change)} {loses} an edit:", "modified strong"), gutter=[(" ", "")])
        yield styled(change.lost_edit or "", gutter=[("   ", "")])
    if len(changes) > _FEW:
        yield styled(" ", ("More removals stand against an edit, and are listed below.", "modified strong"))
    if changes:
        yield Line()


def _checks(plan: MergePlan) -> Iterator[tuple[str, str, str]]:
    """What a reviewer should look at first: the id of the key that goes there, its words, and a detail."""
    for id, why, words in (
        ("merge.changed", "changed", "{} changed since you read it"),
        ("merge.unread", "unread", "{} unread"),
        ("merge.removals", "removal", "{} with a large removal"),
    ):
        pages = plan.pages(why)
        if pages:
            words = words.format(count(len(pages), "page")).replace(" it", " them" if len(pages) > 1 else " it")
            yield id, words, ", ".join(page.name for page in pages[:20])
    if plan.open_threads:
        yield "merge.threads", count(plan.open_threads, "open thread"), ""
    if plan.breakages:
        yield "merge.warnings", count(len(plan.breakages), "warning"), plan.breakages[0].message


class _ChangeTable(Document):
    """A row for each change, in two columns that fit the `view`. The longest name takes `names` cells."""

    def __init__(self, changes: Sequence[Change], names: int, view: TitledPane) -> None:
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
        self._message_end = next((index for index, part in enumerate(parts) if part is _AFTER_THE_MESSAGE), 0)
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
