"""What the log and blame read of the tables in `git_sources.py`, which would take `log` too long to import."""

from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine.store.database import rows_among
from innernet_tui.engine.store.projects import CHAIN_COLUMNS, Chain, Tx, chain_from

MADE_EARLIER = 2

_SELECT = "SELECT sha, serial, page, message, is_made FROM git_commits WHERE project_id = ?"


class GitCommitRow(NamedTuple):
    """The git commit `sha` stands for what commit `serial` did to the page with the lineage `page`, or to all with 0.

    `message` is git's, if that is not the commit's own. `is_made` is 1 if the git commit was made from this one,
    and `MADE_EARLIER` once another has been, as when its git branch is cut afresh.
    """

    sha: str
    serial: int
    page: int
    message: str
    is_made: int


def knows_commits(tx: Tx) -> bool:
    return tx.sql.one(f"{_SELECT} LIMIT 1", (tx.project,)) is not None


def by_serial(tx: Tx, serials: Sequence[int]) -> dict[int, list[GitCommitRow]]:
    found: dict[int, list[GitCommitRow]] = {}
    for values in sorted(rows_among(tx.sql, f"{_SELECT} AND serial IN", [tx.project], serials)):
        row = GitCommitRow._make(values)
        found.setdefault(row.serial, []).append(row)
    return found


def starting_with(tx: Tx, prefix: str) -> list[GitCommitRow]:
    """The rows of every git commit whose hash starts with these hex digits."""
    rows = tx.sql.all(f"{_SELECT} AND sha >= ? AND sha < ?", (tx.project, prefix, f"{prefix}g"))
    return [GitCommitRow._make(row) for row in rows]


def past_branches(tx: Tx) -> list[Chain]:
    """The branches that hold git's history from before trunk followed it, the last to be imported first."""
    rows = tx.sql.all(
        f"""SELECT {CHAIN_COLUMNS} FROM chains b WHERE b.project_id = ?
        AND b.name IN (SELECT past_branch FROM git_sources WHERE project_id = ?) ORDER BY b.first DESC""",
        (tx.project, tx.project),
    )
    return [chain_from(row) for row in rows]
