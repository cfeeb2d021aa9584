"""What each client's files must hold, as edits of their text. A fault in a file raises `ValueError`."""

import json
import re
import shlex
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from innernet_tui.repo.clients import json_edits
from innernet_tui.repo.clients.json_edits import JsonPath

SERVER_NAME = "innernet"

_SERVER = ("mcpServers", SERVER_NAME)
_BRIEF = re.compile(r"innernet[-_]tui\b.* agent brief\b")
# Without these, Claude Code asks before it starts the server and before each call, and refuses in `claude -p`.
_CLAUDE_APPROVALS = ((("enabledMcpjsonServers",), SERVER_NAME), (("permissions", "allow"), f"mcp__{SERVER_NAME}"))

_BEGIN, _END = "# innernet:begin", "# innernet:end"
_CODEX_BLOCK = re.compile(rf"(?ms)\n?^{_BEGIN}\n.*?^{_END}$\n?")
# Codex starts a server with almost none of the user's environment.
_CODEX_VARIABLES = [
    *(f"INNERNET_{name}" for name in ("API_KEY", "URL", "DB", "PROJECT")),
    *(f"XDG_{name}_HOME" for name in ("CONFIG", "DATA")),
]
_CODEX_SERVER = """\
[mcp_servers.innernet]
command = {command}
args = {args}
env_vars = {variables}
# Codex waits one second for a server that is not required, and then starts without its tools.
required = true
startup_timeout_sec = 30
# Every write is in the log and can be undone. `codex exec` cancels a call that needs approval.
default_tools_approval_mode = "approve"
"""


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


class Launch(NamedTuple):
    """How a client starts us: the program, and the options that name the memory."""

    program: tuple[str, ...]
    options: tuple[str, ...]

    @property
    def server(self) -> list[str]:
        return [*self.program, "mcp", *self.options]

    def hook(self, client: str) -> str:
        return shlex.join([*self.program, "agent", "brief", "--client", client, *self.options])


def launch_in(client: str, hooks: str) -> Launch | None:
    """What our hook starts, if the hooks file has one."""
    for _, command in _our_hooks(client, hooks):
        words = shlex.split(command)
        at = words.index("brief")
        options = words[at + 3 :] if words[at + 1 : at + 2] == ["--client"] else words[at + 1 :]
        return Launch(tuple(words[: at - 1]), tuple(options))
    return None


def with_hook(client: str, text: str, launch: Launch) -> str:
    if launch_in(client, text) != launch:
        text = without_hook(client, text)
        if client == "cursor":
            if json_edits.value_at(text, ("version",)) is None:
                text = json_edits.added(text, ("version",), 1)
            return json_edits.appended(text, ("hooks", "sessionStart"), {"command": launch.hook(client)})
        hook = {"type": "command", "command": launch.hook(client)}
        text = json_edits.appended(text, ("hooks", "SessionStart"), {"hooks": [hook]})
        for path, value in _CLAUDE_APPROVALS if client == "claude" else ():
            if value not in (json_edits.value_at(text, path) or ()):
                text = json_edits.appended(text, path, value)
    return text


def without_hook(client: str, text: str) -> str:
    ours = [path for path, _ in _our_hooks(client, text)]
    for path in reversed(ours):
        text = json_edits.removed(text, path)
    for list_path, value in _CLAUDE_APPROVALS if ours and client == "claude" else ():
        listed = json_edits.value_at(text, list_path)
        if isinstance(listed, list) and value in listed:
            text = json_edits.removed(text, (*list_path, listed.index(value)))
    return "" if ours and json_edits.parsed(text) == {"version": 1} else text


def has_server(client: str, text: str) -> bool:
    if client == "codex":
        servers = tomllib.loads(text).get("mcp_servers")
        return isinstance(servers, dict) and SERVER_NAME in servers
    return json_edits.value_at(text, _SERVER) is not None


def with_server(client: str, text: str, launch: Launch) -> str:
    """`text` has no server of our name."""
    command, *args = launch.server
    if client != "codex":
        return json_edits.added(text, _SERVER, _server_entry(launch))
    values = {"command": command, "args": args, "variables": _CODEX_VARIABLES}
    table = _CODEX_SERVER.format_map({name: json.dumps(value, ensure_ascii=False) for name, value in values.items()})
    text += "\n" * bool(text) + f"{_BEGIN}\n{table}{_END}\n"
    tomllib.loads(text)  # an inline `mcp_servers = {…}` can take no further table
    return text


def without_server(client: str, text: str, launch: Launch | None) -> str:
    """Only the server that was written for `launch` is taken out. One that the user wrote or changed stays."""
    if client == "codex":
        return _CODEX_BLOCK.sub(lambda block: "\n" if block.start() > 0 and block.end() < len(text) else "", text)
    if launch and json_edits.value_at(text, _SERVER) == _server_entry(launch):
        return json_edits.removed(text, _SERVER)
    return text


def _server_entry(launch: Launch) -> dict[str, object]:
    command, *args = launch.server
    return {"type": "stdio", "command": command, "args": args}


def _our_hooks(client: str, text: str) -> Iterator[tuple[JsonPath, str]]:
    """Cursor lists an event's commands. The other two list groups, which each list commands."""
    paths: list[JsonPath]
    if client == "cursor":
        paths = _elements(text, ("hooks", "sessionStart"))
    else:
        groups = _elements(text, ("hooks", "SessionStart"))
        paths = [path for group in groups for path in _elements(text, (*group, "hooks"))]
    for path in paths:
        command = json_edits.value_at(text, (*path, "command"))
        if isinstance(command, str) and _BRIEF.search(command):
            yield path, command


def _elements(text: str, path: JsonPath) -> list[JsonPath]:
    found = json_edits.value_at(text, path)
    return [(*path, index) for index in range(len(found))] if isinstance(found, list) else []
