"""What the five panes share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual import events
from textual.binding import BindingType
from typing_extensions import override

from innernet_tui.model.overview import Overview
from innernet_tui.ui import keys
from innernet_tui.ui.kit.frame.styled_text import StyledText, width_of
from innernet_tui.ui.kit.keys import FILTER, LIST
from innernet_tui.ui.kit.preview.screen import PreviewList

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Memory
    from innernet_tui.ui.home.screen import HomeScreen

T = TypeVar("T")
_CORNER = 3  # cells before a caption


class HomePane(PreviewList[T]):
    """A pane's first tab is its plain list, named "". The overview brings that list's first rows."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.PANE]
    FIRST_TAB = "all"
    NEWEST_FIRST = False  # then an untouched pane in the background stays on the newest row

    def __init__(self, home: HomeScreen) -> None:
        super().__init__()
        self.home = home
        self.tab = ""
        self.length = 1  # unfiltered, so that the panes keep still while one types

    @property
    def memory(self) -> Memory:
        return self.home.viewpoint.memory

    @property
    @override
    def is_slow(self) -> bool:
        return bool(self.filter)

    def tabs(self) -> Sequence[str]:
        return ("",)

    def first_rows(self, overview: Overview) -> tuple[Sequence[T], int]:
        raise NotImplementedError

    def copyable(self, item: T) -> str:
        return str(self.key_of(item))

    def applies(self, action: str, item: T | None) -> bool:
        """Whether one of the pane's own keys does anything on this row."""
        return item is not None

    def take(self, overview: Overview) -> None:
        first = self.first_rows(overview)
        self.length = first[1]
        keep = self.leads or self.cursor > 0 or not self.NEWEST_FIRST
        self.load(keep=keep, first=None if self.filter or self.tab else first)

    def start_afresh(self) -> None:
        self.filter = self.tab = self.problem = ""
        self.clear()

    def select(self, key: Hashable, *, tab: str = "", near: int = 0) -> None:
        """Focus the pane on a row, whatever filter hid it."""
        self.filter, self.tab = "", tab
        self.load(find=key, near=near)
        self.home.set_focus(self)

    @override
    def label(self, tone: str) -> StyledText:
        number = (f"{self.home.lists.index(self) + 1} ", "accent bold" if "bold" in tone else "muted")
        return [number, (self.NAME, tone), *([(" · ", "muted"), (self.tab, "accent")] if self.tab else [])]

    @override
    def footnote(self) -> StyledText:
        if not self.check_action("tab", ()):
            return ()
        line = [(self.home.base.keymap.key_for("pane.next_tab"), "primary bold")]
        for tab in self.tabs():
            line += [(" ", ""), (tab or self.FIRST_TAB, "accent underline" if tab == self.tab else "muted")]
        return line

    @override
    def on_click(self, event: events.Click) -> None:
        """On a tab's name, which stands in the footnote after the key and a space."""
        if event.y == self.outer_size.height - 1 and (line := self.footnote()):
            event.prevent_default()
            for index, tab in enumerate(self.tabs()):
                if _CORNER + width_of(line[: 2 * index + 2]) <= event.x < _CORNER + width_of(line[: 2 * index + 3]):
                    self.show_tab(tab)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not super().check_action(action, parameters):
            return False
        if action == "tab":
            return len(self.tabs()) > 1
        return action in _OF_EVERY_LIST or self.applies(action, self.selected)

    def action_tab(self, step: int) -> None:
        tabs = self.tabs()
        self.show_tab(tabs[(tabs.index(self.tab) + step) % len(tabs)] if self.tab in tabs else "")

    def show_tab(self, tab: str) -> None:
        self.tab = tab
        self.clear()
        self.load()

    def action_copy(self) -> None:
        if (item := self.selected) is not None:
            self.copy(self.copyable(item))

    def copy(self, text: str) -> None:
        self.home.base.copy(text, text if len(text) < 41 and "\n" not in text else f"{len(text):,} characters")


_OF_EVERY_LIST = {binding.action.partition("(")[0] for binding in LIST + FILTER}
