"""Who writes, and what a commit does. Apart from the log's types, which a save has no need to load."""

from typing import Literal, NamedTuple

Trigger = Literal["genesis", "tui", "cli", "api", "mcp", "capture", "fold", "merge"]
Action = Literal["genesis", "save", "fork", "park", "revive", "resolve", "merge", "undo", "capture", "fold"]


class Actor(NamedTuple):
    """Who writes, and through which interface."""

    author: str
    trigger: Trigger
