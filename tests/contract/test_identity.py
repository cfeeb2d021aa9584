"""Where renames, resolutions and undos meet."""

import pytest

from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Ref
from tests.contract.support import diverge, listing, resolve, save, texts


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
