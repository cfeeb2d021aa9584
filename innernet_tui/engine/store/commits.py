"""Finding and listing commits."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from innernet_tui.engine.store import git_history
from innernet_tui.engine.store.database import count, in_batches
from innernet_tui.engine.store.details import HISTORY_PATTERN, details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HASH_BYTES, State, Write
from innernet_tui.engine.store.views import View
from innernet_tui.model.actors import Action, Trigger

if TYPE_CHECKING:
    from innernet_tui.model.log import LogFilter

_COLUMNS = "c.serial, c.hash, p.hash, b.name, c.number, c.action, c.message, c.via, c.author, c.created_at, c.details"
_HASH_AMONG_WORDS = "[0-9a-fA-F]{7,64}"  # fewer digits are too often a word or a year


class CommitRow(NamedTuple):
    serial: int
    hash: bytes
    parent: bytes | None
    branch: str
    number: int
    action: Action
    message: str
    trigger: Trigger
    author: str
    created_at: int
    details: str | None


def chain_and_parent(tx: Tx) -> str:
    """Joins a commit `c` to its chain `b` and its parent `p`."""
    parent = "p.project_id = c.project_id AND p.serial = c.parent"
    return f"{tx.sql.seek('chains', 'b', 'b.id = c.chain_id')} {tx.sql.seek('commits', 'p', parent)}"


def starting_with(tx: Tx, prefix: str) -> list[CommitRow]:
    """Up to two commits whose hash starts with these hex digits."""
    if len(prefix) > 2 * HASH_BYTES:
        return []
    low, high = (bytes.fromhex(prefix.ljust(2 * HASH_BYTES, digit)) for digit in "0f")
    return _select(tx, "c.project_id = ? AND c.hash BETWEEN ? AND ? ORDER BY c.hash LIMIT 2", (tx.project, low, high))


def with_serials(tx: Tx, serials: Sequence[int]) -> list[CommitRow]:
    """The commits in the order asked for."""
    found = {}
    for batch in in_batches(serials):
        rows = _select(tx, "c.serial IS NOT NULL", (*batch, tx.project), _each_of(tx, len(batch)))
        found.update({row.serial: row for row in rows})
    return [found[serial] for serial in serials]


def with_serial(tx: Tx, serial: int) -> CommitRow:
    return with_serials(tx, [serial])[0]


def merge_details(tx: Tx, serials: Sequence[int]) -> dict[int, str]:
    """The details of the merges among a few commits."""
    statement = f"SELECT c.serial, c.details FROM {_each_of(tx, len(serials))} WHERE c.action = 'merge'"
    return dict(tx.sql.all(statement, (*serials, tx.project)))


def last_redaction(tx: Tx, after: int = 0) -> int:
    """The serial of the latest redaction since commit `after`, or 0."""
    statement = "SELECT COALESCE(MAX(serial), 0) FROM commits WHERE project_id = ? AND serial > ? AND action = 'redact'"
    return count(tx.sql, statement, (tx.project, after))


def written_by_imports(tx: Tx, chain_id: int, upto: int) -> list[tuple[int, State]]:
    """The pages that saves with an import's own message wrote, oldest first, each after its commit's serial."""
    rows = tx.sql.all(
        """SELECT w.serial, w.slot, w.name, w.version, w.lineage FROM changes w
        WHERE w.project_id = ? AND w.version IS NOT NULL AND w.serial IN (
            SELECT serial FROM commits WHERE project_id = ? AND chain_id + 0 = ? AND serial <= ?
            AND action = 'save' AND substr(message, 1, 7) = 'Import '
        ) ORDER BY w.serial""",
        (tx.project, tx.project, chain_id, upto),
    )
    return [(serial, State(slot, name, version.hex(), lineage)) for serial, slot, name, version, lineage in rows]


def begun_by_a_fold(tx: Tx, lineages: Iterable[int]) -> set[int]:
    """The pages among these that a fold wrote first, on trunk or on a branch."""
    found = set()
    statement = """SELECT DISTINCT w.lineage, w.serial FROM changes w WHERE w.chain_id = ? AND w.serial =
        (SELECT MIN(serial) FROM changes WHERE chain_id = w.chain_id AND lineage = w.lineage) AND w.lineage IN"""
    for batch in in_batches(list(lineages)):
        firsts = tx.sql.all(f"{statement} ({','.join('?' * len(batch))})", (tx.trunk.id, *batch))
        written = with_serials(tx, [serial for _, serial in firsts])
        for (lineage, _), commit in zip(firsts, written, strict=True):
            if commit.trigger == "fold" or (commit.action == "merge" and _a_fold_wrote(tx, commit, lineage)):
                found.add(lineage)
    return found


def _a_fold_wrote(tx: Tx, merge: CommitRow, lineage: int) -> bool:
    statement = """SELECT COUNT(*) FROM chains b, changes w, commits c WHERE b.project_id = ? AND b.name = ?
        AND w.chain_id = b.id AND w.lineage = ? AND c.project_id = b.project_id AND c.serial = w.serial
        AND c.action = 'fold'"""
    return count(tx.sql, statement, (tx.project, details_from(merge.details).get("merged", ""), lineage)) > 0


def along(tx: Tx, chain_id: int, newest: int, limit: int) -> list[CommitRow]:
    """A chain's commits from its number `newest` down."""
    return _select(
        tx, "c.chain_id = ? AND c.number BETWEEN ? AND ? ORDER BY c.number DESC", (chain_id, newest - limit + 1, newest)
    )


