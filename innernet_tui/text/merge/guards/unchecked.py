"""The view of a merge that all guards share."""

from collections.abc import Iterable
from functools import cached_property
from itertools import filterfalse

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import split_lines
from innernet_tui.text.markdown.line_shapes import is_blank
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of

# Regions that are wrong together, and why.
Finding = tuple[Iterable[int], str]


class UncheckedMerge:
    """A merge before the guards have passed it. Its dictionaries are keyed by a region's index.

    - `settled`: the changed regions that have a result.
    - `results`: the text of those results.
    - `changed_by[side]`: the settled regions that this side changed.
    - `woven`: the settled regions whose result mixes both sides' edits, so that neither side wrote it whole.
    """

    def __init__(self, regions: list[Region], pages: dict[Side, str]) -> None:
        self.regions, self.pages = regions, pages
        self.settled = {n: region for n, region in enumerate(regions) if region.state in ("clean", "proposed")}
        self.results = {n: region.text for n, region in self.settled.items()}
        self.changed_by = {
            side: {n: region for n, region in self.settled.items() if side_of(region, side) != region.base}
            for side in SIDES
        }
        self.woven = {
            n: region
            for n, region in self.settled.items()
            if region.base and self.results[n] not in (region.trunk, region.branch)
        }

    @cached_property
    def base(self) -> str:
        return "".join([region.base for region in self.regions])

    @cached_property
    def additions(self) -> list[tuple[int, Side, str]]:
        """The regions in which a side added whole lines and removed none: index, side and first line of text."""
        found = []
        for side in SIDES:
            for n, region in self.changed_by[side].items():
                text = side_of(region, side)
                only_adds = not region.base.strip() and text != side_of(region, OTHER[side])
                if only_adds and not region.group and text.endswith("\n"):
                    first_line = next(filterfalse(is_blank, split_lines(text)), None)
                    if first_line:
                        found.append((n, side, first_line))
        return found
