"""The sample's settled history: the first pages, superseded facts, merged and parked branches, and an undo."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from innernet_tui.model.pages import Edit
from innernet_tui.sample.story import (
    CODER,
    PLATFORM,
    PRODUCT,
    PROJECT,
    REPORTER,
    RESEARCHER,
    SUPPORT,
    SampleWriter,
    Story,
    WeeklyWrite,
    node,
)

_NODES = (
    node("dispatcher", "person", role="Plans tomorrow's routes", wants="To be home by six", plans_at="17:00 to 19:00"),
    node("driver", "person", role="Drives the route", wants="The same streets each day", device="their own phone"),
    node("driver-app", "artifact", owner="mobile", platforms=["Android"], status="beta", works_offline=False),
    node("route-stability", "concept", meaning="The share of stops that keep their driver from one day to the next"),
    node("no-hardware", "decision", status="accepted", why="Fitting a tracker takes a van off the road for a day"),
    node("bakers-guild", "stakeholder", interest="Refers a third of our trials", meets="each quarter"),
)

_SELF_HOSTING = """\
# Self-hosting

Two hospital pharmacies want Atlas inside their own network. The API and the solver fit in one container, but the \
road graph is 40 GB and changes every week.

We would need a second support rota, for machines that we cannot see.
"""

_RELEASES = (
    "Print a route as a PDF",
    "Drag a stop from one van to another",
    "Warn when a time window cannot be met",
    "Remember each customer's gate code",
    "Plan lunch breaks",
    "Find addresses that lack a postcode",
    "Lock a stop to its usual driver",
    "Take a photo as proof of delivery",
    "Undo the last change to a plan",
    "Respect van heights under low bridges",
    "Copy last Tuesday's plan",
    "Reload at the depot mid-route",
    "Show the whole fleet on one map",
    "Speak German",
    "Collect empties on the way back",
    "Avoid ferries and tolls on request",
    "Start a route from the driver's home",
    "Tell the dispatcher when a van runs late",
    "Sign in with a link, not a password",
    "Weigh loads as well as counting them",
    "Speak Japanese",
    "Keep cold-chain stops first",
    "Export the day's mileage",
    "Add a stop to a running route",
    "Dim the driver app before sunrise",
)
_ROTA = ("solver", "mobile", "platform")


def tell_past(story: Story) -> None:
    story.at(182, PRODUCT)
    story.backend.acting_as(PRODUCT).create_project(
        PROJECT,
        name="Atlas",
        type="product",
        tagline="Route planning for small delivery fleets",
        edits=[*_first_pages(), *_NODES],
        message="Write down what we know",
    )
    _changing_facts(story)
    _merged_branches(story)
    _second_thoughts(story)


def _first_pages() -> list[Edit]:
    folder = Path(__file__).with_name("pages")
    files = sorted(folder.rglob("*.md"))
    return [Edit(file.relative_to(folder).with_suffix("").as_posix(), file.read_text("utf-8")) for file in files]


def _changing_facts(story: Story) -> None:
    story.at(171.1, PLATFORM).supersede("architecture", "largest plan: 800 stops", "largest plan: 2,000 stops")
    story.at(163.9, SUPPORT).supersede("support", "within 4 hours", "within 1 hour")
    story.at(158.2, RESEARCHER).edit(
        "positioning",
        "Add what twelve dispatchers told us",
        {
            "## What we never say": "## What we hear\n\n"
            "> I used to plan on the kitchen table after the kids were in bed.\n\n"
            "Nine of twelve dispatchers named the evening they got back. Only two mentioned fuel.\n\n"
            "## What we never say"
        },
    )
    story.at(150.1, PRODUCT).supersede("pricing", "$9 a seat", "$12 a seat", "price")
    story.at(150, PRODUCT).memory.handoffs.write(
        "The new price is live for new fleets. Existing ones keep the old price for a year.\n\n"
        "Next: watch whether trials convert any worse.\n"
    )
    story.at(141.8, PLATFORM).supersede("architecture", "refresh: monthly", "refresh: weekly")
    story.at(133.1, SUPPORT).supersede("pricing", "refund window: 60 days", "refund window: 30 days")


def _merged_branches(story: Story) -> None:
    story.at(126.1, PLATFORM).memory.branches.fork("eu-region", summary="Keep European fleets' data in Europe.")
    story.at(124.9, CODER, "eu-region").supersede(
        "architecture", "in one region", "in the customer's own region, Frankfurt or Oregon", "data"
    )
    story.at(124.8, CODER, "eu-region").save(
        "Record why there are two regions",
        node("two-regions", "decision", status="accepted", why="Pharmacies cannot send addresses abroad"),
    )
    story.at(121.1, PRODUCT).memory.branches.merge("eu-region")

    story.at(104.2, PRODUCT).memory.branches.fork("self-hosted", summary="Sell Atlas to run on a customer's servers.")
    story.at(103.1, RESEARCHER, "self-hosted").save("Size up self-hosting", Edit("self-hosting", _SELF_HOSTING))
    story.at(97.9, PRODUCT).memory.branches.park("self-hosted")
    story.at(97.8, PRODUCT).memory.handoffs.write(
        "Parked `self-hosted`: two prospects do not pay for a second support rota. Revive it at five.\n"
    )

    story.at(88.1, CODER).memory.branches.fork("iphone-app", summary="Bring the driver app to the iPhone.")
    story.at(86.2, CODER, "iphone-app").edit(
        "driver-app", "List the iPhone build", {'"Android"': '"Android", "iOS"'}, "node"
    )
    story.at(86.1, CODER, "iphone-app").edit(
        "roadmap", "Widen the beta", {"beta on Android": "beta on Android and iPhone"}
    )
    story.at(81.9, PRODUCT).memory.branches.merge("iphone-app")
    story.at(81.8, CODER).memory.handoffs.write(
        "The iPhone build is through review. Background location stops after an hour in low-power mode; "
        "the app now says so.\n",
        scope="mobile",
    )

    story.at(67.2, PLATFORM).memory.branches.fork("faster-solver", summary="Halve the wait for a plan.")
    story.at(65.1, CODER, "faster-solver").supersede("architecture", "limit: 60 seconds", "limit: 30 seconds")
    story.at(65, CODER, "faster-solver").edit(
        "runbooks/solver-queue", "Grow the pool sooner", {"over two minutes": "over one minute"}
    )
    story.at(60.9, PLATFORM).memory.branches.merge("faster-solver")


def _second_thoughts(story: Story) -> None:
    agent = story.at(45.1, RESEARCHER)
    agent.edit("roadmap", "Tidy the roadmap", {"- Our own tracking hardware.\n": ""})
    tidying = agent.memory.history.log(limit=1).commits[0].hash
    story.at(44.2, PRODUCT).memory.history.undo(tidying)
    story.at(29.9, PRODUCT).edit(
        "roadmap", "Cold-chain stops have shipped", {"- Cold-chain stops that must come first\n": ""}
    )
    story.at(22.1, SUPPORT).supersede("support", "working days", "every day but Sunday", "days")


def weekly_writes() -> Iterator[WeeklyWrite]:
    """These make up most of any long log."""
    for week, feature in enumerate(_RELEASES, 1):
        days_ago = (len(_RELEASES) - week) * 7 + 6 + week % 5 / 100
        yield WeeklyWrite(days_ago + 0.2, PLATFORM, partial(_hand_over_pager, week))
        yield WeeklyWrite(days_ago, REPORTER, partial(_report, week))
        yield WeeklyWrite(days_ago - 2.9, CODER, partial(_release, week, feature))


def _hand_over_pager(week: int, writer: SampleWriter) -> None:
    last, team = _ROTA[(week - 2) % 3], _ROTA[(week - 1) % 3]
    writer.edit("on-call", f"Hand the pager to {team}", {f"week: {last}": f"week: {team}"})


def _report(week: int, writer: SampleWriter) -> None:
    fleets = 41 + 3 * week + week * week // 6
    figures = (
        f"- paying fleets: {fleets}\n"
        f"- stops a day: {round(fleets * (127 + week % 4), -2):,}\n"
        f"- trials that convert: {17 + week // 4 + week % 3}%\n"
        f"- plans ready within a minute: {91 + week // 4}%\n"
    )
    introduction = writer.read("metrics").partition("- ")[0]
    writer.save(f"Refresh the metrics: {fleets} fleets", Edit("metrics", introduction + figures))


def _release(week: int, feature: str, writer: SampleWriter) -> None:
    writer.edit("releases", f"Release 1.{week}: {feature}", {"first.\n\n": f"first.\n\n- 1.{week}: {feature}.\n"})
