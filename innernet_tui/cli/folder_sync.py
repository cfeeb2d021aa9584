"""`sync` and `status` for a working folder."""

from __future__ import annotations

import dataclasses
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from innernet_tui.cli import output
from innernet_tui.cli.folder_lines import (
    ask_about,
    can_ask,
    is_answered_by_init,
    some_of,
    tell_passed_over,
    verbose_option,
    waiting_file_lines,
    withheld_lines,
)
from innernet_tui.cli.layout import short
from innernet_tui.cli.options import branch_option, not_empty, with_session
from innernet_tui.cli.output import Line, Status
from innernet_tui.cli.session import Session
from innernet_tui.connect import Target, choose_project, named_project, open_store
from innernet_tui.errors import InnernetError, InvalidInput, NotFound, Unavailable
from innernet_tui.folders import links
from innernet_tui.folders.ignored import is_in_git
from innernet_tui.folders.links import COMMIT_BRANCH, FolderLink
from innernet_tui.folders.reports import Doubt, FileChange, GitStatus, how_to_clear_the_way
from innernet_tui.folders.sync_folder import (
    FolderStatus,
    default_branch,
    folder_status,
    refuse_removals,
    stop_committing,
    sync_folder,
)
from innernet_tui.folders.working_folder import default_slug
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.model.links import PageWarning

_MOST_LISTED = 20


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(readable=False), callback=not_empty)
@branch_option("Compare with this branch.")
@verbose_option
@with_session
def status(session: Session, folder: str | None, branch: str | None, verbose: bool) -> int:
    """Show what `sync` would do. Writes nothing.

    With no DIR, it is the linked folder that you are in. Exits 1 if a file clashes or cannot be read, or if a git
    checkout is paused.
    """
    link = link_for(session, folder, branch)
    found = folder_status(session.backend, link)
    session.answer(found, _status_lines(found, verbose, is_done=False))
    tell_passed_over(session, found.refused, found.skipped, verbose)
    return _exit_status(found)


def link_for(session: Session, folder: str | None, branch: str | None, personal: bool = False) -> FolderLink:
    """The link that the folder has or would get. It points the session at that link's memory.

    Options come first, and then the folder's link. Only if DIR is given, and the link came from the environment in
    the first place, can the environment move it.
    """
    kept = links.link_around(Path.cwd()) if folder is None else links.link_of(Path(folder))
    if kept is None and folder is None:
        raise NotFound("You are in no linked folder. Link one with `innernet-tui sync DIR`.")
    path = Path(kept.folder if kept else folder or ".").resolve()
    if kept:  # or the folder that the command is run in would pass for the environment
        session.target = session.target._replace(follows_folder=False)
    target = session.target
    was_named = bool(target.db or target.remote)
    if kept and not was_named:
        in_environment = os.environ.get("INNERNET_URL") or (not kept.is_server and os.environ.get("INNERNET_DB"))
        if folder is None or kept.was_named or not in_environment:
            session.target = _target_of(session, kept)
    backend = session.backend
    if kept and not was_named and not kept.is_server and backend.is_local and os.environ.get("INNERNET_URL"):
        move = f'innernet-tui sync {kept.folder} --remote "$INNERNET_URL"'
        session.aside(f"This folder is linked to {kept.location}, not to INNERNET_URL. To move it, run `{move}`.")
    if kept and kept.location == backend.location and name_key(target.project or kept.project) == kept.project:
        branch = branch or kept.branch
        return kept._replace(branch=None if branch == TRUNK else branch, personal=personal or kept.personal)

    project = named_project(target)
    if project is None:
        has_projects = backend.projects(limit=1).total
        project = choose_project(backend, target) if has_projects else default_slug(path)
    branch = branch or default_branch(path)
    slug = backend.memory(project).slug
    # The same project in another store, such as a team's server, keeps the link's git branch for commits.
    is_moving = kept is not None and kept.project == slug and branch in (None, TRUNK)
    return FolderLink(
        str(path),
        backend.location,
        not backend.is_local,
        was_named,
        slug,
        None if branch == TRUNK else branch,
        personal,
        kept.commit_to if kept and is_moving else None,
    )


def _target_of(session: Session, link: FolderLink) -> Target:
    """A link keeps no password, so a database's URL is taken from the environment where that names the same one."""
    if link.is_server:
        return session.target._replace(db=None, remote=link.location)
    in_environment = os.environ.get("INNERNET_DB")
    is_same = "://" in link.location and in_environment and open_store(in_environment, "cli").location == link.location
    return session.target._replace(db=in_environment if is_same else link.location, remote=None)


