"""The passages' vectors, for the projects that match by meaning. They are derived, so no backup holds them."""

from collections.abc import Iterable
from secrets import randbits
from typing import NamedTuple

from innernet_tui.engine.store.passages import PassageRow, id_range
from innernet_tui.engine.store.projects import Tx

DIMENSIONS = 384  # and as many bytes


class VectorProgress(NamedTuple):
    """`trunk` is the last commit at which no passage was waiting. `stamp` changes whenever vectors are added."""

    trunk: int
    stamp: int


def progress(tx: Tx) -> VectorProgress | None:
    """None unless the project matches by meaning."""
    row = tx.sql.one("SELECT trunk, stamp FROM vector_progress WHERE project_id = ?", (tx.project,))
    return VectorProgress(*row) if row else None


def turn_on(tx: Tx) -> None:
    tx.sql.run("INSERT INTO vector_progress VALUES (?, 0, 0) ON CONFLICT DO NOTHING", (tx.project,))


def turn_off(tx: Tx) -> None:
    tx.sql.run("DELETE FROM vector_progress WHERE project_id = ?", (tx.project,))
    tx.sql.run("DELETE FROM vectors WHERE id >= ? AND id < ?", _bounds(tx))


def waiting(tx: Tx) -> list[int]:
    """The passages of the present that have no vectors, newest first."""
    statement = """SELECT id FROM passages WHERE id >= ? AND id < ? AND past = 0
        EXCEPT SELECT id FROM vectors WHERE id >= ? AND id < ? ORDER BY id DESC"""
    return [id for (id,) in tx.sql.all(statement, _bounds(tx) * 2)]


def add(tx: Tx, made: Iterable[tuple[PassageRow, bytes]]) -> None:
    """A passage may have gone since it was read, and another may have its id."""
    tx.sql.many(
        "INSERT INTO vectors (id, data) SELECT id, ? FROM passages WHERE id = ? AND digest = ? ON CONFLICT DO NOTHING",
        [(data, placed.id, placed.digest) for placed, data in made],
    )
    tx.sql.run("UPDATE vector_progress SET stamp = ? WHERE project_id = ?", (randbits(62), tx.project))


def mark_complete(tx: Tx) -> None:
    tx.sql.run("UPDATE vector_progress SET trunk = ? WHERE project_id = ?", (tx.trunk.head, tx.project))


def mark_behind(tx: Tx) -> None:
    """For a change to the passages that makes no commit."""
    tx.sql.run("UPDATE vector_progress SET trunk = 0 WHERE project_id = ?", (tx.project,))


def remove(tx: Tx, ids: Iterable[int]) -> None:
    tx.sql.many("DELETE FROM vectors WHERE id = ?", [(id,) for id in ids])


def every(tx: Tx) -> list[tuple[int, bytes]]:
    return tx.sql.all("SELECT id, data FROM vectors WHERE id >= ? AND id < ? ORDER BY id", _bounds(tx))


def _bounds(tx: Tx) -> tuple[int, int]:
    ids = id_range(tx)
    return ids.start, ids.stop
