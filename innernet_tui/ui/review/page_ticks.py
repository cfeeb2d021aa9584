"""Ticking the pages that a merge is to land."""

from collections.abc import Sequence, Set
from typing import ClassVar

from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref
from innernet_tui.text.same_word import plain_form
from innernet_tui.ui import review_keys
from innernet_tui.ui.history.marks import describe, label
from innernet_tui.ui.kit.dialogs.dialog import ListDialog
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.lists import FilteredList


class _TickList(FilteredList[Change]):
    BINDINGS: ClassVar[list[BindingType]] = [*review_keys.TICKS]
    NAME = "Land these pages now"

    def __init__(self, changes: Sequence[Change], left_out: Set[Ref]) -> None:
        super().__init__()
        self._changes, self.left_out = changes, set(left_out)
        self.styles.height = len(changes) + 2

    @property
    def _listed(self) -> list[Change]:
        return [change for change in self._changes if plain_form(self.filter) in plain_form(label(change))]

    @override
    def fetcher(self) -> Fetch[Change]:
        return fixed(self._listed)

    @override
    def key_of(self, item: Change) -> Ref:
        return Ref(item.name, item.kind)

    @override
    def draw(self, item: Change) -> tuple[StyledText, StyledText]:
        is_left = self.key_of(item) in self.left_out
        box = ("[ ] ", "muted") if is_left else ("[x] ", "success bold")
        return [box, (Name(label(item)), "muted" if is_left else "")], [(describe(item), "muted")]

    def action_tick(self) -> None:
        if self.selected:
            self.left_out ^= {self.key_of(self.selected)}
            self.refresh()
            self.action_move(1)

    def action_tick_all(self) -> None:
        listed = set(map(self.key_of, self._listed))
        self.left_out = self.left_out - listed if self.left_out & listed else self.left_out | listed
        self.refresh()

    @override
    def action_open(self) -> None:
        self.action_tick()


class PageTicks(ListDialog[frozenset[Ref]]):
    """Answers the pages that are not ticked."""

    def __init__(self, changes: Sequence[Change], left_out: Set[Ref]) -> None:
        self._ticks = _TickList(changes, left_out)
        super().__init__(self._ticks)

    @override
    def action_accept(self) -> None:
        self.dismiss(frozenset(self._ticks.left_out))
