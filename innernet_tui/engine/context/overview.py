"""The answer when no words match: how the main pages begin, and the names of the rest."""

from innernet_tui.engine.context.budget import Packer
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.store import passages, reasons
from innernet_tui.engine.store.records import kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.text.refs import ref_to

_FRONT_PAGES = [slot_of(name, "dimension") for name in ("overview", "readme", "index", "about", "product", "vision")]
_OPENED = 10
_LISTED = 40
_RECENT_COMMITS = 3


def add(packer: Packer) -> None:
    tx = packer.tx
    trunk = View(tx, tx.trunk)
    recent = [slot for c in reasons.newest(tx, _RECENT_COMMITS) for slot, _ in reasons.pages_touched(tx, c.serial)]
    first = trunk.get_many([*_FRONT_PAGES, *recent])
    listed = sorted(trunk.listed(limit=_LISTED), key=lambda state: (kind_of(state.slot), state.name.count("/")))
    states = list(dict.fromkeys([*(first[slot] for slot in (*_FRONT_PAGES, *recent) if slot in first), *listed]))
    openings = [
        # Each page's start comes before any page's second passage, and a front page gets more than its start.
        PassageMatch(row, [1 / (1 + rank + _OPENED * depth / 2), *([0.01, 0.01] if state.slot in _FRONT_PAGES else [])])
        for rank, state in enumerate(states[:_OPENED])
        for depth, row in enumerate(passages.opening(tx, state.slot))
    ]
    packer.point(ref_to(kind_of(state.slot), state.name) for state in states)
    packer.fill(openings, keep=min(packer.room // 4, 30 * len(states)))
