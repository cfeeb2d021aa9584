"""The `branch` commands for a branch's life, from fork to merge, and `protect`."""

from collections.abc import Iterator

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli import inbox, review
from innernet_tui.cli.committing import answer_and_commit_to_git
from innernet_tui.cli.diffs import change_list, patches_lines
from innernet_tui.cli.inputs import confirm
from innernet_tui.cli.layout import short, subject, table, when
from innernet_tui.cli.options import (
    branch_argument,
    message_option,
    node_option,
    reason_option,
    suggest_pages,
    with_session,
)
from innernet_tui.cli.output import Line, Span, Status, print_lines
from innernet_tui.cli.session import Session
from innernet_tui.errors import InnernetError
from innernet_tui.json_values import to_json
from innernet_tui.model.branches import Branch, BranchList, MergeResult, Updated
from innernet_tui.model.changes import Diff
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.model.reviews import Unseen
from innernet_tui.text.labels import whose_turn
from innernet_tui.text.plurals import count


@click.group(commands=[review.diff, inbox.read, review.conflict, review.resolve, review.drop])
def branch() -> None:
    """Fork, review, update, resolve, merge, park and revive branches."""


@branch.command("list")
@click.option("--all", "every", is_flag=True, help="Also list parked and merged branches.")
@with_session
def list_(session: Session, every: bool) -> None:
    """List the active branches, with their changes and conflicts.

    The newest is first.
    """
    list_some = session.memory.branches.list
    listed = list(batches(lambda cursor: list_some(status=None if every else "active", cursor=cursor, limit=LIST_ROWS)))
    found, last = tuple(branch for batch in listed for branch in batch.branches), listed[-1]
    session.answer(BranchList(found, None, len(found), last.active, last.parked, last.merged), table(map(_row, found)))
    if not every and (last.parked or last.merged):
        session.aside(f"{last.parked:,} parked, {last.merged:,} merged; --all lists them.")
    elif not found:
        session.aside("No branches yet. Start one with `innernet-tui branch new NAME`.")


@branch.command()
@click.argument("name")
@click.option("--summary", default="", help="What the branch is for.")
@with_session
def new(session: Session, name: str, summary: str) -> None:
    """Fork a branch from trunk."""
    forked = session.memory.branches.fork(name, summary=summary)
    session.answer(forked, [["Forked ", (forked.name, "name"), " from trunk at ", short(forked.fork), "."]])


@branch.command()
@branch_argument
@with_session
def update(session: Session, name: str) -> int:
    """Bring trunk's changes into a branch. Conflicts stay conflicts, and the exit status is then 1."""
    result = session.memory.branches.update(name)
    session.answer(result, _update_lines(result, name))
    if not result.diff.conflicts:
        return Status.DONE
    session.aside(f"Settle them with `innernet-tui --branch {name}` or `branch resolve`.")
    return Status.NEEDS_A_PERSON


@branch.command()
@branch_argument
@click.option(
    "--only",
    multiple=True,
    metavar="PAGE",
    shell_complete=suggest_pages,
    help="Land this page, and leave the rest on the branch. May be repeated.",
)
@node_option
@click.option("--accept-proposals", is_flag=True, help="First accept each proposal that leaves no conflict.")
@click.option("--head", metavar="COMMIT", help="Refuse if the branch has moved past this commit.")
@message_option
@click.option("--yes", "-y", is_flag=True, help="Merge also if someone changed the branch after you looked.")
@with_session
def merge(
    session: Session,
    name: str,
    only: tuple[str, ...],
    kind: Kind,
    accept_proposals: bool,
    head: str | None,
    message: str,
    yes: bool,
) -> int:
    """Apply a branch's clean changes to trunk in one commit. Exits with 1 if conflicts remain.

    On a protected project, it shows what others have changed since you read or reviewed the branch, and asks. With no
    terminal it then exits with 1. Inside a folder that is linked with --commit-to, it also makes the git commit.
    """
    refs = [Ref(page, kind) for page in only] or None
    head, unseen = review.full_hash(session, head), session.memory.reviews.unseen(name)
    if unseen.is_guarded and not yes:
        head = head or unseen.head  # so that nothing slips in from here on
        if unseen.commits and head == unseen.head and not _agrees_to(session, unseen, name):
            return Status.NEEDS_A_PERSON
    result = session.memory.branches.merge(
        name, head=head, accept_proposals=accept_proposals, message=message, only=refs
    )
    answer_and_commit_to_git(session, result, _merge_lines(result, name), has_written=bool(result.commit))
    if unread := {Ref(change.name, change.kind) for change in result.diff.clean}.intersection(unseen.pages):
        print_lines([[(f"You had not read {count(len(unread), 'page')} of those that landed.", "modified")]], err=True)
    if not result.diff.conflicts:
        return Status.DONE
    session.aside(f"Settle them with `innernet-tui --branch {name}` or `branch resolve`, then merge again.")
    return Status.NEEDS_A_PERSON


