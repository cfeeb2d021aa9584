"""What a diff says of moves, form and repeated edits, and dropping them."""

import textwrap

import pytest

from innernet_tui.text.page_diff import PagesDiff
from innernet_tui.text.page_diff.dropping import dropped
from innernet_tui.text.page_diff.repeats import Place
from tests.text.page_diffs import patches, printed_by_page

RETRO = "Hold a retro at the end of each sprint, while the team still remembers it. Try what you learn in the next one."
REVIEWS = "## Reviews\n\nWe prefer small changes that one person can read. Every change gets a review within a day.\n"
RELEASES = (
    "## Releases\n\nWe release on Tuesdays, after the tests have passed.\n\nWhoever is on call watches the graphs.\n\n"
    "A release that fails is rolled back at once.\n"
)


def said(old, new):
    """Less the rows that only give the place."""
    return [row for row in printed_by_page({"p": old}, {"p": new})["p"] if row[0] != " "]


@pytest.mark.parametrize(
    ("old", "new", "form"),
    [
        (textwrap.fill(RETRO, 50), RETRO, "wrapping"),
        (textwrap.fill(RETRO, 18), textwrap.fill(RETRO, 33), "wrapping"),
        (textwrap.fill(RETRO, 50, initial_indent="> ", subsequent_indent="> "), f"> {RETRO}", "wrapping"),
        ("Ask the Payments\nTeam Lead", "Ask the Payments Team Lead", "wrapping"),
        ("会議は毎週月曜日に\n開かれます。", "会議は毎週月曜日に開かれます。", "wrapping"),
        ("One.  Two. ", "One. Two.", "spacing"),
        ("One.\n\n\n\nTwo.", "One.\n\nTwo.", "spacing"),
        ("- a\n  - b", "- a\n    - b", "spacing"),
        ("|a|b|\n|-|-|\n|1|2|", "| a   | b   |\n| --- | --- |\n| 1   | 2   |", "spacing"),
        ("* a\n* b", "- a\n- b", "list marks"),
        ("1) a", "1. a", "list marks"),
        ("Plans\n=====", "# Plans", "heading marks"),
        ("One. Two.", "One.\n\nTwo.", "paragraph breaks"),
    ],
)
def test_a_change_of_form_is_one_line(old, new, form):
    (row,) = said(f"{old}\n", f"{new}\n")
    assert row.startswith(f"≈ only {form} changed")


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("- [ ] Sign it", "- [x] Sign it", "~ - [[- -]{+x+}] Sign it"),
        ("1. Pay\n2. Ship", "1. Pay\n3. Ship", "~ [-2. -]{+3. +}Ship"),
        ("- a\n- b", "- a\n  - b", "~ [--·-]{+··-·+}b  (depth 1 → 2)"),
        ("- a\n  - b", "-   a\n  - b", "(depth 2 → 1)"),
        ("Fee 10 EUR", "Fee 10\xa0EUR", "~ Fee 10[-·-]{+␣+}EUR"),
        ("One. Two.", "One.\xa0Two.", "␣"),
        ("Use pay now", "Use pay\u200b now", "{+␣+}"),
        ("Run `a b`", "Run `a  b`", "{+·+}"),
        ("```\nif a:\n  b\n```", "```\nif a:\n    b\n```", "{+··+}"),
        ("```\na\nb\n```", "```\na\n\nb\n```", "+ "),
        ("---\ntags:\n  - a\n---", "---\ntags:\n- a\n---", "[-··-]"),
        ("Plans\n\n---", "Plans\n---", "{+## +}Plans"),
        ("Text\n    make all", "Text\n\n    make all", "make all"),
        ("It is late.", "> It is late.", "~ {+> +}It is late."),
    ],
)
def test_these_look_like_form_but_are_changes(old, new, shown):
    rows = said(f"{old}\n", f"{new}\n")
    assert any(shown in row and row[0] != "≈" for row in rows), rows


def test_a_changed_sentence_of_a_rewrapped_paragraph_is_shown_once_under_its_heading():
    old, new = textwrap.fill(RETRO, 40), textwrap.fill(RETRO.replace("next", "following"), 60)
    assert printed_by_page({"p": f"## Retros\n\n{old}\n"}, {"p": f"## Retros\n\n{new}\n"})["p"] == [
        "  ⋯ line 3  ## Retros",
        "~ … Try what you learn in the [-next-]{+following+} one.",
    ]


