"""How near each piece of the present is to an intent."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from innernet_tui.engine.embedding.model import SCALE
from innernet_tui.engine.store import vectors
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.vectors import DIMENSIONS


class _Table:
    """A project's vectors: a row for each piece, with the passages in the order of their ids."""

    def __init__(self, rows: list[tuple[int, bytes]]) -> None:
        self.ids = [id for id, _ in rows]
        self.starts = np.cumsum([0, *(len(data) // DIMENSIONS for _, data in rows)])
        self.matrix = _matrix(b"".join(data for _, data in rows))


def _matrix(packed: bytes) -> NDArray[np.float32]:
    return np.frombuffer(packed, dtype=np.int8).reshape(-1, DIMENSIONS).astype(np.float32)


@lru_cache(maxsize=4)
def _place_for(head: str, progress: vectors.VectorProgress | None) -> list[_Table]:
    """The tables used last, each under what changes whenever it does."""
    return []


class Nearness:
    def __init__(self, tx: Tx, intent: bytes) -> None:
        place = _place_for(tx.trunk.head_hash, vectors.progress(tx))
        if not place:
            place.append(_Table(vectors.every(tx)))
        self._table = place[0]
        # The sums are of whole numbers, so they are exact in any order. `@` would start a thread for each core.
        self._cosines = np.einsum("ij,j->i", self._table.matrix, _matrix(intent)[0]) / SCALE**2

    def nearest(self, count: int) -> list[int]:
        """The ids of the passages with the nearest pieces."""
        table = self._table
        best = np.maximum.reduceat(self._cosines, table.starts[:-1])
        places = np.argpartition(-best, count)[:count] if len(best) > count else range(len(best))
        return [table.ids[place] for place in places]

    def of(self, id: int) -> list[float]:
        """The cosine of each piece of a passage. Empty if it has no vectors yet."""
        table = self._table
        place = bisect_left(table.ids, id)
        if table.ids[place : place + 1] != [id]:
            return []
        return [float(cosine) for cosine in self._cosines[table.starts[place] : table.starts[place + 1]]]
