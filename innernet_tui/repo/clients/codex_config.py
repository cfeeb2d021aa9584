"""Our server in Codex's `config.toml`. The rest of the file stays as it was, and a fault in it raises `ValueError`."""

import json
import re
import tomllib
from typing import Any

import tomlkit

_SERVERS, _NAME = "mcp_servers", "innernet"
_NOTES = {
    "required": "# Codex waits one second for a server that is not required, and then starts without its tools.",
    "default_tools_approval_mode": (
        "# Every write is in the log and can be undone. `codex exec` cancels a call that needs approval."
    ),
}
# The marks only tell a reader where the table came from. They bound nothing, as Codex puts other tables between them.
_BEGIN, _END = "# innernet:begin, written by `innernet-tui agent setup codex`", "# innernet:end"
# 0.3.0 deletes all that stands between this one and the end mark, and a teammate may still run it.
_OLD_BEGIN = "# innernet:begin"
_MARK = re.compile(rf"(?m)^(?:{_BEGIN}|{_OLD_BEGIN}|{_END})$\n?")
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|(#.*)""")


def server(text: str) -> Any:
    """None if the file has no server of our name."""
    servers = tomllib.loads(text).get(_SERVERS, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{_SERVERS!r} is not a table")
    return servers.get(_NAME)


def without_marks(text: str) -> str:
    settings = tomllib.loads(text)
    for mark in reversed(list(_MARK.finditer(text))):
        unmarked = text[: mark.start()] + text[mark.end() :]
        if tomllib.loads(unmarked) == settings:  # a long string may quote one
            text = unmarked
    return text


def without_old_marks(text: str) -> str:
    return without_marks(text) if _OLD_BEGIN in text.split("\n") else text


def with_server(text: str, entry: dict[str, object]) -> str:
    """Add the server, or change the values of the one that is there."""
    present = server(text)
    document = tomlkit.parse(text)
    servers = document.get(_SERVERS, {})
    if present is not None:
        table = servers[_NAME]
        for key in present.keys() - entry.keys():
            del table[key]
        table.update({key: value for key, value in entry.items() if present.get(key) != value})
        edited = tomlkit.dumps(document)
        for key in _NOTES.keys() - entry.keys():
            edited = edited.replace(f"{_NOTES[key]}\n", "")
    elif isinstance(servers, tomlkit.items.InlineTable):
        table = tomlkit.inline_table()
        table.update(entry)
        servers[_NAME] = table
        edited = tomlkit.dumps(document)
    else:
        # At the end it parts no comment from the table that it describes.
        gap = "\n" if text.endswith("\n") else "\n\n"
        edited = text + gap + _as_table(entry) if text else _as_table(entry)
    return _verified(text, edited, entry)


def without_server(text: str) -> str:
    text = without_marks(text)
    document = tomlkit.parse(text)
    del document[_SERVERS][_NAME]
    return _verified(text, _with_comments_kept(text, tomlkit.dumps(document)), None)


def _as_table(entry: dict[str, object]) -> str:
    lines = [_BEGIN, f"[{_SERVERS}.{_NAME}]"]
    for key, value in entry.items():
        if key in _NOTES:
            lines.append(_NOTES[key])
        lines.append(f"{key} = {json.dumps(value, ensure_ascii=False)}")
    return "\n".join([*lines, _END]) + "\n"


def _with_comments_kept(before: str, after: str) -> str:
    """To tomlkit, a table runs up to the next one, so it takes along the comments above that. They are put back."""
    old, new = before.split("\n"), after.split("\n")
    start = _shared_lines(old, new)
    shared_end = _shared_lines(old[start:][::-1], new[start:][::-1])
    gone, changed = old[start : len(old) - shared_end], new[start : len(new) - shared_end]
    kept = []
    for line in gone:
        comment = "".join(_STRING_OR_COMMENT.findall(line))
        is_still_there = any(comment in other for other in changed)
        if not line.strip():
            kept.append(line)
        elif comment and comment not in _NOTES.values() and not is_still_there:
            kept.append(comment)
    above, below = new[:start], [*kept, *new[start:]]
    is_parted_twice = above and below and not above[-1] and not below[0]
    if is_parted_twice:
        above.pop()
    return "\n".join([*above, *below])


def _shared_lines(old: list[str], new: list[str]) -> int:
    shared = 0
    while shared < min(len(old), len(new)) and old[shared] == new[shared]:
        shared += 1
    return shared


def _verified(before: str, after: str, entry: dict[str, object] | None) -> str:
    """A second parser must find that our server is as it was meant, and that nothing else changed."""
    if server(after) != entry or _other_settings(after) != _other_settings(before):
        raise ValueError(f"{_SERVERS}.{_NAME} cannot be edited where it stands, so give it a table of its own")
    return after


def _other_settings(text: str) -> dict[str, Any]:
    settings = tomllib.loads(text)
    settings.setdefault(_SERVERS, {}).pop(_NAME, None)
    return settings
