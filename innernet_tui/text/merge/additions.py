"""Both sides added text at one place: keep what they share once, and the rest side by side unless it competes."""

from collections import Counter
from itertools import pairwise

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.diff import Hunk
from innernet_tui.text.markdown.line_shapes import PARAGRAPH, is_blank, rank, run_together
from innernet_tui.text.merge.added_units import AddedUnits, differences, separate
from innernet_tui.text.merge.containment import one_version
from innernet_tui.text.merge.drafts import are_drafts
from innernet_tui.text.merge.front_matter import merge_field
from innernet_tui.text.merge.piece import Piece, WordRange
from innernet_tui.text.merge.reasons import WRAPPING
from innernet_tui.text.merge.regions import conflict, proposed, uncontested
from innernet_tui.text.merge.words import BLOCK, SENTENCE

SIDE_BY_SIDE = "each side added something different"


def both_added(piece: Piece) -> list[Region]:
    ours, theirs = AddedUnits(piece.trunk, SENTENCE), AddedUnits(piece.branch, SENTENCE)
    found = differences(ours, theirs)
    shared = found != [Hunk(0, len(ours), 0, len(theirs))]
    # What the sides have at different places would otherwise come out twice.
    here = Counter(unit for hunk in found for unit in ours.telling(*hunk[:2]))
    there = Counter(unit for hunk in found for unit in theirs.telling(*hunk[2:]))

    def settle(hunk: Hunk) -> Region:
        part = piece._replace(trunk=ours.range(*hunk[:2]), branch=theirs.range(*hunk[2:]))
        if hunk in found and len(found) > 1:
            a, b = Counter(ours.telling(*hunk[:2])), Counter(theirs.telling(*hunk[2:]))
            if (a - b).keys() & (there - b).keys() or (b - a).keys() & (here - a).keys():
                return conflict(*part.texts, "both added this, in a different order")
        return _settle(part, shared=shared)

    cuts = [(0, 0), *(cut for hunk in found for cut in (hunk[::2], hunk[1::2])), (len(ours), len(theirs))]
    regions = []
    for (i, j), (i_end, j_end) in pairwise(cuts):
        region = settle(hunk := Hunk(i, i_end, j, j_end))
        if region.state == "conflict" and len(pairs := separate(ours, theirs, hunk)) > 1:
            regions += [_as_part_of(region, settle(pair)) for pair in pairs]
        else:
            regions.append(region)
    return regions


def _as_part_of(whole: Region, part: Region) -> Region:
    """One of a conflict's separate differences. It is left to a person unless the two sides say the same there."""
    same = part.state != "conflict" and part.trunk and part.branch and part.why != SIDE_BY_SIDE
    return part if same or part.trunk == part.branch else conflict(*part[1:4], whole.why)


def _settle(part: Piece, *, shared: bool) -> Region:
    texts = part.texts
    if region := uncontested(*texts):
        return region
    if part.trunk.keys == part.branch.keys:
        return proposed(*texts, [Span(texts[2 - part.trunk_wraps], "both")], "both added the same")
    if part.trunk.place == "front_matter" and (region := merge_field(*texts)):
        return region
    if part.trunk.said == part.branch.said != [] and (marked := one_version(_as_edits(part))):
        return proposed(*texts, marked.spans, "both added the same words, and one side marked them up")
    return _side_by_side(part.trunk, part.branch, shared=shared)


def _as_edits(part: Piece) -> Piece:
    """With each addition as one edit of an empty base."""
    at = part.base.start
    trunk, branch = (side._replace(edits=[Hunk(at, at, side.start, side.end)]) for side in (part.trunk, part.branch))
    return part._replace(trunk=trunk, branch=branch)


def _side_by_side(trunk: WordRange, branch: WordRange, *, shared: bool) -> Region:
    texts = "", trunk.text, branch.text
    if any(side.words.breaks[end] != BLOCK for side in (trunk, branch) for end in (side.start, side.end)):
        return conflict(*texts, "both added to this paragraph")
    place = trunk.place
    if place == "code" or place != branch.place:
        return conflict(*texts, "both added code here")
    ours, theirs = _blocks(trunk), _blocks(branch)
    if not ours or not theirs:
        spaced = sorted([Span(texts[1], "trunk"), Span(texts[2], "branch")], key=lambda span: -len(span.text.strip()))
        return proposed(*texts, spaced if ours or theirs else [Span(max(texts), "both")], WRAPPING)
    ranks = {rank(ours[0]), rank(theirs[0])}
    # Two drafts of one addition, or of a page's opening, differ by wording rather than by subject.
    drafts = min(ranks) <= PARAGRAPH if place == "top" else shared and PARAGRAPH in ranks
    two_titles = len(ours) == len(theirs) == 1 and max(ranks) < PARAGRAPH
    if place != "front_matter" and (drafts or two_titles or are_drafts(ours, theirs)):
        return conflict(*texts, "both added their own version of this")
    sides = (Span(texts[1], "trunk"), ours), (Span(texts[2], "branch"), theirs)
    # Trunk's goes first, unless the two would sit differently against the text around them.
    one, other = sorted(sides, key=lambda side: _edges(side[0].text))
    for (first, above), (second, below) in ((one, other), (other, one)):
        if _may_precede(above, below):
            gap = "" if place == "front_matter" else _gap(first.text, second.text)
            return proposed(*texts, (first, Span(gap, "both"), second), SIDE_BY_SIDE)
    return conflict(*texts, "both added here, and the order matters")


def _edges(text: str) -> tuple[bool, bool]:
    return run_together("text\n", text), not run_together(text, "text\n")


def _gap(first: str, second: str) -> str:
    """The blank line that two additions need between them, if any."""
    if run_together(first, second):
        return ">\n" if second.startswith(">") else "\n"
    is_set_off = rank(second) < PARAGRAPH and (second.startswith(">") or "\n\n" in first)
    return "\n" if is_set_off and not first.endswith(("\n\n", ">\n")) else ""


def _blocks(version: WordRange) -> list[str]:
    return [block for block in AddedUnits(version, BLOCK).texts if not is_blank(block)]


def _may_precede(first: list[str], second: list[str]) -> bool:
    """The first addition must not adopt the second, nor be cut off from the text that it introduces."""
    introduces = min(rank(first[-1]), rank(second[-1])) < PARAGRAPH or first[-1].rstrip().endswith(":")
    return not introduces and min(map(rank, first)) >= rank(second[0])
