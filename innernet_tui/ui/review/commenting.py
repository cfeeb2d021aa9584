"""Starting threads from the review, and answering those on the page."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from innernet_tui.backend.memory import Memory
from innernet_tui.model.comments import QuotedSide, Thread
from innernet_tui.model.pages import Ref
from innernet_tui.text.page_diff.differences import Step
from innernet_tui.text.page_diff.repeats import Place
from innernet_tui.text.sentences import sentences_in, unwrapped
from innernet_tui.text.truncate import one_line
from innernet_tui.ui.diff.document import NO_FINAL_NEWLINE
from innernet_tui.ui.kit.dialogs.dialog import Pick
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.kit.draft_files import DraftFile
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.review.decisions import Decisions
from innernet_tui.ui.review.dropping import Drop, choose_drop
from innernet_tui.ui.review.reader import Reader
from innernet_tui.ui.review.targets import Target, in_plain_words, own_steps, repeat_targets
from innernet_tui.ui.threads import ThreadActions, ThreadsScreen, thread_row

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
            is_comparing = self._reader.view.patch is not None and not self._reader.view.is_compared
            return self._decisions.check_action("drop_page", ()) and not is_comparing
        return action == "on_branch" or self._panes.sides.has_texts

    def action_on_change(self) -> None:
        """On the marked change. If that has several sentences or stands for several places, the user picks."""
        page, quotes, sides = self._page, self._changed_sentences(), self._panes.sides
        targets = [one for one in repeat_targets(sides.entry) if len(one.repeat.places) > 1] if sides.entry else []
        if len(quotes) < 2 and not targets:
            self._ask("Comment", page, quotes[0] if quotes else None)
            return
        if targets:  # which list the other sentences themselves
            own = _quotes_of(self._own_steps())
            quotes = [quote for quote in quotes if quote in own]
        choices: list[tuple[StyledText, Callable[[], None]]] = []
        for quote in quotes:
            row = [(one_line(quote.text, 300), "muted" if quote.side == "base" else "")]
            choices.append((row, partial(self._ask, "Comment", page, quote)))
        top = sides.top_line or 0
        in_view = next((index for index, quote in enumerate(quotes) if quote.line > top), 0)
        choices += [(target.row, partial(self._ask_about_places, target)) for target in targets]
        choices.append(([("the whole page", "muted italic")], partial(self._ask, "Comment", page, None)))
        title = "Comment on what?" if targets else "Comment on which sentence?"
        pick = Pick(title, {index: (row, ()) for index, (row, _) in enumerate(choices)}, at=in_view)
        self._screen.app.push_screen(pick, lambda index: None if index is None else choices[index][1]())

    def _ask_about_places(self, target: Target) -> None:
        """One thread speaks for them all. It stands at the first, and opens by saying which are meant."""
        opening = f"In {target.words} ({in_plain_words(target.repeat)}): " if len(target.places) > 1 else ""
        self._ask("Comment", *self._where(target.places[0]), opening=opening)

    def _where(self, place: Place | None) -> tuple[Ref, _Quote | None]:
        """The page and the sentence for a thread. Of the marked change, that is the first which is no mere repeat."""
        shown, entry = self._panes.sides.shown, self._panes.sides.entry
        if place and place.match:
            quotes = _quotes_of([Step("edited", place.match.new[0], place.match)])
        elif place and entry and place.difference is not entry.difference:
            quotes = _quotes_of(place.difference.steps)
        else:
            own = _quotes_of(self._own_steps())
            quotes = sorted(self._changed_sentences(), key=lambda quote: quote not in own)
        page = self._page
        if place and shown:
            page = next(one.ref for one in shown.diff.among.pages if one.new.name == place.page)
        return page, quotes[0] if quotes else None

    def _own_steps(self) -> list[Step]:
        shown, entry = self._panes.sides.shown, self._panes.sides.entry
        return own_steps(shown.diff, entry) if shown and entry else []

    def action_on_branch(self) -> None:
        self._ask(f"Comment on {self._branch}", None, None)

    def action_drop(self) -> None:
        """The thread is started first, while the text that it quotes is still there."""
        carry_out = self._decisions.dropper()

        def ask_why(drop: Drop) -> None:
            self._ask("Drop this change, and say why", *self._where(drop.place), partial(carry_out, drop))

        choose_drop(self._reader, "Drop", ask_why)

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

    def _ask(
        self,
        title: str,
        page: Ref | None,
        quote: _Quote | None,
        then: Callable[[], None] | None = None,
        *,
        opening: str = "",
    ) -> None:
        start = partial(self._memory.comments.start, self._branch)
        if page:
            start = partial(start, page=page.name, kind=page.kind)
        if quote:
            start = partial(start, quote=quote.text, side=quote.side, line=quote.line)

        def write(text: str) -> Thread:
            return start(opening + text if text.strip() else text)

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
        form = Prompt(
            title, Field("Text", keeps_lines=True), note=opening + about, write=write, about=draft.digest, draft=draft
        )
        self._screen.app.push_screen(form, started)

    def _changed_sentences(self) -> list[_Quote]:
        """Those that the marked change wrote or, if it wrote none, those that it removed."""
        sides, page = self._panes.sides, self._reader.pages.current
        if sides.entry and page and page.texts:
            quotes = _quotes_of(sides.entry.difference.steps)
            is_news = self._reader.view.patch is page.texts.as_read  # the text as it was read is on no side
            return [quote for quote in quotes if quote.side == "branch" or not is_news]
        if sides.versions is None or not sides.changes or page is None or page.texts is None:
            return []
        stretch = sides.versions.stretches[sides.change]
        old: list[_Quote] = []
        new: list[_Quote] = []
        for side, lines in zip(sides.versions.sides, stretch, strict=True):
            if side.role == "removed":
                old += islice(_quotes(side.source, lines, "base"), _MOST_READ)
            elif side.role == "branch":
                new += islice(_quotes(side.source, lines, "branch"), _MOST_READ)
        return _only_in(new, old) or _only_in(old, new)


def _quotes_of(steps: Sequence[Step]) -> list[_Quote]:
    """What was written. Failing that, what was removed, what moved, or what only changed its form."""
    for kinds in (("added", "edited"), ("removed",), ("moved_in", "moved_out"), ("same",)):
        quotes = []
        for kind, unit, match in steps:
            is_edited_on_arrival = kind == "moved_in" and match is not None and match.is_edited
            if ("edited" if is_edited_on_arrival else kind) in kinds and unit.words:
                side: QuotedSide = "base" if kind in ("removed", "moved_out") else "branch"
                end = match.new[-1].end if match and side == "branch" else unit.end
                quotes.append(
                    _Quote(unit.side.text[unit.start : end].removeprefix(unit.lead).strip(), side, unit.line + 1)
                )
        if quotes:
            return quotes[:_MOST_OFFERED]
    return []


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
