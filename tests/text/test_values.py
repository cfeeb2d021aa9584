import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.values.matching import is_stale, respelled
from innernet_tui.text.values.replacements import PageEdit
from innernet_tui.text.values.statements import PageStatements


def fixes(sentence, old, new, elsewhere, is_new=True):
    """What each stale value of `elsewhere` would become, after `old` is replaced in the sentence."""
    before, after = (PageStatements(Ref("a"), f"# Facts\n\n{sentence.format(value)}\n") for value in (old, new))
    other = PageStatements(Ref("b"), elsewhere)
    return [
        respelled(change.new, stated.written)
        for change in PageEdit(before, after).replacements()
        for stated in other.with_term(change.old.value.terms[0])
        if is_stale(change, stated, is_rare=False, is_new=is_new)
    ]


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize(
    ("sentence", "old", "new", "elsewhere", "fix"),
    [
        ("A seat costs {}.", "$1,200", "$900", "Quote 1200 USD for each seat.", "$900"),
        ("Annual billing takes {} off.", "20%", "15%", "Save 20 percent with annual billing.", "15%"),
        ("Tokens expire after {}.", "24 hours", "2 hours", "Renew the token, as it lasts one day.", "2 hours"),
        ("Jobs are retried {}.", "3 times", "5 times", "A job is retried three times.", "5 times"),
        ("The launch is on {}.", "2027-03-01", "2027-04-22", "We launch on 1st Mar at noon.", "22nd Apr"),
        ("Standup is at {}.", "9:30", "10:00", "Join the 9:30am standup.", "10:00"),
        ("We deploy on {}.", "Tuesdays", "Thursdays", "Do not miss the Tuesday deploy.", "Thursday"),
        ("It runs on Python {}.", "3.11", "3.12", "Install Python 3.11 first.", "3.12"),
        ("The API listens on port {}.", "8080", "9000", "Open port 8080.", "9000"),
        ("Set `{}`.", "DATABASE_URL", "DB_URL", "```sh\nexport DATABASE_URL=x\n```\n", "DB_URL"),
        ("Clients call `{}`.", "/v1/orders", "/v2/orders", "Send `POST /v1/orders` once.", "/v2/orders"),
        ("It runs in {}.", "us-east-1", "eu-west-1", "Our backups run in us-east-1.", "eu-west-1"),
        ("{} owns billing.", "Dana", "Lee", "For billing, write to Dana.", "Lee"),
    ],
)
def test_a_stale_value_is_found_in_another_spelling(sentence, old, new, elsewhere, fix, is_new):
    assert fixes(sentence, old, new, elsewhere, is_new) == [fix]


@pytest.mark.parametrize(
    ("sentence", "old", "new", "elsewhere"),
    [
        ("A seat costs {}.", "$12", "$15", "A seat costs $120, or $12.50 a month. Lunch is $12."),
        ("A seat costs {}.", "$12", "$15", "A seat was $12. We raised the seat price from $12."),
        ("A seat costs {}.", "$12", "$15", "x\n\n## history\n- 2026-01-02 — seat: $12\n"),
        ("A seat costs {}.", "$12", "$15", "---\nseat: $12\n---\n<!-- seat $12 -->\n"),
        ("The trial lasts {}.", "14 days", "two weeks", "The trial is 14 days."),
        ("This exercise takes {}.", "5 minutes", "10 minutes", "This exercise takes 5 minutes."),
        ("- Search owner: {}", "Dana", "Lee", "- Billing owner: Dana"),
        ("Ask the {} for access.", "PM", "Project Manager", "Ask a PM for access."),
        ("Last updated {}.", "2026-01-05", "2026-02-09", "Last updated 2026-01-05."),
        ("See the note [{}] on retries.", "3", "4", "See the note [3] on retries."),
    ],
)
def test_a_sound_statement_is_left_alone(sentence, old, new, elsewhere):
    assert fixes(sentence, old, new, elsewhere) == []
