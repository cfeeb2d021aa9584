"""Blame and the full ledger: lines, each with the commit that wrote it one key away."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget
from typing_extensions import override

from innernet_tui.model.comments import Thread
from innernet_tui.model.history import Blame, Ledger
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import PageEntry, Ref
from innernet_tui.text.labels import git_label, published_as, short_hash
from innernet_tui.text.plurals import count
from innernet_tui.ui import keys
from innernet_tui.ui.history.changes import ChangesScreen
from innernet_tui.ui.kit.cells import cells, fit, safe
from innernet_tui.ui.kit.documents import syntax
from innernet_tui.ui.kit.documents.document import Lines
from innernet_tui.ui.kit.documents.lines import Line, Piece
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.frame.labels import age, ago, first_line
from innernet_tui.ui.kit.frame.styled_text import width_of
from innernet_tui.ui.kit.preview.document_screen import DocumentScreen
from innernet_tui.ui.kit.preview.screen import remark
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.threads import ThreadsScreen
from innernet_tui.ui.viewpoint import Point, Viewpoint

_WIDE = 100  # columns from which each line's hash shows; the frame always has that of the cursor's line
_BAR = ("│ ", "faint")


class _Blamed(PageDocument):
    """A run of lines from one commit names it once. The bar is thick where a thread stands."""

    def __init__(self, blame: Blame, view: Widget) -> None:
        super().__init__(blame.page.content, language_of(blame.page.kind))
        self._blame, self._view = blame, view
        places = [thread.location for thread in blame.threads if thread.location]
        self._discussed = {line for at in places for line in range(at.first_line - 1, at.last_line)}
        self._authors = min(max((cells(safe(commit.author)) for commit in blame.commits), default=0), 16)
        self._hashes = max((len(git_label(git)) for git in map(published_as, blame.commits) if git), default=0)

    def _gutter_of(self, index: int) -> list[Piece]:
        commit = self._blame.commits[self._blame.lines[index]]
        who, when = (f"{fit(commit.author, self._authors)} ", "accent"), (f"{age(commit.created_at):>4} ", "muted")
        if self._view.size.width < _WIDE:
            return [who, when]
        git = published_as(commit)
        hash = git_label(git) if git else short_hash(commit.hash)
        return [(f"{hash:<{self._hashes}} ", "date"), who, when]

    @override
    def label(self, index: int) -> Piece:
        return "".join(text for text, _ in self._gutter_of(index)), "muted"

    @override
    def child(self, index: int) -> Line:
        gutter, lines = self._gutter_of(index), self._blame.lines
        bar = ("┃ ", "secondary") if index in self._discussed else _BAR
        rail = [(" " * width_of(gutter), ""), bar]
        is_first = index == 0 or lines[index - 1] != lines[index]
        return super().child(index)._replace(gutter=[*gutter, bar] if is_first else rail, rail=rail)


class LinesScreen(DocumentScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.LINES]

    def __init__(self, place: Viewpoint, page: PageEntry, what: str) -> None:
        super().__init__(place.memory.slug, place.chain, page.name, what)
        self.viewpoint, self.page = place, page
        self.hashes: Sequence[str] = ()

    @override
    def on_mount(self) -> None:
        self.memory_changed()

    @property
    def _commit(self) -> str | None:
        line = self.view.cursor_line
        return self.hashes[line] if line is not None and line < len(self.hashes) else None

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._commit is not None if action == "commit" else action not in ("merge", "threads")

    def action_commit(self) -> None:
        if commit := self._commit:
            self.open_commit(commit)

    def open_commit(self, commit: str) -> None:
        at = Ref(self.page.name, self.page.kind)
        self.app.push_screen(ChangesScreen(self.viewpoint.memory, Point(commit, short_hash(commit)), at=at))


class BlameScreen(LinesScreen):
    def __init__(self, place: Viewpoint, page: PageEntry, line: int = 0) -> None:
        super().__init__(place, page, "who wrote each line")
        self._line = line
        self._blame: Blame | None = None

    @override
    def memory_changed(self) -> None:
        memory, branch, at, _ = self.viewpoint
        self.fetch(partial(memory.history.blame, self.page.name, kind=self.page.kind, branch=branch, at=at), self._show)

    def _show(self, blame: Blame) -> None:
        first, self._blame = self._blame is None, blame
        self.hashes = [blame.commits[index].hash for index in blame.lines]
        self.view.show(_Blamed(blame, self.view), cursor=True, keep_place=not first)
        if first:
            self.view.go_to_line(self._line)
        self.on_document_view_cursor_moved()

    def on_document_view_cursor_moved(self) -> None:
        line = self.view.cursor_line
        if self._blame and line is not None and line < len(self._blame.lines):
            commit, (merge, threads) = self._blame.commits[self._blame.lines[line]], self._behind_the_line
            by = f"{commit.author} via {commit.trigger} on {commit.branch}, {ago(commit.created_at)}"
            if merge:
                landed = f"reviewed by {merge.reviewed_by}" if merge.reviewed_by else f"merged by {merge.author}"
                by = f"{commit.author} on {commit.branch} · {landed}"  # the gutter has its age
            self.view.caption(_title(commit), by + (f" · {count(len(threads), 'thread')}" if threads else ""))
            self.refresh_bindings()

    @property
    def _behind_the_line(self) -> tuple[Commit | None, list[Thread]]:
        line = self.view.cursor_line
        if self._blame is None or line is None or line >= len(self._blame.lines):
            return None, []
        return self._blame.merge_of(line), self._blame.threads_of(line)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("merge", "threads"):
            merge, threads = self._behind_the_line
            return bool(merge if action == "merge" else threads)
        return super().check_action(action, parameters)

    def action_merge(self) -> None:
        if merge := self._behind_the_line[0]:
            self.open_commit(merge.hash)

    def action_threads(self) -> None:
        if ids := [thread.id for thread in self._behind_the_line[1]]:
            self.app.push_screen(ThreadsScreen(self.viewpoint.memory, self.page.name, ids))


def _title(commit: Commit) -> str:
    """git's message comes first, as a commit that a sync made only says that it was one."""
    if git := published_as(commit):
        return f"{git_label(git)} {git.message}"
    in_git = f" ({'; '.join(map(git_label, commit.git))})" if commit.git else ""
    return f"{short_hash(commit.hash)}{in_git} {first_line(commit.message)}"


class LedgerScreen(LinesScreen):
    def __init__(self, place: Viewpoint, page: PageEntry) -> None:
        super().__init__(place, page, "ledger")

    @override
    def memory_changed(self) -> None:
        self.fetch(
            partial(self.viewpoint.memory.history.ledger, self.page.name, branch=self.viewpoint.branch), self._show
        )

    def _show(self, ledger: Ledger) -> None:
        first = not self.hashes
        self.hashes = [entry.commit for entry in ledger.entries]
        on_page = sum(entry.current for entry in ledger.entries)
        blank = "        " * (on_page < len(ledger.entries))
        lines = [
            Line(
                " ".join(map(str.strip, entry.line.splitlines())),
                gutter=[(f"{short_hash(entry.commit)} ", "muted"), (blank if entry.current else "dropped ", "note")],
                syntax=syntax.markdown,
                number=number,
            )
            for number, entry in enumerate(ledger.entries)
        ]
        self.view.caption(f"{count(len(lines), 'line')}, {on_page} still on the page")
        if lines:
            self.view.show(Lines(lines), cursor=True, keep_place=not first)
        else:
            self.view.show(remark("Nothing on this page has been superseded yet."))
