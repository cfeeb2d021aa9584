"""The guard against one line that the two sides sent different ways."""

import re
from collections import Counter
from collections.abc import Iterator

from innernet_tui.text.markdown.headings import sections
from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import SIDES, Side, side_of
from innernet_tui.text.merge.tokens import words_in

_NUMBER_OR_TICK = re.compile(rf"^[ \t>]*+(?:{ITEM_MARK}(?!\S))?[ \t]*+(?:\[x\])?", re.MULTILINE)
_TWO_PLACES = "each side moved this to a different place"


def moved_two_ways(merge: UncheckedMerge) -> Iterator[Finding]:
    """A line that both sides took from its place, and that comes back somewhere for only one of them.

    Trunk moves "- Fix login" to Doing and the branch moves it to Done. Both removals agree and both additions are
    clean, so the page would have the task twice. Had the branch removed it, trunk's move would bring it back.
    """
    # Most lines that both sides changed were not moved. A moved line would be in another region too.
    left = {
        line: n
        for n in merge.changed_by["trunk"].keys() & merge.changed_by["branch"].keys()
        for line in _lines(merge.regions[n].base).keys()
        - _lines(merge.regions[n].trunk)
        - _lines(merge.regions[n].branch).keys()
    }
    if not left:
        return
    arrived = {side: _arrivals(merge, side, left) for side in SIDES}
    moved = arrived["trunk"].keys() | arrived["branch"].keys()
    in_base = _lines(merge.base) if moved else Counter()
    in_sides = [_lines(page) for page in merge.pages.values()] if moved else []
    # A line that the page has several times was moved, and not added, only if each side still has it as often.
    for line in sorted(
        line for line in moved if in_base[line] == 1 or all(side[line] == in_base[line] for side in in_sides)
    ):
        places = [arrived[side][line] for side in SIDES if line in arrived[side]]
        if len(set(places)) == 2:
            yield [left[line], *places], _TWO_PLACES
        elif (
            len(places) == 1 == in_base[line] and not merge.regions[left[line]].group
        ):  # in a group, an edit has followed the move
            yield [left[line], *places], "one side removed text that the other moved"


def _arrivals(merge: UncheckedMerge, side: Side, left: dict[str, int]) -> dict[str, int]:
    return {
        line: n
        for n, region in merge.changed_by[side].items()
        for line in _lines(side_of(region, side))
        if line in left
    }


def filed_two_ways(merge: UncheckedMerge) -> Iterator[Finding]:
    """A line that each side has under another heading than it had, where the diff saw the heading move instead."""
    if not any(lost & gained for lost, gained in merge.changed_headings.values()):
        return
    old, ours, theirs = map(_filed, (merge.base, *merge.pages.values()))
    titles = {section.path[-1].casefold() for section in sections(merge.base) if section.path}
    split = {
        line
        for line, was in old.items()
        if len(places := {was, ours.get(line, was), theirs.get(line, was)}) == 3 and places <= titles
    }
    if split:
        holders = (n for n, region in merge.settled.items() if any(split & _lines(text).keys() for text in region[1:4]))
        yield from (([n], _TWO_PLACES) for n in holders)


def _filed(page: str) -> dict[str, str]:
    """The title over each line that the page has once."""
    count: Counter[str] = Counter()
    titles: dict[str, str] = {}
    for section in sections(page):
        lines = _lines(page[section.start : section.end])
        count.update(lines)
        if section.path:
            titles |= dict.fromkeys(list(lines)[1:], section.path[-1].casefold())
    return {line: title for line, title in titles.items() if count[line] == 1}


def _lines(text: str) -> Counter[str]:
    """Lines by their words, since a line that moves often gets another bullet, number or tick."""
    bare = _NUMBER_OR_TICK.sub("", text.casefold()).split("\n")
    return Counter(filter(None, (" ".join(words_in(line)) for line in bare if line)))
