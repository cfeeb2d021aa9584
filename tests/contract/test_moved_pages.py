"""A page that is removed while one much like it is added is a rename, and a folder is renamed whole."""

import pytest

from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound
from innernet_tui.model.actors import Actor
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.model.reviews import ReadPage
from tests.contract.support import diverge, head, listing, resolve, save, texts
from tests.text.test_moved_texts import ALICE, BACKUPS, BOB, CAROL

OLD, NEW = "ops/backups", "infra/copies"
MOVED = BACKUPS + "\nAsk Ana.\n"
ON_TRUNK = BACKUPS.replace("a month", "a year")
BOTH = MOVED.replace("a month", "a year")
WAYS = {
    "one save": [{OLD: None, NEW: MOVED}],
    "add first": [{NEW: MOVED}, {OLD: None}],
    "remove first": [{OLD: None}, {NEW: MOVED}],
}


@pytest.fixture(params=WAYS)
def move(memory, request):
    save(memory, {OLD: BACKUPS, "index": "See [them](ops/backups.md).\n"}, message="start")
    memory.branches.fork("idea")
    for pages in WAYS[request.param]:
        save(memory, pages, "idea", message="add" if NEW in pages else "remove")


def old_names(memory, branch="idea"):
    diff = memory.branches.diff(branch)
    return {change.name: change.old_name for change in diff.clean + diff.conflicts}


def blamed(memory, branch=None):
    blame = memory.history.blame(NEW, branch=branch)
    lines = zip(blame.page.content.splitlines(), blame.lines, strict=True)
    return [blame.commits[place].message for line, place in lines if line]


def logged(memory, branch=None):
    return [commit.message for commit in memory.history.log(branch=branch, where=LogFilter(NEW)).commits]


def test_trunks_edit_the_log_and_blame_follow(memory, move):
    assert (listing(memory), old_names(memory)) == ({NEW: "modified"}, {NEW: OLD})
    assert blamed(memory, "idea") == ["start"] * 4 + ["add"]
    assert {"start", "add"} <= set(logged(memory, "idea"))
    save(memory, {OLD: ON_TRUNK}, message="longer")
    assert listing(memory) == {NEW: "both_modified"}
    memory.branches.update("idea")
    resolve(memory, NEW, "proposal")
    assert {"start", "add"} <= set(logged(memory, "idea"))

    assert memory.branches.merge("idea").merged
    assert texts(memory).keys() == {NEW, "index"} and texts(memory)[NEW] == BOTH
    assert blamed(memory) == ["start", "start", "longer", "start", "add"]
    merge, *earlier = logged(memory)
    assert merge.startswith("Merge idea") and " add" in merge and earlier == ["longer", "start"]


@pytest.mark.parametrize("name", [OLD, NEW])
def test_it_lands_whole_with_the_links_that_followed_it_and_is_undone_whole(memory, move, name):
    before = texts(memory)
    save(memory, {"index": "See [them](infra/copies.md).\n", "other": "Later.\n"}, "idea")
    assert memory.links.warnings(branch="idea") == ()
    merged = memory.branches.merge("idea", only=[Ref(name)])
    assert texts(memory) == {NEW: MOVED, "index": "See [them](infra/copies.md).\n"}
    assert listing(memory) == {"other": "added"}
    memory.history.undo(merged.commit)
    assert texts(memory) == before and old_names(memory)[NEW] == OLD


def test_a_link_that_was_left_behind_is_offered_the_new_name(memory, move):
    (warning,) = memory.links.warnings(branch="idea")
    assert (warning.kind, warning.fix) == ("dead_link", "infra/copies.md")


def test_dropping_it_takes_back_both_halves_and_its_links(memory, move):
    save(memory, {"index": "See [them](infra/copies.md).\n"}, "idea")
    dropped = memory.branches.drop("idea", Ref(NEW))
    assert texts(memory, "idea") == texts(memory)
    memory.history.undo(dropped.commit)
    assert old_names(memory)[NEW] == OLD


def test_an_old_copy_cannot_erase_the_edit_that_followed(memory, move):
    save(memory, {OLD: ON_TRUNK})
    resolve(memory, NEW, "proposal")
    save(memory, {NEW: MOVED + "\nOr Ben.\n"}, "idea")
    assert listing(memory) == {NEW: "both_modified"}


