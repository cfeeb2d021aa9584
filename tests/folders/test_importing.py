import os
import sys

import pytest

from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.folders.import_folder import import_contents, import_folder, read_folder
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import Edit
from tests.folders.conftest import texts

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names that differ only in form")


def test_a_folder_is_one_commit(backend, make_folder):
    files = {
        "a/b.md": "1",
        "C.MD": "2",
        "v1.2.markdown": "3",
        "x.node.json": "{}",
        "logo.png": b"\xff",
        ".git/y.md": "4",
    }
    steps = []
    imported = import_folder(backend, make_folder(files), progress=lambda *step: steps.append(step))
    memory = backend.memory("notes")
    assert texts(memory) == {"a/b": "1", "C": "2", "v1.2": "3", "x": "{}\n"}
    assert (imported.created, imported.added, imported.skipped, steps[-1]) == (True, 4, (), (4, 4))
    assert memory.history.patches(imported.commit).total == 4
    assert import_folder(backend, make_folder({})).commit is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("z.md", b"caf\xe9", "not UTF-8"),
        ("z.md", "text".encode("utf-16-le"), "NUL"),
        ("z.md", b"x" * (PAGE_BYTES + 1), "limit of 5 MB"),
        ("z.node.json", "{", "not valid JSON"),
        ("z" * 201 + ".md", "", "200 characters"),
        ("a.markdown", "", "one page"),
        pytest.param("A.md", "", "one page", marks=linux),
        pytest.param("e\u0301.md", "", "one page", marks=linux),
        pytest.param("z\udcff.md", "", "not UTF-8", marks=linux),
        pytest.param("z\nz.md", "", "control character", marks=linux),
    ],
    ids=range(10),
)
def test_one_bad_file_is_named_and_nothing_is_written(backend, make_folder, name, content, cause):
    with pytest.raises(InvalidInput, match=cause) as refused:
        import_folder(backend, make_folder({"a.md": "fine", "é.md": "fine", name: content}))
    assert name in str(refused.value)
    assert backend.projects().total == 0


def test_a_branch_needs_its_project(backend, make_folder):
    with pytest.raises(NotFound):
        import_folder(backend, make_folder({"a.md": "1"}), branch="draft")
    assert backend.projects().total == 0


@linux
def test_links_never_lead_out_of_the_folder(backend, make_folder):
    outside = make_folder({"secret.md": "secret"}, "outside")
    folder = make_folder({"a.md": "1"})
    links = {"alias.md": "a.md", "leak.md": outside / "secret.md", "out": outside, "up": ".", "loop.md": "loop.md"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe.md")
    imported = import_folder(backend, folder)
    assert texts(backend.memory("notes")) == {"a": "1", "alias": "1"}
    assert {skipped.path for skipped in imported.skipped} == {"leak.md", "out", "up", "loop.md", "pipe.md"}


def test_prune_removes_only_what_the_folder_speaks_for(backend, make_folder):
    edits = [Edit("Kept", "1"), Edit("gone", "2"), Edit(".hidden/page", "3"), Edit("node", "{}", "node")]
    backend.create_project("notes", edits=edits)
    memory = backend.memory("notes")
    memory.branches.fork("draft")
    folder = make_folder({"kept.md": "1", ".hidden/page.md": "3"})
    assert import_folder(backend, folder).removed == 0
    assert import_folder(backend, folder, branch="draft", prune=True).removed == 1
    assert texts(memory).keys() - texts(memory, "draft").keys() == {"gone"}


def test_prune_never_wipes_a_memory_from_the_wrong_folder(backend, make_folder, tmp_path):
    backend.create_project("notes", edits=[Edit(name, "1") for name in ["README", *"abcdefghijkl"]])
    wrong = [
        tmp_path / "mistyped",
        make_folder({}, "empty"),
        make_folder({"z.md": "2"}, "other"),
        make_folder({"README.md": "2"}, "code"),
    ]
    for folder in wrong:
        with pytest.raises((InvalidInput, Refused), match=folder.name):
            import_folder(backend, folder, project="notes", prune=True)
    assert set(texts(backend.memory("notes")).values()) == {"1"}
    assert import_contents(backend, read_folder(wrong[2]), project="notes", prune=True, force=True).removed == 13
