"""Undo: a new commit that reverses an old one.

It is a three-way merge. The fork point is the pages just after the commit, the branch's side is those just before
it, and trunk's side is the pages now. Invariant: **an undo takes back what its commit did, and nothing done since.**

    before commit 6     Price: $12.  Trial: 14 days.     the branch's side
    after commit 6      Price: $99.  Trial: 14 days.     the fork point
    now                 Price: $99.  Trial: 30 days.     trunk's side
    after undoing 6     Price: $12.  Trial: 30 days.

Had a later commit changed the price too, there would be no full proposal. The undo then becomes a real branch, forked
at commit 6, for a person to resolve. `branches/unmerging.py` has what an undo does to other branches.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.local_branches import set_status
from innernet_tui.engine.branches.merge import landing_writes
from innernet_tui.engine.branches.resolve import proposed_state
from innernet_tui.engine.branches.three_way import Delta, deltas, named, pages_of, status_of
from innernet_tui.engine.branches.unmerging import shifts_after_undoing, statuses_after_undoing
from innernet_tui.engine.history.patches import patch_of, two_way
from innernet_tui.engine.pages import save
from innernet_tui.engine.scope import RollBack, Scope
from innernet_tui.engine.store import chains, git_history, journal
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.fork_points import PageSides, by_lineage
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.model.history import Undo
from innernet_tui.model.pages import Ref
from innernet_tui.text.labels import short_hash


def undo(scope: Scope, commit: str, pages: Sequence[Ref] | None, *, preview: bool) -> Undo:
    """A preview is the undo itself, in a transaction that is not kept."""
    if pages is not None and not pages:
        raise InvalidInput("No page is chosen. Name at least one, or undo the whole commit.")
    with suppress(RollBack), scope.writing() as tx:
        record = _commit_to_undo(tx, commit)
        done = _undo(scope.unheld() if preview else scope, tx, record, pages)
        if preview:
            raise RollBack
        return done
    return Undo(done.undoes, None, done.patches, done.overlaps, done.waits_on, done.reopens)


def _commit_to_undo(tx: Tx, name: str) -> Record:
    """A git commit's hash will do only where it takes back no more and no less than that commit holds."""
    held = lookup.commits_named(tx, name)
    if len(held) > 1:
        raise lookup.several_commits(name, held)
    commit = journal.record(tx, held[0].serial)
    hash, prefix = commit.hash(), name.strip().lower()
    if any(branch.name == commit.branch for branch in git_history.past_branches(tx)):
        raise Refused(
            f"Commit {name} is from before the memory followed git, and changed none of trunk's pages. "
            "Revert it in git, or edit the page."
        )
    if hash.startswith(prefix):
        return commit
    links = git_history.by_serial(tx, [commit.serial])[commit.serial]
    named = {link.page for link in links if link.sha.startswith(prefix)}
    shared = {link.page for link in links if not link.is_made and not link.sha.startswith(prefix)}
    written = {write.lineage for write in commit.writes if write.lineage}
    if 0 not in named and (shared or not written <= named):
        raise InvalidInput(
            f"git's commit {name} may hold only a part of commit {short_hash(hash)}. Name that one to undo it, "
            "with --page for only some pages."
        )
    return commit


def _undo(scope: Scope, tx: Tx, commit: Record, refs: Sequence[Ref] | None) -> Undo:
    hash, chain = commit.hash(), lookup.chain_named(tx, commit.branch)
    nothing_left = Refused(f"Commit {short_hash(hash)} has nothing left to undo: its changes are already gone.")
    if not chain.fork:
        scope.refuse_if_held(tx, "undo a commit on trunk")
    match commit.action:
        case "genesis" | "capture" | "protect" | "redact":
            raise Refused(f"A {commit.action} commit changes no page, so it cannot be undone. Pick another commit.")
        case "fork":
            raise Refused(f"A fork cannot be undone. Park {chain.name!r} to put it away.")
        case "park" | "revive" if refs is None:
            after = set_status(scope, tx, chain, "revive" if commit.action == "park" else "park")
            if after == chain:
                raise nothing_left
            return Undo(hash, after.head_hash, ())

    now = View(tx, lookup.writable(chain))
    meant = _reversal(now, commit)
    details: CommitDetails = {"undoes": hash}
    if refs is not None and len(chosen := _chosen(now, hash, meant, refs)) < len(meant):
        meant = chosen
        details["undone_pages"] = sorted(page.lineage for page in pages_of(meant))
    message = _message(commit, meant if "undone_pages" in details else ())
    settled = _keeping_later_edits(now, pages_of(meant))
    if overlaps := tuple(delta.shown.name for delta in settled if delta.status == "conflict"):
        waiting = _branch_to_wait_on(scope, tx, commit, overlaps, {"summary": message, **details})
        scope.commit(tx, waiting, "undo", message, landing_writes(pages_of(meant)), details=details)
        return Undo(hash, None, tuple(patch_of(tx, delta) for delta in meant), overlaps, waiting.name)

    shifts = shifts_after_undoing(tx, commit, details.get("undone_pages"))
    wanted = {} if "undone_pages" in details else statuses_after_undoing(tx, commit)
    statuses = {name: status for name, status in wanted.items() if lookup.chain_named(tx, name).status != status}
    if not (settled or shifts or statuses):
        raise nothing_left
    if statuses:
        details["statuses"] = statuses
    chain = scope.commit(tx, chain, "undo", message, landing_writes(pages_of(settled)), shifts, details=details)
    reopens = next((name for name, status in wanted.items() if status == "active"), None)
    return Undo(hash, chain.head_hash, tuple(patch_of(tx, delta) for delta in settled), reopens=reopens)


