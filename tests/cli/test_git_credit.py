"""git's hashes and messages in `log` and `blame`, and a merge that makes its git commit."""

import shutil
from contextlib import closing

import pytest

from innernet_tui.engine import open_engine
from tests.cli.harness import data, ok, run
from tests.conftest import TESTER
from tests.folders.conftest import PRICING
from tests.folders.team import Team


@pytest.fixture
def robin(db, tmp_path, monkeypatch):
    """Commands run in Robin's clone, which is linked and commits to `memory`."""
    with closing(open_engine(db, TESTER)) as backend:
        clone = Team(backend, tmp_path, {"pricing": PRICING}).robin
    monkeypatch.chdir(clone.folder)
    ok("sync", ".", "--project", "notes", "--commit-to", "memory")
    return clone


def propose(name):
    ok("branch", "new", name)
    ok("save", name, "--branch", name, stdin="An idea.\n")


def test_log_and_blame_give_gits_hash_and_message(robin):
    first = robin.git("rev-parse", "--short=8", "HEAD")
    ok("import", "--git", ".")
    robin.edit("pricing", "nine", "noon")
    ok("sync")
    sha = robin.push("12 hours, after INC-412")[:8]
    ok("sync")
    log, blame = ok("log").splitlines(), ok("blame", "pricing").splitlines()
    assert log[1].strip() == f"git {sha}  12 hours, after INC-412"
    assert log[-1].endswith(f"Start  (git {first})")
    assert [line[:12] for line in blame[:3]] == [f"git {first}", f"git {first}", f"git {sha}"]
    assert blame[-2:] == [f"git {sha}  12 hours, after INC-412", f"git {first}  Start"]
    assert ok("show", "pricing", "--at", first, "--branch", "trunk") == PRICING


def test_a_merge_inside_the_folder_makes_its_commit(robin, monkeypatch, tmp_path):
    propose("one")
    assert "git push origin memory" in ok("branch", "merge", "one")
    assert robin.git("show", "memory:one.md") == "An idea."
    propose("two")
    assert data("branch", "merge", "two")["git"]["made"] == 1
    assert robin.is_clean

    monkeypatch.chdir(tmp_path)
    propose("three")
    assert "git" not in data("branch", "merge", "three")


def test_the_merge_stands_if_git_fails(robin):
    propose("one")
    shutil.move(robin.root / ".git", robin.root.parent / "moved")
    ran = run("branch", "merge", "one")
    assert (ran.status, "Nothing was committed" in ran.err) == (0, True)
    assert ok("show", "one") == "An idea.\n"
