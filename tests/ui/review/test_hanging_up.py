"""A real terminal that goes away in the middle of typing."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from innernet_tui.ui.editing.project_drafts import ProjectDrafts, unsaved
from tests.ui.driver import PATIENCE
from tests.ui.review.story import contested

Probe = pytest.importorskip("benchmarks.probe").Probe
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the probe starts programs with Linux's setsid")
WORDS = "The very last words."
EDITORS = {"page": ("3e", "ctrl+s save"), "handoff": ("H", "ctrl+s save"), "region": ("j\re", "esc done")}


@pytest.fixture
def command(sqlite):
    contested(sqlite.memory(sqlite.create_project("atlas").slug))
    return [sys.executable, "-m", "innernet_tui", "--db", sqlite.location]


@pytest.fixture
def sqlite(tmp_path):
    with closing(open_engine(tmp_path / "memory.db", Actor("tester", "cli"))) as backend:
        yield backend


def kept():
    return "".join(one.text for one in unsaved(ProjectDrafts("", "")))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("editor", EDITORS)
@pytest.mark.parametrize("stop", ["SIGHUP", "SIGTERM"])
def test_keys_that_were_sent_before_the_signal_are_kept(command, editor, stop):
    with Probe(command, size=(100, 30)) as probe:
        probe.wait_for("idea")
        probe.press_until(*EDITORS[editor])
        probe.send(WORDS)
        probe._process.send_signal(signal.Signals[stop])
        probe.settle(quiet=PATIENCE)
        assert probe._process.wait(PATIENCE) == 0
    assert WORDS in kept()


@pytest.mark.parametrize("editor", EDITORS)
def test_closing_the_terminal_keeps_what_it_showed_and_ends_the_app(command, editor):
    with Probe(command, size=(100, 30)) as probe, open(os.devnull) as nothing:  # noqa: PTH123
        probe.wait_for("idea")
        probe.press_until(*EDITORS[editor])
        probe.press_until(WORDS, WORDS)
        os.dup2(nothing.fileno(), probe._fd)
        assert probe._process.wait(PATIENCE) == 0
    assert WORDS in kept()


def test_closing_the_terminal_keeps_what_an_outside_editor_saved(command):
    editor = shlex.join(["sh", "-c", f'echo {WORDS} > "$0"; echo Editing outside; sleep 60'])
    with Probe(command, env=os.environ | {"EDITOR": editor}, size=(100, 30)) as probe:
        probe.wait_for("idea")
        probe.press_until("j\rE", "Editing outside")
        os.killpg(probe._process.pid, signal.SIGHUP)
        probe.settle(quiet=PATIENCE)
        assert probe._process.wait(PATIENCE) == 0
    assert WORDS in kept()


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_killing_a_tmux_pane(command):
    def tmux(*words):
        return subprocess.run(["tmux", "-L", f"test-{os.getpid()}", *words], capture_output=True, text=True).stdout

    def shows(text):
        until(lambda: text in tmux("capture-pane", "-p"))

    tmux("new-session", "-d", "-x", "100", "-y", "30", f"exec {shlex.join(command)}")
    try:
        shows("idea")
        tmux("send-keys", "H")
        shows("ctrl+s save")
        tmux("send-keys", "-l", WORDS)
        shows(WORDS[:3])
    finally:
        tmux("kill-pane")
    until(lambda: WORDS in kept())
