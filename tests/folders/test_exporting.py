from pathlib import PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innernet_tui.errors import Refused
from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.filenames import is_hidden, path_like, path_of, ref_of
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.limits import NAME_CHARACTERS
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
    assert ref_of(path) == Ref(name, kind) or name != name.strip() or len(name) > NAME_CHARACTERS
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
    export_folder(backend, "odd", tmp_path / "out")
    import_folder(backend, tmp_path / "out")
    assert texts(backend.memory("out")) == texts(backend.memory("odd"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ends", [["\r\n"] * 3, ["\r"] * 3, ["\n", "\r\n", "\r\n"]])
def test_a_file_keeps_its_encoding_and_line_ends(backend, make_folder, encoding, ends):
    def saved(*lines):
        return "".join(line + end for line, end in zip(lines, ends, strict=True)).encode(encoding)

    import_folder(backend, folder := make_folder({"a.md": saved("é", "two", "three")}))
    backend.memory("notes").pages.save([Edit("a", "é\n2\nthree\n")])
    export_folder(backend, "notes", folder)
    assert files_in(folder) == {"a.md": saved("é", "2", "three")}


def test_a_new_folder_gets_each_files_own_extension_and_long_path(backend, make_folder, tmp_path):
    deep = "/".join(f"Level {level} {'0123456789abcdef' * 2}" for level in range(7))
    files = {"a.mdx": "1", "b.markdown": "2", f"{deep}.md": "3", f"{'long/' * 50}c.md": "4"}
    assert import_folder(backend, folder := make_folder(files)).added == 4
    export_folder(backend, "notes", tmp_path / "out")
    assert files_in(tmp_path / "out") == files_in(folder)


@pytest.mark.parametrize("path", ["../out.md", "/etc/out.md", "a/../../out.mdx", "C:\\out.md", ".git/out.md"])
def test_a_path_that_the_memory_was_sent_is_not_trusted(path):
    for name in (ref_of(path).name, "out"):
        assert path_like(Ref(name), path).rpartition(".")[0] == path_of(Ref(name)).rpartition(".")[0]


def test_a_file_that_would_import_as_the_page_is_left_as_it_is(backend, memory, make_folder):
    files = {"A.markdown": b"1\r\n", "Sub/b.MD": "2\n".encode("utf-16"), "n.node.json": b'{"b": 1, "a": 2}'}
    assert export_folder(backend, "notes", folder := make_folder(files)).unchanged == 3
    assert files_in(folder) == files


def test_a_branch_or_an_old_commit(backend, memory, tmp_path):
    old = memory.history.log().commits[0].hash
    memory.branches.fork("draft")
    memory.pages.save([Edit("a", "branch")], branch="draft")
    memory.pages.save([Edit("a", "trunk"), Edit("sub/b", None)])
    export_folder(backend, "notes", tmp_path / "draft", branch="draft")
    export_folder(backend, "notes", tmp_path / "old", at=old[:8])
    assert files_in(tmp_path / "draft") == files_in(tmp_path / "old") | {"a.md": b"branch"}
    assert files_in(tmp_path / "old")["a.md"] == b"1\n"


@posix
@pytest.mark.parametrize(
    ("link", "target"), [("sub", "."), ("a.md", "kept.md"), ("a.md", "absent.md"), ("sub", "absent")]
)
def test_no_link_leads_a_write_outside(backend, memory, make_folder, link, target):
    outside, folder = make_folder({"kept.md": "kept"}, "outside"), make_folder({})
    (folder / link).symlink_to(outside / target)
    with pytest.raises(Refused, match="link"):
        export_folder(backend, "notes", folder, force=True)
    assert files_in(outside) == {"kept.md": b"kept"}
    assert [file.name for file in folder.iterdir()] == [link]


@pytest.mark.parametrize("obstacle", ["sub", "a.md/inner.txt"])
def test_a_file_or_folder_in_the_way_stops_it(backend, memory, make_folder, obstacle):
    with pytest.raises(Refused, match="Move it"):
        export_folder(backend, "notes", folder := make_folder({obstacle: "mine"}), force=True)
    assert files_in(folder) == {obstacle: b"mine"}
