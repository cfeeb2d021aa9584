"""The resolver as a state object, with no screen."""

import json
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.ui.diff.document import Collapsing, DiffDocument
from innernet_tui.ui.kit.documents.document import walk
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.resolve.alternatives import Setting
from innernet_tui.ui.resolve.block_lines import BlockLines
from innernet_tui.ui.resolve.conflict import Conflict, RegionChoice, Sides, block_of
from innernet_tui.ui.resolve.open_conflict import current_spot, versions_of
from innernet_tui.ui.resolve.resolver import Resolver
from innernet_tui.ui.resolve.result_pane import ResultDocument
from innernet_tui.ui.resolve.saved_choices import from_json
from tests.ui.review.story import APART

LABELS = Sides("fork point", "trunk", "idea")


def page(price="$12", owner="sales", intro="Welcome.", outro="The end."):
    return f"# Plan\n\n{intro}\n\n- price: {price}\n\n{APART}\n## People\n\n- owner: {owner}\n\n## Last\n\n{outro}\n"


BASE = page()
TRUNK = page("$15", "finance", intro="Welcome aboard.")
BRANCH = page("$9", "product", outro="The very end.")


def resolver(base=BASE, trunk=TRUNK, branch=BRANCH, *, kind="dimension", names=None, work=()):
    return Resolver(Conflict("plan", kind, base, trunk, branch, LABELS, names), work)


def reopened(old, **texts):
    """As after a crash: only what went through JSON is left."""
    return resolver(**texts, work=from_json(json.loads(json.dumps(old.kept()))))


def settled(price, owner, **more):
    return page(price, owner, **{"intro": "Welcome aboard.", "outro": "The very end.", **more})


def test_it_never_picks_a_side_by_itself():
    state = resolver()
    assert len(state.undecided) == 2
    state.take("trunk")
    with pytest.raises(Refused):
        state.result()


@pytest.mark.parametrize(("choice", "price"), [("trunk", "$15"), ("branch", "$9"), ("base", "$12")])
def test_a_side_is_taken_in_one_region_and_other_edits_stay(choice, price):
    state = resolver()
    state.take(choice)
    state.go_to_undecided()
    state.take("branch")
    assert state.result() == settled(price, "product")


def test_a_side_for_the_whole_page_keeps_the_other_sides_uncontested_edits():
    state = resolver()
    state.take_everywhere("trunk")
    assert state.result() == settled("$15", "finance")
    state.take_everywhere("branch")
    assert state.result() == settled("$9", "product")


@pytest.mark.parametrize("end", ["\n", ""])
def test_both_keeps_each_side_once_and_again_swaps_them(end):
    state = resolver(f"Old words{end}", f"Alpha beta{end}", f"Gamma delta{end}")
    state.take("both")
    assert state.result().split() == ["Alpha", "beta", "Gamma", "delta"]
    state.take("both")
    assert state.result().split() == ["Gamma", "delta", "Alpha", "beta"]


def test_undo_and_redo_return_to_where_the_choice_was_made():
    state = resolver()
    first = state.at
    state.take("trunk")
    state.go_to_undecided()
    state.take("branch")
    state.undo()
    state.undo()
    assert (state.at, len(state.undecided), state.can_undo) == (first, 2, False)
    state.redo()
    state.redo()
    assert state.result() == settled("$15", "product")


def test_a_choice_overrides_a_proposal():
    state = resolver("One is red. Two is blue.\n", "One is pink. Two is blue.\n", "One is red. Two is green.\n")
    assert state.result() == "One is pink. Two is green.\n"
    state.take("base")
    assert state.result() != "One is pink. Two is green.\n"


def test_an_edit_starts_from_both_sides_lines_and_outlasts_a_side_for_the_page():
    state = resolver()
    assert state.editable() == "- price: $15\n- price: $9\n"
    state.edit("- price: $11\n")
    state.take_everywhere("trunk")
    assert state.result() == settled("$11", "finance")


@pytest.mark.parametrize(
    ("trunk", "branch", "keeper", "remover"), [(TRUNK, None, "trunk", "branch"), (None, TRUNK, "branch", "trunk")]
)
def test_a_removal_against_an_edit(trunk, branch, keeper, remover):
    state = resolver(BASE, trunk, branch)
    assert state.undecided and not state.can_take("both")
    state.take(remover)
    assert state.result() is None
    state.take(keeper)
    assert state.result() == TRUNK
    state.take("base")
    assert state.result() == BASE


def test_two_renames_need_a_choice():
    state = resolver(BASE, BASE, BRANCH, names=Sides("plan", "scheme", "idea"))
    assert len(state.undecided) == 1
    state.take("trunk")
    assert (state.name, state.result()) == ("scheme", BRANCH)


def test_a_node_must_stay_json():
    base, trunk, branch = (json.dumps({"a": a, "type": "concept"}, indent=2) + "\n" for a in (1, 2, 3))
    state = resolver(base, trunk, branch, kind="node")
    state.take("branch")
    assert state.result() == branch
    state.edit("{ oops\n")
    with pytest.raises(InvalidInput, match="not valid JSON"):
        state.result()


def test_a_moved_passage_is_never_lost_from_both_ends():
    moved = "Drivers get their route at the depot, before the first van leaves in the morning.\n\n"
    rest = "".join(f"Paragraph {name} stays where it is, with words of its own.\n\n" for name in "ABCD")
    edited = moved.replace("first", "earliest")
    state = resolver(moved + rest, edited + rest, rest + moved)
    assert state.result() == rest + edited
    state.at = state.places()[-1]
    state.edit(state.editable() + "More.\n")
    state.take("trunk")
    assert state.result() == edited + rest


