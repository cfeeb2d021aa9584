"""What a folder's files changed becomes one commit. The files themselves are never written."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound, Refused
from innernet_tui.folders.filenames import identity, page_at
from innernet_tui.folders.ignored import is_in_git
from innernet_tui.folders.reports import Ask, FileChange, changes_of, doubt_if_unrelated
from innernet_tui.folders.scan import ATTACHMENT, Skipped
from innernet_tui.folders.working_folder import Progress, WorkingFolder, default_slug
from innernet_tui.model.folders import FileOutcome, FolderView, Sent, SentFile
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.model.quick_dataclass import quick_dataclass

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend

if TYPE_CHECKING:
    from innernet_tui.folders.git.linked_checkout import LinkedCheckout


@quick_dataclass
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
    backend: "Backend",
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
    with work.held(), ExitStack() as closing:
        view = _look(work)
        checkout = _scan(work, with_past=git, hidden=hidden, personal=personal)
        if checkout:
            closing.callback(checkout.close)
        created = view is None
        work.read(personal=personal, also=checkout.to_send_again() if checkout else (), progress=progress)
        if view is None:
            create_project(backend, work)
            view = work.look()
        doubt_if_unrelated(work, view.pages or (), ask)

        if checkout:
            work.note_pull(checkout.tree.repository.head)
            changes = checkout.changes()
            files = [file for file in changes if git or prune or not _is_own_removal(file)]
            checkout.take(view.pages or (), files, progress, message=message, with_past=git)
            checkout.judge_as_a_checkout()
            view = work.look(corrects=False)
        else:
            changes, files = work.changes(work.missing()), work.changes()
        if prune:
            files = _with(files, _pruned(work, view, files, force))
        if any(file.base is None and file.content is not None for file in files):
            gone = [*changes, *_moved_since_last_import(work, view, files)]
            files = _with(files, [replace(file, only_if_moved=True) for file in gone])
        sent = work.send(files, message) if files else None
        work.record.mark = sent.mark if sent else view.mark
        if checkout:
            checkout.note_sent()
        work.save()

    from_git = tuple(checkout.follower.outcomes.values()) if checkout else ()
    history = checkout.follower.commits if checkout else 0
    refused = [Skipped(one.path, one.why) for one in from_git if one.result == "refused"]
    # What git's commits did is counted as history, except for a clash.
    outcomes = (*(sent.files if sent else ()), *(one for one in from_git if one.result == "waits"))
    commit = sent.commit if sent else None
    first = checkout.follower.first if checkout else None
    if first and first.commit:  # the first tip is this user's own sending, as a plain folder's files are
        commit = commit or first.commit
        outcomes = _with_the_first_tip(outcomes, first.files)
    results = Counter(outcome.result for outcome in outcomes)
    modified, conflicts = len(changes_of(outcomes, "modified", "merged")), changes_of(outcomes, "waits")
    touched = {one.path for one in outcomes if one.result != "unchanged"}
    stale = {one.name for one in outcomes if one.result == "stale"} | _behind(work, view, touched)
    return Imported(
        project=work.memory.slug,
        created=created,
        commit=commit,
        added=results["added"],
        modified=modified,
        removed=results["removed"],
        unchanged=len(
            work.listing.files.keys() - {one.path for one in outcomes if one.result not in ("unchanged", "stale")}
        ),
        skipped=tuple(work.listing.skipped),
        refused=tuple({file.path: file for file in (*refused, *work.refused)}.values()),
        merged=tuple(one.name for one in outcomes if one.result == "merged"),
        stale=tuple(sorted(stale)),
        conflicts=conflicts,
        waits_on=_waits_on(sent, checkout) if conflicts else None,
        history=history,
        branch=sent.branch if sent else view.branch,
    )


def _scan(work: WorkingFolder, *, with_past: bool, hidden: bool, personal: bool) -> "LinkedCheckout | None":
    """Scan the folder. Give None unless it is a checkout whose git branch the memory follows, or is to follow."""
    tree = None
    if is_in_git(work.folder) and work.folder.is_dir():
        from innernet_tui.folders.git.work_tree import work_tree_of

        tree = work_tree_of(work.folder, was_a_checkout=with_past, may_fetch=with_past)
    work.scan(hidden=hidden)
    require_files(work)
    if tree is None and with_past:
        raise InvalidInput(f"{work.folder} is not in a git work tree. Name a folder that is, or leave out --git.")
    if tree is None or not tree.repository.head:
        return None
    from innernet_tui.folders.git.linked_checkout import checkout_to_import

    return checkout_to_import(work, tree, with_past=with_past, hidden=hidden, personal=personal)


def _with_the_first_tip(outcomes: Sequence[FileOutcome], first: Sequence[FileOutcome]) -> tuple[FileOutcome, ...]:
    """A file that has landed with git's first tip was no news afterwards, and is counted once."""
    landed = {one.path: one for one in first if one.result in ("added", "modified", "merged", "removed")}
    others = [one for one in outcomes if one.path not in landed or one.result == "waits"]
    return (*landed.values(), *others)


