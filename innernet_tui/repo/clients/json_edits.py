"""Adding a value to a JSON file's text, and taking it out, with every other byte left as it was.

A path is a tuple of keys and list indexes. `removed` undoes `added` exactly, since both treat the comma and the space
before an item as part of it. Comments, which some clients allow, are kept.
"""

import json
import re
from typing import Any, NamedTuple

JsonPath = tuple[str | int, ...]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Item(NamedTuple):
    """A member of an object, from its key on, or an element of a list."""

    key: str | int
    start: int
    value_start: int
    end: int


def parsed(text: str) -> Any:
    """Raises `ValueError`. A file with nothing in it reads as an empty object."""
    return json.loads(_without_comments(text).strip() or "{}")


def value_at(text: str, path: JsonPath) -> Any:
    """None if there is no such value."""
    value = parsed(text)
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def added(text: str, path: JsonPath, value: object) -> str:
    """Add the member at `path`, and any objects that lead to it. Raises `ValueError` if another value is in the way."""
    if not _without_comments(text).strip():
        text += "{}\n"
    while len(path) > 1 and value_at(text, path[:-1]) is None:
        path, value = path[:-1], {path[-1]: value}
    parent = value_at(text, path[:-1])
    if not isinstance(parent, dict) or path[-1] in parent:
        raise ValueError(f"{'.'.join(map(str, path))!r} has no place in it")
    return _inserted(text, path[:-1], f"{json.dumps(path[-1])}: ", value)


def appended(text: str, path: tuple[str, ...], value: object) -> str:
    """Add an element to the list at `path`, which is made if it is missing."""
    if isinstance(value_at(text, path), list):
        return _inserted(text, path, "", value)
    return added(text, path, [value])


def replaced(text: str, path: JsonPath, value: object) -> str:
    """Put another value in the place of the one at `path`."""
    _, items, _ = _container(_without_comments(text), path[:-1])
    item = {item.key: item for item in items}[path[-1]]
    return text[: item.value_start] + json.dumps(value, ensure_ascii=False) + text[item.end :]


def removed(text: str, path: JsonPath) -> str:
    """Take out a value, and each object or list that this leaves empty. A file that is left empty gives ""."""
    plain = _without_comments(text)
    start, items, end = _container(plain, path[:-1])
    if len(items) == 1:
        if len(path) > 1:
            return removed(text, path[:-1])
        return "" if plain == text else text[: start + 1] + text[start + 1 : items[0].start].rstrip(" ") + text[end:]
    index = [item.key for item in items].index(path[-1])
    if index == 0:
        return text[: items[0].start] + text[items[1].start :]
    between = text[items[index - 1].end : items[index].start]
    comma = plain.index(",", items[index - 1].end)
    has_comment = between.strip() != ","
    kept = text[items[index - 1].end : comma] + text[comma + 1 : items[index].start] if has_comment else ""
    return text[: items[index - 1].end] + kept + text[items[index].end :]


def _inserted(text: str, path: JsonPath, label: str, value: object) -> str:
    start, items, end = _container(_without_comments(text), path)
    first_indent = re.search(r'\n([ \t]+)"', text)
    step = first_indent[1] if first_indent else "  "
    margin = step * (len(path) + 1)
    if items and "\n" not in text[start : items[0].start]:
        item = f" {label}{json.dumps(value, ensure_ascii=False)}"
    else:
        item = f"\n{label}{json.dumps(value, ensure_ascii=False, indent=step)}".replace("\n", f"\n{margin}")
    if items:
        return f"{text[: items[-1].end]},{item}{text[items[-1].end :]}"
    return f"{text[:end].rstrip()}{item}\n{step * len(path)}{text[end:]}"


def _container(plain: str, path: JsonPath) -> tuple[int, list[_Item], int]:
    """Where the object or list at `path` opens, what it holds, and where it closes."""
    start = _past_gap(plain, 0)
    for key in path:
        start = {item.key: item for item in _items(plain, start)}[key].value_start
    items = _items(plain, start)
    return start, items, _past_gap(plain, items[-1].end if items else start + 1)


def _items(plain: str, opening: int) -> list[_Item]:
    items: list[_Item] = []
    at = _past_gap(plain, opening + 1)
    while plain[at] not in "]}":
        key, value_start = len(items), at
        if plain[opening] == "{":
            key, key_end = _decode(plain, at)
            value_start = _past_gap(plain, key_end)
        items.append(_Item(key, at, value_start, _decode(plain, value_start)[1]))
        at = _past_gap(plain, items[-1].end)
    return items


def _past_gap(plain: str, at: int) -> int:
    gap = _GAP.match(plain, at)
    return gap.end() if gap else at


def _without_comments(text: str) -> str:
    """Comments become spaces, so that every place in the text stays where it is."""
    return _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)
