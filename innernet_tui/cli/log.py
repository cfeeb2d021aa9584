"""The commit log."""

from collections.abc import Iterator
from typing import get_args

import click

from innernet_tui.cli.layout import sent_by, short, subject, table, when
from innernet_tui.cli.options import (
    branch_option,
    cursor_option,
    first_rows,
    for_more,
    limit_option,
    node_option,
    suggest_pages,
    with_session,
)
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.model.actors import Trigger
from innernet_tui.model.log import Commit, Log, LogFilter
from innernet_tui.model.pages import Kind
from innernet_tui.text.labels import HASH_DIGITS, git_label, has_own_message, merge_credit


@click.command()
@branch_option("List this branch's chain, not trunk's.")
@click.option("--page", metavar="PAGE", shell_complete=suggest_pages, help="Only commits that changed this page.")
@node_option
@click.option("--trigger", type=click.Choice(get_args(Trigger), case_sensitive=False), help="Only this trigger's.")
@click.option("--author", metavar="TEXT", help="Only commits whose author contains this.")
@click.option("--grep", "text", metavar="TEXT", help="Only commits whose message, or git's, contains this.")
@limit_option(50)
@cursor_option
@with_session
def log(
    session: Session,
    branch: str | None,
    page: str | None,
    kind: Kind,
    trigger: Trigger | None,
    author: str | None,
    text: str | None,
    limit: int,
    cursor: str | None,
) -> None:
    """List commits, newest first."""
    where = LogFilter(page, kind, trigger, author, text) if page or trigger or author or text else None
    commits, last = first_rows(
        lambda cursor, limit: session.memory.history.log(branch=branch, where=where, cursor=cursor, limit=limit),
        lambda batch: batch.commits,
        cursor,
        limit,
    )
    session.answer(Log(commits, last.next, last.total), _lines(commits))
    if last.next:
        session.aside(f"{len(commits):,} of {last.total:,} commits. {for_more(last)}")
    elif not commits:
        session.aside("No commit matches.")


def _lines(commits: tuple[Commit, ...]) -> Iterator[Line]:
    rows = (
        [short(c.hash), (when(c.created_at), "quiet"), (c.author, "name"), (c.trigger, "quiet"), subject(c.message)]
        for c in commits
    )
    for commit, line in zip(commits, table(rows), strict=True):
        merged = [(f"  (merges {commit.merged_branch}{merge_credit(commit)})", "added")] if commit.merged_branch else []
        forked = [(f"  (fork of {', '.join(commit.forks)})", "modified")] if commit.forks else []
        alike = [(f"  ({git_label(git)})", "quiet") for git in commit.git if not has_own_message(git, commit)]
        yield [*line, *merged, *forked, *alike, sent_by(commit)]
        for git in commit.git:
            if has_own_message(git, commit):
                yield [" " * (HASH_DIGITS + 2), (f"{git_label(git)}  ", "quiet"), git.message]
