"""Read marks on a branch, and the inbox on trunk."""

import pytest

from innernet_tui.errors import InvalidInput, Moved, NotFound, Refused
from innernet_tui.model.actors import Actor
from innernet_tui.model.branches import Resolution
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.model.reviews import ReadPage
from tests.contract.support import resolve, save, texts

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
    memory.reviews.mark(
        "idea", [ReadPage(name, found.branch and found.branch.version, found.base and found.base.version)]
    )


def states(memory):
    return {mark.name: mark.state for mark in memory.reviews.get("idea").marks}


@pytest.fixture
def read_branch(me, agent):
    """`idea` changes the page `a`, and I have read that."""
    agent.branches.fork("idea")
    edit(agent, "a", "One.", "First.", "idea")
    read(me, "a")


def news(memory, name="a"):
    patches = memory.reviews.since_read("idea", [Ref(name)])
    return [tuple(side and side.content for side in (patch.before, patch.after)) for patch in patches]


def inbox(memory):
    return {one.change.name: one.change.status for one in memory.inbox.list().changes}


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


@pytest.mark.parametrize("trigger", ["cli", "api", "mcp"])
def test_an_edit_under_my_name_is_news_unless_i_made_it_in_the_app(backend, me, read_branch, trigger):
    edit(backend.acting_as(Actor("tester", trigger)).memory(me.slug), "a", "Two.", "Second.", "idea")
    assert states(me) == {"a": "changed"}


def test_my_own_edits_in_the_app_are_no_news(me, read_branch):
    edit(me, "a", "Two.", "Second.", "idea")
    me.pages.rename("a", "c", branch="idea")
    assert states(me) == {"c": "read"}
    save(me, {"c": None}, "idea")
    assert states(me) == {"a": "read"}


def test_a_page_that_comes_back_after_i_read_its_removal_is_new(me, agent):
    agent.branches.fork("idea")
    save(agent, {"a": None}, "idea")
    read(me, "a")
    assert states(me) == {"a": "read"}
    save(agent, {"a": "Back.\n"}, "idea")
    assert news(me) == [(None, "Back.\n")] and news(me, "b") == []


def test_trunk_s_text_coming_in_is_no_news(me, agent, read_branch):
    edit(me, "a", "Three.", "Third.")
    resolve(agent, "a", "proposal")
    assert states(me) == {"a": "read"}
    edit(agent, "a", "Two.", "Second.", "idea")
    assert news(me) == [("First.\n\nTwo.\n\nThird.\n", "First.\n\nSecond.\n\nThird.\n")]


def test_a_clash_that_someone_else_settled_is_shown_against_what_i_read(me, agent, read_branch):
    edit(me, "a", "One.", "Uno.")
    resolve(agent, "a", "content", "Eins.\n")
    assert news(me) == [("First.\n\nTwo.\n\nThree.\n", "Eins.\n")]


def test_a_clash_that_i_settled_in_the_app_is_no_news(me, read_branch):
    edit(me, "a", "Three.", "Third.")
    resolve(me, "a", "branch")
    assert states(me) == {"a": "read"}


def test_an_added_page_is_news_when_it_changes_or_takes_the_place_of_trunk_s(me, agent):
    agent.branches.fork("idea")
    save(agent, {"c": "New.\n"}, "idea")
    read(me, "c")
    save(agent, {"c": "Newer.\n"}, "idea")
    assert news(me, "c") == [("New.\n", "Newer.\n")]
    save(me, {"c": "Mine.\n"})
    resolve(agent, "c", "branch")
    assert states(me)["c"] != "read"


def test_of_a_rename_only_the_links_that_follow_it_need_no_reading(me, agent):
    save(me, {"links": "See [[a]].\n", "more": "See [[a]].\n", "gone": "Old.\n"})
    agent.branches.fork("idea")
    edit(agent, "more", "See", "Read", "idea")
    read(me, "more")
    agent.pages.rename("a", "c", branch="idea")
    save(agent, {"b": "Other.\n", "gone": None, "new": "New.\n"}, "idea")
    assert [name for name, state in states(me).items() if state == "read"] == ["links", "more"]
    agent.pages.rename("more", "most", branch="idea")
    agent.pages.rename("links", "index", branch="idea")
    assert (states(me)["most"], states(me)["index"]) == ("changed", "unread")


def test_accepting_one_conflict_reads_no_other_page(me, agent):
    agent.branches.fork("idea")
    save(agent, {"a": "Theirs.\n", "b": "Unseen.\n"}, "idea")
    save(me, {"a": "Mine.\n"})
    me.reviews.accept("idea", Resolution("a", "branch"))
    assert states(me) == {"a": "read", "b": "unread"}


