"""What the sides pane shows of the page under review."""

from innernet_tui.model.changes import Comparison
from innernet_tui.model.pages import TRUNK
from innernet_tui.ui.diff.document import Versions
from innernet_tui.ui.history.marks import label
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.resolve.case import Case
from innernet_tui.ui.resolve.conflict import FORK_POINT
from innernet_tui.ui.resolve.panes import SidesPane
from innernet_tui.ui.review.changes import Changes, describe

_LONG_TEXT = 200_000  # characters


def is_long(comparison: Comparison | None) -> bool:
    """Whether work on it may take longer than a key should."""
    pages = (comparison.trunk, comparison.branch) if comparison else ()
    return any(page and len(page.content) > _LONG_TEXT for page in pages)


def clean_versions(comparison: Comparison, branch: str) -> Versions:
    """Outside a conflict trunk is still the fork point, so one column stands for both."""
    base, ours = (page.content if page else None for page in (comparison.base, comparison.branch))
    return Versions(comparison.change.kind, 0, (f"{TRUNK} = {FORK_POINT}", base, "removed"), (branch, ours, "added"))


def caption(sides: SidesPane, changes: Changes, case: Case | None) -> None:
    if (entry := changes.current) is None:
        sides.set_titles(())
        return
    mark, tone = entry.mark
    words = case.conflict.summary if case else "settled" if entry.gone else describe(entry.change)
    place = f"page {changes.index + 1:,} of {len(changes.entries):,}"
    if sides.changes > 1 and not case:
        place = f"change {sides.change + 1:,} of {sides.changes:,} · {place}"
    title = [(f"{mark} ", f"{tone} bold"), (Name(label(entry.change)), "bold"), (f" · {words}", "muted")]
    sides.set_titles(title, [(place, "muted")])
