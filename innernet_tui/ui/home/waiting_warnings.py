"""How many warnings each branch that waits for review has, so that home calls none ready too soon."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from innernet_tui.model.branches import Branch
from innernet_tui.model.overview import Overview
from innernet_tui.ui.kit.screen import BaseScreen

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Memory

_PAUSE_SECONDS = 0.5
_MOST_PAGES = 200  # a larger branch would keep a worker busy for seconds, so its warnings wait for the review


class WaitingWarnings:
    """A busy worker slows keys. So branches are checked one by one, and only while no key has come for a moment."""

    def __init__(self, screen: BaseScreen[None], memory: Callable[[], "Memory"], changed: Callable[[], None]) -> None:
        self._screen, self._memory, self._changed = screen, memory, changed
        self._counts: dict[str, int] = {}
        self._of: tuple[str, str] | None = None
        self._unchecked: list[str] = []
        self._is_checking = False

    def counts(self, overview: Overview) -> dict[str, int]:
        """Of those of its branches that were checked."""
        return dict(self._counts) if self._of == (overview.project.slug, overview.revision) else {}

    def follow(self, overview: Overview) -> None:
        """Any write, and a dismissal too, gives the memory a new revision."""
        if (of := (overview.project.slug, overview.revision)) != self._of:
            self._of, self._counts = of, {}
            self._unchecked = [branch.name for branch in overview.branches.branches if _may_be_ready(branch)]
            if self._unchecked and not self._is_checking:
                self._is_checking = True
                self._screen.set_timer(_PAUSE_SECONDS, self._check_next)

    def _check_next(self) -> None:
        if not self._unchecked:
            self._is_checking = False
        elif not self._screen.is_active or monotonic() - self._screen.base.last_key_at < _PAUSE_SECONDS:
            self._screen.set_timer(_PAUSE_SECONDS, self._check_next)
        else:
            name = self._unchecked.pop(0)
            read = partial(self._memory().links.warnings, branch=name)
            arrived = partial(self._arrived, self._of, name)
            self._screen.calls.read(read, arrived, failed=lambda _: self._check_next(), slow=True)

    def _arrived(self, of: tuple[str, str] | None, name: str, warnings: Sequence[object]) -> None:
        if of == self._of:
            self._counts[name] = len(warnings)
            self._changed()
        self._check_next()


def _may_be_ready(branch: Branch) -> bool:
    pages = branch.added + branch.modified + branch.removed
    return 0 < pages <= _MOST_PAGES and not branch.conflicts and not branch.open_threads
