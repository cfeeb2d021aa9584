"""From the store's rows of commits to what callers see."""

from collections.abc import Mapping, Sequence

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import chains, git_history
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.git_history import MADE_EARLIER, GitCommitRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.model.log import Commit, GitCommit

_SUBJECT_CHARACTERS = 200


def described(
    tx: Tx, rows: Sequence[CommitRow], in_git: Mapping[int, Sequence[GitCommitRow]] | None = None
) -> tuple[Commit, ...]:
    """`in_git` has each serial's git commits, if those are to be others than its own."""
    if not rows:
        return ()
    serials = [row.serial for row in rows]
    forks = chains.forked_between(tx, min(serials), max(serials))
    if in_git is None:
        in_git = git_history.by_serial(tx, serials)
    labels = Labels(tx)
    return tuple(_commit(row, forks.get(row.serial, ()), in_git.get(row.serial, ()), labels) for row in rows)


def _git_commits(row: CommitRow, links: Sequence[GitCommitRow]) -> tuple[GitCommit, ...]:
    published = [link for link in links if not link.is_made]
    last_made = [link for link in links if link.is_made != MADE_EARLIER]
    found = {}
    for link in published or last_made:
        subject = (link.message or row.message).partition("\n")[0][:_SUBJECT_CHARACTERS]
        found[link.sha] = GitCommit(link.sha, subject, is_published=not link.is_made)
    return tuple(found.values())


def _commit(row: CommitRow, forks: tuple[str, ...], links: Sequence[GitCommitRow], labels: Labels) -> Commit:
    details = details_from(row.details)
    return Commit(
        hash=row.hash.hex(),
        parent=row.parent.hex() if row.parent else None,
        message=row.message,
        trigger=row.trigger,
        author=row.author,
        created_at=iso_time(row.created_at),
        action=row.action,
        branch=row.branch,
        number=row.number,
        merged_branch=details.get("merged"),
        merged_head=details.get("merged_head"),
        undoes=details.get("undoes"),
        forks=forks,
        git=_git_commits(row, links) if links else (),
        **labels.of_commit(row),
        written_by=tuple(details.get("written_by", ())),
        reviewed_by=details.get("reviewed_by"),
    )
