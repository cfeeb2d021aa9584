"""Guards against saying a thing twice, or saying again what one side took back."""

import re
from collections import Counter
from collections.abc import Iterator

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import UNSPACED
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, side_of

Run = tuple[str, ...]

# This many words in a row are the same text, not the same turn of phrase.
_SAME_TEXT = 10
_WORD = re.compile(rf"[^\s{UNSPACED}]+|\S")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")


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
