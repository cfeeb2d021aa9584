"""Search results."""

from typing import Literal

from innernet_tui.model.attribution import Attributed
from innernet_tui.model.quick_dataclass import quick_dataclass

HitKind = Literal["dimension", "node", "commit", "handoff", "thread"]


@quick_dataclass
class Hit(Attributed):
    """`name` is a page's name, a node's id, a commit's hash, a handoff's number or a thread's id.

    `title` is the section's heading, the commit's subject, the handoff's scope or the thread's page. `line` counts
    from 0 and is where the match is in the page. `marks` are the matched `(start, end)` character ranges of `snippet`.
    `past` marks a ledger line, and `branch` a thread, or a commit that was not made on trunk. `capture` is the number
    of a commit that is a capture.
    """

    kind: HitKind
    name: str
    title: str
    line: int
    snippet: str
    marks: tuple[tuple[int, int], ...]
    past: bool = False
    branch: str | None = None
    capture: int | None = None


@quick_dataclass
class Hits:
    """`loose` says that nothing has every word of the query, so these are the best matches for some of them."""

    hits: tuple[Hit, ...]
    next: str | None
    loose: bool = False
