"""A merge as the guards see it, before they have passed it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import filterfalse

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import split_lines
from innernet_tui.text.merge.build import OTHER, SIDES, Side, side_of
from innernet_tui.text.merge.syntax import is_blank

# Regions that are wrong together, and why.
Finding = tuple[Iterable[int], str]


class Draft:
    """`settled` holds the changed regions that have a result, by index; `results` holds those results."""

    def __init__(self, regions: list[Region], pages: dict[Side, str]) -> None:
        self.regions, self.pages = regions, pages
        self.settled = {n: region for n, region in enumerate(regions) if region.state in ("clean", "proposed")}
        self.results = {n: region.text for n, region in self.settled.items()}
        self.changed_by = {
            side: {n: region for n, region in self.settled.items() if side_of(region, side) != region.base}
            for side in SIDES
        }
        # Proposals that neither side wrote as a whole.
        self.woven = {
            n: region
            for n, region in self.settled.items()
            if region.base and self.results[n] not in (region.trunk, region.branch)
        }

    @cached_property
    def additions(self) -> list[tuple[int, Side, str]]:
        """The regions in which one side added whole lines and removed none, with the first of those lines."""
        return [
            (n, side, first_line)
            for side in SIDES
            for n, region in self.changed_by[side].items()
            if not region.base.strip() and side_of(region, OTHER[side]) == region.base and not region.link
            if self.results[n].endswith("\n")
            if (first_line := next(filterfalse(is_blank, split_lines(self.results[n])), None))
        ]
