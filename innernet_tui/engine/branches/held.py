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
from collections.abc import Collection

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import fork_points
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import agent_key
from innernet_tui.engine.store.pending_view import PendingView
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View


def own_branch(scope: Scope, tx: Tx) -> Chain | None:
    """The active branch that holds this writer's work, if they are held and have one."""
    if not scope.is_held(tx):
        return None
    return waiting_branch.find(tx, owner(scope.author))


def view_for(scope: Scope, tx: Tx, branch: str | None, at: str | None = None) -> View:
    """What this writer reads. A read as of a commit shows that commit as it really is."""
    view = lookup.view_of(tx, branch, at)
    own = own_branch(scope, tx) if at is None and not view.chain.fork else None
    if own is None:
        return view
    from innernet_tui.engine.branches.three_way import is_changed

    changed = [page for page in fork_points.touched(tx, own) if is_changed(page)]
    removed = dict.fromkeys(page.trunk.slot for page in changed if page.trunk)
    return PendingView(tx, own, removed | {page.branch.slot: page.branch for page in changed if page.branch})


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
