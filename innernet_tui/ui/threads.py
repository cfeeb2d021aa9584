"""A thread on screen, answering one, and the screen that lists some."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import NotFound
from innernet_tui.model.comments import Comment, Thread
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.text.labels import thread_state
from innernet_tui.text.same_word import plain_form
from innernet_tui.text.truncate import one_line
from innernet_tui.ui import review_keys
from innernet_tui.ui.kit.dialogs.dialog import Confirm
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Document, Lines
from innernet_tui.ui.kit.documents.lines import styled
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.labels import age
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import trail
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, Preview, PreviewList
from innernet_tui.ui.kit.screen import BaseScreen

_RAIL = [("  ", ""), ("┃ ", "secondary")]


def thread_document(thread: Thread, *, with_quote: bool = False) -> Document:
    """A resolved thread takes one line, so that it does not stand between a reader and the text."""
    if thread.resolved and not with_quote:
        said = one_line(thread.comments[0].text[:400], 200)
        return Lines([styled((f"resolved · {said}", "note"), gutter=[("  ", ""), ("✓ ", "added")], fill=" ")])
    pieces: list[list[str | Piece]] = []
    if thread.quote and (with_quote or thread.outdated):
        gone = [("its text is gone: ", "modified")] if thread.outdated else []
        pieces.append([*gone, (f"“{one_line(thread.quote[:600], 300)}”", "note")])
    for comment in thread.comments:
        first, *rest = comment.text.split("\n")
        when = f" {age(comment.created_at).strip()}{', edited' * comment.edited}  "
        pieces.append([(comment.author, "secondary strong"), (when, "muted"), first])
        pieces += [[line] for line in rest]
    pieces.append([(thread_state(thread), "note")])
    return Lines(styled(*line, role="block", gutter=_RAIL)._replace(rail=_RAIL) for line in pieces)


def thread_row(thread: Thread) -> tuple[StyledText, StyledText]:
    mark = ("✓ ", "success") if thread.resolved else ("┃ ", "secondary")
    return [mark, (one_line(thread.comments[0].text[:400], 200), "muted" if thread.resolved else "")], ()


class ThreadActions:
    def __init__(self, screen: BaseScreen[Any], memory: Memory, written: Callable[[], None]) -> None:
        self._screen, self._comments, self._written = screen, memory.comments, written
        self._slug = memory.slug

    def reply(self, thread: Thread) -> None:
        last = thread.comments[-1]
        said = f"{last.author}: {one_line(last.text[:600], 300)}"
        draft = DraftFile("comment", self._slug, thread.branch, thread.comments[0].created_at, str(thread.id))
        reply = partial(self._comments.reply, thread.id)
        form = Prompt("Reply", Field("Text", keeps_lines=True), note=said, write=reply, about=thread.id, draft=draft)
        self._screen.app.push_screen(form, lambda answered: self._written() if answered else None)

    def edit(self, thread: Thread) -> None:
        def ask(own: Comment) -> None:
            draft = DraftFile("comment", self._slug, thread.branch, own.created_at, f"{thread.id}, edited")
            text, edit = Field("Text", own.text, keeps_lines=True), partial(self._comments.edit, thread.id)
            form = Prompt("Edit your comment", text, write=edit, about=thread.id, draft=draft)
            self._screen.app.push_screen(form, lambda answered: self._written() if answered else None)

        self._screen.calls.read(partial(self._comments.own, thread.id), ask)

    def delete(self, thread: Thread) -> None:
        def delete(is_sure: bool | None) -> None:
            if is_sure:
                self._screen.calls.write(partial(self._comments.delete, thread.id), lambda _: self._written())

        def ask(own: Comment) -> None:
            question = f"“{one_line(own.text[:600], 300)}” cannot be brought back."
            self._screen.app.push_screen(Confirm("Delete your comment?", question), delete)

        self._screen.calls.read(partial(self._comments.own, thread.id), ask)

    def resolve_or_reopen(self, thread: Thread) -> None:
        change = self._comments.reopen if thread.resolved else self._comments.resolve
        self._screen.calls.write(partial(change, thread.id), lambda _: self._written())


class _ThreadList(PreviewList[Thread]):
    NAME = "Threads"
    EMPTY = "No threads yet."

    def __init__(self, memory: Memory, branch: str, ids: Sequence[int]) -> None:
        super().__init__()
        self._comments, self._branch, self._ids = memory.comments, branch, ids
        self.threads: list[Thread] | None = None

    def _read(self) -> Iterator[Thread]:
        for id in self._ids:
            with suppress(NotFound):  # it was deleted meanwhile
                yield self._comments.get(id)
        if not self._ids:
            listed = partial(self._comments.list, self._branch, resolved=True, limit=LIST_ROWS)
            for batch in batches(lambda cursor: listed(cursor=cursor)):
                yield from batch.threads

    @property
    @override
    def is_slow(self) -> bool:
        return self.threads is None

    @override
    def fetcher(self) -> Fetch[Thread]:
        wanted = plain_form(self.filter)

        def fetch(skip: int, limit: int) -> tuple[Sequence[Thread], int]:
            threads = self.threads
            if threads is None:
                threads = self.threads = sorted(self._read(), key=lambda thread: thread.resolved)
            if wanted:
                threads = [thread for thread in threads if wanted in _searched(thread)]
            return fixed(threads)(skip, limit)

        return fetch

    @override
    def key_of(self, item: Thread) -> Hashable:
        return item.id

    @override
    def draw(self, item: Thread) -> tuple[StyledText, StyledText]:
        return thread_row(item)

    @override
    def preview(self, item: Thread) -> Preview:
        title = Name(item.page or f"on all of {item.branch}")
        return Preview(item.id, title, lambda _: thread_document(item, with_quote=True), version=item)


def _searched(thread: Thread) -> str:
    return plain_form(" ".join([thread.page or "", *(f"{one.author} {one.text}" for one in thread.comments)]))


class ThreadsScreen(ListPreviewScreen[Thread]):
    """A branch's threads, open ones first. Answers the thread whose page to go to.

    With `ids` it lists those, of any branches, and `branch` is only its title.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.THREAD_LIST]
    SIDE_SHARE = 0.4

    def __init__(self, memory: Memory, branch: str, ids: Sequence[int] = ()) -> None:
        self._list, self._leads_to_pages = _ThreadList(memory, branch, ids), not ids
        super().__init__([self._list])
        self._trail = trail(memory.slug, branch, "threads")
        self._actions = ThreadActions(self, memory, self.memory_changed)
        self.comments = self  # the review has a part of this name, and the two share their keys

    @override
    def on_mount(self) -> None:
        self.header.show(self._trail)
        self._list.load()

    @override
    def memory_changed(self) -> None:
        self._list.threads = None
        self._list.load(keep=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        thread = self._list.selected
        if action in ("reply", "resolve", "edit", "delete", "open"):
            has_a_page = self._leads_to_pages and thread is not None and thread.page is not None
            return thread is not None and not self._list.typing and (action != "open" or has_a_page)
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        self._list.action_open()

    def action_reply(self) -> None:
        if self._list.selected:
            self._actions.reply(self._list.selected)

    def action_edit(self) -> None:
        if self._list.selected:
            self._actions.edit(self._list.selected)

    def action_delete(self) -> None:
        if self._list.selected:
            self._actions.delete(self._list.selected)

    def action_resolve(self) -> None:
        if self._list.selected:
            self._actions.resolve_or_reopen(self._list.selected)
