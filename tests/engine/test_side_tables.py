"""A table that is declared beside the log is kept, checked and restored with no code of its own."""

import json
from contextlib import closing
from typing import NamedTuple

import pytest
import zstandard

from innernet_tui.engine import open_engine
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.side_tables import SideTable, every_side_table
from innernet_tui.errors import InvalidInput
from tests.conftest import TESTER


class StarRow(NamedTuple):
    person: str
    serial: int
    version: str | None
    reason: str


STARS = SideTable("stars", StarRow, key=("person",), serials=("serial",), versions=("version",))


@pytest.fixture
def engine(store, monkeypatch):
    monkeypatch.setitem(every_side_table(), "stars", STARS)
    with closing(open_engine(store, TESTER)) as engine:
        with engine.database.transaction("create") as sql:
            sql.run(
                """CREATE TABLE stars (project_id BIGINT, person TEXT, serial BIGINT, version TEXT, reason TEXT,
                hash BYTEA, PRIMARY KEY (project_id, person))"""
            )
        engine.create_project("atlas")
        with engine.scope("atlas").writing() as tx:
            version = contents.add(tx, "Only the star names this text.")
            STARS.put(tx, StarRow("ana", 1, None, "first"), StarRow("bo", 1, version, "价格"))
        yield engine


def test_a_write_changes_the_revision(engine):
    memory, seen = engine.memory("atlas"), set()
    for write in (
        lambda tx: STARS.put(tx, StarRow("ana", 1, None, "second")),
        lambda tx: STARS.remove(tx, person="bo"),
    ):
        seen.add(memory.revision())
        with memory.scope.writing() as tx:
            write(tx)
        assert memory.revision() not in seen
    with memory.scope.reading() as tx:
        assert STARS.rows(tx) == [StarRow("ana", 1, None, "second")]


def test_a_backup_keeps_the_rows_and_their_texts(engine):
    engine.restore(engine.memory("atlas").backup(), slug="copy")
    with engine.scope("copy").reading() as tx:
        ana, bo = STARS.rows(tx)
        assert (ana.reason, bo.reason, contents.read(tx, bo.version)) == (
            "first",
            "价格",
            "Only the star names this text.",
        )
    assert engine.memory("copy").verify().ok


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("UPDATE stars SET reason = 'forged'", "does not match its hash"),
        ("DELETE FROM contents", "text that is missing"),
    ],
)
def test_verify_names_a_damaged_row(engine, damage, named):
    with engine.database.transaction("write") as sql:
        sql.run(damage)
    assert named in " ".join(engine.memory("atlas").verify().problems)


def test_a_backup_with_a_changed_or_missing_row_is_refused(engine):
    text = zstandard.ZstdDecompressor().decompressobj().decompress(b"".join(engine.memory("atlas").backup()))
    *earlier, last = map(json.loads, text.splitlines())
    for ending in ([], [{**last, "table": "projects"}], [{**last, "row": {**last["row"], "reason": "forged"}}]):
        forged = zstandard.compress("\n".join(map(json.dumps, earlier + ending)).encode())
        with pytest.raises(InvalidInput, match="damaged"):
            engine.restore([forged], slug="copy")
