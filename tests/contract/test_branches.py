import pytest

from innernet_tui.errors import AlreadyExists, InvalidInput, Moved, NotFound, Refused
from innernet_tui.model.pages import Ref
from tests.contract.support import diverge, everything, head, listing, save, texts

SAME = object()
TABLE = [
    # at the fork, trunk, branch, listed as, trunk after a merge
    ("old", "trunk", SAME, None, "trunk"),
    ("old", None, SAME, None, None),
    (None, "trunk", SAME, None, "trunk"),
    (None, SAME, "branch", "added", "branch"),
    ("old", SAME, "branch", "modified", "branch"),
    ("old", SAME, None, "removed", None),
    ("old", "both", "both", None, "both"),
    (None, "both", "both", None, "both"),
    ("old", None, None, None, None),
    ("old", "trunk", "branch", "both_modified", "trunk"),
    (None, "trunk", "branch", "both_added", "trunk"),
    ("old", "trunk", None, "branch_removed", "trunk"),
    ("old", None, "branch", "trunk_removed", None),
]


@pytest.mark.parametrize("kind", ["dimension", "node"])
@pytest.mark.parametrize(("base", "trunk", "branch", "listed", "after"), TABLE)
def test_every_row_of_the_diff_table(memory, kind, base, trunk, branch, listed, after):
    def text(word):
        return word and f'{{\n  "says": "{word}"\n}}\n'

    if base:
        save(memory, {"page": text(base)}, kind=kind)
    memory.branches.fork("idea")
    for side, word in (("idea", branch), (None, trunk)):
        if word is not SAME:
            save(memory, {"page": text(word)}, side, kind)
    assert listing(memory) == ({"page": listed} if listed else {})
    applies = listed in ("added", "modified", "removed")
    before = head(memory)
    result = memory.branches.merge("idea")
    assert texts(memory).get("page") == text(after)
    assert (result.merged, result.commit is not None, head(memory) != before) == (applies, applies, applies)
    assert memory.branches.get("idea").status == ("merged" if applies else "active")


def test_a_branch_shows_trunk_as_it_was_at_the_fork(memory):
    diverge(memory, {"a": "1", "b": "1"}, {"a": "2", "b": None, "c": "2"}, {"d": "3"})
    assert texts(memory, "idea") == {"a": "1", "b": "1", "d": "3"}
    assert texts(memory) == {"a": "2", "c": "2"}


def test_a_merge_is_one_commit_that_names_the_head_it_took(memory):
    diverge(memory, {"a": "1", "b": "1"}, {}, {"a": "2", "b": None})
    taken = save(memory, {"c": "3"}, "idea")
    before = head(memory)
    result = memory.branches.merge("idea", head=taken)
    commit = head(memory)
    assert (commit.hash, commit.parent, commit.trigger) == (result.commit, before.hash, "merge")
    assert (commit.merged_branch, commit.merged_head) == ("idea", taken)
    assert [[change.name for change in part] for part in (result.diff.modified, result.diff.removed)] == [["a"], ["b"]]
    assert memory.branches.get("idea").merge_commit == commit.hash


def test_a_merge_of_a_branch_that_moved_since_its_review_is_refused(memory):
    diverge(memory, {"a": "1"}, {}, {"a": "2"})
    reviewed = memory.branches.diff("idea").head
    save(memory, {"a": "3"}, "idea")
    with pytest.raises(Moved):
        memory.branches.merge("idea", head=reviewed)
    assert texts(memory) == {"a": "1"}


def test_what_a_partial_merge_applied_is_its_own_fork_point(memory):
    diverge(memory, {"a": "0", "b": "0", "c": "0"}, {"c": "trunk"}, {"a": "1", "b": "1", "c": "branch"})
    result = memory.branches.merge("idea")
    assert (result.merged, memory.branches.get("idea").status) == (False, "active")
    assert texts(memory) == {"a": "1", "b": "1", "c": "trunk"}
    save(memory, {"a": "0"}, "idea")
    save(memory, {"b": "trunk again"})
    assert listing(memory) == {"a": "modified", "c": "both_modified"}


