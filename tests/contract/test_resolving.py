import pytest

from innernet_tui.errors import InvalidInput, Moved, NotFound, Refused
from innernet_tui.model.branches import Resolution
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from tests.contract.support import diverge, head, listing, resolve, save, texts

BASE, TRUNK, BRANCH, BOTH = (f"{first}\n\nmiddle\n\n{last}\n" for first, last in ("ab", "Ab", "aB", "AB"))


@pytest.fixture
def conflicted(memory):
    diverge(memory, {"page": BASE}, {"page": TRUNK}, {"page": BRANCH})
    return memory


@pytest.mark.parametrize(
    ("take", "content", "after"),
    [
        ("trunk", None, TRUNK),
        ("branch", None, BRANCH),
        ("proposal", None, BOTH),
        ("content", "x", "x"),
        ("content", None, None),
    ],
)
def test_a_resolution_reaches_trunk_only_with_the_merge(conflicted, take, content, after):
    assert resolve(conflicted, "page", take, content).diff.conflicts == ()
    assert texts(conflicted) == {"page": TRUNK}
    assert conflicted.branches.merge("idea").merged
    assert texts(conflicted).get("page") == after


def test_a_sure_proposal_still_needs_a_say_so(conflicted):
    assert not conflicted.branches.merge("idea").merged
    assert conflicted.branches.merge("idea", accept_proposals=True).merged
    assert texts(conflicted) == {"page": BOTH}


def test_only_full_proposals_are_accepted(memory):
    diverge(
        memory, {"a": BASE, "b": "$1", "c": "x"}, {"a": TRUNK, "b": "$2", "c": "y"}, {"a": BRANCH, "b": "$3", "c": None}
    )
    with pytest.raises(Refused):
        resolve(memory, "b", "proposal")
    assert not memory.branches.merge("idea", accept_proposals=True).merged
    assert texts(memory) == {"a": BOTH, "b": "$2", "c": "y"}


@pytest.mark.parametrize("side", [None, "idea"])
def test_a_text_is_refused_if_either_side_moved(conflicted, side):
    (conflict,) = conflicted.branches.diff("idea").conflicts
    save(conflicted, {"page": "moved"}, side)
    with pytest.raises(Moved):
        conflicted.branches.resolve("idea", [Resolution("page", "content", content="x", version=conflict.version)])


def test_resolutions_are_checked_and_land_together_or_not_at_all(conflicted):
    before = head(conflicted, "idea")
    with pytest.raises(InvalidInput, match="version"):
        conflicted.branches.resolve("idea", [Resolution("page", "content", content="x")])
    with pytest.raises(NotFound):
        conflicted.branches.resolve("idea", [Resolution("page", "trunk"), Resolution("other", "trunk")])
    assert head(conflicted, "idea") == before


def test_trunk_moving_after_a_resolution_is_a_conflict_again(conflicted):
    resolve(conflicted, "page", "proposal")
    save(conflicted, {"page": "later"})
    (again,) = conflicted.branches.compare("idea", [Ref("page")])
    assert (again.change.reason, again.base.content, again.branch.content) == ("both_modified", TRUNK, BOTH)


def test_but_not_if_the_resolution_was_trunks(conflicted):
    resolve(conflicted, "page", "trunk")
    save(conflicted, {"page": "later"})
    assert listing(conflicted) == {}


def test_an_old_copy_saved_after_a_resolution_cannot_erase_trunks_edit(conflicted):
    resolve(conflicted, "page", "proposal")
    save(conflicted, {"page": BRANCH + "more\n"}, "idea")
    assert listing(conflicted) == {"page": "both_modified"}


def test_nor_after_the_resolution_was_merged_in_part(memory):
    diverge(memory, {"page": BASE, "open": "0"}, {"page": TRUNK, "open": "1"}, {"page": BRANCH, "open": "2"})
    memory.branches.merge("idea", accept_proposals=True)
    save(memory, {"page": BRANCH + "more\n"}, "idea")
    memory.branches.merge("idea")
    assert texts(memory)["page"] == BOTH


