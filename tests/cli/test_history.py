import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from innernet_tui.cli import options
from tests.cli.conftest import PRICING
from tests.cli.harness import COMMAND, data, ok, refusal, run


def hashes(*args):
    return [commit["hash"] for commit in data("log", *args)["commits"]]


def test_the_log_is_paged_and_filtered(atlas_anywhere, monkeypatch):
    raised = data("save", "pricing", "-m", "Raise the price", stdin=PRICING.replace("12", "15"))["commit"]
    everything = hashes()
    first = data("log", "-n", "3")
    assert first["commits"][0].keys() >= {"hash", "parent", "message", "trigger", "author", "created_at"}
    assert hashes("--cursor", first["next"]) == everything[3:] == hashes("--trigger", "genesis")
    assert hashes("--grep", "RAISE") == [raised]
    assert hashes("--page", "pricing") == [raised, everything[2]]
    assert hashes("--author", "nobody at all") == []
    monkeypatch.setattr(options, "LIST_ROWS", 2)
    assert hashes("-n", "3") == everything[:3]


def test_time_travel(atlas_anywhere):
    before = hashes()[0]
    after = data("save", "pricing", stdin=PRICING.replace("12", "15"))["commit"]
    assert ok("show", "pricing", "--at", before[:8]) == PRICING
    assert "[-$12-]{+$15+}" in ok("diff", after)
    assert "[-$15-]{+$12+}" in ok("diff", "trunk", before, "--page", "pricing")
    assert [line[:8] == after[:8] for line in ok("blame", "pricing").splitlines()] == [False, False, True]


def test_a_change_to_the_final_line_end_is_shown(atlas):
    assert "≈ only spacing changed at line 3" in ok("diff", data("save", "pricing", stdin=PRICING.rstrip())["commit"])


def test_a_word_is_not_lost_in_a_very_long_line(atlas):
    words, added = "word " * 1000, "more " * 999 + "more"
    ok("save", "long", stdin=f"{words}\n{words}old {words}\n")
    shown = ok("diff", data("save", "long", stdin=f"{words}\n{words}new {words}\n\n{added}\n")["commit"])
    assert "word [-old-]{+new+} word" in shown
    assert shown.count("word") < 30
    assert added in shown


def test_undo_previews_then_reverses(atlas_anywhere):
    commit = data("remove", "pricing")["commit"]
    assert "+ We charge" in ok("undo", commit, "--preview")
    assert hashes()[0] == commit
    ok("undo", commit[:8])
    assert ok("show", "pricing") == PRICING


def test_an_undo_that_must_wait_exits_with_1(atlas_anywhere):
    commit = data("save", "pricing", stdin=PRICING.replace("12", "15"))["commit"]
    ok("save", "pricing", stdin=PRICING.replace("12", "20"))
    assert "would wait" in ok("undo", commit, "--preview")
    ran = run("undo", commit)
    assert (ran.status, f"undo-{commit[:4]}" in ran.out) == (1, True)


def test_backup_and_restore_keep_the_hashes(atlas_anywhere):
    ok("backup", "atlas.backup")
    assert "--force" in refusal("backup", "atlas.backup")
    assert all(word in refusal("restore", "atlas.backup") for word in ("atlas", "--project"))
    ok("restore", "atlas.backup", "--db", "other.db")
    ok("restore", "-", "--db", "third.db", "--project", "copy", stdin=run("backup", "-").data)
    assert hashes("--db", "other.db") == hashes("--db", "third.db", "--project", "copy") == hashes()
    assert "intact" in ok("verify", "--db", "other.db")


def test_a_failed_backup_keeps_the_last_one(atlas, tmp_path):
    ok("backup", "atlas.backup")
    kept = (tmp_path / "atlas.backup").read_bytes()
    refusal("backup", "atlas.backup", "--force", "--project", "gone")
    assert (tmp_path / "atlas.backup").read_bytes() == kept
    assert not list(tmp_path.glob(".*.part"))
    assert "the store itself" in refusal("backup", atlas, "--force")


def test_verify_fails_on_damage(atlas):
    with closing(sqlite3.connect(atlas)) as database, database:
        database.execute("UPDATE commits SET message = 'tampered'")
    ran = run("verify")
    assert (ran.status, ran.out[0], "is damaged" in ran.err) == (2, "!", True)
    assert data("verify", status=2)["ok"] is False


def test_a_commit_must_be_in_the_past_of_the_branch_that_is_named(atlas):
    ok("branch", "new", "idea")
    before = data("log")["commits"][1]["hash"]
    on_idea = data("save", "pricing", "--branch", "idea", stdin="idea's")["commit"]
    later = data("save", "pricing", stdin="trunk's")["commit"]
    assert ok("show", "pricing", "--branch", "idea", "--at", before) == PRICING
    assert ok("show", "pricing", "--branch", "idea", "--at", on_idea) == "idea's"
    for command in (["show", "pricing"], ["blame", "pricing"], ["pages"], ["export", "out"]):
        assert "not in the past of idea" in refusal(*command, "--branch", "idea", "--at", later)
    assert "not in the past of trunk" in refusal("show", "pricing", "--branch", "trunk", "--at", on_idea)


@pytest.mark.skipif(os.name == "nt", reason="It closes a descriptor between fork and exec.")
def test_restore_from_a_closed_standard_input_says_what_to_do(tmp_path):
    command = [*COMMAND, "restore", "-", "--db", tmp_path / "memory.db"]
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=lambda: os.close(0))
    assert ran.returncode == 2
    assert "Name a FILE" in ran.stderr
