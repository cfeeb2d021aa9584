"""Looking back, and going back: diff, blame, the ledger and undo."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import click

from innernet_tui.backend.paging import batches
from innernet_tui.cli.comments import thread_lines
from innernet_tui.cli.committing import answer_and_commit_to_git
from innernet_tui.cli.diffs import change_list, patches_lines
from innernet_tui.cli.layout import short, table, text_lines, when
from innernet_tui.cli.options import (
    at_option,
    branch_option,
    node_option,
    page_argument,
    suggest_branches,
    suggest_pages,
    with_session,
)
from innernet_tui.cli.output import Line, Span, Status
from innernet_tui.cli.session import Session
from innernet_tui.model.changes import PatchList
from innernet_tui.model.history import Blame, Undo
from innernet_tui.model.log import Commit
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.text.labels import git_label, published_as
from innernet_tui.text.thread_text import merged_words

_PATCHES_A_CALL = 1000  # each call compares the two points anew


@click.command()
@click.argument("point", shell_complete=suggest_branches)
@click.argument("to", required=False, shell_complete=suggest_branches)
@click.option("--page", metavar="PAGE", shell_complete=suggest_pages, help="Only this page.")
@node_option
@click.option("--no-texts", is_flag=True, help="List only the names.")
@with_session
def diff(session: Session, point: str, to: str | None, page: str | None, kind: Kind, no_texts: bool) -> None:
    """Show what one commit did, or what changed from POINT to TO.

    A point is a commit, a branch or `trunk`. For what merging a branch would do, use `branch diff`.
    """
    ref = None if page is None else Ref(page, kind)
    ask = partial(
        session.memory.history.patches, to or point, since=point if to else None, page=ref, texts=not no_texts
    )
    listed = list(batches(lambda cursor: ask(cursor=cursor, limit=_PATCHES_A_CALL)))
    patches = tuple(patch for batch in listed for patch in batch.patches)
    lines = change_list(patch.change for patch in patches) if no_texts else patches_lines(patches)
    session.answer(PatchList(patches, None, len(patches), **listed[0].label), lines)
    session.name_sender(listed[0])
    if not patches:
        session.aside("No page changed.")


@click.command()
@page_argument
@branch_option()
@at_option
@node_option
@with_session
def blame(session: Session, page: str, branch: str | None, at: str | None, kind: Kind) -> None:
    """Show the commit, date and author behind each line.

    A line that git has published shows git's hash. After the page come git's messages, the merges that brought its
    lines with their reviewers, and the threads.
    """
    found = session.memory.history.blame(page, kind=kind, branch=branch, at=session.checked_commit(at, branch))
    session.answer(found, _blame_lines(found))
    session.name_sender(found.page)


@click.command()
@page_argument
@branch_option()
@with_session
def ledger(session: Session, page: str, branch: str | None) -> None:
    """List every ledger line that a page ever held, newest first."""
    found = session.memory.history.ledger(page, branch=branch)
    rows = ([short(entry.commit), ("" if entry.current else "dropped", "quiet"), entry.line] for entry in found.entries)
    session.answer(found, table(rows))
    session.name_sender(found)
    if not found.entries:
        session.aside(f"{found.name} has no ledger yet. `supersede` writes one.")


@click.command()
@click.argument("commit")
@click.option(
    "--page",
    "pages",
    multiple=True,
    metavar="PAGE",
    shell_complete=suggest_pages,
    help="Reverse only what it did to this page. May be repeated.",
)
@node_option
@click.option("--preview", is_flag=True, help="Show what it would do, and write nothing.")
@with_session
def undo(session: Session, commit: str, pages: tuple[str, ...], kind: Kind, preview: bool) -> int:
    """Reverse a commit with a new one, keeping later edits.

    Where later edits are in the way, the undo waits on a branch as a conflict, and the exit status is 1.
    """
    result = session.memory.history.undo(commit, pages=[Ref(page, kind) for page in pages] or None, preview=preview)
    answer_and_commit_to_git(session, result, _undo_lines(result, preview), has_written=bool(result.commit))
    return Status.NEEDS_A_PERSON if result.overlaps and not preview else Status.DONE


def _blame_lines(found: Blame) -> Iterator[Line]:
    rows = (
        [
            _origin(commit),
            (when(commit.created_at)[:10], "quiet"),
            (commit.author, "name"),
            ("│", "quiet"),
        ]
        for commit in found.commits
    )
    origins = list(table(rows))
    digits = len(str(len(found.lines)))
    for number, (origin, text) in enumerate(zip(found.lines, text_lines(found.page.content), strict=True), 1):
        yield [*origins[origin], (f" {number:>{digits}}  ", "quiet"), text]
    if any(commit.git for commit in found.commits):
        yield []
        yield from _git_lines(found.commits)
    if found.merges:
        yield []
        yield from table(_merge_rows(found))
    if found.threads:
        yield []
        yield from thread_lines(found.threads)


def _merge_rows(found: Blame) -> Iterator[Line]:
    """Each ends with the line numbers that the merge brought, such as "3-5, 9"."""
    runs: dict[int | None, list[str]] = {}
    for index, run in groupby(range(1, len(found.lines) + 1), key=lambda number: found.merged_by[number - 1]):
        first, *rest = run
        runs.setdefault(index, []).append(f"{first}-{rest[-1]}" if rest else str(first))
    for index, merge in enumerate(found.merges):
        lines = f"line{'s' * (found.merged_by.count(index) > 1)} {', '.join(runs[index])}"
        yield [short(merge.hash), (when(merge.created_at)[:10], "quiet"), f"{merged_words(merge)} · {lines}"]


def _origin(commit: Commit) -> Span:
    """One hash has room beside a line. Every command takes git's, and git takes no other."""
    git = published_as(commit)
    return (git_label(git), "hash") if git else short(commit.hash)


def _git_lines(commits: Sequence[Commit]) -> Iterator[Line]:
    rows: dict[tuple[Span, str], None] = {}
    for commit in commits:
        for git in commit.git:
            said = git.message if published_as(commit) else f"{git_label(git)}: {git.message}"
            rows[_origin(commit), said] = None
    return table(rows)


def _undo_lines(result: Undo, preview: bool) -> Iterator[Line]:
    if preview:
        yield from patches_lines(result.patches)
        yield []
    elif not result.overlaps:
        yield from change_list(patch.change for patch in result.patches)
    if result.overlaps:
        yield [("Later edits are in the way", "conflict"), f" in {', '.join(result.overlaps)}."]
        waits = "would wait" if preview else "waits"
        yield [f"The undo {waits} on the branch ", (result.waits_on or "", "name"), ", to be resolved and merged."]
    elif result.commit:
        yield [short(result.commit), "  Undid ", short(result.undoes), "."]
    if result.reopens:
        yield [(result.reopens, "name"), f" {'would be' if preview else 'is'} active again."]
    if preview:
        yield [("Nothing was written. Run it without --preview to undo.", "quiet")]
