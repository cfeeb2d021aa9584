"""The folder that is linked to the open project: its state for the header, and syncing it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.errors import InnernetError, Refused
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import truncate
from innernet_tui.ui.kit.frame.styled_text import StyledText

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.folders.links import FolderLink
    from innernet_tui.folders.reports import Doubt
    from innernet_tui.folders.sync_folder import FolderStatus
    from innernet_tui.ui.kit.screen import BaseScreen

LOOK_SECONDS = 2.0
_LONGEST_TITLE = 20


class _UnaskedError(Refused):
    """A sync stopped at a question, which only the app's own thread can ask."""


class LinkedFolder:
    """Of several linked folders, it is the one that the app was started in, or else the first."""

    def __init__(self, screen: BaseScreen[None], changed: Callable[[], None]) -> None:
        self._screen, self._changed = screen, changed
        self._backend: Backend | None = None
        self._project = ""
        self._is_looking = False
        self.link: FolderLink | None = None
        self._state: FolderStatus | InnernetError | None = None

    def follow(self, backend: Backend, project: str) -> None:
        self._backend, self._project, self._is_looking = backend, project, False
        self.link = self._state = None
        self._screen.calls.forget(self)

    def look(self) -> None:
        """Off the app's thread, as it reads the disk. One look runs at a time, however large the folder."""
        if self._backend and self._project and self._screen.is_active and not self._is_looking:
            self._is_looking = True
            self._screen.calls.read(partial(_look, self._backend, self._project), self._take, slot=self, slow=True)

    def _take(self, found: tuple[FolderLink | None, FolderStatus | InnernetError | None]) -> None:
        self._is_looking = False
        if found != (self.link, self._state):
            self.link, self._state = found
            self._changed()

    def header(self, key: str) -> StyledText:
        """`notes/ ✓`, or what a sync would send and receive, with its key."""
        state = self._state
        if self.link is None or state is None:
            return []
        title = (truncate(Path(self.link.folder).name, _LONGEST_TITLE) + "/ ", "muted")
        if isinstance(state, InnernetError):
            return [title, (f"cannot sync, {key}   ", "error")]
        parts = [f"↑{len(state.outgoing)}"] * bool(state.outgoing) + [f"↓{len(state.incoming)}"] * bool(state.incoming)
        parts += [count(len(state.conflicts), "conflict")] * bool(state.conflicts)
        parts += [f"{len(state.refused)} refused"] * bool(state.refused)
        return [title, (f"{' '.join(parts)}, {key}   ", "warning") if parts else ("✓   ", "success")]

    def sync(self, agreed: tuple[str, ...] = ()) -> None:
        """`agreed` are the questions that have been answered with yes."""
        from innernet_tui.folders.sync_folder import sync_folder

        def ask(doubt: Doubt) -> None:
            if doubt.text not in agreed:
                raise _UnaskedError(doubt.text)

        if self._backend and self.link:
            self._screen.app.notify("Syncing…", timeout=600)
            work = partial(sync_folder, self._backend, self.link, ask=ask)
            self._screen.calls.write(work, self._synced, failed=partial(self._stopped, agreed))

    def _synced(self, done: FolderStatus) -> None:
        said = f"Sent {count(len(done.outgoing), 'change')}, and received {len(done.incoming):,}."
        if done.conflicts:
            said += f" Review {done.waits_on} for {count(len(done.conflicts), 'conflict')}."
        if done.refused:
            said += f" Refused {count(len(done.refused), 'file')}: {done.refused[0].why}"
        self._screen.app.notify(said, severity="warning" if done.conflicts or done.refused else "information")
        self.look()

    def _stopped(self, agreed: tuple[str, ...], error: InnernetError) -> None:
        from innernet_tui.ui.kit.dialogs.dialog import confirm

        if isinstance(error, _UnaskedError):
            self._screen.app.notify("The sync has stopped to ask.")
            confirm(self._screen.app, "Sync the folder?", str(error), partial(self.sync, (*agreed, str(error))))
        else:
            self._screen.calls.report(error)


def _look(backend: Backend, project: str) -> tuple[FolderLink | None, FolderStatus | InnernetError | None]:
    from innernet_tui.folders import links

    linked = links.links_to(backend.location, project)
    if not linked:
        return None, None
    from innernet_tui.folders.sync_folder import folder_status

    link = linked[0]
    try:
        here = links.link_around(Path())
        link = here if here and here in linked else link
        return link, folder_status(backend, link)
    except OSError as error:  # the working directory is gone
        return link, InnernetError(str(error))
    except InnernetError as error:
        return link, error
