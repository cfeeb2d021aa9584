"""The text index on PostgreSQL: a row for each term of each document. A tsvector would cap a document's size."""

from collections.abc import Iterable, Sequence

from innernet_tui.engine.store.database import ID_BITS, IndexPart, Sql
from innernet_tui.text.terms import Word

# `block` is the part of an id that names its project, so that a prefix search reads no other project's rows.
TEXT_SCHEMA = (
    """CREATE TABLE postings (
        shelf TEXT COLLATE "C" NOT NULL, id BIGINT NOT NULL, term TEXT COLLATE "C" NOT NULL, block BIGINT NOT NULL,
        PRIMARY KEY (shelf, id, term)
    )""",
    "CREATE INDEX postings_by_term ON postings (shelf, block, term, id)",
)
_PAST_EVERY_LETTER = "\U0010ffff"


class PostgresTextIndex:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, part: IndexPart, documents: Iterable[tuple[int, str]]) -> None:
        if listed := list(documents):
            ids, terms = zip(*listed, strict=True)
            # The leading space gives each document the empty term, so that one with no words has a row too.
            self._sql.run(
                f"""INSERT INTO postings SELECT DISTINCT ?, id, term COLLATE "C", id >> {ID_BITS}
                FROM unnest(?::bigint[], ?::text[]) AS document (id, terms),
                    unnest(string_to_array(' ' || terms, ' ')) AS term""",
                (part, list(ids), list(terms)),
            )

    def remove(self, part: IndexPart, documents: Iterable[tuple[int, str]]) -> None:
        self._sql.many("DELETE FROM postings WHERE shelf = ? AND id = ?", ((part, id) for id, _ in documents))

    def find(self, part: IndexPart, words: Sequence[Word], ids: range, limit: int) -> list[int]:
        # A whole word's rows come in id order, so the search stops at `limit`. The longest is likely the rarest.
        first, *rest = sorted(words, key=lambda word: (bool(word.prefix), -len(word.exact)))
        block = ids.start >> ID_BITS
        sources = [f"SELECT id FROM postings WHERE shelf = ? AND block = ? AND {test}" for test, _ in _tests(first)]
        values: list[object] = [value for _, own in _tests(first) for value in (part, block, *own)]
        conditions = ["p.id + 0 BETWEEN ? AND ?"]
        values += [ids.start, ids.stop - 1]
        for word in rest:
            either = " OR ".join(test for test, _ in _tests(word))
            conditions.append(f"(SELECT true FROM postings WHERE shelf = ? AND id = p.id AND ({either}) LIMIT 1)")
            values += [part, *(value for _, own in _tests(word) for value in own)]
        rows = self._sql.all(
            f"SELECT id FROM ({' UNION '.join(sources)}) p WHERE {' AND '.join(conditions)} ORDER BY id DESC LIMIT ?",
            (*values, limit),
        )
        return [id for (id,) in rows]

    def terms_held(self, part: IndexPart, terms: Sequence[str], ids: range) -> list[str]:
        rows = self._sql.all(
            """SELECT wanted FROM unnest(?::text[]) AS wanted WHERE (
            SELECT true FROM postings WHERE shelf = ? AND block = ? AND term = wanted COLLATE "C" LIMIT 1)""",
            (list(terms), part, ids.start >> ID_BITS),
        )
        return [term for (term,) in rows]

    def postings(self, part: IndexPart, ids: range) -> Iterable[tuple[str, list[int]]]:
        statement = "SELECT term, array_agg(id) FROM postings WHERE shelf = ? AND block = ? GROUP BY term"
        return self._sql.all(statement, (part, ids.start >> ID_BITS))


def _tests(word: Word) -> list[tuple[str, tuple[str, ...]]]:
    """The ways that a term can be this word: each a condition that one stretch of the index answers."""
    starts = [("term >= ? AND term < ?", (word.prefix, word.prefix + _PAST_EVERY_LETTER))] if word.prefix else []
    return [("term = ?", (word.exact,)), *starts]
