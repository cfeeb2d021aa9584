"""What every operation on a memory starts from: the store, the project, who is writing and the time."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from innernet_tui.engine.store import chains, guides, journal, projects, protection
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import Database, Mode
from innernet_tui.engine.store.details import BY_HAND, CommitDetails, agent_key, details_from, owner_of
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, Shift, Write
from innernet_tui.errors import Forbidden, NotFound, StoreError
from innernet_tui.model.actors import Action, Actor, Trigger
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import clean_name, name_key

Clock = Callable[[], int]

_OWN_TRIGGERS: dict[Action, Trigger] = {"genesis": "genesis", "merge": "merge", "capture": "capture", "fold": "fold"}
_OR_FORK = "Comment on it, or fork another."


def now() -> int:
    return time.time_ns() // 1_000_000


def iso_time(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{rest:03}Z"


class RollBack(Exception):
    """Raised inside a transaction and suppressed outside it, to keep its answer and none of its writes."""


def _append(tx: Tx, chain: Chain | None, record: Record, fork: int = 0) -> Chain:
    from innernet_tui.engine.store.secret_gate import screened  # a command that only reads starts without it

    return journal.append(tx, chain, screened(tx, chain, record), fork)


class Scope(NamedTuple):
    database: Database
    slug: str
    actor: Actor
    clock: Clock
    is_exempt: bool = False

    @property
    def author(self) -> str:
        return clean_name(self.actor.author, "author's name")

    def is_protected(self, tx: Tx) -> bool:
        return protection.is_protected(tx)

    def is_held(self, tx: Tx) -> bool:
        """Whether this writer's changes wait for review: a contributor's always, an agent's on a protected trunk."""
        if self.is_exempt or not self.actor.is_agent:
            return False
        return self.actor.contributor or self.is_protected(tx)

    def unheld(self) -> "Scope":
        """For what the engine does by itself after a held writer's call, such as a fold, which has its own rules."""
        return self._replace(is_exempt=True)

    def held_sender(self, tx: Tx) -> str | None:
        """This writer's name if they are held, also in a fold that they set off: it takes only their own captures."""
        return self.author if self._replace(is_exempt=False).is_held(tx) else None

    def refuse_if_held(self, tx: Tx, deed: str, way_out: str = "") -> None:
        if not self.is_held(tx):
            return
        if self.actor.contributor:
            raise Forbidden(f"A contributor cannot {deed}. {way_out or 'Ask an editor or an owner to.'}")
        raise Forbidden(f"Trunk is protected, so an agent cannot {deed}. {way_out or 'Ask a person to.'}")

    def wrote(self, author: str, trigger: Trigger) -> bool:
        """Whether such a commit is this writer's. An agent's is never a person's, though it may take their name."""
        return author == self.author and (trigger == "mcp") == (self.actor.trigger == "mcp")

    def owns(self, tx: Tx, branch: Chain) -> bool:
        """Whether a branch is this held writer's. A contributor also owns those of the agents that use their key."""
        fork = journal.record(tx, branch.first)
        if self.actor.contributor and fork.details.get("forked_by") != name_key(self.actor.user):
            return False
        if self.actor.trigger != "mcp":
            return True
        owner = owner_of(fork.details)
        is_a_contributors_own = self.actor.contributor and fork.trigger != "mcp" and owner == BY_HAND
        is_for_itself = owner in (BY_HAND, agent_key(self.author))  # a fold's branch may bear its name too
        return is_a_contributors_own or (is_for_itself and self.wrote(fork.author, fork.trigger))

    def reading(self) -> AbstractContextManager[Tx]:
        return self._transaction("read")

    def writing(self) -> AbstractContextManager[Tx]:
        """Writers of one project take turns, so its log never forks."""
        return self._transaction("write")

    def commit(
        self,
        tx: Tx,
        chain: Chain,
        action: Action,
        message: str,
        writes: Iterable[Write] = (),
        shifts: Iterable[Shift] = (),
        *,
        details: CommitDetails | None = None,
        attachment: str | None = None,
    ) -> Chain:
        """Add a commit to a chain, and return the chain as it then stands."""
        record = self._record(tx, chain.head_hash, chain.name, action, message, details or {})
        record = record._replace(writes=tuple(sorted(writes)), shifts=tuple(sorted(shifts)), attachment=attachment)
        self._require_leave(tx, chain, record)
        guides.refuse_writes(tx, (write.name for write in record.writes if write.version))
        extended = _append(tx, chain, record)
        if chain.fork and record.writes:
            from innernet_tui.engine.store import lost_moves

            lost_moves.reopen_other_ends(tx, extended, chain.head, record)
        return extended

    def start_trunk(self, tx: Tx, message: str, details: CommitDetails) -> Chain:
        return _append(tx, None, self._record(tx, None, TRUNK, "genesis", message, details))

    def start_branch(self, tx: Tx, name: str, fork: int, parent: str, details: CommitDetails) -> Chain:
        if self.actor.user and not self.is_exempt:
            details = {**details, "forked_by": name_key(self.actor.user)}
        return _append(tx, None, self._record(tx, parent, name, "fork", f"Fork {name}", details), fork)

    def _require_leave(self, tx: Tx, chain: Chain, record: Record) -> None:
        """Every commit passes here, so no way of writing can get round a hold, even one that knows nothing of it."""
        if not chain.fork:
            if record.writes or record.shifts or "statuses" in record.details:
                self.refuse_if_held(tx, "change trunk's pages")
        elif self.is_held(tx) and not self.owns(tx, chain):
            # An agent may help on a branch that someone forked by name, but not put it away or bring it back.
            is_open_to_agents = owner_of(details_from(chains.describe(tx, chain).details)) == BY_HAND
            if self.actor.contributor or not is_open_to_agents or "statuses" in record.details:
                self.refuse_if_held(tx, f"do that to {chain.name!r}, which is not one of their own branches", _OR_FORK)

    def _record(
        self, tx: Tx, parent: str | None, branch: str, action: Action, message: str, details: CommitDetails
    ) -> Record:
        message = normalise(message, "The message", MESSAGE_BYTES).strip()
        trigger = _OWN_TRIGGERS.get(action, self.actor.trigger)
        if self.actor.is_agent and not self.is_exempt:
            details = {**details, "sender": self.actor.kind}
        return Record(
            tx.commits + 1, parent, branch, action, message, trigger, self.author, self.clock(), (), (), None, details
        )

    @contextmanager
    def _transaction(self, mode: Mode) -> Iterator[Tx]:
        with self.database.transaction(mode) as sql:
            if mode != "read":
                projects.lock(sql, self.slug)
            tx = projects.enter(sql, self.slug)
            if tx is None:
                if self.slug in (slugs := projects.slugs(sql)):
                    raise StoreError(f"The project {self.slug!r} is damaged: it has no trunk. `restore` a backup.")
                raise NotFound.among("project", self.slug, slugs, "`innernet-tui projects` lists them.")
            yield tx


class LocalPart:
    """One part of a memory, such as its pages or its inbox. Each meets a protocol in `backend/`."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
