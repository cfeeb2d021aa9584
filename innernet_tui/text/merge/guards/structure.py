"""Guards for new text that no longer fits the lines beside it, and for fences."""

import re
from collections import Counter
from collections.abc import Iterator

from innernet_tui.text.diff import split_lines
from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.markdown.line_shapes import BULLET, FENCE_MARK, is_blank
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import SIDES, side_of

_BULLET = re.compile(rf"[ \t]*{BULLET} ")
_MOST_NEIGHBOURS = 30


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


def blank_line_filled(merge: UncheckedMerge) -> Iterator[Finding]:
    """A new block that its writer set off with a blank line, which the other side filled.

    The branch adds the rule "---" below a blank line, and trunk types on that line. The rule would underline trunk's
    text and make it a heading.
    """
    for n, side, first_line in merge.additions:
        if n - 1 in merge.settled and not _is_listed(first_line) and merge.results[n].startswith(first_line):
            near = [m for m in (n - 2, n - 1) if m in merge.settled]
            above = "".join(split_lines("".join(merge.results[m] for m in near))[-1:])
            filled = side_of(merge.regions[n - 1], side) in ("\n", "\r\n") and not is_blank(above)
            # Lines that open alike, such as link references, make a list.
            if filled and above[:1] != first_line[:1]:
                yield [*near, n], "together the edits would join two paragraphs"


def fence_left_open(merge: UncheckedMerge) -> Iterator[Finding]:
    """Each side closed one fence at a different place, so the second closing line opens another."""
    fenced = [n for n, text in merge.results.items() if may_have_fence(text) or may_have_fence(merge.regions[n].base)]
    if not all(any(_has_one_end(side_of(merge.regions[n], side), merge.results[n]) for n in fenced) for side in SIDES):
        return
    for side in SIDES:
        merged = "".join(merge.results.get(n, side_of(region, side)) for n, region in enumerate(merge.regions))
        if _unclosed(merged) <= max(map(_unclosed, merge.pages.values())):
            return
    yield fenced, "together the edits would leave a code block open"


def _has_one_end(*texts: str) -> bool:
    return any(count % 2 for count in Counter(re.findall(FENCE_MARK, "\n".join(texts))).values())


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
