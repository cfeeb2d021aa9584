"""What `redact` and `delete` leave in the store's rows and files."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import zstandard

from innernet_tui.engine import Engine, open_engine
from innernet_tui.engine.access.receipts import once
from innernet_tui.engine.scope import now
from innernet_tui.engine.store.sqlite import SqliteDatabase
from innernet_tui.engine.store.sqlite_files import keep_copy
from innernet_tui.errors import Refused, StoreError
from innernet_tui.progress import reported_to
from tests.conftest import TESTER
from tests.contract.support import head, save, texts
from tests.contract.test_redact import SECRET, leak
from tests.engine.test_released_formats import RELEASED


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


@pytest.fixture
def leaked(tmp_path):
    """Beside another project, whose terms share the index's files."""
    with closing(open_engine(tmp_path / "memory.db", TESTER)) as backend:
        memory, other = (backend.memory(backend.create_project(slug).slug) for slug in ("atlas", "other"))
        leak(memory)
        save(other, {"page": "Walrus.\n"})
        assert other.search("walrus").hits
        yield backend, memory, other


def test_no_file_holds_the_text_or_an_old_hash(leaked, tmp_path):
    backend, memory, other = leaked
    old = [head(memory).hash, memory.pages.read("plan").version]
    for token, (reply, slug) in enumerate([(SECRET, "atlas"), (old[0], ""), ("Unrelated", "other")]):
        once(backend, "tester", str(token), b"", reply.encode, slug)
    (tmp_path / "memory.db.format-1").write_text(SECRET)
    assert memory.redact(SECRET).removes == ("memory.db.format-1",)
    left = on_disk(tmp_path)  # with the store still open
    assert SECRET[2:9].encode() not in left.lower()
    assert not [hash for hash in old if hash.encode() in left or bytes.fromhex(hash) in left]
    assert once(backend, "tester", "2", b"", b"Applied twice".strip) == b"Unrelated"
    with pytest.raises(Refused, match="was applied"):
        once(backend, "tester", "0", b"", b"Applied twice".strip)
    assert other.search("walrus").hits
    assert other.verify().problems == ()


def test_delete_leaves_no_row_and_no_byte(leaked, tmp_path):
    _backend, memory, other = leaked
    memory.delete()
    assert SECRET[2:9].encode() not in on_disk(tmp_path).lower()
    assert other.verify().problems == ()


def test_delete_says_when_a_reader_keeps_it_from_erasing_and_the_way_out_works(tmp_path):
    store = tmp_path / "memory.db"
    with closing(Engine(SqliteDatabase(store, lock_wait=0.05), TESTER, now)) as backend:
        memory, other = (backend.memory(backend.create_project(slug).slug) for slug in ("atlas", "other"))
        save(memory, {"plan": "Text.\n"}, message=SECRET)
        with closing(sqlite3.connect(store, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM projects").fetchall()
            (sentence,) = memory.delete().unreached
            assert "another program is reading it" in sentence
            reader.execute("COMMIT")
            assert SECRET.encode() in on_disk(tmp_path)
            assert other.redact("nowhere").unreached == ()
            assert SECRET.encode() not in on_disk(tmp_path)


def test_the_copy_from_before_an_upgrade_goes_with_a_project_that_it_holds(tmp_path):
    (tmp_path / "memory.db").write_bytes(zstandard.decompress((RELEASED / "1.db.zst").read_bytes()))
    with closing(open_engine(tmp_path / "memory.db", TESTER)) as backend:
        backend.memory(backend.create_project("newer").slug).delete()
        assert [file.name for file in tmp_path.glob("*format*")] == ["memory.db.format-1"]
        backend.memory("atlas").delete()
        assert b"Plans are resolved" not in on_disk(tmp_path)


def test_redact_leaves_that_copy_alone_for_the_sake_of_other_projects(leaked, tmp_path):
    backend, _memory, other = leaked
    keep_copy(tmp_path / "memory.db", 2)
    newer = backend.memory(backend.create_project("newer").slug)
    save(newer, {"plan": SECRET})
    assert newer.redact(SECRET).removes == other.redact(SECRET).removes == other.redact("CREATE TABLE").removes == ()
    assert (tmp_path / "memory.db.format-2").exists()


def test_progress_rises_steadily_until_only_the_erasing_is_left(leaked):
    told = []
    with reported_to(lambda done, total: told.append((done, total))):
        leaked[1].redact(SECRET)
    assert told == [(done, len(told) + 1) for done in range(1, len(told) + 1)] != []


@pytest.mark.parametrize(
    ("step", "is_done"),
    [("whole_projects.hand_over_settings", False), ("type(engine.database).erase_freed_space", True)],
)
def test_a_kill_leaves_a_sound_store_and_running_it_again_finishes(store, tmp_path, step, is_done):
    with closing(open_engine(store, TESTER)) as backend:
        memory = backend.memory(backend.create_project("atlas").slug)
        save(memory, {"plan": f"pin: {SECRET}\n"}, message=SECRET)
        script = f"""if True:
            import os, sys
            from innernet_tui.engine import open_engine
            from innernet_tui.engine.store import whole_projects
            from innernet_tui.model.actors import Actor
            engine = open_engine(sys.argv[1], Actor("owner", "cli"))
            {step} = lambda *_: os._exit(9)
            engine.memory("atlas").redact({SECRET!r})"""
        assert subprocess.run([sys.executable, "-c", script, store]).returncode == 9
        assert (memory.verify().ok, SECRET not in texts(memory)["plan"]) == (True, is_done)
        memory.redact(SECRET)
        assert SECRET.encode() not in on_disk(tmp_path)


def test_damage_is_not_given_new_hashes(leaked):
    backend, memory, _other = leaked
    with backend.database.transaction("write") as sql:
        sql.run("UPDATE commits SET author = 'forged' WHERE serial = 4")
    with pytest.raises(StoreError, match="nothing was redacted"):
        memory.redact(SECRET)
