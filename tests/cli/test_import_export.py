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
    assert "1 added" in ok("import", "more")
    assert "already matches" in ok("import", "more")
    assert [project["slug"] for project in data("projects")["projects"]] == ["my-notes"]
    assert "Wrote 2 files" in ok("export", "out")
    assert (tmp_path / "out" / "a" / "b.md").read_text() == "B\n"


def test_among_several_projects_one_must_be_named(notes):
    ok("import", notes, "--project", "one")
    ok("import", notes, "--project", "two")
    assert "--project" in refusal("import", notes)


def test_a_failed_import_makes_no_store(notes, db):
    (notes / "z.md").write_bytes(b"\xff")
    assert "z.md" in refusal("import", notes)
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
