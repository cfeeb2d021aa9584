"""The branch on which a machine's edits wait for a person: an agent's, a fold's, a folder's or git's.

A waiting branch is known by the owner that its fork records, and never by its name. So if a person has forked
`fold-review`, that stays theirs, and the fold starts `fold-review-2`. Once a waiting branch is closed, its owner's next
edit starts the next one.
"""

import re
from itertools import count
from typing import NamedTuple

from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import details_from, owner_of
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import ALL_ROWS


class Owner(NamedTuple):
    """`key` is what the fork records. `name` and `summary` are those of the owner's first branch.

    Forks in stores of formats 1 and 2 record no key. There the owner is known by how the summary that it wrote
    begins, which is `released_summary`.
    """

    key: str
    name: str
    summary: str
    released_summary: str | None = None


def find(tx: Tx, owner: Owner, status: str = "active") -> Chain | None:
    """The owner's newest branch that has this status."""
    for branch in chains.listed(tx, status, owner.name, None, 0, ALL_ROWS):
        if is_owned_by(tx, branch, owner):
            return branch
    return None


def is_owned_by(tx: Tx, branch: Chain, owner: Owner) -> bool:
    fork = details_from(chains.describe(tx, branch).details)
    if "owner" in fork or "held_for" in fork:
        return owner_of(fork) == owner.key
    if owner.released_summary is None or not re.fullmatch(rf"{re.escape(owner.name)}(-\d+)?", branch.name):
        return False
    return fork.get("summary", "").startswith(owner.released_summary)


def start(scope: Scope, tx: Tx, owner: Owner) -> Chain:
    """Fork a branch for the owner from trunk's head."""
    name = next_name(tx, owner)
    return scope.start_branch(
        tx, name, tx.trunk.head, tx.trunk.head_hash, {"summary": owner.summary, "owner": owner.key}
    )


def next_name(tx: Tx, owner: Owner) -> str:
    """The first of `name`, `name-2`, `name-3` and so on that no branch has had."""
    taken = {branch.name for branch in chains.listed(tx, None, owner.name, None, 0, ALL_ROWS)}
    if owner.name not in taken:
        return owner.name
    numbered = (f"{owner.name}-{number}" for number in count(2))
    return next(name for name in numbered if name not in taken)
