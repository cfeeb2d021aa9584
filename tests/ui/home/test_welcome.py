"""An empty store offers the ways in."""

from innernet_tui.folders.links import link_of
from innernet_tui.sample import open_sample
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, ProjectDrafts
from innernet_tui.ui.home.app import InnernetApp
from innernet_tui.ui.kit.draft_files import stored_drafts
from tests.folders.test_git_history import Repo
from tests.ui.driver import drive

WELCOME = "There is no project here yet"


async def test_a_new_project(app, backend):
    async with app(ready=WELCOME) as user:
        await user.do("c", *"Field Notes", "enter")
        await user.see("field-notes ▸ trunk", "No page yet")
    assert backend.projects().projects[0].name == "Field Notes"


async def test_a_folder_of_markdown(app, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    async with app(ready=WELCOME) as user:
        await user.press("j", "enter", *str(folder), "enter")
        await user.see(".markdown")
        (folder / "plan.md").write_text("Go north.\n")
        await user.do("enter")
        await user.see("notes ▸ trunk", "Imported 1 page", "notes/ ✓")
        await user.do("3")
        await user.see("Go north.")


async def test_the_sample_leaves_the_store_empty(app, backend):
    async with app(ready=WELCOME) as user:
        await user.do("enter")
        await user.see("usage-pricing", "sample")
    assert backend.projects().total == 0


async def test_the_sample_neither_leaves_drafts_nor_shows_others(app):
    ProjectDrafts("elsewhere.db", "notes").keep(DraftSubject("dimension", "plan"), EditedText("Mine.", "", "absent"))
    async with app(ready=WELCOME) as user:
        await user.do("enter")
        await user.see("usage-pricing")
        await user.do("3", "e", *"Just trying", "escape")
        await user.see("● 1 draft")
    assert [draft.data["text"] for draft in stored_drafts()] == ["Mine."]


async def test_the_demo_leaves_no_draft():
    with open_sample() as sample:
        async with drive(InnernetApp(sample, "atlas", is_sample=True)) as user:
            await user.see("usage-pricing")
            await user.do("H", *"Just trying", "escape")
            await user.see("● 1 draft")
    assert not stored_drafts()


async def test_a_folder_in_git_is_offered_its_history(app, backend, tmp_path, monkeypatch):
    repo = Repo(tmp_path / "handbook")
    repo.commit("Ana", "Plan the trip", {"plan.md": "Go north.\n"})
    monkeypatch.chdir(repo.root)
    async with app(ready=WELCOME) as user:
        await user.see("with its git history")
        await user.do("I", "enter")
        await user.see("Commit them to the git branch memory?")
        await user.do("n")
        await user.see("handbook ▸ trunk", "Plan the trip", "handbook/ ✓")
    assert link_of(repo.root).commit_to is None
