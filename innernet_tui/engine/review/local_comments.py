"""The engine's side of `backend/comments.py`.

Whose turn it is follows from who spoke. A comment waits for the last other person in its thread. The first comment has
nobody to answer, so it waits for the branch's author or, if that is who wrote it, for the branch's other writers. So
when ana comments on an agent's branch it is the agent's turn, and after its reply it is hers. A question that the agent
asks on a branch that is all its own waits for nobody by name: it is the turn of whoever reviews.
"""

from functools import cache
from itertools import groupby

from innernet_tui.engine import lookup
from innernet_tui.engine.branches.three_way import branch_deltas
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.review import anchors
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store import threads
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.senders import SENDERS, SenderRow
from innernet_tui.engine.store.threads import COMMENTS, THREADS, CommentRow, ThreadRow
from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.comments import QuotedSide, Thread, ThreadList
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import Kind, Ref
from innernet_tui.text.decoding import normalise


class LocalComments(LocalPart):
    def start(
        self,
        branch: str,
        text: str,
        *,
        page: str | None = None,
        kind: Kind = "dimension",
        quote: str | None = None,
        side: QuotedSide | None = None,
        line: int | None = None,
    ) -> Thread:
        text = _comment_text(text)
        quote = normalise(quote or "", "The quote", MESSAGE_BYTES).strip() or None
        if quote and page is None:
            raise InvalidInput("A quote needs its page. Name the page too.")
        with self._scope.writing() as tx:
            chain = lookup.branch_named(tx, branch)
            if chain.status == "merged":
                raise Refused(f"The branch {chain.name!r} is already merged. Fork a new one, or leave a handoff.")
            row = ThreadRow(threads.next_id(tx), chain.name)
            if page is not None:
                row = anchors.anchored(tx, chain, row, Ref(page, kind), quote, side, line)
            return self._add(tx, row, text, resolve=False)

    def reply(self, id: int, text: str, *, resolve: bool = False) -> Thread:
        text = _comment_text(text)
        with self._scope.writing() as tx:
            row = self._to_settle(tx, id) if resolve else _thread_numbered(tx, id)
            return self._add(tx, row, text, resolve=resolve)

    def resolve(self, id: int) -> Thread:
        with self._scope.writing() as tx:
            row = self._to_settle(tx, id)
            return _put(tx, row._replace(resolved_by=row.resolved_by or self._scope.author))

    def reopen(self, id: int) -> Thread:
        with self._scope.writing() as tx:
            return _put(tx, self._to_settle(tx, id)._replace(resolved_by=None))

    def list(self, branch: str, *, resolved: bool = False, cursor: str | None = None, limit: int = 200) -> ThreadList:
        with self._scope.reading() as tx:
            rows = threads.on_branch(tx, lookup.branch_named(tx, branch).name, resolved=resolved)
            return _listed(tx, rows, cursor, limit)

    def waiting(self, *, cursor: str | None = None, limit: int = 50) -> ThreadList:
        me = self._scope.author
        with self._scope.reading() as tx:

            @cache
            def writes_on(branch: str) -> bool:
                return me in threads.writers(tx, lookup.branch_named(tx, branch))

            # A branch may be commented on before its writer has come to it, so such a thread names nobody.
            rows = [
                row
                for row in threads.open_on_active_branches(tx)
                if row.waits_for == me or (row.waits_for is None and row.last_author != me and writes_on(row.branch))
            ]
            return _listed(tx, rows, cursor, limit)

    def _to_settle(self, tx: Tx, id: int) -> ThreadRow:
        """A held writer resolves or reopens only a thread that they started, or one on their own branch."""
        row, scope = _thread_numbered(tx, id), self._scope
        is_theirs = COMMENTS.rows(tx, thread=id)[0].author == scope.author
        if not is_theirs and not scope.owns(tx, lookup.branch_named(tx, row.branch)):
            deed = "resolve or reopen another's thread on another's branch"
            scope.refuse_if_held(tx, deed, "Only reply, and leave that to a person.")
        return row

    def _add(self, tx: Tx, row: ThreadRow, text: str, *, resolve: bool) -> Thread:
        me, earlier = self._scope.author, COMMENTS.rows(tx, thread=row.id)
        COMMENTS.put(tx, CommentRow(row.id, len(earlier) + 1, me, self._scope.clock(), text))
        SENDERS.put(tx, SenderRow(row.id, len(earlier) + 1, self._scope.actor.kind))
        speakers = [comment.author for comment in reversed(earlier)]
        candidates = speakers + threads.writers(tx, lookup.branch_named(tx, row.branch))
        waits_for = next((name for name in candidates if name != me), None)
        return _put(tx, row._replace(last_author=me, waits_for=waits_for, resolved_by=me if resolve else None))


def _comment_text(text: str) -> str:
    text = normalise(text, "The comment", MESSAGE_BYTES).strip()
    if not text:
        raise InvalidInput("The comment is empty. Say what should change, or why.")
    return text


def _thread_numbered(tx: Tx, id: int) -> ThreadRow:
    if not 0 < id < threads.next_id(tx):
        raise NotFound(f"No thread {str(id)[:20]}. `innernet-tui comment list BRANCH --all` lists them.")
    return THREADS.rows(tx, id=id)[0]


def _put(tx: Tx, row: ThreadRow) -> Thread:
    THREADS.put(tx, row)
    return _described(tx, row.branch, [row])[0]


def _described(tx: Tx, branch: str, rows: list[ThreadRow]) -> list[Thread]:
    chain = lookup.branch_named(tx, branch)
    return anchors.described(tx, chain, rows, branch_deltas(tx, chain))


def _listed(tx: Tx, rows: list[ThreadRow], cursor: str | None, limit: int) -> ThreadList:
    limit, last = rows_wanted(limit), position(cursor) or 0
    rest = [row for row in rows if row.id > last]
    found: list[Thread] = []
    for branch, own in groupby(sorted(rest[:limit], key=lambda row: row.branch), key=lambda row: row.branch):
        found += _described(tx, branch, list(own))
    found.sort(key=lambda thread: thread.id)
    return ThreadList(tuple(found), str(found[-1].id) if len(rest) > limit else None, len(rows))
