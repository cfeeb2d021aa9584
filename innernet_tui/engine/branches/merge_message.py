"""What a merge's commit says by default, and whom it credits. Both come from the commits whose changes land.

    Merge usage: faq and pricing

    - Charge by the seat
    - Say what a seat is

A change that was dropped, or that an earlier merge took, leaves no word here. The branch's summary is the subject only
if whoever merges wrote it: anyone else's would pass for theirs.
"""

import re
from collections.abc import Sequence

from innernet_tui.engine.branches.three_way import Delta, pages_of
from innernet_tui.engine.pages.save import named_briefly
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import commits, journal
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.details import BY_HAND, CommitDetails, owner_of
from innernet_tui.engine.store.fork_points import look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.refusals import REFUSALS
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import truncate

_MOST_QUOTED = 50
_LONGEST_QUOTE = 2000  # characters
_CREDIT = re.compile(r"(?<=\n)(?=[\w-]+-by *:)", re.IGNORECASE)


def landing_commits(tx: Tx, branch: Chain, landing: Sequence[Delta]) -> list[CommitRow]:
    """Those that wrote each page since the branch last had it as its fork point does. Oldest first."""
    pages = pages_of(landing)
    by_lineage = {state.lineage: page for page in pages for state in (page.base, page.branch) if state}
    # A page that was moved by removing it and adding another was written under that other's lineage.
    by_slot = {page.branch.slot: page for page in pages if page.branch}
    serials, finished = set(), set()
    for serial, write in reversed(commits.writes_along(tx, branch.id)):
        page = by_lineage.get(write.lineage or 0) or by_slot.get(write.slot)
        if page is None or page.lineage in finished:
            continue
        if look(page.base) == ((write.name, write.version) if write.version else None):
            finished.add(page.lineage)
        else:
            serials.add(serial)
    found = [commit for commit in commits.with_serials(tx, sorted(serials)) if commit.action != "update"]
    # A drop of a part of someone's change is a save. Here it counts as settling, since it proposes nothing.
    drops = {row.serial for row in REFUSALS.among(tx, "page", {page.branch.name for page in pages if page.branch})}
    return [commit._replace(action="resolve") if commit.serial in drops else commit for commit in found]


def credits(scope: Scope, written: Sequence[CommitRow]) -> CommitDetails:
    """Settling a conflict and dropping are parts of reviewing, so they do not make the reviewer a writer.

    Nor does an agent that takes their name: in git it would get their address.
    """

    def name(commit: CommitRow) -> str:
        is_namesake = name_key(commit.author) == name_key(scope.author) and not scope.actor.is_agent
        return f"agent {commit.author}" if is_namesake and commit.trigger == "mcp" else commit.author

    writers = [name(one) for one in written if not (one.action == "resolve" and scope.wrote(one.author, one.trigger))]
    details = CommitDetails()
    if writers:
        details["written_by"] = list(dict.fromkeys(writers))
    if not scope.actor.is_agent and not scope.is_exempt:
        details["reviewed_by"] = scope.author
    return details


def default_message(
    scope: Scope, tx: Tx, branch: Chain, landing: Sequence[Delta], written: Sequence[CommitRow], *, is_whole: bool
) -> str:
    said = list(dict.fromkeys(truncate(one.message, _LONGEST_QUOTE) for one in written if one.action != "resolve"))
    names = named_briefly([delta.shown.name for delta in landing])
    if not is_whole:
        subject = f"Merge {names or 'nothing'} from {branch.name}"
    elif summary := _own_summary(scope, tx, branch):
        subject = f"Merge {branch.name}: {summary}"
    elif len(said) == 1:
        return f"Merge {branch.name}: {_CREDIT.sub('  ', said[0])}"  # indented, for the reason in `_item`
    else:
        subject = f"Merge {branch.name}: {names}" if names else f"Merge {branch.name}"
    if len(said) > _MOST_QUOTED:
        said[:-_MOST_QUOTED] = [f"({count(len(said) - _MOST_QUOTED, 'earlier commit')})"]
    return "\n".join([subject, "", *map(_item, said)]).strip()


def _own_summary(scope: Scope, tx: Tx, branch: Chain) -> str:
    fork = journal.record(tx, branch.first)
    is_own = owner_of(fork.details) == BY_HAND and scope.wrote(fork.author, fork.trigger)
    return truncate(fork.details.get("summary", ""), _LONGEST_QUOTE) if is_own else ""


def _item(message: str) -> str:
    """Its later lines are indented, so that none can pass for a trailer of git's, such as `Reviewed-by:`."""
    return "- " + "\n  ".join(filter(str.strip, message.split("\n")))
