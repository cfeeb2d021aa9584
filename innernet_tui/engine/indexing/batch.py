"""As much change to the index as one short write can take."""

from collections.abc import Iterator

from innernet_tui.engine.indexing.documents import CutPassage, Document
from innernet_tui.engine.store import ledger_lines, passages, vectors
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.passages import PassageRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.text import ranking

# Work is counted in characters of text, and a row costs as much as some.
_ROOM = 2_000_000
_PASSAGE_ROW = 500
_MOVED_ROW = 100
_DOCUMENT_ROW = 100


class IndexBatch:
    """`progress` is how far the index will have read, and `slots` has the pages that the batch relies on."""

    def __init__(self, tx: Tx) -> None:
        self.room = _ROOM
        self.progress = passages.progress(tx)
        self.slots: set[str] = set()
        self.ledgers: dict[int, list[ledger_lines.Dated]] = {}
        self._tx = tx
        self._first_id = (newest.id if (newest := passages.newest(tx)) else passages.id_range(tx).start) + 1
        self._fresh: list[tuple[PassageRow, bytes]] = []
        self._moved: list[PassageRow] = []
        self._gone: list[int] = []
        self._added: dict[IndexPart, list[Document]] = {}
        self._removed: dict[IndexPart, list[Document]] = {}

    def take(self, part: IndexPart, documents: Iterator[Document]) -> int:
        """Returns how many there was room for."""
        taken = self._added.setdefault(part, [])
        while self.room > 0 and (document := next(documents, None)):
            taken.append(document)
            self.room -= len(document[1]) + _DOCUMENT_ROW
        return len(taken)

    def add(self, passage: CutPassage) -> None:
        row, terms = passage.row._replace(id=self._first_id + len(self._fresh)), passage.terms()
        self._fresh.append((row, terms))
        self._added.setdefault(row.part, []).append((row.id, ranking.findable(terms)))
        self.room -= len(terms) + _PASSAGE_ROW

    def move(self, row: PassageRow) -> None:
        self._moved.append(row)
        self.room -= _MOVED_ROW

    def remove(self, row: PassageRow) -> None:
        ((_, terms),) = passages.with_terms(self._tx, [row.id])
        self._gone.append(row.id)
        self._removed.setdefault(row.part, []).append((row.id, ranking.findable(terms)))
        self.room -= len(terms) + _PASSAGE_ROW

    def write(self, tx: Tx) -> None:
        for part, documents in self._removed.items():
            tx.sql.text_index.remove(part, documents)
        for part, documents in self._added.items():
            tx.sql.text_index.add(part, documents)
        passages.remove(tx, self._gone)
        vectors.remove(tx, self._gone)
        passages.move(tx, self._moved)
        passages.add(tx, self._fresh)
        for lineage, lines in self.ledgers.items():
            ledger_lines.keep(tx, lineage, lines)
        passages.save_progress(tx, self.progress, passages.total(tx) + len(self._fresh) - len(self._gone))
