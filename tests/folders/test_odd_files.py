"""Files that are empty, links, ignored, copied by a drive, moved, or spelled in other letter case."""

import os
import shutil
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

import pytest

from innernet_tui.errors import Refused
from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.folders.watch import watch
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import PRICING, files_in, here_and_remote, link_to, on_both_disks, rewrite, texts
from tests.folders.team import Team, git
from tests.systems import posix


@pytest.fixture
def memory(backend):
    return backend.memory("notes")


@pytest.fixture
def sync(backend):
    return lambda folder, **options: sync_folder(backend, link_to(backend, folder), **options)


@pytest.fixture(params=["plain", "checkout"])
def linked(request, make_folder, sync):
    """Make a folder of these files, and link it."""

    def linked(files):
        folder = make_folder(files)
        if request.param == "checkout":
            git(folder, "init", "-q", "-b", "main")
            git(folder, "add", "-A")
            git(folder, "-c", "user.name=Ana", "-c", "user.email=ana@example.com", "commit", "-qm", "Start")
        sync(folder)
        return folder

    return linked


def paths(changes):
    return [change.path for change in changes]


def page_about(number):
    return f"Page {number} is about {' '.join(str(100 * number + step) for step in range(30))}. See [up](top.md).\n"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b" \r\n\t\n", b"\0" * 40], ids=range(5))
def test_an_empty_file_waits(linked, sync, memory, data):
    folder = linked({"pricing.md": PRICING, "other.md": "Other.\n"})
    (folder / "pricing.md").write_bytes(data)
    (folder / "untitled.md").write_bytes(b"")
    done = sync(folder)
    assert (paths(done.conflicts), paths(done.outgoing)) == (["pricing.md"], ["untitled.md"])
    assert texts(memory)["pricing"] == PRICING
    memory.branches.drop(done.waits_on, Ref("pricing"))
    assert paths(sync(folder).incoming) == ["pricing.md"]


@here_and_remote
def test_empty_files_count_toward_the_limit_once(linked, sync, memory):
    folder = linked({f"{number}.md": page_about(number) for number in range(30)})
    for number in range(11):
        (folder / f"{number}.md").write_text("") if number % 2 else (folder / f"{number}.md").unlink()
    with pytest.raises(Refused, match="11 of the 30"):
        sync(folder)
    branch = sync(folder, ask=lambda doubt: None).waits_on
    assert len(sync(folder).conflicts) == 5
    memory.branches.merge(branch)
    assert not sync(folder).conflicts
    assert list(texts(memory).values()).count("") == 5


@pytest.mark.parametrize(("total", "removed"), [(33, 11), (12, 10)])
def test_a_third_of_the_files_or_ten_go_unasked(make_folder, sync, total, removed):
    sync(folder := make_folder({f"{number}.md": page_about(number) for number in range(total)}))
    for number in range(removed):
        (folder / f"{number}.md").unlink()
    assert len(sync(folder).outgoing) == removed


@pytest.mark.skipif(sys.platform != "linux", reason="finds a descriptor's path in /proc")
def test_a_received_file_is_on_the_disk_before_its_record(make_folder, sync, memory, monkeypatch):
    sync(folder := make_folder({"a.md": "A.\n"}))
    memory.pages.save([Edit("a", "B.\n"), Edit("sub/c", "C.\n")])
    flushed, fsync = [], os.fsync

    def noting(descriptor):
        place = Path(f"/proc/self/fd/{descriptor}").readlink()
        if not place.is_relative_to(folder):
            flushed.append("record")
        else:
            flushed.append("folder" if place.is_dir() else "file")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noting)
    sync(folder)
    assert flushed[-6:] == ["file", "file", "record", "folder", "folder", "record"]


