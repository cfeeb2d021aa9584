"""What an answer has whatever the intent: the repo line, a handoff, the last changes, and an overview."""

from collections.abc import Sequence
from dataclasses import replace

from innernet_tui.engine import lookup
from innernet_tui.engine.context import why
from innernet_tui.engine.context.budget import Packer, cost
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.handoffs import own_numbers
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import handoffs, passages, reasons
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of, slot_of
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.context import LeftOff, RecentChange
from innernet_tui.model.handoffs import Origin
from innernet_tui.text.refs import ref_to
from innernet_tui.text.tokens import clip

_CHANGES = 3
_SHORTEST = 80  # bytes of each text that even the smallest budget allows

_FRONT_PAGES = [slot_of(name, "dimension") for name in ("overview", "readme", "index", "about", "product", "vision")]
_OPENED = 10
_LISTED = 40
_RECENT_COMMITS = 3


def around(
    packer: Packer, origin: Origin, room: int
) -> tuple[RepoLine | None, LeftOff | None, tuple[RecentChange, ...]]:
    if repo := packer.labels.repo_line():
        repo = replace(repo, branch=clip(repo.branch, _SHORTEST), subject=clip(repo.subject, 2 * _SHORTEST))
        repo = repo if packer.spend(cost(repo)) else None
    return repo, _handoff(packer, origin, max(room // 2, _SHORTEST)), _changes(packer, max(room // 6, _SHORTEST))


def _handoff(packer: Packer, origin: Origin, room: int) -> LeftOff | None:
    """The one left here, as in the briefing, or else the newest. The briefing's others are pointed to."""
    tx = packer.tx
    number, *others = dict.fromkeys([*own_numbers(tx, **origin), tx.handoffs])
    packer.point(ref_to("handoff", str(other)) for other in others)
    for left, _, _, head_number in handoffs.listed(tx, number, 1) if number else ():
        ref, date = ref_to("handoff", str(left.number)), iso_time(left.created_at)[:10]
        behind, label = tx.trunk.length - head_number, packer.labels.of_handoff(left)
        handoff = LeftOff(ref, left.scope, left.author, date, behind, clip(left.content, room), **label)
        if handoff.unreviewed and (trusted := packer.labels.last_trusted_handoff()):
            packer.point([ref_to("handoff", str(trusted))])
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
        text, label = why.message(reason, (), room), packer.labels.of_writer(reason.writer)
        author = clip(reason.writer.author if label else reason.author, _SHORTEST)
        change = RecentChange(ref, iso_time(reason.at)[:10], text, pages, author, **label)
        if packer.spend(cost(change)):
            changes.append(change)
    return tuple(changes)


def add_overview(packer: Packer) -> None:
    """The answer when no words match: how the main pages begin, and the names of the rest."""
    tx = packer.tx
    view = lookup.searched(tx)
    recent = [slot for c in reasons.newest(tx, _RECENT_COMMITS) for slot, _ in reasons.pages_touched(tx, c.serial)]
    first = view.get_many([*_FRONT_PAGES, *recent])
    listed = sorted(view.listed(limit=_LISTED), key=lambda state: (kind_of(state.slot), state.name.count("/")))
    states = list(dict.fromkeys([*(first[slot] for slot in (*_FRONT_PAGES, *recent) if slot in first), *listed]))
    packer.point(ref_to(kind_of(state.slot), state.name) for state in states)
    packer.fill(openings(tx, [state.slot for state in states[:_OPENED]]), keep=min(packer.room // 4, 30 * len(states)))


def openings(tx: Tx, slots: Sequence[str]) -> list[PassageMatch]:
    """Each page's start comes before any page's second passage, and a front page gets more than its start."""
    return [
        PassageMatch(row, [1 / (1 + rank + _OPENED * depth / 2), *([0.01, 0.01] if slot in _FRONT_PAGES else [])])
        for rank, slot in enumerate(slots)
        for depth, row in enumerate(passages.opening(tx, slot))
    ]
