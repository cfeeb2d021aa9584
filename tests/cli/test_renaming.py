"""Renaming a folder, and what a merge says of a removal."""

import pytest

from tests.cli.harness import ok, run


@pytest.fixture(autouse=True)
def ops(atlas_anywhere):
    ok("save", "ops/a", stdin="One.\n\nTwo.\n")
    ok("save", "ops/b", stdin="Bee.\n")
    ok("save", "index", stdin="[a](ops/a.md)\n")


def test_a_folder_moves_and_a_copy_shown_before_is_still_merged():
    copy = ok("show", "ops/a")
    ok("supersede", "ops/a", "Two", "Three")
    assert "Moved 2 pages from ops/ to infra/ on trunk." in ok("rename", "ops", "infra")
    assert ok("show", "index") == "[a](infra/a.md)\n"
    ok("save", "infra/a", stdin=copy.replace("One", "Uno"))
    assert ok("show", "infra/a").startswith("Uno.\n\nThree.\n")


def test_a_page_is_meant_before_a_folder_of_its_name():
    ok("save", "ops", stdin="Page.\n")
    assert "The folder ops/ stays" in run("rename", "ops", "infra").err
    assert ok("show", "ops/b") == "Bee.\n"


def test_a_merge_names_the_edit_that_a_removal_would_lose():
    ok("branch", "new", "tidy")
    ok("remove", "ops/b", "--branch", "tidy")
    ok("save", "ops/b", stdin="Wasp.\n")
    assert 'Removing ops/b would lose an edit: "Bee." → "Wasp."' in run("branch", "merge", "tidy").out


def test_sync_names_the_links_that_a_move_broke_and_check_mends_them(tmp_path):
    notes = tmp_path / "notes"
    ok("sync", notes)
    (notes / "ops").rename(notes / "infra")
    assert "index:1  ops/a.md → infra/a.md" in ok("sync", notes)
    assert "Fixed the links of 1 page" in run("check", "--fix").err
    assert "broke" not in ok("sync", notes)
    assert (notes / "index.md").read_text() == "[a](infra/a.md)\n"
