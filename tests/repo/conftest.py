import os
import shutil

import pytest

from tests.repo.world import Repo


@pytest.fixture(autouse=True)
def environment(private_home, tmp_path, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    # Which way the hooks go in would otherwise depend on this machine's git and hook managers.
    way = os.environ.get("TEST_HOOKS_WAY", "files")
    settings = f"[user]\nname = Developer\nemail = developer@example.com\n[innernet]\nhooks = {way}\n"
    (private_home / ".gitconfig").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(private_home / ".gitconfig"))  # also where a test moves home
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.setenv("INNERNET_DB", str(tmp_path / "memory.db"))


@pytest.fixture
def plain(tmp_path):
    """A repo with one commit, "Start", and no memory."""
    repo = Repo.new(tmp_path / "atlas")
    yield repo
    if (repo.state / "events").exists():
        repo.settle()


@pytest.fixture
def repo(plain):
    """Linked, with the link committed as "Link"."""
    plain.json("init")
    plain.commit("Link", None, None, GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'")
    plain.json("sync")
    return plain


@pytest.fixture
def upstream(repo):
    """What `repo` pulls from: a teammate's clone with no hooks."""
    other = repo.clone("upstream")
    repo.git("remote", "add", "origin", str(other.path))
    repo.git("fetch", "-q", "origin")
    repo.git("branch", "-q", "-u", "origin/main")
    return other
