"""Carrying edits from one text to another, and knowing those that a page has had."""

import random

import pytest

from innernet_tui.text.carrying import PastEdit, as_first_worded, carried, edits_touch, with_known_edits

LONG = "Keep twelve spare disks in the rack at all times.\n"


def edit(before, after, teaches=True, forgets=False):
    return PastEdit(before, after, teaches, forgets)


@pytest.mark.parametrize(
    ("before", "after", "onto", "mild", "insisting"),
    [
        ("A one.\nB two.\n", "A one.\nB three.\n", "A nine.\nB two.\n", "A nine.\nB three.\n", None),
        ("It is $12 at nine.\n", "It is $15 at nine.\n", "It is $12 at ten.\n", "It is $15 at ten.\n", None),
        ("It is $12 now.\n", "It is $15 now.\n", "It is $13 now.\n", "It is $13 now.\n", "It is $15 now.\n"),
        ("A.\n", "A.\n\nB.\n", "A.\n\nC.\n", "A.\n\nB.\n\nC.\n", None),
        ("A.", "A.\nB.", "Z.\nA.", "Z.\nA.\nB.", None),
    ],
    ids=["neighbours", "one line", "the same word", "both add", "no last line end"],
)
def test_carried(before, after, onto, mild, insisting):
    assert carried(before, after, onto) == mild
    assert carried(before, after, onto, insists=True) == (insisting or mild)


@pytest.mark.parametrize("seed", range(200))
def test_carrying_keeps_each_line_that_neither_side_removed_once(seed):
    chance = random.Random(seed)
    base, shared = [f"b{number}\n" for number in range(8)], ["s0\n", "s1\n"]

    def side(mark):
        lines = [line for line in base if chance.random() < 0.8]
        for line in [f"{mark}0\n", f"{mark}1\n", *shared][: chance.randint(0, 4)]:
            lines.insert(chance.randint(0, len(lines)), line)
        return lines

    after, onto = side("a"), side("o")
    removed = set(base) - (set(after) & set(onto))
    result = carried("".join(base), "".join(after), "".join(onto)).splitlines(keepends=True)
    assert sorted(result) == sorted({*after, *onto} - removed)


def test_edits_touch_as_they_do_for_git():
    base = "A\nB\nC\n"
    assert edits_touch(base, "a\nB\nC\n", "A\nb\nC\n")
    assert not edits_touch(base, "a\nB\nC\n", "A\nB\nc\n")
    assert not edits_touch(base, "a\nB\nC\n", "a\nB\nC\n")


def test_only_the_known_part_of_a_change_goes_into_the_base():
    history = [edit("A.\n", f"A.\n{LONG}"), edit(f"A.\n{LONG}", "A.\n")]
    assert with_known_edits("A.\n", f"A.\n{LONG}New.\n", history) == (f"A.\n{LONG}", {0})


def test_what_is_forgotten_may_come_again():
    history = [edit("A.\n", f"A.\n{LONG}"), edit(f"A.\n{LONG}", "A.\n", teaches=False, forgets=True)]
    assert with_known_edits("A.\n", f"A.\n{LONG}", history).base == "A.\n"


def test_a_line_that_the_page_lost_and_the_other_side_rewords_stays_a_clash():
    assert with_known_edits("A.\nOld.\n", "A.\nOlder.\n", [edit("A.\nOld.\n", "A.\n")]).base == "A.\nOld.\n"


def test_two_new_sections_that_share_a_line_are_not_one_edit():
    history = [edit("A.\n", f"A.\n## May\n{LONG}")]
    assert with_known_edits("A.\n", f"A.\n## June\n{LONG}", history).base == "A.\n"


def test_only_an_added_line_is_known_through_a_change_of_words():
    reworded = LONG.replace("twelve", "sixteen")
    assert as_first_worded("A.\n", f"A.\n{reworded}", [edit("A.\n", f"A.\n{LONG}")]) == f"A.\n{LONG}"
    was = LONG.replace("twelve", "ten")
    assert as_first_worded(was, reworded, [edit(was, LONG)]) == reworded
