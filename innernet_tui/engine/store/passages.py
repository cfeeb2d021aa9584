"""The search index's own tables: how far it has read, and where each passage is."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import zstandard

from innernet_tui.engine.store.database import ID_BITS, IndexPart, Row, count, rows_among
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import StoreError
from innernet_tui.text.terms import Word

_COLUMNS = "id, slot, digest, title, line, start, stop, anchor, past"

Dated = tuple[str, str]  # an ISO date and a line


class IndexProgress(NamedTuple):
    """The last commit whose message, the last handoff, the trunk commit whose pages, and the last change to the
    guides that are in the index.
    """

    commits: int = 0
    handoffs: int = 0
    trunk: int = 0
    guides: int = 0


class PassageRow(NamedTuple):
    id: int
    slot: str
    digest: bytes
    title: str
    line: int
    start: int
    stop: int
    anchor: str
    past: int

    @property
    def part(self) -> IndexPart:
        return "past" if self.past else "present"


def id_range(tx: Tx) -> range:
    """Each project has its own stretch of document ids, so a search reads no other project's."""
    return range((tx.project - 1) << ID_BITS, tx.project << ID_BITS)


def progress(tx: Tx) -> IndexProgress:
    statement = "SELECT commits, handoffs, trunk, guides FROM search_progress WHERE project_id = ?"
    return IndexProgress(*tx.sql.one(statement, (tx.project,)) or ())


def total(tx: Tx) -> int:
    return count(tx.sql, "SELECT passages FROM search_progress WHERE project_id = ?", (tx.project,))


def save_progress(tx: Tx, progress: IndexProgress, passages: int) -> None:
    tx.sql.run(
        """INSERT INTO search_progress (project_id, commits, handoffs, trunk, guides, passages)
        VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (project_id) DO UPDATE SET
        commits = excluded.commits, handoffs = excluded.handoffs, trunk = excluded.trunk, guides = excluded.guides,
        passages = excluded.passages""",
        (tx.project, *progress, passages),
    )


def newest(tx: Tx) -> PassageRow | None:
    """The one with the highest id."""
    ids = id_range(tx)
    statement = f"SELECT {_COLUMNS} FROM passages WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT 1"
    row = tx.sql.one(statement, (ids.start, ids.stop))
    return PassageRow._make(row) if row else None


def in_slot(tx: Tx, slot: str) -> list[PassageRow]:
    statement = f"SELECT {_COLUMNS} FROM passages WHERE project_id = ? AND slot = ? ORDER BY id"
    return [PassageRow._make(row) for row in tx.sql.all(statement, (tx.project, slot))]


def find(tx: Tx, part: IndexPart, words: Sequence[Word], limit: int) -> list[int]:
    """The project's documents with every word, highest id first."""
    hidden = tx.overlay.hidden if part in ("present", "past") else set()
    stored = tx.sql.text_index.find(part, words, id_range(tx), limit + len(hidden))
    return (tx.overlay.find(part, words) + [id for id in stored if id not in hidden])[:limit]


def opening(tx: Tx, slot: str) -> list[PassageRow]:
    """The first two passages of a page, since the first is often only its title."""
    if slot in tx.overlay.pages:
        return [row for row in with_ids(tx, ids_in_slot(tx, slot, 2)) if not row.past]
    statement = f"SELECT {_COLUMNS} FROM passages WHERE project_id = ? AND slot = ? AND past = 0 ORDER BY start LIMIT 2"
    return [PassageRow._make(row) for row in tx.sql.all(statement, (tx.project, slot))]


def with_ids(tx: Tx, ids: Sequence[int]) -> list[PassageRow]:
    """In the order asked for."""
    rows = rows_among(tx.sql, f"SELECT {_COLUMNS} FROM passages WHERE id IN", (), ids)
    found = {row[0]: PassageRow._make(row) for row in rows if row[0] not in tx.overlay.hidden}
    found |= {id: PassageRow._make(tx.overlay.rows[id][:-1]) for id in ids if id in tx.overlay.rows}
    return [found[id] for id in ids if id in found]


