"""A page cut into the stretches that search finds and ranks."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from innernet_tui.model.pages import Kind
from innernet_tui.text import ledger
from innernet_tui.text.markdown.blocks import Block, fences
from innernet_tui.text.markdown.headings import sections
from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.text.names import slugify
from innernet_tui.text.sentences import sentence_starts

_LONGEST = 4000
SHORTEST_PIECE = 300
_LONGEST_UNCUT = SHORTEST_PIECE * 3 // 2
_LONGEST_PIECE = 800
_ANCHOR = 40
_MARKUP = re.compile(r"</?\w[^<>]*>|(?<=\])\([^()]*\)")  # HTML tags, and where a link goes
_MARKS = re.compile(r"[\s`*#>|\[\]_={}-]+")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n+")
_BEFORE_AN_ITEM = re.compile(rf"\n(?={ITEM_MARK} )")


class Passage(NamedTuple):
    """`path` has the headings above it. `past` marks a ledger line."""

    path: tuple[str, ...]
    line: int
    start: int
    stop: int
    past: bool = False


def passages(text: str, kind: Kind) -> list[Passage]:
    """Each section, with long ones cut between paragraphs, and each ledger line on its own. Never none."""
    whole = [Passage((), 0, 0, len(text))]
    if kind == "node":
        return list(_cut(text, whole[0])) or whole
    found = [Passage(*section) for section in sections(text)]
    if entries := ledger.entries(text):
        history = found.pop()
        line, at = history.line, history.start
        for start, stop, past in _around(entries, text.index("\n", at) + 1, history.stop):
            line += text.count("\n", at, start)
            at = start
            if text[start:stop].strip():
                found.append(Passage(history.path, line, start, stop, past))
    return [part for passage in found for part in _cut(text, passage)] or whole


@lru_cache(maxsize=1024)
def anchor_for(heading: str) -> str:
    return slugify(_MARKUP.sub("", heading[:400])[:_ANCHOR]) or "section"


def prose(text: str) -> str:
    """The words and punctuation, without Markdown's marks."""
    return _MARKS.sub(" ", _MARKUP.sub("", text))


def anchors(found: list[Passage]) -> Iterator[str]:
    """A name for each passage that is unique on its page: its heading's, numbered from the second on."""
    seen: Counter[str] = Counter()
    for passage in found:
        slug = anchor_for(passage.path[-1]) if passage.path else "top"
        seen[slug] += 1
        yield slug if seen[slug] == 1 else f"{slug}~{seen[slug]}"


def pieces(passage: str) -> list[str]:
    """A passage's text as runs of whole paragraphs, each of which can be quoted alone. They join back into it."""
    found: list[str] = []
    start, code = 0, fences(passage) if len(passage) > _LONGEST_UNCUT else []
    while len(passage) - start > _LONGEST_UNCUT:
        low, high = start + SHORTEST_PIECE, start + _LONGEST_PIECE
        ends = (gap.end() for gap in _PARAGRAPH_END.finditer(passage, low, high))
        stop = next((end for end in ends if _stands_alone(passage, end, code)), 0)
        if not stop and high >= len(passage):
            break
        stop = stop or _forced_cut(passage, start, low, high)
        found.append(passage[start:stop])
        start = stop
    return [*found, passage[start:]] if start < len(passage) or not found else found


def _stands_alone(passage: str, end: int, code: list[Block]) -> bool:
    """Not inside a code fence, and not between a lead-in and what it leads to."""
    is_in_code = any(fence.start < end < fence.end for fence in code)
    return not is_in_code and not passage[max(end - 9, 0) : end].rstrip().endswith(":")


def _forced_cut(passage: str, start: int, low: int, high: int) -> int:
    """Between paragraphs if it can be, or else between items, or else between sentences."""
    if passage.find("\n\n", low, high) < 0:
        cuts = [item.end() for item in _BEFORE_AN_ITEM.finditer(passage, low, high)]
        cuts = cuts or [start + cut for cut in sentence_starts(passage[start:high]) if start + cut > low]
        if cuts:
            return cuts[-1]
    return _last_gap(passage, low, high)


def _last_gap(text: str, low: int, high: int) -> int:
    for gap in ("\n\n", "\n", " "):
        at = text.rfind(gap, low, high)
        if at >= 0:
            return at + 1
    return high


def _around(entries: list[ledger.DatedLine], at: int, stop: int) -> Iterator[tuple[int, int, bool]]:
    """The ledger's lines, and the ordinary text between them."""
    for entry in entries:
        yield at, entry.start, False
        yield entry.start, entry.end, True
        at = entry.end
    yield at, stop, False


def _cut(text: str, passage: Passage) -> Iterator[Passage]:
    line, start = passage.line, passage.start
    while start < passage.stop:
        stop = start + _LONGEST
        if stop < passage.stop:
            stop = _last_gap(text, start + _LONGEST // 2, stop)
        stop = min(stop, passage.stop)
        yield passage._replace(line=line, start=start, stop=stop)
        line += text.count("\n", start, stop)
        start = stop
