"""What the commands say and leave alone in a git checkout, on real git."""

from contextlib import closing

import pytest

from innernet_tui.engine import open_engine
from tests.cli.harness import data, ok, run
from tests.conftest import TESTER
from tests.folders.conftest import PRICING, rewrite
from tests.folders.team import Team
from tests.systems import posix


@pytest.fixture
def team(db, tmp_path, monkeypatch):
    with closing(open_engine(db, TESTER)) as backend:
        team = Team(backend, tmp_path, {"pricing": PRICING, "leave": "Fridays are free.\n"}, prefix="docs")
        monkeypatch.chdir(team.robin.folder)
        yield team


def link(*options):
    return ok("sync", ".", "--project", "notes", *options)


def init(team, monkeypatch):
    monkeypatch.chdir(team.robin.root)
    ok("init", "--project", "notes")
    team.robin.git("add", "-A")
    team.robin.git("-c", "core.hooksPath=none", "commit", "-qm", "Add the memory")
    assert team.memory.pages.list().pages
    monkeypatch.chdir(team.robin.folder)


def test_an_export_keeps_the_folds_pages_out_of_a_followed_checkout(team, monkeypatch, tmp_path):
    init(team, monkeypatch)
    link()
    rewrite(team.memory, "pricing", "$12", "$15")
    assert "Not written: " in ok("export", ".")
    assert team.robin.git("status", "--porcelain") == "M docs/pricing.md"
    ok("export", tmp_path / "elsewhere")
    assert (tmp_path / "elsewhere" / "recent-changes.md").exists()


def test_an_export_writes_into_a_fresh_clone_but_not_into_one_that_is_behind(team):
    link()
    behind = team.clone("Sam")
    team.robin.edit("pricing", "Ana", "Bo")
    team.robin.push("Ask Bo")
    link()
    rewrite(team.memory, "pricing", "$12", "$15")
    assert "needs `git pull`" in ok("export", behind.folder)
    assert behind.is_clean
    fresh = team.clone("Dana")
    ok("export", fresh.folder)
    assert "$15" in fresh.read("pricing")


def test_not_even_a_forced_export_touches_a_checkout_that_commits(team):
    link("--commit-to", "memory")
    rewrite(team.memory, "pricing", "$12", "$15")
    team.robin.edit("leave", "Fridays", "Mondays")
    assert "comes through git" in ok("export", ".", "--force")
    assert team.robin.read("pricing") == PRICING
    link()
    assert "Mondays" in team.memory.pages.read("leave").content


def test_a_folder_of_a_connected_repo_is_no_stranger_and_is_named_at_its_root(team, monkeypatch):
    init(team, monkeypatch)
    first = run("sync", ".")
    assert (first.status, "different folder" in first.err) == (0, False)
    monkeypatch.chdir(team.robin.root)
    bare = run("sync")
    assert (bare.status, "`innernet-tui sync docs`" in bare.err) == (0, True)


def test_an_import_counts_what_gits_first_tip_changed(team, tmp_path):
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain" / "pricing.md").write_text(PRICING)
    ok("import", tmp_path / "plain", "--project", "notes")
    imported = data("import", ".", "--git")
    assert (bool(imported["commit"]), imported["added"], imported["unchanged"]) == (True, 1, 1)


def test_an_import_that_brings_commits_does_not_say_that_nothing_is_new(team):
    ok("import", ".", "--git", "--project", "notes")
    rewrite(team.memory, "pricing", "$12", "$15")
    team.robin.edit("leave", "Fridays", "Mondays")
    team.robin.push("Mondays")
    assert "Brought in 1 commit from git.\nNothing else was" in ok("import", ".", "--git")


def test_an_undo_is_committed_at_once(team):
    link("--commit-to", "memory")
    team.robin.edit("pricing", "$12", "$15")
    sha = team.robin.push("Dearer")
    link()
    assert "Made 1 commit" in ok("undo", sha[:8])
    assert "$12" in team.robin.git("show", "memory:docs/pricing.md")


@posix
def test_a_key_that_needs_its_passphrase_names_the_way_out(team, tmp_path):
    signer = tmp_path / "signer"
    signer.write_text("#!/bin/sh\necho 'Load key: incorrect passphrase supplied' >&2\nexit 1\n")
    signer.chmod(0o755)
    link("--commit-to", "memory")
    settings = {"commit.gpgsign": "true", "gpg.program": str(signer)}
    for name, value in settings.items():
        team.robin.git("config", name, value)
    rewrite(team.memory, "pricing", "$12", "$15")
    assert "`ssh-add`" in run("sync").out


