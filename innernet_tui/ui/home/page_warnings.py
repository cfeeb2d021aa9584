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
        self._shown: tuple[Ref, str] | None = None  # with the memory's revision
        self.found: Sequence[PageWarning] = ()

    def follow(self, page: Ref | None) -> None:
        overview, place, shown = self._home.overview, self._home.viewpoint, None
        if page and overview and overview.repo and place == place._replace(branch=None, at=None):
            shown = page, overview.revision
        if shown != self._shown:
            self._shown = shown
            self._show(shown, ())
            self._home.set_timer(_PAUSE_SECONDS, partial(self._check, shown))

    def _check(self, shown: tuple[Ref, str] | None) -> None:
        if shown and shown == self._shown:
            read = partial(self._home.viewpoint.memory.links.stale_paths, shown[0].name, kind=shown[0].kind)
            self._home.calls.read(read, partial(self._show, shown), slot=self, failed=lambda _: None, slow=True)

    def _show(self, shown: tuple[Ref, str] | None, found: Sequence[PageWarning]) -> None:
        if shown != self._shown or found == self.found:
            return
        self.found = found
        said = {one.id: f"{one.place.found} {f'→ {one.fix}' if one.fix else 'was removed'}" for one in found}
        key = self._home.base.keymap.key_for("home.warnings")
        pieces = (key, "accent strong"), (f" {len(said)} stale: ", "modified strong"), ", ".join(said.values())
        self._home.detail.pin(styled(*pieces, role="block", fill=" ") if found else None)
        self._home.refresh_bindings()
