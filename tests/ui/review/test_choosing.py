"""Choices of several regions, rewrites against small edits, and what the two panes show of them."""

import json
import re
from random import Random

import pytest

from innernet_tui.text.merge import merge_text
from innernet_tui.ui.diff.document import Collapsing
from innernet_tui.ui.kit.documents.document import walk
from innernet_tui.ui.kit.documents.lines import Columns, cells_of
from innernet_tui.ui.kit.documents.source import Source
from innernet_tui.ui.resolve.alternatives import PaneSize
from innernet_tui.ui.resolve.open_conflict import versions_of
from innernet_tui.ui.resolve.result_pane import ResultDocument
from innernet_tui.ui.resolve.saved_choices import from_json
from innernet_tui.ui.resolve.sides_document import SidesDocument
from tests.text.merge.pages import three_versions
from tests.text.merge.test_asking import is_whole, wrapped_versions
from tests.ui.review.story import diverge, text
from tests.ui.review.test_resolver import reopened, resolver

SMALL, LARGE = (80, 24), (160, 48)
plan = "# Plan\n\n- price: {}\n- owner: {}\n- seats: {}\n".format
PLANS = {"base": plan("$12", "sales", 5), "trunk": plan("$15", "finance", 6), "branch": plan("$9", "product", 7)}

TRAVEL = (
    "# Travel\n\nStaff may book any train that runs before nine in the morning.\n\n"
    "The desk refunds a ticket within 14 days of the day that it gets the receipt.\n\n"
    "Ask Ana before you book a hotel that costs more than the usual rate.\n"
)
REWRITE = (
    "# Travel\n\nEverything goes through the portal, which picks the cheapest fare for each trip.\n\n"
    "Money comes back with your salary, 14 days later at most, and no paper is needed.\n\n"
    "Rooms are capped by city; the portal knows every cap and will say so.\n"
)
EDITED = TRAVEL.replace("nine", "ten").replace("14", "30").replace("Ana", "Ben")


def test_one_key_settles_a_choice_and_a_split_keeps_that_side_in_each_region():
    state = resolver(**PLANS)
    assert state.choices_left == len(state.places()) == 1
    state.take("trunk")
    assert state.result() == PLANS["trunk"]
    state.split()
    state.step(1)
    state.take("branch")
    assert state.result() == reopened(state, **PLANS).result() == plan("$15", "product", 6)
    assert not state.can_split


def test_an_edit_covers_the_whole_choice_and_a_side_taken_after_it_keeps_what_merged():
    page = "- price: ${}\n- The {} is open. The {} is shut.\n- seats: {}\n".format
    state = resolver(page(1, "door", "gate", 1), page(2, "hatch", "gate", 2), page(3, "door", "window", 3))
    state.edit("Typed.\n")
    assert state.result() == "Typed.\n"
    state.take("trunk")
    assert state.result() == page(2, "hatch", "window", 2)


# As 0.3.0 saved it, when each of the three lines was a choice: the branch's price, a typed owner, and no seats yet.
RELEASED_DRAFT = r"""[
  [[8, 8, 8], [["- price: $12\n", "- price: $15\n", "- price: $9\n"],
    [["conflict", ["- price: $12\n", "- price: $15\n", "- price: $9\n"], [], "both changed the same words", 0,
      "branch", null]], "text", true]],
  [[21, 21, 20], [["- owner: sales\n", "- owner: finance\n", "- owner: product\n"],
    [["conflict", ["- owner: sales\n", "- owner: finance\n", "- owner: product\n"], [], "", 0,
      "typed", "- owner: both\n"]], "text", true]]
]"""


def test_a_released_draft_of_part_of_a_choice_opens_split_with_all_its_work():
    state = resolver(**PLANS, work=from_json(json.loads(RELEASED_DRAFT)))
    assert (state.moved, state.choices_left) == (0, 1)
    state.take("trunk")
    assert state.result() == plan("$9", "both", 6)


def play_any_keys(state, rng):
    conflicts = state.places(lambda part: part.state == "conflict")
    for _ in range(rng.randint(0, 6) if conflicts else 0):
        state.at = rng.choice(conflicts)
        key = rng.choice(["trunk", "branch", "base", "both", "split", "let_go", "undo"])
        getattr(state, key)() if key in ("split", "let_go", "undo") else state.take(key)
    while state.undecided:
        state.go_to_undecided()
        state.take(rng.choice(["trunk", "branch"]))


