"""`agent setup` and `agent brief`."""

import json
import os
import shlex
import socket
import subprocess
import tomllib

import pytest

from tests.cli.harness import COMMAND, ok

THEIRS = {
    ".mcp.json": b'{"mcpServers": {"other": {"command": "x", "args": ["a", "b"]}}}',
    ".claude/settings.json": (
        b'\xef\xbb\xbf{\r\n\t"permissions": {"allow": ["Bash(ls)"]},\r\n\t"hooks": {\r\n'
        b'\t\t"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]\r\n\t}\r\n}\r\n'
    ),
    ".codex/config.toml": b'# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "x"',
    ".codex/hooks.json": b'{\n    "hooks": {\n        "Stop": []\n    }\n}\n',
    ".cursor/mcp.json": b'{\n  // for the team, "all" of it\n  "mcpServers": {"other": {"url": "http://x//y"}}\n}\n',
    ".cursor/hooks.json": b'{"version": 1, "hooks": {"stop": [{"command": "date"}]}}\n',
}


def write(repo, files):
    for name, data in files.items():
        (repo.path / name).parent.mkdir(exist_ok=True)
        (repo.path / name).write_bytes(data)


def hook(command, event, folder=None, **environment):
    """What a client gets from its hook."""
    done = subprocess.run(
        command, input=json.dumps(event).encode(), cwd=folder, env=os.environ | environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["new", "theirs"])
def test_setup_adds_once_and_undo_gives_the_same_bytes_back(plain, theirs):
    assert "agent setup" in plain.run("init").out
    write(plain, theirs)
    before = plain.files()
    for client in ("claude", "codex", "cursor"):
        assert len(plain.json("agent", "setup", client)["files"]) == 2
        assert plain.json("agent", "setup", client)["files"] == []
        plain.json("agent", "setup", client, "--project", "atlas")
    assert tomllib.loads((plain.path / ".codex/config.toml").read_text())["mcp_servers"]["innernet"]["required"]
    assert json.loads((plain.path / ".mcp.json").read_bytes())["mcpServers"]["innernet"]["args"].count("atlas") == 1
    assert [check["name"] for check in plain.json("doctor")["checks"]][-3:] == ["claude", "codex", "cursor"]
    for client in ("claude", "codex", "cursor"):
        plain.json("agent", "setup", client, "--undo")
    # A last line with no line end may gain one.
    assert {name: data.rstrip(b"\n") for name, data in plain.files().items()} == {
        name: data.rstrip(b"\n") for name, data in before.items()
    }


def test_setup_suggests_protection_only_where_there_is_none(plain):
    plain.json("init")
    assert "`innernet-tui protect`" in plain.run("agent", "setup", "claude").out
    plain.json("protect")
    assert "Trunk is protected" in plain.run("agent", "setup", "codex").out


def test_a_server_of_the_users_own_stays_and_doctor_misses_one_that_is_gone(plain):
    plain.json("init")
    own = {".mcp.json": b'{"mcpServers": {"innernet": {"type": "http", "url": "https://memory.example.com"}}}'}
    write(plain, own)
    assert plain.json("agent", "setup", "claude")["kept_server"]
    (plain.path / ".mcp.json").unlink()
    assert "has no server" in plain.run("doctor").out
    write(plain, own)
    plain.json("agent", "setup", "claude", "--undo")
    assert plain.files()[".mcp.json"] == own[".mcp.json"]


@pytest.mark.parametrize("damaged", [b"{", b"[]", b'{"mcpServers": 3}'])
def test_a_file_that_cannot_take_the_server_stops_the_whole_setup(plain, damaged):
    plain.json("init")
    write(plain, {".mcp.json": damaged})
    before, refused = plain.files(), plain.run("agent", "setup", "claude")
    assert refused.status == 2 and ".mcp.json" in refused.err and plain.files() == before


def test_the_hooks_brief_each_client_once_and_within_its_limit(plain, tmp_path):
    plain.json("init")
    ok("handoff", "write", "Next, the importer. " + "続き。" * 9000)
    ok("save", "pricing", "-m", "Raise the price", stdin="$15\n")
    ok("branch", "new", "annual-plan")
    for client in ("claude", "cursor"):
        plain.json("agent", "setup", client)
    claude = json.loads(plain.files()[".claude/settings.json"])["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    cursor = json.loads(plain.files()[".cursor/hooks.json"])["hooks"]["sessionStart"][0]["command"]

    told = hook(shlex.split(claude), {"cwd": str(plain.path)}, tmp_path, INNERNET_DB="")
    assert all(text in told for text in ("Next, the importer", "Raise the price", "annual-plan", '"handoff:1"'))
    assert len(told.encode()) < 10_000
    event = {"hook_event_name": "sessionStart", "workspace_roots": [str(plain.path)]}
    assert json.loads(hook(shlex.split(cursor), event, INNERNET_DB="")) == {"additional_context": told.rstrip("\n")}
    assert json.loads(hook(shlex.split(claude), event)) == {}


def test_a_brief_exits_0_whatever_is_wrong(plain):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        told = hook([*COMMAND, "agent", "brief", "--remote", address], "?", INNERNET_API_KEY="innernet_" + "a" * 40)
    assert "did not answer in time" in told
    for options in ([], ["--db", ""], ["--what"]):
        assert "no briefing" in ok("agent", "brief", *options)
