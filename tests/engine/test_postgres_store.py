"""What only PostgreSQL can get wrong."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from innernet_tui.engine import open_engine
from innernet_tui.errors import InnernetError, StoreError, Unavailable
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from tests.conftest import TESTER
from tests.contract.support import diverge, save, texts
from tests.postgres import PASSWORD


@pytest.fixture
def url(postgres):
    return postgres.new_store()


@pytest.fixture
def backend(url):
    with closing(open_engine(url, TESTER)) as opened:
        yield opened


def test_it_recovers_by_itself_after_a_crash(postgres, memory):
    save(memory, {"page": "before"})
    postgres.stop()
    try:
        with pytest.raises(Unavailable) as refusal:
            save(memory, {"page": "lost"})
    finally:
        postgres.start()
    assert PASSWORD not in str(refusal.value)
    assert texts(memory) == {"page": "before"}


def test_a_restart_between_calls_is_not_noticed(postgres, memory):
    postgres.stop()
    postgres.start()
    assert save(memory, {"page": "text"})


@pytest.mark.parametrize(
    "written",
    [
        "innernet:hunter2@{}/postgres",
        "innernet:a@hunter2@{}/postgres",
        "innernet:hunter2/x@{}/postgres",
        "innernet:hunter2%zz@{}/postgres",
        "innernet@{}/postgres?password=hunter2",
        "innernet:hunter2@{}/postgres?x=y",
    ],
)
def test_no_error_shows_the_password(postgres, written):
    with pytest.raises(InnernetError) as refusal:
        open_engine("postgresql://" + written.format(f"127.0.0.1:{postgres.port}"), TESTER).projects()
    assert "hunter2" not in str(refusal.value)
    assert refusal.value.__cause__ is None


@pytest.mark.parametrize(
    ("statement", "message"),
    [("CREATE TABLE innernet_format AS SELECT 99 AS version", "Upgrade"), ("CREATE TABLE commits ()", "another")],
)
def test_a_newer_or_foreign_database_is_refused(backend, url, statement, message):
    with psycopg.connect(url) as connection:
        connection.execute(statement)
    with pytest.raises(StoreError, match=message):
        backend.projects()


def test_a_missing_driver_is_named():
    hidden = "import sys; sys.modules['psycopg'] = None; from innernet_tui.cli import main; main()"
    command = [sys.executable, "-c", hidden, "projects", "--db", "postgresql://127.0.0.1/none"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "pip install" in done.stderr


def test_projects_do_not_wait_for_each_other(backend, memory):
    other = backend.memory(backend.create_project("other").slug)
    with ThreadPoolExecutor() as threads:
        with memory.scope.writing():
            same_project = threads.submit(save, memory, {"page": "waits"})
            assert threads.submit(save, other, {"page": "goes ahead"}).result()
            assert not same_project.done()
        assert same_project.result()


def test_a_backup_moves_between_the_databases_with_the_same_hashes(backend, memory, tmp_path):
    diverge(memory, {"Ünï/价格": "0"}, {"b": "\x01\uffff😀"}, {"Ünï/价格": "1"})
    memory.branches.merge("idea", message="\\x00 \\u0000 %s ?")
    memory.handoffs.write("😀" * 250_000)
    with closing(open_engine(tmp_path / "memory.db", TESTER)) as sqlite:
        sqlite.restore(memory.backup())
        backend.restore(sqlite.memory("atlas").backup(), slug="back")
        for copy in (sqlite.memory("atlas"), backend.memory("back")):
            assert copy.history.log() == memory.history.log()
            assert (texts(copy), copy.handoffs.read()) == (texts(memory), memory.handoffs.read())


def test_no_request_reads_more_as_history_grows(backend, memory):
    def rows_read(round):
        branch = f"idea{round}"
        first = memory.history.log(where=LogFilter(page="quiet")).commits[0].hash
        memory.search("zebra")
        requests = {
            "fork": lambda: memory.branches.fork(branch),
            "save on a branch": lambda: save(memory, {f"new{round}": "1", "p1": f"branch {round}"}, branch),
            "save": lambda: save(memory, {"p2": f"trunk {round}"}),
            "read": lambda: memory.pages.read("p3"),
            "read as of": lambda: memory.pages.read("p3", at=first),
            "list on a branch": lambda: memory.pages.list(branch=branch),
            "diff": lambda: memory.branches.diff(branch),
            "compare": lambda: memory.branches.compare(branch, [Ref("p1")]),
            "merge": lambda: memory.branches.merge(branch),
            "undo": lambda: memory.history.undo(memory.history.log(limit=1).commits[0].hash),
            "log": lambda: memory.history.log(skip=20, limit=10),
            "page log": lambda: memory.history.log(where=LogFilter(page="quiet")),
            "patches": lambda: memory.history.patches(first),
            "blame": lambda: memory.history.blame("quiet"),
            "handoff": lambda: (memory.handoffs.write("note"), memory.handoffs.read()),
            "search": lambda: memory.search("zebra"),
            "overview": lambda: memory.overview(limit=10),
        }
        return {name: counted(request) for name, request in requests.items()}

    def counted(request):
        statement = """SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
            WHERE relnamespace = current_schema()::regnamespace"""
        with backend.database.transaction("write") as sql:
            (before,) = sql.one(statement)
            request()
            return sql.one(statement)[0] - before

    def grow(commits):
        for number in commits:
            memory.pages.save([Edit(f"p{number % 5}", f"text {number}")])

    save(memory, {"quiet": "zebra\n", "p3": ""})
    grow(range(200))
    short = rows_read(1)
    grow(range(200, 1400))
    long = rows_read(2)
    assert min(short.values()) > 0
    assert {name: (short[name], rows) for name, rows in long.items() if rows > short[name] + 200} == {}


def test_a_statement_that_was_held_back_and_then_fails_undoes_the_whole_write(backend, memory):
    with pytest.raises(StoreError, match="duplicate key"), backend.database.transaction("write") as sql:
        save(memory, {"page": "lost"})
        sql.run("INSERT INTO projects SELECT * FROM projects")
    assert texts(memory) == {}


def test_no_setting_outlasts_its_transaction_as_a_pooler_shares_the_session(postgres):
    with closing(open_engine(postgres.new_store(), TESTER)) as backend, backend.database.transaction("read") as sql:
        assert sql.one("SHOW enable_seqscan") == ("off",)
        sql.all("SELECT 1")
        sql.commit()
        assert sql.all("SELECT name FROM pg_settings WHERE source = 'session'") == []


def test_letter_case_is_ignored_under_a_turkish_collation_too(postgres):
    with psycopg.connect(postgres.url, autocommit=True) as raw:
        try:
            raw.execute("CREATE DATABASE turkish TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'tr-TR'")
        except psycopg.Error:
            pytest.skip("this PostgreSQL has no ICU locales")
    with closing(open_engine(postgres.url.replace("/postgres", "/turkish"), TESTER)) as backend:
        memory = backend.memory(backend.create_project("atlas").slug)
        save(memory, {"page": "Text.\n"}, message="Send the INVOICE")
        memory.handoffs.write("INVOICE sent.")
        assert memory.history.log(where=LogFilter(text="invoice")).total == 1
        assert memory.handoffs.trail(contains="invoice").total == 1


def test_a_migration_waits_for_a_write_under_way_and_later_writes_are_refused(memory, url):
    save(memory, {"page": "1"})
    with psycopg.connect(url, autocommit=True) as later:
        with memory.scope.writing(), pytest.raises(psycopg.errors.LockNotAvailable), later.transaction():
            later.execute("LOCK TABLE innernet_format IN ACCESS EXCLUSIVE MODE NOWAIT")
        later.execute("UPDATE innernet_format SET version = 99")
    with pytest.raises(StoreError, match=r"format 99.*Nothing was written"):
        save(memory, {"page": "2"})
    assert texts(memory) == {"page": "1"}
