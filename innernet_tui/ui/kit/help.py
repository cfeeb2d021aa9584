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
from innernet_tui.ui.kit.list_rows import Fetch, fixed
from innernet_tui.ui.kit.lists import FilteredList

_ID_FITS = 104  # the width from which a binding's id is shown
_MOST_FIRST = 28  # rows of the first screen, however tall the terminal
_FIRST_WIDTH = 92
_AROUND = 4  # lines: the frame, the heading and the footer
_KEYS_SHOWN = 2  # of one binding, on the first screen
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


def _rows_here(keymap: Keymap, every_row: list[MenuRow]) -> list[MenuRow]:
    """The keys that apply now, in the order of their claim to the help's first screen."""
    rows = []
    for row in every_row:
        if row.action and row.id not in keymap.table.obvious:
            labels = [key_label(key) for key in keymap.keys_of(keymap.table.by_id[row.id])]
            reaching = key_label(row.action.binding.key)
            first = labels.index(reaching) if reaching in labels else 0  # those before it mean something else here
            rows.append(row._replace(keys=" ".join(labels[first : first + _KEYS_SHOWN])))

    def claim(row: MenuRow) -> tuple[bool, bool]:
        assert row.action is not None
        return row.id in keymap.table.minor, not row.action.binding.show

    return sorted(rows, key=claim)


def _key_column(rows: Sequence[MenuRow]) -> int:
    return max((len(row.keys) for row in rows), default=0)


class MenuList(FilteredList[MenuRow]):
    def __init__(self, title: str, rows: list[MenuRow], *, is_query: bool = False) -> None:
        super().__init__(is_query=is_query)
        self.NAME, self._all = title, rows
        self._column = _key_column(rows)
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


class HelpList(MenuList):
    """It opens on one screenful of the keys that apply `here`. A filter looks through all the rows."""

    def __init__(self, here: list[MenuRow], rows: list[MenuRow]) -> None:
        super().__init__("Keys", rows)
        self._here = here
        self.wants_all = False

    @property
    def shows_all(self) -> bool:
        return self.wants_all or bool(self.filter)

    @override
    def label(self, tone: str) -> StyledText:
        return [("Keys", tone), (" · all" if self.shows_all else " · here", "muted")]

    @override
    def fetcher(self) -> Fetch[MenuRow]:
        if self.shows_all:
            self._column = _key_column(self._all)
            self.styles.width = self.styles.height = None
            return super().fetcher()
        kept = self._screenful()
        self._column = _key_column(kept)
        # The cursor starts on a heading, so that an enter that is meant to close the help does not merge a branch.
        rows = [MenuRow("place", words=kept[0].section)] if kept else []
        rows += [part for row in kept for part in self._wrapped(row)]
        self.styles.width, self.styles.height = _FIRST_WIDTH, len(rows) + 2
        return fixed(rows)

    def _screenful(self) -> list[MenuRow]:
        """Enter comes first, and the others keep the order of the whole table, where like stands with like."""
        self._column = _key_column(self._here)
        room = min(self.app.size.height - _AROUND, _MOST_FIRST)
        kept = []
        for row in self._here:
            room -= len(self._wrapped(row))
            if room >= 0:
                kept.append(row)
        places = {row.id: place for place, row in enumerate(self._all)}
        return sorted(kept, key=lambda row: (not row.keys.startswith("enter"), places[row.id]))


class CommandMenu(ListDialog[KeyAction]):
    """Answers the binding that was picked."""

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

    @override
    def word_for(self, binding: Binding) -> str:
        return {"accept": "do it", "cancel": "close"}.get(binding.action) or super().word_for(binding)


class Help(CommandMenu):
    BINDINGS: ClassVar[list[BindingType]] = [*keys.MENU]

    def __init__(self, keymap: Keymap, screen: Screen[Any]) -> None:
        marks = [MenuRow("Marks", *mark) for mark in keymap.table.marks.items()]
        rows = _key_rows(keymap, screen)
        self._keys = HelpList(_rows_here(keymap, rows), [*rows, *marks])
        super().__init__(self._keys)

    def on_resize(self) -> None:
        self._keys.load(keep=True)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return super().check_action(action, parameters) and not (action == "switch" and self._keys.filter)

    def action_switch(self) -> None:
        self._keys.wants_all = not self._keys.wants_all
        self._keys.load()

    @override
    def word_for(self, binding: Binding) -> str:
        if binding.action == "switch" and self._keys.wants_all:
            return "keys here"
        return "search all" if binding.action == "filter" else super().word_for(binding)
