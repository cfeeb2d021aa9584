"""Moving through a branch's changes: what is fetched, and what is shown of each."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.changes import Comparison, Diff
from innernet_tui.model.pages import Ref
from innernet_tui.ui.editing.project_drafts import ProjectDrafts
from innernet_tui.ui.kit.documents.document import Lines
from innernet_tui.ui.kit.documents.lines import styled
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.resolve.case import Case, release
from innernet_tui.ui.resolve.conflict import Conflict
from innernet_tui.ui.resolve.editing import EditingBench
from innernet_tui.ui.resolve.resolver import Resolver
from innernet_tui.ui.review.bar import ChangeBar, ChangeList
from innernet_tui.ui.review.changes import Changes, Entry
from innernet_tui.ui.review.page import caption, clean_versions, is_long

_BEHIND, _AHEAD = 1, 4  # pages fetched round the current one from a remote memory
_HELD = 30  # pages either side of the current one whose texts stay in memory
_MANY_PAGES = 300
_LOADING = "Loading…"


class Browsing(EditingBench[MergeResult | None]):
    def __init__(self, memory: Memory, branch: str, page: Ref | None = None, *, location: str = "") -> None:
        """`location` is the backend's. It keeps one store's drafts from another's."""
        super().__init__()
        self.memory, self.branch = memory, branch
        self.changes = Changes()
        self._bar = ChangeBar(branch, self.changes, self._clicked)
        self._first, self.desk = page, ProjectDrafts(location, memory.slug)
        self._shown: tuple[Entry | None, Comparison | str] | None = None
        self._enter_at = 0  # the change at which the current page opens; -1 is its last
        self._early: Callable[[Resolver], object] | None = None  # a side chosen while the page was on its way
        self.result.display = False

    @override
    def compose(self) -> ComposeResult:
        yield self._bar
        yield self.sides
        yield self.result
        yield Footer()

    def on_mount(self) -> None:
        self.set_focus(self.sides)
        self._note(None, _LOADING)
        self.memory_changed()

    @override
    def memory_changed(self) -> None:
        if not self.typing:
            diff = partial(self.memory.branches.diff, self.branch)
            self.calls.read(diff, self.take_diff, slot="diff", failed=self._failed, slow=self.is_wide)

    @property
    def is_wide(self) -> bool:
        """Whether listing the branch's changes takes longer than a key may."""
        return len(self.changes.entries) > _MANY_PAGES

    def show_progress(self, doing: str) -> None:
        self._bar.doing = doing
        self._bar.refresh()

    def warn_of_wait(self) -> None:
        """Drawn at once, before work that holds the screen up. Keys that are typed meanwhile keep their order."""
        self.show_progress("loading…")
        self._draw(self._bar)
        self.show_progress("")

    def _show_now(self) -> None:
        self.show_page()
        self.refresh_bindings()
        self._draw(*self.children)

    def _draw(self, *widgets: Widget) -> None:
        """Now, rather than at the next frame."""
        self._dirty_widgets.update(widgets)
        self._on_timer_update()

    @override
    def stopped_typing(self) -> None:
        self.memory_changed()

    def draft_of(self, ref: Ref) -> DraftFile:
        return self.desk.conflict_draft(self.branch, ref)

    def take_diff(self, diff: Diff) -> None:
        self.calls.forget("diff")
        changes = self.changes
        changes.update(diff)
        for entry in changes.entries:
            if entry.case and not entry.conflicted:
                self._release(entry)
        if changes.current is None and changes.entries:
            changes.current = (self._first and changes.get(self._first)) or changes.entries[0]
        self.go_to(changes.current)

    def go_to(self, entry: Entry | None, *, at: int = 0) -> None:
        if self.typing:  # a reply must not turn the page under someone's hands
            return
        if entry is not self.changes.current:
            self._enter_at, self._early = at, None
            held = set(self.changes.around(_HELD, _HELD))
            self.changes.current = entry
            for far in held - set(self.changes.around(_HELD, _HELD)):
                far.comparison, far.fresh = None, False
        if entry:
            self._fetch([entry], "page")
            if self.base.connection.fetches_ahead:
                upcoming = [*self.changes.around(_BEHIND, _AHEAD), self.changes.next_to_do() or entry]
                self._fetch([other for other in dict.fromkeys(upcoming) if other is not entry], "ahead")
        self.show_page()

    def show_page(self) -> None:
        self._bar.refresh()
        entry = self.changes.current
        if self.typing:
            return
        if entry is None:
            if self.changes.head:
                self._note(None, f"{self.branch} has no changes that trunk lacks.")
        elif entry.busy and entry.change.status == "conflict":
            self._note(entry, "Saving your resolution…")
        elif entry.gone:
            self._release(entry)
            self._note(entry, f"{entry.gone} The merge leaves this page as trunk has it.")
        elif entry.comparison is None:
            self._note(entry, _LOADING)
        elif not self.is_mounted and is_long(entry.comparison):
            self._note(entry, _LOADING)
            self.result.display = entry.conflicted  # so that the panes need not be laid out again
            self.call_later(self._show_now)  # after the screen's first frame, and before any key
        elif (entry, entry.comparison) != self._shown:
            self._show_comparison(entry, entry.comparison)

    @property
    def awaits_conflict(self) -> bool:
        entry = self.changes.current
        return self.case is None and (entry.conflicted if entry else self.changes.head is None)

    @override
    def decide(self, change: Callable[[Resolver], object]) -> None:
        """A side key may come before its page. It only shows a result, so it is safe to keep; accepting is not."""
        if self.awaits_conflict:
            self._early = change
        elif self.case and (entry := self.changes.current) and is_long(entry.comparison):
            self.warn_of_wait()
        super().decide(change)

    @override
    def show_state(self, *, keep: bool = True) -> None:
        super().show_state(keep=keep)
        self._title()

    @override
    def stepped_past(self, by: int) -> None:
        entries, index = self.changes.entries, self.changes.index
        beyond = entries[index + 1 :] if by > 0 else reversed(entries[:index])
        if entry := next((entry for entry in beyond if not entry.gone), None):
            self.go_to(entry, at=0 if by > 0 else -1)
        else:
            self.notify(f"That was the {'last' if by > 0 else 'first'} change.")

    @override
    def action_step(self, by: int) -> None:
        super().action_step(by)
        self._title()

    @override
    def picked_change(self, change: int) -> None:
        super().picked_change(change)
        self._title()

    def action_turn(self, by: int) -> None:
        if 0 <= (index := self.changes.index + by) < len(self.changes.entries):
            self.go_to(self.changes.entries[index])

    def action_list(self) -> None:
        self.app.push_screen(ChangeList(self.changes), lambda entry: self.go_to(entry or self.changes.current))

    def _clicked(self, entry: Entry | None) -> None:
        if not self.typing and self.changes.entries:
            if entry:
                self.go_to(entry)
            else:
                self.action_list()

    def _fetch(self, entries: Sequence[Entry], slot: str) -> None:
        if wanted := [entry for entry in entries if not entry.fresh and not entry.gone and not entry.busy]:
            fetch = partial(self.memory.branches.compare, self.branch, [entry.ref for entry in wanted])
            failed = self._failed if slot == "page" else lambda _: None
            self.calls.read(fetch, partial(self._arrived, self.changes.generation), slot=slot, failed=failed)

    def _arrived(self, generation: int, comparisons: tuple[Comparison, ...]) -> None:
        if generation != self.changes.generation:
            return
        for comparison in comparisons:
            if entry := self.changes.get(Ref(comparison.change.name, comparison.change.kind)):
                entry.change, entry.comparison, entry.fresh = comparison.change, comparison, True
        self.show_page()

    def _failed(self, error: InnernetError) -> None:
        if self.case or self.sides.versions:
            self.calls.report(error)
        else:
            self._note(self.changes.current, str(error))

    def _note(self, entry: Entry | None, text: str) -> None:
        if (entry, text) != self._shown:
            self._shown = (entry, text)
            self.work_on(None)
            self.sides.show_note(Lines(["", styled((text, "note"), gutter=[("  ", "")])]))
            self._title()

    def _show_comparison(self, entry: Entry, comparison: Comparison) -> None:
        again = self._shown is not None and self._shown[0] is entry and self.sides.versions is not None
        announced = self._shown == (entry, _LOADING)
        self._shown, entry.seen = (entry, comparison), True
        if not again and is_long(comparison) and not announced:
            self.warn_of_wait()
        if comparison.change.status == "conflict":
            conflict = Conflict.of(comparison, self.branch)
            if entry.case is None or entry.case.conflict != conflict:
                if again and self.case:
                    self.notify(f"{conflict.name} has just changed on one side.", severity="warning")
                entry.case = Case(conflict, self.draft_of(entry.ref), entry.case)
            if self._enter_at and not again and (places := entry.case.resolver.places()):
                entry.case.resolver.at = places[-1]
            self.work_on(entry.case)
            if self._early:
                self.decide(self._early)
        else:
            again = again and self.case is None
            self._release(entry)
            self.work_on(None)
            whole = comparison.base is None or comparison.branch is None
            change = self.sides.change if again else self._enter_at
            self.sides.show_versions(clean_versions(comparison, self.branch), whole=whole, change=change, keep=again)
        self._enter_at, self._early = 0, None
        self._title()

    def _release(self, entry: Entry) -> None:
        """Someone else may have settled a conflict that was being worked on here, now or in an earlier run."""
        if entry.busy:  # it is our own write, whose answer is still on its way
            return
        entry.case = None
        try:
            if release(self.draft_of(entry.ref)):
                way = "What you typed is among the home screen's drafts."
                self.notify(f"{entry.change.name} is no longer in conflict. {way}", severity="warning")
        except InnernetError as error:
            self.calls.report(error)

    def _title(self) -> None:
        caption(self.sides, self.changes, self.case)
