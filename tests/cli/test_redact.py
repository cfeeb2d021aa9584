"""The commands `redact` and `delete`: what they ask, and this machine's other files."""

import json
import os
import subprocess

import pytest

from innernet_tui.engine.store.sqlite_files import keep_copy
from innernet_tui.ui.kit.draft_files import DraftFile
from tests.cli.harness import COMMAND, data, ok, run
from tests.text.test_secret_check import TOKEN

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
    page, draft = data("show", "plan"), DraftFile("memory.db", "atlas", "plan")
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


def test_another_projects_draft_keeps_its_text():
    draft = DraftFile("memory.db", "other", "plan")
    draft.save({"text": SECRET})
    draft.lend(SECRET)
    assert data("redact", "--yes", stdin=SECRET)["files"] == []
    assert (draft.load()["text"], draft.rescued()) == (SECRET, SECRET)


def test_several_lines_are_said_to_be_one_text():
    assert "2 lines were read as one text" in ok("redact", "--yes", stdin=f"{SECRET}\nwalnut-9082\n")
    assert "one text" not in ok("redact", "--yes", stdin=f"{SECRET}\n")


def save_a_copy_that_has_to_be_merged(monkeypatch):
    ok("save", "page", stdin="One is red.\n\nTwo is blue.\n")
    mine = ok("show", "page") + f"\nThe code is {SECRET}.\n"
    with monkeypatch.context() as other:
        other.setenv("INNERNET_AUTHOR", "other")
        ok("save", "page", stdin="One is pink.\n\nTwo is blue.\n")
    ok("save", "page", stdin=mine)
    return mine


def test_another_projects_saves_are_not_redacted(monkeypatch):
    ok("create", "other")
    monkeypatch.setenv("INNERNET_PROJECT", "other")
    mine = save_a_copy_that_has_to_be_merged(monkeypatch)
    ok("redact", "--yes", "--project", "atlas", stdin=SECRET)
    ok("save", "page", stdin=f"{mine}\nAgain: {SECRET}.\n")
    assert ok("show", "page").count(SECRET) == 2


def test_a_copy_that_was_saved_before_does_not_bring_the_text_back(monkeypatch):
    mine = save_a_copy_that_has_to_be_merged(monkeypatch)
    assert len(data("redact", "--yes", stdin=SECRET)["files"]) == 1
    ok("save", "page", stdin=mine.replace("blue", "green"))
    assert ok("show", "page") == "One is pink.\n\nTwo is green.\n\nThe code is [redacted].\n"


def test_a_linked_folder_is_named_and_does_not_sync_the_text_back(tmp_path):
    ok("save", "other", stdin=f"Also {SECRET}.\n")
    ok("sync", "notes")
    (tmp_path / "notes/plan.md").write_text(f"pin: {SECRET}\n\nAn edit.\n")
    assert "notes" in data("redact", "--yes", stdin=SECRET)["unreached"][0]
    ok("sync", "notes")
    assert ok("show", "plan") == (tmp_path / "notes/plan.md").read_text() == "pin: [redacted]\n\nAn edit.\n"
    assert (tmp_path / "notes/other.md").read_text() == "Also [redacted].\n"
    assert data("redact", "--dry-run", stdin=SECRET)["found"] == []


def test_an_import_names_the_file_with_a_token_and_takes_the_rest(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/fine.md").write_text("Fine.\n")
    (tmp_path / "in/leak.md").write_text(f"# Leak\n{TOKEN}\n")
    ran = run("import", "in", "--project", "atlas")
    assert (ran.status, "leak.md" in ran.out + ran.err, "ine 2" in ran.out + ran.err) == (1, True, True)
    assert [page["name"] for page in data("pages")["pages"]] == ["fine", "plan"]


def test_delete_asks_first():
    assert "--yes" in run("delete", "atlas").err
    assert "Did you mean 'atlas'" in run("delete", "atlaz", "--yes").err
    assert (answering("", "delete", "atlas")[0], data("projects")["total"]) == (2, 1)
    assert (answering("yes", "delete", "atlas")[0], data("projects")["total"]) == (0, 0)


def test_a_linked_folder_does_not_bring_a_deleted_project_back(tmp_path):
    ok("sync", "notes")
    ok("backup", "atlas.backup")
    ok("delete", "atlas", "--yes")
    assert "--unlink" in run("sync", "notes").err
    assert (data("projects")["total"], (tmp_path / "notes/plan.md").read_text()) == (0, f"pin: {SECRET}\n")
    ok("create", "atlas")
    assert "made anew" in run("sync", "notes").err

    ok("delete", "atlas", "--yes")
    ok("restore", "atlas.backup")
    ok("sync", "notes")
    ok("save", "plan", stdin="No pin.\n")
    ok("sync", "notes")
    assert (tmp_path / "notes/plan.md").read_text() == ok("show", "plan") == "No pin.\n"


def test_delete_names_the_copy_that_went_with_it(tmp_path):
    keep_copy(tmp_path / "memory.db", 2)
    ok("create", "newer")
    assert ok("delete", "newer", "--yes") == "Deleted project newer.\n"
    assert "memory.db.format-2, was removed" in ok("delete", "atlas", "--yes")