def _reversal(now: View, commit: Record) -> list[Delta]:
    """The changes from just after the commit to just before it."""
    slots = [write.slot for write in commit.writes]
    after, before = (View(now.tx, now.chain, upto).get_many(slots) for upto in (commit.serial, commit.serial - 1))
    return two_way(after.values(), before.values())


def _chosen(now: View, hash: str, meant: Sequence[Delta], refs: Sequence[Ref]) -> list[Delta]:
    """The changes to these pages, with those tied to them. A page also answers to the name that it has now."""
    slots = {slot for delta in meant for slot in delta.slots}
    changed = {lineage for delta in meant for lineage in delta.lineages}
    wanted: set[int] = set()
    for ref in refs:
        renamed = None if slot_of(*ref) in slots else now.get(slot_of(*ref))
        if renamed and renamed.lineage in changed:
            wanted.add(renamed.lineage)
        else:
            wanted |= named(meant, [ref], f"`innernet-tui diff {short_hash(hash)}` lists the commit's.")[0].lineages
    return [delta for delta in meant if not delta.lineages.isdisjoint(wanted)]


def _keeping_later_edits(now: View, meant: Sequence[PageSides]) -> list[Delta]:
    """The changes from the pages as they are now. Those that no proposal settles are conflicts."""
    current = now.find_many([page.lineage for page in meant])
    pages = [_with_proposal(now, page._replace(trunk=current.get(page.lineage))) for page in meant]
    # Other pages may since have taken the names that these go back to.
    there = by_lineage(now.get_many({page.branch.slot for page in pages if page.branch}).values())
    others = [PageSides(lineage, state, state, state) for lineage, state in there.items() if lineage not in current]
    return deltas(pages + others)


def _with_proposal(now: View, page: PageSides) -> PageSides:
    if status_of(page.trunk, page.base, page.branch) != "conflict":
        return page
    proposed = proposed_state(now, deltas([page])[0])
    return page._replace(base=page.trunk, branch=proposed) if proposed else page


def _branch_to_wait_on(scope: Scope, tx: Tx, commit: Record, overlaps: Sequence[str], details: CommitDetails) -> Chain:
    hash = commit.hash()
    if commit.branch != tx.trunk.name:
        raise Refused(
            f"Later commits on {commit.branch!r} overlap {short_hash(hash)} in {save.named_briefly(overlaps)}. "
            "Undo those first, or edit the page."
        )
    for attempt in count(1):
        name = f"undo-{hash[:7]}" if attempt == 1 else f"undo-{hash[:7]}-{attempt}"
        taken = chains.named(tx, name)
        if taken is None:
            break
        is_the_same = journal.record(tx, taken.first).details.get("undone_pages") == details.get("undone_pages")
        if taken.status == "active" and is_the_same:
            raise Refused(
                f"The undo of {short_hash(hash)} already waits on the branch {name!r}. Resolve and merge that."
            )
    return scope.start_branch(tx, name, commit.serial, hash, details)


def _message(commit: Record, some: Iterable[Delta]) -> str:
    subject = commit.message.partition("\n")[0][:200]
    names = save.named_briefly([delta.shown.name for delta in some])
    return f"Undo “{subject}” in {names}" if names else f"Undo “{subject}”"
