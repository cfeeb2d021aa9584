"""Which values an edit or a ledger replaced, and by what."""

import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.values.replacements import PageEdit, places_of_phrase, superseded_in, values_replaced
from innernet_tui.text.values.statements import PageStatements


def page(text):
    return PageStatements(Ref("a"), text)


def pairs(changes):
    return [(old.written, new and new.written) for old, new in changes]


def replaced(before, after):
    edit = PageEdit(page(before), page(after))
    return pairs(edit.replacements() if edit.removed_terms else [])


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("it runs on python {}", "3", "3.1"),
        ("we launch on {}", "2027-03-01", "2028-03-01"),
        ("# the trial lasts {}", "14 days", "30 days"),
        ("updated plans cost {}", "$5", "$6"),
        ("the guide is [`{}`](a.md)", "run_a", "run_b"),
        ("the setting is `{}`", "DB", "DB_URL"),
        ("jobs run on {}", "Celery", "Sidekiq"),
        ("jobs run on {}", "Stripe", "Strong Pipe"),
        ("{} owns billing", "Dana", "Lee"),
        ("- Use {} to install packages", "yarn", "pnpm"),
        ("- {} of notice is needed", "One week", "Three weeks"),
        ("- **{}**: free plan", "Hobby", "Starter"),
        ("{} can approve refunds", "SRE", "Payments Squad"),
        ("billing goes to {}", "Team Dana", "Team Lee"),
        ("the guide is at {}", "https://a.io/set-up", "https://b.io/set-up"),
        ("call `{}` at 9:30 in Oslo with 5 workers", "run_a", "run_b"),
    ],
)
def test_a_value_in_the_same_spot_is_replaced(text, old, new):
    assert replaced(text.format(old), text.format(new)) == [(old, new)]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("the plan has {} now", "5 seats", "6 rooms"),
        ("the plan costs {}", "$5", "6%"),
        ("{}", "$5", "$6"),
        ("```\nworkers {}\n```", "run_a", "run_b"),
        ("see [the {} plan](a.md)", "$5", "$6"),
        ("# jobs run on {}", "Celery", "Sidekiq"),
        ("jobs run in the {}", "US West", "EU"),
        ("jobs run in the {}", "EU", "Americas"),
        ("{} the billing page", "Open", "Close"),
        ("{} takes time", "Testing", "Review"),
        ("{} takes time", "Docs", "Review"),
        ("jobs run in the {}", "Americas", "EU"),
        ("orders live in {}", "Postgres", "PostgreSQL"),
        ("the docs were last updated {}", "2027-03-01", "2027-04-01"),
        ("we launch on {}", "2027-03-01", "March 1, 2027"),
        ("we chat on {}", "Connect", "Slack Connect"),
        ("ask the {} today", "SRE", "Site Reliability Engineer"),
        ("use `a_b`, `c_d`, `e_f` or `{}` for builds", "g_h", "i_j"),
        ("call `{}` first\n\n`run_b` is slow", "run_a", "run_b"),
        ("jobs run on {}\n\nmail uses Celery", "Celery", "Sidekiq"),
        ("the guide is at {}", "http://www.a.io/x", "https://a.io/x"),
        ("the guide is at {}", "https://a.io/issues", "https://a.io/pulls"),
    ],
)
def test_what_is_no_fact_or_stays_true_is_not_replaced(text, old, new):
    assert replaced(text.format(old), text.format(new)) == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("the free trial lasts 14 days", "sign up for a 30 days free trial", [("14 days", "30 days")]),
        ("the trial is 14 days", "sign up for a 30 days trial", [("14 days", "30 days")]),
        ("the free trial is 14 days", "sign up for a 30 days trial", []),
        ("our free trial lasts 14 days without cards, fees, limits", "sign up for a 30 days free trial", []),
        ("the web port is 80", "open 90 for the web port", []),
        ("batch jobs run on Celery", "we picked Sidekiq for batch jobs run", []),
        ("| free trial | 14 days |", "| free trial | about 30 days at best |", []),
        ("| trial | a | 14 days |", "| trial a | 30 days |", []),
        ("the free trial of the plan is 14 days", "the paid term of the plan is 30 days", []),
        ("the free trial is 14 days", "sign up for a 14 days free trial", []),
        ("the free trial is 14 days", "a 30 days free trial\n\na 14 days free trial", []),
        ("the trial is 14 days", "the trial is 30 days\n\nlogs last 14 days", [("14 days", "30 days")]),
        ("trial is 14 days\n\nlogs last 30 days", "trial is 30 days", [("14 days", "30 days")]),
        ("trial is 14 days\n\ntrial is 9 days", "trial is 30 days", [("14 days", "30 days"), ("9 days", "30 days")]),
        ("trial is 14 days\n\na 30 days trial", "trial is 30 days", []),
        ("a sales team has 5 seats", "a sales team has 5 chairs\n\n6 seats for a sales team", []),
        ("Ask Dana about billing", "Ask Lee about billing", [("Dana", "Lee")]),
        ("Dana owns billing", "Dana Lee owns billing", []),
        ("Dana Ray owns billing", "Lee Park owns billing", [("Dana Ray", "Lee Park")]),
        ("14 days is the trial", "14 weeks is the trial", [("14 days", "14 weeks")]),
        ("- a\n- Hobby: free\n- b", "- a\n- b", [("Hobby", None)]),
        ("- a\n- Hobby: free", "- a", [("Hobby", None)]),
        ("- a\n- Hobby: free\n- b", "- a\n- c\n- b", []),
        ("a\n- Hobby: free\nb", "a\nb", []),
        ("- a\n- $5: free\n- b", "- a\n- b", []),
        ("- a\n- try Hobby: free\n- b", "- a\n- b", []),
        ("- a\n- Hobby Plan is free\n- b", "- a\n- b", []),
    ],
)
def test_a_rewritten_or_removed_line(before, after, expected):
    assert replaced(before, after) == expected