def test_a_version_that_the_page_never_had_cannot_be_marked(me, read_branch):
    with pytest.raises(InvalidInput, match="never had"):
        me.reviews.mark("idea", [ReadPage("a", "0" * 40, None)])


def test_a_new_project_s_inbox_is_empty(memory):
    assert memory.inbox.list().total == 0


def test_the_inbox_comes_in_parts_and_tells_each_kind_of_change(me, agent):
    me.inbox.catch_up()
    agent.pages.rename("a", "c")
    save(agent, {"b": None, "d": "New.\n", "brief": "Gone soon.\n"})
    save(agent, {"brief": None})
    first = me.inbox.list(limit=2)
    rest = me.inbox.list(cursor=first.next, limit=2)
    told = [(one.change.name, one.change.status, one.change.old_name) for one in first.changes + rest.changes]
    assert told == [("b", "removed", None), ("c", "modified", "a"), ("d", "added", None)] and rest.next is None
    patches = me.inbox.compare([Ref("b"), Ref("c"), Ref("d")])
    assert [one.patch.change for one in patches] == [one.change for one in first.changes + rest.changes]


def test_the_inbox_starts_from_my_edit_and_credits_only_others_commits(me, agent):
    edit(me, "a", "Two.", "Second.")
    edit(agent, "a", "One.", "First.")
    edit(me, "a", "Three.", "Third.")
    (found,) = me.inbox.compare([Ref("a")])
    assert (found.patch.before.content, found.patch.change.old_name) == ("One.\n\nSecond.\n\nThird.\n", None)
    assert [commit.trigger for commit in found.commits] == ["mcp"]


def test_an_old_copy_that_erases_my_edit_is_in_the_inbox(me, agent):
    edit(agent, "a", "One.", "First.")
    edit(me, "a", "Three.", "Third.")
    save(agent, {"a": PAGE})
    assert inbox(me) == {"a": "modified"}
    me.inbox.take_back(pages=[Ref("a")])
    assert me.pages.read("a").content == "One.\n\nTwo.\n\nThird.\n"


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [(["Other.\n"], PAGE), ([None], PAGE), (["Other.\n", PAGE], None), (["Other.\n", PAGE], "Mine.\n")],
)
def test_a_change_that_was_reversed_leaves_nothing_to_read_or_take_back(me, agent, theirs, mine):
    for text in theirs:
        save(agent, {"a": text})
    save(me, {"a": mine})
    assert inbox(me) == {} and me.inbox.compare([Ref("a")]) == ()
    with pytest.raises(NotFound):
        me.inbox.take_back(pages=[Ref("a")])


@pytest.mark.parametrize(
    ("name", "theirs", "mine"), [("a", "Other.\n", None), ("a", None, "Mine.\n"), ("c", "New.\n", "Mine.\n")]
)
def test_a_removal_on_either_side_overlaps_an_edit(me, agent, name, theirs, mine):
    save(agent, {name: theirs})
    save(me, {name: mine})
    assert list(inbox(me)) == [name]
    with pytest.raises(Refused, match="overlap"):
        me.inbox.take_back(pages=[Ref(name)])


def test_taking_back_a_rename_keeps_my_edit_and_my_own_name_for_the_page(me, agent):
    agent.pages.rename("a", "c")
    edit(agent, "b", "One.", "First.")
    save(me, {"c": "Mine.\n"})
    me.pages.rename("b", "d")
    me.inbox.take_back(pages=[Ref("c")])
    assert inbox(me) == {"d": "modified"}
    me.inbox.take_back(pages=[Ref("d")])
    assert texts(me) == {"a": "Mine.\n", "d": PAGE}


def test_taking_back_an_addition_and_a_removal_says_what_it_did(me, agent):
    save(agent, {"a": None, "c": "New.\n"})
    (author,) = me.inbox.list().authors
    saved = me.inbox.take_back(author=author.author)
    assert (saved.added, saved.modified, saved.removed) == (1, 0, 1) and texts(me) == {"a": PAGE, "b": PAGE}
    assert me.history.commit(saved.commit).message == f"Take back {author.author}'s changes to a and c"


def test_taking_back_needs_a_choice_a_head_on_trunk_and_a_free_name(me, agent):
    agent.pages.rename("a", "c")
    with pytest.raises(InvalidInput, match="Name the pages"):
        me.inbox.take_back()
    with pytest.raises(InvalidInput, match="on idea"):
        me.inbox.take_back(pages=[Ref("c")], head=me.branches.fork("idea").head)
    save(me, {"a": "Another page.\n"})
    with pytest.raises(Refused, match="Another page"):
        me.inbox.take_back(pages=[Ref("c")])