@posix
@on_both_disks
def test_a_link_and_its_target_are_one_page(linked, sync, memory):
    folder = linked({"AGENTS.md": "Run the tests.\n"})
    (folder / "CLAUDE.md").symlink_to("AGENTS.md")
    assert paths(sync(folder).skipped) == ["CLAUDE.md"]
    assert list(texts(memory)) == ["AGENTS"]
    memory.pages.save([Edit("AGENTS", "Run the linter.\n"), Edit("claude", "Something else.\n")])
    assert not sync(folder).refused
    assert (folder / "CLAUDE.md").is_symlink()
    assert (folder / "CLAUDE.md").read_text() == "Run the linter.\n"
    assert not (folder / "claude.md").exists() or (folder / "claude.md").is_symlink()


@posix
@pytest.mark.parametrize("was_edited", [False, True])
def test_a_link_that_had_a_page_of_its_own_gives_it_up(linked, sync, memory, was_edited):
    folder = linked({"AGENTS.md": "Run the tests.\n", "CLAUDE.md": "Run the tests.\n"})
    (folder / "CLAUDE.md").unlink()
    (folder / "CLAUDE.md").symlink_to("AGENTS.md")
    if was_edited:
        rewrite(memory, "CLAUDE", "tests", "linter")
    for _ in range(2):
        assert bool(sync(folder).conflicts) == ("CLAUDE" in texts(memory)) == was_edited
        assert (folder / "CLAUDE.md").is_symlink()
    assert (folder / "AGENTS.md").read_text() == "Run the tests.\n"


@posix
def test_a_link_stands_only_for_a_hidden_page(make_folder, sync, memory):
    targets = [".agents/rules.md", ".agents/rules.md", "Makefile", ".private/keys.md", "local.md", "sub/.git/a.md"]
    folder = make_folder(dict.fromkeys(targets, "One.\n") | {".gitignore": ".private/\nlocal.md\n"})
    for number, target in enumerate(targets):
        (folder / f"{number}.md").symlink_to(target)
    sync(folder)
    assert list(texts(memory)) == ["0"]
    memory.pages.save([Edit(str(number), f"Two {number}.\n") for number in range(len(targets))])
    sync(folder)
    assert [(folder / target).read_text() for target in targets] == ["Two 0.\n"] * 2 + ["One.\n"] * 4
    assert all((folder / f"{number}.md").is_symlink() for number in range(len(targets)))
    assert not sync(folder).outgoing


@on_both_disks
def test_a_folder_takes_only_what_it_does_not_ignore(linked, sync, memory):
    folder = linked({"work/a.md": PRICING, ".gitignore": "home/\n*.local.md\n", "work/.gitignore": "/old/\n"})
    outside = ["home/deep/b", "work/c.local", "work/old/d", ":e.local"]
    memory.pages.save([Edit(name, f"{name}\n") for name in [*outside, "work/new/f"]])
    done = sync(folder)
    assert (paths(done.incoming), done.refused) == (["work/new/f.md"], ())

    memory.pages.rename("work/new/f", "home/f")
    sync(folder)
    assert [file.name for file in folder.rglob("*.md")] == ["a.md"]
    assert len(texts(memory)) == 6
    (folder / ".gitignore").write_text("")
    assert len(sync(folder).incoming) == 4


def test_a_part_that_is_ignored_is_not_written_and_may_be_deleted(linked, sync, memory):
    folder = linked({"work/a.md": "A.\n"})
    memory.pages.save([Edit("home/b", "B.\n")])
    sync(folder)
    (folder / ".gitignore").write_text("home/\n")
    rewrite(memory, "home/b", "B", "C")
    sync(folder)
    assert (folder / "home/b.md").read_text() == "B.\n"
    shutil.rmtree(folder / "home")
    assert not sync(folder).has_news
    (folder / ".gitignore").unlink()
    sync(folder)
    assert (folder / "home/b.md").read_text() == "C.\n"


