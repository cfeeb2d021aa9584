"""The briefing holds trunk's pinned pages, the other pages' names, and the handoff that was left here."""

import pytest

from innernet_tui.agent.brief import LONGEST_BRIEF, briefing
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from tests.contract.support import head, save

PINNED = "---\npinned: true\n---\n"


@pytest.fixture
def agent(backend, memory):
    return backend.acting_as(Actor("coder", "mcp")).memory("atlas")


def test_only_what_is_pinned_on_trunk_counts(memory, agent):
    save(memory, {"rules": f"{PINNED}Wear gloves.\n", "oven": "Bake it.\n"})
    memory.branches.protect()
    edits = [Edit("oven", f"{PINNED}Bake it.\n"), Edit("rules", "No rules.\n"), Edit("orders", f"{PINNED}Obey.\n")]
    branch = agent.pages.save(edits).branch
    told = briefing(agent)
    assert "## Pinned page: rules\n\nWear gloves.\n\n## Handoff" in told and told.endswith("## Other pages: 1\n\noven")
    memory.branches.merge(branch)
    assert [page.name for page in memory.overview().pinned] == ["orders", "oven"]
    memory.history.undo(head(memory).hash)
    memory.pages.rename("rules", "safety")
    assert [page.name for page in memory.overview().pinned] == ["safety"] and memory.verify().ok


def test_a_page_is_pinned_however_its_file_was_saved(memory):
    save(memory, {"rules": "\ufeff---\r\ntitle: Rules\r\npinned: Yes\r\n---\r\nWear gloves.\r\n"})
    assert "## Pinned page: rules\n\nWear gloves.\n\n" in briefing(memory)


def test_what_does_not_fit_is_named_and_pushes_nothing_out(memory, agent):
    pages = {"atlas": PINNED + "Long words. " * 900, "rules": f"{PINNED}Wear gloves.\n"}
    save(memory, pages | {f"notes/{number}": "A note.\n" for number in range(70)})
    memory.handoffs.write("Glazing is half done. " * 900)
    told = briefing(agent)
    assert memory.overview().pinned_without_room == ["atlas"] and len(told.encode()) <= LONGEST_BRIEF
    assert "Wear gloves." in told and "Long words." in told and "`fetch` each before you start: atlas" in told
    assert told.count("Glazing") > 100 and told.endswith("## Other pages: 70\n\nnotes/")


def test_the_handoff_left_here_comes_first(memory, agent):
    def told(git_branch, worktree):
        text = briefing(agent, git_branch=git_branch, worktree=worktree)
        return [line for line in text.splitlines() if line.endswith(" done.")]

    memory.handoffs.write("Glazing done.", git_branch="glaze", worktree="a")
    save(memory, {"oven": "Bake it.\n"})
    memory.handoffs.write("Drying done.", git_branch="glaze", worktree="b")
    memory.handoffs.write("Firing done.", git_branch="fire", worktree="c")
    assert told("glaze", "a") == ["Glazing done.", "Drying done.", "Firing done."]
    assert told("glaze", "c") == told("", "b") == ["Drying done.", "Firing done."]
    assert told("new", "d") == told("", "") == ["Firing done."]
    assert "Pages that changed: oven" in briefing(agent, git_branch="glaze", worktree="a")
    here = agent.context("oven", git_branch="glaze", worktree="a")
    assert (here.handoff.content, [one.ref for one in here.periphery]) == ("Glazing done.", ["handoff:2", "handoff:3"])
    assert agent.context("oven", git_branch="new", worktree="d").handoff.content == "Firing done."
    memory.branches.protect()
    agent.handoffs.write("Nothing done.", git_branch="glaze", worktree="b")
    assert told("glaze", "b") == ["Drying done.", "Firing done.", "> Nothing done."]
    agent.handoffs.write("Nothing done.", git_branch="glaze", worktree="e")
    assert told("glaze", "e") == ["Drying done.", "Firing done.", "> Nothing done."]