def test_a_fold_that_i_set_off_is_not_my_own_edit(me):
    me.captures.add([NewCapture("fact: region: eu-west", "cli")])
    assert [one.author for one in me.inbox.list().authors] == ["tester (fold)"]


def test_a_page_that_came_and_went_leaves_nothing_to_take_back(me, agent):
    save(agent, {"c": "Gone soon.\n"})
    save(agent, {"c": None})
    with pytest.raises(NotFound):
        me.inbox.take_back(pages=[Ref("c")])


SECTION = "## Backups\n\nThey run every night at two. They are kept for a month, and one is restored each quarter.\n"


@pytest.fixture
def read_move(me, agent):
    """`idea` moves a section from `a` to `b`, and I have read `a`."""
    me.pages.save([Edit("a", f"{PAGE}\n{SECTION}")])
    agent.branches.fork("idea")
    agent.pages.save([Edit("a", PAGE), Edit("b", f"{PAGE}\n{SECTION}")], branch="idea")
    read(me, "a")


@pytest.mark.parametrize("gone", [f"\n{SECTION}", "They run every night at two. "])
def test_a_page_is_read_again_when_text_that_left_it_is_taken_from_its_new_page(me, agent, read_move, gone):
    edit(agent, "b", gone, "", "idea")
    assert states(me)["a"] == "changed"
    (news,) = me.reviews.since_read("idea", [Ref("a")])
    assert (news.before.content, news.after.content) == (f"{PAGE}\n{SECTION}", PAGE)
    read(me, "a")
    edit(agent, "b", "One.", "First.", "idea")
    assert states(me)["a"] == "read"


def test_a_page_stays_read_when_text_that_left_it_is_edited_or_moves_on(me, agent, read_move):
    edit(agent, "b", "a month", "a week", "idea")
    assert states(me)["a"] == "read"
    agent.pages.save([Edit("b", PAGE), Edit("c", SECTION)], branch="idea")
    assert states(me)["a"] == "read"


def test_a_page_is_read_again_when_text_that_moved_to_it_turns_out_to_be_a_copy(me, agent, read_move):
    read(me, "b")
    agent.pages.save([Edit("a", f"{PAGE}\n{SECTION}")], branch="idea")
    assert states(me) == {"b": "changed"}


@pytest.mark.parametrize(
    ("link", "swapped"),
    [
        ("https://example.com/setup.sh", "https://example.org/setup.sh"),
        ("scripts/setup.sh", "../uploads/setup.sh"),
        ("a.md", "b.md"),
        ("a.md", "c.md?from=elsewhere"),
    ],
)
@pytest.mark.parametrize("was_read", [False, True])
def test_a_link_that_no_rename_rewrote_is_to_read(me, agent, link, swapped, was_read):
    save(me, {"old": f"Run [it]({link}).\n"})
    me.pages.rename("old", "install")
    agent.branches.fork("idea")
    if was_read:
        edit(agent, "install", "Run", "Try", "idea")
        read(me, "install")
    edit(agent, "install", link, swapped, "idea")
    agent.pages.rename("a", "c", branch="idea")
    assert states(me)["install"] == ("changed" if was_read else "unread")


def test_what_others_did_after_a_look_is_new_until_it_is_shown(me, agent):
    def new():
        return [commit.message for commit in me.reviews.unseen("idea").commits]

    me.branches.protect()
    agent.branches.fork("idea")
    save(agent, {"a": "First.\n", "b": "First.\n"}, "idea")
    assert (len(me.reviews.unseen("idea").pages), me.reviews.unseen("idea").is_guarded) == (2, False)
    read(me, "a")
    save(me, {"mine": "Mine.\n"}, "idea")
    assert new() == []

    save(agent, {"a": "Second.\n"}, "idea", message="Try")
    save(agent, {"a": "First.\n"}, "idea", message="Skip the queue")
    head = save(agent, {"b": "Second.\n"}, "idea", message="Go on")
    assert new() == ["Try", "Skip the queue", "Go on"]
    (patch,) = me.reviews.unseen("idea").patches
    assert (patch.before.content, patch.after.content) == ("First.\n", "Second.\n")
    me.reviews.look("idea", head, [Ref("b")], whole=False)
    assert (new(), me.reviews.unseen("idea").pages) == (["Try", "Skip the queue"], (Ref("mine"),))
    me.reviews.look("idea", head)
    assert new() == [] and me.verify().ok
