"""A repo's own guides, as git has published them.

They are kept beside the log, since git has their history. So no list of pages, log, inbox, export or sync meets them.
Only the search index and a read by name do, as a `State` in a slot of its own kind.
"""

from collections.abc import Iterable
from typing import NamedTuple

from innernet_tui.engine.store.database import count
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.side_tables import SideTable
from innernet_tui.engine.store.views import View
from innernet_tui.errors import Refused
from innernet_tui.model.pages import GUIDE

_SLOT = "g:"


class GuideRow(NamedTuple):
    """`name` is the file's `path`, unless another repo's guide had that first. `number` counts the changes to all.

    One that is gone has no `version`. Its row stays, so that the index learns of it.
    """

    name: str
    source: str
    path: str
    version: str | None
    number: int

    @property
    def state(self) -> State | None:
        return State(_SLOT + self.name, GUIDE + self.name, self.version, 0) if self.version else None


GUIDES = SideTable("guides", GuideRow, key=("name",), versions=("version",))


def is_guide(slot: str) -> bool:
    return slot.startswith(_SLOT)


def last_number(tx: Tx) -> int:
    return count(tx.sql, "SELECT MAX(number) FROM guides WHERE project_id = ?", (tx.project,))


def slots_changed(tx: Tx, after: int) -> set[str]:
    rows = tx.sql.all("SELECT name FROM guides WHERE project_id = ? AND number > ?", (tx.project, after))
    return {_SLOT + name for (name,) in rows}


def at_path(tx: Tx, path: str) -> State | None:
    return next((row.state for row in GUIDES.rows(tx, name=path)), None) if path.isprintable() else None


def named(tx: Tx, name: str) -> State | None:
    """For a name such as `guide:docs/testing.md`."""
    return at_path(tx, name.removeprefix(GUIDE)) if name.startswith(GUIDE) else None


def why_read_only(guide: State) -> str:
    return f"{guide.name!r} is a file of the repo, and can only be read here. Change it in git."


def refuse_writes(tx: Tx, names: Iterable[str]) -> None:
    for name in names:
        if guide := named(tx, name):
            raise Refused(why_read_only(guide))


def every(tx: Tx) -> list[State]:
    return [row.state for row in GUIDES.rows(tx) if row.state]


def with_trunk(tx: Tx, slots: Iterable[str]) -> dict[str, State]:
    """What the search index has in these slots: trunk's pages, or a searched branch's, and guides."""
    wanted = set(slots)
    rows = GUIDES.among(tx, "name", [slot.removeprefix(_SLOT) for slot in wanted if is_guide(slot)])
    pages = View(tx, tx.trunk).get_many(slot for slot in wanted if not is_guide(slot))
    pages |= {slot: state for slot in wanted if (state := tx.overlay.pages.get(slot))}
    return pages | {row.state.slot: row.state for row in rows if row.state}
