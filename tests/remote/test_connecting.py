"""Which server a command means, and which key it is sent."""

import json
import os
import stat
from pathlib import Path

import pytest

from innernet_tui.connect import RepoLink, Target, connect, find_link, server_for
from innernet_tui.errors import InvalidInput, Unauthorized
from innernet_tui.remote.address import server_url
from tests.cli.harness import data, ok, refusal


@pytest.fixture(autouse=True)
def repo(tmp_path, monkeypatch):
    (tmp_path / "repo" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repo")
    return tmp_path / "repo"


def link(repo, content=None, **fields):
    (repo / ".innernet").mkdir(exist_ok=True)
    (repo / ".innernet" / "connection.json").write_bytes(content or json.dumps(fields).encode())


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (" HTTPS://Memory.Example.com:443/ ", "https://memory.example.com"),
        ("https://example.com/team/api/v1/", "https://example.com/team"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://localhost:8750", "http://localhost:8750"),
        ("http://[::1]:8750/", "http://[::1]:8750"),
    ],
)
def test_a_server_has_one_spelling(given, meant):
    assert server_url(given) == server_url(meant) == meant


@pytest.mark.parametrize("host", ["example.com", "192.0.2.1:8750", "localhost.example.com", "127.0.0.1.example.com"])
def test_plain_http_beyond_loopback_is_refused(host):
    with pytest.raises(InvalidInput, match="never sent over plain HTTP"):
        server_url(f"http://{host}")


@pytest.mark.parametrize(
    "url",
    [
        *("", "localhost:8750", "ftp://example.com", "https://", "https://a b", "https://a.example:port"),
        *("https://a.example/$(id)", "https://a.example/../b", "https://me:secret@a.example", "https://a?key=secret"),
        "innernet_secret",
    ],
)
def test_what_is_no_servers_url_is_refused_without_quoting_a_secret(url):
    with pytest.raises(InvalidInput) as raised:
        server_url(url)
    assert "secret" not in str(raised.value)


def test_a_link_is_found_from_below_but_not_from_a_repo_inside(repo):
    link(repo, slug="atlas", server="https://memory.example", created_at="today")
    (repo / "src" / "vendor" / ".git").mkdir(parents=True)
    assert find_link(repo / "src") == RepoLink("atlas", "https://memory.example", repo)
    assert find_link(repo / "src" / "vendor") is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_link_is_read_as_editors_save_it(repo, encoding):
    link(repo, '{\r\n"Slug": "atlas", "server": ""}\r\n'.encode(encoding))
    assert find_link() == RepoLink("atlas", None, repo)


@pytest.mark.parametrize(
    "content", [b"<<<<<<< ours", b"[]", b'{"slug": 1}', b'{"slug": "a", "server": 5}', b"[" * 9999]
)
def test_a_broken_link_is_an_error_and_no_fall_back(repo, content):
    link(repo, content)
    assert "connection.json" in refusal("projects")


def test_options_come_before_the_environment_and_that_before_the_repo(repo, monkeypatch):
    link(repo, slug="atlas", server="https://repo.example")
    assert server_for(Target()).url == "https://repo.example"
    monkeypatch.setenv("INNERNET_URL", "https://environment.example")
    assert server_for(Target()).url == "https://environment.example"
    assert server_for(Target(remote="https://option.example")).url == "https://option.example"
    assert server_for(Target(db="memory.db")) is None
    assert "Give one" in refusal("projects", "--db", "memory.db", "--remote", "https://option.example")


def test_a_repo_that_names_a_server_never_falls_back_to_a_local_file(repo, proxy, tmp_path, monkeypatch):
    monkeypatch.setenv("INNERNET_DB", str(tmp_path / "local.db"))
    ok("create", "atlas")
    ok("create", "notes")
    link(repo, slug="atlas", server=proxy.url)
    message = refusal("save", "page", stdin="text")
    assert "room access" in message
    assert f"innernet-tui login {proxy.url}" in message
    assert data("pages", "--db", tmp_path / "local.db")["total"] == 0
    ok("save", "page", "--project", "notes", stdin="another project of the local store")


def test_the_environments_key_goes_only_to_a_server_that_the_user_named(repo, server, direct, proxy, monkeypatch):
    monkeypatch.setenv("INNERNET_API_KEY", server.key("tester"))
    link(repo, slug="atlas", server=proxy.url)
    assert "INNERNET_API_KEY is sent only" in refusal("show", "pricing")
    monkeypatch.setenv("INNERNET_URL", server.url)
    assert "$12" in ok("show", "pricing")
    with pytest.raises(Unauthorized):
        connect(Target(link=RepoLink("atlas", proxy.url, repo)), "cli")
    assert proxy.connections == 0
    connect(Target(link=RepoLink("atlas", server.url + "/", repo)), "cli").close()


def test_a_saved_key_is_for_that_server_alone(repo, server, direct, proxy):
    login = data("login", server.url, stdin=server.key("tester") + "\r\n")
    assert (login["user"], login["projects"]) == ("tester", 1)
    assert os.name == "nt" or stat.S_IMODE(Path(login["file"]).stat().st_mode) == 0o600
    link(repo, slug="atlas", server=server.url + "/")
    assert "$12" in ok("show", "pricing")
    for other in (proxy.url, server.url + "/other"):
        link(repo, slug="atlas", server=other)
        assert "no key" in refusal("show", "pricing")
        assert "no key" in refusal("show", "pricing", "--remote", other)
    assert proxy.connections == 0
    ok("logout", server.url)
    assert "no key" in refusal("projects", "--remote", server.url)


def test_login_saves_no_key_that_the_server_refuses(server):
    assert "does not know this key" in refusal("login", server.url, stdin="innernet_wrong")
    assert "not a key" in refusal("login", server.url, stdin="innernet_a\nHost: b")
    assert "No key was given" in refusal("login", server.url)
    assert "no key" in refusal("projects", "--remote", server.url)


def test_login_takes_the_environments_key(server, monkeypatch):
    monkeypatch.setenv("INNERNET_API_KEY", server.key("tester"))
    assert server.key("tester") not in ok("login", server.url)
    monkeypatch.delenv("INNERNET_API_KEY")
    assert data("projects", "--remote", server.url)["total"] == 0
