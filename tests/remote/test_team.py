"""From the command line: a local memory goes to a server, a teammate joins, and it comes back."""

import subprocess

import pytest

from tests.cli.harness import data, ok, refusal, run
from tests.systems import posix


def test_a_memory_moves_to_a_server_and_back(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    local, remote = ("--db", "local.db"), ("--remote", server.url)
    ok("create", "atlas", *local)
    ok("save", "pricing", *local, stdin="# Pricing\n")
    ok("handoff", "write", "Half done.", *local)
    ok("backup", "up.backup", *local)

    lead, writer = (ok("key", "new", user, "--db", server.db).strip() for user in ("lead", "Writer"))
    ok("login", server.url, stdin=lead)
    ok("restore", "up.backup", *remote)
    assert data("log", *remote) == data("log", *local)
    assert "already a project" in refusal("restore", "up.backup", *remote)

    ok("login", server.url, stdin=writer)
    assert "in no room" in refusal("show", "pricing", *remote)
    assert "room access as 'Writer'" in refusal("show", "pricing", "--project", "atlas", *remote)
    ok("login", server.url, stdin=lead)
    ok("room", "add", "writer", *remote)
    ok("login", server.url, stdin=writer)
    ok("save", "pricing", *remote, stdin="# Pricing\n\nBy use.\n")
    newest = data("log", *remote)["commits"][0]
    assert (newest["author"], newest["trigger"]) == ("Writer", "cli")

    ok("backup", "down.backup", *remote)
    ok("restore", "down.backup", "--db", "back.db")
    for command in (["log"], ["show", "pricing"], ["handoff", "read"], ["verify"]):
        assert data(*command, "--db", "back.db") == data(*command, *remote)


def test_a_local_project_is_served_once_it_has_an_owner(server, monkeypatch):
    store = ("--db", server.db)
    monkeypatch.setenv("INNERNET_AUTHOR", "lead")
    ok("create", "atlas", *store)
    assert server.backend("lead").projects().total == 0
    assert data("room", "add", "lead", *store) == {"user": "lead", "role": "owner"}
    assert data("room", "add", "reader", "--role", "Viewer", *store)["role"] == "viewer"
    assert server.backend("lead").projects().total == 1
    assert ok("room", "list", *store).split() == ["lead", "owner", "reader", "viewer"]
    ok("room", "remove", "reader", *store)
    assert server.backend("reader").projects().total == 0


@pytest.mark.parametrize("role", [(), ("--role", "viewer")])
def test_the_first_room_add_keeps_its_maker_in(server, monkeypatch, role):
    monkeypatch.setenv("INNERNET_AUTHOR", "lead")
    ok("create", "atlas", "--db", server.db)
    assert "its owner lead" in run("room", "add", "writer", *role, "--db", server.db).err
    server.backend("lead").memory("atlas").room.remove("writer")
    lines = ok("room", "log", "--db", server.db).splitlines()
    assert [lines[0].split()[2:], lines[2].split()[2:]] == [
        ["writer", "removed", "by", "lead"],
        ["lead", "owner", "by", "lead"],
    ]


def test_a_key_can_expire(server, monkeypatch):
    store = ("--db", server.db)
    monkeypatch.setenv("INNERNET_API_KEY", data("key", "new", "ci", "--expires", "1", *store)["key"])
    ok("projects", "--remote", server.url)
    assert "live until" in ok("key", "list", *store)
    with server.engine.database.transaction("write") as sql:
        sql.run("UPDATE access_keys SET expires_at = expires_at - 86400000")
    assert "This key expired" in refusal("projects", "--remote", server.url)
    assert "expired" in ok("key", "list", *store)
    assert "--expires" in refusal("key", "new", "ci", "--expires", "0", *store)


@posix
def test_a_key_is_shown_once_stored_hashed_and_can_be_revoked(server, monkeypatch):
    store = ("--db", server.db)
    secret = ok("key", "new", "ci", *store).removesuffix("\n")
    assert secret.startswith("innernet_")
    monkeypatch.setenv("INNERNET_API_KEY", secret)
    monkeypatch.setenv("INNERNET_URL", server.url)
    ok("projects")
    random_part = secret.removeprefix("innernet_")
    assert random_part[:8] not in ok("key", "list", *store)
    # By another process: closing a file drops every lock that this one has on it, SQLite's included.
    stored = subprocess.check_output(["cat", *server.db.parent.glob("*.*")])
    assert random_part.encode() not in stored
    assert bytes.fromhex(random_part) not in stored
    (listed,) = data("key", "list", *store)["keys"]
    revoked = data("key", "revoke", listed["id"], *store)
    assert "revoked" in refusal("projects")
    assert data("key", "revoke", secret, *store) == revoked
    assert "key list" in refusal("key", "revoke", "0000", *store)
    assert secret not in refusal("key", "new", secret, *store)
