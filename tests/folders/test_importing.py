import os
import subprocess
import sys

import pytest

from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.limits import PAGE_BYTES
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
    assert (imported.created, imported.added, imported.skipped[0].path, steps[-1]) == (True, 4, "logo.png", (4, 4))
    assert memory.history.patches(imported.commit).total == 4
    assert import_folder(backend, make_folder({})).commit is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("z.md", b"caf\xe9", "not UTF-8"),
        ("z.md", "text".encode("utf-16-le"), "NUL"),
        ("z.md", b"x" * (PAGE_BYTES + 1), "limit of 5 MB"),
        ("z.node.json", "{", "not valid JSON"),
        ("z.md", f"Use ghp_{'x7Kq2mZp9Lw4' * 3}", "Line 1 of z.md"),
        ("a.mdx", "", "one page"),
        pytest.param("a.mdX", "", "one page", marks=linux),
        pytest.param("\xe9.mdx", "", "one page", marks=linux),
        pytest.param("z\udcff.md", "", "not UTF-8", marks=linux),
        pytest.param("z\nz.md", "", "control character", marks=linux),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_and_the_rest_come_in(backend, make_folder, name, content, cause):
    imported = import_folder(backend, make_folder({"a.md": "fine", "e\u0301.md": "fine", name: content}))
    ((path, why),) = [(file.path, file.why) for file in imported.refused]
    assert path == name
    assert cause in why
    assert texts(backend.memory("notes")) == {"a": "fine", "\xe9": "fine"}


@pytest.mark.parametrize("in_git", [True, False])
def test_what_git_ignores_and_what_tools_leave_stays_out(backend, make_folder, in_git):
    out = [
        "private/keys.md",
        "sub/draft.local.md",
        "a.sync-conflict-20260105-101500-ABCDEFG.md",
        "a (Ana's conflicted copy 2026-01-05).md",
        "a (Conflicted copy laptop 202601051015).md",
        "a_BACKUP_4711.md",
        "a.bak.md",
        "a.md~",
        "site/out/deep/b.md",
        "top.md",
    ]
    kept = ["a.md", "merge conflicts.md", "backup.md", "chapter 2.md", "sub/keep.local.md", "sub/top.md"]
    rules = {".gitignore": "# Mine\nprivate/\n/top.md\n**/out/**\n", "sub/.gitignore": "*.local.md\n!keep.local.md\n"}
    folder = make_folder(dict.fromkeys(out + kept, "1") | rules)
    if in_git:
        subprocess.run(["git", "init", "-q", folder], check=True)
    assert len(import_folder(backend, folder).skipped) == len(out)
    assert {f"{name}.md" for name in texts(backend.memory("notes"))} == set(kept)


def test_a_folder_that_git_ignores_as_a_whole_is_still_read(backend, make_folder):
    repo = make_folder({".gitignore": "build/\n", "build/docs/a.md": "1"})
    subprocess.run(["git", "init", "-q", repo], check=True)
    assert import_folder(backend, repo / "build").added == import_folder(backend, repo / "build/docs").added == 1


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
    assert texts(backend.memory("notes")) == {"a": "1"}
    assert {skipped.path for skipped in imported.skipped} == {*links, "pipe.md"}


def test_prune_removes_only_what_the_folder_speaks_for(backend, make_folder):
    files = {"Kept.md": "1", "gone.md": "2", ".hidden/page.md": "3", "node.node.json": "{}"}
    import_folder(backend, make_folder(files, "first"), project="notes", hidden=True)
    memory = backend.memory("notes")
    memory.branches.fork("draft")
    folder = make_folder({"kept.md": "1", ".hidden/page.md": "3"})
    assert import_folder(backend, folder).removed == 0
    assert import_folder(backend, folder, branch="draft", prune=True).removed == 1
    assert texts(memory).keys() - texts(memory, "draft").keys() == {"gone"}


def test_prune_never_wipes_a_memory_from_the_wrong_folder(backend, make_folder, tmp_path):
    import_folder(backend, make_folder({f"{name}.md": "1" for name in ["README", *"abcdefghijkl"]}))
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
    assert import_folder(backend, wrong[2], project="notes", prune=True, force=True).removed == 13
