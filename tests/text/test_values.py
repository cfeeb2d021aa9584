"""Whether a place states a replaced value, and what is sure to belong there."""

import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.values.fixes import sure_fix
from innernet_tui.text.values.matching import is_stale, rival_key
from innernet_tui.text.values.replacements import PageEdit
from innernet_tui.text.values.statements import PageStatements

TRIAL = "The trial lasts {}.", "14 days", "30 days"
SEAT = "A seat costs {}.", "$12", "$15"
LOGS = "Request logs are kept for {}.", "30 days", "90 days"
PORT = "The dev server listens on port {}.", "8080", "9000"
NODE = "We use Node {}.", "18", "22"
STORE = "Orders are stored in {}.", "MongoDB", "Postgres"
QUEUE = "The job queue runs on {}.", "Redis", "RabbitMQ"
TOOL = "We use {} to install packages.", "yarn", "pnpm"
COMMAND = "Install with `{}`.", "yarn install", "pnpm install"
MEETING = "The weekly meeting is at {} UTC.", "20:00", "19:30"
OWNER = "{} owns billing.", "Dana", "Lee"
CYCLE = "We work in {} cycles.", "2 week", "1 week"


def fixes(edit, elsewhere, is_unaware=True, names=("a", "b"), title="Facts"):
    """One for each stale place of `elsewhere`: its fix, or None."""
    sentence, *values = edit
    before, after = (PageStatements(Ref(names[0]), f"# {title}\n\n{sentence.format(value)}\n") for value in values)
    other = PageStatements(Ref(names[1]), elsewhere)
    changes = PageEdit(before, after).replacements()
    assert changes
    return [
        sure_fix(change, stated)
        for change in changes
        for stated in other.with_value(change.old.value)
        if is_stale(change, stated, is_unaware=is_unaware)
    ]


@pytest.mark.parametrize(
    ("edit", "elsewhere", "fix"),
    [
        (TRIAL, "The 14-day trial is free.", "30-day"),
        (TRIAL, "The trial is two weeks.", "30 days"),
        (TRIAL, "The trial period is 14 days.", "30 days"),
        (TRIAL, "The 14-day trial does not need a card.", "30-day"),
        (TRIAL, "A reminder goes out before the 14 days of the trial are up.", None),
        (TRIAL, "## Trial\n\nIt lasts 14 days.", "30 days"),
        (("The trial lasts {}.", "14 days", "8 days"), "It is a 14-day trial.", None),
        (("The tour lasts {}.", "60-minutes", "45-minutes"), "Allow 1 hour for the tour.", None),
        (SEAT, "Each seat is $12.", "$15"),
        (SEAT, "For $12, a seat is a bargain.", None),
        (SEAT, "Quote 12 USD for each seat.", None),
        (SEAT, "A seat is $12, or $120 for ten.", None),
        (SEAT, "At $12 a seat we undercut every rival.", None),
        (LOGS, "You can search request logs for 30 days.", None),
        (("Teams have up to {}.", "50 seats", "80 seats"), "A team must not exceed 50 seats.", None),
        (("Jobs are retried {}.", "3 times", "5 times"), "A job is retried three times.", None),
        (("Tokens expire after {}.", "24 hours", "2 hours"), "Renew the token, as it lasts one day.", None),
        (("The launch is on {}.", "2027-03-01", "2027-04-22"), "We launch on 1st Mar at noon.", None),
        (("We deploy on {}.", "Tuesdays", "Thursdays"), "Do not miss the Tuesday deploy.", None),
        (MEETING, "The meeting starts at 8pm.", None),
        (PORT, "Open http://localhost:8080/admin in a browser.", None),
        (PORT, "```sh\ncurl localhost:8080\n```\n", None),
        (PORT, "The dev server is at `http://127.0.0.1:8080`.", None),
        (("The app is at http://localhost:{}.", "3000", "4000"), "The app needs port 3000.", "4000"),
        (NODE, "The build image is pinned to Node 18, the same as on laptops.", None),
        (NODE, "The Node.js 18 image is small.", None),
        (NODE, "```\nFROM node:18-alpine\n```\n", None),
        (("The backend runs on Python {}.", "3.11", "3.12"), "Install Python 3.11 first.", None),
        (("Our database is Postgres {}.", "14", "16"), "Install Postgres 14 locally.", None),
        (STORE, "If orders are slow, check the MongoDB replica set.", None),
        (QUEUE, "Watch the Redis dashboard for stuck jobs.", None),
        (TOOL, "To add a library, run `yarn add`.", None),
        (TOOL, "Packages are installed by Yarn.", None),
        (("Python code is formatted with {}.", "black", "ruff"), "Run black before you commit.", None),
        (("Our package manager is {}.", "npm", "pnpm"), "Use npm to add a package.", None),
        (COMMAND, "Run `yarn install`.", "pnpm install"),
        (("Set `{}`.", "DATABASE_URL", "DB_URL"), "The worker reads DATABASE_URL too.", None),
        (("Clients call `{}`.", "/v1/orders", "/v2/orders"), "The importer sends `POST /v1/orders`.", None),
        (("Everything runs in {}.", "us-east-1", "eu-west-1"), "Our backups run in us-east-1.", None),
        (PORT, "The frontend proxies to http://localhost:8080.", None),
        (
            ("Employees get {} of paid vacation.", "25 days", "30 days"),
            "New hires start with 25 days of vacation.",
            None,
        ),
        (("Staging is at {}.", "https://a.io", "https://b.io"), "Try your change on https://a.io, in staging.", None),
        (("We build with Go {}.", "1.21", "1.23"), "The Dockerfile starts from Go 1.21.", None),
        (("The reverse proxy is {}.", "nginx", "caddy"), "Reload nginx after you edit the proxy.", None),
        (OWNER, "For billing, write to Dana.", None),
        (("Ask {} about billing.", "Dana", "Lee"), "Ask Dana about billing.", "Lee"),
        (("- Search owner: {}", "Discovery Squad", "Core"), "Search incidents go to Discovery.", None),
    ],
)
def test_a_stale_value_is_found_and_fixed_only_if_that_is_sure(edit, elsewhere, fix):
    assert fixes(edit, elsewhere) == [fix]


