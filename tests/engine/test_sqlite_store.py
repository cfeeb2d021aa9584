"""Files that are not a healthy store."""

import _sqlite3
import ctypes
import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from innernet_tui.engine import Engine, open_engine
from innernet_tui.engine.scope import now
from innernet_tui.engine.store.sqlite import SqliteDatabase
from innernet_tui.errors import InvalidInput, StoreError, Unavailable
from innernet_tui.model.actors import Actor
from tests.contract.support import diverge, save, texts
from tests.systems import posix

TESTER = Actor("tester", "cli")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


@pytest.fixture
def backend(path):
    with closing(Engine(SqliteDatabase(path, lock_wait=0.05), TESTER, now)) as opened:
        yield opened


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def innernet(*arguments):
    return subprocess.run([sys.executable, "-m", "innernet_tui", *arguments], capture_output=True, text=True)


def test_reading_a_missing_store_makes_no_file(backend, path):
    assert backend.projects().total == 0
    assert not path.exists()


@pytest.mark.parametrize("content", [b"x", b"# My notes\n" * 100, None])
def test_a_file_that_is_not_a_store_is_left_alone(backend, path, content):
    if content:
        path.write_bytes(content)
    else:
        run_sql(path, "CREATE TABLE theirs (x)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="not an innernet store"):
        backend.create_project("atlas")
    assert path.read_bytes() == before


def test_a_folder_is_not_a_store(backend, path):
    path.mkdir()
    with pytest.raises(StoreError, match="is a folder"):
        backend.projects()


def test_an_unknown_kind_of_url_is_not_taken_for_a_file():
    with pytest.raises(InvalidInput, match="--remote") as refusal:
        open_engine("https://user:hunter2@example.com", TESTER)
    assert "hunter2" not in str(refusal.value)


def test_a_newer_store_is_refused(backend, memory, path):
    backend.close()
    run_sql(path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="Upgrade"):
        memory.revision()


def test_a_locked_store_can_be_read_and_says_why_it_cannot_be_written(memory, path):
    save(memory, {"page": "1"})
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert texts(memory) == {"page": "1"}
        with pytest.raises(Unavailable, match="locked by another program"):
            save(memory, {"page": "2"})
    assert save(memory, {"page": "2"})


def test_a_read_only_store_says_so(backend, memory, path):
    backend.close()
    if getattr(os, "geteuid", int)():
        path.chmod(0o444)
    else:  # root may write any file, but SQLite also honours the header's "write version"
        data = path.read_bytes()
        path.write_bytes(data[:18] + b"\x03" + data[19:])
    with pytest.raises(StoreError, match="read-only"):
        save(memory, {"page": "1"})


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("UPDATE commits SET message = 'forged' WHERE serial = 2", "does not match its hash"),
        ("UPDATE commits SET details = '{' WHERE serial = 3", "cannot be read"),
        ("DELETE FROM commits WHERE serial = 2", "missing"),
        ("UPDATE commits SET number = 9 WHERE serial = 2", "numbering of trunk"),
        ("UPDATE changes SET name = 'forged'", "does not match its hash"),
        ("DELETE FROM pins", "does not match its hash"),
        ("UPDATE contents SET data = x'00' WHERE id = 1", "text of 'pricing'"),
        ("DELETE FROM contents WHERE id = 1", "is missing"),
        ("DELETE FROM heads WHERE slot = 'd:pricing'", "current version of 'pricing' on trunk"),
        ("UPDATE chains SET status = 'active' WHERE name = 'idea'", "of idea"),
        ("UPDATE handoffs SET content = 'forged'", "Handoff 1 does not match"),
        ("DELETE FROM handoffs", "Handoff 1 is missing"),
        ("UPDATE projects SET name = 'forged'", "project's name"),
        ("UPDATE projects SET lineages = 0", "too low"),
        ("UPDATE projects SET handoffs = 0", "too low"),
        ("DELETE FROM passages", "search index"),
    ],
)
def test_verify_names_what_is_damaged(memory, path, damage, named):
    diverge(memory, {"pricing": "per seat"}, {}, {"pricing": "per use"})
    memory.branches.merge("idea")
    memory.handoffs.write("merged it")
    memory.search("seat")
    assert memory.verify().ok
    run_sql(path, damage)
    verdict = memory.verify()
    assert not verdict.ok
    assert named in " ".join(verdict.problems)


