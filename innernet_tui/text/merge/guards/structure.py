"""Guards for new text that relies on something the other side changed, and for markup that must pair up."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from innernet_tui.text.diff import split_lines
from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.merge import syntax
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of

_NAME = re.compile(r"`[^`\n]{1,200}`|\[(?![xX]\])\^?[\w-]{1,99}\](?!\()|[$€£¥#]?\w+(?:[-./]\w+)*%?")
_SURELY_A_NAME = re.compile(r"[`\[$€£¥#]|.*[\d_]|.+[A-Z]")
_BULLET = re.compile(r"[ \t]*[-*+] ")
_HEADER = re.compile(r"^(\|.*)\n[|: ]*+-[-|: \r]*+$", re.MULTILINE)
_MOST_NEIGHBOURS = 30
_MOST_SEARCHES = 500


def removed_name_used(merge: UncheckedMerge) -> Iterator[Finding]:
    """A name or number that one side took off the page altogether, and that the other side's new text uses."""
    for remover in SIDES:
        names, searches = _names_removed(merge, remover), _MOST_SEARCHES
        for n, region in merge.changed_by[OTHER[remover]].items() if names else ():
            for name in sorted(names.intersection(_NAME.findall(merge.results[n]))):
                if searches and merge.results[n].count(name) > region.base.count(name):
                    searches -= 1
                    if not re.search(rf"{re.escape(name)}(?!\w|[-./]\d)", merge.pages[remover]):
                        yield [n], f"uses {name[:40]}, which the other side removed or renamed"


def _names_removed(merge: UncheckedMerge, side: Side) -> set[str]:
    """Code, link references, numbers, words with inner capitals, and words whose case changed more than once."""
    regions = merge.changed_by[side].values()
    before = Counter("\n".join([region.base for region in regions]).split())
    after = "\n".join([side_of(region, side) for region in regions]).split()
    # A line each, or the back ticks of words that happen to follow one another would pair up.
    gone = Counter(_NAME.findall("".join(f"{word}\n" * min(before[word], 2) for word in before.keys() - after)))
    come = set(_NAME.findall("\n".join(set(after) - before.keys())))
    recased = set(map(str.casefold, come.difference(gone)))
    return {
        name
        for name in gone.keys() - come
        if len(name) > 2 and (_SURELY_A_NAME.match(name) or (gone[name] > 1 and name.casefold() in recased))
    }


def parent_removed(merge: UncheckedMerge) -> Iterator[Finding]:
    """Text added under a heading or item that the other side removed.

    Trunk removes "- b" and the branch adds " - b1" under it, which would become a child of "- a".
    """
    for n, side, first_line in merge.additions:
        rank, above = syntax.rank(first_line), _neighbours(merge, n, -1)
        for count, m in enumerate(above, 1):
            versions = side_of(merge.regions[m], side), merge.results[m]
            had, has = (min(map(syntax.rank, _lines(text)), default=rank) for text in versions)
            if syntax.PARAGRAPH != had < min(rank, has) and has >= min(rank, syntax.PARAGRAPH):
                yield [n, *above[:count]], "one side added under what the other removed"
            if syntax.PARAGRAPH != min(had, has) < rank:
                break


def list_form_changed(merge: UncheckedMerge) -> Iterator[Finding]:
    """A row or item added to a table or list that the other side gave another form.

    Trunk adds a third column to every row, and the branch adds a row of two.
    """
    for n, side, first_line in merge.additions:
        if form := _form(first_line):
            near = [m for step in (-1, 1) for m in _neighbours(merge, n, step)[:1]]
            before = {_form(line) for m in near for line in _lines(side_of(merge.regions[m], side))}
            after = {_form(line) for m in near for line in _lines(merge.results[m])}
            if form in before and after and form not in after:
                yield [n], "the other side changed the form of this list or table"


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
    starts, found = [0, *accumulate(map(len, texts))], list(_HEADER.finditer("".join(texts)))
    for n in wanted:
        above = bisect_left(found, starts[n], key=re.Match.start)
        yield syntax.WORD.findall(syntax.MARKUP.sub("", found[above - 1][1]).casefold()) if above else []


def blank_line_filled(merge: UncheckedMerge) -> Iterator[Finding]:
    """A new block that its writer set off with a blank line, which the other side filled.

    The branch adds the rule "---" below a blank line, and trunk types on that line. The rule would underline trunk's
    text and make it a heading.
    """
    for n, side, first_line in merge.additions:
        if n - 1 in merge.settled and not _form(first_line) and merge.results[n].startswith(first_line):
            above = "".join(split_lines(merge.results[n - 1])[-1:])
            filled = side_of(merge.regions[n - 1], side) in ("\n", "\r\n") and not syntax.is_blank(above)
            # Lines that open alike, such as link references, make a list.
            if filled and above[:1] != first_line[:1]:
                yield [n - 1, n], "together the edits would join two paragraphs"


def prose_in_new_fence(merge: UncheckedMerge) -> Iterator[Finding]:
    """Prose that one side wrote where the other has put a fence around the text."""
    if not any(map(may_have_fence, merge.results.values())):
        return
    for side in SIDES:
        written = merged = syntax.TOP
        for n, region in enumerate(merge.regions):
            text = side_of(region, side)
            if (
                written in syntax.NOT_CODE
                and merged not in syntax.NOT_CODE
                and n in merge.changed_by[side]
                and _is_prose(text)
            ):
                yield [n], "the other side made this a code block"
            result = merge.results.get(n, text)
            written, merged = _after(written, text), _after(merged, result)


def _is_prose(text: str) -> bool:
    return bool(text.strip()) and not may_have_fence(text)


def _after(inside: str, text: str) -> str:
    return syntax.after_all(inside, split_lines(text)) if may_have_fence(text) else inside


def broken_markup(merge: UncheckedMerge) -> Iterator[Finding]:
    """Brackets, emphasis or fences that pair up on each side but not in the result."""
    why = "together the edits would break the markup"
    for n, region in merge.woven.items():
        if syntax.marks(merge.results[n]) not in (syntax.marks(region.trunk), syntax.marks(region.branch)):
            yield [n], why
    ours, theirs = (_fences("\n".join([side_of(region, side) for region in merge.settled.values()])) for side in SIDES)
    if ours == theirs != _fences("\n".join(merge.results.values())):
        yield [n for n, text in merge.results.items() if _fences(text) != _fences(merge.regions[n].base)], why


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
    return [line for line in split_lines(text) if not syntax.is_blank(line)]


def _form(line: str) -> str:
    """A row's columns, or an item's indent and bullet."""
    if line.startswith("|"):
        return "|" * (line.count("|") - line.count("\\|"))
    return bullet[0] if (bullet := _BULLET.match(line)) else ""


def _fences(text: str) -> int:
    return (text.count("```") + text.count("~~~")) % 2