def test_any_mix_of_choices_keeps_every_edit_that_merged():
    own_words, checked = re.compile(r"(?:trunk|branch)\d").findall, 0
    for rng in map(Random, range(600)):
        texts = three_versions(rng)
        merged, state = merge_text(*texts), resolver(*texts)
        assert state.choices_left == merged.choices
        play_any_keys(state, rng)
        kept = {word for region in merged.regions for word in own_words(region.text)}
        assert kept <= set(own_words(state.result()))
        checked += bool(kept and merged.choices)
    assert checked > 50


def test_any_mix_of_choices_keeps_wrappers_whole():
    for rng in map(Random, range(600)):
        state = resolver(*wrapped_versions(rng))
        play_any_keys(state, rng)
        if places := state.places():  # a region that merged can be overridden too
            state.at = rng.choice(places)
            state.take(rng.choice(["trunk", "branch", "base"]))
        assert is_whole(state.result())


def test_a_rewrite_stays_open_until_each_small_edit_has_a_fate_also_after_a_crash():
    texts = {"base": TRAVEL, "trunk": EDITED, "branch": REWRITE}
    state = resolver(**texts)
    state.let_go()
    assert (state.small_edit.new, state.editable()) == ("30", REWRITE.removeprefix("# Travel\n\n"))
    state.edit(state.editable().replace("14", "30"))
    state = reopened(state, **texts)
    assert (state.small_edit.new, state.choices_left) == ("Ben", 1)
    state.let_go()
    assert state.result() == REWRITE.replace("14", "30")


def test_one_edit_by_hand_may_apply_all_the_small_edits():
    state = resolver(TRAVEL, REWRITE, EDITED)
    state.edit(state.editable().replace("14", "30") + "Leave before ten. Ask Ben.\n")
    assert state.result().endswith("Ask Ben.\n")


@pytest.mark.parametrize(("trunk", "branch"), [(EDITED, REWRITE), (REWRITE, EDITED)])
async def test_a_rewrite_against_three_small_edits_is_settled_in_four_keys(review, memory, trunk, branch):
    diverge(memory, {"p": TRAVEL}, {"p": trunk}, {"p": branch})
    async with review(SMALL) as user:
        await user.see("rewrote this", "nine→ten", "14→30", "Ana→Ben", "Everything goes", "d let go")
        await user.do("d", "d", "d", "enter")
        await user.see("all read")
    assert text(memory, "p", "idea") == REWRITE


async def test_a_small_edit_stays_in_view_while_it_is_applied_by_hand(review, memory):
    diverge(memory, {"p": TRAVEL}, {"p": EDITED}, {"p": REWRITE})
    async with review(SMALL) as user:
        await user.do("d", "e")
        await user.see("editing the rewrite", "14→30")
        await user.do("delete", "delete", "3", "0", "escape")
        await user.see("applied by hand", "30 days later")
        await user.do("d", "enter")
        await user.see("all read")
    assert text(memory, "p", "idea") == REWRITE.replace("14", "30")


async def test_a_choice_is_split_from_the_keyboard(review, memory):
    diverge(memory, *({"p": page} for page in PLANS.values()))
    async with review(SMALL) as user:
        await user.see("1 choice to make", "s split")
        await user.do("s")
        await user.see("3 choices to make")
        await user.do("t", "enter", "b", "enter", "t", "enter")
        await user.see("all read")
    assert text(memory, "p", "idea") == plan("$15", "product", 6)


def paragraph(word, sentences=30):
    return " ".join(f"Sentence {n} is about {word}{n} alone." for n in range(sentences))