def test_a_small_edit_to_a_large_page_is_stored_small(backend, memory, path):
    lines = [f"{number} {hash((number, 1)):x}\n" for number in range(50_000)]
    sizes = []
    for number in range(4):
        lines[number * 9999] = "edited\n"
        save(memory, {"large": "".join(lines)})
        backend.close()
        sizes.append(path.stat().st_size)
    assert sizes[-1] - sizes[0] < 20_000


@posix
def test_a_store_that_is_removed_while_in_use_takes_no_more_writes(memory, backend, path):
    path.unlink()
    for call in (lambda: save(memory, {"page": "written to nowhere"}), backend.projects):
        with pytest.raises(StoreError, match="moved or removed while in use"):
            call()
    assert not path.exists()


@posix
@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_store_that_is_moved_while_in_use_goes_on_whole_once_it_is_back(memory, path, is_replaced):
    save(memory, {"page": "only in the log so far"})
    moved, other = path.rename(path.with_name("moved.db")), path.with_name("other.db")
    if is_replaced:
        assert innernet("create", memory.slug, "--db", other).returncode == 0
        other.rename(path)
    with pytest.raises(StoreError, match="moved or removed while in use"):
        save(memory, {"page": "refused"})
    moved.replace(path)
    save(memory, {"back": "again"})
    assert texts(memory) == {"page": "only in the log so far", "back": "again"}


@posix
def test_a_moved_store_that_was_written_to_elsewhere_is_not_touched_again(memory, backend, path):
    backend.close()
    save(memory, {f"page-{number}": f"Text {number}." for number in range(200)})
    moved = path.rename(path.with_name("moved.db"))
    assert innernet("handoff", "write", "Moved here.", "--db", moved).returncode == 0
    backend.close()
    assert innernet("verify", "--db", moved).returncode == 0


@posix
def test_making_a_store_where_a_removed_one_is_still_open_names_the_cause(memory, backend, path):
    path.unlink()
    assert "still has a removed store open" in innernet("create", "new", "--db", path).stderr
    backend.close()
    assert innernet("create", "new", "--db", path).returncode == 0


@posix
def test_a_store_that_cannot_be_looked_at_is_not_said_to_be_gone(memory, path):
    path.rename(path.with_name("moved.db"))
    path.symlink_to(path)
    with pytest.raises(StoreError, match=r"Cannot reach .*symbolic links"):
        memory.revision()


def test_the_wal_is_moved_into_the_store_as_it_grows(tmp_path):
    with closing(open_engine(tmp_path / "memory.db", TESTER)) as backend:
        memory = backend.memory(backend.create_project("atlas").slug)
        for number in range(30):
            save(memory, {"page": random.Random(number).randbytes(400_000).hex()})
        assert (tmp_path / "memory.db-wal").stat().st_size < 6 << 20 < (tmp_path / "memory.db").stat().st_size
        assert memory.verify().ok


def test_a_running_program_refuses_to_write_once_a_later_release_has_migrated(memory, path):
    save(memory, {"page": "1"})
    run_sql(path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match=r"format 99.*Nothing was written"):
        save(memory, {"page": "2"})
    assert texts(memory) == {"page": "1"}


@posix
def test_a_sqlite_without_fts5_is_named_as_the_cause(memory, backend, path):
    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    if not hasattr(library, "sqlite3_drop_modules"):
        pytest.skip("this Python hides its SQLite's functions")

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
    def keep_only_json(connection, _error, _api):
        return library.sqlite3_drop_modules(ctypes.c_void_p(connection), (ctypes.c_char_p * 2)(b"json_each", None))

    save(memory, {"plan": "Text."})
    backend.close()
    library.sqlite3_auto_extension(keep_only_json)
    try:
        with closing(open_engine(path.with_name("new.db"), TESTER)) as new:
            for call in (memory.verify, lambda: memory.search("text"), lambda: new.create_project("atlas")):
                with pytest.raises(StoreError, match="was built without FTS5"):
                    call()
    finally:
        library.sqlite3_cancel_auto_extension(keep_only_json)
