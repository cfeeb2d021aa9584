"""Work on all of a project's rows at once, for `delete` and `redact`. Nothing else removes a row of the log."""

import re
from pathlib import Path

from innernet_tui.engine.store import projects
from innernet_tui.engine.store.database import Sql
from innernet_tui.engine.store.passages import id_range
from innernet_tui.engine.store.projects import HIDDEN, Tx
from innernet_tui.engine.store.side_tables import every_side_table

_TOMBSTONE = f"{HIDDEN} deleted"


def drop(tx: Tx) -> None:
    """Remove the project, with its rows in every table that has a `project_id`."""
    sql, ids = tx.sql, id_range(tx)
    sql.drop_from_text_index(ids)
    sql.run("DELETE FROM vectors WHERE id >= ? AND id < ?", (ids.start, ids.stop))
    sql.run("DELETE FROM heads WHERE chain_id IN (SELECT id FROM chains WHERE project_id = ?)", (tx.project,))
    for table in _tables_with_a_project_id():
        sql.run(f"DELETE FROM {table} WHERE project_id = ?", (tx.project,))
    # SQLite would give the highest id out again, and a running program would take the new project for the old one.
    # So the highest that was dropped stays, as an empty hidden row.
    sql.lock(_TOMBSTONE)
    sql.run("DELETE FROM projects WHERE slug = ? AND id < ?", (_TOMBSTONE, tx.project))
    if sql.one("SELECT 1 FROM projects WHERE id > ?", (tx.project,)):
        sql.run("DELETE FROM projects WHERE id = ?", (tx.project,))
    else:
        statement = "UPDATE projects SET slug = ?, name = '', type = '', tagline = '' WHERE id = ?"
        sql.run(statement, (_TOMBSTONE, tx.project))


def _tables_with_a_project_id() -> list[str]:
    """From the schema's files, not from the database, which may also hold another program's tables."""
    scripts = (file.read_text("utf-8") for file in Path(__file__).parent.glob("schema/*/*.sql"))
    made = re.findall(r"CREATE TABLE (\w+) \([^;]*?\bproject_id BIGINT", re.sub("--.*", "", "\n".join(scripts)))
    return sorted({*made, *every_side_table()})


def drop_unfinished_restores(sql: Sql, slug: str) -> None:
    start = f"{HIDDEN}{slug} "
    for (hidden,) in sql.all("SELECT slug FROM projects WHERE slug > ? AND slug < ?", (start, start + "~")):
        if tx := projects.enter(sql, hidden):
            drop(tx)


def hand_over_settings(old: Tx, new: Tx) -> None:
    """Give `new` what is neither in the log nor derived from it: the room, and the choice to match by meaning."""
    ids = (new.project, old.project)
    old.sql.run("UPDATE members SET project_id = ? WHERE project_id = ?", ids)
    old.sql.run("UPDATE vector_progress SET project_id = ?, trunk = 0, stamp = stamp + 1 WHERE project_id = ?", ids)


def stored_texts(tx: Tx) -> list[tuple[str, str | None]]:
    """Each text's version, with that of the text which it is compressed against. That one comes first."""
    rows = sorted(tx.sql.all("SELECT id, base_id, version FROM contents WHERE project_id = ?", (tx.project,)))
    versions = {id: version.hex() for id, _, version in rows}
    return [(versions[id], versions.get(base_id)) for id, base_id, _ in rows]


def hand_over_texts(old: Tx, new: Tx, *, but: list[str]) -> None:
    """Give `new` the texts as they are stored, which saves compressing them again."""
    old.sql.run("UPDATE contents SET project_id = ? WHERE project_id = ?", (new.project, old.project))
    old.sql.many(
        "UPDATE contents SET project_id = ? WHERE project_id = ? AND version = ?",
        [(old.project, new.project, bytes.fromhex(version)) for version in but],
    )


def page_names(tx: Tx) -> list[tuple[str, str]]:
    """Every slot that was ever written, with each spelling of its name."""
    return sorted(tx.sql.all("SELECT DISTINCT slot, name FROM changes WHERE project_id = ?", (tx.project,)))


def node_versions(tx: Tx) -> set[str]:
    statement = "SELECT version FROM changes WHERE project_id = ? AND slot LIKE 'n:%' AND version IS NOT NULL"
    return {version.hex() for (version,) in tx.sql.all(statement, (tx.project,))}
