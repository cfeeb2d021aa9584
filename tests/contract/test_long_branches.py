"""Updating a branch, landing part of it, undoing part of a commit, and who wrote a conflict's sides."""

import pytest

from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.pages import Ref
from tests.contract.support import diverge, head, listing, save, texts


def names(changes):
    return [change.name for change in changes]


def test_an_update_brings_what_the_branch_left_alone_and_keeps_conflicts(memory):
    base = dict.fromkeys(["edited", "removed", "renamed", "clash", "own"], "$1")
    diverge(memory, base, {"edited": "$2", "removed": None, "new": "$2", "clash": "$2"}, {"clash": "$3", "own": "$3"})
    memory.pages.rename("renamed", "moved")
    before = texts(memory, "idea")
    updated = memory.branches.update("idea")
    assert (names(updated.pages), names(updated.diff.conflicts)) == (["edited", "moved", "new", "removed"], ["clash"])
    assert texts(memory, "idea") == texts(memory) | {"clash": "$3", "own": "$3"}
    assert listing(memory) == {"clash": "both_modified", "own": "modified"}
    assert (memory.branches.get("idea").behind, memory.branches.update("idea").commit) == (0, None)

    memory.history.undo(updated.commit)
    assert (texts(memory, "idea"), memory.branches.get("idea").behind) == (before, 2)
    assert listing(memory) == {"clash": "both_modified", "own": "modified"}


@pytest.mark.parametrize(
    ("text", "status"), [("One.\n\nTwo.\n\nMine.\n", "both_modified"), ("New.\n\nOne.\n\nTwo.\n\nMine.\n", "modified")]
)
def test_after_an_update_only_an_old_copy_is_a_conflict(memory, text, status):
    diverge(memory, {"a": "One.\n\nTwo.\n"}, {"a": "New.\n\nOne.\n\nTwo.\n"}, {})
    memory.branches.update("idea")
    save(memory, {"a": text}, "idea")
    assert listing(memory) == {"a": status}
    assert not any(change.resolved for change in memory.branches.diff("idea").clean)
    memory.branches.merge("idea", accept_proposals=True)
    assert texts(memory) == {"a": "New.\n\nOne.\n\nTwo.\n\nMine.\n"}


def test_a_branch_that_was_only_updated_has_nothing_to_merge(memory):
    diverge(memory, {"a": "$1"}, {"a": "$2"}, {})
    for text in ("$3", "$4"):
        memory.branches.update("idea")
        save(memory, {"a": text})
    assert memory.branches.merge("idea").commit is None


def test_chosen_pages_land_and_the_rest_stay_open(memory):
    diverge(memory, {"a": "$1", "b": "$1", "c": "$1"}, {"c": "$2"}, {"a": "$3", "b": "$3", "c": "$3"})
    result = memory.branches.merge("idea", only=[Ref("A")])
    assert (result.merged, names(result.diff.clean + result.diff.conflicts)) == (False, ["a"])
    assert (names(result.left), head(memory).message) == (["b", "c"], "Merge a from idea\n\n- Update a, b and c")
    assert texts(memory) == {"a": "$3", "b": "$1", "c": "$2"}
    save(memory, {"a": "$4"}, "idea")
    assert listing(memory) == {"a": "modified", "b": "modified", "c": "both_modified"}
    memory.branches.drop("idea", Ref("c"))
    assert memory.branches.merge("idea", only=[Ref("a"), Ref("b")]).merged


def test_only_the_chosen_proposals_are_accepted(memory):
    sides = ("One.\n\nTwo.\n", "One!\n\nTwo.\n", "One.\n\nTwo.\n\nThree.\n")
    diverge(memory, *({"a": text, "b": text} for text in sides))
    assert memory.branches.merge("idea", only=[Ref("a")]).commit is None
    memory.branches.merge("idea", only=[Ref("a")], accept_proposals=True)
    assert (texts(memory)["a"], listing(memory)) == ("One!\n\nTwo.\n\nThree.\n", {"b": "both_modified"})


def test_choosing_no_page_or_an_unknown_one_does_nothing(memory):
    diverge(memory, {"a": "$1"}, {}, {"a": "$2"})
    before = memory.revision()
    for refs, error in (([], InvalidInput), ([Ref("a"), Ref("z")], NotFound)):
        with pytest.raises(error):
            memory.branches.merge("idea", only=refs)
        with pytest.raises(error):
            memory.history.undo(head(memory).hash, pages=refs)
    assert memory.revision() == before


def test_one_page_of_a_merge_is_undone_under_the_name_that_it_has_now(memory):
    diverge(memory, {"a": "$1", "b": "$1"}, {}, {"a": "$2", "b": "$2"})
    merge = memory.branches.merge("idea").commit
    memory.pages.rename("a", "z")
    assert len(memory.history.undo(merge, pages=[Ref("z")], preview=True).patches) == 1
    undone = memory.history.undo(merge, pages=[Ref("z")])
    assert (texts(memory), memory.branches.get("idea").status) == ({"z": "$1", "b": "$2"}, "merged")
    memory.history.undo(undone.commit)
    assert (texts(memory), memory.branches.get("idea").status) == ({"z": "$2", "b": "$2"}, "merged")


def test_an_undo_of_one_page_waits_with_only_that_page(memory):
    save(memory, {"a": "$1", "b": "$1"})
    commit = save(memory, {"a": "$2", "b": "$2"})
    save(memory, {"a": "$3", "b": "$3"})
    waiting = [memory.history.undo(commit, pages=[Ref(name)]).waits_on for name in "ab"]
    assert [listing(memory, branch) for branch in waiting] == [{"a": "both_modified"}, {"b": "both_modified"}]


def test_a_conflict_says_who_last_changed_each_side(memory):
    diverge(memory, dict.fromkeys("abc", "$1") | {"z": "$9"}, {}, {})
    on_branch = save(memory, dict.fromkeys("abc", "$2"), "idea", message="Cheaper")
    edit, removal = save(memory, {"a": "$3"}, message="Dearer"), save(memory, {"b": None})
    save(memory, {"d": "later"})
    compared = memory.branches.compare("idea", [Ref(name) for name in "abc"])
    assert [(one.trunk_commit.hash, one.branch_commit.hash) for one in compared[:2]] == [
        (edit, on_branch),
        (removal, on_branch),
    ]
    assert (compared[0].trunk_commit.message, compared[2].trunk_commit) == ("Dearer", None)
