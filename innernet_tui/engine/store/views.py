"""The pages of one chain as of one commit. A branch shows its own changes over trunk as of its fork."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.database import count, in_batches, rows_among
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State

ALL_ROWS = 1 << 62

_BATCH = 500


class Revision(NamedTuple):
    """One commit's change to a page. `version` is None if it removed the page."""

    serial: int
    slot: str
    version: str | None
    lineage: int


class Layer(NamedTuple):
    """One chain's changes up to a commit."""

    chain: Chain
    upto: int

    def select(self, tx: Tx) -> tuple[str, list[object]]:
        """A query for the last change to each slot, as `h.slot, name, version, lineage`, open to more conditions."""
        if self.upto >= self.chain.head:
            return "SELECT h.slot, name, version, lineage FROM heads h WHERE h.chain_id = ?", [self.chain.id]
        key = """c.project_id = ? AND c.slot = h.slot AND c.serial = CASE WHEN h.serial <= ? THEN h.serial ELSE
            (SELECT MAX(serial) FROM changes WHERE chain_id = h.chain_id AND slot = h.slot AND serial <= ?) END"""
        return (
            f"""SELECT h.slot, c.name, c.version, c.lineage FROM heads h {tx.sql.seek("changes", "c", key)}
            WHERE h.chain_id = ? AND c.name IS NOT NULL""",
            [tx.project, self.upto, self.upto, self.chain.id],
        )


