"""Making a folder and the memory agree: an import and an export in one, with guards against either wiping the other."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from innernet_tui.errors import Forbidden, InvalidInput, NotFound, Refused, Unavailable
from innernet_tui.folders.filenames import page_at
from innernet_tui.folders.ignored import is_in_git
from innernet_tui.folders.incoming import Incoming, incoming
from innernet_tui.folders.links import FolderLink, keep_link
from innernet_tui.folders.personal import is_an_agents_folder
from innernet_tui.folders.reports import Ask, Doubt, FileChange, GitStatus, changes_of, doubt_if_unrelated, is_most
from innernet_tui.folders.scan import Skipped
from innernet_tui.folders.working_folder import Progress, WorkingFolder
from innernet_tui.model.folders import AGENTS_BRANCH, EMPTIED, FileOutcome, FileResult, FolderView, Sent, SentFile
from innernet_tui.model.pages import TRUNK
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.backend.memory import Backend
    from innernet_tui.folders.git.linked_checkout import LinkedCheckout

_LANDED: tuple[FileResult, ...] = ("added", "modified", "merged", "removed")
_TRIES, _SECONDS_BETWEEN_TRIES = 10, 0.2


@quick_dataclass
class FolderStatus:
    """What a sync did, or would do. `incoming` change files, and `outgoing` change pages on `branch`, in `commit`.

    `conflicts` wait on the branch `waits_on`. `created` says that the project is new.
    A git checkout also has `git`, and may say why it is `paused`, or why it is `behind` and receives nothing.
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
    paused: str | None = None
    behind: str | None = None
    git: GitStatus | None = None

    @property
    def has_news(self) -> bool:
        git = self.git
        return bool(self.incoming or self.outgoing or (git and (git.commits or git.made)))


class GitIsAtWork(Unavailable):
    """git changed the checkout while its files were being read, so they may be half of one commit and half another."""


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
    view = _look(work, link)
    with _checkout_of(work, link) as checkout:
        if checkout:
            checkout.look()
            checkout.judge_as_a_checkout()
        if checkout and checkout.paused:
            return _with_git(_status(work, link.branch or TRUNK, [], ()), checkout, is_done=False)
        view, files = _read(work, link, view, checkout, None)
        if view is None:
            added = [FileOutcome(path, *page_at(path), "added") for path in work.texts]
            return _status(work, link.branch or TRUNK, added, (), created=True)
        planned = work.memory.folders.plan(work.sender, files, branch=link.branch).files if files else ()
        work.take(outcome for outcome in planned if outcome.result not in _LANDED)
        arriving: tuple[FileChange, ...] = ()
        if checkout is None or checkout.receives:
            arriving = _changes_in(_incoming(work, view, checkout)) + changes_of(planned, "merged")
        return _with_git(_status(work, view.branch, list(planned), arriving), checkout, is_done=False)


def sync_folder(
    backend: Backend,
    link: FolderLink,
    *,
    message: str = "",
    git_branch: str | None = None,
    ask: Ask = refuse_removals,
    progress: Progress | None = None,
    inspect: Callable[[WorkingFolder], None] = lambda work: None,
    retries_commit: bool = True,
    stops_commits: bool = False,
) -> FolderStatus:
    """Link the folder, and sync it. `inspect` sees what was read before anything is sent, and may raise.

    `git_branch` is the one that a checkout's memory is to follow from now on. `stops_commits` ends the commits of
    every link to its repository.
    """
    tries = 0
    while True:
        work = _working_folder(backend, link)
        try:
            with work.held():
                view = _look(work, link)
                with _checkout_of(work, link, git_branch) as checkout:
                    if checkout and stops_commits:
                        checkout.say_who_commits(stops_all=True)
                    status = _sync(backend, work, link, view, checkout, message, ask, progress, inspect)
                    if checkout:
                        checkout.commit(retries=retries_commit)
                    work.save()
                    return _with_git(status, checkout, is_done=True)
        except GitIsAtWork:
            tries += 1
            if tries == _TRIES:
                raise
            time.sleep(_SECONDS_BETWEEN_TRIES)


