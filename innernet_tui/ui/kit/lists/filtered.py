"""A list that narrows as one types into its heading."""

from typing import ClassVar, TypeVar

from textual import events
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.frame.styled_text import StyledText, width_of
from innernet_tui.ui.kit.lists.view import ListView

T = TypeVar("T")
_LONGEST = 400


class FilteredList(ListView[T]):
    """`fetcher` must take `filter` into account. While `typing`, letters go to the filter and arrows still move."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.FILTER]
    NAME = ""

    def __init__(self, *, is_query: bool = False) -> None:
        """In a list that `is_query` one is always typing, and enter and escape are the screen's."""
        super().__init__()
        self.filter = ""
        self.typing = self.is_query = is_query

    def place_of(self, item: T) -> int:
        """About where the row stands when nothing is filtered out."""
        return 0

    def label(self, tone: str) -> StyledText:
        return [(self.NAME, tone)]

    @override
    def heading(self, tone: str) -> StyledText:
        if not self.filter and not self.typing:
            return self.label(tone)
        # The end of the filter is where one types, so the label gives way to it.
        room = max(self.outer_size.width - len(self.position()) - 10, 4)
        label = self.label(tone)
        if width_of([*label, (self.filter, "")]) >= room:
            label = label[:1]
        shown = self.filter
        while len(shown) > 1 and width_of([*label, (shown, "")]) > room:
            shown = shown[1:]
        slash = "/" if label[-1][0].endswith(" ") else " /"
        return [*label, (slash, "muted"), (shown, "warning bold"), (" " * self.typing, "reverse")]

    @override
    def empty_note(self) -> str:
        return "Nothing matches." if self.filter else self.EMPTY

    def set_filter(self, text: str) -> None:
        self.filter = text[:_LONGEST]
        self.refresh()
        self.load()

    @override
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return self.typing and (key == "backspace" or bool(character and character.isprintable()))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "erase":
            return self.typing
        if action in ("keep_filter", "clear_filter"):
            return not self.is_query and (self.typing or (action == "clear_filter" and bool(self.filter)))
        return not self.typing or action in ("move", "page", "jump")

    def on_key(self, event: events.Key) -> None:
        if self.typing and event.is_printable and event.character:
            self.set_filter(self.filter + event.character)

    def on_paste(self, event: events.Paste) -> None:
        if self.typing:
            self.set_filter(self.filter + " ".join(event.text[:_LONGEST].split()))

    def on_blur(self) -> None:
        if self.screen.focused is not self:
            self.action_keep_filter()

    def action_filter(self) -> None:
        self.typing = True
        self.refresh()

    def action_erase(self, unit: str) -> None:
        words = self.filter.rstrip().rpartition(" ")
        self.set_filter({"letter": self.filter[:-1], "word": words[0] + words[1], "all": ""}[unit])

    def action_keep_filter(self) -> None:
        self.typing = self.is_query
        self.refresh()

    def action_clear_filter(self) -> None:
        """The cursor stays on its row, now among all the others."""
        item = self.selected
        was, self.filter = self.filter, ""
        self.action_keep_filter()
        if was:
            self.load(find=None if item is None else self.key_of(item), near=0 if item is None else self.place_of(item))
