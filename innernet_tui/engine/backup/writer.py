"""A memory as a stream of JSON lines, compressed with zstd. `docs/storage.md` describes the format."""

from collections.abc import Iterator

import zstandard

from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import contents, journal
from innernet_tui.engine.store import handoffs as notes
from innernet_tui.engine.store.records import to_json

FORMAT = "innernet-backup"
FORMAT_VERSION = 1


def backup(scope: Scope) -> Iterator[bytes]:
    # Nothing in the log ever changes, so everything up to these two counts is one consistent moment.
    with scope.reading() as tx:
        return _compressed(_lines(scope, tx.commits, tx.handoffs))


def _lines(scope: Scope, commits: int, handoffs: int) -> Iterator[object]:
    """No transaction stays open across a `yield`: the reader may be slow, and on another thread."""
    yield {"format": FORMAT, "version": FORMAT_VERSION, "slug": scope.slug, "commits": commits, "handoffs": handoffs}
    written: set[str] = set()
    for first, last in journal.batches(commits):
        with scope.reading() as tx:
            records = journal.records(tx, first, last)
        for hash, record in records:
            for version, slot in record.versions().items():
                if version not in written:
                    written.add(version)
                    with scope.reading() as tx:
                        text = contents.read(tx, version)
                    yield {"text": text, "slot": slot}
            yield {"commit": record._asdict(), "hash": hash}
    for first, last in journal.batches(handoffs, 50):
        with scope.reading() as tx:
            found = notes.between(tx, first, last)
        yield from ({"handoff": kept.record._asdict(), "hash": kept.hash} for kept in found)


def _compressed(lines: Iterator[object]) -> Iterator[bytes]:
    # A long window lets each version of a page be stored as its difference from the last.
    parameters = zstandard.ZstdCompressionParameters.from_level(3, window_log=26, enable_ldm=True, write_checksum=True)
    stream = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    for line in lines:
        if chunk := stream.compress(to_json(line).encode() + b"\n"):
            yield chunk
    yield stream.flush()
