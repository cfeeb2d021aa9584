"""A merge's default message, and whom it credits."""

import pytest

from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit, Ref
from tests.contract.support import head, save


@pytest.fixture
def agent(backend, memory):
    save(memory, {"a": "One.\n", "b": "Two.\n"})
    return backend.acting_as(Actor("coder", "mcp")).memory(memory.slug)


def merged(memory, **options):
    """The merge's commit, whose message is the one that was shown."""
    shown = memory.branches.merge_message("idea", **options)
    memory.branches.merge("idea", **options)
    assert head(memory).message == shown
    return head(memory)


def test_it_has_the_commits_words_and_not_anothers_summary(memory, agent):
    agent.branches.fork("idea", summary="Deploys skip the queue.")
    save(agent, {"a": "First.\n"}, "idea", message="Fix a typo\n\nIt misled people.")
    commit = merged(memory)
    assert commit.message == "Merge idea: Fix a typo\n\nIt misled people."
    assert (commit.written_by, commit.reviewed_by) == ((head(memory, "idea").author,), commit.author)


def test_what_was_dropped_left_or_merged_before_leaves_no_word(memory, agent):
    agent.branches.fork("idea")
    for page in "abcd":
        save(agent, {page: "New.\n"}, "idea", message=f"Write {page}")
    memory.branches.drop("idea", Ref("b"))
    assert merged(memory, only=[Ref("a")]).message == "Merge a from idea\n\n- Write a"
    save(agent, {"a": "Newer.\n", "d": None}, "idea", message="Go on\n\nReviewed-by: Boss")
    assert merged(memory).message == "Merge idea: a and c\n\n- Write c\n- Go on\n  Reviewed-by: Boss"


def test_ones_own_summary_is_the_subject_and_an_agent_is_no_reviewer(agent):
    agent.branches.fork("idea", summary="Count anew")
    save(agent, {"a": "First.\n"}, "idea", message="Fix a typo")
    commit = merged(agent)
    assert (commit.message, commit.reviewed_by) == ("Merge idea: Count anew\n\n- Fix a typo", None)


def test_dropping_a_part_of_a_change_is_reviewing_and_not_writing(memory, agent):
    agent.branches.fork("idea")
    save(agent, {"a": "First.\n\nWrong.\n"}, "idea", message="Count in words")
    writer = head(memory, "idea").author
    memory.branches.drop("idea", Ref("a"), edits=[Edit("a", "First.\n")], reason="That is wrong.")
    commit = merged(memory)
    assert (commit.message, commit.written_by) == ("Merge idea: Count in words", (writer,))