def with_terms(tx: Tx, ids: Sequence[int]) -> list[tuple[PassageRow, bytes]]:
    """In no special order."""
    stored = _inflated(rows_among(tx.sql, f"SELECT {_COLUMNS}, terms FROM passages WHERE id IN", (), ids))
    return stored + [(PassageRow._make(row[:-1]), row[-1]) for row in map(tx.overlay.rows.get, ids) if row]


def ids_in_slot(tx: Tx, slot: str, limit: int) -> list[int]:
    if slot in tx.overlay.pages:
        return [id for id, row_slot, *_ in tx.overlay.rows.values() if row_slot == slot][:limit]
    statement = "SELECT id FROM passages WHERE project_id = ? AND slot = ? ORDER BY id LIMIT ?"
    return [id for (id,) in tx.sql.all(statement, (tx.project, slot, limit))]


def every(tx: Tx) -> list[tuple[PassageRow, bytes]]:
    return _inflated(tx.sql.all(f"SELECT {_COLUMNS}, terms FROM passages WHERE project_id = ?", (tx.project,)))


def add(tx: Tx, passages: Iterable[tuple[PassageRow, bytes]]) -> None:
    deflate = zstandard.ZstdCompressor(level=1).compress
    tx.sql.many(
        f"INSERT INTO passages (project_id, {_COLUMNS}, terms) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(tx.project, *placed, deflate(terms)) for placed, terms in passages],
    )


def move(tx: Tx, passages: Iterable[PassageRow]) -> None:
    tx.sql.many(
        "UPDATE passages SET line = ?, start = ?, stop = ?, anchor = ? WHERE id = ?",
        [(placed.line, placed.start, placed.stop, placed.anchor, placed.id) for placed in passages],
    )


def remove(tx: Tx, ids: Iterable[int]) -> None:
    tx.sql.many("DELETE FROM passages WHERE id = ?", [(id,) for id in ids])


def messages(tx: Tx, first: int, last: int) -> list[tuple[int, str, str | None, str | None]]:
    """Each commit's serial and message. A capture has its attachment and its details' JSON too."""
    rows = tx.sql.all(
        """SELECT serial, message, attachment, CASE WHEN attachment IS NOT NULL THEN details END FROM commits
        WHERE project_id = ? AND serial BETWEEN ? AND ? ORDER BY serial""",
        (tx.project, first, last),
    )
    return [
        (serial, message, attachment and attachment.hex(), details) for serial, message, attachment, details in rows
    ]


def _inflated(rows: Iterable[Row]) -> list[tuple[PassageRow, bytes]]:
    inflate = zstandard.ZstdDecompressor().decompress
    try:
        return [(PassageRow._make(row[:-1]), inflate(row[-1])) for row in rows]
    except zstandard.ZstdError:
        raise StoreError("The search index is damaged. `innernet-tui reindex` builds it anew.") from None


def kept_ledger(tx: Tx, lineage: int) -> tuple[int, list[Dated]]:
    """A trunk page's ledger lines as the index keeps them, after the commit up to which they were read."""
    statement = "SELECT upto, lines FROM ledger_lines WHERE project_id = ? AND lineage = ?"
    upto, lines = tx.sql.one(statement, (tx.project, lineage)) or (0, "[]")
    try:
        return upto, [(date, line) for date, line in json.loads(lines)]
    except (ValueError, TypeError):
        return 0, []  # damaged, but the log has them all


def keep_ledger(tx: Tx, lineage: int, lines: list[Dated]) -> None:
    tx.sql.run(
        """INSERT INTO ledger_lines VALUES (?, ?, ?, ?) ON CONFLICT (project_id, lineage) DO UPDATE SET
        upto = excluded.upto, lines = excluded.lines""",
        (tx.project, lineage, tx.trunk.head, json.dumps(lines)),
    )
