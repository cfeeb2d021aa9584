"""`mergetool` under real git, in a real terminal."""

import codecs
import os
import shlex
import subprocess
import sys

import pytest

from tests.cli.harness import run
from tests.ui.review.story import plan

in_a_terminal = pytest.mark.skipif(sys.platform != "linux", reason="the probe starts programs with Linux's setsid")
TOOL = shlex.join([sys.executable, "-m", "innernet_tui", "mergetool"]) + ' "$BASE" "$LOCAL" "$REMOTE" "$MERGED"'
FORMS = {
    "plain": lambda text: text.encode(),
    "crlf-bom": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: (text + "\nCafé\n").encode("latin-1"),
}


def git(*arguments, check=True):
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=check).stdout


@pytest.fixture
def conflicted(tmp_path, monkeypatch):
    """`conflicted(encode)` leaves a merge stopped on a file, and gives its path."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "the plan.md"

    def commit(data):
        path.write_bytes(data)
        git("add", ".")
        git("commit", "-m", "Edit")

    def make(encode):
        git("init", "-b", "main")
        settings = {"user.name": "tester", "user.email": "tester@example.org", "merge.tool": "innernet"}
        settings |= {"mergetool.innernet.cmd": TOOL, "mergetool.innernet.trustExitCode": "true"}
        for name, value in settings.items():
            git("config", name, value)
        commit(encode(plan()))
        git("switch", "-c", "cheaper")
        commit(encode(plan("$9", "product")))
        git("switch", "main")
        commit(encode(plan("$15", "finance")))
        git("merge", "cheaper", check=False)
        return path

    return make


def mergetool():
    from benchmarks.probe import Probe

    return Probe(
        ["sh", "-c", 'git mergetool --no-prompt; echo "git said $?"; read _'], None, dict(os.environ), (120, 48)
    )


@in_a_terminal
@pytest.mark.parametrize("form", FORMS)
def test_the_result_keeps_the_files_line_ends_and_encoding(conflicted, form):
    path = conflicted(FORMS[form])
    with mergetool() as probe:
        probe.wait_for("2 choices to make")
        probe.press_until("b\rt\r", "git said 0")
    assert path.read_bytes() == FORMS[form](plan("$9", "finance"))
    assert not git("ls-files", "--unmerged")


@in_a_terminal
def test_leaving_touches_nothing_and_the_choices_come_back(conflicted):
    path = conflicted(FORMS["plain"])
    before = path.read_bytes()
    with mergetool() as probe:
        probe.wait_for("2 choices to make")
        probe.wait_for("t HEAD  b cheaper  e edit")
        probe.wait_for("esc quit")
        probe.press_until("B", "took cheaper")
        probe.press_until("q", "git said 1")
    assert path.read_bytes() == before
    assert git("ls-files", "--unmerged")
    with mergetool() as probe:
        probe.wait_for("ready to accept")


@in_a_terminal
@pytest.mark.parametrize("tail", [b"\nCaf\xe9\n", b"\nFrom Windows.\r\n"], ids=["latin-1", "mixed-ends"])
def test_an_outside_editor_leaves_the_files_own_bytes_alone(conflicted, editor, tail):
    path = conflicted(lambda text: text.encode() + tail)
    editor("path.write_bytes(path.read_bytes() + b'Added.\\n')")
    with mergetool() as probe:
        probe.wait_for("2 choices to make")
        probe.press_until("BE", "Added.")
        probe.press_until("\r", "git said 0")
    assert path.read_bytes() == plan("$9", "product").encode() + tail + b"Added.\n"


@in_a_terminal
def test_two_encodings_are_never_mixed(conflicted):
    path = conflicted(FORMS["latin-1"])
    before = path.read_bytes()
    with mergetool() as probe:
        probe.wait_for("2 choices to make")
        probe.press_until("Beé\x13\r", "is not UTF-8")
    assert path.read_bytes() == before


@in_a_terminal
def test_another_programs_edit_is_overwritten_only_after_a_warning(conflicted):
    path = conflicted(FORMS["plain"])
    with mergetool() as probe:
        probe.wait_for("2 choices to make")
        path.write_text("By hand.\n")
        probe.press_until("B\r", "changed by another program")
        assert path.read_text() == "By hand.\n"
        probe.press_until("\r", "git said 0")
    assert path.read_text() == plan("$9", "product")


def test_a_binary_file_and_a_missing_terminal_are_refused(tmp_path):
    files = [tmp_path / name for name in ("base", "local", "remote", "merged")]
    for path in files:
        path.write_text(path.name)
    assert "needs a terminal" in run("mergetool", *map(str, files))[2]
    files[2].write_bytes(b"\0\1")
    status, _, message = run("mergetool", *map(str, files))
    assert (status, "binary" in message, files[3].read_text()) == (2, True, "merged")
