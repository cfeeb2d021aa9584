"""Quotes are found however they are wrapped, and follow their text through edits."""

import textwrap

import pytest

from innernet_tui.text.quotes import find_quote, follow_quote

PAGE = """# Plans

The trial lasts 14 days. Nobody needs a card to start it.

## Support

We answer within a day. Run `atlas status --all` before you write.
"""


def followed(old, quote, new, occurrence=0):
    span = follow_quote(old, find_quote(old, quote)[occurrence], new)
    return new[span.start : span.end], span.lines_in(new)


def test_a_quote_is_found_across_line_ends_and_in_code():
    wrapped = "Run `atlas\nstatus --all` before\n  you write.\n"
    (span,) = find_quote(wrapped, "`atlas status --all` before you")
    assert (wrapped[span.start : span.end], span.lines_in(wrapped)) == ("`atlas\nstatus --all` before\n  you", (1, 3))


def test_whole_words_win_over_parts_of_words():
    text = "114 days, or 14 days.\n"
    assert [span.start for span in find_quote(text, "14 days")] == [13]
    assert [span.start for span in find_quote(text, "11")] == [0]
    assert find_quote(text, " \n") == find_quote("", "days") == []


@pytest.mark.parametrize(
    ("new", "reads", "lines"),
    [
        ("Draft.\n\n" + PAGE, "The trial lasts 14 days.", (5, 5)),
        (PAGE.replace("14", "30"), "The trial lasts 30 days.", (3, 3)),
        (PAGE.replace("The trial", "Each trial"), "Each trial lasts 14 days.", (3, 3)),
        (textwrap.fill(PAGE, 12), "The\ntrial lasts\n14 days.", (1, 3)),
        (
            PAGE.replace("The trial lasts 14 days. ", "") + "\nThe trial lasts 14 days.\n",
            "The trial lasts 14 days.",
            (9, 9),
        ),
        (PAGE.replace("The trial lasts 14 days. ", ""), "", (3, 3)),
        (PAGE.replace("The trial lasts 14 days.", "The product is free."), "", (3, 3)),
        ("", "", (1, 1)),
    ],
    ids=["shifted", "edited", "edited at its edge", "rewrapped", "moved", "removed", "replaced", "emptied"],
)
def test_a_quote_follows_its_text(new, reads, lines):
    assert followed(PAGE, "The trial lasts 14 days.", new) == (reads, lines)


def test_a_short_quote_is_gone_once_half_of_it_is():
    assert followed(PAGE, "14 days", PAGE.replace("14", "30"))[0] == ""
    assert followed(PAGE, "14 days", PAGE.replace("14", "114"))[0] == ""


def test_a_removed_quote_does_not_jump_to_its_twin():
    old = "# Alpha one\n\nAsk first.\n\n# Beta two\n\nAsk first.\n\nThe end.\n"
    assert followed(old, "Ask first.", old.replace("two\n\nAsk first.\n", "two\n"), 1)[0] == ""
    assert followed(old, "Ask first.", "New.\n" + old, 1) == ("Ask first.", (8, 8))


def test_scripts_without_spaces():
    old = "试用期为十四天。无需信用卡。\n"
    assert followed(old, "无需信用卡", "欢迎。" + old.replace("十四", "三十"))[0] == "无需信用卡"


TERMS = "# Terms\n\nRefunds take a week, as a rule.\n\nSupport is open daily.\n\nShipping is free.\n"
REST = "Cut the queue time by half.\n\nOpen two more desks.\n\nTrain all of the night staff.\n"


@pytest.mark.parametrize(
    ("old", "quote", "new", "reads", "line"),
    [
        (TERMS, "as a rule", TERMS.replace(", as a rule", "").replace("free", "free, as a rule"), "", 3),
        (TERMS, "as a rule", "# Terms\n\nSupport is open daily.\n\nShipping is free, as a rule.\n", "", 3),
        (f"Refunds are slow, as a rule.\n\n{REST}", "as a rule", f"{REST}\nShipping is free, as a rule.\n", "", 1),
        ("Pay in 14 days. Ship now.\n", "14 days", "Pay in 30 days. Ship in 14 days.\n", "", 1),
        (f"Ask Ana first.\n\n{REST}", "Ana", f"{REST}\n- Ask Ana first.\n", "Ana", 7),
        (f"The trial lasts 14 days.\n\n{REST}", "14 days", f"{REST}\nThe trial lasts 30 days.\n", "", 7),
        (
            f"The vendor may miss the March deadline.\n\n{REST}",
            "The vendor may miss the March deadline.",
            f"{REST}\nNorthwind could miss the March deadline again.\n",
            "Northwind could miss the March deadline again.",
            7,
        ),
        ("- Free: 5 seats\n- Pro: 5 seats\n", "Free", "- Pro: 9 seats\n- Team: 20 seats\n- Free: 5 seats\n", "Free", 3),
        ("As we said, refunds take a week.\n", "we said", "Refunds take a week, as we said.\n", "we said", 1),
        ("One is here.\n\nTwo is there.\n", "here. Two", "New.\n\nOne is here.\n\nTwo is there.\n", "here.\n\nTwo", 3),
        ('{\n  "a": 1,\n  "b": 2\n}', '"b": 2', '{\n  "c": 3,\n  "a": 1,\n  "b": 2\n}', '"b": 2', 4),
    ],
)
def test_a_quote_stays_with_its_sentence(old, quote, new, reads, line):
    text, (first, _) = followed(old, quote, new)
    assert (text, first) == (reads, line)
