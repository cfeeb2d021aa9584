"""The engine's side of `backend/comments.py`.

Whose turn it is follows from who spoke. A comment waits for the last other person in its thread. The first comment has
nobody to answer, so it waits for the branch's author or, if that is who wrote it, for the branch's other writers. So
when ana comments on an agent's branch it is the agent's turn, and after its reply it is hers. A question that the agent
asks on a branch that is all its own waits for nobody by name: it is the turn of whoever reviews.
"""

from dataclasses import replace
from functools import cache

from innernet_tui.engine import lookup
from innernet_tui.engine.branches import anchors
from innernet_tui.engine.indexing.documents import reindexing_thread
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import LocalPart
from innernet_tui.engine.store import threads
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.senders import SENDERS, SenderRow
from innernet_tui.engine.store.threads import COMMENTS, THREADS, CommentRow, ThreadRow
from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.actors import Sender
from innernet_tui.model.comments import Comment, QuotedSide, Thread, ThreadList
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

    def edit(self, id: int, text: str) -> Thread:
        text = _comment_text(text)
        with self._scope.writing() as tx:
            row, (comment, kind) = _thread_numbered(tx, id), self._last_own(tx, id)
            if text != comment.text:
                with reindexing_thread(tx, id):
                    COMMENTS.put(tx, comment._replace(text=text))
                SENDERS.put(tx, SenderRow(id, comment.number, kind or self._scope.actor.kind, self._scope.clock()))
            return anchors.of_rows(tx, [row])[0]

    def delete(self, id: int) -> Thread:
        with self._scope.writing() as tx:
            row, (comment, _) = _thread_numbered(tx, id), self._last_own(tx, id)
            (before,) = anchors.of_rows(tx, [row])
            with reindexing_thread(tx, id):
                threads.remove_comment(tx, id, comment.number)
            if len(before.comments) > 1:
                return _put(tx, _with_its_turn(tx, row))
            THREADS.put(tx, ThreadRow(id, ""))
            return replace(before, comments=(), waits_for=None)

    def own(self, id: int) -> Comment:
        with self._scope.reading() as tx:
            (thread,) = anchors.of_rows(tx, [_thread_numbered(tx, id)])
            return thread.comments[self._last_own(tx, id)[0].number - 1]

    def get(self, id: int) -> Thread:
        with self._scope.reading() as tx:
            return anchors.of_rows(tx, [_thread_numbered(tx, id)])[0]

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
        is_theirs = any(comment.number == 1 for comment in self._own(tx, id))
        if not is_theirs and not scope.owns(tx, lookup.branch_named(tx, row.branch)):
            deed = "resolve or reopen another's thread on another's branch"
            scope.refuse_if_held(tx, deed, "Only reply, and leave that to a person.")
        return row

    def _own(self, tx: Tx, id: int) -> dict[CommentRow, Sender]:
        """Each with its kind of sender. An agent's comment is never a person's, though it may take their name."""
        kinds = {sent.number: sent.kind for sent in SENDERS.rows(tx, thread=id)}
        named = (one for one in COMMENTS.rows(tx, thread=id) if one.author == self._scope.author)
        sent = ((one, kinds.get(one.number, "")) for one in named)
        return {one: kind for one, kind in sent if (kind == "agent") == (self._scope.actor.kind == "agent")}

    def _last_own(self, tx: Tx, id: int) -> tuple[CommentRow, Sender]:
        if own := self._own(tx, id):
            return own.popitem()
        raise Refused(f"You have no comment in thread {id}, and can change only your own. Reply instead.")

    def _add(self, tx: Tx, row: ThreadRow, text: str, *, resolve: bool) -> Thread:
        me, number = self._scope.author, len(COMMENTS.rows(tx, thread=row.id)) + 1
        with reindexing_thread(tx, row.id):
            COMMENTS.put(tx, CommentRow(row.id, number, me, self._scope.clock(), text))
        SENDERS.put(tx, SenderRow(row.id, number, self._scope.actor.kind))
        return _put(tx, _with_its_turn(tx, row)._replace(resolved_by=me if resolve else None))


def _with_its_turn(tx: Tx, row: ThreadRow) -> ThreadRow:
    last, *earlier = (comment.author for comment in reversed(COMMENTS.rows(tx, thread=row.id)))
    candidates = earlier + threads.writers(tx, lookup.branch_named(tx, row.branch))
    return row._replace(last_author=last, waits_for=next((name for name in candidates if name != last), None))


def _comment_text(text: str) -> str:
    text = normalise(text, "The comment", MESSAGE_BYTES).strip()
    if not text:
        raise InvalidInput("The comment is empty. Say what should change, or why.")
    return text


def _thread_numbered(tx: Tx, id: int) -> ThreadRow:
    rows = THREADS.rows(tx, id=id) if 0 < id < threads.next_id(tx) else []
    if not (rows and rows[0].branch):
        raise NotFound(f"No thread {str(id)[:20]}. `innernet-tui comment list BRANCH --all` lists them.")
    return rows[0]


def _put(tx: Tx, row: ThreadRow) -> Thread:
    THREADS.put(tx, row)
    return anchors.of_rows(tx, [row])[0]


def _listed(tx: Tx, rows: list[ThreadRow], cursor: str | None, limit: int) -> ThreadList:
    limit, last = rows_wanted(limit), position(cursor) or 0
    rest = [row for row in rows if row.id > last]
    found = anchors.of_rows(tx, rest[:limit])
    return ThreadList(tuple(found), str(found[-1].id) if len(rest) > limit else None, len(rows))
