"""Import and export compare a file with its page from the version that the file came from."""

import os
import shutil
from itertools import count

import pytest

from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.pages import Edit
from tests.folders.conftest import PRICING, files_in, on_both_disks, rewrite, settle, someone_else, texts
from tests.systems import posix

pytestmark = on_both_disks
everywhere = pytest.mark.parametrize("backend", ["sqlite", "postgres", "remote"], indirect=True)


@pytest.fixture
def memory(backend):
    return backend.memory("notes")


@pytest.fixture(params=["one folder", "fresh checkouts"])
def run(request, backend, make_folder):
    """Import these files: from a folder that has its record, or each time from a new one that has none."""
    numbers = count()

    def run(files, **options):
        name = "notes" if request.param == "one folder" else f"checkout-{next(numbers)}"
        shutil.rmtree(make_folder({}, name))
        return import_folder(backend, make_folder(files, name), project="notes", **options)

    return run


def priced(price="$12", hour="nine", who="Ana"):
    return {"pricing.md": PRICING.replace("$12", price).replace("nine", hour).replace("Ana", who)}


@pytest.mark.parametrize("branch", [None, "draft"])
def test_a_stale_file_reverts_nothing_and_edits_merge(run, memory, branch):
    run(priced())
    memory.branches.fork("draft")
    rewrite(memory, "pricing", "$12", "$15", branch)
    assert run(priced(), branch=branch).stale == ("pricing",)
    assert run(priced(hour="ten"), branch=branch).merged == ("pricing",)
    assert run(priced(hour="ten"), branch=branch).commit is None
    run(priced(hour="eleven"), branch=branch)
    assert texts(memory, branch)["pricing"] == priced("$15", "eleven")["pricing.md"]


@everywhere
def test_a_clash_waits_on_one_branch_and_trunks_side_sticks(run, memory):
    run(priced() | {"faq.md": "None.\n"})
    rewrite(memory, "pricing", "$12", "$15")
    first = run(priced("$13") | {"faq.md": "One.\n"})
    again = run(priced("$14") | {"faq.md": "One.\n"})
    assert (first.modified, [change.path for change in again.conflicts]) == (1, ["pricing.md"])
    assert [branch.name for branch in memory.branches.list().branches] == [first.waits_on] == [again.waits_on]
    (sides,) = memory.branches.compare(first.waits_on, [("pricing", "dimension")])
    assert [side.content[9:12] for side in (sides.base, sides.trunk, sides.branch)] == ["$12", "$15", "$14"]

    settle(memory, first.waits_on, "trunk")
    assert not run(priced("$14")).conflicts
    assert not run(priced("$14", "ten")).conflicts
    assert texts(memory)["pricing"] == priced("$15", "ten")["pricing.md"]


def test_a_clash_that_is_mended_in_the_file_leaves_the_branch(run, memory):
    run(priced())
    rewrite(memory, "pricing", "$12", "$15")
    run(priced("$13"))
    assert not run(priced("$15", "ten")).conflicts
    assert memory.branches.list().total == 0


def test_a_file_does_not_replace_a_resolution_that_is_not_merged_yet(run, memory):
    run(priced())
    rewrite(memory, "pricing", "$12", "$15")
    branch = run(priced("$13")).waits_on
    rewrite(memory, "pricing", "$13", "$14", branch)
    assert run(priced("$13", "ten")).conflicts
    assert "$14" in texts(memory, branch)["pricing"]
    settle(memory, branch, "branch")
    run(priced("$13", "ten"))
    assert texts(memory)["pricing"] == priced("$14", "ten")["pricing.md"]


def test_an_import_may_take_back_what_an_import_gave(run, memory):
    for files in (priced(), priced("$13"), priced()):
        assert run(files).commit
    assert texts(memory) == {"pricing": PRICING}


def test_an_edit_follows_a_rename_and_a_removal_holds(run, memory):
    run(priced() | {"old.md": "Old.\n"})
    memory.pages.rename("pricing", "plans")
    memory.pages.save([Edit("old", None)])
    run(priced(hour="ten") | {"old.md": "Old.\n"})
    assert texts(memory) == {"plans": priced(hour="ten")["pricing.md"]}
    assert run(priced(hour="ten") | {"old.md": "Edited.\n"}).conflicts[0].name == "old"


def test_prune_removes_only_what_an_import_brought_and_nobody_changed(run, memory):
    run(priced() | {"a.md": "A.\n", "b.md": "B.\n", "c.md": "C is moved.\n"})
    memory.pages.save([Edit("agents", "Mine.\n"), Edit("b", "B, changed.\n")])
    pruned = run(priced() | {"d.md": "C is moved.\n"}, prune=True)
    assert set(texts(memory)) == {"pricing", "agents", "b", "d"}
    assert [change.name for change in pruned.conflicts] == ["b"]
    assert run(priced() | {"a.md": "A.\n"}).added == 1


