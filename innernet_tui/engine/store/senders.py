"""What kind of writer sent each text. A name does not tell, since an agent may give any."""

from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.side_tables import SideTable
from innernet_tui.model.actors import Sender

HANDOFFS = 0  # in place of a thread's id, which counts from 1
_RECENT_COMMITS = 5000  # so that a briefing costs no more as the log grows
_OF_A_HANDOFF = f"s.project_id = h.project_id AND s.thread = {HANDOFFS} AND s.number = h.number"


class SenderRow(NamedTuple):
    """For a comment, or a handoff. Those from stores of formats 1 and 2 have no row."""

    thread: int
    number: int
    kind: Sender
    edited_at: int | None = None


class Writer(NamedTuple):
    """`kind` is None where it was not recorded."""

    author: str
    kind: Sender | None
    is_fold: bool = False


SENDERS = SideTable("senders", SenderRow, key=("thread", "number"), moves_revision=False)


def commit_writer(author: str, trigger: str, details: str | None) -> Writer:
    kind = details_from(details).get("sender") if details and '"sender"' in details else None
    return Writer(author, kind or ("agent" if trigger == "mcp" else ""), trigger == "fold")


def agent_names(tx: Tx) -> set[str]:
    """The authors who have lately written through MCP, and never as a person does."""
    statement = "SELECT DISTINCT author, via FROM commits WHERE project_id = ? AND serial > ?"
    rows = tx.sql.all(statement, (tx.project, tx.commits - _RECENT_COMMITS))
    people = {author for author, trigger in rows if trigger in ("tui", "cli", "api")}
    return {author for author, trigger in rows if trigger == "mcp"} - people


def branch_writers(tx: Tx, branch: Chain, lineage: int | None = None) -> list[Writer]:
    """Who wrote pages on a branch, or one page, in the order in which they began."""
    of_page, values = ("", ()) if lineage is None else (" AND w.lineage = ?", (lineage,))
    rows = tx.sql.all(
        f"""SELECT c.author, c.via, c.details
        FROM changes w {tx.sql.seek("commits", "c", "c.project_id = w.project_id AND c.serial = w.serial")}
        WHERE w.chain_id = ?{of_page} AND c.action <> 'update'
        GROUP BY c.author, c.via, c.details ORDER BY MIN(c.serial)""",
        (branch.id, *values),
    )
    return list(dict.fromkeys(commit_writer(*row) for row in rows))


def handoff_writers(tx: Tx, after: int) -> list[tuple[int, Writer]]:
    """Each later handoff's number and writer, newest first."""
    rows = tx.sql.all(
        f"""SELECT h.number, h.author, s.kind FROM handoffs h {tx.sql.seek("senders", "s", _OF_A_HANDOFF)}
        WHERE h.project_id = ? AND h.number > ? ORDER BY h.number DESC""",
        (tx.project, after),
    )
    return [(number, Writer(author, kind)) for number, author, kind in rows]


def scope_writers(tx: Tx) -> dict[str, Writer]:
    """Who wrote each scope's first handoff."""
    rows = tx.sql.all(
        f"""SELECT h.scope, h.author, s.kind FROM handoffs h {tx.sql.seek("senders", "s", _OF_A_HANDOFF)}
        WHERE h.project_id = ?
        AND h.number IN (SELECT MIN(number) FROM handoffs WHERE project_id = ? GROUP BY scope)""",
        (tx.project, tx.project),
    )
    return {scope: Writer(author, kind) for scope, author, kind in rows}
