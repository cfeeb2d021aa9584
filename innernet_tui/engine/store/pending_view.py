"""Trunk's present pages, with some of a branch's over them."""

from collections.abc import Iterable, Mapping

from typing_extensions import override

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import ALL_ROWS, View
from innernet_tui.text.same_word import plain_form


class PendingView(View):
    """`pending` is what stands in each slot that is not as on trunk."""

    def __init__(self, tx: Tx, branch: Chain, pending: Mapping[str, State | None]) -> None:
        super().__init__(tx, tx.trunk)
        self._branch = branch
        self.pending = pending

    @override
    def branch_of(self, slot: str | None = None) -> Chain | None:
        is_pending = bool(self.pending) if slot is None else slot in self.pending
        return self._branch if is_pending else None

    @override
    def get_many(self, slots: Iterable[str]) -> dict[str, State]:
        wanted = list(slots)
        found = super().get_many(slot for slot in wanted if slot not in self.pending)
        return found | {slot: state for slot in wanted if (state := self.pending.get(slot))}

    @override
    def listed(
        self, prefix: str = "", contains: str = "", after: str = "", skip: int = 0, limit: int = ALL_ROWS
    ) -> list[State]:
        on_trunk = super().listed(prefix, contains, after, 0, min(skip + limit + len(self.pending), ALL_ROWS))
        states = [state for state in on_trunk if state.slot not in self.pending]
        states += [state for slot in self._matching(prefix, contains) if slot > after and (state := self.pending[slot])]
        return sorted(states)[skip : skip + limit]

    @override
    def total(self, prefix: str, contains: str) -> int:
        slots = self._matching(prefix, contains)
        return super().total(prefix, contains) - len(super().get_many(slots)) + len(self.get_many(slots))

    @override
    def find(self, lineage: int) -> State | None:
        pending = (state for state in self.pending.values() if state and state.lineage == lineage)
        return next(pending, None) or super().find(lineage)

    def _matching(self, prefix: str, contains: str) -> list[str]:
        wanted = plain_form(contains)
        return [slot for slot in self.pending if slot.startswith(prefix) and wanted in plain_form(slot[2:])]
