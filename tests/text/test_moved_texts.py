"""Pairing the texts that are gone with the new ones."""

from random import Random

import pytest

from innernet_tui.text.moved_texts import pair_moves

BACKUPS = "# Backups\n\nThey run at night.\n\nThey are kept for a month.\n\nRestore one each quarter.\n"


def profile(name, role, city):
    return (
        f"# {name}\n\nRole: {role}\n\nBased in: {city}\n\n## How to reach me\n\nWrite in the team's channel first, and"
        " call only if it is urgent.\n\n## Feedback\n\nI like it early, in private and with an example.\n"
    )


ALICE = profile("Alice Ames", "engineer", "Oslo")
BOB = profile("Bob Brandt Berg", "head of sales", "New York")
CAROL = profile("Carol Cole", "designer", "Lima")


def paired(gone, new, *staying):
    return pair_moves(gone, new, lambda likely: staying)


@pytest.mark.parametrize(
    "text",
    [BACKUPS, BACKUPS.replace("month", "year"), BACKUPS.replace(" ", "\r\n"), BACKUPS + "\nAsk the platform team.\n"],
)
def test_a_text_is_followed_through_edits_and_wrapping(text):
    assert paired({"a": BACKUPS, "b": BOB}, {"c": text, "d": "Nothing like it."}, ALICE) == {"a": "c"}


def test_text_without_spaces_is_followed():
    text = "备份每天晚上运行并且保留一个月之后每个季度恢复一次"
    assert paired({"a": text}, {"b": text.replace("一个月", "一年")}) == {"a": "b"}


def test_two_pages_from_one_template_are_no_pair_wherever_the_third_is():
    assert paired({"alice": ALICE}, {"carol": CAROL}, BOB) == {}
    assert paired({"alice": ALICE, "bob": BOB}, {"carol": CAROL}) == {}
    assert paired({"alice": ALICE}, {"bob": BOB, "carol": CAROL}) == {}


def test_a_page_from_a_template_can_still_move():
    assert paired({"alice": ALICE}, {"ames": ALICE.replace("Oslo", "Bergen"), "carol": CAROL}, BOB) == {"alice": "ames"}


def test_a_copy_of_a_text_that_stays_is_no_move():
    assert paired({"a": BACKUPS}, {"b": BACKUPS}, BACKUPS) == {}


def test_between_copies_the_names_decide_or_nothing_does():
    gone = {f"v{number}/setup": BACKUPS for number in range(30)}
    assert paired(gone, {f"old/{name}": BACKUPS for name in gone}) == {name: f"old/{name}" for name in gone}
    assert paired({"a": BACKUPS}, {"b": BACKUPS, "c": BACKUPS}) == {}


@pytest.mark.parametrize("stub", ["", "TODO\n"])
def test_a_stub_moves_only_with_its_name(stub):
    assert paired({"a": stub}, {"b": stub}) == {}
    assert paired({"a": stub}, {"old/a": stub}) == {"a": "old/a"}


def test_what_stays_is_not_asked_for_unless_there_is_a_likely_pair():
    assert pair_moves({"a": BACKUPS}, {"b": BOB}, lambda likely: pytest.fail("asked")) == {}


def test_a_thousand_edited_pages_from_one_template_each_find_their_own():
    random = Random(1)
    own = [" ".join(f"w{random.randrange(5000)}" for _ in range(12)) for _ in range(1000)]
    gone = {f"old-{number}": f"{ALICE}\n{words}\n" for number, words in enumerate(own)}
    new = {f"new-{number}": f"{ALICE}\n{words} and more\n" for number, words in enumerate(own)}
    assert paired(gone, new, BOB) == {f"old-{number}": f"new-{number}" for number in range(1000)}
