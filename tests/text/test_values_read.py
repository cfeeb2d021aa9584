"""Which values a text states, and in which sentence."""

import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.values.patterns import values_in
from innernet_tui.text.values.statements import PageStatements
from innernet_tui.text.values.words import topic_words


def stated(text, kind="dimension"):
    page = PageStatements(Ref("team/billing", kind), text)
    return page.on_lines(range(len(page.lines)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1.2k, USD 1200, 1,200 dollars, 5€", ["money $1200"] * 3 + ["money €5"]),
        ("20%, 20 per cent", ["percent 20%"] * 2),
        ("two weeks, 14-day, 500 ms", ["duration 1209600s", "duration 1209600s", "duration 0.5s"]),
        ("1 year, 12 months", ["duration 12mo"] * 2),
        ("50 seats, 5 MB, three times", ["number 50 seat", "number 5 mb", "number 3 tim"]),
        ("1,000 of them, 7", ["number 1000", "number 7"]),
        ("two of them, one thing", []),
        ("3.10, v2, 1.2.3", ["version 3.10", "version 2", "version 1.2.3"]),
        ("3.10 cores, 1.5k users", ["number 3.10 cor", "number 1500 user"]),
        ("2027-03-01, March 1, 2027, 1st of Mar", ["date 03-01 2027", "date 03-01 2027", "date 03-01"]),
        ("Q2 2027, May 2027", ["date q2 2027", "date 05- 2027"]),
        ("on Mondays at 9am, 21:30", ["weekday monday", "time 9:00", "time 21:30"]),
        ("us-east-1, https://a.io/b.", ["code us-east-1", "code https://a.io/b"]),
        ("`8080`, `DB_URL`, `set DB_URL`, `  `", ["number 8080", "code DB_URL", "code set DB_URL", "code DB_URL"]),
        ("The Discovery Squad, plan B, The", ["name discovery squad"]),
        ("in 5d4774d, 076fb9d179e0 or 1234567", ["number 1234567"]),
    ],
)
def test_each_spelling_gives_its_value(text, expected):
    assert [" ".join(value.meaning).strip() for value in values_in(text)] == expected


def test_topic_words_meet_in_their_stems():
    assert topic_words("the yearly renewals, builders and policy") == topic_words("annual renew build policied")
    assert topic_words("gas class red 東京都") == ["gas", "class", "red", "東京", "京都"]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Go. A trial, e.g. ours,\n   lasts 14 days for\nall. Stop.", "A trial, e.g. ours, lasts 14 days for all"),
        ("- one\n- so [see](a.md) 14 days\n- two", "- so [see] 14 days"),
        ("> so. it is 14 days.\n> so.", "it is 14 days"),
        ("# why? 14 days.\ntext", "# why? 14 days."),
        ("```\nwait\nrun job_14. Or\nmore\n```", "run job_14. Or"),
    ],
)
def test_a_value_is_read_in_its_sentence(text, sentence):
    assert {one.sentence for one in stated(text) if "14" in one.written} == {sentence}


def test_a_nodes_lines_are_its_sentences_and_it_has_no_markdown():
    found = stated('{\n"a": "<i x=14>",\n"b": "it is\n# x\n15"\n}', "node")
    assert [(one.sentence, one.heading_words) for one in found] == [
        ('"a": "<i x=14>",', {"bill"}),
        ('15"', {"bill"}),
    ]


def test_the_heading_above_a_value_or_else_the_pages_name_gives_its_topic():
    assert [one.heading_words for one in stated("14 days\n# trial\n15 days")] == [{"bill"}, {"tri"}]


def test_only_prose_and_fenced_code_state_anything():
    long_line = "9 seats " * 1000
    text = "---\na: 1\nb: 2\n---\n3 seats\n\n```\n$ run_it \n\n```\n\n## history\n- 2027-01-01 — 4 seats\n"
    for page in (text, text.replace("3 seats", f"3 seats\n{long_line}")):
        assert [one.written for one in stated(page)] == ["3 seats", "run_it"]
        assert PageStatements(Ref("a"), page).terms() == {"3", "run_it"}


def test_a_value_is_found_in_any_spelling_and_a_name_inside_a_longer_one():
    page = PageStatements(Ref("a"), "for two weeks\nor 3 days\nask Discovery Squad")
    found = [one.written for value in values_in("14 days, Squad") for one in page.with_value(value)]
    assert found == ["two weeks", "Squad"]