def commit_to_git(backend: Backend, link: FolderLink) -> GitStatus | None:
    """Only the part of a sync that commits the memory's changes. No file is read. None if the link makes no commits."""
    if link.commit_to is None:
        return None
    work = _working_folder(backend, link)
    with work.held():
        view = _look(work, link)
        with _checkout_of(work, link) as checkout:
            assert checkout is not None
            checkout.take(view.pages or () if view else (), [], None)
            checkout.say_who_commits()
            checkout.commit(retries=True)
            work.save()
            status = checkout.status(is_done=True)
            return replace(status, problem=status.problem or checkout.why_behind())


def stop_committing(backend: Backend, link: FolderLink) -> None:
    """For a link that is about to go. While the memory counts on its commits, no clone gets text in any other way."""
    work = _working_folder(backend, link)
    work.load()
    if work.record.git.source:
        work.memory.folders.set_committing(replace(work.sender, source=work.record.git.source), on=False)


def _sync(
    backend: Backend,
    work: WorkingFolder,
    link: FolderLink,
    view: FolderView | None,
    checkout: LinkedCheckout | None,
    message: str,
    ask: Ask,
    progress: Progress | None,
    inspect: Callable[[WorkingFolder], None],
) -> FolderStatus:
    from innernet_tui.folders.export_folder import make_folder
    from innernet_tui.folders.import_folder import create_project, require_files

    is_paused = checkout is not None and checkout.paused is not None
    files: list[SentFile] = []
    if not is_paused:
        view, files = _read(work, link, view, checkout, progress)
        inspect(work)
        if checkout and files and checkout.has_moved():
            raise GitIsAtWork(f"git is at work in {link.folder}. Try again when it is done, or remove its index.lock.")
    created = view is None
    if view is None:
        if not (work.refused or is_paused):
            require_files(work)
        create_project(backend, work)
        view = work.look()
    doubt_if_unrelated(work, view.pages or (), ask)
    if checkout:
        checkout.take(view.pages or (), files, progress, message=message)
        checkout.judge_as_a_checkout()
        checkout.say_who_commits()
        files = checkout.own_among(files)
    _doubt_if_pages_go(work, files, ask)
    if not is_paused and not work.folder.exists():
        make_folder(work.folder)
        work.scan()  # for what a repository around it ignores
    keep_link(link)
    work.record.has_synced = True

    if checkout:
        checkout.note_sending()
    sent = _send(work, files, message) if files else None
    if checkout and (sent or not files):
        checkout.note_sent()
    done = Incoming()
    if checkout is None or checkout.receives:
        done = _receive(work, view, checkout, ask, progress, has_sent=bool(files))
    elif sent is None:
        work.record.mark = view.mark
    work.refused += done.blocked
    if sent is None:
        return _status(work, view.branch, [], _changes_in(done), created=created)
    return _status(work, sent.branch, list(sent.files), _changes_in(done), sent.commit, created)


def _receive(
    work: WorkingFolder,
    view: FolderView,
    checkout: LinkedCheckout | None,
    ask: Ask,
    progress: Progress | None,
    *,
    has_sent: bool,
) -> Incoming:
    from innernet_tui.folders.receive import clear_leftovers, receive

    has_taken = checkout is not None and (checkout.follower.commits > 0 or checkout.follower.first is not None)
    is_unlisted_but_changed = view.pages is None and view.commit != work.record.agreed_at
    if has_sent or has_taken or is_unlisted_but_changed:
        view = work.look(known=work.record.agreed_at, corrects=False)
    if view.pages is None:
        clear_leftovers(work)
        return Incoming()
    plan = _incoming(work, view, checkout)
    removed, total = len(plan.removals), len(work.listing.files)
    if is_most(removed, total):
        ask(Doubt(f"This would remove {removed:,} of the {total:,} files in {work.folder}.", removes=True))
    if checkout and (plan.deliveries or plan.removals) and checkout.has_moved():
        plan = plan.without({delivery.path for delivery in plan.deliveries}.union(plan.removals))
    return receive(work, view, plan, progress)


def _incoming(work: WorkingFolder, view: FolderView, checkout: LinkedCheckout | None) -> Incoming:
    if view.pages is None:
        return Incoming()
    plan = incoming(work, view.pages)
    return plan.without(checkout.withheld(plan)) if checkout else plan


def _working_folder(backend: Backend, link: FolderLink) -> WorkingFolder:
    return WorkingFolder(backend, link.project, Path(link.folder), "sync", link.branch)


