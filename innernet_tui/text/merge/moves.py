"""One side moved text that the other edited: the edit follows the text to its new place."""

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.diff import hunks, split_lines, split_words
from innernet_tui.text.merge import syntax
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, group_regions, side_of, spans

# Moved text is recognised by at least this many characters, which must occur once on the page.
_SHORTEST_MOVE = 12
_MOST_SEARCHES = 500
_LONGEST = 400_000


def follow_moves(regions: list[Region], base: str, pages: dict[Side, str]) -> None:
    """Settle, in place, each region from which one side moved text that the other edited.

    Trunk moves the Trial section to the end, and the branch changes "fourteen" to "thirty" in it. That looks like a
    removal against an edit. If the old text stood once in the base and stands once in trunk, it was moved, and the edit
    is made there. The old place and the new take a side together.
    """
    searches = _MOST_SEARCHES
    groups: list[list[int]] = []
    for source, region in enumerate(regions):
        for mover in SIDES if region.trunk != region.base != region.branch else ():
            moved, edited = side_of(region, mover), side_of(region, OTHER[mover])
            if len(region.base) - len(moved) < _SHORTEST_MOVE or len(region.base) > _LONGEST or edited in ("", moved):
                continue
            changes = _changes(region.base, edited)
            searches -= len(changes)
            if searches < 0:
                break
            if all(
                len(old) >= _SHORTEST_MOVE
                and old not in moved
                and _is_small_edit(old, new)
                and base.count(old) == 1 == pages[mover].count(old)
                for old, new in changes
            ) and (targets := _apply_at_destination(regions, changes, mover)):
                why = "one side moved this, and the other's edit follows it"
                left = spans([Span(moved, mover)])
                for n, result in {**targets, source: left}.items():
                    regions[n] = regions[n]._replace(state="proposed", result=result, why=why)
                groups.append([source, *targets])
                break
    if groups:
        group_regions(regions, groups)


def _is_small_edit(old: str, new: str) -> bool:
    """Whether an edit keeps at least half of the words, and the bullet or number.

    Text that was replaced outright, renumbered or given another form may not belong where the old text went.
    """
    words = set(syntax.WORD.findall(old))
    alike = 2 * len(words.intersection(syntax.WORD.findall(new))) >= len(words)
    return not new.strip() or (alike and syntax.marker(old).strip() == syntax.marker(new).strip())


def _changes(old: str, new: str) -> list[tuple[str, str]]:
    """Each edit as the lines it replaces and their replacement, with as many lines around as make it recognisable."""
    a, b = split_lines(old), split_lines(new)
    found: list[list[int]] = []
    for i, i_end, j, j_end in hunks(a, b):
        floor = max(found[-1][1] if found else 0, i - _SHORTEST_MOVE)
        while i > floor and len("".join(a[i:i_end]).strip()) < _SHORTEST_MOVE:
            i, j = i - 1, j - 1
        found.append([i, i_end, j, j_end])
    if any(len("".join(a[i:i_end]).strip()) < _SHORTEST_MOVE for i, i_end, _, _ in found):
        found = [[0, len(a), 0, len(b)]]
    return [_without_shared_margins("".join(a[i:i_end]), "".join(b[j:j_end])) for i, i_end, j, j_end in found]


def _without_shared_margins(old: str, new: str) -> tuple[str, str]:
    """The blank lines around a block often stay behind when it moves."""
    head = min(len(text) - len(text.lstrip("\n")) for text in (old, new))
    old, new = old[head:], new[head:]
    tail = max(min(len(text) - len(text.rstrip("\n")) for text in (old, new)) - 1, 0)
    return old[: len(old) - tail], new[: len(new) - tail]


def _apply_at_destination(
    regions: list[Region], changes: list[tuple[str, str]], mover: Side
) -> dict[int, tuple[Span, ...]]:
    """New results for the regions where the text arrived, or none unless every change finds its place."""
    results: dict[int, tuple[Span, ...]] = {}
    for old, new in changes:
        places = (
            (n, k)
            for n, region in enumerate(regions)
            for k, span in enumerate(results.get(n, region.result))
            if span.origin == mover and old in span.text
        )
        if not (place := next(places, None)):
            return {}
        n, k = place
        result = results.get(n, regions[n].result)
        before, _, after = result[k].text.partition(old)
        edited = [Span(before, mover), *_spans_by_author(old, new, mover), Span(after, mover)]
        results[n] = spans([*result[:k], *edited, *result[k + 1 :]])
    return results


def _spans_by_author(old: str, new: str, mover: Side) -> list[Span]:
    words = split_words(new)
    origins = [mover] * len(words)
    for hunk in hunks(split_words(old), words):
        origins[hunk.b_start : hunk.b_end] = [OTHER[mover]] * (hunk.b_end - hunk.b_start)
    return list(map(Span, words, origins))
