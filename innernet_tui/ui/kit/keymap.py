"""Which binding a key means right now, after the user's own choices of keys."""

from collections.abc import Iterator, Mapping
from functools import cache
from inspect import isawaitable
from typing import Any, NamedTuple

from textual.actions import parse
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key, key_to_character
from textual.screen import Screen

from innernet_tui.ui.kit.keys import KeyTable
from innernet_tui.ui.kit.textual.app import inherits_bindings, key_name

LABELS = {name: name for name in ("enter", "backspace")} | {"escape": "esc", "pageup": "pgup", "pagedown": "pgdn"}
LABELS |= {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_TYPED = ("enter", "tab")  # a text editor takes these as text, although its `check_consume_key` says no
# Keyboard layouts with other alphabets: each row of letters, and the letters that a US keyboard has in the same places.
_LAYOUTS = {
    "йцукенгшщзхъфывапролджэячсмитьбю": "qwertyuiop[]asdfghjkl;'zxcvbnm,.",  # Russian
    "іїєў": "s]'o",  # Ukrainian and Belarusian, where they differ
    "ςερτυθιοπασδφγηξκλζχψωβνμ": "wertyuiopasdfghjklzxcvbnm",  # Greek
    "קראטוןםפשדגכעיחלךזסבהנמצ": "ertyuiopasdfghjklzxcvbnm",  # Hebrew
}

_SMALL = {letter: latin for row, us in _LAYOUTS.items() for letter, latin in zip(row, us, strict=True)}
LATIN_KEYS = {letter.upper(): latin.upper() for letter, latin in _SMALL.items()} | _SMALL


class KeyAction(NamedTuple):
    """A binding, and the widget, screen or app that has it.

    An action such as `panes.zoom` is carried out by that node's attribute `panes`, which may be a plain object with
    `action_zoom` and `check_action`. The node is asked about "panes" first, so it can turn off a whole part.
    """

    node: DOMNode
    binding: Binding

    @property
    def applies(self) -> bool:
        namespace, name, parameters = parse(self.binding.action)
        if not namespace:
            return bool(self.node.check_action(name, parameters))
        is_allowed = namespace in ("app", "screen") or self.node.check_action(namespace, ())
        return bool(is_allowed and getattr(self.node, namespace).check_action(name, parameters))

    async def run(self) -> None:
        namespace, name, parameters = parse(self.binding.action)
        target = getattr(self.node, namespace) if namespace else self.node
        result = getattr(target, f"action_{name}")(*parameters)
        if isawaitable(result):
            await result


@cache
def character_of(key: str) -> str | None:
    """What a key types, if anything."""
    character = key_to_character(key) or format_key(key)
    return character if len(character) == 1 and character.isprintable() and key not in LABELS else None


def key_label(key: str) -> str:
    return LABELS.get(key) or (character_of(key) or "").strip() or key


class Keymap:
    """`rebound` gives, for a binding's id, the comma-separated keys that replace its own."""

    def __init__(self, table: KeyTable, rebound: Mapping[str, str]) -> None:
        self.table = table
        self._rebound = rebound
        self.read_only = False  # then the keys that only lead to a write are not offered
        self._by_class: dict[type[DOMNode], list[Binding]] = {}

    def keys_of(self, binding: Binding) -> list[str]:
        keys = self._rebound.get(binding.id or "", binding.key)
        return [key_name(key) for key in map(str.strip, keys.split(","))]

    def label(self, binding: Binding) -> str:
        if binding.id in self._rebound:
            return key_label(self.keys_of(binding)[0])
        return binding.key_display or key_label(binding.key)

    def key_for(self, id: str) -> str:
        """The label of the binding with this id, for a text that tells which key to press."""
        return key_label(self.keys_of(self.table.by_id[id])[0])

    def forbids(self, binding: Binding) -> bool:
        """Whether the key leads to a write that this user may not make."""
        return self.read_only and binding.id in self.table.writes

    def matches(self, screen: Screen[Any], key: str) -> Iterator[KeyAction]:
        """What the key could do, best first. While text is being typed, only a priority binding takes a letter."""
        if not _is_typing(screen) and not any(key in own.split(",") for own in self._rebound.values()):
            key = key_name(LATIN_KEYS.get(key, key))
        actions = [
            KeyAction(node, binding)
            for node in _focus_chain(screen)
            for binding in self._bindings(node)
            if binding.key == key
        ]
        actions.sort(key=self._precedence)
        return (action for action in actions if _reaches(screen, action) and action.applies)

    def available(self, screen: Screen[Any], *, shown: bool = False) -> list[KeyAction]:
        """Every binding from the table that a key would reach now, once each, nearest the focus first.

        With `shown`, only those meant for the footer.
        """
        bound = [(node, binding) for node in _focus_chain(screen) for binding in self._bindings(node)]
        # A binding that is not shown still matters where it takes a key from one that is.
        wanted = {binding.key for _, binding in bound if binding.show or not shown}
        actions = [KeyAction(node, binding) for node, binding in bound if binding.key in wanted]
        winners: dict[str, KeyAction] = {}
        for action in sorted(actions, key=self._precedence):
            if action.binding.id and action.binding.key not in winners and _reaches(screen, action) and action.applies:
                winners[action.binding.key] = action
        found: dict[str | None, KeyAction] = {}
        for action in actions:
            binding = action.binding
            if winners.get(binding.key) is action and (binding.show or not shown) and not self.forbids(binding):
                found.setdefault(binding.id, action)
        return list(found.values())

    def _precedence(self, action: KeyAction) -> tuple[bool, bool]:
        return not action.binding.priority, action.binding.id not in self._rebound

    def _bindings(self, node: DOMNode) -> list[Binding]:
        """The node's bindings, split so that each has one key. A class's own come before those that it inherits."""
        bindings = self._by_class.get(type(node))
        if bindings is None:
            bindings = self._by_class[type(node)] = []
            for cls in type(node).__mro__:
                for row in vars(cls).get("BINDINGS", ()):
                    binding = row if isinstance(row, Binding) else Binding(*row)
                    bindings += [
                        binding if key == binding.key else binding.with_key(key, binding.key_display)
                        for key in self.keys_of(binding)
                    ]
                if not inherits_bindings(cls):
                    break
        return bindings


def _focus_chain(screen: Screen[Any]) -> list[DOMNode]:
    """The focused widget and its ancestors, nearest first. Under a dialog the app's own keys do not apply."""
    nodes = (screen.focused or screen).ancestors_with_self
    return nodes[:-1] if screen.is_modal else nodes


def _is_typing(screen: Screen[Any]) -> bool:
    return screen.focused is not None and screen.focused.check_consume_key("a", "a")


def _reaches(screen: Screen[Any], action: KeyAction) -> bool:
    """Whether a key gets to its binding, or is taken as text by a widget that is being typed in."""
    focused, key = screen.focused, action.binding.key
    if focused is None or action.binding.priority or not _is_typing(screen):
        return True
    if action.node is focused and not action.binding.id:
        return True
    return key not in _TYPED and not focused.check_consume_key(key, character_of(key))
