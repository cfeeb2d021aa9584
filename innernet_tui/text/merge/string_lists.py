"""Lists that are sets of short strings, such as tags."""

from innernet_tui.text.diff import hunks
from innernet_tui.text.merge.subjects import subjects


def merge_strings(was: list[str], a: list[str], b: list[str]) -> list[str] | None:
    """Both sides' additions and removals. None if two additions are rivals, or if a side repeats or reorders items."""
    before, here, there = set(was), set(a), set(b)
    if (len(before), len(here), len(there)) != (len(was), len(a), len(b)):
        return None
    # An item that both sides took out may have been reworded, by one of them or by each in its own way.
    if before - here - there and here - before != there - before:
        return None
    if _subjects(here - there - before) & _subjects(there - here - before):
        return None
    for side, has in ((a, here), (b, there)):
        if [item for item in side if item in before] != [item for item in was if item in has]:
            return None
    added: dict[int, list[str]] = {}
    for side in (a, b):
        for hunk in hunks(was, side):
            added.setdefault(hunk.a_end, []).extend(side[hunk.b_start : hunk.b_end])
    merged = [item for n in range(len(was) + 1) for item in (*added.get(n, ()), *was[n : n + 1])]
    return [item for item in dict.fromkeys(merged) if item not in before or (item in here and item in there)]


def _subjects(items: set[str]) -> set[str]:
    return {name for item in items for name in subjects(item, item=True)}