def writes_along(tx: Tx, chain_id: int) -> list[tuple[int, Write]]:
    """A chain's changes to pages, each after its commit's serial. Oldest first."""
    statement = "SELECT serial, slot, name, version, lineage FROM changes WHERE chain_id = ? AND lineage IS NOT NULL"
    rows = sorted(tx.sql.all(statement, (chain_id,)), key=lambda row: row[0])
    return [(serial, Write(slot, name, version and version.hex(), page)) for serial, slot, name, version, page in rows]


def first_of_its_own(tx: Tx, after: int) -> int | None:
    """The number of trunk's first commit past number `after` that is no history from before the project was made.

    Such history, as `import --git` brings it, keeps its old dates. An agent's or a fold's commit is never taken for
    it, whatever its machine's clock said, and nor is a commit that was pulled later.
    """
    made_at = along(tx, tx.trunk.id, 1, 1)[0].created_at
    is_gits = "EXISTS (SELECT 1 FROM git_commits g WHERE g.project_id = c.project_id AND g.serial = c.serial)"
    is_own = f"(c.created_at >= ? OR c.via IN ('mcp', 'fold') OR {is_gits}) AND COALESCE(c.details, '') NOT LIKE ?"
    condition = f"c.chain_id = ? AND c.number > ? AND {is_own} ORDER BY c.number LIMIT 1"
    found = _select(tx, condition, (tx.trunk.id, after, made_at, HISTORY_PATTERN))
    return found[0].number if found else None


def matching(
    view: View, where: "LogFilter", lineages: Sequence[int], first: int, before: int, skip: int, limit: int
) -> tuple[list[int], int]:
    """The serials of some matching commits, newest first, and how many match in all.

    With no `lineages`, they are the chain's from its number `first` on.
    """
    tx = view.tx
    conditions, values = _conditions(tx, where)
    if not lineages:
        # "+ 0" keeps the planner on the primary key, which has the rows in order and needs no second look-up.
        source = f"""SELECT c.serial FROM commits c
            WHERE c.project_id = ? AND c.chain_id + 0 = ? AND c.serial BETWEEN ? AND ?
            AND c.number >= ?{conditions}"""
        values = [tx.project, view.chain.id, view.chain.first, view.chain.head, first, *values]
    else:
        if conditions:
            conditions = f" AND EXISTS (SELECT 1 FROM commits c WHERE project_id = ? AND serial = w.serial{conditions})"
            values = [tx.project, *values]
        one = f"SELECT DISTINCT serial FROM changes w WHERE chain_id = ? AND lineage = ? AND serial <= ?{conditions}"
        parts = [(chain.id, lineage, upto, *values) for chain, upto in view.layers for lineage in lineages]
        source = (" UNION " if len(lineages) > 1 else " UNION ALL ").join([one] * len(parts))
        values = [value for part in parts for value in part]
    rows = tx.sql.all(
        f"SELECT serial FROM ({source}) found WHERE serial < ? ORDER BY serial DESC LIMIT ? OFFSET ?",
        (*values, before, limit, skip),
    )
    is_all = len(rows) < limit and not skip and before > tx.commits
    total = len(rows) if is_all else count(tx.sql, f"SELECT COUNT(*) FROM ({source}) found", values)
    return [serial for (serial,) in rows], total


def _conditions(tx: Tx, where: "LogFilter") -> tuple[str, list[object]]:
    clauses: list[str] = []
    values: list[object] = []
    if where.trigger:
        clauses.append("c.via = ?")
        values.append(where.trigger)
    if where.author:
        clause, value = tx.sql.contains("c.author", where.author)
        clauses.append(clause)
        values.append(value)
    if where.text:
        clause, text_values = _has_text(tx, where.text)
        clauses.append(clause)
        values += text_values
    return "".join(f" AND {clause}" for clause in clauses), values


def _has_text(tx: Tx, text: str) -> tuple[str, list[object]]:
    """A condition for a commit `c` that has the text in its message or in git's, or whose hash or git's it is."""
    clause, value = tx.sql.contains("c.message", text)
    values: list[object] = [value]
    if git_history.knows_commits(tx):
        in_git, value = tx.sql.contains("g.message", text)
        clause += f" OR c.serial IN (SELECT g.serial FROM git_commits g WHERE g.project_id = ? AND {in_git})"
        values += [tx.project, value]
    if re.fullmatch(_HASH_AMONG_WORDS, text):
        for row in starting_with(tx, text.lower()):
            clause += " OR c.serial = ?"
            values.append(row.serial)
        clause += " OR c.serial IN (SELECT serial FROM git_commits WHERE project_id = ? AND sha >= ? AND sha < ?)"
        values += [tx.project, text.lower(), f"{text.lower()}g"]
    return f"({clause})", values


def _each_of(tx: Tx, serials: int) -> str:
    """Commits `c`, given their serials and then the project. For `IN`, PostgreSQL may plan to read the whole log."""
    key = "c.project_id = ? AND c.serial = wanted.column1"
    return f"(VALUES {','.join(['(?)'] * serials)}) wanted {tx.sql.seek('commits', 'c', key)}"


def _select(tx: Tx, condition: str, values: Sequence[object], source: str = "commits c") -> list[CommitRow]:
    rows = tx.sql.all(f"SELECT {_COLUMNS} FROM {source} {chain_and_parent(tx)} WHERE {condition}", values)
    return [CommitRow._make(row) for row in rows]