def with_commits(session: Session, link: FolderLink, commit_to: str | None, no_commit: bool) -> FolderLink:
    """The link with its git branch for the memory's changes. A new link of a checkout asks, on a terminal."""
    if commit_to and no_commit:
        raise InvalidInput("--commit-to and --no-commit say opposite things. Give one.")
    if commit_to or no_commit:
        return link._replace(commit_to=commit_to)
    folder = Path(link.folder)
    if link.branch or session.as_json or links.link_of(folder) or not (can_ask() and is_in_git(folder)):
        return link
    from innernet_tui.folders.git.work_tree import work_tree_of

    if work_tree_of(folder, was_a_checkout=False) is None:
        return link
    said = "This is a git checkout. The memory's changes can come back as commits, or as edits to its files."
    output.print_lines([[said]], err=True)
    if click.confirm(f"Commit them to the git branch {COMMIT_BRANCH}? Nothing is pushed.", default=True, err=True):
        return link._replace(commit_to=COMMIT_BRANCH)
    return link


def sync_once(
    session: Session, link: FolderLink, message: str, yes: bool, git_branch: str | None, no_commit: bool
) -> FolderStatus:
    def ask(doubt: Doubt) -> None:
        if doubt.removes and not yes and not can_ask():
            refuse_removals(doubt)
        if not (yes or is_answered_by_init(doubt, Path(link.folder), link.project)):
            ask_about(doubt)

    kept = links.link_of(Path(link.folder))
    was_linked = kept is not None and kept._replace(commit_to=link.commit_to) == link
    with output.progress("Syncing") as report:
        synced = sync_folder(
            session.backend,
            link,
            message=message,
            git_branch=git_branch,
            stops_commits=no_commit,
            ask=ask,
            progress=report,
        )
    if not was_linked and not session.as_json:
        where = f" on {link.branch or TRUNK} ({link.location})."
        made: list[Line] = [["Created project ", (link.project, "name"), "."]] if synced.created else []
        output.print_lines([*made, [f"Linked {link.folder} to ", (link.project, "name"), where]])
    return synced


def tell_synced(
    session: Session,
    synced: FolderStatus,
    verbose: bool,
    more: dict[str, object] | None = None,
    *,
    is_new: bool = False,
) -> int:
    """`more` are further fields for `--json`. The files that a rule skips are counted only when the link `is_new`."""
    broken = _broken_by_moves(session, synced)
    status = {field.name: getattr(synced, field.name) for field in dataclasses.fields(synced)}
    fields = status | {"broken_links": broken} | (more or {})
    session.answer(fields, [*_status_lines(synced, verbose, is_done=True), *_broken_lines(broken, synced, verbose)])
    tell_passed_over(session, synced.refused, synced.skipped if is_new or verbose else (), verbose)
    return _exit_status(synced)


def _broken_by_moves(session: Session, synced: FolderStatus) -> tuple[PageWarning, ...]:
    changes = (*synced.outgoing, *(synced.git.taken if synced.git else ()))
    if moved := [change.old_name for change in changes if change.old_name]:
        with suppress(Unavailable):  # the sync is done, and `check` will still find them
            return session.backend.memory(synced.project).links.check(branch=synced.branch, moved=moved).warnings
    return ()


def _broken_lines(broken: Sequence[PageWarning], synced: FolderStatus, verbose: bool) -> Iterator[Line]:
    if not broken:
        return
    branch = "" if synced.branch == TRUNK else f" --branch {synced.branch}"
    yield [f"Moving broke {count(len(broken), 'link')}. To mend: ", (f"innernet-tui check{branch} --fix", "strong")]
    for warning in broken if verbose else broken[:_MOST_LISTED]:
        yield [(f"  {warning.page}:{warning.place.line}", "name"), f"  {warning.place.found} → {warning.fix}"]
    if not verbose and len(broken) > _MOST_LISTED:
        yield [(f"  and {len(broken) - _MOST_LISTED:,} more; `check` names them", "quiet")]


def keep_in_step(session: Session, link: FolderLink, first: FolderStatus | InnernetError, verbose: bool) -> None:
    """Say what each sync did. What goes on waiting, or failing, is said once."""
    import threading

    from innernet_tui.folders.watch import watch

    session.aside(f"Watching {link.folder}. Ctrl+C stops.")
    last = first
    for now in watch(session.backend, link, threading.Event()):
        if isinstance(now, InnernetError):
            if not isinstance(last, InnernetError):
                output.print_lines([[f"{now} Your files are safe, and will sync when it is back."]], err=True)
        elif now.has_news or _troubles(now) != _troubles(last):
            session.aside(time.strftime("%H:%M:%S"))
            tell_synced(session, replace(now, skipped=()), verbose)
        last = now
    session.aside(f"{link.folder} was unlinked, or linked anew.")


