"""Where new and moved text lands: under which heading, in what order, and beside which names."""

from random import Random

import pytest

from innernet_tui.text.merge import merge_text


def reasons(base, one, other):
    found = [
        {region.why for region in merge_text(base, *sides).regions if region.state == "conflict"}
        for sides in ((one, other), (other, one))
    ]
    assert found[0] == found[1]
    return " ".join(sorted(found[0]))


LOG = "# Log\n\n## Unreleased\n\n### Fixed\n\n- Fix export\n- Mend the search box\n- Speed up\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Unreleased", "1.1.0"),
        ("## Unreleased", "## Unreleased\n\n## 1.1.0"),
        ("## Unreleased", "1.1.0\n-----"),
        ("Fixed", "Not fixed"),
        ("Fixed", "Fixed in beta"),
        ("- Speed", "\n### Known faults\n\n- Speed"),
    ],
)
def test_new_text_under_a_changed_or_added_heading_is_a_conflict(old, new):
    assert "heading" in reasons(LOG, LOG.replace(old, new), LOG + "- Stop the login timeout\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [("Fixed", "**fixed:**"), ("Fixed", "2. Fixed"), ("Fixed", "Fixed and improved"), ("# Log", "# Changes")],
)
def test_a_heading_in_another_form_still_takes_new_text(old, new):
    assert not reasons(LOG, LOG.replace(old, new), LOG + "- Stop the login timeout\n")


def test_an_item_replaced_outright_is_new_text():
    assert "heading" in reasons(LOG, LOG.replace("Unreleased", "1.1.0"), LOG.replace("Speed up", "Stop timeouts"))


def test_an_edit_stays_with_its_line_under_a_changed_heading():
    assert not reasons(LOG, LOG.replace("Unreleased", "1.1.0"), LOG.replace("search box", "search field"))


def board(todo="", doing="", done=""):
    return f"## Todo\n{todo}## Doing\n{doing}## Done\n{done}"


@pytest.mark.parametrize("filler", ["", "- one\n- two\n- three\n"])
def test_a_short_line_moved_two_ways_is_a_conflict(filler):
    a, b, c = (filler.replace("- ", f"- {name} ") for name in "abc")
    base = board(a + "- QA\n", b, c)
    assert "moved" in reasons(base, board(a, "- QA\n" + b, c), board(a, b, c + "- [x] QA\n"))
    assert not reasons(base, board(a, b, c + "- QA\n"), board(a, b, c + "- QA\n") + "\nEnd.\n")


def test_a_line_that_both_added_is_not_doubled_where_one_of_them_looks_like_an_edit():
    assert reasons("- w2\n- w3\n- w5\n", "- w2\n- w4\n", "- w2\n- w3\n- w4\n- w5\n")


def test_a_short_line_moved_and_removed_is_a_conflict():
    assert "moved" in reasons("- a\n- b\n- c\n- d\n", "- b\n- c\n- d\n- a\n", "- b\n- c\n- d\n")


@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("14", "30", "14"),
        ("3", "5", "3"),
        ("[a](company/teams.md#web)", "[a](teams.md#web)", "[b](company/teams.md#ops)"),
        ("teams.md", "company/teams.md", "teams.md"),
        ("docs/old/a.md", "docs/new/a.md", "docs/old/b.md"),
    ],
)
def test_new_text_that_uses_a_replaced_number_or_path_is_a_conflict(old, new, use):
    base = f"We use {old} here.\n\nOne.\n\nTwo.\n"
    assert "uses" in reasons(base, base.replace(old, new), f"{base}\nAsk about {use} first.\n")


@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("may go, and may stay", "MAY go, and MAY stay", "may"),
        ("MUST go", "SHOULD go", "MUST"),
        ("say `true`", "say `false`", "`true`"),
        ("call `stop`", "call stop", "`stop`"),
        ("go by way of `int.from_bytes`", "go", "`int.from_bytes`"),
    ],
)
def test_an_ordinary_word_or_a_name_that_only_went_with_its_text_is_no_alarm(old, new, use):
    base = f"We {old}.\n\nOne.\n\nTwo.\n"
    assert not reasons(base, base.replace(old, new), f"{base}\nAsk about {use} first.\n")


@pytest.mark.parametrize(
    ("head", "form", "names"),
    [
        ("", "- {}\n", ["Apple", "kiwi", "lime", "Mango", "pear"]),
        ("", "- [{0}]({0}.md)\n  - more on {0}\n", ["apple", "kiwi", "lime", "mango", "pear"]),
        ("| z | y |\n|---|---|\n", "| {0} | is {0} |\n", ["apple", "kiwi", "lime", "mango", "pear"]),
        ("", "- {}\n", ["v12 old", "v11 blue", "v10 red", "v9 green", "v2 first"]),
    ],
)
def test_a_sorted_list_stays_sorted(head, form, names):
    base, one, other, result = (
        head + "".join(form.format(names[n]) for n in kept) for kept in ((0, 4), (0, 1, 3, 4), (0, 2, 4), range(5))
    )
    assert merge_text(base, one, other).text == merge_text(base, other, one).text == result


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_any_additions_to_a_sorted_list_give_their_sorted_union(gap):
    names = ["ant", "bee", "cow", "dog", "eel", "fox", "gnu", "hen", "owl", "yak"]
    for rng in map(Random, range(100)):
        old = set(rng.sample(names, 3))
        one, other = (old | set(rng.sample(names, 3)) for _ in "ab")
        *versions, result = (
            gap.join(f"- {name}" for name in sorted(side)) + "\n" for side in (old, one, other, one | other)
        )
        assert merge_text(*versions).text == result


