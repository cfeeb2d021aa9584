"""Guards against saying a thing twice, or saying again what one side took back."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from innernet_tui.model.regions import Region
from innernet_tui.text.diff import UNSPACED
from innernet_tui.text.merge.build import OTHER, SIDES, side_of
from innernet_tui.text.merge.claims import OPEN, sentences
from innernet_tui.text.merge.draft import Draft, Finding
from innernet_tui.text.merge.labels import Label, labels, names_of

Run = tuple[str, ...]

# This many words in a row are the same text, not the same turn of phrase.
_SAME_TEXT = 10
_WORD = re.compile(rf"[^\s{UNSPACED}]+|\S")
_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")


def same_label(draft: Draft) -> Iterator[Finding]:
    """A key, heading, link reference, step number or statement that each side has once and the result twice."""
    if not (names := _added_by_both(draft)):
        return
    texts = [draft.results.get(n, region.base) for n, region in enumerate(draft.regions)]
    places: dict[Label, list[int]] = {}
    for label, offset in labels("".join(texts), names):
        places.setdefault(label, []).append(offset)
    if twice := {label: offsets for label, offsets in places.items() if len(offsets) > 1}:
        ends = list(accumulate(map(len, texts)))
        ours, theirs = (Counter(label for label, _ in labels(draft.pages[side], names)) for side in SIDES)
        for label, offsets in twice.items():
            # A key that one side repeats by itself, such as "note:", is a category and not a fact.
            if max(ours[label], theirs[label]) < 2:
                found = {bisect_right(ends, offset) for offset in offsets} & draft.settled.keys()
                what = "their own version of this" if label.name.startswith(OPEN) else repr(label.name[:40])
                yield sorted(found), f"both added {what}"


def _added_by_both(draft: Draft) -> set[str]:
    """Names that both sides' new sentences have. One that shares a name with a sentence it replaces is not new."""
    added: list[list[tuple[set[str], str, str]]] = []
    for side in sorted(SIDES, key=lambda side: len(draft.changed_by[side])):
        found = []
        for region in draft.changed_by[side].values():
            text, other = side_of(region, side), side_of(region, OTHER[side])
            if text != other:
                new = set(sentences(text)).difference(*map(sentences, {region.base, other}))
                found += [(names, region.base, text) for names in map(names_of, new) if names]
        if not found:
            return set()
        added.append(found)
    shared = set.intersection(*({name for names, _, _ in found for name in names} for found in added))
    if not shared:
        return shared
    replaced = cache(_names_replaced)
    for found in added:
        new_names = (
            names for names, *texts in found if not shared.isdisjoint(names) and names.isdisjoint(replaced(*texts))
        )
        shared &= set().union(*new_names)
    return shared


def _names_replaced(base: str, text: str) -> set[str]:
    return {name for sentence in set(sentences(base)).difference(sentences(text)) for name in names_of(sentence)}


def repeated(draft: Draft) -> Iterator[Finding]:
    """One addition that each side put in a different place."""
    why = "together the edits would say this twice"
    differing = {n: draft.results[n] for n, region in draft.settled.items() if region.trunk != region.branch}
    added = {word for n, text in differing.items() if _adds_text(draft.regions[n], text) for word in _words(text)}
    alike = [n for n, text in differing.items() if added and 2 * len(added.intersection(_words(text))) > _SAME_TEXT]
    if doubled := _doubled(draft, alike, _SAME_TEXT):
        yield [n for n in alike if not doubled.isdisjoint(_runs(draft.results[n], _SAME_TEXT))], why
    yield from (([n], why) for n in draft.woven if _doubled(draft, [n], 2))


def revived(draft: Draft) -> Iterator[Finding]:
    """Text that both sides took from its place: one to remove or reword it, the other to move it."""
    shrunk = {
        n: region
        for n in draft.changed_by["trunk"].keys() & draft.changed_by["branch"].keys()
        if len(draft.results[n]) < len((region := draft.regions[n]).base) and not region.link
    }
    for mover in SIDES if shrunk else ():
        arrived = {
            run: n
            for n, region in draft.changed_by[mover].items()
            if side_of(region, OTHER[mover]) == region.base and _adds_text(region, draft.results[n])
            for run in set(_runs(draft.results[n], _SAME_TEXT)).difference(_runs(region.base, _SAME_TEXT))
        }
        for n, region in sorted(shrunk.items()) if arrived else ():
            if moved := arrived.keys() & _runs(region.base, _SAME_TEXT):
                moved.difference_update(_runs(region.trunk, _SAME_TEXT), _runs(region.branch, _SAME_TEXT))
                if moved:
                    yield sorted({n, *(arrived[run] for run in moved)}), "one side removed text that the other moved"


def _adds_text(region: Region, result: str) -> bool:
    return len(result) > len(region.base) + 2 * _SAME_TEXT or len(set(result.split()) - set(region.base.split())) > 5


def _doubled(draft: Draft, among: list[int], length: int) -> set[Run]:
    """Runs of words that the result repeats more often than either side does."""
    result = Counter(_runs("\n".join([draft.results[n] for n in among]), length))
    doubled = {run for run, count in result.items() if count > 1 and _is_telling(run)}
    if not doubled:
        return doubled
    ours, theirs = (
        Counter(
            filter(doubled.__contains__, _runs("\n".join([side_of(draft.regions[n], side) for n in among]), length))
        )
        for side in SIDES
    )
    return {run for run in doubled if result[run] > max(ours[run], theirs[run])}


def _is_telling(run: Run) -> bool:
    """Not a row of table cells, nor a pair like "of the"."""
    return 2 * sum(len(word) > 3 or not word.isascii() for word in run) > min(len(run), 6)


def _words(text: str) -> list[str]:
    return text.split() if text.isascii() or not _HAS_UNSPACED.search(text) else _WORD.findall(text)


def _runs(text: str, length: int) -> Iterator[Run]:
    words = _words(text)
    return zip(*[words[n:] for n in range(length)], strict=False) if len(words) >= length else iter(())
