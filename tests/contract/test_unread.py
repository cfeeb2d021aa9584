"""Read marks on a branch, and the inbox on trunk."""

import pytest

from innernet_tui.errors import Moved, Refused
from innernet_tui.model.actors import Actor
from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.model.reviews import ReadPage

PAGE = "One.\n\nTwo.\n\nThree.\n"


@pytest.fixture
def me(backend, memory):
    memory.pages.save([Edit("a", PAGE), Edit("b", PAGE)])
    return backend.acting_as(Actor("tester", "tui")).memory(memory.slug)


@pytest.fixture
def agent(backend, memory):
    return backend.acting_as(Actor("claude", "mcp")).memory(memory.slug)


def edit(memory, name, old, new, branch=None):
    text = memory.pages.read(name, branch=branch).content
    memory.pages.save([Edit(name, text.replace(old, new))], branch=branch)


def read(memory, name):
    (found,) = memory.branches.compare("idea", [Ref(name)])
    memory.reviews.mark("idea", [ReadPage(name, found.branch and found.branch.version, found.base.version)])


def states(memory):
    return {mark.name: mark.state for mark in memory.reviews.get("idea").marks}


def test_a_page_that_changes_after_it_was_read_gives_only_what_is_new(me, agent):
    agent.branches.fork("idea")
    for name in "ab":
        edit(agent, name, "One.", "First.", "idea")
    revision = me.revision()
    read(me, "a")
    assert states(me) == {"a": "read", "b": "unread"} and me.revision() == revision
    edit(me, "a", "Two.", "Second.", "idea")
    assert states(me)["a"] == "read"
    edit(agent, "a", "Three.", "Agents may deploy.", "idea")
    assert states(me)["a"] == "changed"
    (patch,) = me.reviews.since_read("idea", [Ref("a"), Ref("b")])
    assert patch.before.content == "First.\n\nSecond.\n\nThree.\n"
    me.reviews.mark("idea", unread=[Ref("a")])
    assert states(me)["a"] == "unread"


@pytest.mark.parametrize("change", ["rename", "remove"])
def test_a_rename_or_a_removal_after_reading_is_news(me, agent, change):
    agent.branches.fork("idea")
    edit(agent, "a", "One.", "First.", "idea")
    read(me, "a")
    if change == "rename":
        agent.pages.rename("a", "c", branch="idea")
    else:
        agent.pages.save([Edit("a", None)], branch="idea")
    assert list(states(me).values()) == ["changed"]


def test_accepting_a_conflict_reads_it(me, agent):
    agent.branches.fork("idea")
    edit(agent, "a", "One.", "First.", "idea")
    edit(me, "a", "Three.", "Third.")
    accepted = me.reviews.accept("idea", Resolution("a", "proposal"))
    assert [(mark.name, mark.state) for mark in accepted.review.marks] == [("a", "read")]
    assert (accepted.commit, accepted.review.revision) == (accepted.review.diff.head, me.revision())
    assert me.verify().ok


def test_the_inbox_has_others_changes_and_never_one_s_own(me, agent):
    assert me.inbox.list().total == 0
    edit(agent, "a", "One.", "First.")
    edit(me, "a", "Three.", "Third.")
    edit(me, "b", "Two.", "Second.")
    agent.pages.save([Edit("c", "New.\n")], message="Add c")
    found = me.inbox.list()
    assert [(one.change.name, one.change.status) for one in found.changes] == [("a", "modified"), ("c", "added")]
    assert [(one.commits, one.pages, one.message) for one in found.authors] == [(2, 2, "Add c")]
    (patch,) = me.inbox.compare([Ref("a"), Ref("b")])
    assert patch.patch.before.content == "One.\n\nTwo.\n\nThird.\n"

    edit(agent, "b", "One.", "Late.")
    me.inbox.catch_up(found.head)
    assert [one.change.name for one in me.inbox.list().changes] == ["b"]


def test_taking_back_an_author_s_run_keeps_everyone_else_s_edits(backend, me, agent):
    other = backend.acting_as(Actor("codex", "mcp")).memory(me.slug)
    edit(agent, "a", "One.", "First.")
    edit(other, "a", "Three.", "Third.")
    agent.pages.rename("b", "moved")
    agent.pages.save([Edit("c", "New.\n")])
    saved = me.inbox.take_back(author=me.inbox.list().authors[0].author)
    assert [page.name for page in me.pages.list().pages] == ["a", "b"]
    assert me.pages.read("a").content == "One.\n\nTwo.\n\nThird.\n"
    me.inbox.take_back(pages=[Ref("a")])
    assert me.pages.read("a").content == PAGE and me.inbox.list().total == 0
    me.history.undo(saved.commit)
    assert [page.name for page in me.pages.list().pages] == ["a", "c", "moved"] and me.verify().ok


def test_nothing_is_taken_back_that_was_not_seen_or_that_overlaps(me, agent):
    edit(agent, "a", "One.", "The price is $5.")
    head = me.inbox.list().head
    edit(agent, "a", "Three.", "Third.")
    with pytest.raises(Moved):
        me.inbox.take_back(pages=[Ref("a")], head=head)
    edit(me, "a", "$5", "$6")
    with pytest.raises(Refused, match="overlap"):
        me.inbox.take_back(pages=[Ref("a")])
