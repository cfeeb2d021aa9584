"""The weekly writes that make up most of any long log."""

from collections.abc import Iterator
from functools import partial

from innernet_tui.model.pages import Edit
from innernet_tui.sample.story import CODER, PLATFORM, REPORTER, SampleWriter, WeeklyWrite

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


def weekly_writes() -> Iterator[WeeklyWrite]:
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
