"""A page's headings, and the sections that they start."""

from typing import NamedTuple

from innernet_tui.text.markdown.blocks import heading_blocks


class Heading(NamedTuple):
    """`start` and `end` are offsets in the page; `end` is past the line end. `line` counts from 0."""

    level: int
    title: str
    line: int
    start: int
    end: int


class Section(NamedTuple):
    """A heading and its text up to the next heading of any level. `path` has the titles from the top down."""

    path: tuple[str, ...]
    line: int
    start: int
    end: int


def headings(text: str, *, nested: bool = False) -> list[Heading]:
    """Headings with hashes or an underline. Those inside a quote or a list item count only with `nested`."""
    found = []
    for block in heading_blocks(text):
        if nested or not block.is_nested:
            title = block.opening.lstrip("#")
            level = len(block.opening) - len(title)
            found.append(Heading(level, _without_closing_hashes(title).strip(), block.line, block.start, block.end))
    return found


def sections(text: str) -> list[Section]:
    """The whole page, cut at its headings."""
    found = headings(text)
    starts = [heading.start for heading in found] + [len(text)]
    result = [Section((), 0, 0, starts[0])] if starts[0] else []
    above: list[Heading] = []
    for heading, end in zip(found, starts[1:], strict=True):
        above = [*(outer for outer in above if outer.level < heading.level), heading]
        result.append(Section(tuple(outer.title for outer in above), heading.line, heading.start, end))
    return result


def _without_closing_hashes(title: str) -> str:
    """`Plans ##` is titled "Plans", but `C#` keeps its hash."""
    bare = title.rstrip("#")
    return bare if bare.endswith(" ") else title
