"""Who writes, and what a commit does. Apart from the log's types, which a save has no need to load."""

from typing import Literal, NamedTuple

Trigger = Literal["genesis", "tui", "cli", "api", "mcp", "capture", "fold", "merge"]
Sender = Literal["", "agent", "contributor"]  # "" is a person
Action = Literal[
    "genesis",
    "save",
    "fork",
    "park",
    "revive",
    "resolve",
    "update",
    "merge",
    "undo",
    "capture",
    "fold",
    "protect",
    "redact",
]


class Actor(NamedTuple):
    """Who writes, and through which interface.

    A server fills in the last two. `user` is the owner of the key, where `author` may be "ana via claude-code", and
    `contributor` says that this is their role in the project.
    """

    author: str
    trigger: Trigger
    user: str = ""
    contributor: bool = False

    @property
    def is_agent(self) -> bool:
        """Whether protection holds this writer back: whoever comes through MCP, and a contributor by any way."""
        return bool(self.kind)

    @property
    def kind(self) -> Sender:
        return "contributor" if self.contributor else "agent" if self.trigger == "mcp" else ""
