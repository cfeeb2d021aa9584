"""All the warnings for one branch."""

from collections.abc import Callable, Iterator, Sequence

from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.warnings.dead_links import dead_links
from innernet_tui.engine.warnings.findings import line_place, not_dismissed, warning_id
from innernet_tui.engine.warnings.remembered import Remembered
from innernet_tui.engine.warnings.sides import MergeSides, ThreeWay
from innernet_tui.engine.warnings.stale_values import stale_values
from innernet_tui.model.links import PageWarning

_FEWEST_LOST = 300  # characters
_by_heads = Remembered[PageWarning](most_items=20_000)


def merge_warnings(
    mentions: Mentions, branch: Chain, changes: Callable[[], Sequence[ThreeWay]]
) -> tuple[PageWarning, ...]:
    """They are worked out once for each pair of heads, and dismissals are read every time.

    A head's hash covers every text behind it, so no write, `redact` or `delete` leaves a wrong answer, in any process.
    """

    def work_out() -> tuple[PageWarning, ...]:
        if not (deltas := changes()):
            return ()
        sides = MergeSides(mentions, branch, deltas)
        return *dead_links(sides), *stale_values(sides), *_large_removals(sides)

    return not_dismissed(mentions.tx, _by_heads.get((mentions.tx.trunk, branch), work_out))


def _large_removals(sides: MergeSides) -> Iterator[PageWarning]:
    """Pages that the branch keeps, but with most of their text gone. One that it removes is listed as that already."""
    elsewhere: set[str] | None = None
    for _, base, branch, _ in sides.changes:
        if base is None or branch is None:
            continue
        before, after = sides.fork.text(base), sides.branch.text(branch)
        size = _size(before) if 2 * len(after) < len(before) else 0
        if size < _FEWEST_LOST:
            continue
        if elsewhere is None:  # text that moved to another page is not lost
            texts = (sides.branch.text(change.branch) for change in sides.changes if change.branch)
            elsewhere = {line.strip("# ") for text in texts for line in text.split("\n")}
        lines = before.split("\n")
        gone = [number for number, line in enumerate(lines) if line.strip("# ") not in elsewhere]
        lost = min(sum(_size(lines[number]) for number in gone), size - _size(after))
        if lost >= _FEWEST_LOST and 2 * lost > size:
            has_old_text = sides.trunk if sides.trunk.find(base.lineage) == base else sides.fork
            yield PageWarning(
                "large_removal",
                branch.name,
                f"{branch.name} loses {100 * lost // size}% of its text.",
                warning_id(branch, "removal", base.version, str(10 * lost // size)),
                line_place(sides.branch, branch, min(gone[0], after.count("\n"))),
                line_place(has_old_text, base, gone[0]),
            )


def _size(text: str) -> int:
    return sum(map(len, text.split()))
