"""Guards for new text that relies on something the other side changed, and for markup that must pair up."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain

from innernet_tui.text.diff import split_lines
from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.markdown.line_shapes import BULLET, FENCE_MARK, PARAGRAPH, is_blank, rank
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, LineState, after_lines
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of
from innernet_tui.text.merge.tokens import MARKUP, words_in

_BULLET = re.compile(rf"[ \t]*{BULLET} ")
TABLE_HEAD = re.compile(r"^(\|.*)\n[|: ]*+-[-|: \r]*+$", re.MULTILINE)
_FENCE_MARK = re.compile(FENCE_MARK)
_MOST_NEIGHBOURS = 30


def parent_removed(merge: UncheckedMerge) -> Iterator[Finding]:
    """Text added under a heading or item that the other side removed.

    Trunk removes "- b" and the branch adds " - b1" under it, which would become a child of "- a".
    """
    for n, side, first_line in merge.additions:
        depth, above = rank(first_line), _neighbours(merge, n, -1)
        for count, m in enumerate(above, 1):
            versions = side_of(merge.regions[m], side), merge.results[m]
            had, has = (min(map(rank, _lines(text)), default=depth) for text in versions)
            if PARAGRAPH != had < min(depth, has) and has >= min(depth, PARAGRAPH):
                yield [n, *above[:count]], "one side added under what the other removed"
            if PARAGRAPH != min(had, has) < depth:
                break


def list_form_changed(merge: UncheckedMerge) -> Iterator[Finding]:
    """A line added to a table, list or block of code that the other side gave another form.

    Trunk adds a third column to every row, and the branch adds a row of two.
    """
    for n, side, first_line in merge.additions:
        near = [m for step in (-1, 1) for m in _neighbours(merge, n, step)[:1]]
        if not _is_listed(first_line):  # then the lines that touch it count, if they still have their words
            near = [
                m for m in near if abs(m - n) == 1 and _reindents(side_of(merge.regions[m], side), merge.results[m])
            ]
        form = _form(first_line)
        before = {_form(line) for m in near for line in _lines(side_of(merge.regions[m], side))}
        after = {_form(line) for m in near for line in _lines(merge.results[m])}
        if form in before and after and form not in after:
            yield [n], "the other side changed the form of the lines around this"


def columns_changed(merge: UncheckedMerge) -> Iterator[Finding]:
    """A row added to a table whose columns the other side renamed or reordered."""
    rows = [(n, side) for n, side, first_line in merge.additions if first_line.startswith("|")]
    for side in {side for _, side in rows}:
        written = [side_of(region, side) for region in merge.regions]
        merged = [merge.results.get(n, text) for n, text in enumerate(written)]
        added = [n for n, by in rows if by == side]
        for n, was, now in zip(added, _headers(written, added), _headers(merged, added), strict=True):
            if was != now:
                yield [n], "the other side changed this table's columns"


def _headers(texts: list[str], wanted: list[int]) -> Iterator[list[str]]:
    """The words of the last table header above each of the `wanted` texts."""
    starts, found = [0, *accumulate(map(len, texts))], list(TABLE_HEAD.finditer("".join(texts)))
    for n in wanted:
        above = bisect_left(found, starts[n], key=re.Match.start)
        yield words_in(MARKUP.sub("", found[above - 1][1]).casefold()) if above else []


def blank_line_filled(merge: UncheckedMerge) -> Iterator[Finding]:
    """A new block that its writer set off with a blank line, which the other side filled.

    The branch adds the rule "---" below a blank line, and trunk types on that line. The rule would underline trunk's
    text and make it a heading.
    """
    for n, side, first_line in merge.additions:
        if n - 1 in merge.settled and not _is_listed(first_line) and merge.results[n].startswith(first_line):
            above = "".join(split_lines(merge.results[n - 1])[-1:])
            filled = side_of(merge.regions[n - 1], side) in ("\n", "\r\n") and not is_blank(above)
            # Lines that open alike, such as link references, make a list.
            if filled and above[:1] != first_line[:1]:
                yield [n - 1, n], "together the edits would join two paragraphs"


def prose_in_new_fence(merge: UncheckedMerge) -> Iterator[Finding]:
    """Prose that one side wrote where the other has put a fence around the text."""
    for side in SIDES:
        if not any(_moves_a_fence(merge, n, side) for n in merge.changed_by[OTHER[side]]):
            continue
        written = merged = NOTHING_OPEN
        for n, region in enumerate(merge.regions[: max(merge.changed_by[side], default=0) + 1]):
            text = side_of(region, side)
            # An edit of indented code that was woven into the fenced line has only followed that line.
            is_own = n in merge.changed_by[side] and not (n in merge.woven and text.startswith(("    ", "\t")))
            if not written.fence and merged.fence and is_own and _is_prose(text):
                yield [n], "the other side made this a code block"
            result = merge.results.get(n, text)
            written, merged = _after(written, text), _after(merged, result)


def _moves_a_fence(merge: UncheckedMerge, n: int, side: Side) -> bool:
    """Whether a region's result may leave a fence open or shut where the side's own text does not."""
    marks = map(_FENCE_MARK.findall, filter(may_have_fence, (side_of(merge.regions[n], side), merge.results[n])))
    return any(count % 2 for count in Counter(chain(*marks)).values())


def _is_prose(text: str) -> bool:
    return bool(text.strip()) and not may_have_fence(text)


def _after(state: LineState, text: str) -> LineState:
    return after_lines(state, split_lines(text)) if may_have_fence(text) else state


def fence_left_open(merge: UncheckedMerge) -> Iterator[Finding]:
    """Each side closed one fence at a different place, so the second closing line opens another."""
    fenced = [n for n, text in merge.results.items() if may_have_fence(text) or may_have_fence(merge.regions[n].base)]
    if not all(any(_moves_a_fence(merge, n, side) for n in fenced) for side in SIDES):
        return
    for side in SIDES:
        merged = "".join(merge.results.get(n, side_of(region, side)) for n, region in enumerate(merge.regions))
        if _unclosed(merged) <= max(map(_unclosed, merge.pages.values())):
            return
    yield fenced, "together the edits would leave a code block open"


def _unclosed(page: str) -> int:
    return sum(block.is_unclosed for block in fences(page))


def _neighbours(merge: UncheckedMerge, n: int, step: int) -> list[int]:
    """The changed regions next to region `n`, upward or downward, as far as the first unchanged text."""
    found: list[int] = []
    while 0 <= (n := n + step) < len(merge.regions) and len(found) < _MOST_NEIGHBOURS:
        if n in merge.settled:
            found.append(n)
        elif merge.regions[n].base.strip():
            break
    return found


def _lines(text: str) -> list[str]:
    return [line for line in split_lines(text) if not is_blank(line)]


def _is_listed(line: str) -> bool:
    return line.startswith("|") or bool(_BULLET.match(line))


def _reindents(was: str, now: str) -> bool:
    return [line.lstrip("> \t") for line in split_lines(was)] == [line.lstrip("> \t") for line in split_lines(now)]


def _form(line: str) -> str:
    """A row's columns, an item's indent and bullet, or else the line's indent and quote marks."""
    if line.startswith("|"):
        return "|" * (line.count("|") - line.count("\\|"))
    return bullet[0] if (bullet := _BULLET.match(line)) else line[: len(line) - len(line.lstrip("> \t"))]
