"""Showing the current page of a review in the panes: its diff, its conflict, or why there is neither."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from innernet_tui.errors import InnernetError
from innernet_tui.model.changes import Comparison, Patch
from innernet_tui.model.comments import QuotedSide, Thread
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Ref
from innernet_tui.text.plurals import count
from innernet_tui.ui.diff.document import Versions
from innernet_tui.ui.diff.page_document import Annotation, ShownPage
from innernet_tui.ui.history.marks import describe, label, refusal_lines
from innernet_tui.ui.kit.documents.document import Document, Lines, Stack
from innernet_tui.ui.kit.documents.lines import Line, styled
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.labels import age, ago, first_line
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.screen import BaseScreen
from innernet_tui.ui.kit.textual.screens import paint_now
from innernet_tui.ui.resolve.conflict import Conflict
from innernet_tui.ui.resolve.conflict_panes import ConflictPanes
from innernet_tui.ui.resolve.open_conflict import OpenConflict, release
from innernet_tui.ui.review.pages import PageTexts, ReviewedPage, ReviewedPages
from innernet_tui.ui.review.sources import ReviewSource
from innernet_tui.ui.review.whole_diff import WholeDiff, folder_change
from innernet_tui.ui.threads import thread_document

_LOADING = "Loading…"


class PageView:
    def __init__(
        self,
        screen: BaseScreen[Any],
        source: ReviewSource,
        pages: ReviewedPages,
        panes: ConflictPanes,
        draft_of: Callable[[Ref], DraftFile],
    ) -> None:
        self._screen, self._source, self._pages, self._panes, self._draft_of = screen, source, pages, panes, draft_of
        self.threads: Sequence[Thread] = ()
        self.whole_diff = WholeDiff(screen, source, pages, self._diff_arrived)
        self.shows_whole_change = False  # of a page that changed after it was read
        self._shown: tuple[ReviewedPage | None, object] | None = None
        self._new_homes: list[str] = []  # of text that left the conflict on screen
        self._opens_at = 0  # the change at which the current page opens; -1 is its last

    def turned(self, opens_at: int) -> None:
        """Another page is about to be shown."""
        self._opens_at, self.shows_whole_change, self._panes.early_decision = opens_at, False, None

    @property
    def patch(self) -> Patch | None:
        """The two texts on screen, unless that is a conflict or a message."""
        page = self._pages.current
        if page is None or page.texts is None or page.gone or page.busy or page.change.status == "conflict":
            return None
        return page.texts.as_read if page.texts.as_read and not self.shows_whole_change else page.texts.whole

    @property
    def is_compared(self) -> bool:
        """Whether a change is on screen, and all of it. Of a long one, only the start is at first."""
        shown = self._panes.sides.shown
        return self.patch is not None and shown is not None and not shown.diff.left

    @property
    def threads_here(self) -> list[Thread]:
        page = self._pages.current
        return [thread for thread in self.threads if page and (thread.page, thread.kind) == page.ref]

    def show(self) -> None:
        page, panes = self._pages.current, self._panes
        if page is None:
            self.say(self._source.nothing_left if self._pages.head else _LOADING)
        elif page.busy and page.change.status == "conflict":
            self.say("Saving your resolution…")
        elif page.gone:
            self.release(page)
            self.say(page.gone)
        elif page.texts is None:
            self.say(_LOADING)
        elif not self._screen.is_mounted and _is_long(page):
            self.say(_LOADING)
            panes.result.display = page.conflicted  # so that the panes need not be laid out again
            self._screen.call_later(self._show_after_first_frame)
        elif self._shown != (page, showing := (page.texts, self.shows_whole_change, self.threads_here)):
            self._show_texts(page, page.texts, showing)
        panes.awaits_conflict = panes.case is None and (page.conflicted if page else self._pages.head is None)
        self.caption()

    def say(self, text: str) -> None:
        if self._shown != (showing := (self._pages.current, (text, self.threads_here))):
            self._shown = showing
            self._panes.work_on(None)
            message = (styled((line, "note"), gutter=[("  ", "")]) for line in text.split("\n"))
            self._panes.sides.show_message(Stack([Line(), *message, *map(thread_document, self.threads_here)]))

    def warn_if_slow(self) -> None:
        if self._pages.current and _is_long(self._pages.current):
            self._screen.base.announce_stall()

    def release(self, page: ReviewedPage) -> None:
        """Someone else may have settled a conflict that was being worked on here, now or in an earlier run."""
        if page.busy:  # it is our own write, whose answer is still on its way
            return
        page.case = None
        try:
            if release(self._draft_of(page.ref)):
                way = "What you typed is among the home screen's drafts."
                self._screen.notify(f"{page.change.name} is no longer in conflict. {way}", severity="warning")
        except InnernetError as error:
            self._screen.calls.report(error)

    def caption(self) -> None:
        page, sides, case = self._pages.current, self._panes.sides, self._panes.case
        if page is None:
            sides.set_titles(())
            return
        words = (case.conflict.summary if case else "settled" if page.gone else describe(page.change), "muted")
        if case and self._new_homes:
            words = (f"trunk edited text that moved to {', '.join(self._new_homes)}", "warning")
        if page.texts and self.patch and self.patch is page.texts.as_read:
            words = ("new since you read it", "warning bold")
        place = f"page {self._pages.index + 1:,} of {len(self._pages.all):,}"
        if self.patch and not self.is_compared:
            place = f"comparing… · {place}"
        elif sides.changes > 1 and not case:
            place = f"change {sides.change + 1:,} of {sides.changes:,} · {place}"
        mark, tone = page.mark
        title = [(f"{mark} ", f"{tone} bold"), (Name(label(page.change)), "bold"), (" · ", "muted"), words]
        sides.set_titles(title, [(place, "muted")])

    def _show_after_first_frame(self) -> None:
        self.show()
        self._screen.refresh_bindings()
        paint_now(self._screen)

    def _show_texts(self, page: ReviewedPage, texts: PageTexts, showing: object) -> None:
        panes, was = self._panes, self._shown
        is_again = was is not None and was[0] is page and panes.sides.has_texts
        if not is_again and was != (page, (_LOADING, self.threads_here)):
            self.warn_if_slow()
        self._shown = (page, showing)
        if self.patch is None:
            self._show_conflict(page, texts.comparison, is_again)
        else:
            self._show_patch(page, texts, self.patch, is_again and panes.case is None)
        self._opens_at = 0

    def _show_conflict(self, page: ReviewedPage, comparison: Comparison, is_again: bool) -> None:
        conflict = Conflict.of(comparison, self._source.name)
        if page.case is None or page.case.conflict != conflict:
            if is_again and self._panes.case:
                self._screen.notify(f"{conflict.name} has just changed on one side.", severity="warning")
            page.case = OpenConflict(conflict, self._draft_of(page.ref), page.case)
        self._new_homes = self.whole_diff.new_homes(comparison)
        places = page.case.resolver.places()
        if self._opens_at and not is_again and places:
            page.case.resolver.at = places[-1]
        versions = page.case.versions
        versions.credits = {"trunk": _credit(comparison.trunk_commit), "branch": _credit(comparison.branch_commit)}
        self._attach_threads(versions, {"base": "removed", "trunk": "trunk", "branch": "branch"})
        if comparison.change.refused:
            versions.above.insert(0, Lines(refusal_lines([comparison.change])))
        self._panes.work_on(page.case)

    def _show_patch(self, page: ReviewedPage, texts: PageTexts, patch: Patch, is_again: bool) -> None:
        sides, diff = self._panes.sides, self.whole_diff.of(page, patch)
        self.release(page)
        self._panes.work_on(None)
        above: list[Document] = [Lines([*map(_commit_line, texts.commits), *refusal_lines([texts.comparison.change])])]
        if patch.change.old_name and diff.old.text == diff.new.text:
            renamed = f"Only its name changed: {patch.change.old_name} → {patch.change.name}"
            above.append(Lines([styled((renamed, "note"), gutter=[("  ", "")])]))
        if others := self.whole_diff.renamed_alike(page, patch):
            above.append(Lines([_folder_line(patch, others)]))
        annotations = []
        for thread in self.threads_here:
            at = thread.location
            is_shown = at and (at.side == "branch" or (at.side == "base" and patch is not texts.as_read))
            if at and is_shown:
                document = partial(_thread_in_place, thread)
                annotations.append(Annotation(at.side == "base", at.last_line - 1, at.text, document))
            else:
                above.append(thread_document(thread, with_quote=True))
        shown = ShownPage(diff, self.whole_diff.entries(page, diff), above, annotations)
        sides.show_page(shown, change=sides.change if is_again else self._opens_at, keep=is_again)

    def _diff_arrived(self) -> None:
        page, patch, shown = self._pages.current, self.patch, self._panes.sides.shown
        if page and page.texts and patch and shown and self.whole_diff.of(page, patch) is not shown.diff:
            self._show_patch(page, page.texts, patch, is_again=True)
            self.caption()
            self._screen.refresh_bindings()
        elif page and page.texts and self._panes.case:
            self._new_homes = self.whole_diff.new_homes(page.texts.comparison)
            self.caption()

    def _attach_threads(self, versions: Versions, roles: Mapping[QuotedSide, str]) -> None:
        """Each thread goes under the last line of its quote, on the side with that role, or else above the diff."""
        columns = {side.role: index for index, side in enumerate(versions.sides)}
        versions.above, versions.below = [], {}
        for thread in self.threads_here:
            at = thread.location
            column = columns.get(roles.get(at.side, "")) if at else None
            if at and column is not None and at.last_line <= len(versions.sides[column].source.lines):
                versions.below.setdefault((column, at.last_line - 1), []).append(thread_document(thread))
            else:
                versions.above.append(thread_document(thread, with_quote=True))


def _is_long(page: ReviewedPage) -> bool:
    return page.texts is not None and page.texts.is_long


def _folder_line(patch: Patch, others: Sequence[ReviewedPage]) -> Line:
    old, new = folder_change(patch) or ("", "")
    names = ", ".join(label(other.change).removeprefix(new) for other in others)
    said = f"{old} → {new} is also all that changed for {count(len(others), 'other page')}: {names}"
    return styled((said, "secondary note"), role="block", gutter=[("× ", "secondary strong")])


def _thread_in_place(thread: Thread, with_quote: bool) -> Document:
    return thread_document(thread, with_quote=with_quote and not thread.resolved)


def _credit(commit: Commit | None) -> str:
    return f"{commit.author}, {age(commit.created_at).strip()}: {first_line(commit.message)}" if commit else ""


def _commit_line(commit: Commit) -> Line:
    when = (f" {ago(commit.created_at)}  ", "muted")
    return styled((commit.author, "accent"), when, first_line(commit.message), gutter=[("• ", "primary")], fill=" ")