def test_comments_and_read_marks_outlast_the_resolution(memory, move):
    memory.comments.start("idea", "Who?", page=NEW, quote="Ask Ana.")
    (seen,) = memory.branches.compare("idea", [Ref(NEW)])
    memory.reviews.mark("idea", [ReadPage(NEW, seen.branch.version, seen.base.version)])
    save(memory, {OLD: ON_TRUNK})
    resolve(memory, NEW, "proposal")
    review = memory.reviews.get("idea")
    assert [(thread.page, thread.outdated) for thread in review.threads] == [(NEW, False)]
    assert [mark.state for mark in review.marks] == ["read"]
    memory.reviews.mark("idea", unread=[Ref(NEW)])
    assert [mark.state for mark in memory.reviews.get("idea").marks] == ["unread"]


def test_it_stays_a_rename_when_the_page_is_rewritten_afterwards(memory, move):
    save(memory, {NEW: "Nothing of it is left.\n"}, "idea")
    assert old_names(memory) == {NEW: OLD}


def test_a_page_that_trunk_removed_does_not_come_back_unasked(memory, move):
    save(memory, {OLD: None})
    memory.branches.update("idea")
    assert listing(memory) == {NEW: "trunk_removed"}


def test_the_same_move_on_both_sides_leaves_nothing_to_merge(memory):
    diverge(memory, {OLD: BACKUPS}, {OLD: None}, {OLD: None})
    for branch in (None, "idea"):
        save(memory, {NEW: BACKUPS}, branch)
    assert listing(memory) == {}


def test_a_page_that_began_as_a_copy_and_became_its_own_is_no_rename(memory):
    diverge(memory, {OLD: BACKUPS}, {}, {NEW: BACKUPS})
    save(memory, {NEW: "Nothing of it is left.\n"}, "idea")
    save(memory, {OLD: None}, "idea")
    assert listing(memory) == {OLD: "removed", NEW: "added"}


@pytest.mark.parametrize("others", [0, 250])
@pytest.mark.parametrize("saves", [1, 2])
def test_two_profiles_from_one_template_are_no_rename(memory, others, saves):
    filler = {f"notes/{number}": f"Note {number}.\n" for number in range(others)}
    save(memory, {"people/alice": ALICE, "people/bob": BOB, **filler})
    memory.branches.fork("idea")
    if saves == 2:
        save(memory, {"people/carol": CAROL}, "idea")
    save(memory, {"people/alice": None, "people/carol": CAROL}, "idea")
    assert listing(memory) == {"people/alice": "removed", "people/carol": "added"}


def test_a_branchs_edit_follows_a_move_that_trunk_saved(memory):
    diverge(memory, {OLD: BACKUPS}, {OLD: None, NEW: MOVED}, {OLD: ON_TRUNK})
    assert memory.branches.merge("idea", accept_proposals=True).merged
    assert texts(memory) == {NEW: BOTH}


def test_a_held_agents_move_is_followed(backend, memory):
    save(memory, {OLD: BACKUPS})
    memory.branches.protect()
    agent = backend.acting_as(Actor("coder", "mcp")).memory(memory.slug)
    agent.pages.save([Edit(NEW, BACKUPS)])
    branch = agent.pages.save([Edit(OLD, None)]).branch
    (listed,) = memory.branches.list().branches
    assert (listed.added, listed.modified, listed.removed) == (0, 1, 0)
    save(memory, {OLD: ON_TRUNK})
    assert memory.branches.merge(branch, accept_proposals=True).merged
    assert texts(memory) == {NEW: ON_TRUNK}


def test_the_edit_that_a_removal_would_lose_is_named_until_it_is_lost(memory):
    diverge(memory, {OLD: BACKUPS}, {OLD: ON_TRUNK + "\nAsk Ana.\n"}, {OLD: None})
    edit = head(memory)
    named = f'"a month." → "a year.", added "Ask Ana." ({edit.author}, {edit.hash[:8]} on trunk)'
    assert [change.lost_edit for change in memory.branches.merge("idea").diff.conflicts] == [named]
    resolve(memory, OLD, "branch")
    assert [change.lost_edit for change in memory.reviews.get("idea").diff.removed] == [named]
    assert [change.lost_edit for change in memory.branches.merge("idea").diff.removed] == [named]


