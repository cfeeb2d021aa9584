from pathlib import PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innernet_tui.errors import Refused
from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.filenames import is_hidden, path_of, ref_of
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import files_in, texts
from tests.systems import posix

PIECES = [
    "/",
    ".",
    "..",
    "%",
    "%25",
    "%3F",
    "%~",
    "%+",
    "~",
    "+",
    "3F",
    "?",
    "\\",
    "C:",
    " ",
    "con",
    "a",
    ".md",
    "价" * 45,
]


@pytest.fixture
def memory(backend):
    backend.create_project("notes", edits=[Edit("a", "1\n"), Edit("sub/b", "2\n"), Edit("n", '{"b":1,"a":2}', "node")])
    return backend.memory("notes")


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.sampled_from(["dimension", "node"]), st.booleans()
)
def test_any_name_has_a_safe_path_that_leads_back(name, kind, windows):
    path = path_of(Ref(name, kind), windows=windows)
    assert ref_of(path) == Ref(name, kind)
    for part in path.split("/"):
        assert 0 < len(part.encode()) <= 255
        assert not is_hidden(part)
        assert not part.endswith((".", " "))
        assert part.partition(".")[0].strip(" ").lower() != "con" or part.startswith(" ")
    if windows:
        assert PureWindowsPath(path).parts == tuple(path.split("/"))
        assert not PureWindowsPath(path).anchor


@pytest.mark.parametrize("name", ["a/b c", "v1.2", "50%_off", "a%20b", "价格", "console"])
def test_an_ordinary_name_is_its_own_path(name):
    assert path_of(Ref(name), windows=True) == f"{name}.md"


def test_awkward_names_survive_a_round_trip(backend, tmp_path):
    names = ["价" * 200, "CON", ".env", "a", "a.md/b", "what?", "..\\up", "C:/x", "~/y", "100%25", "node_modules/z"]
    backend.create_project("odd", edits=[*(Edit(name, name) for name in names), Edit("x.node", "{}", "node")])
    export_folder(backend.memory("odd"), tmp_path / "out")
    import_folder(backend, tmp_path / "out")
    assert texts(backend.memory("out")) == texts(backend.memory("odd"))


def test_a_differing_file_stops_the_whole_export(memory, make_folder):
    folder = make_folder({"sub/b.md": "mine", "other.txt": "mine"})
    with pytest.raises(Refused, match="--force"):
        export_folder(memory, folder)
    assert files_in(folder) == {"sub/b.md": b"mine", "other.txt": b"mine"}
    assert export_folder(memory, folder, force=True).written == 3
    assert files_in(folder).items() >= {"sub/b.md": b"2\n", "other.txt": b"mine"}.items()


def test_a_file_that_would_import_as_the_page_is_left_as_it_is(memory, make_folder):
    files = {"A.markdown": b"1\r\n", "Sub/b.MD": "2\n".encode("utf-16"), "n.node.json": b'{"b": 1, "a": 2}'}
    assert export_folder(memory, folder := make_folder(files)).unchanged == 3
    assert files_in(folder) == files


def test_a_branch_or_an_old_commit(memory, tmp_path):
    old = memory.history.log().commits[0].hash
    memory.branches.fork("draft")
    memory.pages.save([Edit("a", "branch")], branch="draft")
    memory.pages.save([Edit("a", "trunk"), Edit("sub/b", None)])
    export_folder(memory, tmp_path / "draft", branch="draft")
    export_folder(memory, tmp_path / "old", at=old[:8])
    assert files_in(tmp_path / "draft") == files_in(tmp_path / "old") | {"a.md": b"branch"}
    assert files_in(tmp_path / "old")["a.md"] == b"1\n"


@posix
@pytest.mark.parametrize(
    ("link", "target"), [("sub", "."), ("a.md", "kept.md"), ("a.md", "absent.md"), ("sub", "absent")]
)
def test_no_link_leads_a_write_outside(memory, make_folder, link, target):
    outside, folder = make_folder({"kept.md": "kept"}, "outside"), make_folder({})
    (folder / link).symlink_to(outside / target)
    with pytest.raises(Refused, match="link"):
        export_folder(memory, folder, force=True)
    assert files_in(outside) == {"kept.md": b"kept"}
    assert [file.name for file in folder.iterdir()] == [link]


@pytest.mark.parametrize("obstacle", ["sub", "a.md/inner.txt"])
def test_a_file_or_folder_in_the_way_stops_it(memory, make_folder, obstacle):
    with pytest.raises(Refused, match="Move it"):
        export_folder(memory, folder := make_folder({obstacle: "mine"}), force=True)
    assert files_in(folder) == {obstacle: b"mine"}
