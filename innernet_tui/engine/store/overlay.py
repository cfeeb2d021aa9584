"""The search index holds trunk. To search a branch, the pages that differ there are laid over it, in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from innernet_tui.engine.store.database import IndexPart, Row
from innernet_tui.engine.store.records import State

if TYPE_CHECKING:  # every command loads this file, and few need the patterns of words
    from innernet_tui.text.terms import Word


@dataclass
class Overlay:
    """`hidden` are the ids of trunk's passages of the `pages`, and `rows` and `documents` stand in for them.

    A page that the branch lacks is None.
    """

    branch: str | None = None
    pages: dict[str, State | None] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    rows: dict[int, Row] = field(default_factory=dict)
    documents: dict[IndexPart, dict[int, str]] = field(default_factory=dict)

    def find(self, part: IndexPart, words: "Sequence[Word]") -> list[int]:
        """As the text index does. A document's terms have a space on both sides."""
        found = list(reversed(self.documents.get(part, {}).items()))
        for exact, prefix in words:
            found = [(id, terms) for id, terms in found if f" {exact} " in terms or (prefix and f" {prefix}" in terms)]
        return [id for id, _ in found]
