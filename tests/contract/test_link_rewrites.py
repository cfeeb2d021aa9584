import pytest

from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.model.reviews import ReadPage
from tests.contract.support import listing, resolve, save, texts

PAGES = {"idea": "# Idea\n", "index": "See [[idea]] and [it](idea.md#idea).\n"}
REWRITTEN = "See [[plan]] and [it](plan.md#idea).\n"


@pytest.fixture
def forked(memory):
    save(memory, PAGES)
    memory.branches.fork("idea")
    return memory


def test_a_move_rewrites_links_in_one_commit_and_one_undo_takes_it_back(memory):
    before = {
        "a/my note": "[up](../index.md) ![p](pic.png) [[index]] [me](#top)\n",
        "index": '[n](a/my%20note.md "T") [n](<./a/my note.md>) [[My Note#H|n]] '
        "[n][r] `[[my note]]`\n\n[r]: /a/my%20note\n",
        "b/other": "[[twin]]\n",
        "c/twin": "",
    }
    save(memory, before)
    saved = memory.pages.rename("a/my note", "d/e/twin")
    assert saved.modified == 3
    assert texts(memory) == {
        "d/e/twin": "[up](../../index.md) ![p](../../a/pic.png) [[index]] [me](#top)\n",
        "index": '[n](d/e/twin.md "T") [n](<./d/e/twin.md>) [[d/e/twin#H|n]] [n][r] `[[my note]]`\n\n[r]: /d/e/twin\n',
        "b/other": "[[c/twin]]\n",
        "c/twin": "",
    }
    memory.history.undo(saved.commit)
    assert texts(memory) == before


@pytest.mark.parametrize("renames_on", [None, "idea"])
def test_a_rewrite_is_no_conflict_and_is_done_again_on_the_other_sides_edit(forked, renames_on):
    forked.pages.rename("idea", "plan", branch=renames_on)
    save(forked, {"index": "Read [[idea]], then [this](idea.md#idea).\n"}, None if renames_on else "idea")
    diff = forked.branches.diff("idea", warnings=True)
    assert (diff.conflicts, diff.warnings) == ((), ())
    assert forked.branches.merge("idea").merged
    assert texts(forked) == {"plan": "# Idea\n", "index": "Read [[plan]], then [this](plan.md#idea).\n"}


def test_rewrites_land_only_with_their_rename(forked):
    save(forked, {"faq": "[[idea]]\n"})
    forked.branches.update("idea")
    forked.pages.rename("idea", "plan", branch="idea")
    save(forked, {"index": REWRITTEN + "More.\n"}, "idea")
    assert forked.branches.merge("idea", only=[Ref("faq")]).commit is None
    forked.branches.merge("idea", only=[Ref("index")])
    assert texts(forked) == {"idea": "# Idea\n", "index": PAGES["index"] + "More.\n", "faq": "[[idea]]\n"}
    assert forked.branches.merge("idea", only=[Ref("plan")]).merged
    assert texts(forked) == {"plan": "# Idea\n", "index": REWRITTEN + "More.\n", "faq": "[[plan]]\n"}


def test_a_rename_in_conflict_holds_its_rewrites_and_giving_it_up_takes_them_back(forked):
    forked.pages.rename("idea", "plan", branch="idea")
    save(forked, {"idea": "# Idea\n\nMore.\n"})
    assert forked.branches.merge("idea").commit is None
    resolve(forked, "plan", "trunk")
    assert texts(forked, "idea") == texts(forked)


def test_dropping_a_rename_takes_its_rewrites_back(forked):
    forked.pages.rename("idea", "plan", branch="idea")
    forked.branches.drop("idea", Ref("plan"))
    assert (texts(forked, "idea"), listing(forked)) == (PAGES, {})


def test_a_rewrite_does_not_clash_inside_a_real_conflict(forked):
    forked.pages.rename("idea", "plan", branch="idea")
    save(forked, {"index": REWRITTEN + "\nFrom the branch.\n"}, "idea")
    save(forked, {"index": "Start with [[idea|our idea]].\n"})
    assert forked.branches.merge("idea", accept_proposals=True).merged
    assert texts(forked)["index"] == "Start with [[plan|our idea]].\n\nFrom the branch.\n"


def test_a_page_that_trunk_removed_stays_removed(forked):
    forked.pages.rename("idea", "plan", branch="idea")
    forked.pages.save([Edit("index", None)])
    assert forked.branches.merge("idea").merged
    assert texts(forked) == {"plan": "# Idea\n"}


def test_pointing_a_link_at_another_page_is_an_edit(forked):
    save(forked, {"other": ""})
    forked.pages.rename("other", "another")
    save(forked, {"index": "See [[another]] and [it](idea.md#idea).\n"})
    save(forked, {"index": PAGES["index"] + "More.\n"}, "idea")
    assert listing(forked) == {"index": "both_modified"}


def test_a_rewrite_costs_no_read_mark(forked, backend):
    save(forked, {"faq": "Ask about [[idea]].\n"}, "idea")
    forked.reviews.mark("idea", [ReadPage("faq", forked.pages.read("faq", branch="idea").version, None)])
    backend.acting_as(Actor("agent", "cli")).memory(forked.slug).pages.rename("idea", "plan", branch="idea")
    assert {mark.name: mark.state for mark in forked.reviews.get("idea").marks} == {
        "faq": "read",
        "index": "read",
        "plan": "unread",
    }


def test_landing_one_rename_keeps_trunks_edit_of_a_page_that_follows_two(forked):
    save(forked, {"other": "", "index": "[[idea]] [[other]]\n"})
    forked.branches.update("idea")
    forked.pages.rename("idea", "plan", branch="idea")
    forked.pages.rename("other", "another", branch="idea")
    save(forked, {"index": "[[idea]] [[other]] and more\n"})
    forked.branches.merge("idea", only=[Ref("plan"), Ref("index")])
    assert texts(forked)["index"] == "[[plan]] [[other]] and more\n"
    assert forked.branches.merge("idea").merged
    assert texts(forked)["index"] == "[[plan]] [[another]] and more\n"
