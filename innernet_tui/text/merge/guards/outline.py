"""One version of a page, read for what each block stands under: headings, a lead-in, a parent item, a table's head."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from innernet_tui.text.diff import split_lines
from innernet_tui.text.markdown.headings import Section, sections
from innernet_tui.text.markdown.line_shapes import ANGLED, DEFINITION, PARAGRAPH, is_label, marker, rank
from innernet_tui.text.merge.guards.meaning import Wording, turning_words, wording
from innernet_tui.text.sentences import ProseKind, Sentence, block_spans, sentences, sentences_in

NOT_SHOWN = re.compile(rf"^[ >]*(?:{DEFINITION}|\{{[:%]).*|{ANGLED}")
_INTRODUCES = re.compile(r"(?i)\b(?:following|these|below)\b|[:：][*_]*$|^[\w*_ -]{1,60}$")
_SHORT_SENTENCE = 20  # words
_LABEL = re.compile(r"^\*\*.*\*\*:? *$", re.MULTILINE)
_TABLE_RULE = re.compile(r"(?=.*\|)[ >]*+[|: ]*+-[-|: \r]*+\n")
_UNDERLINE = re.compile(r"^ *+[=-]++ *+\r?\n", re.MULTILINE)
# These bear on all the text below them, as a fence does: a heading and a bold label.
_REACHES_FAR = re.compile(r"^ *+(?:(?P<hashes>#+).*|\*\*.*\*\*:? *$)", re.MULTILINE)


class Block(NamedTuple):
    """A paragraph, item, row, heading, field or piece of code, at `start:end` of its page.

    `parents` are the blocks of its section that it stands under, from the top down.
    """

    kind: ProseKind
    start: int
    end: int
    text: str
    section: Section
    parents: tuple["Block", ...]

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "item", "row", "heading")


class Place(NamedTuple):
    """A sentence in one version of the page. A row, a field or a piece of code counts as one sentence."""

    page: "Outline"
    block: Block
    sentence: Sentence

    @property
    def opens_block(self) -> bool:
        return not self.page.text[self.block.start + len(marker(self.block.text)) : self.sentence.start].strip()

    def sentences_before(self) -> list[Sentence]:
        """Those in its block, or else those of the block above."""
        blocks = [*self.page.above(self.block), self.block] if self.opens_block else [self.block]
        found = (sentence for block in blocks if block.is_prose for sentence in self.page.sentences(block))
        return [sentence for sentence in found if sentence.start < self.sentence.start]


class Outline:
    """The page is given region by region. A section's blocks are read when they are first asked for."""

    def __init__(self, texts: list[str]) -> None:
        self.texts, self.text = texts, "".join(texts)
        self.starts = [0, *accumulate(map(len, texts))]
        self._blocks: dict[Section, list[Block]] = {}

    @cached_property
    def sections(self) -> list[Section]:
        return sections(self.text)

    @cached_property
    def title(self) -> str:
        return next((section.path[0] for section in self.sections if section.path), "")

    @cached_property
    def has_title(self) -> bool:
        """Whether the first heading stands over all others."""
        paths = [section.path for section in self.sections if section.path]
        return len(paths) > 1 and all(len(path) > 1 for path in paths[1:])

    def reach_of_difference(self, n: int, other: "Outline") -> int:
        """The offset up to which it may matter that the other page has another text in region `n`.

        A changed "## Plans" bears on the text down to the next "##" or "#". A fence may bear on all the rest.
        """
        marks, other_marks = self._far_marks(n), other._far_marks(n)
        if marks == other_marks:
            return 0
        level = min(level for level, _ in marks + other_marks)
        ending = level and re.compile(rf"\n#{{1,{level}}} ").search(self.text, max(self.starts[n + 1] - 1, 0))
        if not ending:
            return len(self.text)
        between = self.text[self.starts[n] : ending.start()]
        return len(self.text) if _has_odd_fence(between) or "<!--" in between else ending.end()

    def _far_marks(self, n: int) -> list[tuple[int, str]]:
        """What in region `n` may bear on the text below it, with the level of heading that ends that, or else 0."""
        text = self.texts[n]
        if _UNDERLINE.match(self.text, self.starts[n + 1]) or _UNDERLINE.search(text):
            return [(0, text)]
        marks = [(len(found["hashes"] or "######"), found[0]) for found in _REACHES_FAR.finditer(text)]
        return [*marks, (0, "```")] if _has_odd_fence(text) else marks

    def far_above(self, n: int) -> list[tuple[tuple[str, ...], list[str], bool]]:
        """For each section of region `n`: the headings and bold labels above it, and whether a fence is open there."""
        end = self.starts[n + 1]
        above = ((section.path, self.text[section.start : min(end, section.end)]) for section in self._sections_in(n))
        return [(path, _LABEL.findall(text), _has_odd_fence(text)) for path, text in above]

    def parents(self, n: int) -> set[tuple[str, ...]]:
        """The texts that the blocks of region `n` stand under."""
        return {tuple(parent.text for parent in block.parents) for block in self._blocks_in(n)}

    def places(self, n: int) -> list[Place]:
        """The sentences that have some of region `n`."""
        start, end = self.starts[n : n + 2]
        found = (Place(self, block, sentence) for block in self._blocks_in(n) for sentence in self.sentences(block))
        return [place for place in found if place.sentence.start < end and place.sentence.end > start]

    def sentences(self, block: Block) -> list[Sentence]:
        if block.is_prose and block.kind != "row":
            return list(sentences_in(self.text, block.start, block.end))
        return [Sentence(block.start, block.end, block.text.strip())]

    def regions_in(self, start: int, end: int) -> range:
        """The indexes of the regions at `start:end`. An empty one at either edge counts."""
        first = min(bisect_left(self.starts, start), bisect_right(self.starts, start) - 1)
        return range(first, max(bisect_left(self.starts, end), bisect_right(self.starts, end) - 1))

    def above(self, block: Block) -> list[Block]:
        """The block just above it, if its section has one."""
        blocks = self._blocks_of(block.section)
        at = _overlap(blocks, block.start, block.end).start
        return blocks[max(at - 1, 0) : at]

    def end_below(self, block: Block) -> int:
        """Where a block ends, with all that stands under it."""
        blocks = self._blocks_of(block.section)
        at: int = _overlap(blocks, block.start, block.end).stop
        while at < len(blocks) and len(blocks[at].parents) > len(block.parents):
            at += 1
        return blocks[at - 1].end

    def _sections_in(self, n: int) -> list[Section]:
        return self.sections[_overlap(self.sections, *self.starts[n : n + 2])]

    def _blocks_in(self, n: int) -> list[Block]:
        by_section = map(self._blocks_of, self._sections_in(n))
        return [block for blocks in by_section for block in blocks[_overlap(blocks, *self.starts[n : n + 2])]]

    def _blocks_of(self, section: Section) -> list[Block]:
        if section in self._blocks:
            return self._blocks[section]
        found = self._blocks[section] = []
        above: list[tuple[tuple[int, int], Block]] = []
        for kind, first, text, depth in _shapes(self.text[section.start : section.end]):
            start = section.start + first
            while above and (above[-1][0] >= depth or kind == "heading"):
                above.pop()
            found.append(Block(kind, start, start + len(text), text, section, tuple(block for _, block in above)))
            if kind != "heading" or first:  # the section's own heading is in its path
                above.append((depth, found[-1]))
        return found


