"""Everything that the home screen opens on, from one moment."""

from typing import TYPE_CHECKING

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.history.patches import changes_between
from innernet_tui.engine.lookup import point_named
from innernet_tui.engine.projects import project_from
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures, handoffs, projects
from innernet_tui.engine.store.views import View
from innernet_tui.model.handoffs import HandoffScope
from innernet_tui.model.overview import Overview

if TYPE_CHECKING:  # it loads every model, which the first screen would wait for
    from innernet_tui.backend.memory import Memory


def overview(scope: Scope, memory: "Memory", branch: str | None, limit: int) -> Overview:
    with scope.reading() as tx:
        trail = memory.handoffs.trail(limit=limit)
        trunk = View(tx, tx.trunk)
        handed_off = point_named(tx, trail.handoffs[0].head) if trail.handoffs else trunk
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
            scopes=tuple(HandoffScope(*row) for row in handoffs.scopes(tx)),
            since_handoff=tuple(step.change() for step in changed[:limit]),
            changed_since_handoff=len(changed),
            repo=labels.repo_line(),
            pending=captures.total_pending(tx),
            protected=scope.is_protected(tx),
            trusted_handoff=memory.handoffs.get(trusted) if trusted else None,
        )