@branch.command()
@branch_argument
@reason_option
@with_session
def park(session: Session, name: str, reason: str) -> None:
    """Set a branch aside. It keeps everything, and refuses writes and merges."""
    parked = session.memory.branches.park(name, reason=reason)
    session.answer(parked, [[(parked.name, "name"), " is parked."]])


@branch.command()
@branch_argument
@with_session
def revive(session: Session, name: str) -> None:
    """Make a parked branch active again."""
    revived = session.memory.branches.revive(name)
    session.answer(revived, [[(revived.name, "name"), " is active."]])


@click.command()
@click.option("--off", is_flag=True, help="Lift the protection. What already waits stays on its branches.")
@with_session
def protect(session: Session, off: bool) -> None:
    """Make agents' writes to trunk wait for review, each agent's on a branch of its own.

    An agent is whatever writes through MCP. It can then neither merge nor undo on trunk.
    """
    result = session.memory.branches.protect(not off)
    state = "is protected: agents' writes wait for review" if result.protected else "is not protected"
    session.answer(result, [[*_commit(result.commit), f"Trunk {state}."]])
    if result.protected:
        session.aside(
            "This holds writes through MCP. An agent that can run commands as you is not held: "
            "for that, give it a server's key with the role `contributor`."
        )


def _agrees_to(session: Session, unseen: Unseen, name: str) -> bool:
    """Show what is new on the branch, and ask whether to merge it all the same."""
    if session.as_json:
        diff = Diff((), (), (), (), unseen.head)
        session.answer({**to_json(MergeResult(False, None, diff)), "unseen": unseen}, ())
        return False
    print_lines(_news_lines(unseen, name))
    try:
        confirm("Merge it with these changes?")
    except InnernetError as refusal:
        session.aside(str(refusal))
        return False
    return True


def _news_lines(unseen: Unseen, name: str) -> Iterator[Line]:
    yield [(name, "name"), " has changed since you read it:"]
    for commit in unseen.commits:
        first, *rest = commit.message.split("\n")
        yield [short(commit.hash), "  ", (commit.author, "name"), f"  {first}"]
        yield from ([f"  {line}"] for line in rest if line)
    yield []
    yield from patches_lines(unseen.patches)


def _commit(commit: str | None) -> list[Span]:
    return [short(commit), "  "] if commit else []


def _update_lines(result: Updated, name: str) -> Iterator[Line]:
    conflicts = result.diff.conflicts
    yield from change_list(result.pages + conflicts)
    line: list[Span] = [(name, "name"), " has nothing more to take" if conflicts else " is up to date"]
    if result.pages:
        line = [f"Brought {count(len(result.pages), 'change')} from trunk into ", (name, "name")]
    if conflicts:
        line += ["; it has ", (count(len(conflicts), "conflict"), "conflict")]
    yield [*_commit(result.commit), *line, "."]


def _row(branch: Branch) -> list[Span]:
    counts = [
        ("+", branch.added, "added"),
        ("~", branch.modified, "modified"),
        ("-", branch.removed, "removed"),
        ("!", branch.conflicts, "conflict"),
    ]
    return [
        (branch.name, "name"),
        ("" if branch.status == "active" else branch.status, "quiet"),
        *((f"{sign}{number}" if number else "", style) for sign, number, style in counts),
        (when(branch.created_at)[:10], "quiet"),
        (whose_turn(branch), "modified" if branch.your_turn else "quiet"),
        subject(branch.summary),
        (branch.sender if branch.unreviewed else "", "quiet"),
    ]


def _merge_lines(result: MergeResult, name: str) -> Iterator[Line]:
    diff = result.diff
    yield from change_list(diff.clean + diff.conflicts + tuple(change for change in result.left if change.waits_for))
    yield from review.lost_edit_lines(diff.removed + diff.conflicts)
    commit = _commit(result.commit)
    applied = count(len(diff.clean), "change")
    if result.merged:
        yield [*commit, "Merged ", (name, "name"), f": {applied}."]
    elif diff.conflicts:
        left = (count(len(diff.conflicts), "conflict"), "conflict")
        yield [*commit, f"Applied {applied}; " if diff.clean else "", (name, "name"), " stays active with ", left, "."]
    elif result.left:
        yield [*commit, f"Applied {applied}; ", (name, "name"), f" stays active with {len(result.left):,} more."]
    else:
        yield [(name, "name"), " has nothing to merge."]
