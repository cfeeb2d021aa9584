"""Checks on a piece that was woven from both sides' edits, so that nobody has read it as it now stands."""

import re
from itertools import chain, pairwise

from innernet_tui.text.diff import split_lines
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.inline import links_with_words
from innernet_tui.text.markdown.line_state import NOTHING_OPEN
from innernet_tui.text.merge.piece import Piece
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import NEGATION, said_in, unpaired
from innernet_tui.text.merge.words import SENTENCE, Words

# Punctuation that has lost its word: doubled, after a space, opening a line, or around nothing.
_STRAY = re.compile(r"[,;:.!?] *[,;:.!?]|(?:^|\s|\()[,;:.!?)](?!\S)|\(\s*\)|\[\s*\]|\*{4}|\"\"|“”")
# An address that is shown as its own link's words belongs with the target.
_SHOWN_ADDRESS = re.compile(r"\[https?://[^][\s]*+(?=\]\()")


def fault_in(texts: tuple[str, str, str], result: str) -> str:
    """Why a person has to see this result of base, trunk and branch. It is empty if nobody has to."""
    if _says_something_new(texts, result):
        return "both changed what this sentence says"
    if _relabels_a_new_link(texts, result):
        return "one side linked words that the other changed"
    return "together the edits would break the punctuation or markup" if _garbles(texts, result) else ""


def _says_something_new(texts: tuple[str, str, str], result: str) -> bool:
    """Whether a sentence or cell of the result says what neither side's does.

    "Admins may wipe staging" becomes "Interns may wipe staging" on one side and "Admins may wipe production" on the
    other. Nobody wrote "Interns may wipe production". So in each sentence, only one side may go beyond form.
    """
    merged, ours, theirs = map(_sentences, (result, *texts[1:]))
    # A side that changed only form may still have split or joined sentences.
    if any(same_words([*chain(*merged)], [*chain(*side)]) for side in (ours, theirs)):
        return False
    written = {*ours, *theirs}
    return not all(sentence in written or any(same_words(sentence, other) for other in written) for sentence in merged)


def _sentences(text: str) -> list[tuple[str, ...]]:
    # Without the lines above it, an indented item would read as code.
    lines = [line.lstrip(" \t") for line in split_lines(ended(_SHOWN_ADDRESS.sub("[", text)))]
    words = Words(lines, NOTHING_OPEN)
    cuts = [n for n, kind in words.breaks.items() if kind >= SENTENCE or n in words.markers]
    return [said for start, end in pairwise(cuts) if (said := tuple(words.said(start, end)))]


def _garbles(texts: tuple[str, str, str], result: str) -> bool:
    """Whether the result has stray punctuation or unpaired marks that neither side has."""
    sides = texts[1:]
    if result in sides:
        return False
    stray = len(_STRAY.findall(result)) > max(len(_STRAY.findall(side)) for side in sides)
    return stray or unpaired(result) not in map(unpaired, sides)


def _relabels_a_new_link(texts: tuple[str, str, str], result: str) -> bool:
    """Whether one side made a link of words that the other changed: "[Table 9](#t9)" is no link for "Table 10"."""
    old = [tail for _, tail in links_with_words(texts[0])]
    merged = links_with_words(result)
    for links in map(links_with_words, texts[1:]):
        for words, tail in links if len(links) > len(old) else ():
            kept = (same_words(said_in(words), said_in(now)) for now, now_tail in merged if now_tail == tail)
            if tail not in old and not any(kept):
                return True
    return False


def reverses(piece: Piece) -> bool:
    """Whether a side took out a negation and nothing else."""
    old, edits = piece.base.words, piece.trunk.edits + piece.branch.edits
    return any(
        re.fullmatch(NEGATION, " ".join(old.said(hunk.a_start, hunk.a_end)).casefold())
        for hunk in edits
        if hunk.a_end - hunk.a_start < 3
    )
