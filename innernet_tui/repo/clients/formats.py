"""What each client's files must hold, as edits of their text. A fault in a file raises `ValueError`.

An entry is changed or taken out only if it is wholly ours: just what set-up would write. Once a person has wrapped our
hook in a longer command, or given our server a variable, that entry is theirs.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from innernet_tui.repo.clients import codex_config, json_edits
from innernet_tui.repo.clients.json_edits import JsonPath
from innernet_tui.repo.clients.launch import Launch, launch_of_hook, launch_of_server

SERVER_NAME = "innernet"

_SERVER = ("mcpServers", SERVER_NAME)
_GROUPS = ("hooks", "SessionStart")
_CURSOR_HOOKS = ("hooks", "sessionStart")
_BRIEF = re.compile(r"innernet[-_]tui\b.*\sagent\s+brief\b")
# Without these, Claude Code asks before it starts the server and before each call, and refuses in `claude -p`.
_CLAUDE_APPROVALS = ((("enabledMcpjsonServers",), SERVER_NAME), (("permissions", "allow"), f"mcp__{SERVER_NAME}"))
# Codex starts a server with almost none of the user's environment.
_CODEX_VARIABLES = [
    *(f"INNERNET_{name}" for name in ("API_KEY", "URL", "DB", "PROJECT")),
    *(f"XDG_{name}_HOME" for name in ("CONFIG", "DATA")),
]


class ClientFiles(NamedTuple):
    """`next_step` is what the client itself still asks of the user."""

    title: str
    servers: str
    hooks: str
    next_step: str


CLIENTS = {
    "claude": ClientFiles("Claude Code", ".mcp.json", ".claude/settings.json", "Start `claude` here."),
    "codex": ClientFiles(
        "Codex",
        ".codex/config.toml",
        ".codex/hooks.json",
        "Start `codex` here, trust the folder, and trust the hook in /hooks. Codex skips both until you do.",
    ),
    "cursor": ClientFiles(
        "Cursor", ".cursor/mcp.json", ".cursor/hooks.json", "Open this folder in Cursor, and turn the server on."
    ),
}


class BriefingHook(NamedTuple):
    """A session-start hook that runs `agent brief`. It has a `launch` only if it is wholly ours."""

    path: JsonPath
    launch: Launch | None


def briefing_hooks(client: str, text: str) -> list[BriefingHook]:
    found = []
    for path in _session_start_hooks(client, text):
        command = json_edits.value_at(text, (*path, "command"))
        if isinstance(command, str) and _BRIEF.search(command):
            has_only_our_keys = json_edits.value_at(text, path) == _hook_entry(client, command)
            found.append(BriefingHook(path, launch_of_hook(client, command) if has_only_our_keys else None))
    return found


def with_hook(client: str, text: str, launch: Launch) -> str:
    """Beside a person's own briefing hook none is added, or each session would be briefed twice."""
    for group in _elements(text, _GROUPS):
        found = json_edits.value_at(text, group)
        if (
            isinstance(found, dict) and "hooks" not in found
        ):  # as 0.3.0 left some, and Claude Code then rejects the file
            text = json_edits.added(text, (*group, "hooks"), [])
    present = briefing_hooks(client, text)
    for hook in present:
        if hook.launch and hook.launch != launch:
            text = json_edits.replaced(text, (*hook.path, "command"), launch.hook(client))
    if present:
        return text
    entry = _hook_entry(client, launch.hook(client))
    if client != "cursor":
        return json_edits.appended(text, _GROUPS, {"hooks": [entry]})
    if json_edits.value_at(text, ("version",)) is None:
        text = json_edits.added(text, ("version",), 1)
    return json_edits.appended(text, _CURSOR_HOOKS, entry)


def without_hook(client: str, text: str) -> str:
    ours = [hook.path for hook in briefing_hooks(client, text) if hook.launch]
    for path in reversed(ours):
        is_alone_in_a_group = client != "cursor" and len(_elements(text, path[:-1])) == 1
        text = json_edits.removed(text, path[:-2] if is_alone_in_a_group else path)
    if not ours or client != "cursor":
        return text
    is_bare = "".join(text.split()) == '{"version":1}'
    return "" if is_bare else _with_required(text, "hooks")


