"""A choice among many rows, which narrows as one types: a page's headings, or its backlinks."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.binding import Binding
from typing_extensions import override

from innernet_tui.ui.kit.dialogs.dialog import ListDialog
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.lists import FilteredList


class JumpRow(NamedTuple):
    left: StyledText
    right: StyledText = ()


class JumpList(FilteredList[int]):
    DEFAULT_CSS = "JumpList { width: 76; max-width: 100%; max-height: 90%; }"

    def __init__(self, title: str, rows: Sequence[JumpRow]) -> None:
        super().__init__(is_query=True)
        self._title, self._choices = title, rows
        self.styles.height = len(rows) + 2

    @override
    def label(self, tone: str) -> StyledText:
        return [(self._title, tone)]

    @override
    def fetcher(self) -> Fetch[int]:
        words = self.filter.casefold().split()
        texts = ("".join(text for text, _ in row.left).casefold() for row in self._choices)
        return fixed([index for index, text in enumerate(texts) if all(word in text for word in words)])

    @override
    def draw(self, item: int) -> tuple[StyledText, StyledText]:
        return self._choices[item]


class JumpDialog(ListDialog[int]):
    """It answers with the index of a row, and starts on the one at `first`."""

    def __init__(self, title: str, rows: Sequence[JumpRow], first: int = 0) -> None:
        super().__init__(JumpList(title, rows), first, first)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "accept" or self._list.selected is not None

    @override
    def word_for(self, binding: Binding) -> str:
        return "go to" if binding.action == "accept" else super().word_for(binding)
