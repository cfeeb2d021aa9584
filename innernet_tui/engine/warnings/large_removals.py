"""Pages that a branch keeps, but with most of their text gone. A page that it removes is listed as that already."""

from collections.abc import Iterator

from innernet_tui.engine.warnings.findings import line_place, warning_id
from innernet_tui.engine.warnings.sides import MergeSides
from innernet_tui.model.links import PageWarning

_FEWEST_LOST = 300  # characters


def large_removals(sides: MergeSides) -> Iterator[PageWarning]:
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
