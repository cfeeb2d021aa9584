"""The config file: a theme, and the user's own keys."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path
from textual.keys import Keys

from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.text.decoding import decode_with_format
from innernet_tui.ui.kit.keymap import LABELS, character_of
from innernet_tui.ui.kit.keys import KeyTable
from innernet_tui.ui.kit.themes import colours

_KEY_NAMES = {",": "comma", " ": "space"} | {label: key for key, label in LABELS.items()}


def config_path() -> Path:
    return user_config_path("innernet-tui", appauthor=False) / "config.toml"


class Config(NamedTuple):
    """`keys` maps a binding's id to comma-separated keys."""

    theme: str = "dark"
    keys: Mapping[str, str] = {}

    @classmethod
    def load(cls, table: KeyTable) -> "Config":
        """The defaults if there is no file. A fault in it is an `InvalidInput` that names the file."""
        path = config_path()
        if not path.exists():
            return cls()
        try:
            text, _ = decode_with_format(path.read_bytes())
            return _parse(tomllib.loads(text), table)
        except (OSError, ValueError, InvalidInput, NotFound) as error:
            raise InvalidInput(f"Cannot use {path}: {error}") from None


def _parse(settings: dict[str, object], table: KeyTable) -> Config:
    for name in settings.keys() - Config._fields:
        raise NotFound.among("setting", name, Config._fields, "The settings are `theme` and `[keys]`.")
    theme = str(settings.get("theme", Config().theme)).lower()
    if theme not in colours():
        raise InvalidInput(f"No theme {theme!r}. Choose {' or '.join(map(repr, colours()))}.")
    keys = settings.get("keys", {})
    if not isinstance(keys, dict):
        raise InvalidInput("`keys` must be a table. Put its lines under [keys].")
    rebound = _flatten(keys)
    for name in rebound.keys() - table.by_id.keys():
        raise NotFound.among("binding", name, table.by_id, "The help screen (?) names each one.")
    return Config(theme, {name: _keys(name, value) for name, value in rebound.items()})


def _flatten(table: object, name: str = "") -> dict[str, object]:
    """TOML reads `home.fork = "n"` as nested tables. This joins their names again."""
    if not isinstance(table, dict):
        return {name: table}
    nested = (_flatten(value, f"{name}.{part}" if name else part) for part, value in table.items())
    return {name: value for flat in nested for name, value in flat.items()}


def _keys(name: str, value: object) -> str:
    keys = value if isinstance(value, list) and value else [value]
    return ",".join(_key(name, key) for key in keys)


def _key(name: str, key: object) -> str:
    """Textual's name for a key that is written as the help shows it: `esc` gives `escape`, and `shift+x` gives `X`."""
    if isinstance(key, str):
        if len(key) == 1:
            return _KEY_NAMES.get(key, key)
        *modifiers, last = key.lower().replace(" ", "").split("+")
        if modifiers == ["shift"] and len(last) == 1 and last.isalpha():
            return last.upper()  # a terminal sends the capital, and no shift
        last = _KEY_NAMES.get(last, last)
        known = last in {member.value for member in Keys} or character_of(last)
        if known and set(modifiers) <= {"ctrl", "alt", "shift", "super"}:
            return "+".join([*modifiers, last])
    raise InvalidInput(f'{name} = {key!r} is not a key. Write one like "x", "ctrl+x" or ["f2", "space"].')
