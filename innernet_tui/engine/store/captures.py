"""Captures, the repo line and the dates of facts: all derived from the log.

A capture's `details` have its `number`, `key`, `at` and whatever else its sender gave. Any commit's may have `folded`
(pairs of a capture's number and its outcome), `facts` (topic to `FoldedFact`), `landed` (numbers) and `repo`.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.engine.store.database import count, in_batches
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record
from innernet_tui.model.captures import RepoLine


class CaptureRow(NamedTuple):
    """A row of `captures`."""

    number: int
    serial: int
    key: str
    sha: str
    unmerged: int
    fold: int | None
    outcome: str


class StoredCapture(NamedTuple):
    """A capture's row with its commit. `version` names its text."""

    row: CaptureRow
    commit: str
    author: str
    created_at: int
    version: str
    details: CommitDetails
    fold: str | None


class FoldedFact(NamedTuple):
    """A keyed fact as a fold left it. `earlier` is what a revert brings back."""

    page: str
    value: str
    earlier: str
    since: int


class FoldTurn(NamedTuple):
    holder: str = ""
    expires_at: int = 0
    failure: str = ""


def row_of(record: Record) -> CaptureRow:
    details = record.details
    unmerged = int(details.get("unmerged", False))
    return CaptureRow(details["number"], record.serial, details["key"], details.get("sha", ""), unmerged, None, "")


def repo_line_of(record: Record) -> RepoLine | None:
    details = record.details
    if record.action == "capture" and details.get("sha"):
        return RepoLine(details.get("branch", ""), details["sha"], record.message)
    return RepoLine(*details["repo"]) if details.get("repo") else None


