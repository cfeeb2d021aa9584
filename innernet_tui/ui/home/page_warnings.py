"""The stale paths of the page that is shown, in a row pinned under it."""

from collections.abc import Sequence
from functools import partial

from innernet_tui.model.links import PageWarning
from innernet_tui.model.pages import Ref
from innernet_tui.ui.home.pane import PaneScreen
from innernet_tui.ui.kit.documents.lines import styled

_PAUSE_SECONDS = 0.2


class PageWarnings:
    """A page is checked once the cursor rests on it, so moving through the list costs nothing more."""

    def __init__(self, home: PaneScreen) -> None:
        self._home = home
        self._of: tuple[Ref, str, str] | None = None
        self.found: Sequence[PageWarning] = ()

    def follow(self, page: Ref | None) -> None:
        overview, place = self._home.overview, self._home.viewpoint
        is_trunk_now = place == place._replace(branch=None, at=None)
        of = (
            (page, place.memory.slug, overview.revision)
            if page and overview and overview.repo and is_trunk_now
            else None
        )
        if of != self._of:
            self._of = of
            self._show(of, ())
            self._home.set_timer(_PAUSE_SECONDS, partial(self._check, of))

    def _check(self, of: tuple[Ref, str, str] | None) -> None:
        if of and of == self._of:
            read = partial(self._home.viewpoint.memory.links.stale_paths, of[0].name, kind=of[0].kind)
            self._home.calls.read(read, partial(self._show, of), slot=self, failed=lambda _: None, slow=True)

    def _show(self, of: tuple[Ref, str, str] | None, found: Sequence[PageWarning]) -> None:
        if of != self._of or found == self.found:
            return
        self.found = found
        said = ", ".join(f"{one.place.found} {f'→ {one.fix}' if one.fix else 'was removed'}" for one in found)
        label = f"{len(found)} stale: " if len(found) > 1 else "stale: "
        self._home.detail.pin(styled((label, "modified strong"), said, role="block", fill=" ") if found else None)
        self._home.refresh_bindings()
