"""Pages as a writer who may be held reads and writes them. See `held.py`."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from typing_extensions import override

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import held, refusals
from innernet_tui.engine.pages.local_pages import LocalPages, Writer
from innernet_tui.engine.scope import RollBack
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.model.pages import Saved


class HeldPages(LocalPages):
    @override
    def _view(self, tx: Tx, branch: str | None, at: str | None) -> View:
        return held.view_for(self._scope, tx, branch, at)

    @override
    def _write(self, branch: str | None, slots: Collection[str] | None, writer: Writer) -> Saved:
        with suppress(RollBack), self._scope.writing() as tx:
            chain = held.chain_for(self._scope, tx, branch, slots)
            last = tx.commits
            saved = writer(tx, chain)
            saved = replace(saved, refused=refusals.repeated_since(self._scope, tx, last))
            if chain.id == lookup.chain_named(tx, branch).id:
                return saved
            if saved.commit is None:
                raise RollBack  # a write that changes nothing leaves no empty branch behind
            return replace(saved, branch=chain.name)
        return saved
