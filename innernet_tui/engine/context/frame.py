"""What every answer has, whatever the intent: the repo line, the newest handoff and the last changes."""

from innernet_tui.engine.context import why
from innernet_tui.engine.context.budget import Packer, cost
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import captures, handoffs, reasons
from innernet_tui.engine.store.capture_details import is_unreviewed
from innernet_tui.engine.store.records import kind_of
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.context import LeftOff, RecentChange
from innernet_tui.text.refs import ref_to
from innernet_tui.text.tokens import clip

_CHANGES = 3
_SHORTEST = 80  # bytes of each text that even the smallest budget allows


def around(packer: Packer, room: int) -> tuple[RepoLine | None, LeftOff | None, tuple[RecentChange, ...]]:
    if repo := captures.repo_line(packer.tx):
        repo = RepoLine(clip(repo.branch, _SHORTEST), repo.sha, clip(repo.subject, 2 * _SHORTEST))
        repo = repo if packer.spend(cost(repo)) else None
    return repo, _handoff(packer, max(room // 2, _SHORTEST)), _changes(packer, max(room // 6, _SHORTEST))


def _handoff(packer: Packer, room: int) -> LeftOff | None:
    tx = packer.tx
    for newest, _, _, head_number in handoffs.listed(tx, tx.handoffs, 1) if tx.handoffs else ():
        ref, date = ref_to("handoff", str(newest.number)), iso_time(newest.created_at)[:10]
        handoff = LeftOff(
            ref, newest.scope, newest.author, date, tx.trunk.length - head_number, clip(newest.content, room)
        )
        if packer.known.has(ref):
            packer.hold(ref)
        elif packer.spend(cost(handoff)):
            return handoff
    return None


def _changes(packer: Packer, room: int) -> tuple[RecentChange, ...]:
    changes = []
    for reason in reasons.newest(packer.tx, _CHANGES):
        ref = reason.ref
        if packer.known.has(ref):
            packer.hold(ref)
            continue
        pages = tuple(ref_to(kind_of(slot), name) for slot, name in reasons.pages_touched(packer.tx, reason.serial))
        text, unreviewed = why.message(reason, (), room), is_unreviewed(reason.sender, packer.is_protected)
        change = RecentChange(ref, iso_time(reason.at)[:10], text, pages, clip(reason.author, _SHORTEST), unreviewed)
        if packer.spend(cost(change)):
            changes.append(change)
    return tuple(changes)