def test_regions_that_take_a_side_together_are_one_choice():
    base = "# Plans\n\nA seat costs $12.\n\nThe trial lasts 14 days.\n\nSupport is by mail.\n\n"
    state = resolver(base, base.replace("A seat", "owner: Ana\n\nA seat"), base + "owner: Ben\n")
    assert (state.choices_left, state.can_split) == (1, False)
    state.take("trunk")
    assert state.choices_left == 0


def test_an_editor_may_settle_some_regions_and_leave_others():
    state = resolver()
    text = state.marked().text
    start, end = text.index("<<<<<<<"), text.index(">>>>>>> idea\n") + len(">>>>>>> idea\n")
    state.rewrite(text[:start].replace("# Plan", "# The plan") + "- price: $11\n" + text[end:])
    assert len(state.undecided) == 1
    state.take("trunk")
    assert state.result() == settled("$11", "finance").replace("# Plan", "# The plan")


def test_text_that_looks_like_markers_survives_the_editor():
    quoted = "Title\n=======\n\n<<<<<<< HEAD\n>>>>>>> other\n\n"
    state = resolver(quoted + BASE, quoted + TRUNK, quoted + BRANCH)
    state.rewrite(state.marked().text + "Added.\n")
    state.take_everywhere("branch")
    assert state.result() == quoted + settled("$9", "product") + "Added.\n"


def test_broken_markers_change_nothing():
    state = resolver()
    with pytest.raises(InvalidInput, match="marker"):
        state.rewrite(state.marked().text.replace("=======\n", "", 1))
    assert not state.can_undo


def test_choices_carry_over_when_a_side_moves_elsewhere():
    state = resolver()
    state.edit("- price: $11\n")
    state.go_to_undecided()
    state.take("trunk")
    state = reopened(state, trunk="A new first line.\n\n" + TRUNK)
    assert (state.moved, state.result()) == (0, "A new first line.\n\n" + settled("$11", "finance"))


def test_a_side_that_moves_under_a_choice_reopens_it_and_typed_text_waits():
    state = resolver()
    state.edit("- price: $11\n")
    state.go_to_undecided()
    state.take("trunk")
    state = reopened(state, trunk=page("$20", "legal", intro="Welcome aboard."))
    assert (state.moved, len(state.undecided)) == (2, 2)
    state.take("typed")
    state.take_everywhere("trunk")
    assert state.result() == settled("$11", "legal")


LINES = st.lists(st.sampled_from(["a b c. ", "d e.\n", "\n", "- f\n", "- g\n", "## h\n", "=======\n", "i"]), max_size=8)
TEXTS = LINES.map("".join)
STEPS = st.lists(st.sampled_from(["trunk", "branch", "base", "both", "next", "edit"]), max_size=6)


def play(state, steps):
    for step in steps:
        if step == "next":
            state.step(1)
        elif step == "edit":
            state.edit("typed\n")
        else:
            state.take(step)


@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["base", "trunk", "branch"]))
def test_one_side_in_every_region_is_that_sides_text(base, trunk, branch, side):
    state = resolver(base, trunk, branch)
    for place in state.places():
        state.at = place
        state.take(side)
    assert state.result() == {"base": base, "trunk": trunk, "branch": branch}[side]


@given(TEXTS, TEXTS, TEXTS, STEPS)
def test_work_comes_back_as_it_was_and_undoes_to_nothing(base, trunk, branch, steps):
    state = resolver(base, trunk, branch)
    fresh = state.blocks
    play(state, steps)
    again = reopened(state, base=base, trunk=trunk, branch=branch)
    assert (again.marked().text, again.moved) == (state.marked().text, 0)
    while state.can_undo:
        state.undo()
    assert state.blocks == fresh


@given(TEXTS, TEXTS, TEXTS, STEPS, TEXTS)
def test_the_result_is_exactly_what_the_editor_saved(base, trunk, branch, steps, saved):
    state = resolver(base, trunk, branch)
    play(state, steps)
    state.rewrite(saved)
    assert state.result() == saved
    again = reopened(state, base=base, trunk=trunk, branch=branch)
    assert again.result() == saved


@given(TEXTS, TEXTS, TEXTS, STEPS, st.none() | TEXTS, TEXTS)
def test_no_move_of_any_side_loses_typed_text(base, trunk, branch, steps, new_trunk, new_base):
    state = resolver(base, trunk, branch)
    play(state, steps)
    state.edit("precious\n")
    moved = reopened(state, base=new_base if len(steps) % 2 else base, trunk=new_trunk, branch=branch)
    assert any("precious" in block.draft() for block in moved.blocks)


@given(TEXTS.filter(bool), TEXTS, TEXTS)
def test_the_sides_shown_beside_the_result_are_the_three_whole_texts(base, trunk, branch):
    state = resolver(base, trunk, branch)
    versions = versions_of(state)
    document = DiffDocument(versions, layout="columns", collapsing=Collapsing(False))
    rows = [row.cells for _, row in walk(document)]
    for column, side in enumerate(versions.sides):
        assert [row[column].text for row in rows if row[column].number is not None] == side.source.lines
    for place in state.places():
        state.at = place
        assert next(walk(document, current_spot(state, versions, document).path))
        assert list(walk(ResultDocument(state, Source(base), Collapsing())))


def test_a_choice_marks_only_the_words_that_one_side_alone_wrote():
    part = RegionChoice("conflict", Sides("Pay by card.\n", "Pay monthly by cheque.\n", "Pay monthly by transfer.\n"))
    rows = walk(BlockLines(block_of([part]), 0, Setting(LABELS, partial(Source("").syntaxes, 0))))
    marked = [row.text[start:end] for _, row in rows for start, end, role in row.marks if role.endswith("-word")]
    assert marked == ["cheque", "transfer"]
