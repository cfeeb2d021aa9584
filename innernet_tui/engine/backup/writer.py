"""A memory as a stream of JSON lines, compressed with zstd. `docs/storage.md` describes the format."""

from collections.abc import Iterator
from contextlib import contextmanager

import zstandard

from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, handoffs, journal
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, to_json
from innernet_tui.engine.store.side_tables import every_side_table
from innernet_tui.errors import Moved

FORMAT = "innernet-backup"
FORMAT_VERSION = 3
# Released backups call a commit's shifts "pins".
COMMIT_FIELDS = tuple("pins" if field == "shifts" else field for field in Record._fields)


def backup(scope: Scope) -> Iterator[bytes]:
    with scope.reading() as tx:
        return _compressed(_Snapshot(scope, tx).lines())


class _Snapshot:
    """A project as of one transaction, read later in many short ones.

    The log and the handoffs only grow, so their counts are enough to fix the moment. Side tables change in place, so
    their rows are read at once. No transaction stays open across a `yield`: the reader may be slow, and on another
    worker thread.
    """

    def __init__(self, scope: Scope, tx: Tx) -> None:
        self._scope = scope
        self._project, self._commits, self._handoffs = tx.project, tx.commits, tx.handoffs
        self._rows = [(table, *found) for table in every_side_table().values() for found in table.rows_with_hashes(tx)]
        self._written: set[str] = set()

    def lines(self) -> Iterator[object]:
        counts = {"commits": self._commits, "handoffs": self._handoffs, "rows": len(self._rows)}
        yield {"format": FORMAT, "version": FORMAT_VERSION, "slug": self._scope.slug, **counts}
        for first, last in journal.batches(self._commits):
            with self._reading() as tx:
                records = journal.records(tx, first, last)
            for hash, record in records:
                for version, slot in record.versions().items():
                    yield from self._text_once(version, slot)
                yield {"commit": dict(zip(COMMIT_FIELDS, record, strict=True)), "hash": hash}
        for first, last in journal.batches(self._handoffs, 50):
            with self._reading() as tx:
                found = handoffs.between(tx, first, last)
            yield from ({"handoff": kept.record._asdict(), "hash": kept.hash} for kept in found)
        for table, row, hash in self._rows:
            for version in table.versions_in(row):
                yield from self._text_once(version, "")
            yield {"table": table.name, "row": row._asdict(), "hash": hash}

    def _text_once(self, version: str, slot: str) -> Iterator[object]:
        if version not in self._written:
            self._written.add(version)
            with self._reading() as tx:
                text = contents.read(tx, version)
            yield {"text": text, "slot": slot}

    @contextmanager
    def _reading(self) -> Iterator[Tx]:
        with self._scope.reading() as tx:
            if tx.project != self._project:
                raise Moved("The project was redacted or replaced during the backup. Back it up again.")
            yield tx


def _compressed(lines: Iterator[object]) -> Iterator[bytes]:
    # A long window lets each version of a page be stored as its difference from the last.
    parameters = zstandard.ZstdCompressionParameters.from_level(3, window_log=26, enable_ldm=True, write_checksum=True)
    stream = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    for line in lines:
        if chunk := stream.compress(to_json(line).encode() + b"\n"):
            yield chunk
    yield stream.flush()
