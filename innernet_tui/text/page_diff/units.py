"""The changed parts of a page, cut into the units that are compared: sentences, headings, rows and lines of code.

A unit's `text` and `shape` hold all that counts as meaning. What they leave out is form: where lines wrap, how many
spaces or blank lines there are, and which bullet is used. So these two give the same units:

    * Ship on Monday.  Tell        - Ship on Monday.
      the team.                      Tell the team.

Only the lines near a change are read, so the cost follows the change and not the page.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Literal

from innernet_tui.text.diff import UNSPACED, Hunk, hunks, split_lines
from innernet_tui.text.markdown.blocks import Block, verbatim_blocks
from innernet_tui.text.markdown.headings import Heading, headings
from innernet_tui.text.markdown.line_shapes import CODE_SPAN, is_blank, marker
from innernet_tui.text.markdown.line_state import PAGE_START, QUOTE, after, after_lines
from innernet_tui.text.sentences import paragraph_goes_on, paragraph_spans, sentence_starts

# An edge has no text. One stands at each end of a changed stretch, for the unchanged lines beyond it.
UnitKind = Literal["sentence", "heading", "row", "code", "edge"]

_CHANCE_CHARACTERS = 60  # so little between two changed stretches may be the same by chance, so it is read with them
_FARTHEST_REACH = 40  # lines that a stretch grows by, to take in whole paragraphs

_WRAP = re.compile(r"\r?\n[ \t>]*+")
_UNSPACED_WRAP = rf"(?<=[{UNSPACED}、。，]){_WRAP.pattern}(?=[{UNSPACED}])"
_WORD = rf"[{UNSPACED}]|[^\W{UNSPACED}]+"
_SPACES = re.compile(rf"({CODE_SPAN})|[ \t]++")
_WALL = re.compile(rf"({CODE_SPAN}|\\\|)| ?\| ?")
_TABLE_RULE = re.compile(r"[ :|-]++")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*")
_PLAIN_SPACE = " \t\r\n"  # a no-break space is not among these, and so is text


@dataclass(slots=True, eq=False)
class Unit:
    """It is written at `start:end` of its side, from `line` on. `index` is its place among the side's units.

    `lead` is the indent and marker before it, as written, and `shape` what they mean: `"   * "` may be a bullet at
    depth two. Only a unit that `opens` a block has them.
    """

    side: "Side"
    index: int
    kind: UnitKind
    text: str
    start: int
    end: int
    line: int
    lead: str = ""
    shape: str = ""
    opens: bool = True
    starts_line: bool = True
    _words: list[str] | None = None

    @property
    def words(self) -> list[str]:
        """In small letters, to tell how alike two units are."""
        if self._words is None:
            self._words = re.findall(r"\w+" if self.text.isascii() else _WORD, self.text.lower())
        return self._words

    @property
    def next_line(self) -> int:
        return self.line if self.kind == "edge" else self.line + self.side.text.count("\n", self.start, self.end) + 1

    @property
    def written(self) -> str:
        return self.side.text[self.start : self.end]


class Side:
    """A page before or after its change. One that is not Markdown is read as code."""

    def __init__(self, name: str, text: str, *, is_markdown: bool) -> None:
        self.name, self.text, self.is_markdown = name, text, is_markdown
        self.lines = split_lines(text)
        self.offsets = [0, *accumulate(map(len, self.lines))]
        self.units: list[Unit] = []
        self.stretches: list[list[Unit]] = []  # the same units, each stretch with its two edges
        self._state, self._state_line = PAGE_START, 0

    @cached_property
    def headings(self) -> list[Heading]:
        return headings(self.text) if self.is_markdown else []

    def heading_above(self, line: int) -> Heading | None:
        """The heading that a line falls under. For a heading, that is the nearest one of a higher level."""
        index = bisect_right(self.headings, line, key=attrgetter("line"))
        if not index or self.headings[index - 1].line != line:
            return self.headings[index - 1] if index else None
        return self._parents[index - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1

    def text_of(self, lines: range) -> str:
        return self.text[self.offsets[lines.start] : self.offsets[lines.stop]]

    def text_from(self, line: int) -> int | None:
        """The first line from this one on that is not blank."""
        return next((number for number in range(line, len(self.lines)) if not is_blank(self.lines[number])), None)

    def is_inside_paragraph(self, line: int) -> bool:
        """Whether the break above a line is only a wrap, or the one between a title and its underline."""
        if not 0 < line < len(self.lines) or is_blank(self.lines[line - 1]) or self.is_code(line):
            return False
        above, text = self.lines[line - 1 : line + 1]
        return paragraph_goes_on("", above, text) or bool(_UNDERLINE.fullmatch(text))

    def is_code(self, line: int) -> bool:
        index = bisect_right(self._code, line, key=attrgetter("line"))
        return not self.is_markdown or (index > 0 and line < self._code[index - 1].end_line)

    def read(self, first: int, stop: int) -> None:
        """Add the units of some lines, between two edges. Stretches are read from the top down."""
        known = len(self.units)
        self._add_edge(first)
        line = first
        for code in self._code_in(first, stop):
            self._read_prose(line, code.start)
            for number in code:
                text, start = self.lines[number].removesuffix("\n"), self.offsets[number]
                self.units.append(Unit(self, len(self.units), "code", text, start, start + len(text), number))
            line = code.stop
        self._read_prose(line, stop)
        self._add_edge(stop)
        self.stretches.append(self.units[known:])

    @cached_property
    def _code(self) -> list[Block]:
        return verbatim_blocks(self.text) if self.is_markdown else []

    @cached_property
    def _parents(self) -> list[Heading | None]:
        parents: list[Heading | None] = []
        above: list[Heading] = []
        for heading in self.headings:
            above = [outer for outer in above if outer.level < heading.level]
            parents.append(above[-1] if above else None)
            above.append(heading)
        return parents

    def _code_in(self, first: int, stop: int) -> Iterator[range]:
        if not self.is_markdown:
            yield range(first, stop)
            return
        index = bisect_right(self._code, first, key=attrgetter("end_line"))
        while index < len(self._code) and self._code[index].line < stop:
            yield range(max(self._code[index].line, first), min(self._code[index].end_line, stop))
            index += 1

    def _add_edge(self, line: int) -> None:
        self.units.append(Unit(self, len(self.units), "edge", "", self.offsets[line], self.offsets[line], line))

    def _read_prose(self, first: int, stop: int) -> None:
        if first == stop:
            return
        for start, end in paragraph_spans(self.text, self.offsets[first], self.offsets[stop]):
            block, line = self.text[start:end].rstrip(_PLAIN_SPACE), self.line_at(start)
            may_underline = block[:1] in "=-" and _UNDERLINE.fullmatch(block)
            if not (may_underline and self._underline(first, line, start + len(block))):
                self._read_block(block, start, line)

    def _underline(self, first: int, line: int, end: int) -> bool:
        """If this line makes a heading of the units above it, put the heading in their place."""
        heading = self.heading_above(line)
        if heading is None or self.offsets[line + 1] != heading.end or heading.line < first:
            return False
        while self.units[-1].kind != "edge" and self.units[-1].line >= heading.line:
            self.units.pop()
        hashes, title = "#" * heading.level, _without_form(heading.title)
        self.units.append(
            Unit(self, len(self.units), "heading", title, heading.start, end, heading.line, f"{hashes} ", hashes)
        )
        return True

    def _read_block(self, block: str, start: int, line: int) -> None:
        mark = marker(block)
        body = block[len(mark) :].lstrip(" \t")
        lead = block[: len(block) - len(body)]
        shape = self._shape(mark, line) if mark else ""
        if mark.endswith("#") or body.startswith("|"):
            kind: UnitKind = "heading" if mark.endswith("#") else "row"
            text = _without_form(body) if kind == "heading" else _row_without_form(body)
            self.units.append(Unit(self, len(self.units), kind, text, start, start + len(block), line, lead, shape))
            return

        offset = start + len(lead)
        for first, last in pairwise([0, *sentence_starts(body), len(body)]):
            written = _without_gap(body[first:last])
            at = offset + first
            unit = Unit(self, len(self.units), "sentence", _without_form(written), at, at + len(written), line)
            if first:
                unit.line, unit.opens = self.line_at(at), False
                indent = self.offsets[unit.line]
                unit.starts_line = at - indent < 200 and is_blank(self.text[indent:at])
            else:
                unit.start, unit.lead, unit.shape = start, lead, shape
            self.units.append(unit)

    def _shape(self, mark: str, line: int) -> str:
        """The quotes and lists that a block stands in, and then its number or hashes, or `•` for any bullet."""
        own = mark.lstrip(" \t>")
        is_item = own[-1:] in ("-", "*", "+", ".", ")")
        if own == mark:
            containers = "-" if is_item else ""
        else:
            self._state = after_lines(self._state, self.lines[self._state_line : line])
            self._state_line = line
            widths = after(self._state, self.lines[line]).containers
            containers = "".join(">" if width == QUOTE else "-" for width in widths)
        return containers + ("•" if own in ("-", "*", "+") else own.rstrip(".)"))


def depth_of(unit: Unit) -> int:
    """How many lists it stands in."""
    return unit.shape.count("-")


def changed_stretches(old: Side, new: Side, most_lines: int | None = None) -> list[Hunk]:
    """The lines that differ, with the rest of their paragraphs, and of the items nested under them.

    After `most_lines` of those, all that is left of the page is one stretch.
    """
    found = hunks(old.lines, new.lines)
    stretches: list[Hunk] = []
    lines = 0
    for index, (a_start, a_end, b_start, b_end) in enumerate(found):
        if most_lines is not None and lines >= most_lines:
            return [*stretches, Hunk(a_start, len(old.lines), b_start, len(new.lines))]
        floor = max(stretches[-1].a_end if stretches else 0, a_start - _FARTHEST_REACH)
        while a_start > floor and (_is_mid_sentence(old, a_start) or _is_mid_sentence(new, b_start)):
            a_start, b_start = a_start - 1, b_start - 1
        following = found[index + 1].a_start if index + 1 < len(found) else len(old.lines)
        ceiling = min(following, a_end + _FARTHEST_REACH)
        while a_end < ceiling and (_belongs_above(old, a_end) or _belongs_above(new, b_end)):
            a_end, b_end = a_end + 1, b_end + 1
        lines += max(a_end - a_start, b_end - b_start)
        if stretches and old.offsets[a_start] - old.offsets[stretches[-1].a_end] <= _CHANCE_CHARACTERS:
            stretches[-1] = stretches[-1]._replace(a_end=a_end, b_end=b_end)
        else:
            stretches.append(Hunk(a_start, a_end, b_start, b_end))
    return stretches


def _is_mid_sentence(side: Side, line: int) -> bool:
    if not side.is_inside_paragraph(line):
        return False
    above, text = side.lines[line - 1 : line + 1]
    return not (above.endswith((".\n", "。\n")) and text[0].isalpha() and not text[0].islower())


def _belongs_above(side: Side, line: int) -> bool:
    is_nested = side.lines[line].startswith((" ", "\t")) and not side.is_code(line)
    return is_nested or _is_mid_sentence(side, line)


def _without_gap(sentence: str) -> str:
    """Less the spaces after it, and the quote marks of the line on which the next one starts."""
    above, line_feed, last_line = sentence.rpartition("\n")
    return (above if line_feed and is_blank(last_line) else sentence).rstrip(_PLAIN_SPACE)


def _without_form(written: str) -> str:
    """On one line, with single spaces. Spaces inside a code span stay as they are."""
    if "\n" in written:
        if not written.isascii():
            written = re.sub(_UNSPACED_WRAP, "", written)
        written = _WRAP.sub(" ", written)
    if "  " in written or "\t" in written:
        written = _SPACES.sub(lambda found: found[1] or " ", written)
    return written


def _row_without_form(written: str) -> str:
    row = _WALL.sub(lambda found: found[1] or " | ", _without_form(written)).strip(" ")
    return re.sub("-+", "---", row) if _TABLE_RULE.fullmatch(row) else row