class View:
    def __init__(self, tx: Tx, chain: Chain, upto: int | None = None) -> None:
        self.tx = tx
        self.chain = chain
        self.upto = chain.head if upto is None else upto
        own = Layer(chain, self.upto)
        self.layers = (own, Layer(tx.trunk, chain.fork)) if chain.fork else (own,)

    def branch_of(self, slot: str | None = None) -> Chain | None:
        """The branch whose changes show here, in one slot or in any."""
        return self.chain if self.chain.fork else None

    def get(self, slot: str) -> State | None:
        return self.get_many([slot]).get(slot)

    def get_many(self, slots: Iterable[str]) -> dict[str, State]:
        """The pages that exist among `slots`."""
        wanted, found = list(slots), {}
        for layer in self.layers:
            query, values = layer.select(self.tx)
            decided = set()
            for slot, name, version, lineage in rows_among(self.tx.sql, f"{query} AND h.slot IN", values, wanted):
                decided.add(slot)
                if version:
                    found[slot] = State(slot, name, version.hex(), lineage)
            wanted = [slot for slot in wanted if slot not in decided]
        return found

    def listed(
        self, prefix: str = "", contains: str = "", after: str = "", skip: int = 0, limit: int = ALL_ROWS
    ) -> list[State]:
        """Pages in slot order, whose slot starts with `prefix` and whose name's key `contains` that text."""
        query, values = self._select_all(prefix, contains, after)
        rows = self.tx.sql.all(f"{query} ORDER BY 1 LIMIT ? OFFSET ?", [*values, limit, skip])
        return [State(slot, name, version.hex(), lineage) for slot, name, version, lineage in rows]

    def total(self, prefix: str, contains: str) -> int:
        query, values = self._select_all(prefix, contains, "")
        return count(self.tx.sql, f"SELECT COUNT(*) FROM ({query}) pages", values)

    def find(self, lineage: int) -> State | None:
        """The page with this identity, under whatever name it has here."""
        last = next(self.revisions(lineage, batch=1), None)
        state = self.get(last.slot) if last else None
        return state if state and state.lineage == lineage else None

    def find_many(self, lineages: Iterable[int]) -> dict[int, State]:
        """The pages that exist among `lineages`."""
        wanted, last_slots = list(lineages), dict[int, str]()
        for chain, upto in self.layers:
            for batch in in_batches([lineage for lineage in wanted if lineage not in last_slots]):
                rows = self.tx.sql.all(
                    f"""SELECT wanted.column1, (SELECT slot FROM changes WHERE chain_id = ? AND lineage = wanted.column1
                        AND serial <= ? ORDER BY serial DESC LIMIT 1)
                    FROM (VALUES {",".join(["(?)"] * len(batch))}) wanted""",
                    (chain.id, upto, *batch),
                )
                last_slots |= {lineage: slot for lineage, slot in rows if slot}
        # The page may have been removed from the slot that it last had, or another may have taken its place.
        states = self.get_many(set(last_slots.values())).values()
        return {state.lineage: state for state in states if state.lineage in last_slots}

    def lineages_ever_in(self, slot: str) -> list[int]:
        """Every page that this chain's own commits have put in a slot."""
        statement = "SELECT DISTINCT lineage FROM changes WHERE chain_id = ? AND slot = ? AND lineage IS NOT NULL"
        return [lineage for (lineage,) in self.tx.sql.all(statement, (self.chain.id, slot))]

    def next_write(self, slot: str, after: int) -> int:
        """The serial of this chain's first commit to a slot after another, or 0."""
        statement = "SELECT serial FROM changes WHERE chain_id = ? AND slot = ? AND serial > ? ORDER BY serial LIMIT 1"
        return count(self.tx.sql, statement, (self.chain.id, slot, after))

    def last_lineage(self, slot: str) -> int | None:
        """The identity of the page that is, or last was, in a slot."""
        for chain, upto in self.layers:
            if found := count(
                self.tx.sql,
                """SELECT lineage FROM changes WHERE chain_id = ? AND slot = ? AND serial <= ? AND lineage IS NOT NULL
                ORDER BY serial DESC LIMIT 1""",
                (chain.id, slot, upto),
            ):
                return found
        return None

    def revisions(self, lineage: int, batch: int = _BATCH, since: int = 0) -> Iterator[Revision]:
        """A page's changes after commit `since`, newest first."""
        for chain, upto in self.layers:
            while rows := self.tx.sql.all(
                """SELECT serial, slot, version FROM changes WHERE chain_id = ? AND lineage = ? AND serial <= ?
                AND serial > ? ORDER BY serial DESC LIMIT ?""",
                (chain.id, lineage, upto, since, batch),
            ):
                for serial, slot, version in rows:
                    yield Revision(serial, slot, version and version.hex(), lineage)
                upto = rows[-1][0] - 1

    def slots_apart_from(self, other: "View") -> set[str]:
        """Every slot that may differ between two views."""
        spans: dict[Chain, list[int]] = {}
        for chain, upto in (*self.layers, *other.layers):
            spans.setdefault(chain, []).append(upto)
        slots: set[str] = set()
        for chain, ends in spans.items():
            low, high = min(ends) if len(ends) > 1 else 0, max(ends)
            if high - low > _BATCH:  # then every slot touched since is fewer rows, and includes those
                rows = self.tx.sql.all("SELECT slot FROM heads WHERE chain_id = ? AND serial > ?", (chain.id, low))
            else:
                rows = self.tx.sql.all(
                    "SELECT slot FROM changes WHERE project_id = ? AND serial > ? AND serial <= ? AND chain_id + 0 = ?",
                    (self.tx.project, low, high, chain.id),
                )
            slots.update(slot for (slot,) in rows)
        return slots

    def _select_all(self, prefix: str, contains: str, after: str) -> tuple[str, list[object]]:
        # A slot's second character is ":", so ";" ends the range of one kind.
        condition = " AND h.slot > ? AND h.slot < ?"
        bounds: list[object] = [max(after, prefix), f"{prefix[0]};" if prefix else "~"]
        if contains:
            clause, value = self.tx.sql.contains("substr(h.slot, 3)", contains)
            condition += f" AND {clause}"
            bounds.append(value)
        queries, values = [], []
        for layer in self.layers:
            query, own = layer.select(self.tx)
            query += f" AND {'' if layer.upto >= layer.chain.head else 'c.'}version IS NOT NULL{condition}"
            values += own + bounds
            if layer.chain is not self.chain:
                query += " AND NOT EXISTS (SELECT 1 FROM changes WHERE chain_id = ? AND slot = h.slot AND serial <= ?)"
                values += [self.chain.id, self.upto]
            queries.append(query)
        return " UNION ALL ".join(queries), values
