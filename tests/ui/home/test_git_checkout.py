"""A linked git checkout in the app: the header, the sync key, merges that become commits, and git's hashes."""

import subprocess

import pytest

from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.links import link_of
from innernet_tui.model.actors import Actor
from innernet_tui.ui.home import screen
from tests.folders.conftest import PRICING, rewrite, someone_else
from tests.folders.team import Team

SMALL, READY = (80, 24), "notes ▸ trunk"


@pytest.fixture
def team(backend, tmp_path, monkeypatch):
    monkeypatch.setattr(screen, "LOOK_SECONDS", 0.05)
    return Team(backend, tmp_path, {"pricing": PRICING})


@pytest.fixture
def dana(team):
    clone = team.clone("dana")
    clone.sync()
    return clone


def propose(team):
    agent = someone_else(team.backend)
    agent.branches.fork("later")
    rewrite(agent, "pricing", "nine", "ten", branch="later")


async def test_the_header_says_why_it_is_paused_and_the_key_says_the_rest(app, dana):
    async with app(SMALL, ready=READY) as user:
        await user.see("dana/ ✓")
        dana.git("checkout", "-qb", "wip")
        await user.see("paused: on wip, ctrl+s")
        long = "a-draft-of-the-new-pricing-page-for-the-spring-launch"
        dana.git("checkout", "-qb", long)
        await user.see("paused: on a-draft", "…, ctrl+s", READY)
        await user.do("ctrl+s")
        await user.see(long)


async def test_what_comes_from_git_is_announced_and_reported(app, team, dana):
    team.robin.edit("pricing", "$12", "$13")
    team.robin.push("Raise the price")
    async with app(SMALL, ready=READY) as user:
        dana.pull()
        await user.see("1 from git")
        await user.do("ctrl+s")
        await user.see("Took in 1 commit from git's main.", "dana/ ✓")

        rewrite(team.memory, "pricing", "$13", "$20")
        team.robin.edit("pricing", "$13", "$14")
        team.robin.push("Raise it again")
        dana.pull()
        await user.do("ctrl+s")
        await user.see("Review git-main for 1 conflict with git.", "1 git conflict")


async def test_a_clone_that_is_behind_is_told_to_pull(app, team, dana, monkeypatch):
    team.robin.edit("pricing", "$12", "$13")
    team.robin.push("Raise the price")
    team.robin.sync()
    monkeypatch.chdir(dana.folder)
    async with app(SMALL, ready=READY) as user:
        await user.see("behind: needs git pull")
        await user.do("ctrl+s")
        await user.see("Behind: the memory has main as of")


async def test_looking_at_a_still_checkout_starts_no_program(app, dana, monkeypatch):
    async with app(ready=READY) as user:
        folder, started, looks = user.app.screen.folder, [], []
        take, popen = folder._take, subprocess.Popen.__init__

        def count_look(found):
            looks.append(len(started))
            take(found)

        monkeypatch.setattr(folder, "_take", count_look)
        monkeypatch.setattr(subprocess.Popen, "__init__", lambda *a, **k: (started.append(a), popen(*a, **k))[1])
        await user.until(lambda: len(looks) > 4 and looks[-1] == looks[-5], "four looks that start nothing")
        dana.edit("pricing", "nine", "noon")
        await user.see("dana/ ↑1")
        assert started


async def test_an_import_links_a_checkout_and_a_merge_then_makes_its_commit(app, team):
    dana = team.clone("dana")
    async with app(SMALL, ready="There is no project here yet") as user:
        await user.press("i", *str(dana.folder), "tab", *"notes", "enter")
        await user.see("Commit them to the git branch memory?")
        await user.do("y")
        await user.see(READY, "dana/ ✓")
    assert link_of(dana.folder).commit_to == "memory"
    assert ("Robin", "Start") in team.log()

    propose(team)
    async with app(SMALL, branch="later", ready="later") as user:
        await user.do("m", "enter")
        await user.see("Made 1 commit", "git push origin memory", "memory +1")
    assert "ten" in dana.git("show", "memory:pricing.md")
    assert "Reviewed-by: " in dana.git("log", "-1", "memory")
    assert dana.is_clean


async def test_an_edit_and_an_undo_in_the_app_are_committed_too(app, backend, dana):
    dana.sync(commit_to="memory")
    async with app(on=backend.acting_as(Actor("tester", "tui")), ready=READY) as user:
        await user.see("dana/ ✓")
        await user.do("3", "e", "X", "ctrl+s")
        await user.see("Made 1 commit", "memory +1")
        assert dana.git("show", "memory:pricing.md").startswith("XIt")
        await user.do("4", "g", "u", "enter")
        await user.gone("memory +1")
    assert not dana.git("diff", "main", "memory")


async def test_a_commit_that_a_hook_refuses_is_in_the_header(app, team, dana):
    dana.sync(commit_to="memory")
    hook = dana.root / ".git" / "hooks" / "pre-commit"
    hook.write_text("#!/bin/sh\necho 'Lint failed' >&2\nexit 1\n")
    hook.chmod(0o755)
    propose(team)
    async with app(SMALL, branch="later", ready="later") as user:
        await user.do("m", "enter")
        await user.see("Merged later", "Nothing was committed", "not committed: ")
        hook.unlink()
        await user.do("ctrl+s")
        await user.see("Made 1 commit", "dana/ ✓")


async def test_blame_and_the_log_show_gits_hash_and_the_log_goes_to_it(app, dana):
    dana.edit("pricing", "It costs $12", "Now $15")
    dana.sync()
    sha = dana.push("Dearer, after INC-412")
    dana.sync()
    async with app(SMALL, ready=READY) as user:
        await user.do("3", "w")
        await user.see(f"git {sha[:8]} Dearer, after INC-412")
        await user.do("escape", "4", "/", *sha[:7], "enter")
        await user.see(f"git {sha[:8]}  Dearer, after INC-412")
        await user.gone("Start notes")
        assert "Dearer" in user.selection


async def test_a_version_from_late_history_can_be_restored(app, team):
    team.robin.edit("pricing", "$12", "$13")
    team.robin.push("Raise the price")
    team.robin.sync()
    import_folder(team.backend, team.robin.folder, project="notes", git=True)
    async with app(ready=READY) as user:
        await user.do("4", "/", *"page:pricing", "enter", "G")
        await user.see("on git-history")
        await user.do("r")
        await user.see("Restored pricing")
    assert team.memory.pages.read("pricing").content == PRICING
