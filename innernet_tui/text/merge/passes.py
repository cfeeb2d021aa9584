"""The two passes over a page.

The first goes by lines, and settles what one side alone changed. The second takes each passage that both sides
changed, cuts it into blocks and sentences, and has the `rules` settle each.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import Hunk, across, gathered, hunks, shared_ends, split_lines
from innernet_tui.text.markdown.line_shapes import is_blank, run_together, wraps
from innernet_tui.text.markdown.line_state import LineState, after_lines
from innernet_tui.text.merge.piece import Piece, WordRange
from innernet_tui.text.merge.regions import (
    DIFFERENT_LINES,
    DIFFERENT_SENTENCES,
    conflict,
    join_regions,
    merge_whole,
    unchanged,
    uncontested,
)
from innernet_tui.text.merge.rules import settle
from innernet_tui.text.merge.word_edits import above_edits, word_edits
from innernet_tui.text.merge.words import BLOCK, NOTHING, SENTENCE, Words, first_state

_CONTEXT_LINES, _NEARBY_LINES = 2, 12
# Merging word by word is slow, so it is limited: to this many characters of the three sides in one passage, and
# to a budget for the page. Each line and each passage also counts as a few characters, for its overhead.
_LONGEST_PASSAGE = 600_000
_BUDGET = 3_000_000
_LINE_COST, _PASSAGE_COST = 10, 200
_MOST_LINES = 300_000
_TOO_MUCH = "both changed too much to compare in detail"

Cut = tuple[int, int, int]


def merge_lines(base: str, trunk: str, branch: str) -> Iterator[Region]:
    """Regions that cover the three texts, in order.

    Changed lines that overlap or touch make one stretch. A stretch that one side alone changed is settled here, and any
    other goes to `_merge_passage` with the rest of its paragraph.
    """
    if any(len(text) > 4 * _MOST_LINES and text.count("\n") > _MOST_LINES for text in (base, trunk, branch)):
        yield merge_whole(base, trunk, branch, _TOO_MUCH)
        return
    old, ours, theirs = split_lines(base), split_lines(trunk), split_lines(branch)
    # Any blank line matches any other, so one between two hunks does not show that they are separate.
    stretches = list(gathered(*(across(hunks(old, new), old, is_blank) for new in (ours, theirs))))
    done = scanned = 0
    state, budget = first_state(base, trunk, branch), _BUDGET
    for n, (was, here, there) in enumerate(stretches):
        start, end = was.start, was.stop
        sides = old[start:end], ours[here.start : here.stop], theirs[there.start : there.stop]
        texts = list(map("".join, sides))
        if region := uncontested(*texts):
            regions = [region]
        elif shared := _beside_shared_lines(*sides):
            regions = shared
        elif (size := sum(map(len, texts)) + _LINE_COST * sum(map(len, sides))) > min(_LONGEST_PASSAGE, budget):
            regions = [conflict(texts[0], texts[1], texts[2], _TOO_MUCH)]
        else:
            budget -= size + _PASSAGE_COST
            limit = stretches[n + 1][0].start if n + 1 < len(stretches) else len(old)
            above, below = _context(
                sides, old[max(done, start - _CONTEXT_LINES) : start], old[end:limit][:_CONTEXT_LINES]
            )
            start, end = start - len(above), end + len(below)
            state, scanned = after_lines(state, old[scanned:start]), start
            nearby = old[max(start - _NEARBY_LINES, 0) : start + _NEARBY_LINES]
            regions = _merge_passage(*([*above, *lines, *below] for lines in sides), state=state, nearby=nearby)
        yield unchanged("".join(old[done:start]))
        yield from regions
        done = end
    yield unchanged("".join(old[done:]))


def _context(sides: tuple[list[str], ...], above: list[str], below: list[str]) -> tuple[list[str], list[str]]:
    """Those of the unchanged lines around a passage that are part of its first and last paragraphs."""
    firsts = [line for lines in sides for line in (lines or below)[:1]]
    lasts = [line for lines in sides for line in (lines or above)[-1:]]
    up, down = len(above), 0
    while up and any(wraps(above[up - 1], line) for line in firsts):
        up -= 1
        firsts = [above[up]]
    while down < len(below) and any(wraps(line, below[down]) for line in lasts):
        lasts = [below[down]]
        down += 1
    return above[up:], below[:down]


def _beside_shared_lines(base: list[str], trunk: list[str], branch: list[str]) -> list[Region] | None:
    """The regions for a stretch to whose edges both sides added the same lines, if only one side changed the rest.

    Both add "- state: parked", and one also drops the item above. That side would seem to have reworded the old item.
    """
    head, tail = shared_ends(trunk, branch)
    ours, theirs = (side[head : len(side) - tail] for side in (trunk, branch))
    if not (base and (head or tail) and (rest := uncontested("".join(base), "".join(ours), "".join(theirs)))):
        return None
    above, below = "".join(trunk[:head]), "".join(trunk[len(trunk) - tail :])
    return [merge_whole("", above, above, ""), rest, merge_whole("", below, below, "")]


def _merge_passage(
    base: list[str], trunk: list[str], branch: list[str], *, state: LineState, nearby: list[str]
) -> list[Region]:
    """Merge the lines of one stretch. `state` says what is open above its first line, such as a code fence.

    With base "A is one. B is two.", an edit to each sentence gives two pieces. Only one side changed each, so both are
    settled, and the paragraph is offered as one proposal.
    """
    old, ours, theirs = Words(base, state), Words(trunk, state), Words(branch, state)
    our_edits, their_edits = word_edits(old, ours), word_edits(old, theirs)
    our_edits, their_edits = above_edits(our_edits, ours, their_edits), above_edits(their_edits, theirs, our_edits)
    # Where both sides rewrapped, one side's wrapping is kept throughout: a mixture would be ragged.
    trunk_wraps = _amount_written(base, trunk) > _amount_written(base, branch)
    blocks: list[tuple[list[Region], bool]] = []
    block: list[Region] = []
    opened = 0
    for start, end in pairwise(_cuts(old, ours, theirs, our_edits, their_edits)):
        piece = Piece(
            WordRange(old, start[0], end[0], []),
            WordRange(ours, start[1], end[1], _edits_within(our_edits, start[0], start[1], end[0], end[1])),
            WordRange(theirs, start[2], end[2], _edits_within(their_edits, start[0], start[2], end[0], end[2])),
            trunk_wraps,
            nearby,
        )
        block += settle(piece)
        if old.breaks[end[0]] == BLOCK:
            whole = WordRange(old, opened, end[0], [])
            blocks.append((_one_proposal(block), whole.place == "prose" and not whole.is_code))
            block, opened = [], end[0]
    return _propose_neighbours(_refuse_joined_paragraphs(blocks))


def _amount_written(base: list[str], side: list[str]) -> tuple[int, list[str]]:
    """How much of the passage a side wrote. The text breaks ties, so that the order of the sides does not matter."""
    return sum(map(len, set(side).difference(base))), side


def _propose_neighbours(regions: list[Region]) -> list[Region]:
    """An edit that touches one by the other side is a proposal, so that a reviewer looks at the two together."""
    for n, pair in enumerate(pairwise(regions.copy())):
        if all(region.state == "clean" for region in pair):
            by_trunk, by_branch = ([region[side] != region.base for region in pair] for side in (2, 3))
            if by_trunk[0] != by_trunk[1] and by_branch[0] != by_branch[1]:
                why = DIFFERENT_LINES
                regions[n : n + 2] = [region._replace(state="proposed", why=why) for region in pair]
    return regions


def _refuse_joined_paragraphs(blocks: list[tuple[list[Region], bool]]) -> list[Region]:
    """Make a conflict of edits that between them take away all that parts two paragraphs.

    Two blank lines part A from B, and each side removes a different one. Each block comes with whether it is prose.
    """
    regions: list[Region] = []
    above, first = "", 0
    for block, prose in blocks:
        settled = prose and all(region.state != "conflict" for region in block)
        text = "".join([region.text for region in block]) if settled else ""
        if above and text and run_together(above, text):
            joint = join_regions([*regions[first:], *block], "")
            regions[first:] = [
                conflict(joint.base, joint.trunk, joint.branch, "together the edits would join two paragraphs")
            ]
            above = ""
            continue
        if text or not settled:
            above, first = text, len(regions)
        regions += block
    return regions


def _cuts(old: Words, ours: Words, theirs: Words, our_edits: list[Hunk], their_edits: list[Hunk]) -> Iterator[Cut]:
    """Where the passage can be cut, as a word's index in the base, trunk and the branch.

    A cut starts a block on all three sides, or a sentence on all three, and no edit lies across it. So any side can be
    taken for each piece, and the text is still made of whole sentences.
    """
    last = None
    for place, kind in old.breaks.items():
        if kind >= SENTENCE:
            for here, there in zip(_place_on_side(place, our_edits), _place_on_side(place, their_edits), strict=False):
                agreed = ours.breaks.get(here, NOTHING) == kind == theirs.breaks.get(there, NOTHING)
                if agreed and (place, here, there) != last:
                    yield (last := (place, here, there))


def _place_on_side(place: int, found: list[Hunk]) -> tuple[int, ...]:
    """Where a place in the base is on one side: before and after what was inserted there. Empty inside an edit."""
    n = bisect_left(found, (place,))
    if n < len(found) and found[n].a_end == place:
        return found[n].b_start, found[n].b_end
    if n and found[n - 1].a_end > place:
        return ()
    return (place + (found[n - 1].b_end - found[n - 1].a_end if n else 0),) * 2


def _edits_within(found: list[Hunk], a_start: int, b_start: int, a_end: int, b_end: int) -> list[Hunk]:
    near = found[bisect_left(found, (a_start,)) : bisect_left(found, (a_end + 1,))]
    return [hunk for hunk in near if hunk.a_end <= a_end and b_start <= hunk.b_start and hunk.b_end <= b_end]


def _one_proposal(sentences: list[Region]) -> list[Region]:
    """A block that merged is offered as one proposal, from its first changed sentence to its last."""
    changed = [n for n, region in enumerate(sentences) if region.state != "unchanged"]
    if len(changed) < 2 or any(region.state == "conflict" for region in sentences):
        return sentences
    first, last = changed[0], changed[-1] + 1
    return [
        *sentences[:first],
        join_regions(sentences[first:last], DIFFERENT_SENTENCES),
        *sentences[last:],
    ]
