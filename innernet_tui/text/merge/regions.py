"""Ways to make and join regions."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Literal

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.merge.reasons import NO_RIVAL_WORDING, joined_reason

Side = Literal["trunk", "branch"]
SIDES: tuple[Side, Side] = ("trunk", "branch")
OTHER: dict[Side, Side] = {"trunk": "branch", "branch": "trunk"}


def side_of(region: Region, side: Side) -> str:
    return region.trunk if side == "trunk" else region.branch


def unchanged(text: str) -> Region:
    return Region("unchanged", text, text, text, (Span(text, "base"),))


def uncontested(base: str, trunk: str, branch: str) -> Region | None:
    """The region for three texts of which two are equal, or None if all differ."""
    if trunk == base == branch:
        return unchanged(base)
    if trunk == branch:
        span = Span(trunk, "both")
    elif trunk == base:
        span = Span(branch, "branch")
    elif branch == base:
        span = Span(trunk, "trunk")
    else:
        return None
    return Region("clean", base, trunk, branch, (span,) if span.text else ())


def proposed(base: str, trunk: str, branch: str, result: Iterable[Span], why: str) -> Region:
    return Region("proposed", base, trunk, branch, spans(result), why)


def conflict(base: str, trunk: str, branch: str, why: str) -> Region:
    return Region("conflict", base, trunk, branch, (), why)


def merge_whole(base: str, trunk: str, branch: str, why: str) -> Region:
    """Merge three texts without looking inside them: a conflict unless two are equal."""
    return uncontested(base, trunk, branch) or conflict(base, trunk, branch, why)


def spans(pieces: Iterable[Span]) -> tuple[Span, ...]:
    """Drop empty spans and join neighbours of one origin."""
    runs = groupby((span for span in pieces if span.text), key=attrgetter("origin"))
    return tuple(Span("".join([span.text for span in run]), origin) for origin, run in runs)


def join_regions(regions: Sequence[Region], why: str) -> Region:
    """One region for several in a row. `why` serves if each was changed by one side alone."""
    if len(regions) == 1:
        return regions[0]
    base, trunk, branch = map("".join, zip(*(region[1:4] for region in regions), strict=True))
    group = max(region.group for region in regions)
    for region in regions:
        if region.state == "conflict":
            return Region("conflict", base, trunk, branch, (), region.why, group)
    result = spans(span for region in regions for span in region.result)
    own = [region.why for region in regions if region.why]
    if not own and (simple := uncontested(base, trunk, branch)):
        return simple._replace(result=result)
    if any(region.trunk != region.base != region.branch for region in regions):
        why = NO_RIVAL_WORDING
    return Region("proposed", base, trunk, branch, result, joined_reason(base, trunk, branch, own, why), group)


def tidied(regions: Iterable[Region]) -> list[Region]:
    """Drop empty regions and join unchanged neighbours."""
    tidy: list[Region] = []
    for is_unchanged, run in groupby(regions, key=lambda region: region.state == "unchanged"):
        if not is_unchanged:
            tidy += run
        elif len(same := list(run)) == 1 and same[0].base:
            tidy += same
        elif text := "".join([region.base for region in same]):
            tidy.append(unchanged(text))
    return tidy


def group_regions(regions: list[Region], groups: Iterable[list[int]]) -> None:
    """Make each list of regions take a side together, along with any regions that they are already grouped with.

    A group's number is the index of its first region plus one, so that 0 can mean no group.
    """
    leaders = {n: region.group - 1 for n, region in enumerate(regions) if region.group}

    def leader(n: int) -> int:
        while leaders.setdefault(n, n) != n:
            n = leaders[n]
        return n

    for group in groups:
        for a, b in pairwise(group):
            first, second = sorted((leader(a), leader(b)))
            leaders[second] = first
    for n in list(leaders):
        regions[n] = regions[n]._replace(group=leader(n) + 1)
