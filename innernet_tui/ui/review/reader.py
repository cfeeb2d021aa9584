"""Reading through the pages of a review. It is what the branch's screen and the inbox's share."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.errors import InnernetError
from innernet_tui.model.pages import Ref
from innernet_tui.text.plurals import count
from innernet_tui.ui.editing.page_actions import PageActions
from innernet_tui.ui.editing.project_drafts import ProjectDrafts, Writer
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.screen import BaseScreen, Footer
from innernet_tui.ui.kit.themes import STYLES
from innernet_tui.ui.resolve.conflict_panes import ConflictPanes
from innernet_tui.ui.review.bar import PageBar, PagePicker
from innernet_tui.ui.review.page_view import PageView
from innernet_tui.ui.review.pages import PageTexts, ReviewedPage, ReviewedPages
from innernet_tui.ui.review.sources import PageLoader, ReviewListing, ReviewSource

T = TypeVar("T")


class Reader:
    """A part of a screen. It says which page is shown, and marks a page as read once all its changes have been."""

    def __init__(
        self,
        screen: BaseScreen[Any],
        source: ReviewSource,
        panes: ConflictPanes,
        draft_of: Callable[[Ref], DraftFile],
        *,
        title: StyledText,
        at_the_end: str,
        first: Ref | None = None,
    ) -> None:
        """`at_the_end` says what to do after the last page."""
        self.screen, self.panes, self.draft_of = screen, panes, draft_of
        self._source, self._at_the_end, self._first = source, at_the_end, first
        self.pages = ReviewedPages()
        self.bar = PageBar(title, self.pages, self._clicked)
        self.view = PageView(screen, source, self.pages, panes, draft_of)
        self.loader = PageLoader(screen, source, self.pages, listed=self.take, arrived=self.show, failed=self._failed)
        self.revision = ""  # of the list that is shown, if the source knows it
        self.is_typing: Callable[[], bool] = lambda: False
        self.moved: Callable[[], object] = lambda: None  # after each new list
        panes.moved, panes.stepped_past, panes.deciding = self.view.caption, self._stepped_past, self.view.warn_if_slow
        panes.result.display = False

    def take(self, listing: ReviewListing) -> None:
        self.loader.forget_reload()
        pages, self.revision = self.pages, listing.revision
        changed = pages.update(listing.pages, listing.head, self._source.why_gone)
        self.view.threads, self.loader.threads = listing.threads, len(listing.threads)
        self.bar.open_threads = sum(not thread.resolved for thread in listing.threads)
        for page in pages.all:
            if page.case and not page.conflicted:
                self.view.release(page)
        self.go_to(pages.current or (self._first and pages.get(self._first)) or pages.first_to_do())
        self.moved()
        self.screen.call_after_refresh(self.view.whole_diff.follow_list)
        if changed:
            others = f" and {count(len(changed) - 1, 'other page')}" if len(changed) > 1 else ""
            self.screen.notify(f"{changed[0].change.name}{others} changed after you read it.", severity="warning")

    def go_to(self, page: ReviewedPage | None, *, opens_at: int = 0) -> None:
        if self.is_typing():  # a reply must not turn the page under someone's hands
            return
        if page is not self.pages.current:
            early = self.panes.early_decision if self.pages.current is None else None
            self.view.turned(opens_at)
            self.panes.early_decision = early
        self.loader.turn_to(page)
        self.show()

    def show(self) -> None:
        self.bar.refresh()
        if not self.is_typing():
            self.view.show()

    def mark_if_all_shown(self) -> None:
        """With it go the pages that have nothing but edits which this one has shown, and named them for."""
        page, sides = self.pages.current, self.panes.sides
        if not (page and page.texts and page.needs_reading and self.view.is_compared) or sides.first_unread():
            return
        assert sides.shown is not None
        with_threads = {(thread.page, thread.kind) for thread in self.view.threads if not thread.resolved}
        covered = self.view.whole_diff.read(page, sides.shown.diff.patch, sides.shown.entries)
        self._mark({page: page.texts} | {one: texts for one, texts in covered.items() if one.ref not in with_threads})

    def mark_unread(self, pages: Sequence[ReviewedPage]) -> None:
        self._mark({}, pages)

    @property
    def onward_word(self) -> str:
        """What `action_read_on` would do now, in the footer's words. After the last page it does nothing."""
        page, following = self.pages.current, self.pages.next_to_do()
        is_unread = page is not None and page.needs_reading
        if is_unread and (not self.view.is_compared or self.panes.sides.first_unread()):
            return "read on"
        shown = self.panes.sides.shown
        if is_unread and shown and any(len(one.pages) > 1 for entry in shown.entries for one in entry.introduced):
            return "mark read"
        if page and is_unread and shown and self.view.whole_diff.renamed_alike(page, shown.diff.patch):
            return "mark read"
        if following:
            return "next conflict" if following.conflicted else "next page"
        return "mark read" if is_unread else ""

    def go_onward(self) -> None:
        following, conflicts = self.pages.next_to_do(), self.pages.conflicts
        if following:
            self.go_to(following)
        elif conflicts:
            left = f"{count(len(conflicts), 'conflict')} left: {self.screen.base.keymap.key_for('review.conflict')}"
            self.screen.notify(f"That was the last page. {left} goes there.", severity="warning")
        else:
            self.screen.notify(f"That was the last page. {self._at_the_end}")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        page = self.pages.current
        if action == "read_on":
            return page is not None and not page.conflicted
        if action == "next_conflict":
            return any(other is not page for other in self.pages.conflicts)
        if action == "toggle_read":
            return self.view.patch is not None
        if action == "whole_change":
            return bool(self.view.patch and page and page.texts and page.texts.as_read)
        return page is not None

    def action_read_on(self) -> None:
        page = self.pages.current
        assert page is not None
        if page.texts is None and not page.gone and not page.busy:  # nothing of it has been on screen yet
            return
        if not (self.view.patch and page.needs_reading and self.panes.sides.read_on()):
            if self.view.patch and not self.view.is_compared:  # the rest is on its way
                return
            self.mark_if_all_shown()
            self.go_onward()
        self.bar.refresh()
        self.view.caption()

    def action_toggle_read(self) -> None:
        page = self.pages.current
        assert page is not None and page.texts is not None
        if page.state == "read":
            self.mark_unread([page])
        else:
            self._mark({page: page.texts})
        self.view.caption()

    def action_whole_change(self) -> None:
        self.view.shows_whole_change = not self.view.shows_whole_change
        self.show()

    def action_next_conflict(self) -> None:
        conflicts, here = self.pages.conflicts, self.pages.all[self.pages.index].rank
        self.go_to(next((page for page in conflicts if page.rank > here), conflicts[0]))

    def action_turn(self, by: int) -> None:
        if 0 <= self.pages.index + by < len(self.pages.all):
            self.go_to(self.pages.all[self.pages.index + by])

    def action_list(self) -> None:
        self.screen.app.push_screen(PagePicker(self.pages), lambda page: self.go_to(page or self.pages.current))

    def _mark(self, read: Mapping[ReviewedPage, PageTexts], unread: Sequence[ReviewedPage] = ()) -> None:
        """Marks show at once. If they cannot be kept, as on a read-only store, they last while the screen does."""
        for page in read:
            page.state = "read"
        for page in unread:
            page.state = "unread"
        self.bar.refresh()
        comparisons, refs = [texts.comparison for texts in read.values()], [page.ref for page in unread]
        self.screen.calls.write_quietly(partial(self._source.mark, comparisons, refs))

    def _stepped_past(self, by: int) -> None:
        pages, index = self.pages.all, self.pages.index
        beyond = pages[index + 1 :] if by > 0 else reversed(pages[:index])
        following = next((page for page in beyond if not page.gone), None)
        if by > 0:
            self.mark_if_all_shown()
        if following:
            self.go_to(following, opens_at=0 if by > 0 else -1)
        else:
            self.screen.notify(f"That was the {'last' if by > 0 else 'first'} change.")

    def _clicked(self, page: ReviewedPage | None) -> None:
        if page:
            self.go_to(page)
        elif self.pages.all and not self.is_typing():
            self.action_list()

    def _failed(self, error: InnernetError) -> None:
        if self.panes.sides.has_texts:
            self.screen.calls.report(error)
        else:
            self.view.say(str(error))