def unlink(session: Session, folder: str | None) -> None:
    link = links.link_around(Path.cwd()) if folder is None else links.link_of(Path(folder))
    if link is None:
        raise NotFound(f"{folder or 'This folder'} is not linked, so there is nothing to unlink.")
    if link.commit_to:
        session.target = _target_of(session, link)._replace(follows_folder=False)
        try:
            stop_committing(session.backend, link)
        except InnernetError as error:
            session.aside(f"The memory could not be told that this folder no longer commits to git: {error}")
    links.remove_link(link)
    said: Line = [
        f"Unlinked {link.folder} from ",
        (link.project, "name"),
        ". Its files and the memory stay as they are.",
    ]
    session.answer({"folder": link.folder, "project": link.project}, [said])


def _troubles(status: FolderStatus | InnernetError) -> object:
    if isinstance(status, InnernetError):
        return None
    return status.conflicts, status.refused, status.paused, status.behind, status.git.problem if status.git else None


def _exit_status(status: FolderStatus) -> int:
    git = status.git
    needs_a_person = status.conflicts or status.refused or status.paused or (git and (git.conflicts or git.problem))
    return Status.NEEDS_A_PERSON if needs_a_person else Status.DONE


def _status_lines(status: FolderStatus, verbose: bool, is_done: bool) -> Iterator[Line]:
    memory: Line = [(status.project, "name"), f" on {status.branch}"]
    git = status.git
    if git:
        yield from _taken_lines(git, verbose, is_done)
    if status.outgoing:
        commit: Line = ["  ", short(status.commit)] if status.commit else []
        yield ["Sent to " if is_done else "To send to ", *memory, ":", *commit]
        yield from _change_lines(status.outgoing, verbose)
        if is_done and status.branch != TRUNK:
            yield [(f"That reaches trunk once {status.branch} is reviewed and merged.", "quiet")]
    if status.incoming:
        yield ["Received from " if is_done else "To receive from ", *memory, ":"]
        yield from _change_lines(status.incoming, verbose)
    if status.conflicts:
        yield ["Waiting for you:" if is_done else "To settle:"]
        yield from waiting_file_lines(status.conflicts, status.waits_on)
    if git and status.paused:
        yield [("Paused", "conflict"), f": {status.paused}. {git.resumes}"]
    elif status.behind:
        yield [("Behind", "modified"), f": {status.behind}"]
    elif not (status.outgoing or status.incoming or status.conflicts or (git and (git.commits or git.conflicts))):
        yield _agreement(status, memory)
        yield from withheld_lines(git.withheld if git else (), verbose)
    if git:
        yield from committed_lines(git)
    if git and git.in_the_way:
        yield [how_to_clear_the_way(some_of(git.in_the_way, verbose))]


def _agreement(status: FolderStatus, memory: Line) -> Line:
    if status.refused or (status.git and status.git.withheld):
        return ["The other files agree with ", *memory, "."]
    if status.git and status.git.is_waiting_for_git:
        return [f"{status.folder} has nothing to send to ", *memory, ". It gets the memory's text through git."]
    return [f"{status.folder} agrees with ", *memory, "."]


def _taken_lines(git: GitStatus, verbose: bool, is_done: bool) -> Iterator[Line]:
    if git.commits and not is_done:
        yield [f"To take in from git's {git.branch}: {count(git.commits, 'commit')}."]
    elif git.taken:
        yield [f"Took in {count(git.commits, 'commit')} from git's {git.branch}:"]
        yield from _change_lines(git.taken, verbose)
    if git.conflicts:
        yield [f"Not taken in from git's {git.branch}:"]
        yield from waiting_file_lines(git.conflicts, git.waits_on)


def committed_lines(git: GitStatus) -> Iterator[Line]:
    branch = (git.commit_to or "", "name")
    if git.problem:
        yield [("Nothing was committed", "conflict"), " to ", branch, f": {git.problem}"]
    elif git.made:
        yield [f"Made {count(git.made, 'commit')} on the git branch ", branch, "."]
    if git.push:
        yield [branch, f" has {count(git.unmerged, 'commit')} that {git.branch} lacks: ", (git.push, "strong")]


def _change_lines(changes: Sequence[FileChange], verbose: bool) -> Iterator[Line]:
    """Pages that were merged are always named."""
    shown = [change for place, change in enumerate(changes) if verbose or change.merged or place < _MOST_LISTED]
    for change in shown:
        word = "merged" if change.merged else "moved" if change.old_name else change.status
        yield [
            (f"  {word:<10}", change.status),
            change.path,
            (f" (was {change.old_name})" if change.old_name else "", "quiet"),
        ]
    if len(changes) > len(shown):
        yield [(f"  and {len(changes) - len(shown):,} more; --verbose names them", "quiet")]
