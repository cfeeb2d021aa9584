"""The log itself. `append` is the only way that a commit gets in, for a save and for a restore alike."""

from collections.abc import Iterator

from innernet_tui.engine.store import chains, pinned_pages, projects
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.commits import chain_and_parent
from innernet_tui.engine.store.database import count
from innernet_tui.engine.store.details import details_from
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import Record, Shift, Write, to_json


def append(tx: Tx, chain: Chain | None, record: Record, fork: int = 0) -> Chain:
    """Add a commit to `chain`, or start a chain with it at commit `fork`. Returns the chain as it then stands."""
    sql, serial, hash = tx.sql, record.serial, record.hash()
    binary = bytes.fromhex(hash)
    if chain is None:
        status, parent = "active" if fork else "trunk", fork or None
        id = sql.insert(
            """INSERT INTO chains (project_id, name, status, status_serial, fork, first, head, head_hash, length)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1)""",
            (tx.project, record.branch, status, serial, fork, serial, serial, binary),
        )
        chain = Chain(id, record.branch, status, serial, fork, serial, serial, hash, 1)
    else:
        parent = chain.head
        chain = chain._replace(head=serial, head_hash=hash, length=chain.length + 1)
        sql.run(
            "UPDATE chains SET head = ?, head_hash = ?, length = ? WHERE id = ?",
            (serial, binary, chain.length, chain.id),
        )
    sql.run(
        "INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(tx.project, serial, chain.id, chain.length, binary, parent),
            *(record.action, record.message, record.trigger, record.author, record.created_at),
            _binary(record.attachment),
            to_json(record.details) if record.details else None,
        ),
    )
    if record.writes:
        _write(tx, chain, record)
    if record.shifts:
        branches = {shift.branch for shift in record.shifts}
        ids = {name: found.id for name in branches if (found := chains.named(tx, name))}
        sql.many(
            "INSERT INTO pins VALUES (?, ?, ?, ?, ?, ?)",
            [(ids[name], slot, serial, tx.project, point, earlier) for name, slot, point, earlier in record.shifts],
        )
    for name, status in record.details.get("statuses", {}).items():
        sql.run(
            "UPDATE chains SET status = ?, status_serial = ? WHERE project_id = ? AND name = ?",
            (status, serial, tx.project, name),
        )
        if name == chain.name:
            chain = chain._replace(status=status, status_serial=serial)
    if is_about_captures(record):
        from innernet_tui.engine.store import captures

        captures.follow(tx, record)
    tx.commits = serial
    projects.save_counters(tx)
    if not chain.fork:
        tx.trunk = chain
    return chain


def is_about_captures(record: Record) -> bool:
    return record.action in ("capture", "fold") or "landed" in record.details


def records(tx: Tx, first: int, last: int) -> list[tuple[str, Record]]:
    """The commits with these serials, each after the hash that is stored for it."""
    span = (tx.project, first, last)
    writes: dict[int, list[Write]] = {}
    for serial, slot, name, version, lineage in tx.sql.all(
        "SELECT serial, slot, name, version, lineage FROM changes WHERE project_id = ? AND serial BETWEEN ? AND ?",
        span,
    ):
        writes.setdefault(serial, []).append(Write(slot, name, version and version.hex(), lineage))
    shifts: dict[int, list[Shift]] = {}
    for serial, *shift in tx.sql.all(
        """SELECT p.serial, (SELECT name FROM chains WHERE id = p.chain_id), p.slot, p.point, p.earlier FROM pins p
        WHERE p.project_id = ? AND p.serial BETWEEN ? AND ?""",
        span,
    ):
        shifts.setdefault(serial, []).append(Shift._make(shift))
    rows = tx.sql.all(
        f"""SELECT c.hash, c.serial, p.hash, b.name, c.action, c.message, c.via, c.author, c.created_at,
            c.attachment, c.details
        FROM commits c {chain_and_parent(tx)}
        WHERE c.project_id = ? AND c.serial BETWEEN ? AND ? ORDER BY c.serial""",
        span,
    )
    found = []
    for hash, serial, parent, *plain, attachment, details in rows:
        effects = tuple(sorted(writes.get(serial, ()))), tuple(sorted(shifts.get(serial, ())))
        extras = attachment and attachment.hex(), details_from(details)
        found.append((hash.hex(), Record._make((serial, parent and parent.hex(), *plain, *effects, *extras))))
    return found


def batches(last: int, size: int = 500) -> Iterator[tuple[int, int]]:
    """The numbers from 1 to `last` as `(first, last)` pairs, to read a log of any length in bounded memory."""
    return ((first, min(first + size - 1, last)) for first in range(1, last + 1, size))


def record(tx: Tx, serial: int) -> Record:
    return records(tx, serial, serial)[0][1]


def heads(tx: Tx, chain: Chain) -> dict[str, tuple[int, Write]]:
    """What the `heads` table says of a chain: each slot's last write, after its commit's serial."""
    rows = tx.sql.all("SELECT serial, slot, name, version, lineage FROM heads WHERE chain_id = ?", (chain.id,))
    return {row[1]: (row[0], Write(row[1], row[2], row[3] and row[3].hex(), row[4])) for row in rows}


def misnumbered(tx: Tx, chain: Chain) -> int:
    """How many of a chain's commits are not numbered by their place in it."""
    return count(
        tx.sql,
        """SELECT COUNT(*) FROM (
            SELECT number, ROW_NUMBER() OVER (ORDER BY serial) AS place FROM commits WHERE chain_id = ?
        ) numbered WHERE number <> place""",
        (chain.id,),
    )


def _write(tx: Tx, chain: Chain, record: Record) -> None:
    rows = [(chain.id, w.slot, record.serial, w.name, _binary(w.version), w.lineage) for w in record.writes]
    tx.sql.many("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", [(tx.project, *row) for row in rows])
    sizes = [None if chain.fork else pinned_pages.pinned_size(tx, w.slot, w.version) for w in record.writes]
    tx.sql.many(
        """INSERT INTO heads VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (chain_id, slot) DO UPDATE
        SET serial = excluded.serial, name = excluded.name, version = excluded.version, lineage = excluded.lineage,
            pinned_size = excluded.pinned_size""",
        [(*row, size) for row, size in zip(rows, sizes, strict=True)],
    )
    tx.lineages = max(tx.lineages, *(write.lineage or 0 for write in record.writes))


def _binary(version: str | None) -> bytes | None:
    return bytes.fromhex(version) if version else None
