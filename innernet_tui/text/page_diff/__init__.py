"""What a change did to some pages, as a person would tell it. The screen, the commands and MCP all show this.

| module | job |
|---|---|
| `units` | Cuts the changed parts of a page into sentences, rows and lines of code, and leaves their form out. |
| `matching` | Says which old units became which new ones, and so what moved. |
| `differences` | Gathers those into the differences of each page. |
| `repeats` | Finds the edits that are made again and again. |
| `outline` | Decides what is shown, and what is collapsed. |
| `rows` | Words it, and `printing` lays that out as plain lines. |
| `dropping` | Takes differences out again. |

Whatever is collapsed is the same as before, but for its form, its place, or an edit that is shown. Those are said.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Ref
from innernet_tui.text.diff import Hunk
from innernet_tui.text.labels import page_label
from innernet_tui.text.page_diff.differences import Difference, differences
from innernet_tui.text.page_diff.matching import Matching
from innernet_tui.text.page_diff.repeats import Repeats
from innernet_tui.text.page_diff.units import Side, changed_stretches

FIRST_LOOK = 300  # changed lines; comparing so many does not hold up a key
MOST_PAGES_TOGETHER = 1000  # of a review, in which moves and repeats are looked for
LONGEST_TOGETHER = 200_000  # characters; a longer page is compared by itself


class PageDiff(NamedTuple):
    """One page's part of the diff of all the pages that it is `among`.

    It covers the new lines `compared`. Those are all of them, unless some changed stretches are `left`.
    """

    patch: Patch
    old: Side
    new: Side
    differences: list[Difference]
    among: "PagesDiff"
    compared: range
    left: Sequence[Hunk]

    @property
    def ref(self) -> Ref:
        return Ref(self.patch.change.name, self.patch.change.kind)


class PagesDiff:
    """Text may move, and an edit repeat, from any of these pages to any other. `pages` are in the patches' order.

    Only about `most_lines` of each are compared. `stretches` go on from there, for one page.
    """

    def __init__(
        self, patches: Sequence[Patch], *, most_lines: int | None = None, stretches: Sequence[Hunk] = ()
    ) -> None:
        sides = [_sides(patch) for patch in patches]
        left = [_read(old, new, stretches or changed_stretches(old, new, most_lines), most_lines) for old, new in sides]
        matching = Matching(sides)
        self.pages: list[PageDiff] = []
        for patch, (old, new), rest in zip(patches, sides, left, strict=True):
            compared = range(stretches[0].b_start if stretches else 0, rest[0].b_start if rest else len(new.lines))
            self.pages.append(PageDiff(patch, old, new, differences(old, new, matching), self, compared, rest))

    @cached_property
    def repeats(self) -> Repeats:
        found = [difference for page in self.pages for difference in page.differences]
        return Repeats(found, [page.new.name for page in self.pages])


def diff_of_page(patch: Patch, *, most_lines: int | None = None) -> PageDiff:
    """One page, by itself."""
    return PagesDiff([patch], most_lines=most_lines).pages[0]


def rest_of(page: PageDiff) -> PageDiff:
    """What a diff of only the page's start has left."""
    a, _, b, _ = page.left[0]
    stretches = [
        Hunk(max(one.a_start, a), max(one.a_end, a), max(one.b_start, b), max(one.b_end, b))
        for one in changed_stretches(page.old, page.new)
        if one.a_end > a or one.b_end > b
    ]
    return PagesDiff([page.patch], stretches=stretches or page.left).pages[0]


def _sides(patch: Patch) -> tuple[Side, Side]:
    name, is_markdown = page_label(patch.change.name, patch.change.kind), patch.change.kind == "dimension"
    old, new = (page.content if page else "" for page in (patch.before, patch.after))
    return Side(name, old, is_markdown=is_markdown), Side(name, new, is_markdown=is_markdown)


def _read(old: Side, new: Side, stretches: Sequence[Hunk], most_lines: int | None) -> Sequence[Hunk]:
    """Gives the stretches that are left."""
    lines = 0
    for index, (a_start, a_end, b_start, b_end) in enumerate(stretches):
        if most_lines is not None and lines >= most_lines:
            return stretches[index:]
        a_cut, b_cut = a_end, b_end
        if most_lines is not None:
            a_cut, b_cut = min(a_end, a_start + most_lines), min(b_end, b_start + most_lines)
        old.read(a_start, a_cut)
        new.read(b_start, b_cut)
        if (a_cut, b_cut) != (a_end, b_end):
            return [Hunk(a_cut, a_end, b_cut, b_end), *stretches[index + 1 :]]
        lines += stretches[index].size
    return ()
