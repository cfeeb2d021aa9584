"""The one reader of sentences, and of the paragraphs and list items that they stand in.

| you hold | ask | and get |
|---|---|---|
| a whole page | `read_prose` | its blocks, each with its sentences, all with offsets |
| a few lines, or a message | `sentences` | its sentences, each on one line |
| one paragraph | `sentence_starts` | where to cut it |

A sentence ends at a stop, or with its block. It does not end at a hard wrap, at "e.g." or in "v1.2", nor inside a code
span or a link. Each function takes time in proportion to its text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.blocks import heading_blocks, verbatim_blocks
from innernet_tui.text.markdown.line_shapes import (
    ANGLED,
    CODE_SPAN,
    ITEM_NUMBER,
    LINK_TAIL,
    WIKI_LINK,
    is_blank,
    is_item,
    marker,
    wraps,
)

QUESTION_MARKS = "?？؟\u037e፧"
# With those of Chinese and Japanese, Devanagari, Urdu, Armenian, Ethiopic, Myanmar and Khmer.
STOPS = ".!。．｡！।॥۔։።။។" + QUESTION_MARKS

# Patterns are left for `re` to compile when first needed, as most commands read no sentence.
# A link's words may end in a stop, which then ends the sentence after the link.
_STOP_OR_SPAN = (
    rf"(?=[`\[<{STOPS}])(?:{CODE_SPAN}|{WIKI_LINK}|{ANGLED}|\[[^][]{{0,300}}+(?<![{STOPS}])(?:{LINK_TAIL})"
    rf"|(?P<stop>[{STOPS}]++)(?:{LINK_TAIL}|[\"'”’»」』)）\]*_])*+(?P<gap>\s*+))"
)
_STOP_OR_WRAP_INSIDE = rf"[\n{STOPS}](?!\Z)"
_WRAP = r"\n[ \t>]*+"
_LAST_WORD = r"[\w.'’/-]*$"
_WORD = r"\w++(?:[.'’/-]\w++)*+|."
_ABBREVIATION = r"(?i)[^\W\d_](?:\.[^\W\d_])*|vs|cf|approx|incl|excl|mrs?|ms|dr|prof|st|sra?|mme|bzw|ggf|vgl|ca|см|ул"
_ENDED_ON_PURPOSE = r"(?::|\\|<br ?/?>| {2})\r?$"
_SHORT_LINE = 39  # characters: nobody wraps text this narrowly

ProseKind = Literal["paragraph", "item", "row", "heading", "front_matter", "fence", "indented", "comment"]


class Sentence(NamedTuple):
    """It is written at `start:end`. `text` is the same on one line, without the quote marks of its wrapped lines."""

    start: int
    end: int
    text: str


class ProseBlock(NamedTuple):
    """Whole lines of a page, at `start:end`. Front matter, code and comments have no `sentences`."""

    kind: ProseKind
    start: int
    end: int
    sentences: tuple[Sentence, ...]


def read_prose(page: str) -> list[ProseBlock]:
    """The page's blocks in order. Only blank lines lie between them."""
    found = []
    for kind, start, end in block_spans(page):
        inside: tuple[Sentence, ...] = ()
        if kind in ("paragraph", "item", "row", "heading"):
            text_end = end
            if kind == "heading":  # less the line that may underline it
                text_end = max(page.rfind("\n", start, end - 1), 0) or end
            inside = tuple(_sentences_of_block(page, start, text_end))
        found.append(ProseBlock(kind, start, end, inside))
    return found


def sentences(text: str) -> list[str]:
    """The sentences of each paragraph and item, without bullets. Code is not told from prose: that takes the page."""
    return [sentence.text for sentence in sentences_in(text)]


def sentences_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Sentence]:
    """The same with offsets, for the lines at `start:end`."""
    for block_start, block_end in paragraph_spans(text, start, end):
        yield from _sentences_of_block(text, block_start, block_end)


def paragraph_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """Each line at `start:end` that is not blank, together with the lines that it wraps onto."""
    lines = re.findall(r".*\n|.+", text[start:end])
    at, first_line = start, ""
    for line, following in pairwise([*lines, ""]):
        at += len(line)
        first_line = first_line or line
        if paragraph_goes_on(first_line, line, following):
            continue
        if not is_blank(line):
            yield start, at
        start, first_line = at, ""