@pytest.mark.parametrize(
    ("edit", "elsewhere"),
    [
        # About something else.
        (TRIAL, "An invitation lasts 14 days."),
        (TRIAL, "Refunds are possible for 14 days after the trial."),
        (TRIAL, "During the trial, logs are kept for 14 days."),
        (TRIAL, "Trial data is deleted after 14 days."),
        (TRIAL, "Sales can extend a trial by 14 days."),
        (("Customers get a refund within {}.", "30 days", "60 days"), "Customers must pay invoices within 30 days."),
        (("We chat on {}.", "Slack", "Zulip"), "Our biggest client runs its support on Slack."),
        (PORT, "Open Jenkins at http://ci.internal:8080."),
        (("Access tokens last {}.", "60 minutes", "15 minutes"), "Refresh tokens last 60 minutes."),
        (("We host the API on {}.", "Heroku", "Fly"), "We host the blog on Heroku."),
        (LOGS, "Audit logs are kept for 30 days."),
        (LOGS, "Backups are kept for 30 days."),
        (SEAT, "A seat costs $120, or $12.50 a month. Lunch costs $12."),
        (PORT, "The metrics exporter listens on port 8080."),
        (PORT, "The mail server listens on port 8080."),
        (PORT, "Grafana is at http://localhost:8080."),
        (PORT, "Open ticket 8080."),
        (NODE, "We use 18 laptops."),
        (("The backend runs on Node {}.", "18", "22"), "The docs site runs on Node 18."),
        (STORE, "Analytics events are stored in MongoDB."),
        (QUEUE, "The cache runs on Redis."),
        (QUEUE, "We use Redis for the cache."),
        (OWNER, "Ask Dana about lunch."),
        (("- Search owner: {}", "Dana", "Lee"), "- Billing owner: Dana"),
        (("- Search owner: {}", "Discovery Squad", "Discovery Team"), "Search incidents go to Discovery."),
        (("The free plan is {}.", "Hobby", "Starter"), "My hobby is a free plan."),
        (MEETING, "The weekly meeting is at 8 AM."),
        (MEETING, "The weekly meeting is at 20:00 PT."),
        (("This exercise takes {}.", "5 minutes", "10 minutes"), "The exercise takes 5 minutes."),
        (("To deploy, see step {}.", "3", "4"), "To deploy, see step 3."),
        # The past.
        (SEAT, "A seat was $12. We raised the seat price from $12. A seat fetched $12."),
        (SEAT, "A seat is $12 or $15."),
        (SEAT, "- 4 Jan 2027: a seat is $12"),
        (SEAT, "# Changelog\n\nA seat is $12."),
        (SEAT, "x\n\n## history\n- 2026-01-02 — seat: $12\n"),
        (SEAT, "---\nseat: $12\n---\n<!-- seat $12 -->\n"),
        # An exception.
        (TRIAL, "Schools still get a 14-day trial."),
        (TRIAL, "As an exception, the trial for resellers is 14 days."),
        (TRIAL, "For resellers only, the trial is 14 days."),
        (SEAT, "Customers from before May keep the $12 seat."),
        (TRIAL, "Enterprise trials last 14 days. In Germany the trial is 14 days. The trial is 14 days for schools."),
        (NODE, "The billing worker stays on Node 18."),
        # Forbidden.
        (TRIAL, "Never promise a 14-day trial."),
        (COMMAND, "Do not run `yarn install`, as it breaks the lock file."),
        (COMMAND, "Don't use npm or `yarn install`."),
        (NODE, "Node 18 is not supported."),
        (TOOL, "Avoid yarn when you install packages."),
    ],
)
def test_a_sound_statement_is_left_alone(edit, elsewhere):
    assert fixes(edit, elsewhere) == []