def test_sections_that_swap_are_one_move_with_its_edit():
    edited = REVIEWS.replace("We prefer", "Always make")
    assert said(f"# Work\n\n{REVIEWS}\n{RELEASES}", f"# Work\n\n{RELEASES}\n{edited}") == [
        "← 18 words moved from line 3 to line 11: ## Reviews …",
        "~ [-We prefer-]{+Always make+} small changes that one person can read. …",
    ]


def test_a_page_that_is_split_or_joined_reads_as_moves():
    whole, parts = {"work": f"{REVIEWS}\n{RELEASES}"}, {"reviews": REVIEWS, "work": RELEASES}
    assert printed_by_page(whole, parts) == {
        "reviews": ["← 18 words moved here from work: ## Reviews …"],
        "work": ["→ 18 words moved to reviews: ## Reviews …"],
    }
    assert printed_by_page(parts, whole)["reviews"] == ["→ 18 words moved to work: ## Reviews …"]


def test_a_new_heading_says_what_it_now_stands_over():
    assert said(RELEASES, RELEASES.replace("Whoever", "## No longer true\n\nWhoever")) == [
        "+ ## No longer true",
        "§ now under “No longer true”, was under “Releases”: Whoever is on call watches the graphs.",
    ]


def test_pages_from_one_template_are_not_taken_for_moves():
    def profile(name, team):
        return f"# {name}\n\nThey work in the {team} team.\n\n- Office\n\nAsk the {team} team before you book them.\n"

    shown = printed_by_page(*({name: profile(name, team) for name in "abc"} for team in ("Sales", "Growth")))
    assert shown["a"][-1] == "× [-Sales-]{+Growth+} in 6 places on 3 pages: a, b, c"
    assert shown["b"] == shown["c"] == []


def test_a_sentence_with_another_edit_beside_the_repeat_is_still_shown():
    before = {name: f"Ask Acme about the {name} plan.\n" for name in "abcd"}
    after = {name: text.replace("Acme", "Globex") for name, text in before.items()} | {
        "d": "Never ask Globex about the d plan.\n"
    }
    assert "Never" in printed_by_page(before, after)["d"][0]


def test_ticks_and_a_short_word_put_in_here_and_there_are_not_collapsed():
    old = "- [ ] Pay\n- [ ] Ship\n- [ ] Bill\n\nInterns may deploy.\n\nGuests can read.\n\nAdmins must sign.\n"
    new = old.replace("[ ]", "[x]").replace("may", "may not").replace("can", "can not").replace("must", "must not")
    assert [row[0] for row in said(old, new)] == ["~"] * 6


def test_dropping_a_repeat_keeps_the_wrapping_and_the_other_edits():
    old = "> Ask Acme Corp about\n> the plan. It costs $9.\n\n|Acme Corp|yes|\n|-|-|\n\n"
    old += "## Acme Corp\n\nPay Acme\nCorp in 14 days.\n"
    wanted = old.replace("$9", "$12").replace("14", "30").replace("Acme\nCorp", "Acme Corp")
    diff = PagesDiff(patches({"p": old}, {"p": wanted.replace("Acme Corp", "Globex")}))
    (repeat,) = diff.repeats.all
    assert dropped(repeat.places) == {"p": wanted}


def test_dropping_a_word_that_was_put_in_or_taken_out_leaves_the_spaces_right():
    short = "".join(f"Use Slack for {what}.\n\n" for what in ("chat", "calls", "files"))
    for old, new in ((short, short.replace("Slack", "Slack Connect")), (short.replace("Use", "Always Use"), short)):
        (repeat,) = PagesDiff(patches({"p": old}, {"p": new})).repeats.all
        assert dropped(repeat.places) == {"p": old}


def test_dropping_one_of_two_neighbours_does_not_run_paragraphs_together():
    old, new = "- one\n- two\n", "- one\n\nA new paragraph stands here.\n\n- two more\n"
    added, edited = PagesDiff(patches({"p": old}, {"p": new})).pages[0].differences
    assert dropped([Place(added)]) == {"p": "- one\n- two more\n"}
    assert dropped([Place(edited)])["p"].split() == new.replace(" more", "").split()


def test_the_rows_of_a_table_with_no_outer_walls_are_not_a_paragraph():
    table = "Plan | Price\n--- | ---\nFree | None at all\nTeam | $9\nFirm | Ask us\n"
    assert said(table, table.replace("$9", "$12")) == ["~ Team | [-$9-]{+$12+}"]
