import pytest

from tests.cli.harness import data, ok, on_terminal, refusal, run
from tests.folders.conftest import files_in


@pytest.fixture
def notes(db, tmp_path):
    folder = tmp_path / "My Notes"
    (folder / "a").mkdir(parents=True)
    (folder / "a" / "b.md").write_bytes(b"B\n")
    return folder


def test_the_first_import_names_the_project_and_later_ones_use_it(notes, tmp_path):
    assert "Created project my-notes" in ok("import", notes)
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "c.md").write_text("C\n")
    mixed = run("import", "more")
    assert "1 added" in mixed.out
    assert "looks like a different folder" in mixed.err
    assert "already matches" in ok("import", "more")
    assert [project["slug"] for project in data("projects")["projects"]] == ["my-notes"]
    assert "Wrote 2 files" in ok("export", "out")
    assert (tmp_path / "out" / "a" / "b.md").read_text() == "B\n"


def test_among_several_projects_one_must_be_named(notes):
    ok("import", notes, "--project", "one")
    ok("import", notes, "--project", "two")
    assert "--project" in refusal("import", notes)


def test_a_failed_import_makes_no_store(notes, db):
    (notes / "a" / "b.md").write_bytes(b"\xff")
    assert "b.md" in refusal("import", notes)
    assert not db.exists()


def test_what_is_skipped_is_said(notes):
    (notes / ".draft.md").write_text("D\n")
    assert "Skipped .draft.md" in run("import", notes).err
    assert data("import", notes, "--hidden")["added"] == 1


def test_a_long_import_shows_progress_only_on_a_terminal(notes):
    for number in range(150):
        (notes / f"{number}.md").write_text(f"{number}\n")
    assert "151 of 151" in on_terminal("import", notes)
    assert run("import", notes).err == ""


def test_a_folder_goes_in_and_comes_out(atlas_anywhere, notes, tmp_path):
    assert data("import", notes, "--project", "second")["created"]
    (notes / "c.md").write_text("C\n")
    ok("import", notes, "--project", "second")
    (notes / "c.md").unlink()
    assert data("import", notes, "--project", "second", "--prune")["removed"] == 1
    ok("export", "out", "--project", "second")
    assert files_in(tmp_path / "out") == files_in(notes)


def test_sync_links_a_folder_and_then_needs_no_arguments(atlas_anywhere, tmp_path, monkeypatch):
    assert "Linked" in ok("sync", "work")
    (tmp_path / "work" / "sub").mkdir()
    (tmp_path / "work" / "sub" / "new.md").write_text("New.\n")
    monkeypatch.chdir(tmp_path / "work" / "sub")
    waiting = data("status")
    assert [(change["name"], change["status"]) for change in waiting["outgoing"]] == [("sub/new", "added")]
    assert waiting["incoming"] == waiting["conflicts"] == []
    assert data("sync")["outgoing"] == waiting["outgoing"]
    assert "agrees" in ok("status")
    ok("sync", "--unlink")
    assert "sync DIR" in refusal("status")


def test_a_folder_left_on_the_local_store_says_so_once_a_server_is_named(notes, monkeypatch):
    ok("sync", notes)
    monkeypatch.chdir(notes)
    assert "INNERNET_URL" not in run("status").err
    monkeypatch.setenv("INNERNET_URL", "https://memory.invalid")  # never asked: the folder's own link comes first
    ran = run("status")
    assert (ran.status, "not to INNERNET_URL" in ran.err) == (0, True)


def test_a_sync_to_a_branch_says_that_trunk_lacks_it(notes):
    assert "reviewed" not in ok("sync", notes)
    ok("branch", "new", "idea")
    (notes / "new.md").write_text("New.\n")
    assert "once idea is reviewed and merged" in ok("sync", notes, "--branch", "idea")


def test_an_import_links_nothing(notes, monkeypatch):
    ok("import", notes)
    monkeypatch.chdir(notes)
    assert "sync DIR" in refusal("sync")


def test_a_clash_or_a_refused_file_exits_1(notes):
    ok("sync", notes)
    ok("supersede", "a/b", "B", "Theirs")
    (notes / "a" / "b.md").write_text("Mine\n")
    for command in ("status", "sync", "import", "export"):
        assert run(command, notes).status == 1
    ok("export", notes, "--force")
    (notes / "z.md").write_bytes(b"\xff")
    for command in ("status", "sync", "import"):
        done = run(command, notes)
        assert (done.status, "z.md" in done.err) == (1, True)