@pytest.mark.parametrize(
    ("names", "titles", "expected"),
    [
        (("process", "faq"), ("Process", "FAQ"), ["1 week"]),
        (("kitchen", "garden"), ("Kitchen team", "Garden team"), []),
        (("kitchen-team", "garden-team"), ("Cycles", "Cycles"), []),
        (("teams/kitchen", "teams/garden"), ("Kitchen", "Garden"), []),
        (("teams", "teams"), ("Kitchen", "Garden"), []),
    ],
)
def test_each_of_several_teams_speaks_for_itself(names, titles, expected):
    assert fixes(CYCLE, f"# {titles[1]}\n\nWe work in 2 week cycles.", names=names, title=titles[0]) == expected


def test_an_item_that_was_struck_off_is_stale_where_it_is_named_as_one_of_its_list():
    edit = "- Team: $9\n{}- Business: $20", "- Hobby: free\n", ""
    assert fixes(edit, "Sign up for the Hobby plan. Read the Hobby newsletter.", title="Plans") == [None]


def test_text_that_the_changer_could_see_must_name_the_whole_subject():
    assert fixes(LOGS, "The logs go back 30 days.") != []
    assert fixes(LOGS, "The logs go back 30 days.", is_unaware=False) == []
    assert fixes(LOGS, "The request logs go back 30 days.", is_unaware=False) != []


def rivals(text):
    return {rival_key(stated) for stated in PageStatements(Ref("a"), text).on_lines([0])} - {None}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("refunds close after 9 days", "Refunds close after 30 days.", True),
        ("we launch sales on 2027-03-01", "we launch sales on 2028-04-01", True),
        ("teams hold 5 seats each week", "teams hold 6 rooms each week", False),
        ("$1 buys teams 5 seats", "$2 buys teams 6 seats", False),
        ("these refunds close after 9 days", "these refunds close after 8 days", False),
        ("legacy refunds close after 9 days", "legacy refunds close after 8 days", False),
        ("refunds are 9 days", "refunds are 8 days", False),
    ],
)
def test_rivals_say_the_same_but_for_an_amount_and_can_be_read_alone(one, other, expected):
    assert bool(rivals(one) & rivals(other)) == expected
