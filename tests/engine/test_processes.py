"""Real processes on one store: at once, killed, and out of disk."""

import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from tests.contract.support import save, texts
from tests.engine import writer


def start(store, name, rounds):
    command = [sys.executable, writer.__file__, store, name, str(rounds)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def opened(store):
    return closing(open_engine(store, Actor("tester", "cli")))


def trunk_hashes(memory):
    return [commit.hash for commit in memory.history.log(limit=5000).commits]


def test_eight_writers_on_a_new_store_lose_nothing(store):
    processes = [start(store, f"w{number}", 12) for number in range(8)]
    outputs = [process.communicate() for process in processes]
    assert [errors for _, errors in outputs] == [""] * 8
    acknowledged = [commit for output, _ in outputs for commit in output.split()]
    with opened(store) as backend:
        memory = backend.memory("atlas")
        assert sorted(trunk_hashes(memory)[:-2]) == sorted(acknowledged)
        assert memory.branches.list().merged == 8 * 12
        assert memory.pages.read("counter").content == str(8 * 12)
        assert memory.verify().problems == ()


def test_a_killed_writer_leaves_each_operation_whole_or_absent(store):
    moments, acknowledged = random.Random(1), []
    for number in range(12):
        with start(store, f"w{number}", 10_000) as process:
            first = process.stdout.readline()
            time.sleep(moments.uniform(0, 0.03))
            process.kill()
            acknowledged += (first + process.stdout.read()).split()
    with opened(store) as backend:
        memory = backend.memory("atlas")
        assert len(acknowledged) >= 12
        assert set(acknowledged) <= set(trunk_hashes(memory))
        assert memory.verify().problems == ()
        pages = texts(memory)
        for number in range(12):
            merged = memory.branches.list(status="merged", contains=f"w{number}-").total
            written = {pages[f"w{number}/{page}"] for page in range(writer.PAGES_A_ROUND)}
            assert written == {f"round {merged - 1}\n" * 500}
        for branch in memory.branches.list().branches:
            assert branch.added + branch.modified in (0, writer.PAGES_A_ROUND)


def test_a_backup_taken_while_others_write_is_consistent(store):
    with start(store, "w", 10_000) as process, opened(store) as backend:
        try:
            process.stdout.readline()
            copies = [backend.restore(backend.memory("atlas").backup(), slug=f"copy{n}").slug for n in range(2)]
        finally:
            process.kill()
        for copy in map(backend.memory, copies):
            assert copy.verify().problems == ()
            assert backend.memory("atlas").history.commit(trunk_hashes(copy)[0])


def save_a_large_page(store, **options):
    command = [sys.executable, "-m", "innernet_tui", "save", "large", "--db", str(store)]
    noise = random.Random(1).randbytes(1 << 20).hex()
    return subprocess.run(command, input=noise, capture_output=True, text=True, check=False, **options)


@pytest.fixture
def small_disk(tmp_path):
    """Where to put a store, and how to run a process, so that 600 kB is all there is room for."""
    if sys.platform == "linux" and not subprocess.call(
        ["mount", "-t", "tmpfs", "-o", "size=600k", "tmpfs", tmp_path], stderr=subprocess.DEVNULL
    ):
        yield {}
        subprocess.check_call(["umount", "--lazy", tmp_path])
    else:
        resource = pytest.importorskip("resource")
        yield {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))}


def test_a_full_disk_gives_a_clear_error_and_an_intact_store(tmp_path: Path, small_disk):
    store = tmp_path / "memory.db"
    with opened(store) as backend:
        save(backend.memory(backend.create_project("atlas").slug), {"kept": "text"})
    done = save_a_large_page(store, **small_disk)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "disk may be full" in done.stderr
    with opened(store) as backend:
        assert texts(backend.memory("atlas")) == {"kept": "text"}
        assert backend.memory("atlas").verify().ok
