"""The help and the command palette: bindings to read through or to pick from. Picking one does what its key would."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from textwrap import wrap
from typing import Any, ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.screen import Screen
from typing_extensions import override

from innernet_tui.text.same_word import plain_form
from innernet_tui.ui.kit import keys
from innernet_tui.ui.kit.dialogs.dialog import ListDialog
from innernet_tui.ui.kit.frame.styled_text import StyledText
from innernet_tui.ui.kit.keymap import KeyAction, Keymap, key_label
from innernet_tui.ui.kit.lists import Fetch, FilteredList, fixed

_ID_FITS = 104  # the width from which a binding's id is shown
_DAILY = 8
_GENERAL = ("Reading", "Everywhere")  # these follow a screen's own keys, wherever the focus is


class MenuRow(NamedTuple):
    """A binding, or a mark, which has no `id`. A binding that does not apply now has no action."""

    section: str
    keys: str = ""
    words: str = ""
    id: str = ""
    action: KeyAction | None = None

    def has(self, words: list[str]) -> bool:
        text = plain_form(f"{self.section} {self.keys} {self.words} {self.id}")
        return all(word in text for word in words)


def _key_rows(keymap: Keymap, screen: Screen[Any]) -> list[MenuRow]:
    """The whole table. Sections with keys that apply now come first, nearest the focus first."""
    available = {action.binding.id: action for action in keymap.available(screen)}
    rank = {name: place for place, name in enumerate(available)}

    def nearness(section: tuple[str, Sequence[Binding]]) -> tuple[bool, bool, int]:
        nearest = min(rank.get(binding.id, len(rank)) for binding in section[1])
        return nearest == len(rank), section[0] in _GENERAL, nearest

    rows = []
    for title, bindings in sorted(keymap.table.sections.items(), key=nearness):
        for binding in bindings:
            labels = " ".join(map(key_label, keymap.keys_of(binding)))
            rows.append(MenuRow(title, labels, binding.tooltip, binding.id or "", available.get(binding.id)))
    return rows


class MenuList(FilteredList[MenuRow]):
    def __init__(self, title: str, rows: list[MenuRow], *, is_query: bool = False) -> None:
        super().__init__(is_query=is_query)
        self.NAME, self._all = title, rows
        self._column = max((len(row.keys) for row in rows), default=0)
        self.set_class(is_query, "palette")

    @override
    def fetcher(self) -> Fetch[MenuRow]:
        words = plain_form(self.filter).split()
        found = [row for row in self._all if row.has(words)]
        if words or self.is_query:
            found.sort(key=lambda row: row.action is None)
            return fixed([part for row in found for part in self._wrapped(row)])
        listed = []
        for section, rows in groupby(found, lambda row: row.section):
            listed += [MenuRow(f"before {section}"), MenuRow(section, words=section)]  # a blank row, and a heading
            listed += [part for row in rows for part in self._wrapped(row)]
        return fixed(listed[1:])

    def _wrapped(self, row: MenuRow) -> list[MenuRow]:
        first, *rest = wrap(row.words, max(self.app.size.width - self._column - 7, 20))
        return [row._replace(words=first), *(row._replace(keys=" ", words=words) for words in rest)]

    @override
    def key_of(self, item: MenuRow) -> Hashable:
        return item.section, item.id, item.words

    @override
    def draw(self, item: MenuRow) -> tuple[StyledText, StyledText]:
        if not item.keys:
            return [(item.words, "secondary bold")], ()
        key_tone, tone = ("primary bold", "") if item.action or not item.id else ("muted", "muted")
        name = [(item.id, "muted")] if self.outer_size.width >= _ID_FITS else []
        return [(f" {item.keys:<{self._column}}  ", key_tone), (item.words, tone)], name

    @override
    def action_open(self) -> None:
        if self.selected and self.selected.action:
            self.screen.dismiss(self.selected.action)


class CommandMenu(ListDialog[KeyAction]):
    """Answers the binding that was picked."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.MENU]

    @classmethod
    def help(cls, keymap: Keymap, screen: Screen[Any]) -> "CommandMenu":
        """It opens on the few keys that the footer would show here, if it were wide enough."""
        rows = {row.id: row for row in _key_rows(keymap, screen)}
        daily = [action.binding.id or "" for action in keymap.available(screen, shown=True)][:_DAILY]
        first = [rows.pop(id)._replace(section="Most used here") for id in daily]
        marks = [MenuRow("Marks", *mark) for mark in keymap.table.marks.items()]
        return cls(MenuList("Keys", [*first, *rows.values(), *marks]))

    @classmethod
    def palette(cls, keymap: Keymap, screen: Screen[Any]) -> "CommandMenu":
        moves = {binding.id for binding in [*keys.LIST, *keys.MENU]} | {"app.palette"}
        found = [row for row in _key_rows(keymap, screen) if row.action and row.id not in moves]
        return cls(MenuList("Commands", found, is_query=True))

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the help is being filtered, enter and escape are the filter's."""
        if self._list.check_action("keep_filter", ()):
            return False
        return action != "accept" or bool(self._list.selected and self._list.selected.action)
