"""The text index on SQLite's FTS5. Terms arrive ready, so its tokenizer only splits them at spaces."""

import json
from collections.abc import Iterable, Sequence

from innernet_tui.engine.store.database import IndexPart, Sql
from innernet_tui.text.terms import Word

_SHELF = """CREATE VIRTUAL TABLE text_{}
    USING fts5 (terms, content = '', detail = none, tokenize = "ascii tokenchars '+#_='")"""
TEXT_SCHEMA = {
    1: [_SHELF.format(part) for part in ("present", "past", "handoffs", "commits")],
    3: [_SHELF.format("threads")],
}


class SqliteTextIndex:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, part: IndexPart, documents: Iterable[tuple[int, str]]) -> None:
        self._sql.many(f"INSERT INTO text_{part} (rowid, terms) VALUES (?, ?)", documents)

    def remove(self, part: IndexPart, documents: Iterable[tuple[int, str]]) -> None:
        statement = f"INSERT INTO text_{part} (text_{part}, rowid, terms) VALUES ('delete', ?, ?)"
        self._sql.many(statement, sorted(documents))  # FTS5 flushes whenever ids go backwards

    def find(self, part: IndexPart, words: Sequence[Word], ids: range, limit: int) -> list[int]:
        ((listed,),) = self._sql.all(  # as one value, since each row costs more than finding it did
            f"""SELECT group_concat(rowid) FROM (
            SELECT rowid FROM text_{part}(?) WHERE rowid >= ? AND rowid < ? ORDER BY rowid DESC LIMIT ?)""",
            (" AND ".join(map(_expression, words)), ids.start, ids.stop, limit),
        )
        return sorted(json.loads(f"[{listed}]"), reverse=True) if listed else []

    def terms_held(self, part: IndexPart, terms: Sequence[str], ids: range) -> list[str]:
        rows = self._sql.all(
            f"""SELECT value FROM json_each(?) WHERE EXISTS (
            SELECT 1 FROM text_{part}('"' || value || '"') WHERE rowid >= ? AND rowid < ?)""",
            (json.dumps(terms), ids.start, ids.stop),
        )
        return [term for (term,) in rows]

    def postings(self, part: IndexPart, ids: range) -> Iterable[tuple[str, list[int]]]:
        """The terms are listed by one part of FTS5's files and looked up by another, and either may be damaged."""
        self._sql.run(
            f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms_{part} USING fts5vocab (main, text_{part}, instance)"
        )
        statement = f"SELECT DISTINCT term FROM temp.terms_{part} WHERE doc >= ? AND doc < ?"
        for (term,) in self._sql.all(statement, (ids.start, ids.stop)):
            yield term, self.find(part, [Word(term)], ids, len(ids))
        rows = self._sql.all(f"SELECT rowid FROM text_{part} WHERE rowid >= ? AND rowid < ?", (ids.start, ids.stop))
        yield "", [id for (id,) in rows]


def _expression(word: Word) -> str:
    """A term holds no quote, so quoting it is enough to keep it from being syntax."""
    if not word.prefix:
        return f'"{word.exact}"'
    return f'"{word.prefix}"*' if word.exact.startswith(word.prefix) else f'("{word.exact}" OR "{word.prefix}"*)'
