"""Making a folder and the memory agree: an import and an export in one, with guards against either wiping the other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.errors import Forbidden, NotFound, Refused
from innernet_tui.folders.filenames import page_at
from innernet_tui.folders.incoming import Incoming, incoming
from innernet_tui.folders.links import FolderLink, keep_link
from innernet_tui.folders.personal import is_an_agents_folder
from innernet_tui.folders.reports import Ask, Doubt, FileChange, changes_of, doubt_if_unrelated, is_most
from innernet_tui.folders.scan import Skipped
from innernet_tui.folders.working_folder import Progress, WorkingFolder
from innernet_tui.model.folders import AGENTS_BRANCH, FileOutcome, FolderView, Sent, SentFile
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend

_LANDED = ("added", "modified", "merged", "removed")


@dataclass(frozen=True, slots=True)
class FolderStatus:
    """What a sync did, or would do. `incoming` change files, and `outgoing` change pages on `branch`, in `commit`.

    `conflicts` wait on the branch `waits_on`. `created` says that the project is new.
    """

    folder: str
    project: str
    branch: str
    incoming: tuple[FileChange, ...]
    outgoing: tuple[FileChange, ...]
    conflicts: tuple[FileChange, ...]
    refused: tuple[Skipped, ...]
    skipped: tuple[Skipped, ...]
    waits_on: str | None = None
    commit: str | None = None
    created: bool = False


def refuse_removals(doubt: Doubt) -> None:
    """The answer when there is nobody to ask."""
    if doubt.removes:
        raise Refused(f"{doubt.text} Nothing was removed. If that is meant, run `innernet-tui sync --yes` there.")


def default_branch(folder: Path) -> str | None:
    """What an agent writes in its own memory folder is reviewed before it reaches trunk."""
    return AGENTS_BRANCH if is_an_agents_folder(folder) else None


def folder_status(backend: Backend, link: FolderLink) -> FolderStatus:
    """What `sync_folder` would do. It writes nothing, and takes no lock."""
    work = _working_folder(backend, link)
    work.load()
    view = _begin(work, link, None)
    if view is None:
        added = [FileOutcome(path, *page_at(path), "added") for path in work.texts]
        return _status(work, link.branch or TRUNK, added, (), created=True)
    files = work.changes(work.missing())
    planned = work.memory.folders.plan(work.sender, files, branch=link.branch).files if files else ()
    work.take(outcome for outcome in planned if outcome.result not in _LANDED)
    arriving = _changes_in(incoming(work, view.pages)) if view.pages is not None else ()
    return _status(work, view.branch, list(planned), arriving + changes_of(planned, "merged"))


def sync_folder(
    backend: Backend,
    link: FolderLink,
    *,
    message: str = "",
    ask: Ask = refuse_removals,
    progress: Progress | None = None,
    inspect: Callable[[WorkingFolder], None] = lambda work: None,
) -> FolderStatus:
    """Link the folder, and sync it. `inspect` sees what was read before anything is sent, and may raise."""
    from innernet_tui.folders.export_folder import make_folder
    from innernet_tui.folders.import_folder import create_project, require_files
    from innernet_tui.folders.receive import clear_leftovers, receive

    work = _working_folder(backend, link)
    with work.held():
        view = _begin(work, link, progress)
        inspect(work)
        created = view is None
        if view is None:
            if not work.refused:
                require_files(work)
            create_project(backend, work)
            view = work.look()
        doubt_if_unrelated(work, view.pages or (), ask)
        files = work.changes(work.missing())
        _doubt_if_pages_go(work, files, ask)
        make_folder(work.folder)
        keep_link(link)
        work.record.has_synced = True

        sent = _send(work, files, message) if files else None
        if files or (view.pages is None and view.commit != work.record.agreed_at):
            view = work.look(known=work.record.agreed_at, corrects=False)
        done = Incoming()
        if view.pages is not None:
            plan = incoming(work, view.pages)
            removed, total = len(plan.removals), len(work.listing.files)
            if is_most(removed, total):
                ask(Doubt(f"This would remove {removed:,} of the {total:,} files in {link.folder}.", removes=True))
            done = receive(work, view, plan, progress)
        else:
            clear_leftovers(work)
        work.save()
    work.refused += done.blocked
    if sent is None:
        return _status(work, view.branch, [], _changes_in(done), created=created)
    return _status(work, sent.branch, list(sent.files), _changes_in(done), sent.commit, created)


def _working_folder(backend: Backend, link: FolderLink) -> WorkingFolder:
    return WorkingFolder(backend, link.project, Path(link.folder), "sync", link.branch)


def _begin(work: WorkingFolder, link: FolderLink, progress: Progress | None) -> FolderView | None:
    """Scan, look and read. Returns None if there is no such project yet."""
    start_again = f"To start again, run `innernet-tui sync --unlink {link.folder}` and then sync it."
    work.scan()
    try:
        view = work.look(known=work.record.agreed_at)
    except NotFound as error:
        if work.record.has_synced:
            raise Refused(f"{error} No file was touched. {start_again}") from None
        view = None
    if view is None or not view.continues:
        if work.record.has_synced:
            raise Refused(
                f"The project {link.project} is not the one that {link.folder} last synced with: it was made anew, or "
                f"restored from an older backup. No file was touched. {start_again}"
            )
        work.forget()
        view = view and work.look()

    if not work.listing.files and (missing := work.missing()):
        if work.record.has_synced:
            raise Refused(
                f"{link.folder} had {count(len(missing), 'file')} and now has none, so nothing was synced. Is its disk "
                f"mounted? To fill it again, run `innernet-tui export {link.folder}`."
            )
        work.forget()
        view = view and work.look()
    work.read(personal=link.personal, progress=progress)
    return view


def _doubt_if_pages_go(work: WorkingFolder, files: list[SentFile], ask: Ask) -> None:
    """Also when every file goes, however few: another disk may be mounted in the folder's place."""
    total = len(work.record.files)

    def is_too_many(removed: int) -> bool:
        return is_most(removed, total) or 1 < total <= removed

    if is_too_many(sum(file.content is None for file in files)):
        planned = work.memory.folders.plan(work.sender, files, branch=work.branch).files
        removed = sum(outcome.result == "removed" for outcome in planned)  # the rest were moved, or wait
        if is_too_many(removed):
            ask(Doubt(f"This would remove {removed:,} of the {total:,} pages of {work.memory.slug}.", removes=True))


