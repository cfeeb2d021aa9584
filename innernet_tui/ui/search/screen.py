"""The query, its ranked hits, and the selected hit in its context."""

import re
from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.model.captures import Capture
from innernet_tui.model.changes import PatchList
from innernet_tui.model.handoffs import Handoff
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Kind, Page
from innernet_tui.model.search import Hit
from innernet_tui.text.labels import short_hash
from innernet_tui.ui import keys
from innernet_tui.ui.history.documents import SHOWN, commit_parts, patch_parts
from innernet_tui.ui.kit.documents import lines
from innernet_tui.ui.kit.documents.document import Document, Stack
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.frame.names import Name, shorten
from innernet_tui.ui.kit.frame.styled_text import Piece, StyledText
from innernet_tui.ui.kit.lists.rows import Fetch
from innernet_tui.ui.kit.preview.preview import Preview, remark_preview
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.search.query import QueryList, QueryScreen

_KINDS: dict[str, Piece] = {
    "dimension": ("≡ ", "primary"),
    "node": ("◇ ", "accent"),
    "commit": ("• ", "secondary"),
    "handoff": ("⚑ ", "warning"),
}
_LEAD_IN = 20  # characters kept before the first match, so that it is in view
_INVITATION = "Type to search pages, nodes, commits and handoffs. Accents and word endings do not matter."


def _name(hit: Hit) -> str:
    return {"commit": short_hash(hit.name), "handoff": f"handoff {hit.name}"}.get(hit.kind, Name(hit.name))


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


def _document(words: Sequence[str], found: Page | Handoff | Capture | tuple[Commit, PatchList]) -> Document:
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
        if item.kind == "handoff":
            return shown._replace(fetch=partial(memory.handoffs.get, int(item.name)), line=item.line)
        return shown._replace(fetch=partial(memory.pages.read, item.name, kind=item.kind), line=item.line)

    @override
    def preview_of_nothing(self) -> Preview:
        if not self.is_answered:
            return remark_preview("searching…")
        return remark_preview("Nothing holds these words." if self.filter.strip() else _INVITATION)

    @override
    def action_open(self) -> None:
        if self.selected:
            self.screen.dismiss(self.selected)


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