def with_approvals(text: str) -> str:
    for path, value in _CLAUDE_APPROVALS:
        listed = json_edits.value_at(text, path)
        if not isinstance(listed, list) or value not in listed:
            text = json_edits.appended(text, path, value)
    return text


def without_approvals(text: str) -> str:
    for path, value in _CLAUDE_APPROVALS:
        listed = json_edits.value_at(text, path)
        if isinstance(listed, list) and value in listed:
            text = json_edits.removed(text, (*path, listed.index(value)))
    return text


def server_in(client: str, text: str) -> Any:
    """The server of our name, whoever wrote it, or None."""
    if client == "codex":
        return codex_config.server(text)
    return json_edits.value_at(text, _SERVER)


def is_our_server(client: str, entry: object, hooks: list[BriefingHook]) -> bool:
    """Set-up writes a server and a hook that name one memory. If they differ, a person has changed the server."""
    launch = launch_of_server(entry)
    if launch is None or any(hook.launch not in (None, launch) for hook in hooks):
        return False
    if client != "codex" and not hooks:  # an entry this plain may well be a person's
        return False
    return entry in (_server_entry(client, launch, is_global=True), _server_entry(client, launch, is_global=False))


def with_server(client: str, text: str, launch: Launch, *, is_global: bool) -> str:
    """`text` has no server of our name, or one that is ours."""
    entry, present = _server_entry(client, launch, is_global=is_global), server_in(client, text)
    if present == entry:
        return text
    if client == "codex":
        return codex_config.with_server(text, entry)
    if present is None:
        return json_edits.added(text, _SERVER, entry)
    for key, value in entry.items():
        write = json_edits.replaced if key in present else json_edits.added
        text = write(text, (*_SERVER, key), value)
    return text


def without_server(client: str, text: str) -> str:
    if client == "codex":
        return codex_config.without_server(text)
    return _with_required(json_edits.removed(text, _SERVER), "mcpServers")


def without_old_marks(client: str, text: str) -> str:
    if client == "codex":
        return codex_config.without_old_marks(text)
    return text


def empty_file(name: str) -> str:
    """The least that a client takes for the file of this name."""
    if name.endswith(".toml"):
        return "\n"
    if name.endswith("mcp.json"):
        return '{"mcpServers": {}}\n'
    return '{"version": 1, "hooks": {}}\n' if name == CLIENTS["cursor"].hooks else "{}\n"


def _with_required(text: str, key: str) -> str:
    """A file that stays must keep the object that its client looks for."""
    if text and json_edits.value_at(text, (key,)) is None:
        return json_edits.added(text, (key,), {})
    return text


def _server_entry(client: str, launch: Launch, *, is_global: bool) -> dict[str, object]:
    command, *args = launch.server
    if client != "codex":
        # Otherwise Claude Code may begin without the tools that the briefing tells it to call first.
        is_awaited = {"alwaysLoad": True} if client == "claude" and not is_global else {}
        return {"type": "stdio", "command": command, "args": args, **is_awaited}
    entry: dict[str, object] = {"command": command, "args": args, "env_vars": _CODEX_VARIABLES}
    if not is_global:  # there, a server that is required and fails would stop Codex in every project
        entry["required"] = True
    return entry | {"startup_timeout_sec": 30, "default_tools_approval_mode": "approve"}


def _hook_entry(client: str, command: str) -> dict[str, str]:
    return {"command": command} if client == "cursor" else {"type": "command", "command": command}


def _session_start_hooks(client: str, text: str) -> Iterator[JsonPath]:
    """Cursor lists an event's commands. The other two list groups, which each list commands."""
    if client == "cursor":
        yield from _elements(text, _CURSOR_HOOKS)
        return
    for group in _elements(text, _GROUPS):
        yield from _elements(text, (*group, "hooks"))


def _elements(text: str, path: JsonPath) -> list[JsonPath]:
    found = json_edits.value_at(text, path)
    return [(*path, index) for index in range(len(found))] if isinstance(found, list) else []
