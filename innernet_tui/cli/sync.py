"""`sync`: a working folder, a clone's queue of commits, or both."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from innernet_tui.cli.options import branch_option, message_option, not_empty, with_session
from innernet_tui.cli.session import Session
from innernet_tui.errors import NotFound, Unavailable
from innernet_tui.text.plurals import count

if TYPE_CHECKING:
    from innernet_tui.repo.capture_queue import QueueReport


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(readable=False), callback=not_empty)
@branch_option("Link DIR to this branch, which is made if need be.")
@click.option("--git-branch", metavar="NAME", callback=not_empty, help="The git branch that trunk follows.")
@click.option(
    "--commit-to", metavar="BRANCH", callback=not_empty, help="Commit the memory's changes to this git branch."
)
@click.option("--no-commit", is_flag=True, help="Stop that, and write the changes to the files.")
@click.option("--watch", is_flag=True, help="Go on syncing as the folder or the memory changes.")
@click.option("--yes", is_flag=True, help="Do not ask before removing many pages or files.")
@click.option("--personal", is_flag=True, help="From now on, also send the files marked `type: user`.")
@click.option("--unlink", is_flag=True, help="Forget the folder's link. Its files and the memory stay.")
@message_option
@click.option("-v", "--verbose", is_flag=True, help="Name every file, also those that are skipped.")
@click.option("--from-hook", is_flag=True, hidden=True)
@with_session
def sync(
    session: Session,
    folder: str | None,
    branch: str | None,
    git_branch: str | None,
    commit_to: str | None,
    no_commit: bool,
    watch: bool,
    yes: bool,
    personal: bool,
    unlink: bool,
    message: str,
    verbose: bool,
    from_hook: bool,
) -> int | None:
    """Link a folder or a git checkout of Markdown, and make it and the memory agree.

    `sync DIR` links the folder, and fills it if it is new. A file that clashes with its page is left as it is, waits
    on a branch, and makes this exit 1. With no DIR, it syncs the linked folder that you are in, and sends the commits
    that wait in this clone's queue.

    In a git checkout, what is published comes in under its authors. On another git branch, or during a merge, the
    files are left alone and this exits 1.
    """
    if from_hook:  # which starts it in the clone's own folder, inside the git directory
        from innernet_tui.repo import capture_queue
        from innernet_tui.repo.clone import Clone

        capture_queue.sync_for_a_hook(Clone(Path.cwd().parent))
        return None

    from innernet_tui.cli import folder_sync
    from innernet_tui.folders import links

    if unlink:
        folder_sync.unlink(session, folder)
        return None
    if folder is None and not (
        watch or branch or git_branch or commit_to or no_commit or links.link_around(Path.cwd())
    ):
        below = _name_linked_subfolders()
        if below and not _is_in_a_clone():
            raise NotFound(below)
        queue = _send_queue()
        session.answer(queue, [[_queue_line(queue)]])
        if below:
            session.aside(below)
        return None

    link = folder_sync.link_for(session, folder, branch, personal)
    link = folder_sync.with_commits(session, link, commit_to, no_commit)
    is_new = links.link_of(Path(link.folder)) is None
    try:
        synced = folder_sync.sync_once(session, link, message, yes, git_branch, no_commit)
    except Unavailable as error:
        if not watch or links.link_of(Path(link.folder)) != link:
            raise
        session.aside(f"{error} Your files are safe, and will sync when it is back.")
        folder_sync.keep_in_step(session, link, error, verbose)
        return None
    queues = [_send_queue()] if folder is None and _is_in_a_clone() else []
    fields = {name: getattr(queue, name) for queue in queues for name in queue.__dataclass_fields__}
    status = folder_sync.tell_synced(session, synced, verbose, fields, is_new=is_new)
    for queue in queues:
        if queue.sent:
            session.aside(_queue_line(queue))
    if watch:
        folder_sync.keep_in_step(session, link, synced, verbose)
    return status


def _name_linked_subfolders() -> str | None:
    from shlex import join

    from innernet_tui.folders.links import folders_linked_inside

    here = Path.cwd().resolve()
    names = [str(folder.relative_to(here)) for folder in folders_linked_inside(here) if folder.is_dir()]
    if not names:
        return None
    commands = " or ".join(f"`{join(['innernet-tui', 'sync', name])}`" for name in names)
    return f"No folder was synced, as this one is not linked. For what is linked inside it, run {commands}."


def _is_in_a_clone() -> bool:
    from innernet_tui.connect.clone_record import clone_record_of
    from innernet_tui.connect.connection_file import find_root

    root = find_root()
    return root is not None and clone_record_of(root) is not None


def _send_queue() -> "QueueReport":
    from innernet_tui.repo import capture_queue
    from innernet_tui.repo.clone import Clone

    try:
        synced = capture_queue.sync(Clone.around(Path.cwd()))
    except NotFound as error:
        raise NotFound(f"{error} To sync a folder of Markdown, name it: `innernet-tui sync DIR`.") from None
    if synced.problem:
        raise Unavailable(f"{synced.problem} The queue holds {count(synced.waiting, 'commit')}.")
    return synced


def _queue_line(synced: "QueueReport") -> str:
    said = f"Sent {count(synced.sent, 'commit')}, {synced.added:,} new." if synced.sent else "Nothing waits."
    return f"Sent {count(synced.tags, 'new tag')}. {said}" if synced.tags else said