def follow(tx: Tx, record: Record) -> None:
    """Bring the tables up to a commit that was just appended."""
    sql, details, one = tx.sql, record.details, "WHERE project_id = ? AND number = ?"
    if record.action == "capture":
        sql.run("INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (tx.project, *row_of(record)))
    if landed := details.get("landed"):
        sql.many(
            f"UPDATE captures SET unmerged = 0, fold = NULL, outcome = '' {one}", [(tx.project, n) for n in landed]
        )
    if folded := details.get("folded"):
        rows = [(record.serial, outcome, tx.project, number) for number, outcome in folded]
        sql.many(f"UPDATE captures SET fold = ?, outcome = ? {one}", rows)
    if facts := details.get("facts"):
        sql.many(
            """INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (project_id, topic) DO UPDATE
            SET page = excluded.page, value = excluded.value, earlier = excluded.earlier, since = excluded.since""",
            [(tx.project, topic, *fact) for topic, fact in facts.items()],
        )
    if line := repo_line_of(record):
        sql.run(
            """INSERT INTO repo_lines VALUES (?, ?, ?, ?) ON CONFLICT (project_id) DO UPDATE
            SET branch = excluded.branch, sha = excluded.sha, subject = excluded.subject""",
            (tx.project, line.branch, line.sha, line.subject),
        )


def total(tx: Tx) -> int:
    return count(tx.sql, "SELECT MAX(number) FROM captures WHERE project_id = ?", (tx.project,))


def total_pending(tx: Tx) -> int:
    return count(tx.sql, "SELECT COUNT(*) FROM captures WHERE project_id = ? AND fold IS NULL", (tx.project,))


def pending(tx: Tx, limit: int, after: int = 0, skip: int = 0, *, sent_by: str | None = None) -> list[int]:
    """The numbers of those that await a fold, oldest first: everyone's, or one sender's."""
    author = "(SELECT author FROM commits c WHERE c.project_id = k.project_id AND c.serial = k.serial)"
    condition, values = (f"AND {author} = ?", [sent_by]) if sent_by else ("", [])
    rows = tx.sql.all(
        f"""SELECT number FROM captures k WHERE project_id = ? AND fold IS NULL AND number > ? {condition}
        ORDER BY number LIMIT ? OFFSET ?""",
        (tx.project, after, *values, limit, skip),
    )
    return [number for (number,) in rows]


def with_subject(tx: Tx, contains: str, *, only_pending: bool) -> list[int]:
    """Their numbers, newest first; or those that await a fold, oldest first."""
    clause, value = tx.sql.contains("c.message", contains)
    rows = tx.sql.all(
        f"""SELECT k.number FROM captures k
        {tx.sql.seek("commits", "c", "c.project_id = k.project_id AND c.serial = k.serial")}
        WHERE k.project_id = ? AND {clause} {"AND k.fold IS NULL" if only_pending else ""}""",
        (tx.project, value),
    )
    return sorted((number for (number,) in rows), reverse=not only_pending)


def outcomes_after(tx: Tx, after: int, containing: str = "") -> list[tuple[int, list[str]]]:
    """The number and the outcome's lines of each later capture that is folded, oldest first."""
    rows = tx.sql.all(
        """SELECT number, outcome FROM captures WHERE project_id = ? AND number > ? AND fold IS NOT NULL
        AND outcome LIKE ? ORDER BY number""",
        (tx.project, after, f"%{containing}%"),
    )
    return [(number, outcome.split("\n")) for number, outcome in rows]


def known_as(tx: Tx, key: str, sha: str = "") -> CaptureRow | None:
    """Of several with one sha, the newest: it is the person's."""
    select = "SELECT {} FROM captures WHERE project_id = ? AND {} = ?".format
    for column, value in (("identity", key), ("sha", sha)):
        # In two steps: asked for the whole row by its sha, SQLite would rather scan the project's captures.
        if value and (rows := tx.sql.all(select("number", column), (tx.project, value))):
            return CaptureRow._make(tx.sql.all(select("*", "number"), (tx.project, *max(rows)))[0][1:])
    return None


def numbered(tx: Tx, numbers: Sequence[int]) -> list[StoredCapture]:
    """The captures in the order asked for."""
    found = {}
    for batch in in_batches(numbers):
        for _, *entry, hash, author, created_at, version, details, fold in tx.sql.all(
            f"""SELECT k.*, c.hash, c.author, c.created_at, c.attachment, c.details, f.hash
            FROM (VALUES {",".join(["(?)"] * len(batch))}) wanted
            {tx.sql.seek("captures", "k", "k.project_id = ? AND k.number = wanted.column1")}
            {tx.sql.seek("commits", "c", "c.project_id = k.project_id AND c.serial = k.serial")}
            {tx.sql.seek("commits", "f", "f.project_id = k.project_id AND f.serial = k.fold")}""",
            (*batch, tx.project),
        ):
            about = json.loads(details)
            found[entry[0]] = StoredCapture(
                CaptureRow._make(entry), hash.hex(), author, created_at, version.hex(), about, fold and fold.hex()
            )
    return [found[number] for number in numbers]


def every(tx: Tx) -> dict[int, CaptureRow]:
    return {
        row[1]: CaptureRow._make(row[1:])
        for row in tx.sql.all("SELECT * FROM captures WHERE project_id = ?", (tx.project,))
    }


def repo_line(tx: Tx) -> RepoLine | None:
    row = tx.sql.one("SELECT branch, sha, subject FROM repo_lines WHERE project_id = ?", (tx.project,))
    return RepoLine(*row) if row else None


def heard(tx: Tx, topic: str) -> FoldedFact | None:
    row = tx.sql.one("SELECT * FROM facts WHERE project_id = ? AND topic = ?", (tx.project, topic))
    return FoldedFact._make(row[2:]) if row else None


def all_heard(tx: Tx) -> dict[str, FoldedFact]:
    return {
        row[1]: FoldedFact._make(row[2:])
        for row in tx.sql.all("SELECT * FROM facts WHERE project_id = ?", (tx.project,))
    }


def turn(tx: Tx) -> FoldTurn:
    row = tx.sql.one("SELECT holder, expires_at, failure FROM fold_turns WHERE project_id = ?", (tx.project,))
    return FoldTurn._make(row) if row else FoldTurn()


def set_turn(tx: Tx, turn: FoldTurn) -> None:
    tx.sql.run(
        """INSERT INTO fold_turns VALUES (?, ?, ?, ?) ON CONFLICT (project_id) DO UPDATE
        SET holder = excluded.holder, expires_at = excluded.expires_at, failure = excluded.failure""",
        (tx.project, *turn),
    )
