"""What the index lacks, batch by batch, while others write to the project and perhaps to the index."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from innernet_tui.engine.indexing import documents, ledgers
from innernet_tui.engine.indexing.documents import CutPassage, Document
from innernet_tui.engine.store import guides, passages, vectors
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.passages import IndexProgress, PassageRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of
from innernet_tui.engine.store.views import View
from innernet_tui.text import ranking

# Work is counted in characters of text, and a row costs as much as some.
_ROOM = 2_000_000
_PASSAGE_ROW = 500
_MOVED_ROW = 100
_DOCUMENT_ROW = 100

_READ_PER_INDEXED = 50  # looking for a ledger in an old version is this much quicker than indexing it


class IndexBatch:
    """`progress` is how far the index will have read, and `slots` has the pages that the batch relies on."""

    def __init__(self, tx: Tx) -> None:
        self.room = _ROOM
        self.progress = passages.progress(tx)
        self.slots: set[str] = set()
        self.ledgers: dict[int, list[passages.Dated]] = {}
        self._tx = tx
        self._first_id = (newest.id if (newest := passages.newest(tx)) else passages.id_range(tx).start) + 1
        self._fresh: list[tuple[PassageRow, bytes]] = []
        self._moved: list[PassageRow] = []
        self._gone: list[int] = []
        self._added: dict[IndexPart, list[Document]] = {}
        self._removed: dict[IndexPart, list[Document]] = {}

    def take(self, part: IndexPart, waiting: Iterator[Document]) -> int:
        """Returns how many there was room for."""
        taken = self._added.setdefault(part, [])
        while self.room > 0 and (document := next(waiting, None)):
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
        if not passages.progress(tx).commits:  # under the lock, since from now on each comment indexes itself
            tx.sql.text_index.add("threads", list(documents.threads(tx)))
        for part, removed in self._removed.items():
            tx.sql.text_index.remove(part, removed)
        for part, added in self._added.items():
            tx.sql.text_index.add(part, added)
        passages.remove(tx, self._gone)
        vectors.remove(tx, self._gone)
        passages.move(tx, self._moved)
        passages.add(tx, self._fresh)
        for lineage, lines in self.ledgers.items():
            passages.keep_ledger(tx, lineage, lines)
        passages.save_progress(tx, self.progress, passages.total(tx) + len(self._fresh) - len(self._gone))


class _Gone(NamedTuple):
    row: PassageRow


_Step = CutPassage | PassageRow | _Gone  # a passage that is new, that has moved, or that is no longer on its page


class CatchUp:
    """`setbacks` counts the batches in a row that others' saves kept from being the last, or from being written."""

    def __init__(self, tx: Tx) -> None:
        self.setbacks = 0
        self._start(tx)
        self._follow(tx)
        self._to_do = self._left(tx)

    def progress(self, tx: Tx) -> tuple[int, int]:
        """How many pages and commits are done, and how many there are to do in all."""
        left = self._left(tx)
        self._to_do = max(self._to_do, left, 1)
        return self._to_do - left, self._to_do

    def _left(self, tx: Tx) -> int:
        return len(self._waiting) + bool(self._steps) + tx.commits - passages.progress(tx).commits

    def _start(self, tx: Tx) -> None:
        self._stamp = _stamp(tx)
        *_, self._head, self._guides = passages.progress(tx)
        self._waiting: list[str] = []
        self._slot = ""
        self._steps: deque[_Step] = deque()  # what is left to do for the page in `_slot`

    def prepare(self, tx: Tx) -> IndexBatch:
        if _stamp(tx) != self._stamp:
            self._start(tx)
        self._follow(tx)
        batch = IndexBatch(tx)
        commits, handoffs, *pages_read = batch.progress
        commits += batch.take("commits", documents.commits(tx, commits, tx.commits))
        handoffs += batch.take("handoffs", documents.handoffs(tx, handoffs, tx.handoffs))
        while batch.room > 0 and (self._steps or self._waiting):
            if not self._steps:
                self._slot = self._waiting.pop()
                self._steps.extend(_steps(tx, self._slot, batch))
            batch.slots.add(self._slot)
            while batch.room > 0 and self._steps:
                _take(self._steps.popleft(), batch)
        if not (self._steps or self._waiting):
            pages_read = [self._head, self._guides]
        batch.progress = IndexProgress(commits, handoffs, *pages_read)
        return batch

    def write(self, tx: Tx, batch: IndexBatch) -> None:
        """Unless another search has written to the index meanwhile, or one of the batch's pages has changed."""
        if _stamp(tx) != self._stamp:
            self._start(tx)
        elif self._follow(tx) & batch.slots:
            self._wait_for(batch.slots)
            self.setbacks += 1
        else:
            batch.write(tx)
            self._stamp = _stamp(tx)
            self.setbacks = self.setbacks + 1 if batch.room > 0 else 0

    def _follow(self, tx: Tx) -> set[str]:
        """Take note of the pages and guides that changed since the last look."""
        changed = guides.slots_changed(tx, self._guides)
        if self._head != tx.trunk.head:
            changed |= View(tx, tx.trunk, self._head).slots_apart_from(View(tx, tx.trunk))
        self._head, self._guides = tx.trunk.head, guides.last_number(tx)
        if changed:
            self._wait_for(changed)
        return changed

    def _wait_for(self, slots: set[str]) -> None:
        self._waiting = sorted(slots.union(self._waiting), reverse=True)
        if self._slot in slots:
            self._steps.clear()


def _stamp(tx: Tx) -> object:
    """It changes with any write to the index, but for a move, which comes out the same whoever makes it."""
    return tx.project, passages.progress(tx), passages.total(tx), passages.newest(tx)


def _steps(tx: Tx, slot: str, batch: IndexBatch) -> Iterator[_Step]:
    """Passages whose text is unchanged keep their terms, so a small edit to a long page is cheap."""
    trunk = View(tx, tx.trunk)
    unused: dict[bytes, list[PassageRow]] = {}
    for old in reversed(passages.in_slot(tx, slot)):
        unused.setdefault(old.digest, []).append(old)
    state, length = guides.with_trunk(tx, [slot]).get(slot), 0
    for passage in documents.cut(tx, state) if state else ():
        length += len(passage.body)
        if not unused.get(passage.row.digest):
            yield passage
        elif (old := unused[passage.row.digest].pop())[1:] != passage.row[1:]:
            yield passage.row._replace(id=old.id)
    yield from (_Gone(old) for left in unused.values() for old in left)
    has_a_ledger = kind_of(slot) == "dimension" and not guides.is_guide(slot)
    if state and has_a_ledger and (read := ledgers.unread(trunk, state.lineage, length)):
        batch.ledgers[state.lineage] = ledgers.current(trunk, state.lineage)
        batch.room -= read // _READ_PER_INDEXED


def _take(step: _Step, batch: IndexBatch) -> None:
    match step:
        case CutPassage():
            batch.add(step)
        case PassageRow():
            batch.move(step)
        case _Gone(row):
            batch.remove(row)
