"""Notes marked `type: user` stay out of a memory, with their index."""

import pytest

from innernet_tui.folders.export_folder import export_folder
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.model.pages import Edit
from tests.folders.conftest import link_to, texts
from tests.folders.team import Team

ME = "---\ntype: user\n---\nLikes tea.\n"
PERSONAL = [
    *("type: user # about me", "type :\t'User'", '"type": "user"', "metadata:\n  type: user", "type:\n  user"),
    *("metadata: {type: user}", "metadata: { name: me, type: user, a: 1 }", '{"type":"user"}', "type: [user]"),
    *("type: >-\n  user", "type: !!str user", "a: &kind user\ntype: *kind", "? type\n: user", "type:\n- user"),
    *("\n# Mine\ndescription: not: valid\ntype: user", "type: # which\n  user"),
]
SHARED = [
    *("type: user guide", "type: users", "content-type: user", "# type: user", "type: project\nuser: me"),
    *("description: sets role, type: user", "type:\nuser: me", "title: A\n---\ntype: user"),
]


def test_the_mark_counts_however_it_is_spelt(backend, make_folder):
    files = {f"{number}.md": f"---\n{front}\n---\nText.\n" for number, front in enumerate(PERSONAL + SHARED)}
    files |= {"toml.md": '+++\ntype = "user"\n+++\n', "windows.md": ME.replace("\n", "\r\n").encode("utf-16")}
    imported = import_folder(backend, make_folder(files))
    held_back = {f"{number}.md" for number in range(len(PERSONAL))} | {"toml.md", "windows.md"}
    assert {file.path for file in imported.skipped} == held_back


@pytest.mark.parametrize(
    ("note", "index"),
    [("me.md", "Likes tea."), ("sub/me.md", "[Me](<sub/me.md#tea>)"), ("sub/me.md", "[[sub/me]] likes tea")],
)
def test_an_index_stays_back_with_its_notes(backend, make_folder, note, index):
    folder = make_folder({note: ME, "MEMORY.md": index, "ram/memory.md": "See [this](gone.md)."})
    assert {file.path for file in import_folder(backend, folder).skipped} == {note, "MEMORY.md"}


def test_a_page_that_is_there_already_stays(backend, make_folder):
    folder = make_folder({"me.md": ME, "fine.md": "Fine.\n"})
    import_folder(backend, folder, personal=True)
    memory = backend.memory("notes")
    make_folder({"me.md": ME + "And cake.\n"})
    import_folder(backend, folder, prune=True)
    sync_folder(backend, link_to(backend, folder))
    assert (texts(memory)["me"], (folder / "me.md").read_text()) == (ME, ME + "And cake.\n")

    memory.pages.save([Edit("me", ME + "And jam.\n")])
    export_folder(backend, memory.slug, out := make_folder({"me.md": ME}, "out"))
    assert (out / "me.md").read_text() == ME + "And jam.\n"


def test_it_stays_too_when_git_is_read_afresh(backend, tmp_path):
    team = Team(backend, tmp_path, {"me": "Likes tea.\n", "ops": "Answer in ten minutes.\n"})
    team.clone("Ana").sync()
    team.robin.write(me=ME + "And cake.\n", ops="Answer in five minutes.\n")
    team.robin.git("checkout", "-q", "--orphan", "anew")
    team.robin.commit("Start again")
    team.robin.git("push", "-qf", "origin", "anew:main")
    team.clone("Bo").sync("main")
    assert texts(team.memory) == {"me": "Likes tea.\n", "ops": "Answer in five minutes.\n"}


def test_gits_versions_from_before_the_mark_stay_back_too(backend, tmp_path):
    team = Team(backend, tmp_path, {"me": "Likes tea.\n", "ops": "Answer in ten minutes.\n"})
    team.robin.write(me=ME)
    team.robin.push("Mark it")
    import_folder(backend, team.robin.folder, project="notes", git=True)
    assert list(texts(team.memory)) == ["ops"]
    assert not team.memory.redact("Likes tea", dry_run=True).found
