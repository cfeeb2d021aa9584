"""What a folder's files changed becomes one commit. The files themselves are never written."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from innernet_tui.backend.memory import Backend
from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound, Refused
from innernet_tui.folders.filenames import identity, page_at
from innernet_tui.folders.reports import Ask, FileChange, changes_of, doubt_if_unrelated
from innernet_tui.folders.scan import ATTACHMENT, Skipped
from innernet_tui.folders.working_folder import Progress, WorkingFolder, default_slug
from innernet_tui.model.folders import FolderView, SentFile
from innernet_tui.model.pages import TRUNK, Ref


@dataclass(frozen=True, slots=True)
class Imported:
    """`commit` is None if the files had nothing new. `created` says that the project is new.

    `merged` and `stale` name pages that had changed in the memory: the first took the file's edit too, and the second
    stay as they are. `conflicts` wait on the branch `waits_on`. `history` counts the commits that came from git.
    """

    project: str
    created: bool
    commit: str | None
    added: int
    modified: int
    removed: int
    unchanged: int
    skipped: tuple[Skipped, ...]
    refused: tuple[Skipped, ...]
    merged: tuple[str, ...]
    stale: tuple[str, ...]
    conflicts: tuple[FileChange, ...]
    waits_on: str | None
    history: int
    branch: str


def import_folder(
    backend: Backend,
    folder: Path,
    *,
    project: str | None = None,
    branch: str | None = None,
    prune: bool = False,
    force: bool = False,
    hidden: bool = False,
    personal: bool = False,
    git: bool = False,
    message: str = "",
    progress: Progress | None = None,
    ask: Ask = lambda doubt: None,
) -> Imported:
    """Import into `project` (by default, the folder's name as a slug), which is made if need be.

    With `force`, `prune` goes ahead even if the folder looks like the wrong one.
    """
    work = WorkingFolder(backend, project or default_slug(folder), folder, "import", branch)
    with work.held():
        work.scan(hidden=hidden)
        require_files(work)
        history = None
        if git:
            from innernet_tui.folders.git_import import GitImport

            history = GitImport(work, hidden=hidden, personal=personal)
        view = _look(work)
        created = view is None
        work.read(personal=personal, progress=None if history else progress)
        if view is None:
            create_project(backend, work)
            view = work.look()
        doubt_if_unrelated(work, view.pages or (), ask)
        replayed = 0
        if history:
            replayed = history.bring_in(progress)
            view = work.look()
            work.read(personal=personal)

        files = work.changes()
        if prune or history:
            files += _pruned(work, view, files, force, only_own=not prune)
        sent = work.send(files, message) if files else None
        work.record.mark = sent.mark if sent else view.mark
        work.save()

    outcomes = sent.files if sent else ()
    results = Counter(outcome.result for outcome in outcomes)
    modified, conflicts = results["modified"] + results["merged"], changes_of(outcomes, "waits")
    touched = {one.path for one in outcomes if one.result != "unchanged"}
    stale = {one.name for one in outcomes if one.result == "stale"} | _behind(work, view, touched)
    return Imported(
        project=work.memory.slug,
        created=created,
        commit=sent.commit if sent else None,
        added=results["added"],
        modified=modified,
        removed=results["removed"],
        unchanged=len(
            work.listing.files.keys() - {one.path for one in outcomes if one.result not in ("unchanged", "stale")}
        ),
        skipped=tuple(work.listing.skipped),
        refused=tuple(work.refused),
        merged=tuple(one.name for one in outcomes if one.result == "merged"),
        stale=tuple(sorted(stale)),
        conflicts=conflicts,
        waits_on=sent.waits_on if sent and conflicts else None,
        history=replayed,
        branch=sent.branch if sent else view.branch,
    )


def require_files(work: WorkingFolder) -> None:
    if not work.listing.files:
        passed = [skipped for skipped in (*work.listing.unreadable, *work.listing.skipped) if skipped.why != ATTACHMENT]
        example = f" Skipped {passed[0].path}: {passed[0].why.rstrip('.')}." if passed else ""
        raise InvalidInput(f"{work.folder} holds no .md, .mdx, .markdown or .node.json file. Check the path.{example}")


def create_project(backend: Backend, work: WorkingFolder) -> None:
    """No project is made for a folder that has nothing to put in it."""
    if work.refused and not work.texts:
        raise InvalidInput(" ".join(refused.why for refused in work.refused[:20]))
    with suppress(AlreadyExists):  # another process made it just now, or it is someone else's, as the next call says
        backend.create_project(work.memory.slug)


def _look(work: WorkingFolder) -> FolderView | None:
    """None if there is no such project. The record of an earlier project of that name is dropped."""
    try:
        view = work.look()
    except NotFound:
        if work.branch not in (None, TRUNK):
            raise
        work.forget()
        return None
    if view.continues:
        return view
    work.forget()
    return work.look()


def _behind(work: WorkingFolder, view: FolderView, touched: set[str]) -> set[str]:
    """The pages that have moved on from files that nobody touched."""
    pages = {page.page: page for page in view.pages or ()}
    bases = (
        entry.base for path, entry in work.record.files.items() if path in work.listing.files and path not in touched
    )
    return {base.name for base in bases if base.page not in pages or pages[base.page].version != base.version}


def _pruned(
    work: WorkingFolder, view: FolderView, files: list[SentFile], force: bool, only_own: bool
) -> list[SentFile]:
    """The removals of pages that an import brought, and whose files are gone.

    A folder speaks only for the kinds that it holds, not for what was skipped, and not for a page that someone else
    has imported since it first met the project: its own files are just older than that.
    """
    pages = {page.page: page for page in view.pages or ()}
    held = {identity(page_at(path)) for path in (*work.listing.files, *work.listing.unseen)}
    kinds = {page_at(path).kind for path in work.listing.files}
    present = {entry.base.page for path, entry in work.record.files.items() if path in work.listing.files}
    moved = {file.old_path for file in files}
    own = {work.record.files[path].base.page: path for path in work.missing() if path in work.record.files}
    gone, shared = [], 0
    for file in work.memory.folders.imported(branch=work.branch):
        page = pages.get(file.base.page) if file.base else None
        if page is None or page.kind not in kinds or work.listing.covers(file.path):
            continue
        if page.page in present or held & {identity(page_at(file.path)), identity(Ref(page.name, page.kind))}:
            shared += 1
        elif page.page in own and own[page.page] not in moved:
            gone.append(work.as_sent(own[page.page]))
        elif page.page not in own and not only_own and file.number <= work.record.met:
            gone.append(replace(work.as_sent(file.path), base=file.base))

    # One README in common does not make it the right folder. Files that were only moved are no loss.
    if not force and gone and (shared == 0 or len(gone) > 9 * shared):
        planned = work.memory.folders.plan(work.sender, files + gone, branch=work.branch).files
        shared += sum(outcome.old_path is not None for outcome in planned)
        lost = sum(outcome.result == "removed" for outcome in planned)
        if lost and (shared == 0 or lost > 9 * shared):
            raise Refused(
                f"{work.folder} has {shared:,} of the {shared + lost:,} imported pages of {work.memory.slug}, "
                f"so --prune would remove {lost:,}. Check the path, or add --force."
            )
    return gone
