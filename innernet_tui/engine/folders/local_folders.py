"""The engine's side of `backend/folders.py`. What compares and writes is imported on first use."""

from collections.abc import Sequence

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import held, waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.folders import marks
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains, sent_files
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of
from innernet_tui.engine.store.sent_files import GIT_TIPS, GitTipRow, SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import (
    AGENTS_BRANCH,
    FolderView,
    GitTip,
    ListedPage,
    PastCommit,
    RememberedFile,
    Sender,
    Sent,
    SentFile,
)
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.names import clean_name, clean_slug
from innernet_tui.text.secret_check import refuse_secrets

_LONGEST_PATH = 2000  # bytes: PostgreSQL indexes no key much longer


class LocalFolders:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def look(
        self,
        sender: Sender,
        *,
        branch: str | None = None,
        at: str | None = None,
        number: int = 0,
        waiting: Sequence[str] = (),
        known: str = "",
    ) -> FolderView:
        _check(sender, waiting)
        with self._scope.reading() as tx:
            view = lookup.view_of(tx, branch, at) if at else _target(self._scope, tx, sender, branch)[0]
            commit = lookup.commit_named(tx, at).hash.hex() if at else view.chain.head_hash
            is_held = isinstance(view, held.PendingView)
            last = sent_files.last_number(tx)
            rows = sent_files.since(tx, sender.folder, max(number, 0)) if last > number else []
            rows += sent_files.of_paths(tx, sender.folder, waiting)
            return FolderView(
                branch=view.chain.name,
                commit=commit,
                point=view.upto,
                mark=marks.latest_mark(tx),
                continues=marks.continues(tx, sender.mark),
                number=last,
                files=_remembered(tx, sender, rows) if rows else (),
                pages=None if commit == known and not is_held else _listed(view),
                is_held=is_held,
            )

    def plan(self, sender: Sender, files: Sequence[SentFile], *, branch: str | None = None) -> Sent:
        from innernet_tui.engine.folders.decide import decide
        from innernet_tui.engine.folders.land import outcome_of
        from innernet_tui.engine.folders.waiting import Waiting

        _check(sender, [file.path for file in files])
        with self._scope.reading() as tx:
            view, _ = _target(self._scope, tx, sender, branch)
            outcomes = tuple(outcome_of(view, one) for one in decide(view, sender, Waiting(tx, sender), files))
            return Sent(
                outcomes, None, view.chain.name, sender.waits_on, sent_files.last_number(tx), marks.latest_mark(tx)
            )

    def send(self, sender: Sender, files: Sequence[SentFile], *, branch: str | None = None, message: str = "") -> Sent:
        from innernet_tui.engine.folders import land
        from innernet_tui.engine.folders.decide import decide
        from innernet_tui.engine.folders.waiting import Waiting

        _check(sender, [file.path for file in files])
        scope = self._scope
        with scope.writing() as tx:
            view, to_start = _target(self._scope, tx, sender, branch)
            waiting = Waiting(tx, sender)
            decisions = decide(view, sender, waiting, files)
            waiting.join([decision.origin.row for decision in decisions if decision.origin.row], scope.author)
            waiting.withdraw(scope, land.withdrawn(waiting, decisions))
            if any(decision.lands for decision in decisions):
                view = View(tx, _chain_to_write(scope, view, to_start))
            after, pages = land.commit(scope, view, decisions, message or land.message_for(sender, decisions))
            waiting.place(scope, after, land.clashes(waiting, decisions))
            outcomes = tuple(land.outcome_of(after, one, pages.get(one.file.path)) for one in decisions)
            if sender.purpose != "keep":
                land.remember(after, sender, scope.author, waiting, list(zip(decisions, outcomes, strict=True)))
            commit = None if after is view else after.chain.head_hash
            number = sent_files.last_number(tx)
            return Sent(outcomes, commit, after.chain.name, waiting.branch, number, marks.latest_mark(tx))

    def imported(self, *, branch: str | None = None) -> tuple[RememberedFile, ...]:
        from innernet_tui.engine.folders.bases import imported_files
        from innernet_tui.engine.folders.waiting import Waiting

        with self._scope.reading() as tx:
            return imported_files(lookup.view_of(tx, branch), Waiting(tx, Sender("", "", "import")))

    def git_tips(self, *, branch: str | None = None) -> tuple[GitTip, ...]:
        with self._scope.reading() as tx:
            chain = lookup.chain_named(tx, branch)
            rows = [
                row
                for row in GIT_TIPS.rows(tx)
                if row.branch == chain.name or (row.branch == TRUNK and row.serial <= chain.fork)
            ]
        rows.sort(key=lambda row: row.serial, reverse=True)
        return tuple(GitTip(row.prefix, row.sha, row.committed_at) for row in rows)

    def replay(self, sender: Sender, commits: Sequence[PastCommit], tip: GitTip, *, branch: str | None = None) -> int:
        from innernet_tui.engine.folders.replay import replay

        _check(sender, [tip.prefix, tip.sha, *(file.path for commit in commits for file in commit.files)])
        with self._scope.writing() as tx:
            chain = lookup.writable(lookup.chain_named(tx, branch))
            added = replay(self._scope, View(tx, chain), sender, commits)
            GIT_TIPS.put(tx, GitTipRow(sender.folder, chain.name, tip.prefix, tip.sha, tip.committed_at, tx.commits))
            return added


