import random
import textwrap

import pytest

from innernet_tui.text.merge import merge_text
from innernet_tui.text.passages import pieces
from innernet_tui.text.sentences import read_prose, sentences
from innernet_tui.text.stamps import later_stamp
from innernet_tui.text.values.stated_changes import change_in_ledger_line, changes_in


@pytest.mark.parametrize(
    "expected",
    [
        ["It is late.", "Go home!", "Why?", "Because."],
        ["Use a queue, e.g. Redis, from v1.2 on.", "Ask Dr. Lee by Jan. 12."],
        ["Run `make a. Then b` first.", "See [Why not? A guide](a.md) and [[St. Ives. Trip]] too."],
        ['She said "Stop."', "**We did.**", "(It was late.)", "[Read this.](a.md)", "Done"],
        ["Logs, traces etc. are kept.", "iOS is not."],
        ["no capitals here.", "still two."],
    ],
)
def test_sentences_end_at_the_same_stops_however_they_are_wrapped(expected):
    text = " ".join(expected)
    assert sentences(text) == expected
    for width in range(22, 70):
        if text.endswith(".") or width > 50:
            assert sentences(textwrap.fill(text, width)) == expected
            assert sentences(textwrap.fill(text, width, initial_indent="> - ", subsequent_indent=">   ")) == expected


def test_stops_of_other_scripts_need_no_space():
    assert sentences("今日は雨。「明日は？」晴れ！") == ["今日は雨。", "「明日は？」", "晴れ！"]


def test_items_labelled_lines_and_short_lines_are_sentences_without_a_stop():
    text = "Plans\n- one\n2) two\n\nowner: Dana\nprice: $12\n\nBuy milk\nCall Lee\n"
    assert sentences(text) == ["Plans", "one", "two", "owner: Dana", "price: $12", "Buy milk", "Call Lee"]


def test_a_page_gives_its_blocks_with_their_sentences():
    page = "---\na: b\n---\nPlans\n==\n\nIt is\nlate. Go.\n\n## Run\n\n~~~\n# No\n~~~\n> 1. One.\n>    Two.\n\n| a |"
    read = [(block.kind, [page[one.start : one.end] for one in block.sentences]) for block in read_prose(page)]
    assert read == [
        ("front_matter", []),
        ("heading", ["Plans"]),
        ("paragraph", ["It is\nlate.", "Go."]),
        ("heading", ["Run"]),
        ("fence", []),
        ("item", ["One.", "Two."]),
        ("row", ["| a |"]),
    ]


def test_every_word_of_any_page_is_in_one_block_and_at_most_one_sentence():
    parts = [
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "> ",
        "- ",
        "# ",
        "```",
        "    ",
        "---",
        "Word",
        "word",
        ". ",
        "。",
        "`",
        "<!--",
    ]
    chance = random.Random(1)
    for _ in range(2000):
        page = "".join(chance.choices(parts, k=14))
        blocks = read_prose(page)
        assert sum(page[block.start : block.end].count("ord") for block in blocks) == page.count("ord")
        for block in blocks:
            edges = [block.start, *(edge for one in block.sentences for edge in one[:2]), block.end]
            assert edges == sorted(edges)
            if block.sentences:
                assert sum(one.text.count("ord") for one in block.sentences) == page.count("ord", *block[1:3])


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027-01-04T15:00:00+01:00", "2027-01-04T11:30:00-05:00"),
        ("2027-01-04T15:00:00.100Z", "'2027-01-04T15:00:00.2Z'"),
        ("2027-01-04 15:00:00 +0100", "2027/1/4 14:30"),
        ("Monday, January 4th 2027, 12:10:00 am", "Monday, January 4th 2027, 1:00:00 pm"),
        ("Sep 30, 2027", "1 October 2027"),
        ("1799000000999", "1799000001"),
    ],
)
def test_the_later_stamp_is_the_later_moment(earlier, later):
    lines = f"  modified: {earlier}\n", f"  modified: {later}\n"
    assert later_stamp(*lines) == later_stamp(*reversed(lines)) == lines[1]


