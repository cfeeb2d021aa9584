"""Keeping the vectors up with the passages. The model runs outside any transaction, so no writer waits for it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from innernet_tui.engine.embedding import load_model
from innernet_tui.engine.indexing import indexed
from innernet_tui.engine.indexing.documents import CutPassage, cut
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import guides, passages, vectors
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.text.passages import pieces

if TYPE_CHECKING:
    from innernet_tui.engine.embedding.model import Model

_PASSAGES_AT_ONCE = 16  # about a fifth of a second
_TITLE_END = 100  # the nearest headings say most


def turn_on(scope: Scope, report: Callable[[int, int], None] = lambda *_: None) -> int:
    """Embed every passage that waits, and return how many that was. What is done is kept if it is interrupted."""
    model = load_model(download=True)
    with scope.writing() as tx:
        vectors.turn_on(tx)
    total = 0
    for done, total in _batches(scope, model):
        if total:
            report(done, total)
    return total


def turn_off(scope: Scope) -> None:
    with scope.writing() as tx:
        vectors.turn_off(tx)


def catch_up(scope: Scope, model: Model) -> int:
    """Embed the newest few passages that wait, and return how many still do."""
    done, total = next(_batches(scope, model))
    return total - done


def _batches(scope: Scope, model: Model) -> Iterator[tuple[int, int]]:
    """After each batch, how many passages are done and how many were waiting. Always one batch at least."""
    with indexed(scope) as tx:
        waiting, head = vectors.waiting(tx), tx.trunk.head
    texts = _Texts()
    for start in range(0, len(waiting) or 1, _PASSAGES_AT_ONCE):
        done = min(start + _PASSAGES_AT_ONCE, len(waiting))
        with indexed(scope) as tx:
            found = [(row, texts.of(tx, row)) for row in passages.with_ids(tx, waiting[start:done])]
        made = [(row, b"".join(map(model.vector, each))) for row, each in found if each]
        with scope.writing() as tx:
            if is_on := vectors.progress(tx) is not None:
                vectors.add(tx, made)
                if done == len(waiting) and tx.trunk.head == head:
                    vectors.mark_complete(tx)
        yield done, len(waiting)
        if not is_on:
            return


class _Texts:
    """What the model reads for each piece of a passage. Passages come page by page, so the last page is kept cut."""

    def __init__(self) -> None:
        self._state: State | None = None
        self._cut: dict[bytes, CutPassage] = {}

    def of(self, tx: Tx, row: passages.PassageRow) -> Sequence[str]:
        state = guides.with_trunk(tx, [row.slot]).get(row.slot)
        if state is None or row.past:
            return ()
        if state != self._state:
            self._state, self._cut = state, {one.row.digest: one for one in cut(tx, state)}
        _, _, title, body = self._cut[row.digest]
        return [f"{title[-_TITLE_END:]}: {piece}" for piece in pieces(body)]