def _check(sender: Sender, paths: Sequence[str]) -> None:
    clean_slug(sender.folder, "folder's id")
    refuse_secrets(sender.folder, "the folder's id")
    clean_name(sender.title, "folder's title")
    for path in paths:
        if "\0" in path or len(path.encode(errors="replace")) > _LONGEST_PATH:
            raise InvalidInput(f"The path {path[:60]!r} is too long or has a NUL. Rename the file.")


def _target(scope: Scope, tx: Tx, sender: Sender, branch: str | None) -> tuple[View, Owner | None]:
    """What the folder is compared with, and whose branch to start from there if it has something to send.

    A folder that syncs to `notes` goes on after that is merged: it follows trunk, and its next change forks `notes-2`.
    """
    if sender.purpose != "sync" or branch is None:
        return held.view_for(scope, tx, branch), None
    name = clean_slug(branch, "branch's name")
    owner = Owner(f"link {name}", name, f"Synced from {sender.title}", released_summary="Synced from ")
    # A branch that the user named is theirs to sync with, whoever forked it.
    named = None if name == AGENTS_BRANCH else chains.named(tx, name)
    if named and named.status != "merged":
        return View(tx, named), None
    own = waiting_branch.find(tx, owner) or waiting_branch.find(tx, owner, "parked")
    if own:
        return View(tx, own), None
    return View(tx, tx.trunk), owner


def _chain_to_write(scope: Scope, view: View, to_start: Owner | None) -> Chain:
    if to_start:
        return waiting_branch.start(scope, view.tx, to_start)
    return lookup.writable(held.chain_for(scope, view.tx, view.chain.name, None))


def _listed(view: View) -> tuple[ListedPage, ...]:
    paths = sent_files.unusual_paths(view.tx)
    return tuple(
        ListedPage(name, kind_of(slot), version, lineage, paths.get(lineage))
        for slot, name, version, lineage in view.listed()
    )


def _remembered(tx: Tx, sender: Sender, rows: list[SentRow]) -> tuple[RememberedFile, ...]:
    from innernet_tui.engine.folders.waiting import Waiting

    waiting = Waiting(tx, sender)
    latest = {row.path: row for row in sorted(rows, key=lambda row: row.number)}
    return tuple(
        RememberedFile(row.path, waiting.base_of(row), row.waits_on if waiting.holds(row) else None, row.number)
        for row in latest.values()
    )
