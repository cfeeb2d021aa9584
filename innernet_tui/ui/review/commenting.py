"""Starting threads from the review, and answering those on the page."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.model.comments import QuotedSide, Thread
from innernet_tui.model.pages import Ref
from innernet_tui.text.sentences import sentences_in, unwrapped
from innernet_tui.text.truncate import one_line
from innernet_tui.ui.diff.document import NO_FINAL_NEWLINE
from innernet_tui.ui.kit.dialogs.dialog import Pick
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.review.decisions import Decisions
from innernet_tui.ui.review.reader import Reader
from innernet_tui.ui.review.threads import ThreadActions, ThreadsScreen, thread_row

_MOST_OFFERED, _MOST_READ = 200, 2000  # sentences


class _Quote(NamedTuple):
    text: str
    side: QuotedSide
    line: int


class Commenting:
    """A part of the review screen."""

    def __init__(self, memory: Memory, branch: str, reader: Reader, decisions: Decisions) -> None:
        self._memory, self._branch, self._reader, self._decisions = memory, branch, reader, decisions
        self._screen, self._panes = reader.screen, reader.panes
        self._threads = ThreadActions(reader.screen, memory, reader.loader.reload)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("reply", "resolve"):
            return bool(self._reader.view.threads_here)
        if action == "list":
            return bool(self._reader.view.threads)
        if action == "drop":
            return self._decisions.check_action("drop_page", ())
        return action == "on_branch" or self._panes.sides.versions is not None

    def action_on_change(self) -> None:
        """On the marked change. If that has several sentences, the user picks one."""
        page, quotes = self._page, self._changed_sentences()
        if len(quotes) < 2:
            self._ask("Comment", page, quotes[0] if quotes else None)
            return
        rows: dict[int, tuple[StyledText, StyledText]] = {
            index: ([(one_line(quote.text, 300), "muted" if quote.side == "base" else "")], ())
            for index, quote in enumerate(quotes)
        }
        rows[len(quotes)] = ([("the whole page", "muted italic")], ())

        def picked(index: int | None) -> None:
            if index is not None:
                self._ask("Comment", page, quotes[index] if index < len(quotes) else None)

        top = self._panes.sides.top_line or 0
        in_view = next((index for index, quote in enumerate(quotes) if quote.line > top), 0)
        self._screen.app.push_screen(Pick("Comment on which sentence?", rows, at=in_view), picked)

    def action_on_branch(self) -> None:
        self._ask(f"Comment on {self._branch}", None, None)

    def action_drop(self) -> None:
        """The thread is started first, while the text that it quotes is still there."""
        quotes = self._changed_sentences()
        self._ask(
            "Drop this change, and say why", self._page, quotes[0] if quotes else None, self._decisions.dropping()
        )

    def action_reply(self) -> None:
        self._with_thread(self._threads.reply)

    def action_resolve(self) -> None:
        self._with_thread(self._threads.resolve_or_reopen)

    def action_list(self) -> None:
        def go_there(thread: Thread | None) -> None:
            page = self._reader.pages.get(Ref(thread.page, thread.kind)) if thread and thread.page else None
            self._reader.go_to(page or self._reader.pages.current)

        self._screen.app.push_screen(ThreadsScreen(self._memory, self._branch), go_there)

    @property
    def _page(self) -> Ref:
        assert self._reader.pages.current is not None
        return self._reader.pages.current.ref

    def _with_thread(self, act: Callable[[Thread], None]) -> None:
        """The page's one open thread, or else the one that the user picks."""
        threads = sorted(self._reader.view.threads_here, key=lambda thread: thread.resolved)
        if len(threads) == 1 or (threads[1].resolved and not threads[0].resolved):
            act(threads[0])
        else:
            rows = {thread: thread_row(thread) for thread in threads}
            self._screen.app.push_screen(Pick("Which thread?", rows), lambda thread: act(thread) if thread else None)

    def _ask(self, title: str, page: Ref | None, quote: _Quote | None, then: Callable[[], None] | None = None) -> None:
        start = partial(self._memory.comments.start, self._branch)
        if page:
            start = partial(start, page=page.name, kind=page.kind)
        if quote:
            start = partial(start, quote=quote.text, side=quote.side, line=quote.line)

        def started(thread: Thread | None) -> None:
            if thread and then:
                then()
            elif thread:
                self._reader.loader.reload()
                self._screen.notify(f"Commented. It waits for {thread.waits_for or 'the branch’s writer'}.")

        about = f"“{one_line(quote.text, 200)}”" if quote else f"On {page.name}" if page else ""
        draft = DraftFile(
            "comment", self._memory.slug, self._branch, page.name if page else None, quote.text if quote else None
        )
        form = Prompt(title, Field("Text", wraps=True), note=about, write=start, about=draft.digest, draft=draft)
        self._screen.app.push_screen(form, started)

    def _changed_sentences(self) -> list[_Quote]:
        """Those that the marked change wrote or, if it wrote none, those that it removed."""
        sides, page = self._panes.sides, self._reader.pages.current
        if sides.versions is None or not sides.changes or page is None or page.texts is None:
            return []
        stretch = sides.versions.stretches[sides.change]
        old: list[_Quote] = []
        new: list[_Quote] = []
        for side, lines in zip(sides.versions.sides, stretch, strict=True):
            if side.role == "removed":
                old += islice(_quotes(side.source, lines, "base"), _MOST_READ)
            elif side.role in ("added", "branch"):
                new += islice(_quotes(side.source, lines, "branch"), _MOST_READ)
        if self._reader.view.patch is page.texts.as_read is not None:  # the text as it was read is on no side
            return _only_in(new, old)
        return _only_in(new, old) or _only_in(old, new)


def _quotes(source: Source, lines: range, side: QuotedSide) -> Iterator[_Quote]:
    """A sentence goes on over a hard wrap. A node has no wraps, so each of its lines is read alone."""
    runs = [range(line, line + 1) for line in lines] if source.language == "json" else [lines]
    for run in runs:
        text = "\n".join(source.lines[run.start : run.stop]).removesuffix(NO_FINAL_NEWLINE)
        line, counted = run.start + 1, 0
        for start, end, words in sentences_in(text):
            line += text.count("\n", counted, start)
            counted = start
            if any(map(str.isalnum, words)):
                yield _Quote(text[start:end], side, line)


def _only_in(quotes: list[_Quote], others: list[_Quote]) -> list[_Quote]:
    """However they are wrapped."""
    known = {unwrapped(quote.text) for quote in others}
    return [quote for quote in quotes if unwrapped(quote.text) not in known][:_MOST_OFFERED]
