"""Items that both sides added at one place in a sorted list or table are put in order."""

import re
from itertools import pairwise

from innernet_tui.model.regions import Origin, Region, Span
from innernet_tui.text.diff import split_lines
from innernet_tui.text.markdown.line_shapes import BULLET, DEFINITION, is_blank, marker
from innernet_tui.text.merge.additions import SIDE_BY_SIDE
from innernet_tui.text.merge.regions import spans
from innernet_tui.text.merge.tokens import MARKUP

_Key = list[tuple[int, str]]

_OPENING = re.compile(rf"[ >]*(?:{BULLET} |\||(?={DEFINITION}))")
# The list's order is judged by this many lines on each side of the addition.
_MOST_NEIGHBOURS = 12


def keep_sorted(regions: list[Region]) -> None:
    """Reorder such additions in place.

    The list has "apple" and "pear". Trunk adds "mango" between them and the branch adds "kiwi". Each side's list is
    sorted, so the result is too, though trunk's item would otherwise come first.
    """
    for n, region in enumerate(regions):
        opening = _OPENING.match(region.trunk.lstrip("\n")) if region.why == SIDE_BY_SIDE else None
        if not opening:
            continue
        is_loose = "\n\n" in f"\n{region.trunk}"
        ours, theirs = _items(region.trunk, opening[0]), _items(region.branch, opening[0])
        edges = {
            (item[0] == "\n", item.endswith("\n\n"), _opens(item.lstrip("\n"), opening[0])) for item in ours + theirs
        }
        if "".join(ours + theirs) != region.trunk + region.branch or len(edges) > 1:
            continue  # more than items was added, or they are spaced unevenly
        above, below = (_neighbours(regions, n, step, opening[0], is_loose) for step in (-1, 1))
        if len(above) + len(below) < 2:
            continue
        # Only dates and versions are kept newest first. Words in falling order are so by chance.
        for falling in (False, True) if re.search(r"\d", ours[0][:12]) else (False,):
            if all(_is_sorted(above, added, below, falling) for added in (ours, theirs)):
                items = [Span(item, _origin(item, ours, theirs)) for item in _items(region.text, opening[0])]
                if sum(len(item.text) for item in items) != len(region.text):
                    break
                items.sort(key=lambda item: _key(item.text), reverse=falling)
                regions[n] = region._replace(result=spans(items), why="each side added to a sorted list")
                break


def _origin(item: str, ours: list[str], theirs: list[str]) -> Origin:
    return "branch" if item not in ours else "both" if item in theirs else "trunk"


def _items(text: str, opening: str) -> list[str]:
    """The items that the text starts with, each with the indented lines below it.

    In a list with blank lines, each item has the one above it if the text starts with one, and else the one below.
    """
    items: list[str] = []
    for line in split_lines(text):
        if (line == "\n" and text[0] == "\n") or (_opens(line, opening) and items[-1:] != ["\n"]):
            items.append(line)
        elif items and (line == "\n" or _opens(line, opening) or _continues(line, opening)):
            items[-1] += line
        else:
            break
    return items


def _opens(line: str, opening: str) -> bool:
    found = _OPENING.match(line)
    return bool(found and found[0] == opening)


def _continues(line: str, opening: str) -> bool:
    return not is_blank(line) and _indent(line) > _indent(opening)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" >\t"))


def _neighbours(regions: list[Region], n: int, step: int, opening: str, is_loose: bool) -> list[str]:
    """The first lines of the list's items above or below region `n`, from the top down. A table's head is no item."""
    near = regions[max(n - _MOST_NEIGHBOURS, 0) : n] if step < 0 else regions[n + 1 : n + 1 + _MOST_NEIGHBOURS]
    found: list[str] = []
    for line in split_lines("".join(region.base for region in near))[::step]:
        if is_loose and line == "\n":
            continue
        if len(found) == _MOST_NEIGHBOURS or not line.strip("|:- \r\n"):
            break
        if _opens(line, opening):
            found.append(line)
        elif not _continues(line, opening):
            break
    return found[::step]


def _is_sorted(above: list[str], added: list[str], below: list[str], falling: bool) -> bool:
    """The new items must be in their place. Elsewhere a long list may have one slip in five."""

    def slips(items: list[str]) -> int:
        return sum(a < b if falling else a > b for a, b in pairwise(map(_key, items)))

    whole = above + added + below
    return not slips(above[-1:] + added + below[:1]) and 5 * slips(whole) < len(whole) - 1


def _key(item: str) -> _Key:
    """Without markup and case, and with numbers by their value, so that "v9" comes before "v10"."""
    text = MARKUP.sub("", item.lstrip("\n").removeprefix(marker(item.lstrip("\n")))).casefold()
    return [(len(run) if run.isdigit() else 10**6, run) for run in re.findall(r"\d+|[^\W\d_]+", text[:200])]
