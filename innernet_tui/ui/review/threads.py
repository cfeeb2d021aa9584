"""A thread on screen, answering one, and the screen that lists a branch's."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.model.comments import Thread
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.text.same_word import plain_form
from innernet_tui.text.truncate import one_line
from innernet_tui.ui import review_keys
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.document import Document, Lines
from innernet_tui.ui.kit.documents.lines import styled
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.labels import age
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.painted import trail
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.kit.lists import Fetch, fixed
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
        pieces.append([(comment.author, "secondary strong"), (f" {age(comment.created_at).strip()}  ", "muted"), first])
        pieces += [[line] for line in rest]
    pieces.append([(_state(thread), "note")])
    return Lines(styled(*line, role="block", gutter=_RAIL)._replace(rail=_RAIL) for line in pieces)


def thread_row(thread: Thread) -> tuple[StyledText, StyledText]:
    mark = ("✓ ", "success") if thread.resolved else ("┃ ", "secondary")
    return [mark, (one_line(thread.comments[0].text[:400], 200), "muted" if thread.resolved else "")], ()


def _state(thread: Thread) -> str:
    return f"resolved by {thread.resolved_by}" if thread.resolved else f"waits for {thread.waits_for or 'a reviewer'}"


class ThreadActions:
    def __init__(self, screen: BaseScreen[Any], memory: Memory, written: Callable[[], None]) -> None:
        self._screen, self._comments, self._written = screen, memory.comments, written
        self._slug = memory.slug

    def reply(self, thread: Thread) -> None:
        last = thread.comments[-1]
        said = f"{last.author}: {one_line(last.text[:600], 300)}"
        draft = DraftFile("comment", self._slug, thread.branch, thread.comments[0].created_at, str(thread.id))
        reply = partial(self._comments.reply, thread.id)
        form = Prompt("Reply", Field("Text", wraps=True), note=said, write=reply, about=thread.id, draft=draft)
        self._screen.app.push_screen(form, lambda answered: self._written() if answered else None)

    def resolve_or_reopen(self, thread: Thread) -> None:
        change = self._comments.reopen if thread.resolved else self._comments.resolve
        self._screen.calls.write(partial(change, thread.id), lambda _: self._written())


class _ThreadList(PreviewList[Thread]):
    NAME = "Threads"
    EMPTY = "No threads yet."

    def __init__(self, memory: Memory, branch: str) -> None:
        super().__init__()
        self._list = partial(memory.comments.list, branch, resolved=True, limit=LIST_ROWS)
        self.threads: list[Thread] | None = None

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
                found = (
                    thread for batch in batches(lambda cursor: self._list(cursor=cursor)) for thread in batch.threads
                )
                threads = self.threads = sorted(found, key=lambda thread: thread.resolved)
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
    """Open threads come first. Answers the thread whose page to go to."""

    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.THREAD_LIST]
    SIDE_SHARE = 0.4

    def __init__(self, memory: Memory, branch: str) -> None:
        self._list = _ThreadList(memory, branch)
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
        if action in ("reply", "resolve", "open"):
            return thread is not None and not self._list.typing and (action != "open" or thread.page is not None)
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        self._list.action_open()

    def action_reply(self) -> None:
        if self._list.selected:
            self._actions.reply(self._list.selected)

    def action_resolve(self) -> None:
        if self._list.selected:
            self._actions.resolve_or_reopen(self._list.selected)
