"""The rows of the index of what trunk's pages mention, and the other queries that links need."""

from collections.abc import Mapping, Sequence
from typing import Literal

from innernet_tui.engine.store.database import count, rows_among
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State
from innernet_tui.engine.store.views import View

Subject = Literal["names", "links", "values"]


def progress(tx: Tx, subject: Subject) -> int:
    statement = "SELECT trunk FROM mention_progress WHERE project_id = ? AND subject = ?"
    return count(tx.sql, statement, (tx.project, subject))


def save_progress(tx: Tx, subject: Subject, trunk: int) -> None:
    tx.sql.run(
        """INSERT INTO mention_progress (project_id, subject, trunk) VALUES (?, ?, ?)
        ON CONFLICT (project_id, subject) DO UPDATE SET trunk = excluded.trunk""",
        (tx.project, subject, trunk),
    )


def with_term(tx: Tx, subject: Subject, term: str) -> dict[str, str]:
    """Each slot that has the term, with its detail."""
    statement = "SELECT slot, detail FROM mentions WHERE project_id = ? AND subject = ? AND term = ?"
    return dict(tx.sql.all(statement, (tx.project, subject, term)))


def replace(tx: Tx, subject: Subject, pages: Mapping[str, Mapping[str, str]]) -> None:
    """`pages` has each slot's terms, with their details."""
    tx.sql.many(
        "DELETE FROM mentions WHERE project_id = ? AND slot = ? AND subject = ?",
        [(tx.project, slot, subject) for slot in pages],
    )
    tx.sql.many(
        "INSERT INTO mentions (project_id, subject, term, slot, detail) VALUES (?, ?, ?, ?, ?)",
        [(tx.project, subject, term, slot, detail) for slot, terms in pages.items() for term, detail in terms.items()],
    )


def changed_after(tx: Tx, slots: Sequence[str], serial: int) -> set[str]:
    """Those of these slots that trunk has written since a commit."""
    statement = "SELECT slot FROM heads WHERE chain_id = ? AND serial > ? AND slot IN"
    return {slot for (slot,) in rows_among(tx.sql, statement, (tx.trunk.id, serial), slots)}


def branch_statuses(tx: Tx, names: Sequence[str]) -> dict[str, str]:
    """Those of these names that are a branch's, each with its status."""
    statement = "SELECT name, status FROM chains WHERE project_id = ? AND fork > 0 AND name IN"
    return dict(rows_among(tx.sql, statement, (tx.project,), names))


def trunk_renamed_since(tx: Tx, serial: int) -> bool:
    """A rename leaves a change with no lineage in the old slot."""
    statement = "SELECT 1 FROM changes WHERE chain_id = ? AND lineage IS NULL AND serial > ? LIMIT 1"
    return tx.sql.one(statement, (tx.trunk.id, serial)) is not None


def last_in_empty_slots(view: View, among: Sequence[str] | None = None) -> list[State]:
    """For each of trunk's slots that a page has left, by a move or a removal, that page as it last was there."""
    last = """c.project_id = ? AND c.slot = h.slot AND c.serial =
        (SELECT MAX(serial) FROM changes WHERE chain_id = h.chain_id AND slot = h.slot AND version IS NOT NULL)"""
    statement = f"""SELECT h.slot, c.name, c.version, c.lineage FROM heads h {view.tx.sql.seek("changes", "c", last)}
        WHERE h.chain_id = ? AND h.version IS NULL AND c.version IS NOT NULL"""
    sql, values = view.tx.sql, (view.tx.project, view.tx.trunk.id)
    rows = sql.all(statement, values) if among is None else rows_among(sql, f"{statement} AND h.slot IN", values, among)
    return sorted(State(slot, name, version.hex(), lineage) for slot, name, version, lineage in rows)
