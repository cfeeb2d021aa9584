"""A list of bindings to read through or to pick from. Picking one does what its key would."""

from collections.abc import Hashable
from itertools import groupby
from textwrap import wrap
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from innernet_tui.ui import keys
from innernet_tui.ui.kit.base import BaseApp
from innernet_tui.ui.kit.dialogs.dialog import Dialog
from innernet_tui.ui.kit.frame.footer import Footer
from innernet_tui.ui.kit.frame.styled_text import Line
from innernet_tui.ui.kit.keymap import Offer, key_label
from innernet_tui.ui.kit.lists.filtered import FilteredList
from innernet_tui.ui.kit.lists.rows import Fetch, fixed

_ID_FITS = 104  # the width from which a binding's id is shown
_GENERAL = ("Reading", "Everywhere")  # these follow a screen's own keys, wherever the focus is
_MARKS = {
    "+ ~ - !": "A page that is added, edited, removed, in conflict",
    "●": "The open project, and the branch that edits go to",
    "◇ ⚑": "A node, a handoff",
    "• ◆ ↶": "A commit, a merge, an undo",
    "· ≡": "A capture, a fold of captures",
    "↳name": "The commit where that branch forked",
}


class Entry(NamedTuple):
    """A binding, or a mark, which has no `id`. A binding that does not apply now has no offer."""

    section: str
    keys: str = ""
    words: str = ""
    id: str = ""
    offer: Offer | None = None

    def has(self, words: list[str]) -> bool:
        text = f"{self.section} {self.keys} {self.words} {self.id}".casefold()
        return all(word in text for word in words)


def _entries(app: BaseApp) -> list[Entry]:
    """The whole table. Sections with keys that apply now come first, nearest the focus first."""
    offers = {offer.binding.id: offer for offer in app.keymap.offers(app.screen)}
    rank = {name: place for place, name in enumerate(offers)}

    def nearness(section: tuple[str, list[Binding]]) -> tuple[bool, bool, int]:
        nearest = min(rank.get(binding.id, len(rank)) for binding in section[1])
        return nearest == len(rank), section[0] in _GENERAL, nearest

    entries = []
    for title, bindings in sorted(keys.sections().items(), key=nearness):
        for binding in bindings:
            labels = " ".join(map(key_label, app.keymap.keys_of(binding)))
            entries.append(Entry(title, labels, binding.tooltip, binding.id or "", offers.get(binding.id)))
    return entries


class Entries(FilteredList[Entry]):
    def __init__(self, title: str, entries: list[Entry], *, is_query: bool = False) -> None:
        super().__init__(is_query=is_query)
        self.NAME, self._entries = title, entries
        self._column = max((len(entry.keys) for entry in entries), default=0)
        self.set_class(is_query, "palette")

    def fetcher(self) -> Fetch[Entry]:
        words = self.filter.casefold().split()
        found = [entry for entry in self._entries if entry.has(words)]
        if words or self.is_query:
            found.sort(key=lambda entry: entry.offer is None)
            return fixed([row for entry in found for row in self._wrapped(entry)])
        rows = []
        for section, entries in groupby(found, lambda entry: entry.section):
            rows += [Entry(f"before {section}"), Entry(section, words=section)]
            rows += [row for entry in entries for row in self._wrapped(entry)]
        return fixed(rows[1:])

    def _wrapped(self, entry: Entry) -> list[Entry]:
        first, *rest = wrap(entry.words, max(self.app.size.width - self._column - 7, 20))
        return [entry._replace(words=first), *(entry._replace(keys=" ", words=words) for words in rest)]

    def key_of(self, item: Entry) -> Hashable:
        return item.section, item.id, item.words

    def draw(self, item: Entry) -> tuple[Line, Line]:
        if not item.keys:
            return [(item.words, "secondary bold")], ()
        key_tone, tone = ("primary bold", "") if item.offer or not item.id else ("muted", "muted")
        name = [(item.id, "muted")] if self.outer_size.width >= _ID_FITS else []
        return [(f" {item.keys:<{self._column}}  ", key_tone), (item.words, tone)], name

    def action_open(self) -> None:
        if self.selected and self.selected.offer:
            self.screen.dismiss(self.selected.offer)


class CommandMenu(Dialog[Offer]):
    """Answers the binding that was picked."""

    BINDINGS: ClassVar[list[BindingType]] = [*keys.MENU]

    def __init__(self, entries: Entries) -> None:
        super().__init__("")
        self._list = entries

    @classmethod
    def help(cls, app: BaseApp) -> "CommandMenu":
        return cls(Entries("Keys", [*_entries(app), *(Entry("Marks", *mark) for mark in _MARKS.items())]))

    @classmethod
    def palette(cls, app: BaseApp) -> "CommandMenu":
        moves = {binding.id for binding in [*keys.LIST, *keys.MENU]} | {"app.palette"}
        found = [entry for entry in _entries(app) if entry.offer and entry.id not in moves]
        return cls(Entries("Commands", found, is_query=True))

    def compose(self) -> ComposeResult:
        yield self._list
        yield Footer()

    def on_mount(self) -> None:
        self._list.load()
        self.set_focus(self._list)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the help is being filtered, enter and escape are the filter's."""
        if self._list.check_action("keep_filter", ()):
            return False
        return action != "accept" or bool(self._list.selected and self._list.selected.offer)

    def action_accept(self) -> None:
        self._list.action_open()