def _waits_on(sent: Sent | None, checkout: "LinkedCheckout | None") -> str | None:
    if sent and any(outcome.result == "waits" for outcome in sent.files):
        return sent.waits_on
    return checkout.follower.waits_on if checkout else None


def require_files(work: WorkingFolder) -> None:
    if not work.listing.files:
        passed = [skipped for skipped in (*work.listing.unreadable, *work.listing.skipped) if skipped.why != ATTACHMENT]
        example = f" Skipped {passed[0].path}: {passed[0].why.rstrip('.')}." if passed else ""
        raise InvalidInput(f"{work.folder} holds no .md, .mdx, .markdown or .node.json file. Check the path.{example}")


def create_project(backend: "Backend", work: WorkingFolder) -> None:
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


def _with(files: list[SentFile], more: list[SentFile]) -> list[SentFile]:
    """`files`, and those of `more` whose paths are not among them."""
    named = {file.path for file in files}
    return files + [file for file in more if file.path not in named]


def _is_own_removal(file: SentFile) -> bool:
    """Whether a checkout's file is gone, though git has not published that."""
    return file.content is None and not (file.git and file.git.is_as_published)


def _moved_since_last_import(work: WorkingFolder, view: FolderView, files: list[SentFile]) -> list[SentFile]:
    """For a fresh checkout, the imported files that it may have moved. Another folder's likenesses are no moves."""
    if work.source or not view.pages:
        return []
    gone, shared = _imported_and_gone(work, view)
    missing = set(work.missing())
    gone = [file for file in gone if file.path not in missing]
    if len(gone) < shared or not gone:
        return gone
    planned = work.memory.folders.plan(work.sender, _with(files, gone), branch=work.branch).files
    moved = sum(outcome.old_path is not None for outcome in planned)
    return gone if shared + moved > len(gone) - moved else []


def _imported_and_gone(work: WorkingFolder, view: FolderView) -> tuple[list[SentFile], int]:
    """The removals of pages that an import brought and whose files are gone, and how many others the folder has.

    A folder speaks only for the kinds that it holds, not for what was skipped, and not for a page that someone else
    has imported since it first met the project: its own files are just older than that.
    """
    pages = {page.page: page for page in view.pages or ()}
    held = {identity(page_at(path)) for path in (*work.listing.files, *work.listing.unseen)}
    kinds = {page_at(path).kind for path in work.listing.files}
    present = {entry.base.page for path, entry in work.record.files.items() if path in work.listing.files}
    own = {work.record.files[path].base.page: path for path in work.missing() if path in work.record.files}
    gone, shared = [], 0
    for file in work.memory.folders.imported(branch=work.branch):
        page = pages.get(file.base.page) if file.base else None
        if page is None or page.kind not in kinds or work.listing.covers(file.path):
            continue
        if page.page in present or held & {identity(page_at(file.path)), identity(Ref(page.name, page.kind))}:
            shared += 1
        elif page.page in own:
            gone.append(work.as_sent(own[page.page]))
        elif file.number <= work.record.met:
            gone.append(replace(work.as_sent(file.path), base=file.base))
    ignored = work.listing.ignored_among(file.path for file in gone)
    return [file for file in gone if file.path not in ignored], shared


def _pruned(work: WorkingFolder, view: FolderView, files: list[SentFile], force: bool) -> list[SentFile]:
    gone, shared = _imported_and_gone(work, view)
    # One README in common does not make it the right folder. Files that were only moved are no loss.
    if not force and gone and (shared == 0 or len(gone) > 9 * shared):
        planned = work.memory.folders.plan(work.sender, _with(files, gone), branch=work.branch).files
        shared += sum(outcome.old_path is not None for outcome in planned)
        lost = sum(outcome.result == "removed" for outcome in planned)
        if lost and (shared == 0 or lost > 9 * shared):
            raise Refused(
                f"{work.folder} has {shared:,} of the {shared + lost:,} imported pages of {work.memory.slug}, "
                f"so --prune would remove {lost:,}. Check the path, or add --force."
            )
    return gone
