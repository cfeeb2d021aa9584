"""Errors as an agent gets them: of limited size, and naming tools in place of commands."""

import logging
import re
from typing import Any

from innernet_tui.agent.size_limits import SHORT_TEXT, bounded_proposal, page_text
from innernet_tui.errors import InnernetError, StaleWrite
from innernet_tui.json_values import to_json
from innernet_tui.model.pages import ABSENT, Stale
from innernet_tui.text.refs import ref_to
from innernet_tui.text.tokens import clip

_MOST_PAGES = 20
_LONGEST_MESSAGE = 2000
# The engine's messages name commands. An agent is told the tool that does the same.
_TOOLS = {
    "projects": "innernet_list_projects",
    "import": "innernet_save_context and a `name`",
    "pages": "innernet_load_project",
    "log": "innernet_log",
    "captures": "innernet_capture_list",
    "fold": "innernet_fold",
    "branch list": "innernet_branch_list",
    "branch diff": "innernet_branch_diff",
    "branch update": "innernet_branch_update",
    "comment list": "innernet_branch_diff",
    "handoff read": "innernet_handoff_read",
    "handoff write": "innernet_handoff_write",
}
_COMMAND = re.compile(rf"`innernet-tui ({'|'.join(_TOOLS)})\b[^`]*`")
# Advice in the engine's messages that names no command, and how it reads for an agent.
_STEPS = {
    "read. Look at innernet_branch_diff again.": "read. Read it again with innernet_branch_compare.",
    "Revive it first.": "Revive it first: innernet_branch_park with `park` false.",
    "Fork a new one.": "Fork a new one with innernet_branch_new.",
}


class Unexpected(InnernetError):
    code = "internal"


def explained(error: Exception) -> InnernetError:
    """Turn a crash into a message. Its traceback goes to standard error, which clients keep as the server's log."""
    if isinstance(error, InnernetError):
        return error
    logging.getLogger("innernet").error("A tool failed.", exc_info=error)
    cause = clip(" ".join(f"{type(error).__name__}: {error}".split()), SHORT_TEXT)
    return Unexpected(
        f"innernet-tui failed ({cause}). Look at innernet_log before you repeat a write, and tell the user: "
        "`innernet-tui verify` checks the store, and this MCP server's log has the details."
    )


def error_reply(error: InnernetError, room: int) -> dict[str, Any]:
    message = _COMMAND.sub(lambda command: _TOOLS[command[1]], clip(str(error), _LONGEST_MESSAGE))
    for step, for_agents in _STEPS.items():
        message = message.replace(step, for_agents)
    if not isinstance(error, StaleWrite):
        return {"error": {"code": error.code, "message": message}}
    shown = error.pages[:_MOST_PAGES]
    pages = [_stale(page, room * 2 // 3 // len(shown)) for page in shown]
    if any(page["current"] and page["current"]["next"] for page in pages):
        message += " Where `current.next` is set, pass it to innernet_get_dimension as `cursor` for the rest."
    versions = {
        ref_to(stale.kind, stale.name) if stale.kind == "node" else stale.name: version
        for stale, page in zip(shown, pages, strict=True)
        if (version := page["current"]["version"] if page["current"] else ABSENT)
    }
    return {"error": {"code": error.code, "message": message, "versions": versions, "pages": pages}}


def _stale(stale: Stale, room: int) -> dict[str, Any]:
    current = page_text(stale.current, room=room) if stale.current else None
    proposal = bounded_proposal(stale.proposal, room // 2)
    return {"name": stale.name, "kind": stale.kind, "current": to_json(current), "proposal": to_json(proposal)}
