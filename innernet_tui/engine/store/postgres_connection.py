"""A transaction on PostgreSQL, and what that database does in its own way."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import get_args

import psycopg

from innernet_tui.engine.store.database import ID_BITS, IndexPart, Row, Sql, TextIndex, count, like_pattern
from innernet_tui.text.same_word import any_spelling
from innernet_tui.text.terms import Word

_MOST_WAITING = 200

Connection = psycopg.Connection[Row]

# `block` is the part of an id that names its project, so that a prefix search reads no other project's rows.
TEXT_SCHEMA = (
    """CREATE TABLE postings (
        shelf TEXT COLLATE "C" NOT NULL, id BIGINT NOT NULL, term TEXT COLLATE "C" NOT NULL, block BIGINT NOT NULL,
        PRIMARY KEY (shelf, id, term)
    )""",
    "CREATE INDEX postings_by_term ON postings (shelf, block, term, id)",
)
_PAST_EVERY_LETTER = "\U0010ffff"


@lru_cache(maxsize=1024)
def _native(statement: str) -> bytes:
    return statement.replace("%", "%%").replace("?", "%s").encode()


class PostgresConnection:
    """A statement with no result waits, and goes with the next that has one, or the commit, in one round trip."""

    def __init__(self, raw: Connection) -> None:
        self._raw, self._cursor = raw, raw.cursor()
        self._waiting: list[tuple[str, Sequence[object]]] = []

    @property
    def text_index(self) -> TextIndex:
        return PostgresTextIndex(self)

    def all(self, statement: str, values: Sequence[object] = ()) -> list[Row]:
        return self._send(statement, values).fetchall()

    def one(self, statement: str, values: Sequence[object] = ()) -> Row | None:
        return self._send(statement, values).fetchone()

    def run(self, statement: str, values: Sequence[object] = ()) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append((statement, values))
        else:
            self._send(statement, values)

    def many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        for values in rows:
            self.run(statement, values)

    def commit(self) -> None:
        self._send("COMMIT", ())

    def insert(self, statement: str, values: Sequence[object]) -> int:
        return count(self, f"{statement} RETURNING id", values)

    def contains(self, column: str, text: str) -> tuple[str, str]:
        if len(text) > 200:
            return f"{column} COLLATE \"C\" ILIKE ? ESCAPE '!'", like_pattern(text)
        # What ILIKE knows of letters depends on the database's locale, so each one's spellings are listed.
        return f"{column} ~ ?", any_spelling(text)

    def seek(self, table: str, alias: str, key: str) -> str:
        return f"LEFT JOIN LATERAL (SELECT * FROM {table} {alias} WHERE {key} OFFSET 0) {alias} ON true"

    def lock(self, name: str) -> None:
        self.run("SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ' ' || ?, 0))", (name,))

    def has_ended_by(self, error: BaseException) -> bool:
        return isinstance(error, psycopg.Error)

    def clear_text_index(self) -> None:
        self.run("DELETE FROM postings")

    def drop_from_text_index(self, ids: range) -> None:
        for part in get_args(IndexPart):
            self.run("DELETE FROM postings WHERE shelf = ? AND id >= ? AND id < ?", (part, ids.start, ids.stop))

    def damage(self) -> list[str]:
        """PostgreSQL's files are its operator's to check, with pg_amcheck."""
        return []

    def _send(self, statement: str, values: Sequence[object]) -> psycopg.Cursor[Row]:
        waiting, self._waiting = self._waiting, []
        # Ended each time: inside an open pipeline, the time-out for an idle transaction would never run.
        with self._raw.pipeline() if waiting else nullcontext():
            for earlier, its_values in waiting:
                self._cursor.execute(_native(earlier), its_values)
            return self._cursor.execute(_native(statement), values)


class PostgresTextIndex:
    """A row for each term of each document. A tsvector would cap a document's size."""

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
