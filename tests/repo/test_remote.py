"""The link to a memory on a server."""

import json

import pytest

from innernet_tui.connect.keys import save_key
from tests.repo.world import Repo, page, subjects
from tests.systems import move_home


@pytest.fixture
def server(sqlite_server):
    sqlite_server.reset()
    return sqlite_server


@pytest.fixture
def served(plain, server):
    save_key(server.url, server.key("owner"))
    plain.json("init", "--remote", server.url)
    plain.commit("Link")
    plain.settle()
    return plain


def test_offline_commits_wait_and_go_later_in_order(served, server, tmp_path):
    server.stop()
    try:
        for message in ("fact: pricing: per seat", "fact: pricing: usage-based"):
            served.commit(message)
        served.settle()
        assert "not sent, 2 waiting" in (served.path / ".innernet/last-sync.log").read_text()
        failed = [
            check["name"] for check in json.loads(served.run("doctor", "--json").out)["checks"] if not check["ok"]
        ]
        assert failed == ["queue", "server"]
        assert served.run("capture", "deployed v1").status == served.run("sync").status == 2
    finally:
        server.start()
    served.commit("Back online")
    assert subjects(served)[2:] == ["fact: pricing: per seat", "fact: pricing: usage-based", "Back online"]
    assert "pricing: was per seat → now usage-based" in page(served, "facts")
    assert served.json("doctor")["ok"]
    assert not (tmp_path / "memory.db").exists()


def test_a_teammate_needs_room_access_and_then_joins(served, server, tmp_path, monkeypatch):
    other, owner = served.clone("teammate"), server.backend("owner")
    move_home(monkeypatch, tmp_path / "their config")
    assert "room access" in other.run("init").err
    monkeypatch.setenv("INNERNET_API_KEY", server.key("teammate"))
    assert "no key for it" in other.run("init").err  # the repo's word alone earns a server no key
    assert "room access" in other.run("init", "--remote", server.url).err
    assert "second one" in other.run("init", "--db", str(tmp_path / "local.db")).err
    assert server.engine.projects().total == 1
    owner.memory("atlas").room.add("teammate", role="editor")
    assert other.json("init", "--remote", server.url)["files"] == []
    other.commit("From a teammate")
    other.settle()
    assert owner.memory("atlas").captures.list().captures[0].author == "teammate"


def test_capture_works_in_ci_from_the_environment(served, server, tmp_path, monkeypatch):
    served.clone("ci")
    move_home(monkeypatch, tmp_path / "no config")
    monkeypatch.setenv("INNERNET_URL", server.url)
    monkeypatch.setenv("INNERNET_API_KEY", server.key("owner"))
    assert Repo(tmp_path).run("capture", "deployed v2.4", "-s", "ci", "-t", "deploy", "-p", "ci").status == 0
    assert "- deployed: v2.4" in page(served, "releases")
    monkeypatch.setenv("INNERNET_API_KEY", "innernet_wrong")
    assert Repo(tmp_path / "ci").run("capture", "deployed v2.5").status == 2


def test_a_changed_connection_file_redirects_no_hook(served, server):
    served.commit("Point elsewhere", ".innernet/connection.json", '{"slug": "other"}')
    served.settle()
    assert server.backend("owner").memory("atlas").captures.repo().subject == "Point elsewhere"
    assert "now names 'other'" in served.run("doctor").out


def test_once_the_repo_names_a_server_nothing_more_lands_in_the_local_store(repo, server, tmp_path, monkeypatch):
    repo.json("backup", str(tmp_path / "backup"))
    server.backend("owner").restore([(tmp_path / "backup").read_bytes()])
    repo.commit("Move", ".innernet/connection.json", json.dumps({"slug": "atlas", "server": server.url}))
    repo.settle()
    assert repo.json("captures", "--db", str(tmp_path / "memory.db"))["total"] == 2
    monkeypatch.setenv("INNERNET_API_KEY", server.key("owner"))
    assert repo.json("init", "--remote", server.url)["captured"] == 1


def test_a_branch_from_before_the_link_still_means_the_server(served, server, tmp_path):
    other = served.clone("teammate")
    other.json("init")
    other.git("checkout", "-q", "-b", "old", "HEAD~")
    other.json("capture", "pricing: flat")
    assert "- pricing: flat" in server.backend("owner").memory("atlas").pages.read("facts").content
    assert not other.json("init")["created"]
    assert not (tmp_path / "memory.db").exists()
