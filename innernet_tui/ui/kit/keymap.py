"""Which binding a key means right now, after the user's own choices of keys."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from textual.actions import parse
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import _character_to_key, format_key, key_to_character
from textual.screen import Screen

from innernet_tui.ui.keys import WRITES, by_id

LABELS = {name: name for name in ("enter", "backspace")} | {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}
LABELS |= {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_TYPED = ("enter", "tab")  # text to an editor, though it does not claim them


class Offer(NamedTuple):
    """A binding, and the widget, screen or app that carries out its action."""

    node: DOMNode
    binding: Binding

    @property
    def applies(self) -> bool:
        namespace, name, parameters = parse(self.binding.action)
        target = getattr(self.node, namespace) if namespace in ("app", "screen") else self.node
        return bool(target.check_action(name, parameters))


@cache
def character_of(key: str) -> str | None:
    """What a key types, if anything."""
    character = key_to_character(key) or format_key(key)
    return character if len(character) == 1 and character.isprintable() and key not in LABELS else None


def key_label(key: str) -> str:
    return LABELS.get(key) or (character_of(key) or "").strip() or key


class Keymap:
    """`rebound` gives, for a binding's id, the comma-separated keys that replace its own."""

    def __init__(self, rebound: Mapping[str, str]) -> None:
        self._rebound = rebound
        self.is_viewer = False  # of the open project
        self._by_class: dict[type[DOMNode], list[Binding]] = {}

    def keys_of(self, binding: Binding) -> list[str]:
        keys = self._rebound.get(binding.id or "", binding.key)
        return [_character_to_key(key) if len(key) == 1 else key for key in map(str.strip, keys.split(","))]

    def label(self, binding: Binding) -> str:
        if binding.id in self._rebound:
            return key_label(self.keys_of(binding)[0])
        return binding.key_display or key_label(binding.key)

    def key_for(self, id: str) -> str:
        """The label of a row of the table, for a text that tells which key to press."""
        return key_label(self.keys_of(by_id()[id])[0])

    def bars(self, binding: Binding) -> bool:
        """Whether the server would refuse what the key leads to."""
        return self.is_viewer and binding.id in WRITES

    def matches(self, screen: Screen[Any], key: str) -> Iterator[Offer]:
        """What the key could do, best first. While text is being typed, only a priority binding takes a letter."""
        offers = [
            Offer(node, binding) for node in _chain(screen) for binding in self._bindings(node) if binding.key == key
        ]
        offers.sort(key=lambda offer: (not offer.binding.priority, offer.binding.id not in self._rebound))
        return (offer for offer in offers if _reaches(screen, offer) and offer.applies)

    def offers(self, screen: Screen[Any], *, shown: bool = False) -> list[Offer]:
        """Every binding from the table that applies now, once each. With `shown`, those meant for the footer."""
        found: dict[str, Offer] = {}
        taken: set[str] = set()
        for node in _chain(screen):
            for binding in self._bindings(node):
                if not binding.id or binding.id in found or binding.key in taken or (shown and not binding.show):
                    continue
                offer = Offer(node, binding)
                if _reaches(screen, offer) and offer.applies:
                    found[binding.id] = offer
                    taken.add(binding.key)
        return [offer for offer in found.values() if not self.bars(offer.binding)]

    def _bindings(self, node: DOMNode) -> list[Binding]:
        """One for each key. A class's own come before those that it inherits."""
        if (bindings := self._by_class.get(type(node))) is None:
            bindings = self._by_class[type(node)] = []
            for cls in type(node).__mro__:
                for row in vars(cls).get("BINDINGS", ()):
                    binding = row if isinstance(row, Binding) else Binding(*row)
                    bindings += [
                        binding if key == binding.key else binding.with_key(key, binding.key_display)
                        for key in self.keys_of(binding)
                    ]
                if not getattr(cls, "_inherit_bindings", False):
                    break
        return bindings


def _chain(screen: Screen[Any]) -> list[DOMNode]:
    """From the focus outwards. A dialog keeps the app's keys out."""
    nodes = (screen.focused or screen).ancestors_with_self
    return nodes[:-1] if screen.is_modal else nodes


def _reaches(screen: Screen[Any], offer: Offer) -> bool:
    focused, key = screen.focused, offer.binding.key
    if focused is None or offer.binding.priority or not focused.check_consume_key("a", "a"):
        return True
    if offer.node is focused and not offer.binding.id:
        return True
    return key not in _TYPED and not focused.check_consume_key(key, character_of(key))
