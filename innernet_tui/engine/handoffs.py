"""Handoffs."""

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.list_limits import position, rows_wanted
from innernet_tui.engine.scope import LocalPart, iso_time
from innernet_tui.engine.store import handoffs
from innernet_tui.engine.store.handoffs import ORIGINS, OriginRow, StoredHandoff
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HandoffRecord
from innernet_tui.engine.store.senders import HANDOFFS, SENDERS, SenderRow
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff, Trail
from innernet_tui.model.limits import MESSAGE_BYTES, NAME_CHARACTERS
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import clean_name
from innernet_tui.text.secret_check import refuse_secrets


class LocalHandoffs(LocalPart):
    def write(self, content: str, *, scope: str = DEFAULT_SCOPE, git_branch: str = "", worktree: str = "") -> Handoff:
        scope, content = clean_name(scope, "scope"), normalise(content, "The handoff", MESSAGE_BYTES)
        if not content.strip():
            raise InvalidInput("The handoff is empty. Say where you left off.")
        refuse_secrets(scope, "the scope")
        refuse_secrets(content, "the handoff")
        with self._scope.writing() as tx:
            record = HandoffRecord(
                tx.handoffs + 1, scope, self._scope.author, self._scope.clock(), tx.trunk.head, content
            )
            handoffs.append(tx, record)
            SENDERS.put(tx, SenderRow(HANDOFFS, record.number, self._scope.actor.kind))
            if git_branch or worktree:
                from innernet_tui.text.secret_masking import mask  # a briefing does not wait for it

                ORIGINS.put(tx, OriginRow(record.number, mask(_as_stored(git_branch)), mask(_as_stored(worktree))))
            return _handoff(tx, StoredHandoff(record, "", tx.trunk.head_hash, tx.trunk.length))

    def read(self, *, scope: str = DEFAULT_SCOPE) -> Handoff:
        scope = clean_name(scope, "scope")
        with self._scope.reading() as tx:
            if found := handoffs.listed(tx, tx.handoffs, 1, scope):
                return _handoff(tx, found[0])
            known = [name for name, _ in handoffs.scopes(tx)]
        way_out = f"The newest is in scope {known[0]!r}." if known else "Leave one with `innernet-tui handoff write`."
        raise NotFound.among("handoff in scope", scope, known, way_out)

    def get(self, number: int) -> Handoff:
        with self._scope.reading() as tx:
            if not 1 <= number <= tx.handoffs:
                raise NotFound(f"No handoff {number}. `innernet-tui handoff read --history` lists them.")
            return _handoff(tx, handoffs.listed(tx, number, 1)[0])

    def trail(
        self, *, scope: str | None = None, contains: str = "", cursor: str | None = None, skip: int = 0, limit: int = 50
    ) -> Trail:
        limit, last = rows_wanted(limit, skip), position(cursor)
        scope = None if scope is None else clean_name(scope, "scope")
        with self._scope.reading() as tx:
            newest = tx.handoffs if last is None else min(last - 1, tx.handoffs)
            if scope is None and not contains:
                newest, skip = newest - skip, 0
            found = handoffs.listed(tx, newest, limit + 1, scope, contains, skip)
            listed = tuple(_handoff(tx, stored) for stored in found[:limit])
            return Trail(
                listed, str(listed[-1].number) if len(found) > limit else None, handoffs.total(tx, scope, contains)
            )


def own_numbers(tx: Tx, git_branch: str = "", worktree: str = "") -> list[int]:
    """The handoffs that a session there takes over from, the nearest first.

    The nearest is the last that was left in this worktree on this git branch, or else on this branch, or else in this
    worktree. A later one on the branch follows. Unreviewed ones may add to these, but never stand in for a trusted one.
    """
    on_branch = {row.number for row in ORIGINS.rows(tx, git_branch=_as_stored(git_branch))} if git_branch else set()
    in_worktree = {row.number for row in ORIGINS.rows(tx, worktree=_as_stored(worktree))} if worktree else set()
    here = on_branch | in_worktree
    if not here:
        return []
    trusted = here.difference(Labels(tx).unreviewed_handoffs(after=min(here) - 1))

    def nearest(numbers: set[int]) -> set[int]:
        return numbers & on_branch & in_worktree or numbers & on_branch or numbers

    choices = (nearest(here), nearest(trusted), trusted & on_branch, on_branch)
    return list(dict.fromkeys(max(numbers) for numbers in choices if numbers))


def _as_stored(name: str) -> str:
    """Git allows nearly any name for a branch, and an odd one is no reason to refuse a handoff."""
    return "".join(filter(str.isprintable, name[:NAME_CHARACTERS]))


def _handoff(tx: Tx, stored: StoredHandoff) -> Handoff:
    record, behind = stored.record, tx.trunk.length - stored.head_number
    origins = ORIGINS.rows(tx, number=record.number)
    return Handoff(
        record.content,
        record.scope,
        record.author,
        iso_time(record.created_at),
        record.number,
        stored.head_hash,
        behind,
        origins[0].git_branch if origins else "",
        **Labels(tx).of_handoff(record),
    )
