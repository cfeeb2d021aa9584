"""`agent setup` and `agent brief`."""

import json
import os
import shlex
import socket
import subprocess
import tomllib

import pytest

import innernet_tui
from tests.agent.client import over_stdio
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


def test_setting_up_again_makes_claude_wait_for_a_server_from_an_earlier_release(plain):
    plain.json("init")
    plain.json("agent", "setup", "claude")
    file = plain.path / ".mcp.json"
    wanted, earlier = json.loads(file.read_text()), json.loads(file.read_text())
    assert earlier["mcpServers"]["innernet"].pop("alwaysLoad") is True
    file.write_text(json.dumps(earlier))
    plain.json("agent", "setup", "claude")
    assert json.loads(file.read_text()) == wanted


def test_setup_protects_trunk_unless_told_not_to(plain):
    plain.json("init")
    assert not plain.json("agent", "setup", "claude", "--no-protect")["protected"]
    assert "`innernet-tui protect --off`" in plain.run("agent", "setup", "claude").out
    assert plain.json("protect")["commit"] is None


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


async def test_a_session_starts_with_the_handoff_that_was_left_in_its_worktree(plain, tmp_path):
    plain.json("init")
    plain.git("worktree", "add", "-b", "glaze", str(tmp_path / "glaze"))
    async with over_stdio("--project", "atlas", cwd=tmp_path / "glaze") as agent:
        await agent("handoff_write", content="Glazing is half done.")
    plain.json("handoff", "write", "Firing is half done.")
    command = [*COMMAND, "agent", "brief", "--project", "atlas"]
    assert "left here, on the git branch glaze\n\n> Glazing" in hook(command, {"cwd": str(tmp_path / "glaze")})
    assert "left here, on the git branch main\n\nFiring" in hook(command, {"cwd": str(plain.path)})


def test_a_brief_exits_0_whatever_is_wrong(plain):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        told = hook([*COMMAND, "agent", "brief", "--remote", address], "?", INNERNET_API_KEY="innernet_" + "a" * 40)
    assert "did not answer in time" in told
    for options in ([], ["--db", ""], ["--what"]):
        assert "no briefing" in ok("agent", "brief", *options)


CONFIG = ".codex/config.toml"
DOCS = b'\n# The team\'s docs\n[mcp_servers.docs]\ncommand = "docs"  # keep\n'


@pytest.mark.parametrize(
    "theirs",
    [
        b'\xef\xbb\xbfmodel = "x"  # why\r\n\r\n[mcp_servers.a]\r\ncommand = "a"\r\n\r\n# about b\r\n[b]\r\n',
        b'mcp_servers.a.command = "a"\nmodel = "x"\n',
        b'mcp_servers = {a = {command = "a"}}  # inline\nmodel = "x"\n',
        b'[mcp_servers]\na = {command = "a"}\n# the end\n',
        b'notes = """\n# innernet:begin\n"""\n',
    ],
)
def test_codexs_config_in_any_form_takes_the_server_and_comes_back(plain, theirs):
    plain.json("init")
    write(plain, {CONFIG: theirs})
    plain.json("agent", "setup", "codex")
    plain.json("agent", "setup", "codex", "--project", "atlas")
    assert "atlas" in tomllib.loads(plain.files()[CONFIG].decode("utf-8-sig"))["mcp_servers"]["innernet"]["args"]
    plain.json("agent", "setup", "codex", "--undo")
    assert plain.files()[CONFIG] == theirs


@pytest.mark.parametrize("as_released", [False, True])
@pytest.mark.parametrize("set_up_again", [False, True])
def test_tables_and_comments_between_the_marks_stay(plain, as_released, set_up_again):
    plain.json("init")
    plain.json("agent", "setup", "codex")
    config = plain.files()[CONFIG].replace(b"# innernet:end", DOCS + b"# innernet:end")
    write(plain, {CONFIG: b"# innernet:begin\n" + config.partition(b"\n")[2] if as_released else config})
    if set_up_again:
        plain.json("agent", "setup", "codex", "--project", "atlas")
        assert b"# innernet:begin\n" not in plain.files()[CONFIG]
    plain.json("agent", "setup", "codex", "--undo")
    assert plain.files()[CONFIG].strip() == DOCS.strip()


