"""Landing a branch on trunk."""

from collections.abc import Iterable

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.three_way import Delta, branch_deltas, diff_of
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import fork_points, journal
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails, StoredStatus
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Pin, Record, State, Write
from innernet_tui.engine.store.views import View
from innernet_tui.errors import Moved
from innernet_tui.model.branches import MergeResult
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.labels import short_hash
from innernet_tui.text.plurals import count


def reviewed(tx: Tx, name: str, head: str | None) -> Chain:
    """An active branch, if it is still at the head that was reviewed."""
    branch = lookup.writable(lookup.branch_named(tx, name))
    if head is not None and lookup.commit_named(tx, head).serial != branch.head:
        raise Moved(f"The branch {branch.name!r} has moved since {short_hash(head)} was reviewed. Review it again.")
    return branch


def merge(scope: Scope, tx: Tx, branch: Chain, message: str) -> MergeResult:
    found = branch_deltas(tx, branch)
    diff = diff_of(found, branch.head_hash)
    clean = [delta for delta in found if delta.status != "conflict"]
    if not clean and (diff.conflicts or not _had_a_conflict(tx, branch)):
        return MergeResult(False, None, diff)

    # What is applied is its own fork point from here on.
    earlier = {slot: pin.earlier for slot, pin in fork_points.pins(tx, branch, tx.commits).items()}
    pins = [Pin(branch.name, slot, tx.commits + 1, earlier.get(slot)) for delta in clean for slot in delta.slots]
    details: CommitDetails = {"merged": branch.name, "merged_head": branch.head_hash}
    started = journal.record(tx, branch.first).details
    if not diff.conflicts:
        details["statuses"] = {branch.name: "merged"}
        if clean and "undoes" in started:
            undone = journal.record(tx, lookup.commit_named(tx, started["undoes"]).serial)
            details["undoes"] = started["undoes"]
            details["statuses"] = {branch.name: "merged", **statuses_after_undoing(tx, undone)}
            pins += pins_after_undoing(tx, undone)
    message = message.strip() or _message(branch.name, started.get("summary", ""), len(diff.conflicts))
    trunk = scope.commit(tx, tx.trunk, "merge", message, _writes(tx, clean), pins, details=details)
    return MergeResult(not diff.conflicts, trunk.head_hash, diff)


def applied(clean: Iterable[Delta]) -> tuple[dict[str, State | None], dict[str, State | None]]:
    """The changes' slots with their branch side in them, and with their trunk side."""
    after: dict[str, State | None] = {}
    before: dict[str, State | None] = {}
    for delta in clean:
        after |= delta.placing(delta.branch)
        before |= delta.placing(delta.trunk)
    return after, before


def _writes(tx: Tx, clean: Iterable[Delta]) -> list[Write]:
    after, before = applied(clean)
    # Where both sides made a page of one name, trunk's keeps its log, unless it lives on under another name.
    living = {state.lineage for state in after.values() if state}
    for slot, state in after.items():
        if state and (there := before[slot]) and there.lineage not in living:
            after[slot] = state._replace(lineage=there.lineage)
    return save.placed(View(tx, tx.trunk), after, before)


def statuses_after_undoing(tx: Tx, commit: Record) -> dict[str, StoredStatus]:
    """Undoing a merge reopens its branch. Undoing that closes it again, unless it has moved since."""
    redoes = False
    while commit.action == "undo" and commit.branch == TRUNK:
        commit, redoes = journal.record(tx, lookup.commit_named(tx, commit.details["undoes"]).serial), not redoes
    if commit.action != "merge":
        return {}
    branch = lookup.chain_named(tx, commit.details["merged"])
    if not redoes:
        return {branch.name: "active"}
    was_whole = "statuses" in commit.details
    return {branch.name: "merged"} if was_whole and branch.head_hash == commit.details["merged_head"] else {}


def pins_after_undoing(tx: Tx, commit: Record) -> list[Pin]:
    """The fork points that a commit moved, as they were. Where one has moved again, the older of the two is safe."""
    pins = []
    for name in {pin.branch for pin in commit.pins}:
        branch = lookup.chain_named(tx, name)
        before, current = (fork_points.pins(tx, branch, upto) for upto in (commit.serial - 1, tx.commits))
        for pin in (pin for pin in commit.pins if pin.branch == name):
            was, now = before.get(pin.slot) or Pin(name, pin.slot, branch.fork, None), current[pin.slot]
            if was != now and (now == pin or was.point < now.point):
                pins.append(was)
    return pins


def _had_a_conflict(tx: Tx, branch: Chain) -> bool:
    """Whether the two sides ever differed from the fork point and each other, which a save on either can settle."""
    for slot, sides in fork_points.touched(tx, branch).items():
        if sides.earlier:
            return True
        base = sides.base and sides.base.version
        now = {False: base, True: base}
        for on_branch, version in fork_points.versions_since_fork(tx, branch, slot):
            now[on_branch] = version
            if len({base, *now.values()}) == 3:
                return True
    return False


def _message(name: str, summary: str, conflicts: int) -> str:
    if conflicts:
        return f"Merge part of {name}, with {count(conflicts, 'conflict')} left"
    return f"Merge {name}: {summary}" if summary and len(summary) < 1000 else f"Merge {name}"
