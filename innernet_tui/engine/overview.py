"""Everything that the home screen opens on, from one moment."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.handoffs import own_numbers
from innernet_tui.engine.history.patches import changes_between
from innernet_tui.engine.lookup import point_named
from innernet_tui.engine.projects import project_from
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures, contents, handoffs, pinned_pages, projects, senders
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.model.handoffs import HandoffScope
from innernet_tui.model.limits import PINNED_BYTES
from innernet_tui.model.overview import Overview, PinnedPage
from innernet_tui.text.pinned_pages import body_of

if TYPE_CHECKING:  # it loads every model, which the first screen would wait for
    from innernet_tui.backend.memory import Memory

_HEADING_BYTES = 20  # around a pinned page's name


def overview(
    scope: Scope, memory: "Memory", branch: str | None, limit: int, git_branch: str, worktree: str
) -> Overview:
    with scope.reading() as tx:
        trail = memory.handoffs.trail(limit=limit)
        trunk = View(tx, tx.trunk)
        own = tuple(map(memory.handoffs.get, own_numbers(tx, git_branch, worktree)))
        handed_off = point_named(tx, (own or trail.handoffs)[0].head) if trail.handoffs else trunk
        changed = changes_between(handed_off, trunk)
        labels = Labels(tx)
        trusted = labels.last_trusted_handoff() if trail.handoffs and trail.handoffs[0].unreviewed else None
        return Overview(
            project=project_from(projects.describe(tx)),
            revision=memory.revision(),
            branches=memory.branches.list(limit=limit),
            pages=memory.pages.list(branch=branch, limit=limit),
            log=memory.history.log(branch=branch, limit=limit),
            trail=trail,
            scopes=tuple(_scopes(tx, labels)),
            since_handoff=tuple(step.change() for step in changed[:limit]),
            changed_since_handoff=len(changed),
            repo=labels.repo_line(),
            pending=captures.total_pending(tx),
            protected=scope.is_protected(tx),
            trusted_handoff=memory.handoffs.get(trusted) if trusted else None,
            own_handoffs=own,
            pinned=tuple(_pinned(tx)),
        )


def _scopes(tx: Tx, labels: Labels) -> Iterator[HandoffScope]:
    writers = senders.scope_writers(tx)
    for name, total in handoffs.scopes(tx):
        yield HandoffScope(name, total, **labels.of_writer(writers[name]))


def _pinned(tx: Tx) -> Iterator[PinnedPage]:
    """The smallest go first, so that one long page cannot push out many short ones."""
    room = PINNED_BYTES
    for name, version, size in pinned_pages.smallest_first(tx):
        room -= _HEADING_BYTES + len(name.encode()) + size
        yield PinnedPage(name, body_of(contents.read(tx, version)) if room >= 0 else None)