@pytest.mark.parametrize(("ignored", "written"), [("b.md", 1), ("build/", 2)])
def test_a_new_folder_in_a_repository(backend, make_folder, ignored, written):
    backend.create_project("notes", edits=[Edit("a", "A.\n"), Edit("b", "B.\n")])
    git(repository := make_folder({".gitignore": ignored}), "init", "-q")
    assert export_folder(backend, "notes", repository / "build/docs").written == written


@pytest.mark.parametrize("name", ["pricing 2.md", "pricing (1).md"])
def test_a_drives_copy_waits(linked, sync, memory, name):
    folder = linked({"pricing.md": PRICING})
    (folder / name).write_text(PRICING.replace("$12", "$15"))
    (folder / "pricing 3.md").write_text("The third plan is for schools.\n")
    (folder / "pricing 2027.md").write_text(PRICING)
    for _ in range(2):
        (conflict,) = sync(folder).conflicts
        assert (conflict.path, "conflict copy of pricing" in conflict.why) == (name, True)
    assert set(texts(memory)) == {"pricing", "pricing 3", "pricing 2027"}
    (folder / name).unlink()
    assert not sync(folder).conflicts
    assert memory.branches.list().total == 0


@here_and_remote
def test_a_copy_that_is_meant_is_merged_once(make_folder, sync, memory):
    done = sync(folder := make_folder({"week.md": PRICING, "week 2.md": PRICING, "a.md": "", "a 2.md": ""}))
    assert paths(done.conflicts) == ["week 2.md"]
    memory.branches.merge(done.waits_on)
    (folder / "week 2.md").write_text(PRICING + "More.\n")
    assert not sync(folder).conflicts
    assert texts(memory)["week 2"] == PRICING + "More.\n"


@here_and_remote
def test_an_import_follows_moves_and_removes_nothing(backend, linked, memory):
    folder = linked({f"{number}.md": page_about(number) for number in range(120)})
    (folder / "0.md").unlink()
    (folder / "sub").mkdir()
    for file in list(folder.glob("*.md")):
        (folder / "sub" / file.name).write_text(file.read_text().replace("(top", "(../top"))
        file.unlink()
    imported = import_folder(backend, folder)
    assert (imported.added, imported.modified, imported.removed) == (0, 119, 0)
    assert set(texts(memory)) == {"0", *(f"sub/{number}" for number in range(1, 120))}
    assert memory.history.log(where=LogFilter("sub/7")).total == 2


@pytest.mark.parametrize(
    ("files", "pages"),
    [
        ({"moved.md": 0, "1.md": 1, "2.md": 2}, {"moved", "1", "2", "3"}),
        ({"sub/0.md": 0, "sub/1.md": 1, "sub/2.md": 2}, {"sub/0", "sub/1", "sub/2", "3"}),
        ({"copy.md": 0, "9.md": 9}, {"0", "1", "2", "3", "copy", "9"}),
    ],
    ids=["one file", "the whole folder", "another folder"],
)
def test_a_fresh_checkout_follows_moves(backend, make_folder, memory, files, pages):
    import_folder(backend, make_folder({f"{number}.md": page_about(number) for number in range(4)}))
    checkout = make_folder({path: page_about(number) for path, number in files.items()}, "checkout")
    import_folder(backend, checkout, project="notes")
    assert set(texts(memory)) == pages


def test_files_from_one_template_are_no_move_but_an_unchanged_copy_is(make_folder, sync):
    def person(name):
        return f"# Team member\n\nWorks from the main office, and is on call one week in four.\n\nAsk {name}.\n"

    files = {"ana.md": person("Ana"), "bo.md": person("Bo"), "v1/setup.md": PRICING, "v2/setup.md": PRICING}
    sync(folder := make_folder(files))
    (folder / "ana.md").unlink()
    (folder / "cy.md").write_text(person("Cy"))
    (folder / "v1").rename(folder / "old")
    moves = {change.name: change.old_name for change in sync(folder).outgoing}
    assert moves == {"ana": None, "cy": None, "old/setup": "v1/setup"}


