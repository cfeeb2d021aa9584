"""The commands `redact` and `delete`: what they ask, and this machine's other files."""

import json
import os
import subprocess

import pytest

from innernet_tui.ui.kit.draft_files import DraftFile
from tests.cli.harness import COMMAND, data, ok, run

SECRET = "hunter-two"


@pytest.fixture(autouse=True)
def leaked(tmp_path, monkeypatch):
    monkeypatch.setenv("INNERNET_DB", str(tmp_path / "memory.db"))
    monkeypatch.chdir(tmp_path)
    ok("create", "atlas")
    ok("save", "plan", stdin=f"pin: {SECRET}\n")


def answering(answer, *arguments, stdin=""):
    """Run it with a terminal of its own, and a pipe for standard input."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())

    def take_terminal():
        os.setsid()
        os.close(os.open(os.ttyname(theirs), os.O_RDWR))

    ran = subprocess.run(
        [*COMMAND, *arguments], input=stdin.encode(), stdout=theirs, stderr=theirs, preexec_fn=take_terminal
    )
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return ran.returncode, shown


def test_redact_shows_what_it_found_and_asks_on_the_terminal():
    assert "--yes" in run("redact", stdin=SECRET).err
    status, shown = answering("n", "redact", stdin=SECRET)
    assert (status, "plan" in shown, SECRET in shown, ok("show", "plan")) == (2, True, False, f"pin: {SECRET}\n")
    status, shown = answering("y", "redact", stdin=f"{SECRET}\r\n")
    assert (status, "backups" in shown, ok("show", "plan")) == (0, True, "pin: [redacted]\n")


def test_redact_cleans_drafts_and_the_clone_s_queue(tmp_path):
    page, draft = data("show", "plan"), DraftFile("atlas", "plan")
    draft.save({"text": f"{page['content']}More.\n", "original": page["content"], "base": page["version"]})
    draft.lend(f"Typed {SECRET}")
    subprocess.run(["git", "init", "-q"], check=True)
    queued = tmp_path / ".git/innernet/outbox/000000001.json"
    queued.parent.mkdir(parents=True)
    queued.write_text(json.dumps([{"content": f"Set {SECRET}"}]))

    assert len(data("redact", "--yes", stdin=SECRET)["files"]) == 3
    kept = draft.load()
    assert (kept["text"], kept["base"]) == ("pin: [redacted]\nMore.\n", data("show", "plan")["version"])
    assert draft.rescued() == "Typed [redacted]"
    assert json.loads(queued.read_text()) == [{"content": "Set [redacted]"}]


def test_delete_asks_first():
    assert "--yes" in run("delete", "atlas").err
    assert "Did you mean 'atlas'" in run("delete", "atlaz", "--yes").err
    assert (answering("", "delete", "atlas")[0], data("projects")["total"]) == (2, 1)
    assert (answering("yes", "delete", "atlas")[0], data("projects")["total"]) == (0, 0)
