"""The review: accepting conflicts, dropping changes, taking either back, and on to the merge."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple, TypeVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError, Moved, StaleWrite
from innernet_tui.model.branches import MergeResult, Resolution, Resolved
from innernet_tui.model.changes import Change, Diff
from innernet_tui.model.handoffs import DEFAULT_SCOPE
from innernet_tui.model.pages import Page, Ref, Saved
from innernet_tui.text.plurals import count
from innernet_tui.ui import review_keys
from innernet_tui.ui.kit.draft_files import stored_drafts
from innernet_tui.ui.kit.keys import BACK
from innernet_tui.ui.resolve.bench import ON_A_CONFLICT
from innernet_tui.ui.resolve.case import Case
from innernet_tui.ui.review import writes
from innernet_tui.ui.review.browsing import Browsing
from innernet_tui.ui.review.changes import Entry
from innernet_tui.ui.review.preview import MergePreview

T = TypeVar("T")


class _Done(NamedTuple):
    """A commit made here, what it did, the page to go back to if it is undone, and the choices that it held."""

    commit: str
    what: str
    entry: Entry
    case: Case | None = None


class ReviewScreen(Browsing):
    """Answers the merge that closed the branch, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        review_keys.REVIEW[0],
        *review_keys.CONFLICT,
        *review_keys.TYPING,
        *review_keys.REVIEW[1:3],  # a narrow footer has room for the first few only
        *review_keys.SIDES,
        *review_keys.REVIEW[3:],
        *BACK,
    ]

    def __init__(self, memory: Memory, branch: str, page: Ref | None = None, *, location: str = "") -> None:
        super().__init__(memory, branch, page, location=location)
        self._done: list[_Done] = []
        self._on_the_way = 0
        self._need_a_person: set[Change] = set()

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        entry = self.changes.current
        open_page = entry is not None and entry.comparison is not None and not entry.gone and not entry.busy
        if self.typing:
            return super().check_action(action, parameters)
        if action == "undo" and (self._done or self._on_the_way):
            return True
        if entry and entry.busy and action in ON_A_CONFLICT:
            return False
        if action in ("take", "take_everywhere") and self.awaits_conflict:
            return parameters != ("typed",)
        if action == "onward":
            return entry is not None and not entry.conflicted
        if action == "accept_proposals":
            return any(entry.change not in self._need_a_person for entry in self.changes.conflicts)
        if action in ("drop", "drop_page", "copy"):
            return open_page and (action != "drop" or not self.case)
        if action == "edit_page":
            return open_page and not self.case and self._branch_page is not None
        if action in ("step", "turn", "list"):
            return entry is not None
        return super().check_action(action, parameters)

    @override
    def accepted(self, case: Case, text: str | None) -> None:
        entry = self.changes.current
        assert entry is not None and entry.comparison is not None
        change = entry.comparison.change
        new_name = case.resolver.name if text is not None and len(set(case.conflict.names or ())) > 1 else None
        resolution = Resolution(change.name, "content", change.kind, text, change.version, new_name)

        def landed(resolved: Resolved) -> None:
            case.draft.discard()
            entry.case, entry.gone = None, "Resolved."
            self._done.append(_Done(resolved.commit, f"accepting {change.name}", entry, case))
            self.take_diff(resolved.diff)

        self._write([entry], partial(self.memory.branches.resolve, self.branch, [resolution]), landed)
        self.action_onward()

    def action_onward(self) -> None:
        if entry := self.changes.next_to_do():
            self.go_to(entry)
        else:
            self.notify("That was the last page. m previews the merge.")

    def action_accept_proposals(self) -> None:
        conflicts = self.changes.conflicts
        refs, send = [entry.ref for entry in conflicts], self.base.connection.to_app_thread()
        send_texts = not self.base.connection.limits_requests

        def work() -> writes.Accepted:
            def tell(doing: str) -> None:
                send(partial(self.show_progress, doing))

            try:
                begun = {stored.digest for stored in stored_drafts()}  # those pages are in someone's hands
                free = [ref for ref in refs if not begun or self.draft_of(ref).digest not in begun]
                return writes.accept_proposals(self.memory, self.branch, free, tell, send_texts=send_texts)
            finally:
                tell("")

        def landed(answer: writes.Accepted) -> None:
            accepted, self._need_a_person, resolved = answer
            if resolved:
                self._done.append(_Done(resolved.commit, f"accepting {count(accepted, 'proposal')}", conflicts[0]))
                self.take_diff(resolved.diff)
            left = self.changes.conflicts
            self.go_to(left[0] if left else self.changes.next_to_do() or self.changes.current)
            rest = f"{count(len(left), 'conflict')} to decide." if left else "m previews the merge."
            done = f"Accepted {count(accepted, 'proposal')}" if accepted else "No untouched page has a full proposal"
            self.notify(f"{done}. {rest}", severity="information" if accepted else "warning")

        self._write(conflicts, work, landed)

    def action_drop(self) -> None:
        entry, versions = self.changes.current, self.sides.versions
        assert entry is not None and entry.comparison is not None and versions is not None
        change = entry.comparison.change
        if change.status != "modified" or self.sides.changes + bool(change.old_name) < 2:
            self.action_drop_page()
            return
        stretch = versions.stretches[self.sides.change]
        work = partial(writes.drop_stretch, self.memory, self.branch, entry.comparison, stretch)
        self._write([entry], work, partial(self._dropped, entry, "the change", None))

    def action_drop_page(self) -> None:
        entry = self.changes.current
        assert entry is not None
        head = None if self.base.connection.writing else self.changes.head
        work = partial(self.memory.branches.drop, self.branch, entry.ref, head=head)
        self._write([entry], work, partial(self._dropped, entry, entry.change.name, "Dropped from the branch."))

    def _dropped(self, entry: Entry, what: str, gone: str | None, saved: Saved) -> None:
        if saved.commit:
            self._done.append(_Done(saved.commit, f"dropping {what}", entry, entry.case))
            self.changes.head = saved.commit
        if gone:
            self.draft_of(entry.ref).discard()
            entry.case, entry.gone = None, gone
        self.notify(f"Dropped {what} from the branch. u brings it back.")
        self.memory_changed()

    @override
    def action_undo(self) -> None:
        entry = self.changes.current
        if self.case and self.case.resolver.can_undo and entry and not entry.busy:
            super().action_undo()
        elif self._on_the_way:  # the last thing done is still being written, and only it is meant
            before = len(self._done) + self._on_the_way
            self.calls.write(lambda: None, lambda _: self._undo_write() if len(self._done) == before else None)
        else:
            self._undo_write()

    def _undo_write(self) -> None:
        done = self._done.pop()

        def undone(diff: Diff) -> None:
            done.entry.case, done.entry.comparison = done.case, None
            if not self.typing:
                self.changes.current = done.entry
            self.take_diff(diff)
            self.notify(f"Undid {done.what}.")

        undo = partial(writes.undo, self.memory, self.branch, done.commit)
        self.calls.write(undo, undone, failed=partial(self._not_undone, done))

    def _not_undone(self, done: _Done, error: InnernetError) -> None:
        if not isinstance(error, Moved):
            self._done.append(done)
        self.calls.report(error)

    @override
    def action_copy(self) -> None:
        comparison = self.changes.current.comparison if self.changes.current else None
        if self.case:
            super().action_copy()
        elif comparison and (page := comparison.branch or comparison.base):
            self.app.copy_to_clipboard(page.content)
            self.notify(f"Copied {page.name}.")

    @property
    def _branch_page(self) -> Page | None:
        entry = self.changes.current
        return entry.comparison.branch if entry and entry.comparison else None

    def action_edit_page(self, outside: bool) -> None:
        from innernet_tui.ui.editing.page_actions import PageActions

        if (page := self._branch_page) and (versions := self.sides.versions):
            line = versions.stretches[self.sides.change][-1].start if versions.stretches else 0
            writer = PageActions(self, self.desk, self.memory, self.branch, lambda _: self.memory_changed())
            writer.edit(page, outside=outside, line=line)

    def action_write_handoff(self) -> None:
        from innernet_tui.ui.editing.handoff_session import HandoffEditSession

        HandoffEditSession(self, self.desk, self.memory, DEFAULT_SCOPE, lambda _: None).begin()

    def action_merge(self) -> None:
        if self.is_wide:
            self.warn_of_wait()
        self.app.push_screen(MergePreview(self.memory, self.branch), self._merged)

    def _merged(self, result: MergeResult | None) -> None:
        if result and result.merged:
            self.dismiss(result)
        elif result:
            self._done.clear()
            self.memory_changed()

    def action_back(self) -> None:
        self.dismiss(None)

    def _write(self, entries: list[Entry], work: Callable[[], T], then: Callable[[T], None]) -> None:
        """The pages are busy until the write lands. If it fails they are as they were, choices and all."""

        def set_busy(busy: bool) -> None:
            self._on_the_way += 1 if busy else -1
            for entry in entries:
                entry.busy = busy

        def landed(answer: T) -> None:
            set_busy(False)
            then(answer)

        def failed(error: InnernetError) -> None:
            set_busy(False)
            self.show_page()
            self.memory_changed()
            name = f"{entries[0].change.name}: " if len(entries) == 1 else ""
            moved = isinstance(error, Moved | StaleWrite)
            self.notify(
                f"{name}{'it has changed since you looked, so nothing was written. Look again.' if moved else error}",
                severity="error",
            )

        set_busy(True)
        self.calls.write(work, landed, failed=failed)
        if self.base.connection.has_delay:
            self.show_page()
