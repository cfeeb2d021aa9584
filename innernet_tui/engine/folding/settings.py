"""How this machine folds: `fold.toml` in the user's config folder, under the `INNERNET_FOLD_*` variables."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.text.decoding import decode

_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


class FoldSettings(NamedTuple):
    """With no `url` there is no endpoint, and nothing is sent anywhere. `command` is the setting `with`."""

    auto: bool = True
    url: str = ""
    model: str = ""
    key: str = ""
    merge: bool = False
    timeout: float = 120.0
    command: str = ""


_NAMES = ["with" if field == "command" else field for field in FoldSettings._fields]


def settings_path() -> Path:
    return platformdirs.user_config_path("innernet-tui", appauthor=False) / "fold.toml"


def load_settings() -> FoldSettings:
    path = settings_path()
    given = {name: (value, f"{name} in {path}") for name, value in _read(path).items()}
    for name in _NAMES:
        if value := os.environ.get(variable := f"INNERNET_FOLD_{name.upper()}"):
            given[name] = value, variable
    values = {name: _parsed(name, str(value).strip(), where) for name, (value, where) in given.items()}
    return FoldSettings(command=values.pop("with", ""), **values)


def _read(path: Path) -> dict[str, object]:
    if not path.exists():
        return {}
    import tomllib

    try:
        found = {name.lower(): value for name, value in tomllib.loads(decode(path.read_bytes(), str(path))).items()}
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InvalidInput(f"Cannot read {path}: {error}. Fix it or remove it.") from None
    for name in found.keys() - set(_NAMES):
        raise NotFound.among(f"setting in {path} named", name, _NAMES, f"Use {', '.join(_NAMES)}.")
    return found


def _parsed(name: str, value: str, where: str) -> Any:
    if name in ("auto", "merge"):
        if value.lower() not in _YES + _NO:
            raise InvalidInput(f"{where} is {value!r}. Make it true or false.")
        return value.lower() in _YES
    if name == "timeout":
        if not (value.replace(".", "", 1).isdecimal() and 0 < float(value) <= 3600):
            raise InvalidInput(f"{where} is {value!r}. Give it in seconds, up to 3600.")
        return float(value)
    return value