@pytest.mark.parametrize(
    "other", ["modified: 01/02/2027", "modified: 2027-02-31", "modified: 2027-01-05 9:00 EST", "edited: 2027-01-05"]
)
def test_no_stamp_is_later_than_one_that_is_unclear_or_another(other):
    assert later_stamp("modified: 2027-01-04", other) is None
    assert later_stamp("due: 2027-01-04", "due: 2027-01-05") is None


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Raise the trial from 14 days to 30 days, as sales asked", [("trial", "14 days", "30 days", "rais")]),
        ("Our queue moved from 'Redis' to SQS.", [("queue", "Redis", "SQS", "mov")]),
        ("The price goes from $12 to $15 because of costs", [("price", "$12", "$15", "go")]),
        ("Change port: 80 → 8080", [("port", "80", "8080", "chang")]),
        ("Cut time to first byte from 2s to 1s", [("time to first byte", "2s", "1s", "cut")]),
        (
            "We raised seats from 5 to 9 and rooms from 1 to 2",
            [("seats", "5", "9", "rais"), ("rooms", "1", "2", "rais")],
        ),
        ("Raise the hash from 7 back to 8 digits", [("hash", "7", "8 digits", "rais")]),
        ("Raise a from 1 to 2 and cut b from 4 to 3", [("a", "1", "2", "rais"), ("b", "4", "3", "cut")]),
        ("Change the name from '' to Ada", []),
        ("Switch from Redis to SQS", []),
        ("We moved it from Redis to SQS", []),
        ("Set the trial to 30 days", []),
        ("Change support from 9 to 5 to 24/7", []),
        ("Move auth from here to a place that nobody will ever think of", []),
        ("Raise the trial from 14 to 30, " + "and so on " * 40, []),
    ],
)
def test_a_change_needs_a_subject_and_both_values(sentence, expected):
    assert changes_in(sentence) == expected


def test_a_ledger_line_may_name_no_subject():
    assert change_in_ledger_line("- 2027-01-04 — was $5 → now $6") == ("", "$5", "$6", "")


def test_search_cuts_a_passage_neither_inside_code_nor_inside_a_sentence():
    code = "~~~\n" + "run this line\n\n" * 30 + "~~~\n\n"
    assert pieces(code + "Text. " * 50) == [code, "Text. " * 50]
    sentence = "We keep a queue, e.g. Redis, for all the jobs that\nwait on a worker. "
    item = "1. We keep a queue. It holds all the jobs that wait on a worker\n"
    for unit in (sentence, item):
        assert {piece.replace(unit, "") for piece in pieces(unit * 40)} == {""}


@pytest.mark.parametrize(
    "sentence",
    [
        "Admins may wipe logs, traces etc.\nand all else on staging.\n",
        "Admins may wipe all that was written to the disks before\n2020. or later on staging.\n",
        "Admins may read [Why not? The guide](a.md) and wipe staging.\n",
    ],
)
def test_the_merge_does_not_weave_two_edits_of_one_sentence(sentence):
    trunk, branch = sentence.replace("Admins", "Interns"), sentence.replace("staging", "production")
    assert merge_text(sentence, trunk, branch).text is None


def test_the_merge_finds_rival_statements_however_they_are_wrapped():
    base = "One.\n\nTwo.\n\nThree.\n"
    ours, theirs = "We keep all of the\norders in Postgres.\n", "We keep all of the orders\nin MySQL.\n"
    assert merge_text(base, f"{ours}\n{base}", f"{base}\n{theirs}").text is None


def test_the_merge_settles_an_indented_stamp():
    page = "---\nmetadata:\n  modified: 2027-01-04T{}\n---\nText.\n"
    base, earlier, later = (page.format(time) for time in ("09:00+01:00", "15:00+01:00", "11:30-05:00"))
    assert merge_text(base, earlier, later).text == merge_text(base, later, earlier).text == later
