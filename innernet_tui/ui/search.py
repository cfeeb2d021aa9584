"""Searching as one types: a list that answers a query, its ranked hits, and the selected hit in its context."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from threading import Lock
from typing import Any, ClassVar, TypeVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.indexing import when_indexed
from innernet_tui.backend.memory import Memory
from innernet_tui.model.captures import Capture
from innernet_tui.model.changes import PatchList
from innernet_tui.model.comments import Thread
from innernet_tui.model.handoffs import Handoff
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import GUIDE, Kind, Page
from innernet_tui.model.search import Hit
from innernet_tui.text.labels import short_hash
from innernet_tui.ui import keys
from innernet_tui.ui.history.documents import SHOWN, commit_parts, patch_parts
from innernet_tui.ui.kit.documents import lines
from innernet_tui.ui.kit.documents.document import Document, Stack
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.frame.names import Name, shorten
from innernet_tui.ui.kit.frame.painted import trail
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.kit.list_rows import Fetch
from innernet_tui.ui.kit.preview.screen import ListPreviewScreen, Preview, PreviewList, remark_preview
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.threads import thread_document

T = TypeVar("T")
A = TypeVar("A")
_KINDS: dict[str, Piece] = {
    "dimension": ("≡ ", "primary"),
    "node": ("◇ ", "accent"),
    "commit": ("• ", "secondary"),
    "handoff": ("⚑ ", "warning"),
    "thread": ("┃ ", "secondary"),
}
_LEAD_IN = 20  # characters kept before the first match, so that it is in view
_INVITATION = "Type to search pages, nodes, commits, handoffs and comments. Accents and word endings do not matter."


class QueryList(PreviewList[T]):
    ROW_LINES = 2

    def __init__(self, memory: Memory) -> None:
        super().__init__(is_query=True)
        self.memory = memory
        self.moves = 0  # of the memory, since the screen opened
        self._answered = ""  # the query that the rows are for
        self._progress = ""
        self._one_at_a_time = Lock()  # or each key would start to index the same pages

    def ask(self, call: Callable[[], A]) -> A:
        """On a worker thread. While the index catches up, the list says how far it is."""

        def say(progress: str) -> None:
            self.call_later(self._show_progress, progress)

        with self._one_at_a_time:
            return when_indexed(call, lambda done, total: say(f"indexing, {done / total:.0%}…"), say)

    def _show_progress(self, progress: str) -> None:
        self._progress = progress
        self.refresh()

    @property
    def is_answered(self) -> bool:
        return self._answered == self.filter

    @override
    def set_filter(self, text: str) -> None:
        super().set_filter(text)
        self.changed()

    @override
    def loaded(self) -> None:
        self._answered, self._progress = self.filter, ""

    @override
    def empty_note(self) -> str:
        if self.is_answered:
            return super().empty_note()
        connection = self.owner.base.connection
        return connection.trouble_label if connection.trouble else "searching…"

    @override
    def footnote(self) -> StyledText:
        return [(self._progress, "warning")] if self._progress else ()

    @property
    @override
    def is_slow(self) -> bool:
        return True  # the index may have to catch up first


class QueryScreen(ListPreviewScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.QUERY]
    SIDE_SHARE = 0.45

    def __init__(self, answers: QueryList[Any], title: str, hint: str = "") -> None:
        super().__init__([answers])
        self.answers = answers
        self.header.show(trail(answers.memory.slug, title), [(hint, "muted")])

    @override
    def on_mount(self) -> None:
        self.answers.load()

    @override
    def memory_changed(self) -> None:
        self.answers.moves += 1
        self.answers.load(keep=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action == "leave" and self.reading) or super().check_action(action, parameters)

    def action_switch(self) -> None:
        self.set_focus(self.answers if self.reading else self.detail)


def _name(hit: Hit) -> str:
    if hit.kind in ("handoff", "thread"):
        return f"{hit.kind} {hit.name}"
    return short_hash(hit.name) if hit.kind == "commit" else Name(hit.name)


def _snippet(hit: Hit) -> list[Piece]:
    text = hit.snippet.replace("\n", " ")
    first = hit.marks[0][0] if hit.marks else 0
    at = text.find(" ", first - _LEAD_IN, first) + 1 or first - _LEAD_IN // 2 if first > _LEAD_IN else 0
    pieces: list[Piece] = [("…" if at else "", "muted")]
    for start, end in hit.marks:
        pieces += [(text[at:start], "muted"), (text[start:end], "warning bold underline")]
        at = end
    return [*pieces, (text[at:], "muted")]


def _commit_with_patches(memory: Memory, commit: str) -> tuple[Commit, PatchList]:
    return memory.history.commit(commit), memory.history.patches(commit, limit=SHOWN)


class PageWithMatches(PageDocument):
    """A page with the matched words picked out wherever they stand."""

    def __init__(self, text: str, kind: Kind, words: Sequence[str]) -> None:
        super().__init__(text, language_of(kind))
        self._words = re.compile("|".join(map(re.escape, words)) or "(?!)", re.IGNORECASE)

    @override
    def child(self, index: int) -> lines.Line:
        line = super().child(index)
        return line._replace(marks=[(*match.span(), "match") for match in self._words.finditer(line.text)])


def _document(words: Sequence[str], found: Page | Handoff | Capture | Thread | tuple[Commit, PatchList]) -> Document:
    if isinstance(found, Thread):
        return thread_document(found, with_quote=True)
    if isinstance(found, tuple):
        return Stack([*commit_parts(found[0]), *patch_parts(found[1].patches, found[1].total)])
    return PageWithMatches(found.content, found.kind if isinstance(found, Page) else "dimension", words)


class HitList(QueryList[Hit]):
    NAME = "Search"
    EMPTY = ""

    @cached_property
    def _is_loose(self) -> dict[str, bool]:
        """Whether nothing matched a query whole. It is kept by query, as an older one's answer may arrive last."""
        return {}

    @override
    def footnote(self) -> StyledText:
        is_loose = self.is_answered and self._is_loose.get(self.filter, False)
        return [("not exact: the best matches", "warning")] if is_loose else super().footnote()

    @override
    def fetcher(self) -> Fetch[Hit]:
        memory, query, is_loose = self.memory, self.filter, self._is_loose
        is_loose[query] = False
        known: tuple[tuple[Hit, ...], str | None] = ((), "" if query.strip() else None)

        def fetch(skip: int, limit: int) -> tuple[Sequence[Hit], int]:
            """Hits are not counted ahead. While there are more, one row stands for them, and fetches them in view."""
            nonlocal known
            hits, cursor = known
            while cursor is not None and len(hits) < skip + limit:
                found = self.ask(partial(memory.search, query, cursor=cursor or None, limit=self.BLOCK))
                if found.loose:
                    is_loose[query] = True
                hits, cursor = known = hits + found.hits, found.next
            return hits[skip : skip + limit], len(hits) + (cursor is not None)

        return fetch

    @override
    def tally(self) -> str:
        return super().tally() if self.rows.get(self.rows.total - 1) else f"{self.rows.total - 1:,}+"

    @override
    def key_of(self, item: Hit) -> Hashable:
        return item.kind, item.name, item.line

    @override
    def draw(self, item: Hit) -> tuple[StyledText, StyledText]:
        section = f" › {item.title}" if item.title and item.title.casefold() != item.name.casefold() else ""
        name = shorten(_name(item), self.outer_size.width - 6)
        where = "past" if item.past else item.branch
        return [_KINDS[item.kind], (name, "bold"), (section, "")], [(self.tag(where), "muted italic")] if where else ()

    @override
    def draw_below(self, item: Hit) -> StyledText:
        return [("  ", ""), *_snippet(item)]

    @override
    def preview(self, item: Hit) -> Preview:
        memory = self.memory
        marked = tuple(item.snippet[start:end] for start, end in item.marks)
        shown = Preview((item.kind, item.name), _name(item), partial(_document, marked), version=(self.moves, marked))
        if item.capture:  # its commit has only the first line
            return shown._replace(fetch=partial(memory.captures.get, item.capture), line=item.line)
        if item.kind == "commit":
            return shown._replace(fetch=partial(_commit_with_patches, memory, item.name))
        if item.kind == "thread":
            return shown._replace(fetch=partial(memory.comments.get, int(item.name)))
        if item.kind == "handoff":
            return shown._replace(fetch=partial(memory.handoffs.get, int(item.name)), line=item.line)
        return shown._replace(fetch=partial(memory.pages.read, item.name, kind=item.kind), line=item.line)

    @override
    def action_open(self) -> None:
        """A guide is in no list to go to, so it is read here."""
        if self.selected and self.selected.name.startswith(GUIDE) and isinstance(self.screen, QueryScreen):
            self.screen.action_switch()
        else:
            super().action_open()

    @override
    def preview_of_nothing(self) -> Preview:
        if not self.is_answered:
            return remark_preview("searching…")
        return remark_preview("Nothing holds these words." if self.filter.strip() else _INVITATION)


class SearchScreen(QueryScreen[Hit]):
    """Answers the hit to go to."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.SEARCH]

    def __init__(self, memory: Memory) -> None:
        super().__init__(HitList(memory), "search")

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "open":
            return self.answers.selected is not None and not self.detail.check_consume_key("a", "a")
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        self.answers.action_open()
