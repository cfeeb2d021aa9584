"""Where renames, resolutions and undos meet."""

import pytest

from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Ref
from tests.contract.support import diverge, head, listing, resolve, save, texts


@pytest.mark.parametrize("renamed_first", [True, False])
def test_an_old_copy_cannot_erase_trunks_edit_under_a_new_name(memory, renamed_first):
    diverge(memory, {"a": "base"}, {"a": "trunk's"}, {"a": "branch's"})
    if not renamed_first:
        resolve(memory, "a", "content", "both")
    memory.pages.rename("a", "z", branch="idea")
    if renamed_first:
        resolve(memory, "z", "content", "both")
    save(memory, {"z": "branch's, from an old copy"}, "idea")
    assert listing(memory) == {"z": "both_modified"}
    assert not memory.branches.merge("idea").merged
    assert texts(memory) == {"a": "trunk's"}


@pytest.fixture
def split(memory):
    """The branch has moved `a` to `z` and put another page in its place, while trunk edited `a`."""
    diverge(memory, {"a": "base"}, {"a": "trunk's"}, {})
    memory.pages.rename("a", "z", branch="idea")
    save(memory, {"a": "another"}, "idea")
    return memory


@pytest.mark.parametrize("step", ["merge", "resolve", "drop"])
def test_two_pages_never_share_one_log(split, step):
    branch = None if step == "merge" else "idea"
    match step:
        case "merge":
            resolve(split, "z", "branch")
            split.branches.merge("idea")
        case "resolve":
            resolve(split, "z", "trunk")
        case "drop":
            split.branches.drop("idea", Ref("z"))
    commits = {name: save(split, {name: f"later {name}"}, branch) for name in "az"}
    for name, other in ("az", "za"):
        logged = [commit.hash for commit in split.history.log(branch=branch, where=LogFilter(page=name)).commits]
        assert logged[0] == commits[name]
        assert commits[other] not in logged
        assert split.history.ledger(name, branch=branch).name == name


def test_undoing_the_undo_of_a_merge_closes_its_branch_again(memory):
    diverge(memory, {"a": "base"}, {}, {"a": "branch's"})
    commit = memory.branches.merge("idea").commit
    for status, text in [("active", "base"), ("merged", "branch's")] * 2:
        commit = memory.history.undo(commit).commit
        assert (memory.branches.get("idea").status, texts(memory)) == (status, {"a": text})


def test_a_branch_with_later_work_stays_open_when_its_merge_is_redone(memory):
    diverge(memory, {"a": "base"}, {}, {"a": "branch's"})
    undone = memory.history.undo(memory.branches.merge("idea").commit).commit
    save(memory, {"b": "later"}, "idea")
    memory.history.undo(undone)
    assert listing(memory) == {"b": "added"}


def test_undoing_an_earlier_resolution_goes_back_to_the_oldest_fork_point(memory):
    diverge(memory, {"a": "base"}, {"a": "trunk's"}, {"a": "branch's"})
    first = resolve(memory, "a", "branch").commit
    save(memory, {"a": "trunk's second"})
    resolve(memory, "a", "branch")
    memory.history.undo(first)
    assert listing(memory) == {"a": "both_modified"}


def test_an_old_copy_cannot_remove_the_page_that_trunk_renamed(memory):
    diverge(memory, {"a": "base"}, {}, {})
    memory.pages.rename("a", "z")
    save(memory, {"z": "trunk's"})
    memory.pages.rename("a", "aside", branch="idea")
    save(memory, {"a": "another"}, "idea")
    save(memory, {"aside": None}, "idea")
    resolve(memory, "a", "branch")
    save(memory, {"a": "another, from an old copy"}, "idea")
    memory.branches.merge("idea")
    assert texts(memory) == {"z": "trunk's"}


PLAN = "- Launch in May\n- Close the north office\n- Hire two designers\n"
SHORTER = PLAN.replace("- Close the north office\n", "")
LONGER = PLAN + "\nBudget follows.\n"


@pytest.mark.parametrize(
    ("take", "landed"), [("trunk", {"plans": PLAN, "pricing": "A stub."}), ("branch", {"pricing": PLAN})]
)
def test_a_rename_onto_a_name_that_trunk_took_is_one_conflict(memory, take, landed):
    diverge(memory, {"plans": PLAN}, {"pricing": "A stub."}, {})
    memory.pages.rename("plans", "pricing", branch="idea")
    assert listing(memory) == {"pricing": "both_added"}
    assert memory.branches.merge("idea", accept_proposals=True).commit is None
    resolve(memory, "pricing", take)
    assert memory.branches.merge("idea").merged
    assert texts(memory) == landed


