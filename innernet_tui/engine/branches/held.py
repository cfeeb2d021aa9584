"""Where a held writer's work goes. `Scope.is_held` says who is held.

Invariant: **a held writer reads what they wrote, and nobody else does until it is merged.** Their writes to trunk go
to a branch of their own, and their reads of trunk show that branch's changes on top:

    trunk       pricing: $12    roadmap: v2, which a person wrote after the fork
    the branch  pricing: $15    roadmap: v1
    they read   pricing: $15    roadmap: v2

So before they write `roadmap`, the branch catches up to v2 in that page. It is the writer's waiting branch, so they
carry on there in later sessions.
"""

import re
from collections.abc import Collection, Iterable

from typing_extensions import override

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import fork_points
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import agent_key
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import ALL_ROWS, View
from innernet_tui.text.same_word import plain_form


class PendingView(View):
    """Trunk's present pages, with a branch's changes over them."""

    def __init__(self, tx: Tx, branch: Chain) -> None:
        from innernet_tui.engine.branches.three_way import is_changed

        super().__init__(tx, tx.trunk)
        self._branch = branch
        changed = [page for page in fork_points.touched(tx, branch) if is_changed(page)]
        self.pending: dict[str, State | None] = {page.trunk.slot: None for page in changed if page.trunk}
        self.pending |= {page.branch.slot: page.branch for page in changed if page.branch}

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


def own_branch(scope: Scope, tx: Tx) -> Chain | None:
    """The active branch that holds this writer's work, if they are held and have one."""
    if not scope.is_held(tx):
        return None
    return waiting_branch.find(tx, owner(scope.author))


def view_for(scope: Scope, tx: Tx, branch: str | None, at: str | None = None) -> View:
    """What this writer reads. A read as of a commit shows that commit as it really is."""
    view = lookup.view_of(tx, branch, at)
    own = own_branch(scope, tx) if at is None and not view.chain.fork else None
    return PendingView(tx, own) if own else view


def chain_for(scope: Scope, tx: Tx, branch: str | None, slots: Collection[str] | None) -> Chain:
    """Where this writer's write to `branch` goes. `slots` are those that it reads or writes; None means any."""
    from innernet_tui.engine.branches import update

    chain = lookup.chain_named(tx, branch)
    if chain.fork or not scope.is_held(tx):
        return chain
    own = own_branch(scope, tx)
    if own is None:
        return waiting_branch.start(scope, tx, owner(scope.author))
    return update.catch_up(scope, tx, own, update.changed_on_trunk(tx, own) if slots is None else slots)


def owner(author: str) -> Owner:
    words = re.findall("[a-z0-9]+", author.lower()[:40]) or ["agent"]
    return Owner(agent_key(author), "-".join(["from", *words]), f"What {author} wrote to trunk")
