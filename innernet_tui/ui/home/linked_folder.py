"""The folder that is linked to the open project: its state for the header, syncing it, and committing to its git."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from innernet_tui.errors import InnernetError, Refused
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import one_line, truncate
from innernet_tui.ui.kit.cells import cells, crop
from innernet_tui.ui.kit.frame.styled_text import StyledText

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.folders.links import FolderLink
    from innernet_tui.folders.reports import Doubt, GitStatus
    from innernet_tui.folders.sync_folder import FolderStatus
    from innernet_tui.model.log import Commit
    from innernet_tui.ui.kit.screen import BaseScreen

LOOK_SECONDS = 2.0
_LONGEST_TITLE = 20
_SHORTEST_STATE = 16
_READING_SECONDS = 60  # for a message with a command to type


class _UnaskedError(Refused):
    """A sync stopped at a question, which only the app's own thread can ask."""


class _Look(NamedTuple):
    """`unsettled` counts git's files that have not landed. For a checkout, all of it holds while `stamp` does."""

    link: FolderLink | None = None
    state: FolderStatus | InnernetError | None = None
    unsettled: int = 0
    stamp: object = None
    git_stamp: Callable[[], object] | None = None


class LinkedFolder:
    """Of several linked folders, it is the one that the app was started in, or else the first."""

    def __init__(self, screen: BaseScreen[None], changed: Callable[[], None]) -> None:
        self._screen, self._changed = screen, changed
        self._backend: Backend | None = None
        self._project = self._head = ""
        self._is_looking = False
        self._last = _Look()

    @property
    def link(self) -> FolderLink | None:
        return self._last.link

    def follow(self, backend: Backend, project: str) -> None:
        self._backend, self._project, self._is_looking = backend, project, False
        self._last, self._head = _Look(), ""
        self._screen.calls.forget(self)

    def look(self) -> None:
        """Off the app's thread, as it reads the disk. One look runs at a time, however large the folder."""
        if self._backend and self._project and self._screen.is_active and not self._is_looking:
            self._is_looking = True
            look = partial(_look, self._backend, self._project, self._last)
            self._screen.calls.read(look, self._take, slot=self, slow=True)

    def _take(self, found: _Look) -> None:
        self._is_looking = False
        was, self._last = self._last, found
        if (found.link, found.state, found.unsettled) != (was.link, was.state, was.unsettled):
            self._changed()

    def header(self, key: str, room: int) -> StyledText:
        """`notes/ ✓`, or what stands between the folder and the memory, with the key that syncs and says the rest."""
        link, state = self._last.link, self._last.state
        if link is None or state is None:
            return []
        title = truncate(Path(link.folder).name, _LONGEST_TITLE) + "/ "
        if isinstance(state, InnernetError):
            return [(title, "muted"), (f"cannot sync, {key}   ", "error")]
        said = " ".join(_differences(state, self._last.unsettled))
        if not said:
            git = state.git
            ahead = f"{truncate(git.commit_to or '', _LONGEST_TITLE)} +{git.unmerged} " if git and git.unmerged else ""
            return [(title, "muted"), ("✓ ", "success"), (f"{ahead}  ", "muted")]
        ending = f", {key}   "
        room -= cells(ending)
        if cells(title) + min(cells(said), 2 * _SHORTEST_STATE) > room:
            title = ""
        said = crop(said, max(room - cells(title), _SHORTEST_STATE))
        return [(title, "muted"), (said + ending, "error" if state.git and state.git.problem else "warning")]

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
        git = done.git
        has_git_trouble = git is not None and bool(git.conflicts or git.problem)
        has_trouble = done.conflicts or done.refused or done.paused or done.behind or has_git_trouble
        self._screen.app.notify(
            " ".join(_report(done)),
            severity="warning" if has_trouble else "information",
            timeout=_READING_SECONDS if git and (git.push or git.in_the_way) else None,
        )
        self._look_anew()

    def _stopped(self, agreed: tuple[str, ...], error: InnernetError) -> None:
        from innernet_tui.ui.kit.dialogs.dialog import confirm

        if isinstance(error, _UnaskedError):
            self._screen.app.notify("The sync has stopped to ask.")
            confirm(self._screen.app, "Sync the folder?", str(error), partial(self.sync, (*agreed, str(error))))
        else:
            self._screen.calls.report(error)

    def note_newest(self, commit: Commit) -> None:
        """Commit to git what has just been written to trunk in the app, such as an edit or an undo."""
        if commit.branch != TRUNK:
            return
        is_new, self._head = self._head not in ("", commit.hash), commit.hash
        if is_new and commit.trigger == "tui" and self.link and self.link.commit_to:
            self.commit_to_git()

    def commit_to_git(self, outcome: str = "") -> None:
        """If a linked folder commits. `outcome` is what was said of the change, and is said again."""
        notify = self._screen.app.notify

        def committed(git: GitStatus | None) -> None:
            if git and (said := _committed(git)):
                message = " ".join([outcome, *said]).strip()
                notify(message, severity="warning" if git.problem else "information", timeout=_READING_SECONDS)
                self._look_anew()

        def failed(error: InnernetError) -> None:
            notify(f"{outcome} Nothing was committed to git: {error}".strip(), severity="warning")

        if self._backend:
            self._screen.calls.write(partial(_commit, self._backend, self._project), committed, failed=failed)

    def _look_anew(self) -> None:
        self._screen.calls.forget(self)
        self._is_looking, self._last = False, self._last._replace(stamp=None)
        self.look()