@pytest.mark.parametrize("renaming_side", [None, "idea"])
def test_an_edit_follows_a_page_whose_old_name_is_used_again(memory, renaming_side):
    diverge(memory, {"roadmap": PLAN}, {}, {})
    memory.pages.rename("roadmap", "archive", branch=renaming_side)
    save(memory, {"roadmap": "# Next year\n"}, renaming_side)
    save(memory, {"roadmap": SHORTER}, None if renaming_side else "idea")
    assert memory.branches.merge("idea").commit is None
    assert memory.branches.merge("idea", accept_proposals=True).merged
    assert texts(memory) == {"archive": SHORTER, "roadmap": "# Next year\n"}


@pytest.mark.parametrize("swapping_side", [None, "idea"])
def test_edits_follow_two_pages_that_swap_names(memory, swapping_side):
    diverge(memory, {"a": PLAN, "b": "Other.\n"}, {}, {})
    for old, new in ("at", "ba", "tb"):
        memory.pages.rename(old, new, branch=swapping_side)
    save(memory, {"a": LONGER, "b": "Other, edited.\n"}, None if swapping_side else "idea")
    for _ in range(2):
        resolve(memory, memory.branches.diff("idea").conflicts[0].name, "proposal")
    assert memory.branches.merge("idea").merged
    assert texts(memory) == {"b": LONGER, "a": "Other, edited.\n"}


def test_choosing_one_half_of_a_rename_lands_both(memory):
    diverge(memory, {"a": PLAN}, {}, {"other": "Later."})
    memory.pages.rename("a", "z", branch="idea")
    save(memory, {"a": "New."}, "idea")
    memory.branches.merge("idea", only=[Ref("a")])
    assert (texts(memory), listing(memory)) == ({"a": "New.", "z": PLAN}, {"other": "added"})


def test_taking_trunks_name_back_keeps_the_page_that_had_moved_in(split):
    assert [change.waits_for for change in split.branches.diff("idea").added] == ["z"]
    resolve(split, "z", "trunk")
    assert texts(split, "idea") == {"a": "trunk's", "a-2": "another"}


@pytest.mark.parametrize("mistake", [SHORTER, PLAN.replace("May", "June")])
@pytest.mark.parametrize("copy_has_it", ["whole", "in part"])
def test_what_trunk_undid_stays_undone_when_a_resolved_page_is_saved_again(memory, mistake, copy_has_it):
    intro, extra = "Intro.\n\nDates:\n\n", "Aside.\n\n"
    diverge(memory, {"a": intro + PLAN}, {"a": extra + intro + mistake}, {"a": intro + LONGER})
    wrong = head(memory).hash
    resolve(memory, "a", "proposal")
    memory.history.undo(wrong)
    copy = texts(memory, "idea")["a"]
    save(memory, {"a": (copy if copy_has_it == "whole" else copy.replace(extra, "")) + "\nMore.\n"}, "idea")
    assert listing(memory) == {"a": "both_modified"}
    memory.branches.merge("idea", accept_proposals=True)
    assert PLAN in texts(memory)["a"]


def test_a_change_dropped_from_a_reopened_branch_does_not_reverse_a_redone_merge(memory):
    diverge(memory, {"a": "base"}, {}, {"a": "branch's"})
    undone = memory.history.undo(memory.branches.merge("idea").commit).commit
    memory.branches.drop("idea", Ref("a"))
    memory.history.undo(undone)
    assert (texts(memory), listing(memory)) == ({"a": "branch's"}, {})


def test_undoing_the_save_of_one_old_copy_does_not_clear_a_later_one(memory):
    diverge(memory, {"a": PLAN}, {"a": "Intro.\n\n" + PLAN}, {"a": LONGER})
    resolve(memory, "a", "proposal")
    first = save(memory, {"a": "Intro!\n\n" + LONGER}, "idea")
    save(memory, {"a": "Intro.\n\n" + LONGER}, "idea")
    save(memory, {"a": "Intro!\n\n" + SHORTER}, "idea")
    memory.history.undo(first)
    assert listing(memory) == {"a": "both_modified"}