def test_what_went_to_a_branch_is_still_new_to_trunk(run, memory):
    run(priced())
    rewrite(memory, "pricing", "Ana", "Bo")
    memory.branches.fork("draft")
    run(priced("$13"), branch="draft")
    run(priced("$13"))
    assert texts(memory)["pricing"] == priced("$13", who="Bo")["pricing.md"]


def test_an_old_copy_of_the_folder_reverts_no_later_import(backend, memory, make_folder):
    copy = make_folder(priced(), "copy")
    os.utime(copy / "pricing.md", (1e9, 1e9))
    import_folder(backend, make_folder(priced()))
    import_folder(backend, make_folder(priced("$13")))
    assert import_folder(backend, copy, project="notes").stale == ("pricing",)


@pytest.mark.parametrize(
    ("message", "files", "price", "waits"),
    [
        ("By hand", priced(), "$15", False),
        ("Import notes", priced(hour="ten"), "$15", False),
        ("By hand", priced(hour="ten"), "$15", True),
    ],
)
def test_pages_from_before_imports_were_kept(backend, memory, make_folder, message, files, price, waits):
    backend.create_project("notes", edits=[Edit("pricing", PRICING)], message=message)
    rewrite(memory, "pricing", "$12", "$15")
    assert bool(import_folder(backend, make_folder(files)).conflicts) == waits
    assert texts(memory)["pricing"] == (PRICING if waits else files["pricing.md"]).replace("$12", price)


@pytest.mark.parametrize("has_record", [True, False])
def test_export_updates_untouched_files_and_leaves_the_rest(backend, memory, make_folder, has_record):
    files = priced() | {"faq.md": "None.\n", "both.md": "One.\n"}
    import_folder(backend, make_folder(files))
    folder = make_folder(files | {"faq.md": "Mine.\n", "both.md": "Mine too.\n"}, "notes" if has_record else "copy")
    rewrite(memory, "pricing", "$12", "$15")
    rewrite(memory, "both", "One", "Theirs")
    assert "both.md" in export_folder(backend, "notes", folder).left
    assert files_in(folder) == {
        "pricing.md": priced("$15")["pricing.md"].encode(),
        "faq.md": b"Mine.\n",
        "both.md": b"Mine too.\n",
    }

    forced = export_folder(backend, "notes", folder, force=True)
    assert files_in(folder).items() >= {"faq.md": b"None.\n", "both.md": b"Theirs.\n"}.items()
    assert texts(memory, forced.kept_on).items() >= {"faq": "Mine.\n", "both": "Mine too.\n"}.items()
    assert import_folder(backend, folder, project="notes").commit is None


def test_export_follows_renames_and_removals(backend, memory, make_folder):
    folder = make_folder({"a.mdx": "A.\r\n", "b.md": "B.\n", "sub/c.md": "C.\n", "d.md": "D.\n", "logo.png": "?"})
    import_folder(backend, folder)
    for old, new in (("a", "x"), ("b", "a"), ("x", "b"), ("d", "D")):
        memory.pages.rename(old, new)
    memory.pages.save([Edit("sub/c", None)])
    export_folder(backend, "notes", folder)
    assert files_in(folder) == {"b.mdx": b"A.\r\n", "a.md": b"B.\n", "D.md": b"D.\n", "logo.png": b"?"}
    assert not (folder / "sub").exists()
    assert import_folder(backend, folder, prune=True).commit is None


def test_a_checkout_after_an_export_does_not_undo_what_the_export_brought(backend, memory, make_folder):
    import_folder(backend, folder := make_folder(priced()))
    rewrite(someone_else(backend), "pricing", "$12", "$15")
    export_folder(backend, "notes", folder)
    assert import_folder(backend, make_folder(priced())).conflicts
    assert "$15" in texts(memory)["pricing"]


def test_a_backup_keeps_the_text_as_it_was_imported(backend, memory, make_folder):
    import_folder(backend, make_folder(priced()))
    rewrite(memory, "pricing", "$12", "$15")
    import_folder(backend, make_folder(priced(hour="ten")))
    copy = backend.memory(backend.restore(memory.backup(), slug="copy").slug)
    import_folder(backend, make_folder(priced(hour="six"), "checkout"), project="copy")
    assert texts(copy)["pricing"] == priced("$15", "six")["pricing.md"]
    assert copy.verify().ok


@posix
def test_a_script_with_nowhere_to_keep_a_record(backend, memory, make_folder, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(make_folder({"file": ""}, "home") / "file"))
    import_folder(backend, folder := make_folder(priced()))
    rewrite(memory, "pricing", "$12", "$15")
    assert export_folder(backend, "notes", folder).written == 1
