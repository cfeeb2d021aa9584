"""What a merge will do, and the rows that say so."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from typing_extensions import override

from innernet_tui.model.links import PageWarning
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import Review
from innernet_tui.text.plurals import count
from innernet_tui.ui.history.marks import MARKS, describe, label, refusal_lines
from innernet_tui.ui.kit.cells import cells, fit
from innernet_tui.ui.kit.documents.document import Document, Part
from innernet_tui.ui.kit.documents.lines import Line, styled
from innernet_tui.ui.kit.frame.names import shorten
from innernet_tui.ui.kit.preview.framed_view import TitledPane

_FEW = 10  # conflicts; more would push what lands out of view
_MARGINS = 9  # cells round a row's name and words
AFTER_THE_MESSAGE = Line()


class MergePlan(NamedTuple):
    """`left_out` are the pages that were unticked, and `message` is the one that the memory makes for the rest."""

    branch: str
    review: Review
    left_out: frozenset[Ref] = frozenset()
    warnings: Sequence[PageWarning] = ()
    message: str = ""

    @property
    def can_land(self) -> list[Change]:
        """A change that a rename ties to a conflict cannot."""
        free = (change for change in self.review.diff.clean if not change.waits_for)
        return sorted(free, key=lambda change: (change.kind, change.name.casefold()))

    @property
    def landing(self) -> list[Change]:
        return [change for change in self.can_land if (change.name, change.kind) not in self.left_out]

    @property
    def only(self) -> list[Ref] | None:
        return [Ref(change.name, change.kind) for change in self.landing] if self.left_out else None

    @property
    def staying(self) -> list[Change]:
        """The clean changes that are not to land."""
        landing = set(self.landing)
        return [change for change in self.review.diff.clean if change not in landing]

    def pages(self, why: str) -> list[Ref]:
        """Those about to land that are "unread", "changed" since they were read, or have a large "removal"."""
        landing = {Ref(change.name, change.kind) for change in self.landing}
        if why == "removal":
            found = [Ref(warning.page) for warning in self.warnings if warning.kind == "large_removal"]
        else:
            found = [Ref(mark.name, mark.kind) for mark in self.review.marks if mark.state == why]
        return [ref for ref in found if ref in landing]

    @property
    def open_threads(self) -> int:
        return sum(not thread.resolved for thread in self.review.threads)

    @property
    def breakages(self) -> list[PageWarning]:
        return [warning for warning in self.warnings if warning.kind != "large_removal"]


def summary(plan: MergePlan, message: str, view: TitledPane, key_for: Callable[[str], str]) -> Iterator[Part]:
    """What to look at first, the message, what stays, and what lands: last, as a long list would hide the rest."""
    conflicts, landing, staying = plan.review.diff.conflicts, plan.landing, plan.staying
    names = max((cells(label(change)) for change in (*conflicts, *landing, *staying)), default=0)
    yield Line()
    checks = [
        styled(
            (words, "modified strong"),
            (f"  {detail}", "muted"),
            gutter=[(f" {key_for(id):<2}", "primary strong")],
            fill=" ",
        )
        for id, words, detail in _checks(plan)
    ]
    yield from [*checks, Line()] if checks else ()
    yield from refusal_lines(landing)
    yield from _lost_edits([change for change in (*landing, *conflicts) if change.lost_edit])
    if landing or not (conflicts or staying):
        yield styled(("The message", "strong"), gutter=[(f" {key_for('merge.message'):<2}", "primary strong")])
        yield from (Line(line, gutter=[("   ", "")]) for line in message.split("\n"))
        yield AFTER_THE_MESSAGE
    if landing and len(conflicts) + len(staying) > _FEW:
        lands = f"{len(landing):,} of {len(landing) + len(conflicts) + len(staying):,} changes will go to trunk."
        yield styled(" ", (lands, "added strong"))
    if conflicts:
        left = f"{plan.branch} stays open with {count(len(conflicts), 'conflict')},"
        yield styled(" ", (left, "conflict"), " where trunk keeps its own text.")
        yield from (_ChangeTable(conflicts, names, view), Line())
    if staying:
        yield styled(" ", (f"Left on {plan.branch} for later: {count(len(staying), 'change')}.", "strong"))
        yield from (_ChangeTable(staying, names, view), Line())
    if landing:
        ending = "." if conflicts or staying else f", and {plan.branch} is closed."
        yield styled(" ", (f"{count(len(landing), 'change')} to trunk, in one commit", "added strong"), ending)
        yield _ChangeTable(landing, names, view)
    else:
        yield styled(" ", ("Nothing to apply:", "strong"), " trunk stays as it is.")


def _lost_edits(changes: Sequence[Change]) -> Iterator[Line]:
    for change in changes[:_FEW]:
        loses = "would lose" if change.status == "conflict" else "loses"
        yield styled((f"Removing {label(change)} {loses} an edit:", "modified strong"), gutter=[(" ", "")])
        yield styled(change.lost_edit or "", gutter=[("   ", "")])
    if len(changes) > _FEW:
        yield styled(" ", ("More removals stand against an edit, and are listed below.", "modified strong"))
    if changes:
        yield Line()


def _checks(plan: MergePlan) -> Iterator[tuple[str, str, str]]:
    """What a reviewer should look at first: the id of the key that goes there, its words, and a detail."""
    for id, why, words in (
        ("merge.changed", "changed", "{} changed since you read it"),
        ("merge.unread", "unread", "{} unread"),
        ("merge.removals", "removal", "{} with a large removal"),
    ):
        pages = plan.pages(why)
        if pages:
            words = words.format(count(len(pages), "page")).replace(" it", " them" if len(pages) > 1 else " it")
            yield id, words, ", ".join(page.name for page in pages[:20])
    if plan.open_threads:
        yield "merge.threads", count(plan.open_threads, "open thread"), ""
    if plan.breakages:
        yield "merge.warnings", count(len(plan.breakages), "warning"), plan.breakages[0].message


class _ChangeTable(Document):
    """A row for each change, in two columns that fit the `view`. The longest name takes `names` cells."""

    def __init__(self, changes: Sequence[Change], names: int, view: TitledPane) -> None:
        self._changes, self._names, self._view = changes, names, view
        self._words = max((cells(describe(change)) for change in changes), default=0)

    @override
    def __len__(self) -> int:
        return len(self._changes)

    @override
    def child(self, index: int) -> Line:
        change, room = self._changes[index], self._view.size.width - _MARGINS
        width = min(self._names, max(room - self._words, room * 3 // 5))
        gutter = [(f"  {MARKS[change.status][0]} ", f"{change.status} strong")]
        name = fit(shorten(label(change), width), width)
        return styled(name, (f"   {describe(change)}", "muted"), gutter=gutter, fill=" ")
