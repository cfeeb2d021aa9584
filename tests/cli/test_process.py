"""What only a real process shows: terminals, pipes, signals, locales and imports."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.harness import COMMAND, data, ok, on_terminal, refusal, run
from tests.systems import posix

HOSTILE = "a\x1b]0;title\x07\x9b2J\u202eb"


def test_users_control_characters_never_reach_a_terminal(atlas):
    commit = data("save", "page", "-m", HOSTILE, stdin=f"# {HOSTILE}\n")["commit"]
    ok("handoff", "write", HOSTILE)
    for command in (
        ["show", "page"],
        ["log"],
        ["diff", commit],
        ["blame", "page"],
        ["handoff", "read"],
        ["search", "title"],
    ):
        shown = on_terminal(*command)
        assert "␛]0;" in shown
        assert "\x1b[" in shown, "it is coloured"
        assert not re.search("[\x1b\x07\x9b\u202e]", re.sub(r"\x1b\[[\d;]+m", "", shown))
    assert on_terminal("show", "page", "--json").isascii()


def test_no_color(atlas):
    assert "\x1b" not in on_terminal("log", NO_COLOR="1")


def test_a_locale_that_is_not_utf8(atlas):
    ok("save", "page", stdin="价格 é\n")
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "koi8-r"}
    piped = subprocess.run([*COMMAND, "show", "page", "--json"], env=os.environ | narrow, capture_output=True)
    assert json.loads(piped.stdout)["content"] == "价格 é\n"
    assert on_terminal("show", "page", **narrow) == "?? ?\r\n"


@pytest.mark.parametrize("command", [["show", "pricing"], ["log"], ["log", "--json"], ["--help"]])
def test_a_closed_pipe_ends_quietly(atlas, command):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*COMMAND, *command], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_message(atlas):
    with Path("/dev/full").open("wb") as full:
        ran = subprocess.run([*COMMAND, "show", "pricing"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr.count("\n"), "No space" in ran.stderr) == (2, 1, True)


@posix
def test_ctrl_c_saves_nothing(atlas):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "save", "half"], preexec_fn=interruptible, **pipes) as process:
        process.stdin.write(b"x" * 2**20)  # more than a pipe holds, so the command is reading once this returns
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert (process.returncode, errors.strip()) == (130, b"")
    refusal("show", "half")


@posix
def test_endless_input_is_refused(atlas):
    assert "over the limit" in refusal("save", "zero", "/dev/zero")


@pytest.mark.parametrize("command", [["show", "pricing"], ["save", "new"], ["log"]])
def test_everyday_commands_load_nothing_heavy(atlas, command):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ran = subprocess.run(
        [*COMMAND, *command], env=environment, input="text", capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"rich", "textual", "pydantic", "httpx", "rapidfuzz", "markdown_it"}


def test_errors_have_one_shape_under_json(atlas):
    for command, code in [(["show", "gone"], "not_found"), (["show"], "invalid"), (["log", "-n", "0"], "invalid")]:
        ran = run(*command, "--json")
        error = json.loads(ran.out)["error"]
        assert (ran.status, error["code"], ran.err) == (2, code, f"error: {error['message']}\n")


def test_options_before_the_command_are_never_ignored(atlas):
    assert "Options go after the command" in refusal("--db", "other.db", "show", "pricing")


def test_the_app_needs_a_terminal_and_names_that_exist(atlas):
    assert "needs a terminal" in refusal()
    assert "needs a terminal" in refusal("demo")
    assert "No branch 'gone'" in on_terminal("--branch", "gone")


@pytest.mark.parametrize("command", [["projects"], ["key", "new", "someone"]])
def test_an_unset_variable_does_not_come_to_mean_the_default_store(db, command):
    assert "it is empty" in refusal(*command, "--db", "")


def test_a_file_that_is_not_a_store_is_left_alone(db, tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\n" * 100)
    assert "notes.md" in refusal("create", "atlas", "--db", "notes.md")
    assert (tmp_path / "notes.md").read_text() == "# Notes\n" * 100


def test_version():
    assert re.fullmatch(r"innernet-tui \d+\.\d+\S*\n", ok("--version"))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("bl", "blame"),
        ("show pr", "pricing"),
        ("branch merge u", "usage"),
        ("log --project a", "atlas"),
        ("show --project gone p", None),
    ],
)
def test_completion(atlas, monkeypatch, typed, offered):
    ok("branch", "new", "usage")
    assert all("_INNERNET_TUI_COMPLETE" in ok("completion", shell) for shell in ("zsh", "powershell"))
    monkeypatch.setenv("_INNERNET_TUI_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"innernet-tui {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert ok().strip() == (f"plain,{offered}" if offered else "")
