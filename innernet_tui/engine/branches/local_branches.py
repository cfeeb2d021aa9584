"""Branches: their lives, and their diffs. What writes is imported on first use, as the first screen only lists."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.branches import refusals
from innernet_tui.engine.branches.comparing import comparison, links_when_needed, with_authors
from innernet_tui.engine.branches.diffs import diff_of, with_refusals
from innernet_tui.engine.branches.moved_pages import with_unedited_moves
from innernet_tui.engine.branches.refusals import Proposed
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, changes_by_slot, deltas, named
from innernet_tui.engine.links.merge_shortcut import without_rewrites
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import LocalPart, Scope, iso_time
from innernet_tui.engine.store import chains, commits, contents, fork_points, shifts, threads
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import BY_HAND, CommitDetails, StoredStatus, details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import AlreadyExists, Forbidden, InvalidInput
from innernet_tui.model.branches import (
    Answer,
    Branch,
    BranchList,
    BranchStatus,
    MergeResult,
    Protection,
    Resolution,
    Resolved,
    Updated,
)
from innernet_tui.model.changes import Comparison, Diff
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import TRUNK, Edit, Ref, Saved
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import clean_slug

_STATUSES: dict[str, BranchStatus] = {"active": "active", "parked": "parked", "merged": "merged"}


class LocalBranches(LocalPart):
    def list(
        self,
        *,
        status: BranchStatus | None = "active",
        contains: str = "",
        cursor: str | None = None,
        skip: int = 0,
        limit: int = 200,
    ) -> BranchList:
        limit = rows_wanted(limit, skip)
        with self._scope.reading() as tx:
            found = chains.listed(tx, status, contains, position(cursor), skip, limit + 1)
            totals = chains.totals(tx)
            return BranchList(
                tuple(_describe(self._scope, tx, chain) for chain in found[:limit]),
                str(found[limit - 1].first) if len(found) > limit else None,
                chains.total(tx, status, contains),
                *(totals.get(status, 0) for status in _STATUSES),
            )

    def get(self, name: str) -> Branch:
        with self._scope.reading() as tx:
            return _describe(self._scope, tx, lookup.branch_named(tx, name))

    def fork(self, name: str, *, summary: str = "") -> Branch:
        name = clean_slug(name, "branch's name")
        if name == TRUNK:
            raise InvalidInput("A branch cannot be named 'trunk'. Choose another name.")
        summary = normalise(summary, "The summary", MESSAGE_BYTES).strip()
        with self._scope.writing() as tx:
            if taken := chains.named(tx, name):
                raise AlreadyExists(
                    f"There is already a branch {name!r}, which is {taken.status}. Choose another name."
                )
            details: CommitDetails = {"summary": summary, "owner": BY_HAND}
            chain = self._scope.start_branch(tx, name, tx.trunk.head, tx.trunk.head_hash, details)
            return _describe(self._scope, tx, chain)

    def park(self, name: str, *, reason: str = "") -> Branch:
        with self._scope.writing() as tx:
            parked = set_status(self._scope, tx, lookup.branch_named(tx, name), "park", reason)
            return _describe(self._scope, tx, parked)

    def revive(self, name: str) -> Branch:
        with self._scope.writing() as tx:
            return _describe(self._scope, tx, set_status(self._scope, tx, lookup.branch_named(tx, name), "revive"))

    def diff(self, name: str, *, warnings: bool = False) -> Diff:
        with self._scope.reading() as tx:
            branch = lookup.branch_named(tx, name)
            found = branch_deltas(tx, branch)
            diff = diff_of(tx, branch, found)
            if not warnings:
                return diff
            from innernet_tui.engine.links.mentions import Mentions
            from innernet_tui.engine.warnings.of_merge import merge_warnings

            mentions = Mentions(tx)
            diff = replace(diff, warnings=merge_warnings(mentions, branch, lambda: found))
        mentions.keep(self._scope)
        return diff

    def compare(
        self, name: str, refs: Sequence[Ref], *, proposals: bool = False, longest: int | None = None
    ) -> tuple[Comparison, ...]:
        with self._scope.reading() as tx:
            branch = lookup.branch_named(tx, name)
            changes, view = changes_by_slot(tx, branch), View(tx, branch)
            wanted = [changes[slot_of(*ref)] for ref in refs if slot_of(*ref) in changes]
            if longest is not None:
                wanted = [delta for delta in wanted if _longest_text(tx, delta) <= longest]
            compared = partial(comparison, tx, proposal=proposals, links=links_when_needed(view))
            found = (with_authors(view, delta, compared(delta)) for delta in wanted)
            return tuple(
                replace(one, change=change) for one, change in zip(found, with_refusals(tx, wanted), strict=True)
            )

    def resolve(self, name: str, resolutions: Sequence[Resolution]) -> Resolved:
        from innernet_tui.engine.branches.resolve import resolve

        with self._scope.writing() as tx:
            branch = resolve(self._scope, tx, lookup.writable(lookup.branch_named(tx, name)), resolutions)
            return Resolved(branch.head_hash, diff_of(tx, branch, branch_deltas(tx, branch)))

    def drop(
        self, name: str, ref: Ref, *, head: str | None = None, reason: str = "", edits: Sequence[Edit] = ()
    ) -> Saved:
        from innernet_tui.engine.branches.merge import reviewed
        from innernet_tui.engine.branches.resolve import drop, drop_part

        with self._scope.writing() as tx:
            branch = reviewed(tx, name, head)
            if edits:
                return drop_part(self._scope, tx, branch, ref, edits, reason)
            return drop(self._scope, tx, branch, ref, reason)

    def answers(self, *, limit: int = 20) -> tuple[Answer, ...]:
        from innernet_tui.engine.branches.answers import answers

        with self._scope.reading() as tx:
            return answers(self._scope, tx, rows_wanted(limit))

    def update(self, name: str) -> Updated:
        from innernet_tui.engine.branches.update import update

        with self._scope.writing() as tx:
            return update(self._scope, tx, lookup.writable(lookup.branch_named(tx, name)))

    def merge(
        self,
        name: str,
        *,
        head: str | None = None,
        accept_proposals: bool = False,
        message: str = "",
        only: Sequence[Ref] | None = None,
    ) -> MergeResult:
        from innernet_tui.engine.branches import merge, resolve

        if only is not None and not only:
            raise InvalidInput("No page is chosen. Name at least one, or merge the whole branch.")
        with self._scope.writing() as tx:
            self._scope.refuse_if_held(tx, "merge")
            branch = merge.reviewed(tx, name, head)
            lineages = None if only is None else _lineages_named(tx, branch, only)
            if accept_proposals:
                branch = resolve.accept_proposals(self._scope, tx, branch, lineages)
            done = merge.merge(self._scope, tx, branch, message, lineages)
            return done if done.diff.conflicts else replace(done, diff=replace(done.diff, sender="", unreviewed=False))

    def merge_message(self, name: str, *, only: Sequence[Ref] | None = None) -> str:
        from innernet_tui.engine.branches.merge import message_for

        with self._scope.reading() as tx:
            branch = lookup.branch_named(tx, name)
            return message_for(self._scope, tx, branch, None if only is None else _lineages_named(tx, branch, only))

    def held(self) -> Branch | None:
        from innernet_tui.engine.branches.held import own_branch

        with self._scope.reading() as tx:
            own = own_branch(self._scope, tx)
            return _describe(self._scope, tx, own) if own else None

    def protect(self, on: bool = True) -> Protection:
        if self._scope.actor.is_agent:
            raise Forbidden("Only a person can protect trunk or lift its protection. Ask one to.")
        with self._scope.writing() as tx:
            if self._scope.is_protected(tx) == on:
                return Protection(on, None)
            message = "Protect trunk" if on else "Lift trunk's protection"
            trunk = self._scope.commit(tx, tx.trunk, "protect", message, details={"protected": on})
            return Protection(on, trunk.head_hash)


def set_status(scope: Scope, tx: Tx, branch: Chain, action: Literal["park", "revive"], reason: str = "") -> Chain:
    status: StoredStatus = "parked" if action == "park" else "active"
    if branch.status == status and not reason.strip():
        return branch
    if branch.status == "merged":
        lookup.writable(branch)
    message = refusals.with_reason(f"{action.capitalize()} {branch.name}", reason)
    branch = scope.commit(tx, branch, action, message, details={"statuses": {branch.name: status}})
    if action == "park":
        refusals.keep(scope, tx, branch, (Proposed.by(delta) for delta in branch_deltas(tx, branch)))
    return branch


def _lineages_named(tx: Tx, branch: Chain, refs: Sequence[Ref]) -> set[int]:
    """Names can change as proposals are accepted, so the choice is kept by identity."""
    chosen = named(branch_deltas(tx, branch), refs, f"`innernet-tui branch diff {branch.name}` lists them.")
    return {lineage for delta in chosen for lineage in delta.lineages}


def _longest_text(tx: Tx, delta: Delta) -> int:
    return max(contents.size(tx, state.version) for state in (delta.trunk, delta.base, delta.branch) if state)


def _counts(tx: Tx, chain: Chain) -> Counter[str]:
    if chain.length == 1 or chain.status == "merged":
        return Counter()
    pages = with_unedited_moves(fork_points.touched(tx, chain))
    return Counter(delta.status for delta in deltas(without_rewrites(tx, chain, pages)))


def _describe(scope: Scope, tx: Tx, chain: Chain) -> Branch:
    about = chains.describe(tx, chain)
    counts = _counts(tx, chain)
    updated_to = shifts.last_update(tx, chain) if chain.length > 1 else chain.fork
    level_with = about.fork_number if updated_to == chain.fork else commits.with_serial(tx, updated_to).number
    return Branch(
        name=chain.name,
        summary=details_from(about.details).get("summary", ""),
        status=_STATUSES[chain.status],
        author=about.author,
        created_at=iso_time(about.created_at),
        head=chain.head_hash,
        fork=about.fork_hash.hex(),
        behind=tx.trunk.length - level_with,
        added=counts["added"],
        modified=counts["modified"],
        removed=counts["removed"],
        conflicts=counts["conflict"],
        merge_commit=about.status_hash.hex() if chain.status == "merged" else None,
        **Labels(tx).of_commit(commits.with_serial(tx, chain.first)),
        **threads.turn(tx, chain, scope.actor.author)._asdict(),
    )
