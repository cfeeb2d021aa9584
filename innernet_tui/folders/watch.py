"""Syncing a folder each time that it or the memory changes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from innernet_tui.backend.memory import Backend
from innernet_tui.errors import InnernetError, Refused, Unavailable
from innernet_tui.folders.filenames import is_hidden
from innernet_tui.folders.ignored import is_in_git
from innernet_tui.folders.links import FolderLink, link_of
from innernet_tui.folders.scan import scan, stamp_of
from innernet_tui.folders.sync_folder import FolderStatus, GitIsAtWork, sync_folder
from innernet_tui.folders.working_folder import WorkingFolder

_QUIET_MS = 25  # a burst of writes is over after this
_LONGEST_BURST_MS = 1000
_POLL_MS, _REMOTE_POLL_MS = 50, 250
_HALF_SAVED_SECONDS = 2.0
_STILL_SECONDS = 0.3
_RETRY_SECONDS = 1.0
_SCAN_SECONDS = 0.5  # between looks, while the system gives no events
_RESCAN_SECONDS = 30.0  # a network disk may send no events


class _HalfSavedError(Exception):
    """An editor may have moved a file away or emptied it, and be about to write it anew."""


def watch(backend: Backend, link: FolderLink, stop: threading.Event) -> Iterator[FolderStatus | InnernetError]:
    """Yield what each sync did, until `stop` is set or the folder is unlinked.

    While the memory is out of reach it yields the error, and tries again. Any other error ends it.
    Its own writes wake it too, but then it finds each file as recorded and writes nothing.
    """
    memory, folder = backend.memory(link.project), Path(link.folder)
    revision, due, wary_until = "", 0.0, None
    is_wary, git_stamp = True, _git_stamp_of(folder)
    seen_of_git: object = None

    def inspect(work: WorkingFolder) -> None:
        if is_wary:
            _refuse_half_saved(work)
        if work.record.git.source and (work.texts or work.missing()):
            _require_still(work, stop)

    for has_changed in _events(folder, _POLL_MS if backend.is_local else _REMOTE_POLL_MS, stop):
        now = time.monotonic()
        is_wary = wary_until is None or now < wary_until
        if revision == "away" and now < due:
            continue
        has_changed = has_changed or git_stamp() != seen_of_git
        try:
            latest = memory.revision() if not has_changed and now < due else None
            if latest == revision:
                continue
            if link_of(folder) != link:
                return
            revision = latest or _revision_or_none(memory.revision)
            seen_of_git = git_stamp()
            status = sync_folder(backend, link, inspect=inspect, retries_commit=False)
        except GitIsAtWork:
            due = now + _RETRY_SECONDS
        except (_HalfSavedError, Refused):
            if not is_wary:  # until then, a folder that seems empty may only be in the middle of a save
                raise
            wary_until = due = wary_until or now + _HALF_SAVED_SECONDS
        except Unavailable as error:
            revision, due = "away", time.monotonic() + _RETRY_SECONDS
            yield error
        else:
            wary_until, due = None, time.monotonic() + _RESCAN_SECONDS
            yield status


def _git_stamp_of(folder: Path) -> Callable[[], object]:
    """A fetch or a push changes no file of the folder, so git's own are looked at too."""
    if is_in_git(folder):
        from innernet_tui.folders.git.work_tree import work_tree_of

        with suppress(InnernetError):
            if tree := work_tree_of(folder, was_a_checkout=True):
                return tree.repository.stamp
    return lambda: None


def _require_still(work: WorkingFolder, stop: threading.Event) -> None:
    """In the middle of a checkout, HEAD still names the old branch and no lock need show. So wait, and look again.

    The sync itself goes on to check HEAD and the index.
    """
    stop.wait(_STILL_SECONDS)
    for path in work.texts:
        try:
            is_still = stamp_of((work.folder / path).stat()) == stamp_of(work.listing.files[path])
        except OSError:
            is_still = False
        if not is_still:
            raise GitIsAtWork(f"{path} is still being written.")


def _revision_or_none(revision: Callable[[], str]) -> str:
    """The sync that follows has the better message for whatever is wrong."""
    with suppress(InnernetError):
        return revision()
    return ""


def _refuse_half_saved(work: WorkingFolder) -> None:
    has_moved = {text.version for text in work.texts.values()}
    for path in work.missing():
        if path not in work.record.waiting and work.record.files[path].version not in has_moved:
            raise _HalfSavedError
    for path, text in work.texts.items():
        entry = work.record.files.get(path)
        size = int(entry.stamp.partition(" ")[0] or 0) if entry else 0
        if len(text.data) < 0.75 * size or (len(text.data) < size and not text.text.endswith("\n")):
            raise _HalfSavedError


def _events(folder: Path, poll_ms: int, stop: threading.Event) -> Iterator[bool]:
    """True after files have changed, and False each time that none has for `poll_ms`."""
    while not stop.is_set():
        try:
            for changes in watchfiles.watch(
                folder,
                watch_filter=None,
                debounce=_LONGEST_BURST_MS,
                step=_QUIET_MS,
                rust_timeout=poll_ms,
                yield_on_timeout=True,
                stop_event=stop,
                ignore_permission_denied=True,
            ):
                yield any(_matters(Path(path), folder) for _, path in changes)
        except (OSError, RuntimeError, ValueError):
            # The system has run out of watches, or has met a name that is not UTF-8 or a link that leads nowhere.
            yield from _scans(folder, poll_ms, stop)


def _scans(folder: Path, poll_ms: int, stop: threading.Event) -> Iterator[bool]:
    """The same for a while, by looking at each file. A large folder is looked at less often."""
    seen: object = None
    due, end = 0.0, time.monotonic() + _RESCAN_SECONDS
    while time.monotonic() < end and not stop.wait(poll_ms / 1000):
        start, stamps = time.monotonic(), seen
        if start >= due:
            stamps = _stamps_in(folder)
            due = start + max(_SCAN_SECONDS, 10 * (time.monotonic() - start))
        yield stamps != seen
        seen = stamps


def _stamps_in(folder: Path) -> dict[str, str]:
    try:
        return {path: stamp_of(status) for path, status in scan(folder).files.items()}
    except InnernetError:
        return {}  # the sync that follows says what is wrong


def _matters(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts if path.is_relative_to(folder) else ()
    return path.name == ".gitignore" or not any(map(is_hidden, parts))
