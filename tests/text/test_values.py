import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.values.matching import is_same_value, is_stale, respelled, rival_key
from innernet_tui.text.values.replacements import PageEdit, Replacement
from innernet_tui.text.values.statements import PageStatements


def fixes(sentence, old, new, elsewhere, is_new=True, is_rare=False, name="b"):
    """What each stale value of `elsewhere` would become, after `old` is replaced in the sentence."""
    before, after = (PageStatements(Ref("a"), f"# Facts\n\n{sentence.format(value)}\n") for value in (old, new))
    other = PageStatements(Ref(name), elsewhere)
    return [
        respelled(change.new, stated.written)
        for change in PageEdit(before, after).replacements()
        for stated in other.with_term(change.old.value.terms[0])
        if is_stale(change, stated, is_rare=is_rare, is_new=is_new)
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


def value_in(text, name="a"):
    """The value that is marked with braces."""
    page = PageStatements(Ref(name), text.replace("{", "").replace("}", ""))
    return next(one for one in page.on_lines(range(len(page.lines))) if one.value.start == text.index("{"))


ALWAYS, IF_NEW, IF_RARE, NEVER = "always", "if new", "if rare", "never"
LONG = "apples pears plums figs limes dates"


@pytest.mark.parametrize(
    ("old", "new", "other", "when"),
    [
        # Told as the past.
        ("a seat is {$5}", "$6", "a seat is {$5}", ALWAYS),
        ("a seat is {$5}", "$6", "a seat is {$5} or $6", NEVER),
        ("a seat is {$5}", "$6", "a legacy seat is {$5}", NEVER),
        ("a seat is {$5}", "$6", "a seat is up from {$5}", NEVER),
        ("a seat is {$5}", "$6", "a seat fetched {$5}", NEVER),
        ("a seat is {$5}", "$6", "- 4 Jan 2027: a seat is {$5}", NEVER),
        ("a seat is {$5}", "$6", "# Changelog\na seat is {$5}", NEVER),
        ("a seat is {$5}", "$6", "a seat is {$7}", NEVER),
        # Contacts.
        ("billing goes to {pay@a.io}", "pay@b.io", "spam hits {pay@a.io}", ALWAYS),
        ("billing goes to {pay@a.io}", "fin@a.io", "spam hits {pay@a.io}", NEVER),
        ("billing goes to {pay@a.io}", None, "for billing, try {pay@a.io}", ALWAYS),
        ("ask {@dana-lee} for billing", "@ray", "ask {@dana-lee} for lunch", NEVER),
        ("ask {#pay-team} for billing", "#fin", "ask {#pay-team} for lunch", NEVER),
        # Code.
        ("set {DATABASE_URL}", "DB_URL", "lunch needs {DATABASE_URL}", ALWAYS),
        ("set {DATABASE_URL}", "PG_DSN", "lunch needs {DATABASE_URL}", IF_NEW),
        ("set {DATABASE_URL}", None, "lunch needs {DATABASE_URL}", IF_NEW),
        ("set {a_b}", "a_c", "lunch needs {a_b}", NEVER),
        ("set `{verbose}`", "a_c", "lunch needs `{verbose}`", NEVER),
        # Names.
        ("orders live in {MongoDB}", "Redis", "lunch needs {MongoDB}", IF_RARE),
        ("jobs run on {Celery}", "Redis", "lunch needs {Celery}", IF_RARE),
        ("jobs run on {5 hosts}", "6 hosts", "lunch needs {5 hosts}", NEVER),
        ("billing goes to {Dana}", "Lee", "lunch needs {Dana}", NEVER),
        ("the plan is {Hobby}", "Free", "My hobby is fun. The plan is {Hobby}", IF_NEW),
        ("search is with {Discovery Squad}", "Lee", "search is with {Discovery}", IF_NEW),
        ("search is with {Discovery Squad}", None, "search is with {Discovery}", IF_NEW),
        ("search is with {Discovery Squad}", "Discovery Team", "search is with {Discovery}", NEVER),
        ("search is with {Discovery Squad}", "Lee", "search is with {DISCOVERY}", NEVER),
        ("search is with {Discovery Squad}", "Lee", "search is with `{discovery}`", NEVER),
        ("search is with {Discovery Squad}", "Lee", "search is with {Squad}", NEVER),
        ("search is with {Discovery Squad West}", "Lee", "search is with {Discovery}", NEVER),
        # Dates.
        ("launch on {2027-03-01}", "2028-03-01", "launch on {March 1}", NEVER),
        ("launch on {2027-03-01}", "2028-03-01", "launch on {March 1, 2027}", ALWAYS),
        ("launch on {2027-03-01}", None, "launch on {March 1}", ALWAYS),
        ("the limit is {$5}", "$5", "the limit is {$5}", ALWAYS),
        ("deploy on {Monday}", "Sunday", "deploy from {Monday} to Friday", IF_NEW),
        ("deploy on {Monday}", "Sunday", "deploy on {Monday} at 9:30", ALWAYS),
        ("a seat is {$5}", "$6", "a seat is {$5} or $9", ALWAYS),
        # Numbers with no unit.
        ("the web port is {8080}", "90", "open port {8080}", ALWAYS),
        ("the web port is {8080}", "90", "the web id is {8080}", NEVER),
        ("{8080} is the port", "90", "{8080} is the port", NEVER),
        ("see step {100}", "90", "see step {100}", NEVER),
        ("the web port is {80}", "90", "open port {80}", NEVER),
        ("the web port is {80}", "90", "open the web port {80}", ALWAYS),
        ("the port is {80}", "90", "port: {80}", ALWAYS),
        ("team seats: {50}", "90", "a team has {50 seats}", ALWAYS),
        # One pattern, filled in for another thing.
        ("search limit: {$5}", "$6", "billing limit: {$5}", NEVER),
        ("search limit: {$5}", "$6", "billing limit: {$5} daily", ALWAYS),
        ("search limit: {$5}", "$6", "billing limit is {$5}", ALWAYS),
        ("the search limit: {$5}", "$6", "our billing limit: {$5}", ALWAYS),
        ("search limit: {$5}", "$6", "the limit: {$5}", ALWAYS),
        ("search limit: {$5}", "$6", "search cap: {$5}", ALWAYS),
        ("# seat\nprice: {$5}", "$6", "seat: {$5}", ALWAYS),
        # How much of a topic two sentences must share.
        ("a seat is {$5}", "$6", "# Seats\nthey are {$5}", ALWAYS),
        ("a team has {5 seats}", "6 seats", "# Seats\na van seat row has {5 seats}", NEVER),
        ("a team seat is one of {5 seats}", "6 seats", "a van has {5 seats}, a seat each", NEVER),
        ("trial days: {14 days}", "9 days", "{14 days} is the day that logs go", NEVER),
        ("each day is {$5}", "$6", "{$5} a day", ALWAYS),
        ("a seat is {$5}", "$6", f"{LONG} seat for {{$5}}", ALWAYS),
        ("a seat is {$5}", "$6", "seat apples pears plums figs for {$5}", IF_NEW),
        ("deploy on {Friday}", "Sunday", f"{LONG} deploy on {{Friday}}", IF_NEW),
        ("a team seat is {$5}", "$6", f"{LONG} kiwis melons team seat {{$5}}", ALWAYS),
        (f"{LONG} seat {{$5}}", "$6", "a seat is {$5}", ALWAYS),
        (f"{LONG} seat {{$5}}", "$6", "seat north south {$5}", IF_NEW),
        (f"{LONG} seat {{$5}}", "$6", "north south east west seat {$5}", IF_NEW),
        (f"{LONG} seat {{$5}}", "$6", "seat north south east west {$5}", NEVER),
        (f"{LONG} seat kiwis melons {{$5}}", "$6", "north south east west seat {$5}", NEVER),
        (f"{LONG} seat with {{Dana}}", "Lee", "a seat is with {Dana}", IF_NEW),
        (f"{LONG} team seat {{$5}}", "$6", "north south east team seat {$5}", ALWAYS),
        (f"{LONG} team seat {{$5}}", "$6", "red tan blue pink gray lilac teal team seat {$5}", IF_NEW),
        (f"{LONG} team seat, {{Dana}}", "Lee", "red tan blue pink gray lilac teal team seat, {Dana}", ALWAYS),
        (f"{LONG} big team seat {{$5}}", "$6", "red tan blue pink gray lilac big team seat {$5}", ALWAYS),
        (f"{LONG} {{$5}}", "$6", "lunch is {$5}", NEVER),
    ],
)
def test_how_much_evidence_a_place_needs(old, new, other, when):
    successor = new and value_in(f"is {{{new}}}")
    change, place = Replacement(value_in(old), successor), value_in(other, "b")
    verdicts = [
        is_stale(change, place, is_new=is_new, is_rare=is_rare)
        for is_new, is_rare in ((False, False), (True, False), (True, True))
    ]
    assert verdicts == [when == ALWAYS, when in (ALWAYS, IF_NEW), when != NEVER]


@pytest.mark.parametrize(
    ("name", "heading", "expected"), [("a", "One", True), ("a", "Tea", False), ("b", "One", False)]
)
def test_this_speaks_only_of_its_own_section(name, heading, expected):
    change = Replacement(value_in("# One\nThis exercise takes {5 minutes}"), None)
    other = value_in(f"# {heading}\nThe exercise takes {{5 minutes}}", name)
    assert is_stale(change, other, is_new=True, is_rare=False) == expected


@pytest.mark.parametrize(
    ("old", "other", "expected"),
    [
        ("ask {Dana}", "ask {Dana Lee}", True),
        ("ask {Dana}", "ask {Danae}", False),
        ("ask {Dana}", "ask `{dana}`", False),
        ("{March 1}", "{2027-03-01}", True),
        ("{2026-03-01}", "{2027-03-01}", False),
        ("{3.11}", "{3.11 works}", True),
        ("{50 seats}", "{50 paid} seats", True),
        ("{50 seats}", "{50 rooms}", False),
        ("seats: {50}", "{50 seats}", True),
        ("retried {3 times}", "{3 retries}", True),
        ("seats: {50}", "{50 rooms}", False),
        ("seats in {50 vans}", "{50 seats}", False),
    ],
)
def test_when_two_values_are_the_same(old, other, expected):
    assert is_same_value(value_in(old), value_in(other)) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("refunds close after {9 days}", "Refunds close after {30 days}.", True),
        ("we launch sales on {2027-03-01}", "we launch sales on {2028-04-01}", True),
        ("teams in Oslo hold {5 seats}", "teams in oslo hold {6 seats}", True),
        ("teams hold {5 seats} each week", "teams hold {6 rooms} each week", False),
        ("$1 buys teams {5 seats}", "$2 buys teams {6 seats}", False),
    ],
)
def test_rivals_say_the_same_but_for_an_amount(one, other, expected):
    assert (rival_key(value_in(one)) == rival_key(value_in(other)) is not None) == expected


