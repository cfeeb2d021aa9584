"""Notes on where someone left off."""

from innernet_tui.model.value import value

DEFAULT_SCOPE = "default"


@value
class Handoff:
    """`number` counts from 1 within the project. `head` was trunk's when it was written, `behind` commits ago."""

    content: str
    scope: str
    author: str
    created_at: str
    number: int
    head: str
    behind: int


@value
class Trail:
    handoffs: tuple[Handoff, ...]
    next: str | None
    total: int


@value
class Scope:
    name: str
    handoffs: int
