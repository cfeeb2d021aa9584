"""Wrappers have two ends: a code fence, an HTML element or comment, a template's block. No choice may leave one end."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from innernet_tui.model.regions import Region
from innernet_tui.text.markdown.blocks import blanked, fences
from innernet_tui.text.markdown.line_shapes import CODE_SPAN, FENCE_MARK, ITEM_MARK
from innernet_tui.text.merge.regions import SIDES, group_regions, side_of

_FENCE = "```"
_FENCE_MARK = re.compile(FENCE_MARK)
_FENCE_LINE = re.compile(rf"^([ \t>]*+(?:{ITEM_MARK} +)?{FENCE_MARK})[^`\n]*+$", re.MULTILINE)
_MAY_BE_AN_END = re.compile(r"</?[A-Za-z][\w-]*+|<!--|-->|```++|~~~++|:::++ ?|\{[{%][-<% ]*+/?[\w-]*+")
# Each alternative starts with a sign, which lets the search skip over words.
_END = re.compile(
    rf"""{CODE_SPAN}
    | \{{\{{[<%]\s*+(?P<shortcode_closes>/?)\s*+(?P<shortcode>[\w-]++)
    | \{{%-?\s*+(?P<template_closes>(?:end)?)(?P<template>\w++)
    | <(?P<element_closes>/?)(?P<element>[A-Za-z][\w-]*+)(?:\s[^<>]{{0,999}}+)?(?<!/)>
    | <!-- | -->
    | :(?<![^\s>]:)::++(?P<division_closes>[ \t\r]*+$)?
    """,
    re.VERBOSE | re.MULTILINE,
)
# How the name in `{{< note >}}`, `{% raw %}` and `<div>` starts at the other end.
_CLOSED_BY = {"shortcode": "/", "template": "end", "element": "</"}


class _End(NamedTuple):
    """`kind` pairs two ends, and is how the second starts: "</div". `mark` is a fence's indent and signs."""

    offset: int
    kind: str
    closes: bool
    mark: str = ""


def tie_wrappers(regions: list[Region]) -> None:
    """Make the regions that hold the two ends of one side's wrapper take a side together, in place.

    Trunk removes a quote, and the branch puts it between `<aside>` and `</aside>`. Only the first of those lines
    touches the removal, so the second would merge cleanly and stay behind when trunk's side is taken. If one end is a
    conflict, the other becomes one too. So do both, if the merge has kept only one.
    """
    if sum(map(_may_move_an_end, regions)) < 2:
        return
    ties = [(kind, [n for n in tie if regions[n].state != "unchanged"]) for kind, tie in _ties(regions)]
    group_regions(regions, [tie for _, tie in ties])
    reasons = {region.group: region.why for region in reversed(regions) if region.state == "conflict"}
    for kind, tie in ties:
        tied = [regions[n] for n in tie]
        on_a_side = {_left_open(kind, [side_of(region, side) for region in tied]) for side in SIDES}
        if _left_open(kind, [region.text for region in tied]) not in on_a_side:
            reasons.setdefault(tied[0].group, "together the edits would leave half of a code block or an element")
    for n, region in enumerate(regions):
        if region.group and region.group in reasons and region.state != "conflict":
            regions[n] = region._replace(state="conflict", result=(), why=reasons[region.group])


def has_half_a_wrapper(text: str, page: str) -> bool:
    """Whether some lines of a page, read by themselves, have only one end of a wrapper."""
    if not _MAY_BE_AN_END.search(text):
        return False
    ends = [end for end in _ends(text) if end.kind == _FENCE or end.kind in page]
    return len(_paired(ends)) < len(ends) or any(block.is_unclosed for block in fences(text))


def _may_move_an_end(region: Region) -> bool:
    """A quick test, which spares most merges the reading of three whole pages."""
    if region.state == "unchanged":
        return False
    base, trunk, branch = (_MAY_BE_AN_END.findall(text) + _FENCE_LINE.findall(text) for text in region[1:4])
    return not base == trunk == branch


def _left_open(kind: str, texts: list[str]) -> int:
    """How many more wrappers of a kind the texts open than they close. Out of its page, a fence could do either."""
    text = "\n".join(texts)
    if kind == _FENCE:
        return len(_FENCE_LINE.findall(text)) % 2
    return sum(-1 if end.closes else 1 for end in _ends_outside_code(text) if end.kind == kind)


def _ties(regions: list[Region]) -> Iterator[tuple[str, list[int]]]:
    """For each kind of wrapper, the regions from where the three texts differ in what is open to where they agree."""
    ends_in: dict[str, dict[int, list[list[_End]]]] = defaultdict(lambda: defaultdict(lambda: [[], [], []]))
    for side, texts in enumerate(zip(*(region[1:4] for region in regions), strict=True)):
        stops = list(accumulate(map(len, texts)))
        for end in _paired(_ends("".join(texts))):
            ends_in[end.kind][bisect_right(stops, end.offset)][side].append(end._replace(offset=0))
    for kind, by_region in ends_in.items():
        still_open: list[Counter[str]] = [Counter(), Counter(), Counter()]
        tie: list[int] = []
        for n, sides in sorted(by_region.items()):
            for marks, ends in zip(still_open, sides, strict=True):
                for end in ends:
                    marks[end.mark] += -1 if end.closes else 1
            if not sides[0] == sides[1] == sides[2]:
                tie.append(n)
            if tie and still_open[0] == still_open[1] == still_open[2]:
                # A fence in a quote or an item ends with that, so each of its lines is part of the wrapper.
                is_nested = any(end.mark.strip("`~") for m in tie for ends in by_region[m] for end in ends)
                yield kind, list(range(tie[0], n + 1)) if is_nested else tie
                tie = []


def _ends(text: str) -> list[_End]:
    code = fences(text)
    ends = []
    for block in code:
        if not block.is_unclosed:
            mark = _FENCE_MARK.findall(block.opening)[0]
            opens, closes = text.index(mark, block.start), text.rindex(mark, block.start, block.end)
            written = text[block.start : opens] + mark
            ends += [_End(opens, _FENCE, False, written), _End(closes, _FENCE, True, written)]
    return ends + _ends_outside_code(blanked(text, code))


def _ends_outside_code(text: str) -> list[_End]:
    ends = []
    for found in _END.finditer(text):
        for family, closed_by in _CLOSED_BY.items():
            if found[family]:
                ends.append(_End(found.start(), closed_by + found[family], bool(found[f"{family}_closes"])))
        if found[0] in ("<!--", "-->"):
            ends.append(_End(found.start(), "-->", found[0] == "-->"))
        elif found[0].startswith(":::"):
            ends.append(_End(found.start(), ":::", found["division_closes"] is not None))
    return ends


def _paired(ends: list[_End]) -> list[_End]:
    """Those that have their other end, in the text's order. That leaves out `<br>`, and the `<T>` of a type."""
    waiting: dict[str, list[_End]] = defaultdict(list)
    paired = []
    for end in ends:
        if not end.closes:
            waiting[end.kind].append(end)
        elif waiting[end.kind]:
            paired += [waiting[end.kind].pop(), end]
    return sorted(paired)