def test_a_row_without_the_new_column_is_a_conflict_also_beside_the_other_sides_addition():
    assert "form" in reasons("| a | b |\n", "| a | b |\n| c | d |\n", "| a | b | x |\n<!-- end -->\n")


def test_rows_that_are_drafts_of_one_row_conflict():
    head = "| shift | on call |\n|---|---|\n| 2026-01 | Web |\n"
    assert "own version" in reasons(
        head, head + "| 2026-02-01 | Data, Ops |\n", head + "| 2026-02-02 | Data, Ops, QA |\n"
    )
    assert not reasons(head, head + "| 2026-02-01 | Data |\n", head + "| 2026-02-02 | Ops |\n")


@pytest.mark.parametrize(
    "section",
    [
        "\n## {}\n\nExample:\n\n```\nrun {}\n```\n",
        "\n## {}\n\n### Steps\n\n- Ask first\n- Then do {}\n\nOwner: ops\n",
        "\n<details>\n<summary>{}</summary>\n\nThis is about {}.\n\n</details>\n",
    ],
)
def test_two_new_sections_that_share_lines_stay_whole(section):
    one, other = section.format("Deploy", "make"), section.format("Backups", "dumps")
    regions = merge_text("# A\n", "# A\n" + one, "# A\n" + other).regions
    assert "".join(r.trunk + r.branch if r.state == "conflict" else r.text for r in regions) == "# A\n" + one + other


def test_front_matter_that_both_added_is_one_block():
    merged = merge_text("# A\n", "---\ncreated: 2026-01-05\n---\n# A\n", "---\ntags: [work]\n---\n# A\n")
    assert merged.text == "---\ncreated: 2026-01-05\ntags: [work]\n---\n# A\n"


def test_a_page_that_both_added_splits_into_its_differences():
    page = "# {}\n\nWe sell seats.\n\nA seat costs {}.\n\nThe trial lasts {} days.\n\nAsk us.\n"
    regions = merge_text("", page.format("Plans", "$12", 14), page.format("Pricing", "$15", 30)).regions
    assert [(r.trunk.strip(), r.branch.strip()) for r in regions if r.state == "conflict"] == [
        ("# Plans", "# Pricing"),
        ("A seat costs $12.", "A seat costs $15."),
        ("The trial lasts 14 days.", "The trial lasts 30 days."),
    ]


def test_a_line_in_another_place_does_not_make_an_added_page_one_conflict():
    regions = merge_text("", "# A\n\n- x\n- b\n- c\n- d\n", "# A\n\n- b\n- c\n- d\n- x\n").regions
    assert [r[2:4] for r in regions if r.state == "conflict"] == [("- x\n", ""), ("", "- x\n")]


@pytest.mark.parametrize("added", ["## New\n\nFresh text.\n", "More on that.\n"])
def test_text_added_just_above_a_removed_last_section_stays(added):
    kept, last = "## A\n\nOne.\n", "\n## B\n\nTwo.\n"
    sides = kept, f"{kept}\n{added}{last}"
    assert merge_text(kept + last, *sides).text == merge_text(kept + last, *sides[::-1]).text == f"{kept}\n{added}"


def test_a_new_title_is_no_rewrite_of_the_text_that_both_removed_below_it():
    base = "## Plans\n\nAsk us how to pay.\n\n## End\n"
    retitled = "## What to Buy\n\n## End\n"
    assert merge_text(base, retitled, "## Plans\n\n## End\n").text == retitled


@pytest.mark.parametrize(
    "form",
    [
        "- [ ] Renew the lease for unit {}\n",
        "- Invoice {} went to the same customer by post and was paid within the month\n",
        "| unit {} | leased | paid monthly |\n",
        "\nThe lease for unit {} was renewed.\n",
    ],
)
def test_the_next_two_of_a_series_are_both_kept(form):
    old, one, other = form.format(114) + form.format(117), form.format(121), form.format(123)
    assert merge_text(old, old + one, old + other).text == old + one + other


@pytest.mark.parametrize(
    ("old", "one", "other"), [([14], "21 in May", "33 in May"), ([14, 17], "21 in May", "21 in June")]
)
def test_near_copies_with_more_in_common_than_the_series_are_rivals(old, one, other):
    item = "- Renew the lease for unit {}\n".format
    base = "".join(map(item, old))
    assert reasons(base, base + item(one), base + item(other))


@pytest.mark.parametrize(
    ("base", "one", "other", "result"),
    [
        ("- a\n- due: soon\n", "- a\n- due: soon\n- state: off\n", "- a\n- state: off\n", "- a\n- state: off\n"),
        ("- a\n- b\n- c\n", "- a\n- b\n- c (new)\n- p\n", "- a\n- b\n- c\n- f\n", "- a\n- b\n- c (new)\n- f\n- p\n"),
        ("- a\n- b\n\n\n# B\n", "- a\n- b\n- c\n\n\n# B\n", "- a\n- b\n- d\n\n# B\n", "- a\n- b\n- c\n- d\n\n# B\n"),
    ],
)
def test_an_addition_is_told_from_an_edit_beside_it(base, one, other, result):
    assert merge_text(base, one, other).text == merge_text(base, other, one).text == result