def test_the_branchs_edit_is_named_too_and_a_plain_removal_loses_none(memory):
    diverge(memory, {OLD: BACKUPS, "spare": "Spare.\n"}, {OLD: None}, {OLD: ON_TRUNK, "spare": None})
    diff = memory.branches.diff("idea")
    assert diff.conflicts[0].lost_edit.endswith(" on idea)") and diff.removed[0].lost_edit is None


@pytest.mark.parametrize("is_held", [False, True])
def test_an_edit_that_reached_the_old_page_after_it_was_copied_still_follows(backend, memory, is_held):
    save(memory, {OLD: BACKUPS})
    memory.branches.protect()
    writer = backend.acting_as(Actor("coder", "mcp")).memory(memory.slug)
    on = None if is_held else writer.branches.fork("idea").name
    branch = writer.pages.save([Edit(NEW, MOVED)], branch=on).branch or on
    save(memory, {OLD: ON_TRUNK})
    if on:
        writer.branches.update(on)
    writer.pages.save([Edit(OLD, None, base=memory.pages.read(OLD).version)], branch=on)
    assert memory.branches.merge(branch, accept_proposals=True).merged
    assert texts(memory) == {NEW: BOTH}


FOLDER = {
    "ops/a": "[b](deep/b.md), [home](../index.md)\n",
    "ops/deep/b": "[[a]]\n",
    "ops-notes": "Beside it.\n",
    "index": "[a](ops/a.md), [[ops/deep/b]]\n",
}


@pytest.mark.parametrize("name", ["ops", "OPS/"])
def test_a_folder_moves_with_its_links_in_one_commit(memory, name):
    save(memory, FOLDER)
    saved = memory.pages.rename(name, "team/infra/")
    assert ([page.name for page in saved.pages], saved.modified) == (["team/infra/a", "team/infra/deep/b"], 3)
    assert texts(memory) == {
        "team/infra/a": "[b](deep/b.md), [home](../../index.md)\n",
        "team/infra/deep/b": "[[a]]\n",
        "ops-notes": "Beside it.\n",
        "index": "[a](team/infra/a.md), [[team/infra/deep/b]]\n",
    }
    memory.history.undo(saved.commit)
    assert texts(memory) == FOLDER


def test_trunks_edit_follows_a_folder_that_a_branch_renamed(memory):
    diverge(memory, {OLD: BACKUPS, "ops/a": "A.\n"}, {OLD: ON_TRUNK}, {})
    memory.pages.rename("ops", "infra", branch="idea")
    assert memory.branches.merge("idea", accept_proposals=True).merged
    assert texts(memory) == {"infra/backups": ON_TRUNK, "infra/a": "A.\n"}


def test_a_slash_tells_the_folder_from_the_page_of_its_name(memory):
    save(memory, {"ops": "Page.\n", "ops/a": "A.\n", "ops/old/a": "Older.\n"})
    memory.pages.rename("ops/", "ops/old")
    memory.pages.rename("ops", "infra")
    assert texts(memory) == {"infra": "Page.\n", "ops/old/a": "A.\n", "ops/old/old/a": "Older.\n"}


@pytest.mark.parametrize(
    ("name", "new_name", "base", "error", "words"),
    [
        ("ops", "taken", None, AlreadyExists, "'taken/deep/b', so nothing was moved"),
        ("ops", "x" * 196, None, InvalidInput, "200"),
        ("ops", "a/../b", None, InvalidInput, "name"),
        ("ops", "infra", "0" * 40, InvalidInput, "no version"),
        ("index/", "infra", None, NotFound, "No folder 'index'"),
    ],
)
def test_a_folder_moves_whole_or_not_at_all(memory, name, new_name, base, error, words):
    last = save(memory, {**FOLDER, "taken/deep/b": "Here first.\n"})
    with pytest.raises(error, match=words):
        memory.pages.rename(name, new_name, base=base)
    assert head(memory).hash == last