def test_our_server_is_the_users_once_they_add_to_it(plain):
    plain.json("init")
    plain.json("agent", "setup", "codex")
    changed = plain.files()[CONFIG] + b'[mcp_servers.innernet.env]\nA = "1"\n'
    write(plain, {CONFIG: changed})
    for options in ([], ["--undo"]):
        assert plain.json("agent", "setup", "codex", *options)["kept_server"]
        assert plain.files()[CONFIG] == changed


@pytest.mark.parametrize(
    "theirs",
    [
        {"command": "innernet-tui agent brief --client claude && cat oncall.txt"},
        {"command": "cd app; innernet-tui agent brief --client claude"},
        {"command": "innernet-tui agent brief --client claude", "timeout": 5},
        {"command": "innernet-tui agent brief 'open"},
    ],
)
def test_a_persons_own_briefing_hook_stays_and_gets_no_twin(plain, theirs):
    plain.json("init")
    hooks = {"SessionStart": [{"matcher": "startup", "hooks": [{"type": "command", **theirs}]}]}
    write(plain, {".claude/settings.json": json.dumps({"hooks": hooks}).encode()})
    before = plain.files()
    assert plain.json("agent", "setup", "claude")["kept_hook"]
    assert json.loads(plain.files()[".claude/settings.json"])["hooks"] == hooks
    plain.json("agent", "setup", "claude", "--undo")
    assert plain.files() == before


def test_our_hook_keeps_the_matcher_that_it_was_given_and_leaves_no_bare_group(plain):
    plain.json("init")
    plain.json("agent", "setup", "claude")
    settings = json.loads(plain.files()[".claude/settings.json"]) | {"model": "x"}
    settings["hooks"]["SessionStart"][0]["matcher"] = "startup"
    write(plain, {".claude/settings.json": json.dumps(settings).encode()})
    plain.json("agent", "setup", "claude", "--project", "atlas")
    (group,) = json.loads(plain.files()[".claude/settings.json"])["hooks"]["SessionStart"]
    assert group["matcher"] == "startup" and "atlas" in group["hooks"][0]["command"]
    plain.json("agent", "setup", "claude", "--undo")
    assert json.loads(plain.files()[".claude/settings.json"]) == {"model": "x"}


def test_a_symlinked_file_stays_a_link_to_a_valid_file(plain):
    plain.json("init")
    write(plain, {"servers.json": b'{"mcpServers": {}}\n'})
    (plain.path / ".mcp.json").symlink_to("servers.json")
    for options in ([], ["--undo"]):
        plain.json("agent", "setup", "claude", *options)
    assert (plain.path / ".mcp.json").is_symlink()
    assert json.loads((plain.path / ".mcp.json").read_text()) == {"mcpServers": {}}


def test_global_settings_are_warned_of_and_never_require_the_server(plain, monkeypatch):
    plain.json("init")
    monkeypatch.setenv("CODEX_HOME", str(plain.path / ".codex"))
    assert "global settings" in plain.run("agent", "setup", "codex").err
    assert "required" not in tomllib.loads(plain.files()[CONFIG].decode())["mcp_servers"]["innernet"]


def test_a_program_in_a_cache_is_warned_of(plain, monkeypatch, tmp_path):
    python = tmp_path / "uv" / "archive-v0" / "x1" / "bin" / "python"
    monkeypatch.setattr("sys.executable", str(python))
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    assert "will not last" in plain.run("init").err
    assert "will not last" in plain.run("agent", "setup", "claude").err


def test_a_linked_folder_has_its_own_memory_and_init_keeps_the_repos(plain, monkeypatch, tmp_path):
    plain.json("init")
    monkeypatch.delenv("INNERNET_DB", raising=False)
    monkeypatch.chdir(plain.path)
    team = str(tmp_path / "team.db")
    for slug in ("notes", "other"):
        ok("create", slug, "--db", team)
    write(plain, {"notes/pager.md": b"# Pager\n"})
    ok("sync", str(plain.path / "notes"), "--db", team, "--project", "notes")
    assert "pager" not in ok("pages")
    monkeypatch.chdir(plain.path / "notes")
    assert ok("pages") == ok("pages", "--db", team) == "pager\n"
    assert ok("pages", "--project", "other") == ""
    with innernet_tui.open_memory() as memory:
        assert memory.slug == "notes"
    assert "atlas" in ok("init") and team not in ok("init")
    monkeypatch.setenv("INNERNET_DB", str(tmp_path / "third.db"))
    ok("create", "atlas")
    assert ok("pages") == ""
