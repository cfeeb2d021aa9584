"""Trunk's pinned pages, which are in every briefing.

Each write to trunk notes in `heads.pinned_size` whether its page is pinned, so finding them reads no other page.
"""

from contextlib import suppress

from innernet_tui.engine.store import contents, projects
from innernet_tui.engine.store.database import Sql
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import kind_of
from innernet_tui.errors import StoreError
from innernet_tui.text.pinned_pages import body_of, is_pinned


def pinned_size(tx: Tx, slot: str, version: str | None) -> int | None:
    """The bytes that a page would take in a briefing, or None if it is not pinned."""
    with suppress(StoreError):  # a damaged text is for `verify` to report
        if version and kind_of(slot) == "dimension" and is_pinned(text := contents.read(tx, version)):
            from innernet_tui.text.tokens import size

            return size(body_of(text))
    return None


def smallest_first(tx: Tx) -> list[tuple[str, str, int]]:
    """Each one's name, version and size."""
    rows = tx.sql.all(
        """SELECT name, version, pinned_size FROM heads WHERE chain_id = ? AND pinned_size IS NOT NULL
        ORDER BY pinned_size, slot""",
        (tx.trunk.id,),
    )
    return [(name, version.hex(), size) for name, version, size in rows]


def misnoted(tx: Tx) -> list[tuple[int | None, str]]:
    """The right size and the slot, for each page whose row has another. This reads every page."""
    rows = tx.sql.all("SELECT slot, version, pinned_size FROM heads WHERE chain_id = ?", (tx.trunk.id,))
    sizes = ((pinned_size(tx, slot, version and version.hex()), slot, noted) for slot, version, noted in rows)
    return [(size, slot) for size, slot, noted in sizes if size != noted]


def note_all(sql: Sql) -> None:
    """For a store of an earlier format."""
    for tx in filter(None, (projects.enter(sql, slug) for slug in projects.slugs(sql))):
        rows = [(*row, tx.trunk.id) for row in misnoted(tx)]
        sql.many("UPDATE heads SET pinned_size = ? WHERE slot = ? AND chain_id = ?", rows)
