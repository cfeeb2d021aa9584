"""The git branches that a memory follows, and moving one's tip."""

import re
from collections.abc import Callable, Sequence
from typing import cast

from innernet_tui.engine.branches import waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.folders import taking_guides
from innernet_tui.engine.folders.published import source_named
from innernet_tui.engine.folders.waiting import GENESIS, Waiting
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains, commits, git_sources, sent_files
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.git_history import MADE_EARLIER
from innernet_tui.engine.store.git_sources import GIT_COMMITS, OLD_TIPS, SOURCES, GitCommitRow, SourceRow
from innernet_tui.engine.store.guides import GUIDES
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, Moved
from innernet_tui.model.folders import Sender, SentFile
from innernet_tui.model.git import GitSource, MadeCommit, PublishedCommit, Reading, SourceKind, Taken
from innernet_tui.model.pages import TRUNK

_SHA = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def listed(tx: Tx) -> tuple[GitSource, ...]:
    old = sorted(OLD_TIPS.rows(tx), key=lambda row: row.serial, reverse=True)
    return (
        *(_described(tx, row) for row in SOURCES.rows(tx)),
        *(GitSource("", row.branch, "pages", row.prefix, tip=row.sha, committed_at=row.committed_at) for row in old),
    )


def take(
    scope: Scope,
    view: View,
    sender: Sender,
    source: GitSource,
    published: Sequence[PublishedCommit],
    after: str,
    reading: Reading,
    own: Sequence[SentFile],
    to_write: Callable[[View], View],
) -> Taken:
    from innernet_tui.engine.folders.taking import Taking  # most syncs take nothing, and start sooner

    tx = view.tx
    _require_shas(source.tip, source.past, source.past_tip, *source.dropped, *(commit.sha for commit in published))
    branch = chains.named(tx, source.branch)
    is_for_trunk = source.branch == TRUNK or source.kind == "guides" or reading == "past"
    if is_for_trunk or (branch and not scope.owns(tx, branch)):
        scope.refuse_if_held(tx, f"take git's commits into {TRUNK if is_for_trunk else source.branch}")
    stored = next(iter(SOURCES.rows(tx, id=source.id)), None)
    row = _row_of(source, stored)
    if (stored.tip if stored else "") != after or (stored and (stored.branch, stored.kind) != (row.branch, row.kind)):
        raise Moved("Another clone has just taken git's commits in. Run this again.")

    if source.kind == "guides":
        files = [file for commit in published for file in commit.files]
        taking_guides.take(tx, row, files, sender.title, is_whole=reading != "commits")
        if row.tip:
            SOURCES.put(tx, row)
        else:
            SOURCES.remove(tx, id=row.id)
        return Taken(_described(tx, row), 0, None, ())
    if reading == "past":
        view, row = _past_branch(scope, tx, row)
        taking = Taking(scope, view, sender, row._replace(id=f"{row.id}-past", kind="past"), (), lambda view: view)
    else:
        taking = Taking(scope, view, sender, row, own, to_write)
    taking.files.load({file.path for commit in published for file in commit.files})
    for commit in published:
        if reading in ("present", "adopt"):
            taking.present(commit, adopts=reading == "adopt")
        elif reading == "whole":
            taking.whole(commit)
        else:
            taking.step(commit, is_history=reading == "history")
    taking.finish(keeps_clashes=reading != "past")
    if row != stored:
        SOURCES.put(tx, row)
    if source.kind == "pages" and row != stored:
        taking_guides.drop_those_held(tx, row)
    last = taking.view.chain.head_hash if taking.commits else None
    outcomes = () if reading == "past" else tuple(taking.outcomes.values())
    return Taken(_described(tx, row), taking.commits, last, outcomes)


def set_committing(scope: Scope, tx: Tx, sender: Sender, on: bool) -> None:
    scope.refuse_if_held(tx, "commit trunk's changes to git")
    source = source_named(tx, sender.source)
    committers = " ".join(sorted({*source.committers.split(), sender.folder})) if on else ""
    since = source.commits_since if source.committers else tx.commits
    SOURCES.put(tx, source._replace(committers=committers, commits_since=since))


def remember_commits(scope: Scope, tx: Tx, made: Sequence[MadeCommit]) -> None:
    scope.refuse_if_held(tx, "commit trunk's changes to git")
    for commit in made:
        if not _SHA.fullmatch(commit.sha) or not 1 <= commit.serial <= tx.commits:
            raise InvalidInput(f"{commit.sha[:64]!r} is no git commit's hash, or names no commit of this project.")
    known = git_sources.commits_of_serials(tx, {commit.serial for commit in made})
    GIT_COMMITS.put(tx, *(row._replace(is_made=MADE_EARLIER) for row in known if row.is_made))
    GIT_COMMITS.put(tx, *(GitCommitRow(commit.sha, commit.serial, 0, "", 1) for commit in made))


def _past_branch(scope: Scope, tx: Tx, source: SourceRow) -> tuple[View, SourceRow]:
    """The log only grows, so history that comes late cannot go under trunk's pages. It gets a branch that is merged
    from the start, and blame and the log read on into that.
    """
    branch = chains.named(tx, source.past_branch) if source.past_branch else None
    if branch is None:
        owner = Owner(f"past {source.id}", "git-history", "git's commits from before the memory followed it")
        name = waiting_branch.next_name(tx, owner)
        details = CommitDetails(summary=owner.summary, owner=owner.key, statuses={name: "merged"})
        branch = scope.start_branch(tx, name, GENESIS, commits.with_serial(tx, GENESIS).hash.hex(), details)
    return View(tx, branch), source._replace(past_branch=branch.name)


def _require_shas(*shas: str) -> None:
    """Clients hand these to git, so nothing else may stand there."""
    for sha in shas:
        if sha and not _SHA.fullmatch(sha):
            raise InvalidInput(f"{sha[:64]!r} is not the hash of a git commit.")


def _row_of(source: GitSource, stored: SourceRow | None) -> SourceRow:
    return SourceRow(
        id=source.id,
        branch=source.branch,
        kind=source.kind,
        prefix=source.prefix,
        root=source.root,
        remote=source.remote,
        git_branch=source.git_branch,
        tip=source.tip,
        committed_at=min(max(source.committed_at, 0), 1 << 62),
        dropped=" ".join(source.dropped),
        past=source.past,
        past_tip=source.past_tip,
        past_branch=stored.past_branch if stored else "",
        committers=stored.committers if stored else "",
        commits_since=stored.commits_since if stored else 0,
    )


def _described(tx: Tx, row: SourceRow) -> GitSource:
    unsettled = sent_files.with_a_why(tx, row.id)
    waiting = Waiting(tx, Sender(row.id, "git", "import"))
    clashes = [file for file in unsettled if waiting.holds(file)]
    return GitSource(
        id=row.id,
        branch=row.branch,
        kind=cast(SourceKind, row.kind),
        prefix=row.prefix,
        root=row.root,
        remote=row.remote,
        git_branch=row.git_branch,
        tip=row.tip,
        committed_at=row.committed_at,
        dropped=tuple(row.dropped.split()),
        past=row.past,
        past_tip=row.past_tip,
        committers=tuple(row.committers.split()),
        unsettled=tuple(file.path for file in unsettled),
        clashes=tuple(file.path for file in clashes),
        waits_on=clashes[0].waits_on if clashes else None,
        guides=sum(bool(one.version) for one in GUIDES.rows(tx, source=row.id)) if row.kind == "guides" else 0,
    )
