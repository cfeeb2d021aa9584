"""Threads follow their text, and say whose turn it is."""

import pytest

from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit, Ref

TRIAL = "# Pricing\n\nThe trial lasts 14 days. It needs no card.\n\nRefunds take a week.\n"


@pytest.fixture
def agent(backend, memory):
    agent = backend.acting_as(Actor("claude", "mcp")).memory(memory.slug)
    memory.pages.save([Edit("pricing", "# Pricing\n\nThere is no trial.\n\nRefunds take a week.\n")])
    agent.branches.fork("trial")
    agent.pages.save([Edit("pricing", TRIAL)], branch="trial")
    return agent


def only(memory):
    (thread,) = memory.comments.list("trial", resolved=True).threads
    return thread


def test_the_turn_goes_back_and_forth_until_the_thread_is_resolved(memory, agent):
    head = memory.branches.get("trial").head
    thread = memory.comments.start("trial", "Why 14?", page="pricing", quote="14 days")
    assert thread.waits_for.endswith("claude") and not memory.branches.get("trial").your_turn
    assert [one.id for one in agent.comments.waiting().threads] == [thread.id]
    assert not memory.comments.waiting().threads

    agent.comments.reply(thread.id, "Sales asked for it.")
    branch = memory.branches.get("trial")
    assert (branch.your_turn, branch.open_threads, branch.head) == (True, 1, head)
    assert not agent.comments.waiting().threads

    memory.comments.resolve(thread.id)
    assert not memory.comments.list("trial").threads and memory.branches.get("trial").open_threads == 0
    assert [one.text for one in only(memory).comments] == ["Why 14?", "Sales asked for it."]
    assert not memory.comments.reopen(thread.id).resolved


def test_an_agent_s_own_question_is_the_turn_of_whoever_reviews(memory, agent):
    thread = agent.comments.start("trial", "Is this ready?")
    assert (thread.page, thread.quote, thread.waits_for) == (None, None, None)
    assert memory.branches.get("trial").your_turn


def test_a_thread_follows_rewrapping_edits_and_a_rename_and_says_when_its_text_is_gone(memory, agent):
    memory.comments.start("trial", "Too short.", page="pricing", quote="The trial lasts 14 days.")
    moved = TRIAL.replace("# Pricing\n", "# Pricing\n\nNew.\n").replace("lasts 14", "lasts\n30")
    agent.pages.save([Edit("pricing", moved)], branch="trial")
    agent.pages.rename("pricing", "plans", branch="trial")
    thread = only(memory)
    assert (thread.page, thread.outdated) == ("plans", False)
    assert (thread.location.first_line, thread.location.text) == (5, "The trial lasts\n30 days.")
    agent.pages.save([Edit("plans", "# Pricing\n\nRefunds take a week.\n")], branch="trial")
    assert only(memory).outdated and only(memory).quote == "The trial lasts 14 days."


def test_text_that_the_branch_removed_can_be_quoted(memory, agent):
    thread = memory.comments.start("trial", "Keep this.", page="pricing", quote="There is no trial.")
    assert (thread.location.side, thread.outdated) == ("base", False)


def test_of_two_places_the_changed_one_is_meant(memory, agent):
    agent.pages.save([Edit("pricing", TRIAL + "\nSetup takes a week.\n")], branch="trial")
    assert memory.comments.start("trial", "Sure?", page="pricing", quote="a week").location.first_line == 7
    assert memory.comments.start("trial", "Sure?", page="pricing", quote="a week", line=5).location.first_line == 5


def test_a_reason_outlives_the_change_that_was_dropped(memory, agent):
    memory.comments.start("trial", "No trials.", page="pricing", quote="It needs no card.")
    memory.branches.drop("trial", Ref("pricing"))
    (thread,) = agent.comments.waiting().threads
    assert (thread.page, thread.outdated) == ("pricing", True)


def test_bad_comments_are_refused_and_leave_nothing(memory, agent):
    for error, text, where in [
        (InvalidInput, " \n", {}),
        (InvalidInput, "x", {"quote": "14 days"}),
        (NotFound, "x", {"page": "prising"}),
        (NotFound, "x", {"page": "pricing", "quote": "15 days"}),
    ]:
        with pytest.raises(error):
            memory.comments.start("trial", text, **where)
    with pytest.raises(NotFound):
        memory.comments.reply(10**30, "x")
    assert memory.comments.list("trial", resolved=True).total == 0
    memory.branches.merge("trial")
    with pytest.raises(Refused):
        memory.comments.start("trial", "Late.")


def test_a_backup_keeps_threads_read_marks_and_the_inbox(backend, memory, agent):
    memory.comments.start("trial", "Why?", page="pricing", quote="14 days")
    memory.reviews.mark("trial", unread=[Ref("pricing")])
    agent.pages.save([Edit("faq", "Seen.\n")])
    memory.inbox.catch_up()
    copy = backend.memory(backend.restore(memory.backup(), slug="copy").slug)
    assert copy.reviews.get("trial").threads == memory.reviews.get("trial").threads
    assert copy.inbox.list().total == 0 and copy.verify().ok
