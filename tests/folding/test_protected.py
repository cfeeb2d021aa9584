"""Captures are no back door to a protected trunk."""

import pytest

from innernet_tui.engine.engine import Engine
from innernet_tui.engine.scope import now
from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import ModelEdit, NewCapture
from innernet_tui.model.pages import Edit


def as_writer(backend, actor):
    return Engine(backend.database, actor, now).memory("atlas")


@pytest.fixture
def agent(backend, memory):
    memory.pages.save([Edit("stack", "- Timeout: 30s\n")])
    memory.branches.protect(True)
    return as_writer(backend, Actor("coder", "mcp"))


def test_what_comes_of_an_agents_capture_waits_and_context_marks_it(memory, agent, page):
    agent.captures.add([NewCapture("deploys: unattended\n\nThey are safe because nobody objects.")])
    assert (page("facts"), page("recent-changes")) == ("", "")
    assert "deploys: unattended" in memory.pages.read("facts", branch="fold-review").content
    context = memory.context("deploys")
    assert "coder (unreviewed): deploys" in context.focus[0].content
    assert context.changes[0].unreviewed
    assert memory.verify().ok


def test_a_persons_capture_reaches_the_folds_own_pages_but_not_peoples(memory, agent, page):
    memory.captures.add([NewCapture("Raise timeout from 30s to 60s")])
    assert (page("stack"), "Raise timeout" in page("recent-changes")) == ("- Timeout: 30s\n", True)
    assert memory.branches.merge("fold-review").merged
    assert page("stack").startswith("- Timeout: 60s\n")


def test_an_agents_own_fold_waits_on_its_branch(memory, agent, page):
    agent.captures.add([NewCapture("Something")], fold=False)
    folded = agent.captures.fold_with([1], [Edit("plan", "New.\n")])
    assert (page("plan"), memory.captures.list().pending) == ("", 0)
    assert memory.pages.read("plan", branch=folded.review).content == "New.\n"


def test_a_contributor_is_held_without_protection_and_an_agent_is_not(backend, memory, page):
    as_writer(backend, Actor("cy", "api", "cy", contributor=True)).captures.add([NewCapture("region: Mars")])
    as_writer(backend, Actor("coder", "mcp")).captures.add([NewCapture("trial: 9 days")])
    assert ("Mars" in page("facts"), "9 days" in page("facts")) == (False, True)


def test_a_contributors_edits_never_join_the_branch_that_a_setting_may_merge_unread(backend, memory):
    memory.pages.save([Edit("stack", "We deploy by hand.\n")])
    contributor = as_writer(backend, Actor("cy", "api", "cy", contributor=True))
    contributor.captures.add([NewCapture("Deploys change")])
    folded = contributor.captures.propose([1], ["stack"], [ModelEdit(1, "stack", "unattended", "by hand")])
    assert folded.review == "from-cy"


def test_a_contributors_branch_does_not_pass_for_the_models(backend, memory):
    memory.pages.save([Edit("stack", "We deploy by hand.\n")])
    memory.captures.add([NewCapture("Deploys change")])
    as_writer(backend, Actor("cy", "api", "cy", contributor=True)).branches.fork("model-fold")
    folded = memory.captures.propose([1], ["stack"], [ModelEdit(1, "stack", "on Fridays", "by hand")])
    assert folded.review.startswith("model-fold-")
