"""What a person may choose for a conflict: both sides, or their words combined."""

from random import Random

import pytest

from innernet_tui.text.merge.both_sides import both, both_by_line
from innernet_tui.text.merge.combined_words import combined
from tests.text.merge.pages import three_versions


def text(spans):
    return "".join(span.text for span in spans)


def test_both_keeps_one_block_of_front_matter():
    trunk, branch = "---\ntitle: A\ntags:\n- a\n---\nOne.\n", "---\ntitle: A\nowner: B\n---\nTwo.\n"
    assert text(both(trunk, branch)) == "---\ntitle: A\ntags:\n- a\nowner: B\n---\nOne.\nTwo.\n"
    assert text(both(trunk, branch, first="branch")) == "---\ntitle: A\nowner: B\ntags:\n- a\n---\nTwo.\nOne.\n"
    assert text(both("One.\n", branch)) == "---\ntitle: A\nowner: B\n---\nOne.\nTwo.\n"


@pytest.mark.parametrize(
    "block",
    [
        "<details>\n<summary>{}</summary>\nText\n</details>\n",
        '<div class="{}">\nText\n</div>\n',
        "```{}\nrun\n```\n",
        "## {}\n\nText\n",
    ],
)
def test_each_side_keeps_its_own_closing_lines(block):
    one, other = block.format("a"), block.format("b")
    assert both_by_line(one, other) == text(both(one, other)) == one + other


def test_plain_lines_that_both_have_are_kept_once():
    assert both_by_line("a\nb\nz\n", "a\nc\nz\n") == "a\nb\nc\nz\n"


@pytest.mark.parametrize(
    ("base", "trunk", "branch", "result"),
    [
        ("Admins wipe staging.\n", "Interns wipe staging.\n", "Admins wipe prod.\n", "Interns wipe prod.\n"),
        ("It is red. ", "It is big and red. ", "It is dark red. ", "It is big and dark red. "),
        ("A free seat.\n", "A seat.\n", "A paid seat.\n", "A paid seat.\n"),
        ("Old plan\n", "New plan\n", "Next plan\n", "New Next plan\n"),
        ("", "- We ship cars\n", "- We ship daily\n", "- We ship cars daily\n"),
        ("料金は月額です。", "料金は年額です。", "費用は月額です。", "費用は年額です。"),
    ],
)
def test_combined(base, trunk, branch, result):
    assert text(combined(base, trunk, branch)) == result


def test_combined_has_every_word_that_a_side_added():
    for base, trunk, branch in (three_versions(Random(seed)) for seed in range(200)):
        result = text(combined(base, trunk, branch))
        assert all(word in result for word in (trunk + " " + branch).split() if word[:-1] in ("trunk", "branch"))
