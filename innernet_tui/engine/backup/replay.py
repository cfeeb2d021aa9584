"""Following a log from genesis, to check that each commit could have come next. For `verify` and `restore`."""

from collections.abc import Iterator

from innernet_tui.engine.store.records import Record, Write
from innernet_tui.model.pages import TRUNK


class ChainState:
    def __init__(self, fork: int, first: int) -> None:
        self.status = "active" if fork else "trunk"
        self.status_serial = self.first = self.head = first
        self.fork = fork
        self.head_hash = ""
        self.length = 0
        self.heads: dict[str, tuple[int, Write]] = {}

    def summary(self) -> tuple[str, int, int, int, int, str, int]:
        """In the order of `Chain`'s fields."""
        return self.status, self.status_serial, self.fork, self.first, self.head, self.head_hash, self.length


class Replay:
    def __init__(self) -> None:
        self.chains: dict[str, ChainState] = {}
        self.trunk_serials: dict[str, int] = {}
        self.serial = self.lineages = 0

    def follow(self, hash: str, record: Record) -> list[str]:
        """Take in the next commit, and say what is wrong with it."""
        faults = list(self._faults(hash, record))
        chain = self.chains.get(record.branch)
        if chain is None:
            fork = self.trunk_serials.get(record.parent or "", 0)
            chain = self.chains[record.branch] = ChainState(fork, record.serial)
        chain.head, chain.head_hash, chain.length = record.serial, hash, chain.length + 1
        chain.heads.update({write.slot: (record.serial, write) for write in record.writes})
        for name, status in record.details.get("statuses", {}).items():
            if name in self.chains:
                self.chains[name].status, self.chains[name].status_serial = status, record.serial
        if record.branch == TRUNK:
            self.trunk_serials[hash] = record.serial
        self.serial = record.serial
        self.lineages = max([self.lineages, *(write.lineage or 0 for write in record.writes)])
        return [f"Commit {hash[:12]} on {record.branch} {fault}." for fault in faults]

    def _faults(self, hash: str, record: Record) -> Iterator[str]:
        if record.hash() != hash:
            yield "does not match its hash"
        if record.serial != self.serial + 1:
            yield "follows a commit that is missing"
        if chain := self.chains.get(record.branch):
            follows = record.parent == chain.head_hash and record.action not in ("genesis", "fork")
        elif record.branch == TRUNK:
            follows = record.parent is None and record.action == "genesis"
        else:
            follows = record.parent in self.trunk_serials and record.action == "fork"
        if not follows:
            yield "does not follow its parent"
        named = {shift.branch for shift in record.shifts} | set(record.details.get("statuses", ()))
        # A fork may name its own branch: git's late history is merged from the start.
        if TRUNK in named or not all(name in self.chains or name == record.branch for name in named):
            yield "names a branch that does not exist"