def paragraph_goes_on(first_line: str, line: str, following: str) -> bool:
    """Whether `line` wraps onto `following`. A wrapped "1984." opens no list there: only "1." can."""
    if wraps(line, following):
        return True
    numbered = re.match(rf"([ \t>]*+)(?!1\D){ITEM_NUMBER}", following)
    return numbered is not None and len(numbered[1]) >= len(marker(first_line)) and wraps(line, "word")


def unwrapped(paragraph: str) -> str:
    """On one line, with single spaces."""
    return " ".join(re.sub(_WRAP, " ", paragraph).split())


def sentence_starts(paragraph: str) -> list[int]:
    """Where each sentence after the first starts. The paragraph comes without its `marker`."""
    if not re.search(_STOP_OR_WRAP_INSIDE, paragraph.rstrip()):
        return []  # most items and headings, quickly
    flat = re.sub(_WRAP, lambda wrap: " " * len(wrap[0]), paragraph).rstrip()
    has_capitals = not flat.islower()
    stops = [found for found in re.finditer(_STOP_OR_SPAN, flat) if found["stop"]]
    starts = {stop.end() for stop in stops if _ends_sentence(stop, has_capitals=has_capitals)}

    # Short lines are a list without bullets, unless a later stop or a small letter shows that a sentence goes on.
    last_stop = max((stop.start() for stop in stops if stop["gap"] or stop.end() == len(flat)), default=0)
    line_start = 0
    for wrap in re.finditer(_WRAP, paragraph[: len(flat)]):
        line = paragraph[line_start : wrap.start()]
        line_start = wrap.start() + 1
        goes_on = last_stop >= wrap.end() or (has_capitals and flat[wrap.end()].islower())
        if len(line) < _SHORT_LINE and (not goes_on or re.search(_ENDED_ON_PURPOSE, line)):
            starts.add(wrap.end())
    return sorted(starts)


def _ends_sentence(stop: re.Match[str], *, has_capitals: bool) -> bool:
    """Whether another sentence starts after this stop. A small letter says no, unless the writer uses no capitals."""
    following = re.match(_WORD, stop.string[stop.end() : stop.end() + 40])
    if not following or not stop.start():
        return False
    if not stop["stop"].isascii():
        return True
    if not stop["gap"]:
        return False
    if has_capitals and following[0].isalpha() and following[0].islower():
        return False
    word = re.search(_LAST_WORD, stop.string[max(stop.start() - 12, 0) : stop.start()])
    return not (stop["stop"] == "." and word and _is_abbreviation(word[0], following[0]))


def _is_abbreviation(word: str, following: str) -> bool:
    """Whether a full stop between these words belongs to the first, as in "e.g. this" and "Jan. 12"."""
    if len(word) == 1 and word.islower():  # "plan b. Then", but not "z. B."
        return len(following) == 1 or not following[0].isupper()
    is_before_a_number = len(word) < 5 and word[:1].isupper() and following[0].isdigit()
    return is_before_a_number or bool(re.fullmatch(_ABBREVIATION, word))


def _sentences_of_block(text: str, start: int, end: int) -> Iterator[Sentence]:
    block = text[start:end]
    body = block[len(marker(block)) :].lstrip()
    offset = end - len(body)
    for first, last in pairwise([0, *sentence_starts(body), len(body)]):
        written = body[first:last].rstrip()
        above, line_feed, last_line = written.rpartition("\n")
        if line_feed and is_blank(last_line):  # it has only the quote marks before the next sentence
            written = above.rstrip()
        if written:
            yield Sentence(offset + first, offset + first + len(written), unwrapped(written))


def block_spans(page: str) -> Iterator[tuple[ProseKind, int, int]]:
    """Each block's kind, start and end, for a reader that needs the sentences of only a few."""
    at = 0
    for block in sorted([*verbatim_blocks(page), *heading_blocks(page)], key=lambda block: block.start):
        yield from _prose_spans(page, at, block.start)
        yield block.kind, block.start, block.end
        at = block.end
    yield from _prose_spans(page, at, len(page))


def _prose_spans(page: str, start: int, end: int) -> Iterator[tuple[ProseKind, int, int]]:
    for first, last in paragraph_spans(page, start, end):
        block = page[first:last]
        if is_item(block):
            yield "item", first, last
        elif block.lstrip("> \t").startswith("|"):
            yield "row", first, last
        else:
            yield "paragraph", first, last
