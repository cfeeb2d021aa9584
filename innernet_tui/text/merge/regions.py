"""Ways to make and join regions, and the reason shown with a proposal.

A claim about a whole region is read off that region's texts, so it is true.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Literal

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.markdown.line_shapes import marker
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import said_in

Side = Literal["trunk", "branch"]
SIDES: tuple[Side, Side] = ("trunk", "branch")
OTHER: dict[Side, Side] = {"trunk": "branch", "branch": "trunk"}

WRAPPING = "one side changed only the wrapping or spacing"
SAME = "both made the same edit"
FORM = "one side changed only punctuation, markup or a link's target"
SPELLING = "one side changed only spelling, capitals or form"
SAME_WORDS = "both made the same edit to the words"
NO_RIVAL_WORDING = "in each sentence, one side's words hold the other's edits"
DIFFERENT_SENTENCES = "the edits touch different sentences or cells"
DIFFERENT_LINES = "the edits touch different lines"
REMOVED_AND_EDITED = "one side removed what the other edited"

_ABOUT_THE_WHOLE = {WRAPPING, SAME, FORM, SPELLING, SAME_WORDS, DIFFERENT_SENTENCES, DIFFERENT_LINES}
# A dash alone in a cell is a value, and no punctuation.
_DASH_CELL = re.compile(r"\| +[-–—*] +(?=\|)")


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
    return Region("proposed", base, trunk, branch, result, _joined_reason(base, trunk, branch, own, why), group)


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
    firsts: dict[int, int] = {}
    leaders = {n: firsts.setdefault(region.group, n) for n, region in enumerate(regions) if region.group}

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


def reason_for(base: str, trunk: str, branch: str, otherwise: str) -> str:
    old, ours, theirs = map(_unspaced, (base, trunk, branch))
    if old in (ours, theirs):
        return WRAPPING
    if ours == theirs:
        return SAME
    was, here, there = map(_said, (base, trunk, branch))
    if was in (here, there):
        return FORM
    if same_words(was, here) or same_words(was, there):
        return SPELLING
    return SAME_WORDS if here == there else otherwise


def _joined_reason(base: str, trunk: str, branch: str, own: list[str], otherwise: str) -> str:
    """The reason for several regions as one. `own` has their reasons, which may not hold for all of the text."""
    if particular := [why for why in dict.fromkeys(own) if why not in _ABOUT_THE_WHOLE]:
        return "; ".join(particular)
    return reason_for(base, trunk, branch, otherwise)


def _unspaced(text: str) -> str:
    """A quote's marks at the start of a line move when it is rewrapped, and a table's rule grows with its cells."""
    first, *rest = text.split("\n")
    lines = first, *(line.lstrip("> \t") for line in rest)
    return "".join("".join(line.replace("-", "") if line.startswith("|-") else line for line in lines).split())


def _said(text: str) -> list[str]:
    text = _DASH_CELL.sub("|none", text)
    return [word for line in text.split("\n") for word in said_in(line[len(marker(line)) :])]
