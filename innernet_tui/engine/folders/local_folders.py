"""The engine's side of `backend/folders.py`. What compares and writes is imported on first use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import held, waiting_branch
from innernet_tui.engine.branches.waiting_branch import Owner
from innernet_tui.engine.folders import marks
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains, sent_files
from innernet_tui.engine.store.pending_view import PendingView
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of
from innernet_tui.engine.store.sent_files import SentRow
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import (
    AGENTS_BRANCH,
    SOURCE_ID_START,
    FolderView,
    ListedPage,
    PlannedWrite,
    RememberedFile,
    Sender,
    Sent,
    SentFile,
)
from innernet_tui.model.limits import PATH_BYTES
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.names import clean_name, clean_slug, name_key
from innernet_tui.text.secret_check import refuse_secrets

if TYPE_CHECKING:
    from innernet_tui.model.git import GitSource, Lacking, MadeCommit, PublishedCommit, Reading, Taken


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
            is_held = isinstance(view, PendingView)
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
        from innernet_tui.engine.folders import sending

        _check(sender, [file.path for file in files])
        with self._scope.reading() as tx:
            view, _ = _target(self._scope, tx, sender, branch)
            return sending.plan(self._scope, view, sender, files)

    def send(self, sender: Sender, files: Sequence[SentFile], *, branch: str | None = None, message: str = "") -> Sent:
        from innernet_tui.engine.folders import sending

        _check(sender, [file.path for file in files])
        with self._scope.writing() as tx:
            _require_own(self._scope, tx, sender)
            view, to_start = _target(self._scope, tx, sender, branch)
            return sending.send(self._scope, view, sender, files, message, partial(_to_write, self._scope, to_start))

    def imported(self, *, branch: str | None = None) -> tuple[RememberedFile, ...]:
        from innernet_tui.engine.folders.bases import imported_files
        from innernet_tui.engine.folders.waiting import Waiting

        with self._scope.reading() as tx:
            return imported_files(lookup.view_of(tx, branch), Waiting(tx, Sender("", "", "import")))

    def sources(self) -> tuple[GitSource, ...]:
        from innernet_tui.engine.folders import sources

        with self._scope.reading() as tx:
            return sources.listed(tx)

    def take(
        self,
        sender: Sender,
        source: GitSource,
        commits: Sequence[PublishedCommit],
        *,
        after: str = "",
        reading: Reading = "commits",
        own: Sequence[SentFile] = (),
    ) -> Taken:
        from innernet_tui.engine.folders import sources

        paths = [path for commit in commits for file in commit.files for path in (file.path, file.old_path) if path]
        _check(replace(sender, source=source.id), [source.prefix, source.root, source.remote, *paths])
        if not clean_slug(source.id, "source's id").startswith(SOURCE_ID_START):
            raise InvalidInput(f"A git source's id begins with {SOURCE_ID_START!r}.")
        clean_name(source.git_branch, "git branch's name")
        with self._scope.writing() as tx:
            _require_own(self._scope, tx, sender)
            view, to_start = _target(self._scope, tx, sender, None if source.branch == TRUNK else source.branch)
            to_write = partial(_to_write, self._scope, to_start)
            return sources.take(self._scope, view, sender, source, commits, after, reading, own, to_write)

    def withheld(self, sender: Sender, writes: Sequence[PlannedWrite]) -> tuple[str, ...]:
        from innernet_tui.engine.folders import unpublished

        _check(sender, [write.path for write in writes])
        with self._scope.reading() as tx:
            return unpublished.withheld(tx, sender, writes)

    def set_committing(self, sender: Sender, *, on: bool) -> None:
        from innernet_tui.engine.folders import sources

        _check(sender, [])
        with self._scope.writing() as tx:
            sources.set_committing(self._scope, tx, sender, on)

    def lacking(self, sender: Sender, *, shas: Sequence[str] = (), paths: Sequence[str] = ()) -> Lacking:
        from innernet_tui.engine.folders import unpublished

        _check(sender, shas)
        with self._scope.reading() as tx:
            return unpublished.lacking(tx, sender, self._scope.author, shas, set(paths))

    def remember_commits(self, made: Sequence[MadeCommit]) -> None:
        from innernet_tui.engine.folders import sources

        with self._scope.writing() as tx:
            sources.remember_commits(self._scope, tx, made)


def _check(sender: Sender, paths: Sequence[str]) -> None:
    clean_slug(sender.folder, "folder's id")
    if sender.folder.startswith(SOURCE_ID_START):  # or a held writer could change what git is taken to have
        raise InvalidInput(f"Only a git source's id begins with {SOURCE_ID_START!r}. Give the folder another.")
    refuse_secrets(sender.folder, "the folder's id")
    clean_name(sender.title, "folder's title")
    for path in (sender.source, *paths):
        if "\0" in path or len(path.encode(errors="replace")) > PATH_BYTES:
            raise InvalidInput(f"The path {path[:60]!r} is too long or has a NUL. Rename the file.")


def _require_own(scope: Scope, tx: Tx, sender: Sender) -> None:
    """A folder's id is no secret, and its record decides what its owner's next sync lands."""
    if scope.actor.contributor:
        users = {name_key(author.partition(" via ")[0]) for author in sent_files.senders(tx, sender.folder)}
        if users - {name_key(scope.actor.user)}:
            deed = "send from a folder that someone else has sent from"
            scope.refuse_if_held(tx, deed, "Run `innernet-tui sync --unlink`, and link it again.")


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


def _to_write(scope: Scope, to_start: Owner | None, view: View) -> View:
    """The branch that takes what lands in `view`, which is started only now that there is something."""
    if to_start and not view.chain.fork:
        return View(view.tx, waiting_branch.start(scope, view.tx, to_start))
    if view.chain.fork or not scope.is_held(view.tx):
        lookup.writable(view.chain)
        return view
    return View(view.tx, held.chain_for(scope, view.tx, None, None))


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
