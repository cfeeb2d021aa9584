"""The first pass, by lines: it settles what one side alone changed, and hands on the rest with its context."""

from collections.abc import Iterator

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import across, gathered, hunks, split_lines
from innernet_tui.text.markdown.line_shapes import is_blank, wraps
from innernet_tui.text.markdown.line_state import after_lines
from innernet_tui.text.merge.passage import merge_passage
from innernet_tui.text.merge.places import first_state
from innernet_tui.text.merge.regions import conflict, merge_whole, unchanged, uncontested

_CONTEXT_LINES = 2
# Merging word by word is slow, so it is limited: to this many characters of the three sides in one passage, and
# to a budget for the page. Each line and each passage also counts as a few characters, for its overhead.
_LONGEST_PASSAGE = 600_000
_BUDGET = 3_000_000
_LINE_COST, _PASSAGE_COST = 10, 200
_MOST_LINES = 300_000
_TOO_MUCH = "both changed too much to compare in detail"


def merge_lines(base: str, trunk: str, branch: str) -> Iterator[Region]:
    """Regions that cover the three texts, in order.

    Changed lines that overlap or touch make one stretch. A stretch that one side alone changed is settled here, and any
    other goes to `merge_passage` with the rest of its paragraph.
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
            regions = merge_passage(*([*above, *lines, *below] for lines in sides), state=state)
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