def _send(work: WorkingFolder, files: list[SentFile], message: str) -> Sent | None:
    """Someone who may only read still receives."""
    try:
        return work.send(files, message)
    except Forbidden as error:
        planned = work.memory.folders.plan(work.sender, files, branch=work.branch).files
        work.take(one for one in planned if one.result in ("unchanged", "stale", "refused"))
        work.refused += [Skipped(one.path, str(error)) for one in planned if one.result in (*_LANDED, "waits")]
        return None


def _changes_in(plan: Incoming) -> tuple[FileChange, ...]:
    changes = [FileChange(*page_at(path), "removed", path=path) for path in plan.removals]
    for path, page, old_path in plan.deliveries:
        old_name = page_at(old_path).name if old_path and old_path != path else None
        changes.append(FileChange(page.name, page.kind, "modified" if old_path else "added", old_name, path=path))
    return tuple(sorted(changes, key=lambda change: change.path))


def _status(
    work: WorkingFolder,
    branch: str,
    outcomes: list[FileOutcome],
    arriving: tuple[FileChange, ...],
    commit: str | None = None,
    created: bool = False,
) -> FolderStatus:
    conflicts = changes_of(outcomes, "waits")
    return FolderStatus(
        folder=str(work.folder),
        project=work.memory.slug,
        branch=branch,
        incoming=arriving,
        outgoing=changes_of(outcomes, "added", "modified", "merged", "removed"),
        conflicts=conflicts,
        refused=tuple(work.refused),
        skipped=tuple(work.listing.skipped),
        waits_on=work.record.waits_on if conflicts else None,
        commit=commit,
        created=created,
    )
