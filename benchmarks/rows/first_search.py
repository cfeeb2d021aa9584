"""An import and the first search after it, which builds the index, beside FTS5 alone on the same text."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench, Result, handbook, timed
from innernet_tui.engine import open_engine
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.actors import Actor
from innernet_tui.text import terms


def first_search(bench: Bench) -> Iterator[Result]:
    folder = Path(handbook())

    def ours() -> None:
        terms._TERMS_OF_CHUNKS.clear()  # a first search has met no word yet
        terms.terms_of.cache_clear()
        with closing(open_engine(bench.folder() / "memory.db", Actor("benchmark", "cli"))) as backend:
            import_folder(backend, folder, project="handbook")
            backend.memory("handbook").search("the")

    def theirs() -> None:
        with closing(sqlite3.connect(bench.folder() / "fts.db")) as index, index:
            index.execute("CREATE VIRTUAL TABLE pages USING fts5 (name, text, tokenize = 'porter unicode61')")
            pages = ((path.name, path.read_text("utf-8", "replace")) for path in folder.rglob("*.md"))
            index.executemany("INSERT INTO pages VALUES (?, ?)", pages)

    times = bench.medians(lambda _: timed(ours), lambda _: timed(theirs), runs=5)
    yield Result("import and the first search, real", "SQLite FTS5 indexing the same text", times[0], times[1], 10, 5)