def test_a_new_table_of_figures_replaces_nothing():
    before, after = "a seat is $5\n", "a seat is $6\n"
    assert replaced(before + "- 7\n" * 400, after) == replaced(before, after + "- 7\n" * 4000) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("5 seats, $5, 9 days", "5 seats, 7 days, 6 rooms", [("$5", None), ("9 days", "7 days")]),
        ("5 seats, 6 rooms", "5 seats, 7 rooms", [("6 rooms", "7 rooms")]),
        ("$5 or $6", "$7 or $8", [("$5", "$7"), ("$6", "$8")]),
        ("Dana", "Lee", [("Dana", "Lee")]),
        ("Open billing", "Close billing", []),
        ("Monday standup", "Friday standup", [("Monday", "Friday")]),
    ],
)
def test_superseding_pairs_values_of_one_sort(old, new, expected):
    assert pairs(values_replaced(old, new)) == expected


def superseded(body, *entries):
    lines = [f"- 2027-01-0{9 - number} — {entry}\n" for number, entry in enumerate(entries)]
    return [change for _, change in superseded_in(page(f"{body}\n\n## history\n{''.join(lines)}"))]


def test_a_ledger_gives_the_latest_successor_and_spares_what_came_back():
    assert pairs(superseded("", "a: was $2 → now $3", "a note", "a: was $1 → now $2")) == [("$2", "$3"), ("$1", "$3")]
    assert pairs(superseded("", "a: was $2 → now $1", "a: was $1 → now $2")) == [("$2", "$1")]
    assert pairs(superseded("", "a: was $2 → now $3", "a: was $1 → now $2", "a: was $2 → now $1")) == [
        ("$2", "$3"),
        ("$1", "$3"),
        ("$2", "$3"),
    ]
    assert superseded("", "a: was $2 → now free") == []


@pytest.mark.parametrize(
    ("body", "entry", "sentence", "topic"),
    [
        ("a seat costs $3.", "price: was $2 → now $3", "a seat costs $2", {"pric"}),
        ("a seat costs $3. a room costs $3.", "was $2 → now $3", "$2", set()),
        ("a seat costs $3.", "was rooms at $2 → now rooms at $3", "rooms at $2", set()),
        ("jobs run on Lee.", "was Dana → now Lee", "jobs run on Dana", set()),
    ],
)
def test_a_superseded_value_is_read_where_its_successor_stands(body, entry, sentence, topic):
    [(old, _)] = superseded(body, entry)
    assert (old.sentence, old.heading_words) == (sentence, topic)


def test_a_phrase_is_found_as_whole_words_in_any_case_and_wrapping():
    assert places_of_phrase(page("Flat\nrate, not flat rates"), "flat rate") == [(0, 9)]
    assert places_of_phrase(page("flat rate"), " ") == []
