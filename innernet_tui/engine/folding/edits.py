"""The edits that a fold may propose. Only `EditApplier` applies them."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from innernet_tui.engine.folding.dated_lists import DatedItem, ListSection
from innernet_tui.engine.folding.statements import Statement


class SetFact(NamedTuple):
    """`then` follows only if the statement is the newest word on its topic."""

    statement: Statement
    then: "tuple[Proposed, ...]" = ()


class RevertFact(NamedTuple):
    """Put back what stood before the statement, if the statement still stands. `then` follows if it does."""

    statement: Statement
    then: "tuple[Proposed, ...]" = ()


class SwapValue(NamedTuple):
    """For "switch from A to B", which names no topic: it is the one fact whose value is A."""

    was: str
    now: str


class AddItem(NamedTuple):
    section: ListSection
    item: DatedItem

    @property
    def page(self) -> str:
        return self.section.page


class RemoveItems(NamedTuple):
    """Take items off a page. If they are superseded by something, that is `now`, and the ledger says so."""

    page: str
    matches: Callable[[DatedItem], bool]
    now: str = ""


class Rewrite(NamedTuple):
    """Replace the one `old` in a page's body by `new` or, with no `old`, add `new` to the body."""

    page: str
    old: str
    new: str
    topic: str = ""


Proposed: TypeAlias = SetFact | RevertFact | SwapValue | AddItem | RemoveItems | Rewrite
