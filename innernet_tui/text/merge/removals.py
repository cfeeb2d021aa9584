"""What a removal takes along. A long one is in conflict only in the sections that the other side edited."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import Hunk, hunks
from innernet_tui.text.markdown.headings import Section, headings, sections
from innernet_tui.text.markdown.line_shapes import TARGET
from innernet_tui.text.merge.regions import OTHER, REMOVED_AND_EDITED, SIDES, Side, conflict, merge_whole, side_of
from innernet_tui.text.merge.tokens import address

_LONG_WORDS = 200
# A side removed a passage if what it left there is this many times shorter, and has no heading.
_SHORTER = 4
_TARGET = re.compile(TARGET)


class _Cut(NamedTuple):
    """As much of a section as lies in a region. `path` is the section's, if its heading is in the region too."""

    path: tuple[str, ...]
    text: str


class _Run(NamedTuple):
    """Sections in a row, as they were and as the side that kept them has them."""

    is_at_stake: bool
    was: str
    now: str


class _Page:
    """One version, read region by region. Only the whole page tells a heading from a comment in code."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.offset = 0

    @cached_property
    def _sections(self) -> list[Section]:
        return sections(self._text)

    def next_sections(self, length: int) -> list[_Cut]:
        start, end = self.offset, self.offset + length
        first = bisect_right(self._sections, start, key=attrgetter("end"))
        last = bisect_left(self._sections, end, key=attrgetter("start")) if length else first
        cuts = []
        for section in self._sections[first:last]:
            path = section.path if section.start >= start else ()
            cuts.append(_Cut(path, self._text[max(section.start, start) : min(section.end, end)]))
        return cuts


def narrow_removals(regions: list[Region], base: str, pages: dict[Side, str]) -> list[Region]:
    """The regions, with each long removal that is a conflict cut at its headings.

    Trunk removes five sections, and the branch fixes a word in the third. The choice is about the third, whole, with
    the sections that it stands under. The others go, as they would if they stood anywhere else on the page.
    """
    if not any(map(_remover, regions)):
        return regions
    old, new = _Page(base), {side: _Page(page) for side, page in pages.items()}
    result: list[Region] = []
    for region in regions:
        remover = _remover(region)
        if remover:
            editor = OTHER[remover]
            edited = new[editor].next_sections(len(side_of(region, editor)))
            result += _by_run(region, remover, _runs(old.next_sections(len(region.base)), edited))
        else:
            result.append(region)
        old.offset += len(region.base)
        for side in SIDES:
            new[side].offset += len(side_of(region, side))
    return result


def name_dropped_targets(regions: list[Region]) -> None:
    """Add to a proposal's reason, in place, a target that one side wrote and that the merged page lacks.

    A target goes when the other side removed its link's words. The proposal's text cannot show that, as it has neither.
    """
    proposals = {n: region for n, region in enumerate(regions) if region.state == "proposed"}
    if not any(_targets(one.trunk, one.branch).keys() - _targets(one.base, one.text) for one in proposals.values()):
        return
    # The whole page counts, as a move may have taken a link elsewhere.
    kept = (region.trunk + region.branch if region.state == "conflict" else region.text for region in regions)
    known = _targets(*kept, *(region.base for region in regions))
    for n, region in proposals.items():
        if gone := [target for key, target in _targets(region.trunk, region.branch).items() if key not in known]:
            more = f" and {len(gone) - 1} more" if len(gone) > 1 else ""
            regions[n] = region._replace(why=f"{region.why}; the new link to {gone[0]}{more} goes with removed words")


def _targets(*texts: str) -> dict[str, str]:
    """Each as it is written, by where it leads."""
    return {address(f"]({target})"): target for text in texts for target in _TARGET.findall(f"{text}\n")}


def _remover(region: Region) -> Side | None:
    if region.state != "conflict" or len(region.base.split()) < _LONG_WORDS:
        return None
    side: Side = "trunk" if len(region.trunk) < len(region.branch) else "branch"
    left = side_of(region, side)
    is_removal = _SHORTER * len(left) < len(region.base) and not headings(left)
    return side if is_removal and side_of(region, OTHER[side]) not in (region.base, left) else None


def _runs(old: list[_Cut], new: list[_Cut]) -> Iterator[_Run]:
    was, now = [cut.text for cut in old], [cut.text for cut in new]
    changes = hunks(was, now)
    edited = [cut.path for hunk in changes for cut in new[hunk.b_start : hunk.b_end]]
    parents = {path[:depth] for path in edited for depth in range(1, len(path))}
    found = []
    done = 0
    for hunk in [*changes, Hunk(len(was), len(was), len(now), len(now))]:
        found += [_Run(cut.path in parents, cut.text, cut.text) for cut in old[done : hunk.a_start]]
        if hunk.size:
            found.append(_Run(True, "".join(was[hunk.a_start : hunk.a_end]), "".join(now[hunk.b_start : hunk.b_end])))
        done = hunk.a_end
    for is_at_stake, run in groupby(found, key=attrgetter("is_at_stake")):
        _, before, after = zip(*run, strict=True)
        yield _Run(is_at_stake, "".join(before), "".join(after))


def _by_run(region: Region, remover: Side, runs: Iterator[_Run]) -> list[Region]:
    """What the remover left in the passage's place, such as a line that says where it went, faces the first run."""
    left = side_of(region, remover)
    if left[-1:] not in ("", "\n"):
        return [region]  # a heading could not follow it
    pieces = []
    for is_at_stake, was, now in runs:
        trunk, branch = (left, now) if remover == "trunk" else (now, left)
        if is_at_stake and left != now:
            why = region.why if left else REMOVED_AND_EDITED
            pieces.append(conflict(was, trunk, branch, why)._replace(group=region.group))
        else:
            pieces.append(merge_whole(was, trunk, branch, region.why))
        left = ""
    is_narrower = len(pieces) > 1 and any(piece.state == "conflict" for piece in pieces)
    return pieces if is_narrower else [region]
