import json
from pathlib import Path

import pytest

from tests.repo.world import Repo, page, subjects
from tests.systems import posix


def test_a_new_memory_starts_from_the_readme_and_the_commits(plain):
    readme = '<h1 align="center">Atlas</h1>\n\n[![CI](ci.svg)](ci)\n\nMaps for *field* teams. More.\n\n```\n<p>\n```\n'
    plain.commit("Bump shapely from 2.0.1 to 2.0.2", "README.md", readme)
    linked = plain.json("init")
    assert (linked["slug"], linked["created"], linked["captured"]) == ("atlas", True, 2)
    assert page(plain, "overview") == "# Atlas\n\nMaps for *field* teams. More.\n\n```\n<p>\n```\n"
    assert "Start" in page(plain, "recent-changes")
    assert plain.json("projects")["projects"][0]["tagline"] == "Maps for field teams."
    assert json.loads((plain.path / ".innernet/connection.json").read_text()) == {"slug": "atlas"}
    assert {".innernet/hooks/post-commit", ".innernet/hooks/post-merge", ".innernet/.gitignore"} < set(linked["files"])
    assert "innernet_handoff_write" in (plain.path / "AGENTS.md").read_text()
    assert "@AGENTS.md" in (plain.path / "CLAUDE.md").read_text().splitlines()
    assert plain.json("doctor")["ok"]


def test_an_empty_repo_can_be_linked_from_a_subfolder(tmp_path):
    repo = Repo.new(tmp_path / "atlas", readme=None)
    (repo.path / "src").mkdir()
    Repo(repo.path / "src").json("init")
    repo.commit("First")
    assert subjects(repo) == ["First"]
    assert "First" in page(repo, "recent-changes")


@pytest.mark.parametrize(
    "notes",
    [b"Be kind.\n", b"No line end", b"\xef\xbb\xbfOne\r\nTwo\r\n", "Añ\r\n".encode("utf-16"), b"Mixed\r\nends\n"],
)
def test_it_keeps_what_files_say_changes_nothing_twice_and_can_be_undone(plain, notes):
    for name in ("AGENTS.md", "CLAUDE.md"):
        (plain.path / name).write_bytes(notes)
    before = plain.files()
    plain.json("init")
    linked, log = plain.files(), plain.json("log")
    assert linked["AGENTS.md"].startswith(notes) and linked["CLAUDE.md"].startswith(notes)
    assert plain.run("init").out.startswith("Already linked")
    assert (plain.files(), plain.json("log")) == (linked, log)
    plain.json("init", "--undo")
    assert plain.files() == before
    assert plain.json("log") == log


@posix
def test_a_claude_file_that_already_reads_the_agents_file_is_left(plain):
    (plain.path / "AGENTS.md").write_text("Notes\n")
    (plain.path / "CLAUDE.md").symlink_to("AGENTS.md")
    plain.json("init")
    assert (plain.path / "CLAUDE.md").is_symlink()
    assert "@AGENTS.md" not in (plain.path / "AGENTS.md").read_text()


def test_a_link_that_git_checked_out_as_text_is_followed_and_left(plain):
    plain.git("config", "core.symlinks", "false")  # as on Windows
    plain.commit("Notes", "docs/intro.md", "# Intro\n")
    for name, target in (("CLAUDE.md", "AGENTS.md"), ("README.md", "docs/intro.md")):
        (plain.path / name).write_text(target)
        plain.git("update-index", "--add", "--cacheinfo", f"120000,{plain.git('hash-object', '-w', name)},{name}")
    plain.json("init")
    assert (plain.path / "CLAUDE.md").read_text() == "AGENTS.md"
    assert page(plain, "overview") == "# Intro\n"


@posix
@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda file: file.write_text("<!-- innernet:begin -->\nMy own words\n"), "innernet:end"),
        (lambda file: file.write_bytes(b"caf\xe9"), "UTF-8"),
        (lambda file: file.symlink_to("../outside.md"), "out of the work tree"),
        (lambda file: file.symlink_to(".git/config"), "out of the work tree"),
        (lambda file: file.symlink_to(".GIT/config"), "out of the work tree"),  # the same folder on macOS
    ],
)
def test_a_file_that_cannot_be_edited_safely_stops_it_before_anything_is_made(plain, prepare, cause):
    prepare(plain.path / "AGENTS.md")
    before, refused = plain.files(), plain.run("init")
    assert refused.status == 2 and cause in refused.err
    assert plain.files() == before and plain.json("projects")["total"] == 0


def test_outside_a_repo_it_says_so(tmp_path):
    (tmp_path / "loose").mkdir()
    assert "git init" in Repo(tmp_path / "loose").run("init").err


def test_a_second_clone_joins_and_captures_nothing_twice(repo):
    other = repo.clone("elsewhere")
    assert other.run("doctor").status == 2
    joined = other.json("init")
    assert (joined["slug"], joined["created"], joined["captured"], joined["files"]) == ("atlas", False, 0, [])
    other.commit("From the other clone")
    other.settle()
    repo.git("pull", "-q", "--ff-only", str(other.path), "main")
    assert subjects(repo) == ["Start", "Link", "From the other clone"]


def test_a_clone_that_cannot_reach_the_memory_starts_no_second_one(repo, tmp_path):
    other = repo.clone("elsewhere")
    refused = other.run("init", "--db", str(tmp_path / "theirs.db"))
    assert refused.status == 2 and "room access" in refused.err
    assert not (tmp_path / "theirs.db").exists() and not other.state.exists()
    assert other.run("init", "--project", "mine").status == 2
    assert repo.json("projects")["total"] == 1


def test_another_repo_of_the_same_name_does_not_join_by_accident(repo, tmp_path):
    namesake = Repo.new(tmp_path / "work" / "atlas", readme="# Another\n")
    assert "another repo's commits" in namesake.run("init").err
    assert namesake.json("init", "--project", "atlas-2")["created"]


def test_capture_finds_the_memory_from_a_folder(repo, tmp_path):
    repo.json("create", "other")
    outside = Repo(tmp_path)
    kept = outside.json("capture", "deployed v2.4 to production", "-s", "ci", "-t", "deploy", "-p", "atlas")
    assert (kept["source"], kept["tags"]) == ("ci", ["deploy"])
    assert "- deployed to production: v2.4" in page(repo, "releases")
    assert outside.run("capture", "lost", "-p", ".").status == 2


def test_the_commands_show_what_waits_and_what_a_fold_did(repo):
    repo.json("capture", "region: Europe", "--no-fold")
    assert "awaits a fold" in repo.run("captures", "--pending").out
    assert "Folded 1 capture into facts, findings, recent-changes." in repo.run("fold").out
    assert "region: Europe, in facts" in repo.run("captures", "3").out
    assert repo.run("fold").out == "Nothing awaits a fold.\n"


def test_commands_use_the_store_that_init_was_given(plain, tmp_path, monkeypatch):
    monkeypatch.delenv("INNERNET_DB")
    store = plain.json("init", "--db", "../own.db")["location"]
    plain.git("worktree", "add", "-q", "../tree")  # which has none of init's files
    Repo(tmp_path).json("capture", "pricing: flat", "-p", "tree")
    assert "- pricing: flat" in plain.run("show", "facts").out
    assert Path(plain.json("init")["location"]).samefile(store)
    assert Repo(tmp_path).json("projects")["total"] == 0
    monkeypatch.setenv("INNERNET_DB", str(tmp_path / "other.db"))
    assert plain.json("projects")["total"] == 0