@pytest.mark.parametrize(
    ("versions", "both_sides"),
    [
        ([f"{paragraph('x')} It costs ${n}. {paragraph('y')}\n" for n in (12, 15, 9)], ("$15", "$9")),
        ([" ".join(f"{word}{n}" for n in range(400)) + "\n" for word in ("old", "one", "two")], ("one0", "two0")),
        ([" ".join(f"w{n}" for n in range(400)) + f" costs ${n}.\n" for n in (12, 15, 9)], ("$15", "$9")),
    ],
    ids=["one word in it", "all of it", "the end of one long sentence"],
)
async def test_a_long_paragraph_does_not_push_a_side_out_of_view(review, memory, versions, both_sides):
    diverge(memory, *({"p": version} for version in versions))
    async with review(SMALL) as user:
        await user.see(*both_sides)


@pytest.mark.parametrize("size", [SMALL, LARGE])
async def test_the_result_does_not_repeat_a_choice_that_stands_above_it(review, memory, size):
    diverge(memory, {"p": "Old words.\n"}, {"p": "One thing.\n"}, {"p": "Another matter.\n"})
    async with review(size) as user:
        await user.see("as shown above")
        assert user.text.count("One thing.") == user.text.count("Another matter.") == 1


async def test_new_text_that_the_result_leaves_out_must_still_be_shown_before_an_accept(review, memory):
    added = "".join(f"New line {n}.\n" for n in range(25))
    diverge(memory, {"p": TRAVEL}, {"p": TRAVEL.replace("Ana", "Ben")}, {"p": added + "\n" + TRAVEL})
    async with review(SMALL) as user:
        await user.see("only idea changed this, as shown above")
        assert user.text.count("New line 0.") == 1
        seen = user.text
        while "all read" not in user.text:
            await user.do("enter")
            await user.idle()
            seen += user.text
    assert all(line in seen for line in added.splitlines())


def rows_of_the_sides(*texts):
    versions = versions_of(resolver(*texts))
    return [row for _, row in walk(SidesDocument(versions, layout="columns", collapsing=Collapsing(), room=PaneSize()))]


def marked_words(rows):
    lines = [line for row in rows for line in cells_of(row)]
    return [line.text[start:end] for line in lines for start, end, role in line.marks if role.endswith("-word")]


def test_only_what_both_sides_changed_has_three_columns_and_new_text_has_no_marked_words():
    added = "\nA wholly new paragraph, which only the branch has.\n"
    texts = TRAVEL, TRAVEL.replace("nine", "ten"), TRAVEL.replace("nine", "six") + added
    rows = rows_of_the_sides(*texts)
    (contested,) = (row for row in rows if isinstance(row, Columns))
    assert len(contested.cells) == 3
    assert set(marked_words(rows)) == {"ten", "nine", "six"}
    result = [row for _, row in walk(ResultDocument(resolver(*texts), Source(TRAVEL), Collapsing()))]
    assert added.strip() in [row.text for row in result]
    assert marked_words(result) == ["ten", "six"]


def test_sides_that_are_much_alike_are_shown_against_each_other():
    old, new = (page.split("\n")[4] + "\n" for page in (TRAVEL, REWRITE))
    rows = rows_of_the_sides(old, new, new.replace("14", "30"))
    assert [len(row.cells) for row in rows if isinstance(row, Columns)] == [2]
    assert marked_words(rows) == ["14", "30"]


async def test_the_result_does_not_repeat_the_first_place_of_a_choice(review, memory):
    between = "\nThe words between the two places " + "go on and on, " * 7 + "and stay.\n\n"
    versions = [("Old words.", "Last line."), ("One thing.", "A close."), ("Another matter.", "The finish.")]
    diverge(memory, *({"p": f"{first}\n{between}{last}\n"} for first, last in versions))
    async with review(LARGE) as user:
        await user.see("place 1 of 2", "as shown above", "The finish.")
        assert user.text.count("One thing.") == user.text.count("Another matter.") == 1


async def test_the_footer_says_accept_only_when_enter_would_accept(review, memory):
    added = "".join(f"New line {n}.\n" for n in range(25))
    diverge(memory, {"p": TRAVEL}, {"p": TRAVEL.replace("Ana", "Ben")}, {"p": added + "\n" + TRAVEL})
    async with review(SMALL) as user:
        await user.see("enter read on")
        while "enter read on" in user.footer:
            await user.do("enter")
            assert memory.branches.diff("idea").conflicts
        await user.see("enter accept")
        await user.do("enter")
        await user.see("all read")
