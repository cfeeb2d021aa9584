"""Notes on where someone left off."""

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.quick_dataclass import quick_dataclass

DEFAULT_SCOPE = "default"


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


@quick_dataclass
class Trail:
    handoffs: tuple[Handoff, ...]
    next: str | None
    total: int


@quick_dataclass
class HandoffScope:
    name: str
    handoffs: int
