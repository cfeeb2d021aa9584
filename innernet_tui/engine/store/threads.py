"""Threads and their comments."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import count, rows_among
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.senders import SENDERS
from innernet_tui.engine.store.side_tables import SideTable
from innernet_tui.engine.store.views import View
from innernet_tui.model.comments import QuotedSide
from innernet_tui.model.pages import Kind


class ThreadRow(NamedTuple):
    """`lineage` and `page` say which page it is on, and what that was called then.

    A quote is the match number `occurrence` of `quote` in the text `version`. Offsets would not survive `redact`.
    A deleted thread keeps a row with no `branch`, so that its id never comes to mean another.
    """

    id: int
    branch: str
    lineage: int | None = None
    page: str | None = None
    kind: Kind = "dimension"
    side: QuotedSide = "branch"
    version: str | None = None
    quote: str | None = None
    occurrence: int = 0
    last_author: str = ""
    waits_for: str | None = None
    resolved_by: str | None = None


class CommentRow(NamedTuple):
    thread: int
    number: int
    author: str
    created_at: int
    text: str


class Turn(NamedTuple):
    """A branch's open threads, who they wait for, and whether one waits for the person who asks."""

    open_threads: int
    waits_for: tuple[str, ...]
    your_turn: bool


def _faults(tx: Tx) -> Iterator[str]:
    branches = {name for (name,) in tx.sql.all("SELECT name FROM chains WHERE project_id = ?", (tx.project,))}
    numbers: dict[int, list[int]] = {}
    for comment in COMMENTS.rows(tx):
        numbers.setdefault(comment.thread, []).append(comment.number)
    for thread in (row for row in THREADS.rows(tx) if row.branch):
        own = numbers.pop(thread.id, [])
        if thread.branch not in branches:
            yield f"Thread {thread.id} is on a branch that does not exist."
        if not own or own != list(range(1, len(own) + 1)):
            yield f"Thread {thread.id} has lost a comment."
    yield from (f"Thread {id} is missing, but its comments are there." for id in numbers)


THREADS = SideTable("threads", ThreadRow, key=("id",), versions=("version",), check=_faults)
COMMENTS = SideTable("comments", CommentRow, key=("thread", "number"))


def next_id(tx: Tx) -> int:
    return count(tx.sql, "SELECT MAX(id) FROM threads WHERE project_id = ?", (tx.project,)) + 1


def on_branch(tx: Tx, branch: str, *, resolved: bool) -> list[ThreadRow]:
    """Oldest first."""
    return _select(tx, "branch = ?" + ("" if resolved else " AND resolved_by IS NULL"), branch)


def on_pages(tx: Tx, lineages: Iterable[int], branches: Iterable[str] = ()) -> list[ThreadRow]:
    """Those on these pages, on any branch, and those on the whole of these `branches`. Oldest first."""
    on_the_whole = [row for row in THREADS.among(tx, "branch", branches) if row.lineage is None]
    return sorted(THREADS.among(tx, "lineage", lineages) + on_the_whole, key=lambda row: row.id)


def written_with(view: View, lineage: int, limit: int) -> list[ThreadRow]:
    """The newest with a quote whose page a later commit wrote together with this one, as a move between them does."""
    statement = f"""SELECT {THREADS.columns} FROM threads WHERE project_id = ? AND side = 'branch' AND quote IS NOT NULL
        AND EXISTS (
            SELECT 1 FROM chains branch CROSS JOIN changes theirs CROSS JOIN changes ours
            WHERE branch.project_id = threads.project_id AND branch.name = threads.branch
                AND ours.chain_id = theirs.chain_id AND ours.serial = theirs.serial AND ours.lineage = ?
                AND theirs.chain_id IN (?, ?, branch.id) AND theirs.lineage = threads.lineage
                AND theirs.serial > branch.first
        ) ORDER BY id DESC LIMIT ?"""
    rows = view.tx.sql.all(statement, (view.tx.project, lineage, view.tx.trunk.id, view.chain.id, limit))
    return [ThreadRow._make(row) for row in rows]


def head_when_started(tx: Tx, branch: Chain, id: int) -> int:
    """The serial of the branch's last commit before the thread."""
    started = COMMENTS.rows(tx, thread=id, number=1)[0].created_at
    statement = "SELECT MAX(serial) FROM commits WHERE chain_id = ? AND created_at <= ?"
    return count(tx.sql, statement, (branch.id, started)) or branch.head


def open_on_active_branches(tx: Tx) -> list[ThreadRow]:
    active = "SELECT name FROM chains WHERE project_id = ? AND status = 'active'"
    return _select(tx, f"branch IN ({active}) AND resolved_by IS NULL", tx.project)


def comments_of(tx: Tx, ids: Sequence[int]) -> dict[int, list[CommentRow]]:
    found: dict[int, list[CommentRow]] = {id: [] for id in ids}
    statement = f"SELECT {COMMENTS.columns} FROM comments WHERE project_id = ? AND thread IN"
    for row in sorted(rows_among(tx.sql, statement, (tx.project,), ids)):
        found[row[0]].append(CommentRow._make(row))
    return found


def remove_comment(tx: Tx, id: int, number: int) -> None:
    """The later ones move up, so that a gap always means damage."""
    comments, senders = COMMENTS.rows(tx, thread=id), SENDERS.rows(tx, thread=id)
    COMMENTS.remove(tx, thread=id)
    SENDERS.remove(tx, thread=id)
    places = {one.number: one.number - (one.number > number) for one in comments if one.number != number}
    COMMENTS.put_unchecked(tx, *(one._replace(number=places[one.number]) for one in comments if one.number in places))
    SENDERS.put(tx, *(one._replace(number=places[one.number]) for one in senders if one.number in places))


def writers(tx: Tx, branch: Chain) -> list[str]:
    """Whoever forked the branch, then the others who have committed to it, most recent first."""
    statement = (
        "SELECT author FROM commits WHERE chain_id = ? GROUP BY author ORDER BY MIN(number) > 1, MAX(number) DESC"
    )
    return [author for (author,) in tx.sql.all(statement, (branch.id,))]


def turn(tx: Tx, branch: Chain, asker: str) -> Turn:
    """A thread that waits for nobody by name is the turn of anyone but its last author."""
    rows = tx.sql.all(
        """SELECT waits_for, last_author, COUNT(*) FROM threads
        WHERE project_id = ? AND branch = ? AND resolved_by IS NULL GROUP BY waits_for, last_author""",
        (tx.project, branch.name),
    )
    total = sum(row[2] for row in rows)
    if branch.status == "merged":
        return Turn(total, (), False)
    names = sorted({waits_for for waits_for, _, _ in rows if waits_for})
    is_yours = asker in names or any(waits_for is None and last != asker for waits_for, last, _ in rows)
    return Turn(total, tuple(names), is_yours)


def _select(tx: Tx, condition: str, value: object) -> list[ThreadRow]:
    statement = f"SELECT {THREADS.columns} FROM threads WHERE project_id = ? AND {condition} ORDER BY id"
    return [ThreadRow._make(row) for row in tx.sql.all(statement, (tx.project, value))]
