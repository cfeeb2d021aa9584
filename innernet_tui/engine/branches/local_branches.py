"""Branches: their lives, and their diffs. What writes is imported on first use, as the first screen only lists."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, changes_by_slot, diff_of
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import Scope, iso_time
from innernet_tui.engine.store import chains, contents, threads
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import StoredStatus, details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import slot_of
from innernet_tui.errors import AlreadyExists, InvalidInput
from innernet_tui.model.branches import Branch, BranchList, BranchStatus, MergeResult, Resolution, Resolved
from innernet_tui.model.changes import Comparison, Diff
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import TRUNK, Ref, Saved
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import clean_slug

_STATUSES: dict[str, BranchStatus] = {"active": "active", "parked": "parked", "merged": "merged"}


class LocalBranches:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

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
            chain = self._scope.start_branch(tx, name, tx.trunk.head, tx.trunk.head_hash, {"summary": summary})
            return _describe(self._scope, tx, chain)

    def park(self, name: str) -> Branch:
        with self._scope.writing() as tx:
            return _describe(self._scope, tx, set_status(self._scope, tx, lookup.branch_named(tx, name), "park"))

    def revive(self, name: str) -> Branch:
        with self._scope.writing() as tx:
            return _describe(self._scope, tx, set_status(self._scope, tx, lookup.branch_named(tx, name), "revive"))

    def diff(self, name: str, *, warnings: bool = False) -> Diff:
        with self._scope.reading() as tx:
            branch = lookup.branch_named(tx, name)
            deltas = branch_deltas(tx, branch)
            diff = diff_of(deltas, branch.head_hash)
            if not warnings:
                return diff
            from innernet_tui.engine.links.mentions import Mentions
            from innernet_tui.engine.warnings.of_merge import merge_warnings

            mentions = Mentions(tx)
            diff = replace(diff, warnings=merge_warnings(mentions, branch, deltas))
        mentions.keep(self._scope)
        return diff

    def compare(
        self, name: str, refs: Sequence[Ref], *, proposals: bool = False, longest: int | None = None
    ) -> tuple[Comparison, ...]:
        from innernet_tui.engine.branches import resolve as resolving

        with self._scope.reading() as tx:
            changes = changes_by_slot(tx, lookup.branch_named(tx, name))
            wanted = [delta for ref in refs if (delta := changes.get(slot_of(*ref)))]
            if longest is not None:
                wanted = [delta for delta in wanted if _longest_text(tx, delta) <= longest]
            return tuple(resolving.comparison(tx, delta, proposal=proposals) for delta in wanted)

    def resolve(self, name: str, resolutions: Sequence[Resolution]) -> Resolved:
        from innernet_tui.engine.branches import resolve as resolving

        with self._scope.writing() as tx:
            branch = resolving.resolve(self._scope, tx, lookup.writable(lookup.branch_named(tx, name)), resolutions)
            return Resolved(branch.head_hash, diff_of(branch_deltas(tx, branch), branch.head_hash))

    def drop(self, name: str, ref: Ref, *, head: str | None = None) -> Saved:
        from innernet_tui.engine.branches import merge as merging
        from innernet_tui.engine.branches import resolve as resolving

        with self._scope.writing() as tx:
            return resolving.drop(self._scope, tx, merging.reviewed(tx, name, head), ref)

    def merge(
        self, name: str, *, head: str | None = None, accept_proposals: bool = False, message: str = ""
    ) -> MergeResult:
        from innernet_tui.engine.branches import merge as merging
        from innernet_tui.engine.branches import resolve as resolving

        with self._scope.writing() as tx:
            branch = merging.reviewed(tx, name, head)
            if accept_proposals:
                branch = resolving.accept_proposals(self._scope, tx, branch)
            return merging.merge(self._scope, tx, branch, message)


def set_status(scope: Scope, tx: Tx, branch: Chain, action: Literal["park", "revive"]) -> Chain:
    status: StoredStatus = "parked" if action == "park" else "active"
    if branch.status == status:
        return branch
    if branch.status == "merged":
        lookup.writable(branch)
    message = f"{action.capitalize()} {branch.name}"
    return scope.commit(tx, branch, action, message, details={"statuses": {branch.name: status}})


def _longest_text(tx: Tx, delta: Delta) -> int:
    return max(contents.size(tx, state.version) for state in (delta.trunk, delta.base, delta.branch) if state)


def _describe(scope: Scope, tx: Tx, chain: Chain) -> Branch:
    about = chains.describe(tx, chain)
    counts = Counter(delta.status for delta in branch_deltas(tx, chain)) if chain.length > 1 else Counter()
    return Branch(
        name=chain.name,
        summary=details_from(about.details).get("summary", ""),
        status=_STATUSES[chain.status],
        author=about.author,
        created_at=iso_time(about.created_at),
        head=chain.head_hash,
        fork=about.fork_hash.hex(),
        behind=tx.trunk.length - about.fork_number,
        added=counts["added"],
        modified=counts["modified"],
        removed=counts["removed"],
        conflicts=counts["conflict"],
        merge_commit=about.status_hash.hex() if chain.status == "merged" else None,
        **threads.turn(tx, chain.name, scope.actor.author)._asdict(),
    )