class ReaderScreen(BaseScreen[T]):
    """What a branch's screen and the inbox's share. Each of them makes its own `panes` and `reader`."""

    CSS_PATH = STYLES / "review.tcss"
    BLANK = True  # the widgets fill the screen, so Textual need not paint a background
    panes: ConflictPanes
    reader: Reader

    def __init__(self, memory: Memory, branch: str | None, location: str) -> None:
        """Edits go to `branch`. `location` is the backend's, and keeps one store's drafts from another's."""
        super().__init__()
        self._memory, self._edits_go_to = memory, branch
        self._writer = Writer(self, memory, ProjectDrafts(location, memory.slug))

    @override
    def compose(self) -> ComposeResult:
        yield from (self.reader.bar, self.panes.sides, self.panes.result, Footer())

    def on_mount(self) -> None:
        self.set_focus(self.panes.sides)
        self.reader.show()
        self.reader.loader.reload()

    @override
    def word_for(self, binding: Binding) -> str:
        if binding.id == "review.onward":
            return self.reader.onward_word
        if binding.id == "sides.fold":  # unchanged lines are not worth a place in the footer
            entries = self.panes.sides.shown.entries if self.panes.sides.shown else ()
            has_more = any(entry.introduced or entry.recalled or entry.difference.moves for entry in entries)
            return super().word_for(binding) if has_more else ""
        return super().word_for(binding)

    def on_resize(self) -> None:
        self.panes.resized()

    def action_edit_page(self, outside: bool) -> None:
        patch, reload = self.reader.view.patch, self.reader.loader.reload
        assert patch is not None and patch.after is not None
        actions = PageActions(self._writer, self._edits_go_to, lambda _: reload())
        actions.edit(patch.after, outside=outside, line=self.panes.sides.marked_line)
