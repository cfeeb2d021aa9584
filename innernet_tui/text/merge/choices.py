"""Which conflicts a person is asked about together. Every interface counts its choices from the numbers given here."""

from itertools import pairwise
from typing import NamedTuple

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import gathered, hunks, split_lines
from innernet_tui.text.merge.tokens import WORD

# Conflicts are one choice when the lines between them have at most this many words.
_NEAR_WORDS = 40
# The same for those that take a side together in any case, such as the two ends of a move.
_TIED_WORDS = 200
# git shows two conflicts as one when at most this many lines part them.
_GIT_NEAR_LINES = 3


class _Gap(NamedTuple):
    """The settled lines between two conflicts, in the order in which they are given up to join the two.

    Those that hold a proposal go last, since it is better looked at by itself. `before` is the second conflict's index.
    """

    has_proposal: bool
    words: int
    before: int


def number_choices(regions: list[Region]) -> None:
    """Give each conflict its `choice_number`, in place. A choice is a run of conflicts, with the text between them.

    Conflicts that stand near each other are one choice. If that leaves more choices than a merge by lines would ask
    for, the nearest of the others are joined too: a rewrite that clashes in nine sentences is one choice, as in git.
    """
    conflicts = [n for n, region in enumerate(regions) if region.state == "conflict"]
    gaps = []
    for above, below in pairwise(conflicts):
        between = regions[above + 1 : below]
        words = len(_whole_lines("".join([region.text for region in between]), regions[above]).split())
        is_tied = regions[above].group and regions[above].group == regions[below].group
        if words > (_TIED_WORDS if is_tied else _NEAR_WORDS):
            gaps.append(_Gap(any(region.state == "proposed" for region in between), words, below))
    most = max(_conflicts_by_line(regions), 1) if gaps else 1
    starts = {gap.before for gap in sorted(gaps, reverse=True)[: most - 1]}
    number = 1
    for n in conflicts:
        number += n in starts
        regions[n] = regions[n]._replace(choice_number=number)


def _whole_lines(between: str, above: Region) -> str:
    """The text below a conflict, less the lines that it shares with that conflict and with the next."""
    if not all(text.endswith("\n") for text in above[1:4] if text):
        between = between.partition("\n")[2]
    return between.rpartition("\n")[0]


def _conflicts_by_line(regions: list[Region]) -> int:
    """How many conflicts a merge by lines has: the places where both sides changed lines, and their lines differ."""
    old, ours, theirs = (split_lines("".join(texts)) for texts in zip(*(r[1:4] for r in regions), strict=True))
    count, last = 0, 0  # `last` is the line of trunk at which the last one ended
    for was, here, there in gathered(hunks(old, ours), hunks(old, theirs)):
        base, trunk, branch = old[was.start : was.stop], ours[here.start : here.stop], theirs[there.start : there.stop]
        if base in (trunk, branch):
            continue
        for hunk in hunks(trunk, branch):
            between = ours[last : here.start + hunk.a_start]
            if not count or (len(between) > _GIT_NEAR_LINES and any(map(WORD.search, between))):
                count += 1
            last = here.start + hunk.a_end
    return count