def _differences(state: FolderStatus, unsettled: int) -> list[str]:
    """For the header. A reason stands alone, as it may need all the room."""
    git = state.git
    if state.paused:
        return [f"paused: {state.paused}"]
    if state.behind:
        return ["behind: needs git pull"]
    if git and git.problem:
        return [f"not committed: {one_line(git.problem, 200)}"]
    parts = []
    if git and git.commits:
        parts.append(f"{git.commits:,} from git")
    if state.outgoing:
        parts.append(f"↑{len(state.outgoing)}")
    if state.incoming:
        parts.append(f"↓{len(state.incoming)}")
    if unsettled:
        parts.append(count(unsettled, "git conflict"))
    if state.conflicts:
        parts.append(count(len(state.conflicts), "conflict"))
    if state.refused:
        parts.append(f"{len(state.refused)} refused")
    return parts


def _report(done: FolderStatus) -> list[str]:
    """A sentence for each thing that a sync did, or could not do."""
    from innernet_tui.folders.reports import how_to_clear_the_way

    git, said = done.git, []
    if git and git.commits:
        said.append(f"Took in {count(git.commits, 'commit')} from git's {git.branch}.")
    if git and git.conflicts:
        said.append(f"Review {git.waits_on} for {count(len(git.conflicts), 'conflict')} with git.")
    if git and done.paused:
        said.append(f"Paused: {done.paused}. {git.resumes}")
    elif done.behind:
        said.append(f"Behind: {done.behind}")
    if done.outgoing or done.incoming or not (said or (git and _committed(git))):
        said.append(f"Sent {count(len(done.outgoing), 'change')}, and received {len(done.incoming):,}.")
    if done.conflicts:
        said.append(f"Review {done.waits_on} for {count(len(done.conflicts), 'conflict')}.")
    if done.refused:
        said.append(f"Refused {count(len(done.refused), 'file')}: {done.refused[0].why}")
    if git and git.in_the_way:
        said.append(how_to_clear_the_way(count(len(git.in_the_way), "file")))
    return said + _committed(git) if git else said


def _committed(git: GitStatus) -> list[str]:
    if git.problem:
        return [f"Nothing was committed to {git.commit_to}: {git.problem}"]
    said = []
    if git.made:
        said.append(f"Made {count(git.made, 'commit')} on the git branch {git.commit_to}.")
    if git.push:
        said.append(f"To publish {'it' if git.made else git.commit_to}: {git.push}")
    return said


def _links_to(backend: Backend, project: str) -> list[FolderLink]:
    """The one that the app was started in comes first."""
    from innernet_tui.folders import links

    linked = links.links_to(backend.location, project)
    try:
        here = links.link_around(Path()) if linked else None
    except OSError:  # the working directory is gone
        here = None
    return sorted(linked, key=lambda link: link != here)


def _commit(backend: Backend, project: str) -> GitStatus | None:
    for link in _links_to(backend, project):
        if link.commit_to:
            from innernet_tui.folders.sync_folder import commit_to_git

            return commit_to_git(backend, link)
    return None


def _look(backend: Backend, project: str, last: _Look) -> _Look:
    """A checkout's status takes several runs of git, so it is worked out again only after something has changed."""
    linked = _links_to(backend, project)
    if not linked:
        return _Look()
    from innernet_tui.folders.sync_folder import FolderStatus, folder_status

    link = linked[0]
    try:
        git_stamp = last.git_stamp if link == last.link else None
        stamp = None
        if git_stamp and isinstance(last.state, FolderStatus):
            stamp = git_stamp(), _stamp_of(backend, link, {one.path for one in last.state.skipped})
        if stamp and stamp == last.stamp:
            return last
        state = folder_status(backend, link)
        if state.git is None:
            return _Look(link, state)
        followed = ("pages", link.branch or TRUNK, state.git.branch)
        sources = backend.memory(project).folders.sources()
        unsettled = sum(len(one.unsettled) for one in sources if (one.kind, one.branch, one.git_branch) == followed)
        return _Look(link, state, unsettled, stamp, git_stamp or _git_stamp_of(link))
    except OSError as error:
        return _Look(link, InnernetError(str(error)))
    except InnernetError as error:
        return _Look(link, error)


def _git_stamp_of(link: FolderLink) -> Callable[[], object] | None:
    from innernet_tui.folders.git.work_tree import work_tree_of

    tree = work_tree_of(Path(link.folder), was_a_checkout=True)
    return tree.repository.stamp if tree else None


def _stamp_of(backend: Backend, link: FolderLink, skipped: set[str]) -> object:
    """It changes with the memory, the folder's record and its files. Asking starts no program."""
    from innernet_tui.folders.filenames import is_hidden, is_page_file
    from innernet_tui.folders.scan import lasting_stamp
    from innernet_tui.folders.state_paths import record_path

    files = [str(record_path(Path(link.folder), link.location, link.project))]
    for parent, folders, names in os.walk(link.folder):
        inside = Path(parent).relative_to(link.folder)
        folders[:] = [name for name in folders if not is_hidden(name) and (inside / name).as_posix() not in skipped]
        files += [f"{parent}/{name}" for name in names if is_page_file(name) or name == ".gitignore"]
    stamps = {}
    for file in files:
        with suppress(OSError):
            stamps[file] = lasting_stamp(os.stat(file))  # noqa: PTH116
    return backend.memory(link.project).revision(), stamps
