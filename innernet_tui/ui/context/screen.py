"""An intent as one types it, and exactly what `innernet_context` answers."""

from collections.abc import Hashable, Sequence

from typing_extensions import override

from innernet_tui.backend.memory import Memory
from innernet_tui.ui.context.parts import ContextPart, parts
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.lists.rows import Fetch
from innernet_tui.ui.kit.preview.preview import Preview
from innernet_tui.ui.search.query import QueryList, QueryScreen

_SUMMARY = "the whole answer"


class PartList(QueryList[ContextPart]):
    NAME = "Intent"

    @override
    def fetcher(self) -> Fetch[ContextPart]:
        memory, intent = self.memory, self.filter

        def fetch(skip: int, limit: int) -> tuple[Sequence[ContextPart], int]:
            found = parts(self.ask(lambda: memory.context(intent)))
            return found[skip:], len(found)

        return fetch

    @override
    def key_of(self, item: ContextPart) -> Hashable:
        return _SUMMARY if item.is_summary else (item.role, item.name)

    @override
    def draw(self, item: ContextPart) -> tuple[StyledText, StyledText]:
        return [(Name(item.name), "bold")], [(item.role, "accent")]

    @override
    def draw_below(self, item: ContextPart) -> StyledText:
        return [(f"  {item.gist}", "muted")]

    @override
    def preview(self, item: ContextPart) -> Preview:
        return Preview((self.filter, self.key_of(item)), Name(item.name), lambda _: item.document(), version=item.texts)


def context_screen(memory: Memory) -> QueryScreen[None]:
    return QueryScreen(PartList(memory), "context", "Type an intent to see what an agent gets")
