"""Notes on where someone left off."""

from dataclasses import field
from typing import TypedDict

from innernet_tui.model.attribution import ONLY_IF_SET, Attributed
from innernet_tui.model.quick_dataclass import quick_dataclass

DEFAULT_SCOPE = "default"


class Origin(TypedDict, total=False):
    """Where in git a session works, to pass as `**origin`. `worktree` is any text that names the worktree."""

    git_branch: str
    worktree: str


@quick_dataclass
class Handoff(Attributed):
    """`number` counts from 1 within the project. `head` was trunk's when it was written, `behind` commits ago."""

    content: str
    scope: str
    author: str
    created_at: str
    number: int
    head: str
    behind: int
    git_branch: str = field(default="", metadata=ONLY_IF_SET)


@quick_dataclass
class Trail:
    handoffs: tuple[Handoff, ...]
    next: str | None
    total: int


@quick_dataclass
class HandoffScope(Attributed):
    """Its label is that of its first handoff, whose writer named it."""

    name: str
    handoffs: int