def test_a_parked_or_merged_branch_refuses_writes_and_merges(memory):
    diverge(memory, {"a": "1"}, {}, {"a": "2"})
    attempts = (lambda: save(memory, {"a": "3"}, "idea"), lambda: memory.branches.merge("idea"))
    assert memory.branches.park("idea").status == "parked"
    assert (memory.branches.list().branches, texts(memory, "idea")) == ((), {"a": "2"})
    for attempt in attempts:
        with pytest.raises(Refused, match="parked"):
            attempt()
    memory.branches.revive("idea")
    assert [c.action for c in memory.history.log(branch="idea").commits] == ["revive", "park", "save", "fork"]
    assert memory.branches.merge("idea").merged
    for attempt in (*attempts, lambda: memory.branches.park("idea"), lambda: memory.branches.revive("idea")):
        with pytest.raises(Refused, match="merged"):
            attempt()


def test_branch_names(memory):
    memory.branches.fork("usage-pricing")
    with pytest.raises(AlreadyExists):
        memory.branches.fork("Usage-Pricing")
    with pytest.raises(InvalidInput, match="Try 'new-idea'"):
        memory.branches.fork("New idea!")
    with pytest.raises(InvalidInput):
        memory.branches.fork("trunk")
    with pytest.raises(NotFound, match="Did you mean 'usage-pricing'"):
        memory.branches.diff("usage-prcing")


def test_the_list_is_paged_and_has_counts(memory):
    diverge(memory, {"a": "0", "b": "0", "c": "0"}, {"c": "1"}, {"a": "2", "b": None, "c": "2", "d": "2"})
    for number in range(6):
        memory.branches.fork(f"b{number}", summary=f"try {number}")
    memory.branches.park("b2")
    listed = everything(memory.branches.list, "branches")
    assert [branch.name for branch in listed] == ["b5", "b4", "b3", "b1", "b0", "idea"]
    idea = listed[-1]
    assert (idea.added, idea.modified, idea.removed, idea.conflicts, idea.behind) == (1, 1, 1, 1, 1)
    found = memory.branches.list(status=None, contains="2")
    assert (found.branches[0].summary, found.total, found.active, found.parked) == ("try 2", 1, 6, 1)


def test_compare_gives_three_texts_and_a_proposal(memory):
    diverge(memory, {"p": "a\n\nb\n\nc\n"}, {"p": "A\n\nb\n\nc\n"}, {"p": "a\n\nb\n\nC\n", "new": "n"})
    new, page = memory.branches.compare("idea", [Ref("new"), Ref("unchanged"), Ref("p")], proposals=True)
    assert (new.trunk, new.base, new.branch.content, new.proposal) == (None, None, "n", None)
    assert [side.content[0] + side.content[-2] for side in (page.trunk, page.base, page.branch)] == ["Ac", "ac", "aC"]
    assert page.proposal.content == "A\n\nb\n\nC\n"


def test_compare_can_leave_out_changes_with_a_long_text(memory):
    long = "é" * 50
    diverge(memory, {"was": long, "both": "0"}, {"both": long}, {"was": "", "both": "1", "new": long, "short": ""})
    refs = [Ref(name) for name in ("was", "both", "new", "short")]
    assert [found.change.name for found in memory.branches.compare("idea", refs, longest=99)] == ["short"]
    assert len(memory.branches.compare("idea", refs, longest=100)) == 4


def test_a_dropped_change_is_not_merged(memory):
    diverge(memory, {"a": "0", "b": "0", "c": "0"}, {}, {"a": "1", "b": None, "new": "1", "kept": "1"})
    memory.pages.rename("c", "renamed", branch="idea")
    for name in ("a", "b", "new", "renamed"):
        memory.branches.drop("idea", Ref(name))
    memory.branches.merge("idea")
    assert texts(memory) == {"a": "0", "b": "0", "c": "0", "kept": "1"}
