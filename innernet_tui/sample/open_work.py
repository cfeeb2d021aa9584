"""The sample's three active branches, and what trunk did meanwhile: every kind of change and conflict."""

from innernet_tui.model.pages import Edit
from innernet_tui.sample.story import CODER, PLATFORM, PRODUCT, RESEARCHER, SUPPORT, YOU, Story, node

_SYNC_ON_BRANCH = """\
# A phone will not sync

1. Ask the driver to open **Settings → Sync**, and read out the number of waiting stops.
2. If it does not fall on Wi-Fi, export the queue from the same screen.

Never reinstall the app: the waiting stops are only on the phone.
"""

_SYNC_ON_TRUNK = """\
# A phone will not sync

1. Check the status page first. If the API is down, every phone is affected.
2. Ask the driver to sign out and in again.

If that fails, reinstall the app.
"""

_METERING = """\
# Metering

A stop is counted once, when a driver marks it delivered or failed. Planning and replanning are free, so nobody \
hesitates to try a better route.

- counted at: midnight, depot time
- monthly minimum: $29
- spending alert: at 150% of last month
"""

_HANDOFF = """\
`usage-pricing` is ready for review. Replayed on last quarter's invoices, it leaves revenue flat, and seasonal fleets \
pay about a fifth less.

## Next

1. Review the branch. It removes `discounts`, which support still keeps up to date.
2. `offline-first` disagrees with trunk on how long a phone keeps its route. That needs a person.
3. `first-route` has no conflicts and can be merged as it is.
"""


def tell_open_work(story: Story) -> None:
    _first_route(story)
    _offline_first(story)
    _trunk_meets_offline_first(story)
    _captures(story)
    _usage_pricing(story)
    _review_of_usage_pricing(story)
    story.at(1.1, RESEARCHER).memory.handoffs.write(_HANDOFF)
    story.at(1, YOU).memory.inbox.catch_up()
    story.at(0.9, PRODUCT).supersede("pricing", "14 days", "30 days", "trial")
    story.at(0.2, SUPPORT).edit(
        "discounts", "Extend the charity discount to schools", {"charities and food": "charities, schools and food"}
    )
    story.at(0.1, PLATFORM).capture("Raise solver timeout from 20s to 30s\n\nRoutes of over 200 stops ran out of time.")


def _review_of_usage_pricing(story: Story) -> None:
    """One thread, in which it is now the reader's turn."""
    question = "Is $29 enough to cover the smallest fleets?"
    thread = story.at(1.9, YOU).memory.comments.start(
        "usage-pricing", question, page="metering", quote="monthly minimum: $29"
    )
    story.at(1.2, RESEARCHER).memory.comments.reply(thread.id, "Yes. The smallest cost us $21 a month last quarter.")


def _first_route(story: Story) -> None:
    """Merges cleanly: an edit and a rename."""
    story.at(16.2, PRODUCT).memory.branches.fork("first-route", summary="Get a trial to its first route in an hour.")
    writer = story.at(15.1, RESEARCHER, "first-route")
    writer.edit(
        "onboarding",
        "Start from the customer's own spreadsheet",
        {
            "signs up and confirms their email address": "signs up and drops in any spreadsheet of orders",
            "They enter the depot, then each van with its size and hours": "They point at the depot and count the vans",
            "They fill in our spreadsheet template and upload it": "They see their routes, and correct our guesses",
            "drivers by email": "drivers by text message",
        },
    )
    story.at(15, RESEARCHER, "first-route").rename("glossary", "vocabulary")


def _offline_first(story: Story) -> None:
    branch = "offline-first"
    story.at(12.1, CODER).memory.branches.fork(branch, summary="Let drivers finish a whole route with no signal.")
    story.at(11.2, CODER, branch).edit(
        "architecture",
        "Keep the route on the phone",
        {
            "asks the API for its route each time the screen opens": "downloads its route once, at the depot",
            "for 4 hours": "for 3 days",
            "Positions are sent every 30 seconds": "Positions are queued on the phone every 30 seconds",
        },
    )
    story.at(11.1, CODER, branch).edit("driver-app", "Mark the app as working offline", {"false": "true"}, "node")
    story.at(10.9, CODER, branch).save(
        "Replace the paper fallback with a sync runbook",
        Edit("runbooks/no-signal", None),
        Edit("runbooks/sync", _SYNC_ON_BRANCH),
    )
    story.at(10.2, CODER, branch).edit(
        "integrations/sms-routes",
        "Use text messages as the last resort",
        {"Drivers with no smartphone": "Drivers with no smartphone, or whose route never downloaded,"},
    )
    story.at(10.1, CODER, branch).rename("support", "runbooks/support")
    story.at(10, CODER).memory.handoffs.write(
        "`offline-first` works in airplane mode for a full 120-stop route.\n\n"
        "Still open: if the dispatcher moves a stop while the phone is offline, the phone's tick wins.\n",
        scope="mobile",
    )


def _trunk_meets_offline_first(story: Story) -> None:
    story.at(8.9, PLATFORM).edit(
        "architecture",
        "Keep routes for a full shift, and no longer",
        {"for 4 hours": "for 12 hours", "outside a shift.": "outside a shift, or during a break."},
    )
    story.at(8.1, PRODUCT).edit("driver-app", "The driver app is out of beta", {'"beta"': '"released"'}, "node")
    story.at(7.2, SUPPORT).save("Write down what to do when a phone is stuck", Edit("runbooks/sync", _SYNC_ON_TRUNK))
    story.at(5.1, PRODUCT).save("Retire routes by text message", Edit("integrations/sms-routes", None))
    story.at(4.9, SUPPORT).supersede("support", "within 1 hour", "within 30 minutes")


def _captures(story: Story) -> None:
    story.at(4.6, PLATFORM).capture("solver timeout: 20s")
    story.at(4.5, CODER).capture(
        "Switch map tiles from raster to vector\n\nA day's route now downloads in a tenth of the size."
    )
    story.at(4.4, PLATFORM).memory.captures.fold(model=False)


def _usage_pricing(story: Story) -> None:
    branch = "usage-pricing"
    story.at(3.2, PRODUCT).memory.branches.fork(branch, summary="Charge by use instead of by seat.")
    story.at(2.95, RESEARCHER, branch).supersede(
        "pricing", "$12 a seat each month", "4¢ for each stop delivered", "price"
    )
    story.at(2.9, RESEARCHER, branch).edit(
        "pricing",
        "Stop counting seats",
        {"A seat is anyone who signs in, dispatcher or driver.": "Any number of dispatchers and drivers can sign in."},
    )
    story.at(2.2, RESEARCHER, branch).edit(
        "positioning",
        "Say what the new price means",
        {"One price for each seat, with": "Pay only for the stops you deliver, with"},
    )
    story.at(2.1, RESEARCHER, branch).save(
        "Meter stops, and drop the discounts that seats needed",
        Edit("metering", _METERING),
        Edit("discounts", None),
        node("price-per-stop", "decision", status="proposed", why="Fleets share logins to avoid paying for seats"),
    )
