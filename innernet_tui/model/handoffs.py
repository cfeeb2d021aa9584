"""Notes on where someone left off."""

from dataclasses import dataclass

from innernet_tui.model.attribution import Attributed

DEFAULT_SCOPE = "default"


@dataclass(frozen=True, slots=True)
class Handoff(Attributed):
    """`number` counts from 1 within the project. `head` was trunk's when it was written, `behind` commits ago."""

    content: str
    scope: str
    author: str
    created_at: str
    number: int
    head: str
    behind: int


@dataclass(frozen=True, slots=True)
class Trail:
    handoffs: tuple[Handoff, ...]
    next: str | None
    total: int


@dataclass(frozen=True, slots=True)
class HandoffScope:
    name: str
    handoffs: int