@pytest.mark.parametrize(
    "text",
    [
        "billing tickets reach {Dana}",
        "the web port is {80}",
        "refunds are {9 days}",
        "{9 days} closes refunds",
        "# refunds close after {9 days}",
        "these refunds close after {9 days}",
        "legacy refunds close after {9 days}",
    ],
)
def test_what_cannot_be_read_alone_has_no_rival(text):
    assert rival_key(value_in(text)) is None


@pytest.mark.parametrize(
    ("new", "like", "expected"),
    [
        ("30 days", "14-day", "30-day"),
        ("30d", "14-day", "30d"),
        ("30-day", "14 days", "30 days"),
        ("1-day", "14 days", "1 day"),
        ("2 weeks", "9 days", "2 weeks"),
        ("60 seats", "50-seat", "60-seat"),
        ("60 seats", "five seats", "60 seats"),
        ("60", "50 seats", "60 seats"),
        ("six seats", "5 paid", "six paid"),
        ("6GB", "5 GB", "6GB"),
        ("eu-west-1", "us-east-1", "eu-west-1"),
        ("Monday", "Fridays", "Mondays"),
        ("2028-04-11", "March 1st, 2027", "April 11th, 2028"),
        ("April 2", "2027-03-01", "2027-04-02"),
        ("April 2, 2028", "2027-03-01", "2028-04-02"),
        ("April 2", "1 Mar 2027", "2 Apr 2027"),
        ("April 2", "March 2027", "April 2"),
        ("Q3", "March 1", "Q3"),
    ],
)
def test_the_fix_is_spelled_as_the_place_spells_it(new, like, expected):
    assert respelled(value_in(f"{{{new}}}"), like) == expected
