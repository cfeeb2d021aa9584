"""What a release stored opens whole. The files in `released/` are named by format version, and never change."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import zstandard

from innernet_tui.engine import open_engine
from innernet_tui.engine.store.database import STORE_FORMAT
from innernet_tui.engine.store.migrations import migrate
from innernet_tui.engine.store.postgres import DIALECT
from innernet_tui.engine.store.postgres_connection import PostgresConnection
from innernet_tui.errors import StoreError
from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.folders import Sender, SentFile
from innernet_tui.model.pages import Edit
from tests.conftest import TESTER
from tests.contract.support import head, listing, save, texts
from tests.systems import posix

RELEASED = Path(__file__).parent / "released"


def check_format_1(memory):
    assert memory.verify().problems == ()
    assert head(memory).hash == "2a677b4b67d52670364e939c0b5f4af2d2e12326"
    pages = texts(memory)
    assert (pages["new"], pages["价格"], pages["plans"]) == ("Renamed later.\n", "每月十元\n", "Three plans.\n")
    assert [entry.line for entry in memory.history.ledger("pricing").entries] == [
        "- 2026-09-21 — price: was $12 → now $15"
    ]
    assert memory.branches.get("later").status == "parked"
    assert memory.handoffs.read(scope="pricing").content == "Plans are resolved."
    assert memory.captures.get(1).content == "region: eu-west"
    assert listing(memory) == {"plans": "modified"}
    assert memory.branches.merge("idea").merged
    assert memory.search("five").hits[0].name == "plans"
    assert memory.verify().problems == ()


@pytest.fixture
def format_1(tmp_path):
    path = tmp_path / "released.db"
    path.write_bytes(zstandard.decompress((RELEASED / "1.db.zst").read_bytes()))
    return path


def test_a_store_of_format_1(format_1):
    with closing(open_engine(format_1, TESTER)) as backend:
        check_format_1(backend.memory("atlas"))


def test_a_page_that_an_older_store_holds_as_pinned_is_found(tmp_path):
    with closing(open_engine(tmp_path / "new.db", TESTER)) as backend:
        save(backend.memory(backend.create_project("atlas").slug), {"rules": "---\npinned: true\n---\nGloves.\n"})
    old = tmp_path / "released.db"
    old.write_bytes(zstandard.decompress((RELEASED / "2.db.zst").read_bytes()))
    with closing(sqlite3.connect(old)) as sql, sql:
        sql.execute("ATTACH ? AS new", (str(tmp_path / "new.db"),))
        version, data = sql.execute("SELECT version, data FROM new.contents").fetchone()
        sql.execute("INSERT INTO contents SELECT NULL, id, ?, NULL, 0, ? FROM projects", (version, data))
        sql.execute("UPDATE heads SET version = ? WHERE slot = 'd:pricing'", (version,))
    with closing(open_engine(old, TESTER)) as backend:
        assert [(page.name, page.body) for page in backend.memory("atlas").overview().pinned] == [
            ("pricing", "Gloves.")
        ]


def test_a_backup_of_format_1(store):
    with closing(open_engine(store, TESTER)) as backend:
        check_format_1(backend.memory(backend.restore([(RELEASED / "1.backup").read_bytes()]).slug))


@pytest.fixture(params=["store", "backup"])
def format_2(request, tmp_path):
    path = tmp_path / "released.db"
    if request.param == "store":
        path.write_bytes(zstandard.decompress((RELEASED / "2.db.zst").read_bytes()))
    with closing(open_engine(path, TESTER)) as backend:
        if request.param == "backup":
            backend.restore([(RELEASED / "2.backup").read_bytes()])
        yield backend


def test_format_2_opens_and_its_waiting_branches_stay_their_owners(format_2):
    memory, agent = format_2.memory("atlas"), format_2.acting_as(Actor("claude", "mcp")).memory("atlas")
    assert memory.verify().problems == ()
    assert head(memory).hash == "f8d8ac1224b12137b6ab2651496f5be911a39444"
    assert texts(memory, "folder-notes")["pricing"] == "It costs $13.\n"
    branches = {branch.name for branch in memory.branches.list().branches}

    assert agent.pages.save([Edit("faq", "None.\n")]).branch == "from-claude"
    agent.captures.add([NewCapture("zone: north")])
    assert "zone: north" in texts(memory, "fold-review")["facts"]
    sender = Sender("a1", "memory", "sync")
    assert memory.folders.send(sender, [SentFile("b.md", "b", content="B.\n")], branch="claude-memory").commit
    assert {"app", "b"} <= texts(memory, "claude-memory").keys()
    assert {branch.name for branch in memory.branches.list().branches} == branches
    assert memory.search("contract").hits[0].name == "facts"
    assert memory.verify().problems == ()


def test_an_opened_store_has_the_schema_of_a_new_one(format_1, tmp_path):
    def schema(path):
        with closing(open_engine(path, TESTER)) as backend:
            backend.create_project("another")
        with closing(sqlite3.connect(path)) as connection:
            columns = "SELECT m.name, c.name, c.type FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
            return set(connection.execute(columns))

    assert schema(format_1) == schema(tmp_path / "new.db")


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = [
            name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE rootpage AND type = 'table'")
        ]
        rows = {table: connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
        return connection.execute("PRAGMA user_version").fetchone()[0], rows


def test_processes_that_open_it_at_once_migrate_it_once_and_keep_a_copy(format_1):
    before = dump(format_1)
    command = [sys.executable, "-m", "innernet_tui", "projects", "--db", format_1]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (dump(format_1)[0], dump(f"{format_1}.format-1")) == (STORE_FORMAT, before)


@posix
def test_a_migrated_store_and_its_copy_are_private(format_1):
    format_1.chmod(0o644)
    with closing(open_engine(format_1, TESTER)) as backend:
        backend.projects()
        assert {file.stat().st_mode & 0o777 for file in format_1.parent.iterdir()} == {0o600}


@pytest.mark.parametrize("step", ["remove", "make_private"])  # as the copy is begun, and just before the commit
def test_a_process_that_dies_part_way_leaves_format_1_whole(format_1, step):
    before = dump(format_1)
    script = f"""if True:
        import os, sys
        from innernet_tui.engine import open_engine
        from innernet_tui.engine.store import sqlite_files
        sqlite_files.{step} = lambda path: os._exit(9)
        open_engine(sys.argv[1], None).projects()"""
    assert subprocess.run([sys.executable, "-c", script, format_1]).returncode == 9
    assert dump(format_1) == before
    with closing(open_engine(format_1, TESTER)) as backend:
        check_format_1(backend.memory("atlas"))


def test_a_read_only_store_is_read_and_backed_up_as_it_is(format_1, tmp_path, monkeypatch):
    # Root may write any file, so this opens it as SQLite opens one that it may not write.
    def connect(file, connect=sqlite3.connect, **options):
        return connect(f"{file.as_uri()}?mode=ro" if file == format_1 else file, **options | {"uri": True})

    monkeypatch.setattr(sqlite3, "connect", connect)
    before = format_1.read_bytes()
    with closing(open_engine(format_1, TESTER)) as old, closing(open_engine(tmp_path / "new.db", TESTER)) as new:
        with pytest.raises(StoreError, match="read-only"):
            save(old.memory("atlas"), {"page": "refused"})
        assert old.memory("atlas").verify().ok
        check_format_1(new.memory(new.restore(old.memory("atlas").backup()).slug))
    assert format_1.read_bytes() == before


@pytest.fixture
def format_1_on_postgres(format_1, postgres):
    """The released store's rows, in format 1's tables. The search index is left to be built again."""
    url = postgres.new_store()
    with psycopg.connect(url) as raw:
        sql = PostgresConnection(raw)
        migrate(sql, DIALECT, 0, 1)
        sql.run("CREATE TABLE innernet_format AS SELECT 1 AS version")
        for table, rows in dump(format_1)[1].items():
            if rows and not table.startswith(("text_", "search_", "passages", "ledger_")):
                sql.many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        for table in ("projects", "contents", "chains", "handoffs"):
            sql.run(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), MAX(id)) FROM {table}")
        sql.commit()
    return url


def test_servers_that_open_postgres_at_once_migrate_it_once(format_1_on_postgres):
    def count_projects(_):
        with closing(open_engine(format_1_on_postgres, TESTER)) as backend:
            return backend.projects().total

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(count_projects, range(3))) == [1, 1, 1]
    with closing(open_engine(format_1_on_postgres, TESTER)) as backend:
        check_format_1(backend.memory("atlas"))


def test_a_read_only_postgres_says_how_to_upgrade_it(format_1_on_postgres):
    replica = f"{format_1_on_postgres}%20-cdefault_transaction_read_only%3Don"
    with closing(open_engine(replica, TESTER)) as backend, pytest.raises(StoreError, match="once on the primary"):
        backend.projects()


def test_a_process_that_dies_part_way_leaves_postgres_at_format_1(format_1_on_postgres):
    script = """if True:
        import os, sys
        from innernet_tui.engine import open_engine
        from innernet_tui.engine.store.postgres_connection import PostgresConnection
        PostgresConnection.commit = lambda sql: os._exit(9)  # every statement of the migration has run
        open_engine(sys.argv[1], None).projects()"""
    assert subprocess.run([sys.executable, "-c", script, format_1_on_postgres]).returncode == 9
    with psycopg.connect(format_1_on_postgres) as raw:
        assert raw.execute("SELECT version FROM innernet_format").fetchall() == [(1,)]
    with closing(open_engine(format_1_on_postgres, TESTER)) as backend:
        check_format_1(backend.memory("atlas"))
