"""Guards against saying a thing twice, or again after one side took it back. Moved text is the usual cause."""

import re
from collections import Counter
from collections.abc import Iterator

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import UNSPACED
from innernet_tui.text.markdown.headings import sections
from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of
from innernet_tui.text.merge.tokens import words_in

Run = tuple[str, ...]

# This many words in a row are the same text, not the same turn of phrase.
_SAME_TEXT = 10
_WORD = re.compile(rf"[^\s{UNSPACED}]+|\S")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")

_NUMBER_OR_TICK = re.compile(rf"^[ \t>]*+(?:{ITEM_MARK}(?!\S))?[ \t]*+(?:\[x\])?", re.MULTILINE)
_HEADING = re.compile(r"^#+ .*|^.+(?=\n[=-]{2,} *$)", re.MULTILINE)
_TWO_PLACES = "each side moved this to a different place"


def repeated_text(merge: UncheckedMerge) -> Iterator[Finding]:
    """The result has a run of words more often than either side has it.

    Each side adds the same paragraph, but in a different section. Inside one sentence two words are enough: each side
    puts "Acme Support" into it, at a different place.
    """
    why = "together the edits would say this twice"
    differing = {n: merge.results[n] for n, region in merge.settled.items() if region.trunk != region.branch}
    words = {n: set(_words(text)) for n, text in differing.items()}
    # A repeat is made of words that were added, and that each side's changes have.
    added = set[str]().union(*(words[n] for n, text in differing.items() if _adds_text(merge.regions[n], text)))
    for side in SIDES:
        added &= set[str]().union(*(words[n] for n in differing if n in merge.changed_by[side]))
    alike = [n for n in differing if 2 * len(added & words[n]) > _SAME_TEXT]
    if doubled := _doubled(merge, alike, _SAME_TEXT):
        before = Counter(filter(doubled.__contains__, _runs(merge.base, _SAME_TEXT)))
        doubled = {run for run in doubled if before[run] < 2}  # what the page said twice is the pattern of a series
        yield [n for n in alike if not doubled.isdisjoint(_runs(merge.results[n], _SAME_TEXT))], why
    yield from (([n], why) for n in merge.woven if _doubled(merge, [n], 2))


def moved_and_removed(merge: UncheckedMerge) -> Iterator[Finding]:
    """One side removed or reworded text that the other moved.

    Both took the text from its old place, so that merges cleanly, and the move would then bring it back unnoticed.
    """
    shrunk = {
        n: region
        for n in merge.changed_by["trunk"].keys() & merge.changed_by["branch"].keys()
        if len(merge.results[n]) < len((region := merge.regions[n]).base) and not region.group
    }
    for mover in SIDES if shrunk else ():
        arrived = {
            run: n
            for n, region in merge.changed_by[mover].items()
            if side_of(region, OTHER[mover]) == region.base and _adds_text(region, merge.results[n])
            for run in set(_runs(merge.results[n], _SAME_TEXT)).difference(_runs(region.base, _SAME_TEXT))
        }
        for n, region in sorted(shrunk.items()) if arrived else ():
            if moved := arrived.keys() & _runs(region.base, _SAME_TEXT):
                moved.difference_update(_runs(region.trunk, _SAME_TEXT), _runs(region.branch, _SAME_TEXT))
                if moved:
                    yield sorted({n, *(arrived[run] for run in moved)}), "one side removed text that the other moved"


def _adds_text(region: Region, result: str) -> bool:
    """Whether a result has enough that is new to hold a repeated run. It spares the search for most small edits."""
    return len(result) > len(region.base) + 2 * _SAME_TEXT or len(set(result.split()) - set(region.base.split())) > 5


def _doubled(merge: UncheckedMerge, among: list[int], length: int) -> set[Run]:
    """Runs of words that the result repeats more often than either side does."""
    result = Counter(_runs("\n".join([merge.results[n] for n in among]), length))
    doubled = {run for run, count in result.items() if count > 1 and _is_telling(run)}
    if not doubled:
        return doubled
    ours, theirs = (
        Counter(
            filter(doubled.__contains__, _runs("\n".join([side_of(merge.regions[n], side) for n in among]), length))
        )
        for side in SIDES
    )
    return {run for run in doubled if result[run] > max(ours[run], theirs[run])}


def _is_telling(run: Run) -> bool:
    """Whether a run has enough long words that its repeat is no chance. "of the" and "| + | + |" have not."""
    return 2 * sum(len(word) > 3 or not word.isascii() for word in run) > min(len(run), 6)


def _words(text: str) -> list[str]:
    return text.split() if text.isascii() or not _HAS_UNSPACED.search(text) else _WORD.findall(text)


def _runs(text: str, length: int) -> Iterator[Run]:
    words = _words(text)
    return zip(*[words[n:] for n in range(length)], strict=False) if len(words) >= length else iter(())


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
    if not any(_moves_a_heading(merge, side) for side in SIDES):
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


def _moves_a_heading(merge: UncheckedMerge, side: Side) -> bool:
    edits = [
        [set(_HEADING.findall(text)) for text in (r.base, side_of(r, side))] for r in merge.changed_by[side].values()
    ]
    return bool({line for was, now in edits for line in was - now} & {line for was, now in edits for line in now - was})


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