@contextmanager
def _checkout_of(
    work: WorkingFolder, link: FolderLink, git_branch: str | None = None
) -> Iterator[LinkedCheckout | None]:
    """Scan the folder, and give None if it is a plain one. git is asked first, to notice if it then changes files."""
    tree = None
    if is_in_git(work.folder):
        from innernet_tui.folders.git.work_tree import work_tree_of

        tree = work_tree_of(work.folder, was_a_checkout=bool(work.record.git.source))
    work.scan()
    if tree is None:
        if git_branch or link.commit_to:
            raise InvalidInput(
                f"git tracks no page in {link.folder}, so it has no git branch to follow or commit to. "
                "Commit a page there, or sync with --no-commit and without --git-branch."
            )
        yield None
        return
    from innernet_tui.folders.git.linked_checkout import LinkedCheckout

    checkout = LinkedCheckout(work, tree, named=git_branch, commit_to=link.commit_to, personal=link.personal)
    with closing(checkout):
        yield checkout


def _with_git(status: FolderStatus, checkout: LinkedCheckout | None, *, is_done: bool) -> FolderStatus:
    if checkout is None:
        return status
    git, first = checkout.status(is_done=is_done), checkout.follower.first
    if first and first.commit:  # the present is the user's own sending, as a plain folder's files are
        sent = {change.path: change for change in (*status.outgoing, *changes_of(first.files, *_LANDED))}
        status = replace(status, outgoing=tuple(sent.values()), commit=status.commit or first.commit)
    refused = tuple({file.path: file for file in (*git.refused, *status.refused)}.values())
    return replace(status, paused=checkout.paused, behind=checkout.why_behind(), git=git, refused=refused)


def _look(work: WorkingFolder, link: FolderLink) -> FolderView | None:
    """None if there is no such project yet."""
    start_again = f"To start again, run `innernet-tui sync --unlink {link.folder}` and then sync it."
    try:
        view = work.look(known=work.record.agreed_at)
    except NotFound as error:
        if work.record.has_synced:
            raise Refused(f"{error} No file was touched. {start_again}") from None
        work.forget()
        return None
    if view.continues:
        return view
    if work.record.has_synced:
        raise Refused(
            f"The project {link.project} is not the one that {link.folder} last synced with: it was made anew, or "
            f"restored from an older backup. No file was touched. {start_again}"
        )
    work.forget()
    return work.look()


def _read(
    work: WorkingFolder,
    link: FolderLink,
    view: FolderView | None,
    checkout: LinkedCheckout | None,
    progress: Progress | None,
) -> tuple[FolderView | None, list[SentFile]]:
    """The files to send. If the record has to start afresh for that, so does the view."""
    missing = work.missing()
    if missing and not work.listing.files and checkout is None:
        if work.record.has_synced:
            raise Refused(
                f"{link.folder} had {count(len(missing), 'file')} and now has none, so nothing was synced. Is its disk "
                f"mounted? To fill it again, run `innernet-tui export {link.folder}`."
            )
        work.forget()
        view = view and work.look()
    work.read(personal=link.personal, also=checkout.to_send_again() if checkout else (), progress=progress)
    if checkout is None:
        return view, work.changes(work.missing())
    work.note_pull(checkout.tree.repository.head)
    return view, checkout.changes()


def _doubt_if_pages_go(work: WorkingFolder, files: list[SentFile], ask: Ask) -> None:
    """Also when every file goes, however few: another disk may be mounted in the folder's place."""
    total = len(work.record.files) or len(files)

    def is_too_many(removed: int) -> bool:
        return is_most(removed, total) or 1 < total <= removed

    going = {file.path for file in files if not (file.content or "").strip() and not file.waits}
    if not is_too_many(len(going)):
        return
    planned = work.memory.folders.plan(work.sender, files, branch=work.branch).files
    removed = sum(outcome.result == "removed" for outcome in planned)  # the rest were moved, or wait
    emptied = sum(outcome.why == EMPTIED and outcome.path in going for outcome in planned)
    if is_too_many(removed + emptied):
        share = f"{removed + emptied:,} of the {total:,} pages of {work.memory.slug}"
        text = f"The files of {share} are gone or empty." if emptied else f"This would remove {share}."
        ask(Doubt(text, removes=True))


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