def test_each_pause_says_what_ends_it(team):
    robin = team.robin
    link()
    robin.git("checkout", "-qb", "wip")
    robin.edit("pricing", "$12", "$15")
    robin.commit("Dearer")
    assert "when you are back on main" in run("sync").out
    robin.git("checkout", "-q", "main")
    robin.git("merge", "--no-commit", "--no-ff", "wip")
    assert "a merge is under way. The files count again when that is finished or aborted." in run("sync").out
    robin.git("merge", "--abort")
    robin.git("remote", "remove", "origin")
    robin.git("branch", "-m", "main", "live")
    assert "`sync --git-branch NAME`" in run("sync").out
    ok("sync", "--git-branch", "live")


def test_a_file_that_a_stash_holds_is_not_promised_its_text_through_git(team):
    link()
    team.robin.edit("pricing", "Ana", "Bo")
    team.robin.git("stash")
    rewrite(team.memory, "pricing", "$12", "$15")
    said = link()
    assert "Not written: pricing.md (in a stash" in said
    assert "through git" not in said


def test_commits_that_are_merged_locally_need_no_push_of_their_own(team):
    link("--commit-to", "memory")
    rewrite(team.memory, "pricing", "$12", "$15")
    assert "1 commit that main lacks" in link()
    team.robin.git("merge", "memory")
    assert "lacks" not in link()


@pytest.mark.parametrize("was_pushed", [False, True])
def test_a_change_and_its_undo_need_a_push_only_if_the_change_had_one(team, was_pushed):
    link("--commit-to", "memory")
    rewrite(team.memory, "pricing", "$12", "$15")
    link()
    if was_pushed:
        team.robin.git("push", "origin", "memory")
    assert ("git push" in ok("undo", team.memory.history.log().commits[0].hash)) == was_pushed


@pytest.mark.parametrize("has_fetched", [False, True])
def test_received_text_in_the_way_of_a_pull_is_named_with_a_way_out_that_loses_nothing(team, has_fetched):
    robin, dana = team.robin, team.clone("Dana")
    link()
    rewrite(team.memory, "pricing", "$12", "$15")
    ok("save", "new", stdin="A new page.\n")
    assert "stash" not in link()
    dana.sync()
    dana.push("Take the memory's text")
    dana.sync()
    if has_fetched:
        robin.git("fetch")
    assert "uncommitted in new.md, pricing.md. If git refuses to pull or merge, `git stash -u`" in link()
    assert not robin.git("pull", "--no-rebase", check=False)
    robin.git("stash", "-u")
    robin.pull()
    assert "agrees" in link()
    assert "$15" in team.memory.pages.read("pricing").content
    assert team.memory.pages.read("new").content == robin.read("new")


def test_received_text_is_named_when_the_link_begins_to_commit_it(team):
    link()
    rewrite(team.memory, "pricing", "$12", "$15")
    link()
    assert "uncommitted in pricing.md" in link("--commit-to", "memory")


def test_a_checkout_that_moves_to_another_store_goes_on_committing(team, tmp_path):
    link("--commit-to", "memory")
    ok("backup", tmp_path / "notes.backup")
    shared = ("--db", tmp_path / "shared.db")
    ok("restore", tmp_path / "notes.backup", *shared)
    link(*shared)
    ok("save", "leave", *shared, stdin="Mondays are free.\n")
    assert "git push origin memory" in ok("sync")
    assert team.robin.git("show", "memory:docs/leave.md") == "Mondays are free."


def test_doctor_takes_a_linked_checkout_for_well_until_its_memory_is_gone(team):
    assert "`innernet-tui sync .`" in run("doctor").out
    link()
    assert "linked to notes" in ok("doctor")
    ok("delete", "notes", "--yes")
    assert run("doctor").status == 2


def test_skipped_files_are_counted_by_the_first_sync_and_by_status(team):
    (team.robin.folder / "settings.json").write_text("{}")
    assert "Skipped 1" in run("sync", ".", "--project", "notes").err
    assert "Skipped" not in run("sync").err
    assert "Skipped 1" in run("status").err and "settings.json" in run("sync", "-v").err
