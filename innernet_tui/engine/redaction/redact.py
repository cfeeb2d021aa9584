"""Finding a text in a project, and building the project anew without it.

The new project is made from the old one's log, as a restore would make it, so all that is derived from the log comes
out right. It takes the old one's place in the same transaction: a kill leaves one or the other.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from innernet_tui.engine.redaction.rewriter import Renames, Rewriter
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import (
    access,
    captures,
    chains,
    contents,
    handoffs,
    journal,
    projects,
    sqlite_files,
    whole_projects,
)
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HandoffRecord, Record, kind_of
from innernet_tui.engine.store.side_tables import every_side_table, row_hash
from innernet_tui.errors import Refused, StoreError
from innernet_tui.model.redaction import Occurrence, Redaction
from innernet_tui.progress import on_progress
from innernet_tui.text.labels import short_hash
from innernet_tui.text.redaction import Redactor

T = TypeVar("T")


def redact(scope: Scope, text: str, *, dry_run: bool) -> Redaction:
    redactor = Redactor(text)
    with scope.reading() if dry_run else scope.writing() as tx:
        plan = _Plan(tx, redactor, passes=1 if dry_run else 2)
        # A comment that was since edited or deleted is no longer in the project, but may be in these and in receipts.
        is_sought = None if plan.found else redactor.is_in
        kept = scope.database.copies_before_upgrades()
        copies = [copy for copy in kept if sqlite_files.may_hold(copy, scope.slug, is_sought)]
        result = Redaction(plan.found, plan.commits, removes=tuple(copy.name for copy in copies))
        if not dry_run:
            if plan.found:
                result = replace(result, commit=_rebuild(scope, tx, plan))
            else:
                tx.sql.drop_from_text_index(range(0))  # which erases the words of what was removed from it earlier
            access.empty_receipts(tx.sql, scope.slug)
            for copy in copies:  # before the commit: after it, nothing would show that a copy still holds the text
                sqlite_files.remove(copy)
    unreached = []
    if (lines := len(text.strip().splitlines())) > 1:
        unreached.append(f"Each line by itself: the {lines} lines were read as one text. Give secrets one at a time.")
    if redactor.is_in(scope.slug):
        unreached.append("The project's slug holds it. Restore a backup under another slug, and delete this project.")
    # Also when nothing was found, as an earlier redaction may have been killed just before this.
    if not dry_run and (left := scope.database.erase_freed_space()):
        unreached.append(left)
    return replace(result, unreached=tuple(unreached))


class _Plan:
    """Where the text is, and the new hash of everything that changes. Making one writes nothing."""

    def __init__(self, tx: Tx, redactor: Redactor, passes: int) -> None:
        self._tx = tx
        self._counts = Counter[tuple[str, str]]()
        renames = Renames(redactor, whole_projects.page_names(tx), [chain.name for chain in chains.every(tx)])
        self.rewriter = Rewriter(redactor, renames)
        self._node_versions = whole_projects.node_versions(tx)
        self.texts = whole_projects.stored_texts(tx)
        self._done, self._total = 0, passes * (len(self.texts) + tx.commits) + 1  # the last step is the erasing
        for version, _base in self.counted(self.texts):
            self.new_text(version)
        self._changed_texts = set(self.rewriter.hashes)
        self._uncounted_texts = set(self._changed_texts)
        self.commits = sum(self._follow_commit(hash, record) for hash, record in self.counted(_commits(tx)))
        self._follow_the_rest()
        self.found = tuple(Occurrence(kind, name, count) for (kind, name), count in self._counts.items())

    def counted(self, steps: Iterable[T]) -> Iterator[T]:
        """Each text and commit is a step of the progress, once in each of the `passes` over the project."""
        report = on_progress.get()
        for step in steps:
            yield step
            self._done += 1
            report(self._done, self._total)

    def new_text(self, version: str) -> str:
        return self.rewriter.text(version, contents.read(self._tx, version), is_node=version in self._node_versions)

    def _follow_commit(self, hash: str, old: Record) -> bool:
        """Whether its hash changes."""
        _require_intact(old.hash() == hash)
        new, renames = self.rewriter.commit(hash, old), self.rewriter.renames
        for write in old.writes:
            if write.version in self._changed_texts or write.slot in renames.slots:
                kind = "node" if kind_of(write.slot) == "node" else "page"
                self._counts[kind, renames.pages.get(write.name, write.name)] += 1
        self._uncounted_texts -= old.versions().keys()
        if old.attachment in self._changed_texts:
            self._counts["capture", str(old.details.get("number", ""))] += 1
        elif old.action == "fork" and old.branch != new.branch:
            self._counts["branch", new.branch] += 1
        elif self.rewriter.finds_in([old.message, old.author, old.details]):
            self._counts["message", short_hash(hash)] += 1
        return new != old

    def _follow_the_rest(self) -> None:
        for handoff in _handoffs(self._tx):
            if self.rewriter.finds_in([handoff.scope, handoff.author, handoff.content]):
                self._counts["handoff", str(handoff.number)] += 1
        for table in every_side_table().values():
            for row, hash in table.rows_with_hashes(self._tx):
                _require_intact(row_hash(row) == hash)
                versions = table.versions_in(row)
                if self.rewriter.finds_in(list(row)) or self._uncounted_texts.intersection(versions):
                    self._counts[table.name, ""] += 1
                self._uncounted_texts.difference_update(versions)
        if self._uncounted_texts:
            self._counts["unused text", ""] += len(self._uncounted_texts)


def _rebuild(scope: Scope, old: Tx, plan: _Plan) -> str:
    """Returns the hash of the commit that records it."""
    if captures.turn(old).expires_at > scope.clock():
        raise Refused("A fold is under way, and could write the text back. Try again when it is done.")
    rewriter = plan.rewriter
    about = rewriter.commit(*journal.records(old, 1, 1)[0]).details
    hidden = f"{projects.HIDDEN}{scope.slug}"
    new = projects.add(old.sql, (hidden, about["name"], about["type"], about["tagline"], about["created_at"]))
    new.lineages = old.lineages
    _copy_texts(old, new, plan)
    _copy_log(old, new, plan)
    for handoff in _handoffs(old):
        handoffs.append(new, rewriter.handoff(handoff))
    for table in every_side_table().values():
        table.put_unchecked(new, *map(rewriter.row, table.rows(old)))
    whole_projects.hand_over_settings(old, new)
    whole_projects.drop_unfinished_restores(old.sql, scope.slug)
    whole_projects.drop(old)
    projects.rename(new, scope.slug)
    author = scope.actor._replace(author=rewriter.redactor.in_text(scope.actor.author))
    return scope._replace(actor=author).commit(new, new.trunk, "redact", "Redact a text from all history").head_hash


def _copy_texts(old: Tx, new: Tx, plan: _Plan) -> None:
    """A text is stored anew if it changes, or if it is compressed against one that is stored anew."""
    hashes = plan.rewriter.hashes
    anew: set[str] = set()
    for version, base in plan.texts:
        if version in hashes or base in anew:
            anew.add(version)
    whole_projects.hand_over_texts(old, new, but=list(anew))
    for version, base in plan.counted(plan.texts):
        if version in anew:
            contents.add(new, plan.new_text(version), base and hashes.get(base, base))


def _copy_log(old: Tx, new: Tx, plan: _Plan) -> None:
    forks = {chain.name: chain.fork for chain in chains.every(old)}
    for hash, record in plan.counted(_commits(old)):
        rewritten, fork = plan.rewriter.commit(hash, record), forks[record.branch]
        chain = new.trunk if new.commits and not fork else chains.named(new, rewritten.branch)
        journal.append(new, chain, rewritten, fork)


def _commits(tx: Tx) -> Iterator[tuple[str, Record]]:
    for first, last in journal.batches(tx.commits):
        yield from journal.records(tx, first, last)


def _handoffs(tx: Tx) -> Iterator[HandoffRecord]:
    for first, last in journal.batches(tx.handoffs, 50):
        for stored in handoffs.between(tx, first, last):
            _require_intact(stored.record.hash() == stored.hash)
            yield stored.record


def _require_intact(is_intact: bool) -> None:
    """New hashes would make damage look sound."""
    if not is_intact:
        raise StoreError("The project is damaged, so nothing was redacted. Run `innernet-tui verify`.")