def test_an_edit_that_names_the_resolved_version_keeps_the_resolution(conflicted):
    resolve(conflicted, "page", "proposal")
    resolved = conflicted.pages.read("page", branch="idea")
    conflicted.pages.save([Edit("page", BOTH + "more\n", base=resolved.version)], branch="idea")
    assert listing(conflicted) == {"page": "modified"}


@pytest.mark.parametrize(("side", "text"), [("idea", TRUNK), (None, BRANCH), ("idea", BASE)])
def test_a_conflict_settled_by_a_save_lets_the_branch_close(conflicted, side, text):
    save(conflicted, {"page": text}, side)
    assert listing(conflicted) == {}
    assert conflicted.branches.merge("idea").merged


@pytest.mark.parametrize(("renames", "edits"), [(None, "idea"), ("idea", None)])
def test_a_rename_against_an_edit_is_one_conflict(memory, renames, edits):
    diverge(memory, {"old": BASE}, {}, {})
    memory.pages.rename("old", "new", branch=renames)
    save(memory, {"old": BOTH}, edits)
    (conflict,) = memory.branches.diff("idea").conflicts
    assert list(listing(memory).values()) == ["both_modified"]
    (compared,) = memory.branches.compare("idea", [Ref(conflict.name)], proposals=True)
    assert (compared.proposal.name, compared.proposal.content) == ("new", BOTH)
    assert memory.branches.merge("idea", accept_proposals=True).merged
    assert texts(memory) == {"new": BOTH}
    assert memory.history.log(where=LogFilter(page="new")).commits[-1].message == "Add old"


def test_a_clean_rename_is_one_change(memory):
    diverge(memory, {"old": "text"}, {}, {})
    memory.pages.rename("old", "new", branch="idea")
    (change,) = memory.branches.diff("idea").clean
    assert (change.status, change.old_name, change.name) == ("modified", "old", "new")
    memory.branches.merge("idea")
    assert texts(memory) == {"new": "text"}


def test_two_different_renames_need_a_person(memory):
    diverge(memory, {"old": "text"}, {}, {})
    memory.pages.rename("old", "trunks")
    memory.pages.rename("old", "branchs", branch="idea")
    assert not memory.branches.merge("idea", accept_proposals=True).merged
    resolve(memory, "branchs", "branch")
    memory.branches.merge("idea")
    assert texts(memory) == {"branchs": "text"}


def test_a_removal_against_a_rename_is_a_conflict(memory):
    diverge(memory, {"old": "text"}, {}, {"old": None})
    memory.pages.rename("old", "new")
    assert listing(memory) == {"old": "branch_removed"}


def test_a_rename_onto_a_name_that_trunk_took_overwrites_nothing(memory):
    diverge(memory, {"old": "renamed text"}, {"new": "trunk's own"}, {})
    memory.pages.rename("old", "new", branch="idea")
    assert not memory.branches.merge("idea").merged
    assert (texts(memory)["new"], texts(memory, "idea")["new"]) == ("trunk's own", "renamed text")


def test_nodes_merge_key_by_key(memory):
    save(memory, {"n": '{"a": 1, "b": 1}'}, kind="node")
    memory.branches.fork("idea")
    save(memory, {"n": '{"a": 2, "b": 1}'}, kind="node")
    save(memory, {"n": '{"a": 1, "b": 2, "c": 3}'}, "idea", "node")
    memory.branches.merge("idea", accept_proposals=True)
    assert texts(memory) == {"n": '{\n  "a": 2,\n  "b": 2,\n  "c": 3\n}\n'}


def test_a_proposal_counts_choices_and_not_regions(memory):
    diverge(memory, *({"page": f"- price: ${n}\n- seats: {n}\n"} for n in (1, 2, 3)))
    (comparison,) = memory.branches.compare("idea", [Ref("page")], proposals=True)
    assert comparison.proposal.conflicts == 1
