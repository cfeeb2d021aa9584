"""Taking one side of a conflict drops the other, so the other must be as the user last saw it."""

from collections.abc import Iterable

from innernet_tui.cli.session import Session
from innernet_tui.cli.shown import ShownRecords
from innernet_tui.errors import Moved
from innernet_tui.model.changes import Change, Comparison
from innernet_tui.model.pages import TRUNK, Ref
from innernet_tui.text.names import name_key

_LISTED = "listed"  # marks that the whole list was shown, so any other conflict has come up since


def remember_conflicts(
    session: Session, branch: str, compared: Iterable[Comparison], listed: Iterable[Change] | None = None
) -> None:
    """`compared` were shown with their texts. A list shows no text, so it never stands in for an earlier look."""
    records = ShownRecords(session, branch)
    seen = records.conflicts()
    if listed is not None:
        seen = {_LISTED: []} | {_key(change): seen.get(_key(change), [change.version or ""]) for change in listed}
    for comparison in compared:
        seen[_key(comparison.change)] = [side.version for side in (comparison.trunk, comparison.branch) if side]
    records.keep_conflicts(seen)


def version_to_take(session: Session, branch: str, ref: Ref, take: str) -> str | None:
    """The conflict's version, to resolve it by. A user who has never looked, as in a script, is not refused."""
    found = session.memory.branches.compare(branch, [ref])
    if not found or found[0].change.status != "conflict":
        return None
    change = found[0].change
    dropped, side = (found[0].branch, branch) if take == "trunk" else (found[0].trunk, TRUNK)
    if dropped is None:
        return change.version
    conflicts = ShownRecords(session, branch).conflicts()
    page = ShownRecords(session, side).page(Ref(dropped.name, ref.kind))
    seen = {*conflicts.get(_key(change), ()), *page.versions}
    has_looked = bool(seen) or _LISTED in conflicts
    if has_looked and not {change.version, dropped.version} & {*seen, page.saved}:
        raise Moved(
            f"{change.name!r} changed on {side} since you looked, and taking the other side would drop that. "
            f"Look again with `innernet-tui branch diff {branch}`, then take a side."
        )
    return change.version


def _key(change: Change) -> str:
    return f"{change.kind}:{name_key(change.name)}"
