"""What every operation on a memory starts from: the store, the project, who is writing and the time."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from innernet_tui.engine.store import journal, projects
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import Database, Mode
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Pin, Record, Write
from innernet_tui.errors import NotFound, StoreError
from innernet_tui.model.actors import Action, Actor, Trigger
from innernet_tui.model.limits import MESSAGE_BYTES
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.decoding import normalise
from innernet_tui.text.names import clean_name

Clock = Callable[[], int]

_OWN_TRIGGERS: dict[Action, Trigger] = {"genesis": "genesis", "merge": "merge", "capture": "capture", "fold": "fold"}


def now() -> int:
    return time.time_ns() // 1_000_000


def iso_time(milliseconds: int) -> str:
    seconds, rest = divmod(milliseconds, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{rest:03}Z"


class Scope(NamedTuple):
    database: Database
    slug: str
    actor: Actor
    clock: Clock

    @property
    def author(self) -> str:
        return clean_name(self.actor.author, "author's name")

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
        pins: Iterable[Pin] = (),
        *,
        details: CommitDetails | None = None,
        attachment: str | None = None,
    ) -> Chain:
        """Add a commit to a chain, and return the chain as it then stands."""
        record = self._record(tx, chain.head_hash, chain.name, action, message, details or {})
        record = record._replace(writes=tuple(sorted(writes)), pins=tuple(sorted(pins)), attachment=attachment)
        return journal.append(tx, chain, record)

    def start_trunk(self, tx: Tx, message: str, details: CommitDetails) -> Chain:
        return journal.append(tx, None, self._record(tx, None, TRUNK, "genesis", message, details))

    def start_branch(self, tx: Tx, name: str, fork: int, parent: str, details: CommitDetails) -> Chain:
        return journal.append(tx, None, self._record(tx, parent, name, "fork", f"Fork {name}", details), fork)

    def _record(
        self, tx: Tx, parent: str | None, branch: str, action: Action, message: str, details: CommitDetails
    ) -> Record:
        message = normalise(message, "The message", MESSAGE_BYTES).strip()
        trigger = _OWN_TRIGGERS.get(action, self.actor.trigger)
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
