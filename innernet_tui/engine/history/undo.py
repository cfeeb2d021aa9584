"""Undo: a new commit that reverses an old one.

It is a three-way merge. The fork point is the pages just after the commit, and the branch side is those just before.
"""

from contextlib import suppress
from itertools import count

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import merge
from innernet_tui.engine.branches.local_branches import set_status
from innernet_tui.engine.branches.resolve import proposed_state
from innernet_tui.engine.branches.three_way import Delta, deltas, status_of
from innernet_tui.engine.history.patches import patch_of
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import chains, journal
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.fork_points import SlotSides
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, State
from innernet_tui.engine.store.views import View
from innernet_tui.errors import Refused
from innernet_tui.model.history import Undo
from innernet_tui.text.labels import short_hash


class _RollBack(Exception):
    """Ends a preview, which is the undo itself in a transaction that is not kept."""


def undo(scope: Scope, commit: str, *, preview: bool) -> Undo:
    with suppress(_RollBack), scope.writing() as tx:
        done = _undo(scope, tx, journal.record(tx, lookup.commit_named(tx, commit).serial))
        if preview:
            raise _RollBack
        return done
    return Undo(done.undoes, None, done.patches, done.overlaps, done.waits_on, done.reopens)


def _undo(scope: Scope, tx: Tx, commit: Record) -> Undo:
    hash, chain = commit.hash(), lookup.chain_named(tx, commit.branch)
    nothing_left = Refused(f"Commit {short_hash(hash)} has nothing left to undo: its changes are already gone.")
    match commit.action:
        case "genesis" | "capture" | "protect" | "redact":
            raise Refused(f"A {commit.action} commit changes no page, so it cannot be undone. Pick another commit.")
        case "fork":
            raise Refused(f"A fork cannot be undone. Park {chain.name!r} to put it away.")
        case "park" | "revive":
            after = set_status(scope, tx, chain, "revive" if commit.action == "park" else "park")
            if after == chain:
                raise nothing_left
            return Undo(hash, after.head_hash, ())

    now = View(tx, lookup.writable(chain))
    reversal = _reversal(tx, now, commit)
    settled = [_keeping_later_edits(now, delta) for delta in reversal]
    if overlaps := tuple(delta.shown.name for delta in settled if delta.status == "conflict"):
        waiting = _wait_on_a_branch(scope, tx, chain, commit, overlaps)
        as_meant = (_as_applied(delta._replace(trunk=delta.base), delta.branch) for delta in reversal)
        return Undo(hash, None, tuple(patch_of(tx, delta) for delta in as_meant), overlaps, waiting.name)

    settled = [delta for delta in settled if delta.branch != delta.trunk]
    pins = merge.pins_after_undoing(tx, commit)
    wanted = merge.statuses_after_undoing(tx, commit)
    statuses = {name: status for name, status in wanted.items() if lookup.chain_named(tx, name).status != status}
    if not (settled or pins or statuses):
        raise nothing_left
    details: CommitDetails = {"undoes": hash}
    if statuses:
        details["statuses"] = statuses
    writes = save.placed(now, *merge.applied(settled))
    chain = scope.commit(tx, chain, "undo", _message(commit), writes, pins, details=details)
    reopens = next((name for name, status in wanted.items() if status == "active"), None)
    return Undo(hash, chain.head_hash, tuple(patch_of(tx, delta) for delta in settled), reopens=reopens)


def _reversal(tx: Tx, now: View, commit: Record) -> list[Delta]:
    slots = [write.slot for write in commit.writes]
    after = View(tx, now.chain, commit.serial)
    trunk, base, branch = (view.get_many(slots) for view in (now, after, View(tx, now.chain, commit.serial - 1)))

    def moved_to(base: State) -> State | None:
        found = now.find(base.lineage)
        return found if found and after.get(found.slot) is None else None

    return deltas({slot: SlotSides(trunk.get(slot), base.get(slot), branch.get(slot)) for slot in slots}, moved_to)


def _keeping_later_edits(now: View, delta: Delta) -> Delta:
    if delta.status != "conflict":
        return delta
    state = proposed_state(now, delta)
    return _as_applied(delta, state) if state else delta


def _as_applied(delta: Delta, state: State | None) -> Delta:
    """The change from the page as it is to `state`."""
    status = status_of(delta.trunk, delta.trunk, state) or "modified"
    return delta._replace(status=status, base=delta.trunk, branch=state)


def _wait_on_a_branch(scope: Scope, tx: Tx, chain: Chain, commit: Record, overlaps: tuple[str, ...]) -> Chain:
    hash = commit.hash()
    if chain.fork:
        raise Refused(
            f"Later commits on {chain.name!r} overlap {short_hash(hash)} in {save.named_briefly(overlaps)}. "
            "Undo those first, or edit the page."
        )
    for name in (f"undo-{hash[:7]}{f'-{attempt}' if attempt > 1 else ''}" for attempt in count(1)):
        taken = chains.named(tx, name)
        if taken is None:
            break
        if taken.status == "active":
            raise Refused(
                f"The undo of {short_hash(hash)} already waits on the branch {name!r}. Resolve and merge that."
            )
    branch = scope.start_branch(tx, name, commit.serial, hash, {"summary": _message(commit), "undoes": hash})
    slots = [write.slot for write in commit.writes]
    before = View(tx, chain, commit.serial - 1).get_many(slots)
    writes = save.writes_for({slot: before.get(slot) for slot in slots}, View(tx, branch).get_many(slots))
    return scope.commit(tx, branch, "undo", _message(commit), writes, details={"undoes": hash})


def _message(commit: Record) -> str:
    subject = commit.message.partition("\n")[0][:200]
    return f"Undo “{subject}”"
