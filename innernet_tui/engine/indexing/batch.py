"""As much change to the index as one short write can take."""

from collections.abc import Iterator

from innernet_tui.engine.indexing.entries import Cut, Document
from innernet_tui.engine.store import ledger_lines, passages, vectors
from innernet_tui.engine.store.database import Shelf
from innernet_tui.engine.store.passages import Placed
from innernet_tui.engine.store.projects import Tx
from innernet_tui.text import ranking

# Work is counted in characters of text, and a row costs as much as some.
_ROOM = 1_000_000
_PASSAGE_ROW = 500
_MOVED_ROW = 100
_DOCUMENT_ROW = 100


class Batch:
    """`progress` is how far the index will have read, and `slots` has the pages that the batch relies on."""

    def __init__(self, tx: Tx) -> None:
        self.room = _ROOM
        self.progress = passages.progress(tx)
        self.slots: set[str] = set()
        self.ledgers: dict[int, list[ledger_lines.Dated]] = {}
        self._tx = tx
        self._first_id = (newest.id if (newest := passages.newest(tx)) else passages.id_range(tx).start) + 1
        self._fresh: list[tuple[Placed, bytes]] = []
        self._moved: list[Placed] = []
        self._gone: list[int] = []
        self._added: dict[Shelf, list[Document]] = {}
        self._removed: dict[Shelf, list[Document]] = {}

    def take(self, shelf: Shelf, documents: Iterator[Document]) -> int:
        """Returns how many there was room for."""
        taken = self._added.setdefault(shelf, [])
        while self.room > 0 and (document := next(documents, None)):
            taken.append(document)
            self.room -= len(document[1]) + _DOCUMENT_ROW
        return len(taken)

    def add(self, passage: Cut) -> None:
        placed, terms = passage.placed._replace(id=self._first_id + len(self._fresh)), passage.terms()
        self._fresh.append((placed, terms))
        self._added.setdefault(placed.shelf, []).append((placed.id, ranking.findable(terms)))
        self.room -= len(terms) + _PASSAGE_ROW

    def move(self, placed: Placed) -> None:
        self._moved.append(placed)
        self.room -= _MOVED_ROW

    def remove(self, placed: Placed) -> None:
        ((_, terms),) = passages.with_terms(self._tx, [placed.id])
        self._gone.append(placed.id)
        self._removed.setdefault(placed.shelf, []).append((placed.id, ranking.findable(terms)))
        self.room -= len(terms) + _PASSAGE_ROW

    def write(self, tx: Tx) -> None:
        for shelf, documents in self._removed.items():
            tx.sql.text_index.remove(shelf, documents)
        for shelf, documents in self._added.items():
            tx.sql.text_index.add(shelf, documents)
        passages.remove(tx, self._gone)
        vectors.remove(tx, self._gone)
        passages.move(tx, self._moved)
        passages.add(tx, self._fresh)
        for lineage, lines in self.ledgers.items():
            ledger_lines.keep(tx, lineage, lines)
        passages.save_progress(tx, self.progress, passages.total(tx) + len(self._fresh) - len(self._gone))