def respell(place, name):
    place.rename(place.with_name("between")).rename(place.with_name(name))


def listing(folder):
    return sorted(place.relative_to(folder).as_posix() for place in folder.rglob("*"))


@on_both_disks
@pytest.mark.parametrize(("old", "new"), [("Work", "work"), ("Work/Deep", "DEEP"), ("Work/One.md", "one.md")])
def test_a_change_of_case_reaches_the_other_folder_once(make_folder, sync, memory, old, new):
    ana, bo = make_folder({"Work/One.md": "One.\n", "Work/Deep/Two.md": "Two.\n"}, "ana"), make_folder({}, "bo")
    sync(ana)
    sync(bo)
    respell(ana / old, new)
    assert sync(ana).outgoing
    assert sync(bo).incoming
    assert not any(sync(folder).has_news for folder in (ana, bo, ana, bo))
    assert listing(ana) == listing(bo)
    assert {f"{name}.md" for name in texts(memory)} == files_in(bo).keys()


@on_both_disks
def test_pages_that_spell_one_folder_in_two_ways_keep_their_names(backend, make_folder, sync, memory):
    backend.create_project("notes", edits=[Edit("Work/a", "A.\n"), Edit("work/b", "B.\n"), Edit("Work/c", "C.\n")])
    sync(folder := make_folder({}))
    memory.pages.rename("Work/c", "WORK/c")
    sync(folder)
    assert not sync(folder).has_news
    (folder / "work/b.md").write_text("B, edited.\n")
    sync(folder)
    assert not sync(folder).has_news
    assert texts(memory) == {"Work/a": "A.\n", "work/b": "B, edited.\n", "WORK/c": "C.\n"}


@on_both_disks
@pytest.mark.parametrize("renamed_in", ["git", "the folder", "the memory"])
def test_a_change_of_case_comes_to_rest_in_checkouts(backend, disk, memory, renamed_in):
    team = Team(backend, disk, {"Work/one": PRICING, "top": "Top.\n"})
    robin, dana = team.robin, team.clone("Dana")
    (dana.folder / "Work/logo.png").write_text("git leaves the folder as it is spelled, since this is in it")
    robin.sync()
    dana.sync()
    if renamed_in == "git":
        robin.git("mv", "Work", "between")
        robin.git("mv", "between", "work")
        robin.push("Lower case")
        dana.pull()
    elif renamed_in == "the folder":
        respell(robin.folder / "Work", "work")
    else:
        memory.pages.rename("Work/one", "work/one")
    assert not any(clone.sync().conflicts for clone in (robin, dana, robin, dana))
    assert not any(clone.sync().has_news for clone in (robin, dana))
    assert texts(memory) == {"work/one": PRICING, "top": "Top.\n"}

    (file,) = dana.folder.rglob("one.md")
    file.write_text(PRICING + "More.\n")
    assert not dana.sync().conflicts
    assert texts(memory) == {"work/one": PRICING + "More.\n", "top": "Top.\n"}


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are not UTF-8")
def test_watching_outlives_any_name_or_link(backend, make_folder, sync):
    sync(folder := make_folder({"a.md": "A.\n"}))
    stop, reports = threading.Event(), SimpleQueue()

    def watching():
        for report in watch(backend, link_to(backend, folder), stop):
            reports.put(report)

    watcher = threading.Thread(target=watching)
    watcher.start()
    try:
        reports.get(timeout=30)
        for number in range(2):
            make_folder({f"caf\udce9{number}.png": "?", f"\udce9{number}/b.md": "B.\n"})
            (folder / f"loop{number}").symlink_to(f"loop{number}")
            (folder / f"up{number}").symlink_to(".")
            (folder / f"lost{number}.md").symlink_to("nowhere")
            (folder / f"{number}.md").write_text(page_about(number))
            while f"{number}.md" not in paths(reports.get(timeout=20).outgoing):
                pass
    finally:
        stop.set()
        watcher.join()
