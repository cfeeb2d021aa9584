"""Where the index disagrees with the log, as far as it says that it has read."""

from collections.abc import Iterable, Iterator

from innernet_tui.engine.indexing import documents, ledgers
from innernet_tui.engine.indexing.documents import Document
from innernet_tui.engine.store import guides, passages, vectors
from innernet_tui.engine.store.database import IndexPart
from innernet_tui.engine.store.passages import PassageRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View
from innernet_tui.text import ranking

_Held = list[tuple[PassageRow, bytes]]


def faults(tx: Tx) -> Iterator[str]:
    progress = passages.progress(tx)
    if progress.commits > tx.commits or progress.handoffs > tx.handoffs or progress.trunk > tx.trunk.head:
        yield "The search index is ahead of the log."
        return
    held = passages.every(tx)
    if len(held) != passages.total(tx):
        yield "The search index has lost or gained passages."
    yield from _pages(tx, held, progress)
    parts: dict[IndexPart, Iterable[Document]] = {
        "present": ((row.id, ranking.findable(terms)) for row, terms in held if not row.past),
        "past": ((row.id, ranking.findable(terms)) for row, terms in held if row.past),
        "handoffs": documents.handoffs(tx, 0, progress.handoffs),
        "commits": documents.commits(tx, 0, progress.commits),
        "threads": documents.threads(tx) if progress.commits else (),
    }
    for part, expected in parts.items():
        if not _finds(tx, part, expected):
            what = {"present": "pages", "past": "ledger lines"}.get(part, part)
            yield f"The search index does not have the words of the {what}."
    sizes = {row.id: terms.count(b"\n") * vectors.DIMENSIONS for row, terms in held}
    if any(len(data) != sizes.get(id) for id, data in vectors.every(tx)):
        yield "The search index has a vector that fits no passage."


def _pages(tx: Tx, held: _Held, read_to: passages.IndexProgress) -> Iterator[str]:
    trunk = View(tx, tx.trunk)
    behind = View(tx, tx.trunk, read_to.trunk).slots_apart_from(trunk) | guides.slots_changed(tx, read_to.guides)
    by_slot: dict[str, _Held] = {}
    for row, terms in held:
        by_slot.setdefault(row.slot, []).append((row._replace(id=0), terms))
    for state in (*trunk.listed(), *guides.every(tx)):
        expected = [(passage.row, passage.terms()) for passage in documents.cut(tx, state)]
        found = by_slot.pop(state.slot, [])
        matches = _will_match(found, expected) if state.slot in behind else sorted(found) == sorted(expected)
        if not matches or not _has_its_ledger(tx, state):
            yield f"The search index does not match {state.name!r}."
    yield from (f"The search index has {slot[2:]!r}, which is no page." for slot in sorted(by_slot.keys() - behind))


def _will_match(found: _Held, expected: _Held) -> bool:
    """Of a page that has changed since, the next search keeps the passages whose text is the same."""
    kept = {row.digest: (row.title, row.past, terms) for row, terms in expected}
    return all(kept.get(one.digest) in (None, (one.title, one.past, terms)) for one, terms in found)


def _has_its_ledger(tx: Tx, state: State) -> bool:
    upto, lines = passages.kept_ledger(tx, state.lineage)
    logged = ledgers.with_newer(View(tx, tx.trunk, upto), state.lineage, 0, [])
    return upto <= tx.trunk.head and set(lines) == set(logged)


def _finds(tx: Tx, part: IndexPart, documents: Iterable[Document]) -> bool:
    """Whether each term leads to just the documents that have it."""
    holders: dict[str, list[int]] = {}
    for id, terms in documents:
        for term in {"", *terms.split(" ")}:
            holders.setdefault(term, []).append(id)
    postings = tx.sql.text_index.postings(part, passages.id_range(tx))
    return all(sorted(ids) == sorted(holders.pop(term, ())) for term, ids in postings) and not holders
