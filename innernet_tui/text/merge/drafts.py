"""Whether two sides' new blocks are drafts of one thing, so that keeping both would say it twice."""

import re
from itertools import product

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from innernet_tui.text.markdown.inline import DEFINITION, LINK_TAIL
from innernet_tui.text.markdown.line_shapes import PARAGRAPH, rank
from innernet_tui.text.merge.tokens import words_in
from innernet_tui.text.stamps import leading_date

# Blocks of at least this many words, with this share of them in common, are two drafts of one thing.
_FEWEST_WORDS, _ALIKE = 4, 0.6
# Titles and first cells are short, so they are compared by character, in percent.
_ALIKE_NAMES = 85
_MOST_PAIRS = 200 * 200
_NOT_PROSE = re.compile(rf"[ >]*(?:\||{DEFINITION}|\{{[:%])")
_UNSEEN = re.compile(rf"{LINK_TAIL}|\[x\]")


def are_drafts(ours: list[str], theirs: list[str]) -> bool:
    """Whether two blocks say nearly the same, or the same but for a number. Links and dated lines have keys."""
    if len(ours) * len(theirs) > _MOST_PAIRS:
        return True
    if any(_rival_rows(a, b) for a, b in product(_rows(ours), _rows(theirs))):
        return True
    # Short items are often alike and yet belong together; short paragraphs seldom are.
    fewest = _FEWEST_WORDS - (rank(ours[0]) == PARAGRAPH == rank(theirs[0]))
    here, there = _wordings(ours), _wordings(theirs)
    alike = [a for a in here if any(_alike(a, b, fewest) for b in there)]
    if max(rank(ours[0]), rank(theirs[0])) < PARAGRAPH and not alike_titles(ours[0], theirs[0]):
        # Sections on different subjects may well share a line. They are drafts only if most of one is in the other.
        shared = sum(map(len, alike))
        return shared >= 2 * _FEWEST_WORDS and shared >= _ALIKE * min(sum(map(len, side)) for side in (here, there))
    return bool(alike)


def alike_titles(one: str, other: str) -> bool:
    """ "Set up" and "Setup" are alike, but "Step 1" and "Step 2" are not."""
    a, b = (" ".join(_words(title)) for title in (one, other))
    return re.findall(r"\d+", a) == re.findall(r"\d+", b) and fuzz.ratio(a, b) >= _ALIKE_NAMES


def _alike(a: list[str], b: list[str], fewest: int) -> bool:
    return a == b or (min(len(a), len(b)) >= fewest and Indel.normalized_similarity(a, b) >= _ALIKE)


def _words(text: str) -> list[str]:
    return words_in(_UNSEEN.sub("", text.casefold()))


def _wordings(blocks: list[str]) -> list[list[str]]:
    prose = (
        block
        for block in blocks
        if rank(block) >= PARAGRAPH and not _NOT_PROSE.match(block) and not leading_date(block.lstrip("-*+ "))
    )
    return [words for block in prose if (words := _words(re.sub(r"\d+", "0", block)))]


def _rows(blocks: list[str]) -> list[tuple[str, list[str]]]:
    """The rows added to a table that was there: each as its first cell, and the words of the others."""
    if not all(block.startswith("|") for block in blocks):
        return []
    cells = (block[1:].partition("|") for block in blocks)
    return [(" ".join(_words(first)), _words(rest)) for first, _, rest in cells]


def _rival_rows(one: tuple[str, list[str]], other: tuple[str, list[str]]) -> bool:
    """Rows of one table always look alike. Drafts have nearly the same first cell, and mostly the same other cells."""
    (key, rest), (other_key, other_rest) = one, other
    return fuzz.ratio(key, other_key) >= _ALIKE_NAMES - 5 and Indel.normalized_similarity(rest, other_rest) >= _ALIKE