@lru_cache(maxsize=64)  # the versions of a page have most sections in common
def _shapes(section: str) -> list[tuple[ProseKind, int, str, tuple[int, int]]]:
    """Each block's kind, start, text and depth. A field is a block, and so is a row, with or without outer pipes."""
    found = []
    for kind, start, end in block_spans(section):
        lines = split_lines(section[start:end])
        is_table = kind == "paragraph" and any(map(_TABLE_RULE.match, lines))
        for text in lines if is_table or kind == "front_matter" else [section[start:end]]:
            own_kind = "row" if is_table and "|" in text else kind
            is_table_head = bool(_TABLE_RULE.match(section, start + len(text)))
            found.append((own_kind, start, text, _depth(own_kind, text, is_table_head=is_table_head)))
            start += len(text)
    return found


def as_parent(block: Block) -> Wording:
    """What a block says of those under it. A short sentence that is no lead-in can only turn them round."""
    return _as_parent(block.kind, block.text)


@lru_cache(maxsize=64)
def _as_parent(kind: ProseKind, text: str) -> Wording:
    if kind == "row":  # the order of its columns counts
        return ("|".join(wording(text)).casefold(),)
    said = sentences(NOT_SHOWN.sub("", text))
    if kind != "paragraph" or not said:
        return wording("".join(said[:1]))
    if lead_ins := [sentence for sentence in said if is_label(sentence) or _INTRODUCES.search(sentence)]:
        return wording(lead_ins[-1])
    return turning_words(wording(said[-1])) if len(said[-1].split()) <= _SHORT_SENTENCE else ()


def _has_odd_fence(text: str) -> bool:
    return bool(text.count("```") % 2 or text.count("~~~") % 2)


def _depth(kind: ProseKind, text: str, *, is_table_head: bool) -> tuple[int, int]:
    """A block stands under the nearest one above it that is less deep: in fewer quotes, or of lower `rank`."""
    quotes = marker(text).count(">")
    if is_label(text):
        return quotes, PARAGRAPH - 1
    if kind == "row":
        return quotes, rank(marker(text) + "|") + (not is_table_head)
    return quotes, rank(text) + (kind == "fence")


def _overlap(parts: list[Section] | list[Block], start: int, end: int) -> slice:
    return slice(bisect_right(parts, start, key=attrgetter("end")), bisect_left(parts, end, key=attrgetter("start")))
