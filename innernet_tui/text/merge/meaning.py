"""How much an edit changes what a sentence says: not at all, as a link does, or wholly, as a "not" does."""

import re
from itertools import pairwise

from innernet_tui.text.diff import Hunk
from innernet_tui.text.merge import syntax
from innernet_tui.text.merge.piece import Piece, WordRange
from innernet_tui.text.merge.subjects import NEGATION
from innernet_tui.text.merge.words import BLOCK, SENTENCE, Words

# An amount, a tick or a negation. Digits inside a name, an address or a label such as 4-8 are no amount.
_CLAIM = re.compile(rf"(?<![0-9a-z_#/.-])[-−$€£¥]?\d[\d,.]*+(?![-/]\d)|\[x\]|{NEGATION}")
_SAID = re.compile(r"""\w+|(?<!\S)-(?=\d)|(?<=\d)[.,](?=\d)|[^][`\w\s.,;:!?'"‘’“”()*#|\\—–-]""")
_QUOTE_MARKS = re.compile(r"^[ >]+", re.MULTILINE)


def only_marks_up(old: Words, hunk: Hunk, new: Words) -> bool:
    """Whether an edit puts a link, bold or code marks around words, takes them off, or points a link elsewhere."""
    was, now = " ".join(old.keys[hunk.a_start : hunk.a_end]), " ".join(new.keys[hunk.b_start : hunk.b_end])
    return syntax.MARKUP.sub("", was) == syntax.MARKUP.sub("", now) and syntax.marks(was) == syntax.marks(now)


def says_no_more(edited: str, old: str) -> bool:
    """Whether an edit only took words away, or changed markup and punctuation. A sign or a symbol is a word."""
    rest = iter(_SAID.findall(old))
    return all(word in rest for word in _SAID.findall(_QUOTE_MARKS.sub("", edited)))


def reverses(piece: Piece) -> bool:
    """Whether a side took out a negation and nothing else."""
    keys, edits = piece.base.words.keys, piece.trunk.edits + piece.branch.edits
    return any(
        re.fullmatch(NEGATION, " ".join(keys[hunk.a_start : hunk.a_end]).casefold())
        for hunk in edits
        if hunk.a_end - hunk.a_start < 3
    )


def shifts_the_claim(parts: list[Piece]) -> bool:
    """Whether one side changed an amount, a negation or a tick, and the other reworded that sentence or cell.

    "$15 a month" and "$12 a year" must not make "$15 a year".
    """
    groups = [parts[:1]]
    for before, part in pairwise(parts):
        if _parted(before.trunk, part.trunk) or _parted(before.branch, part.branch):
            groups.append([])
        groups[-1].append(part)
    return any(map(_at_odds, groups))


def _at_odds(parts: list[Piece]) -> bool:
    ours, theirs = [part for part in parts if not part.branch.edits], [part for part in parts if not part.trunk.edits]
    both_ways = ((ours, theirs), (theirs, ours)) if ours and theirs else ()
    return any(any(map(_claims, one)) and any(map(_rewords, other)) for one, other in both_ways)


def _parted(first: WordRange, second: WordRange) -> bool:
    breaks, keys = first.words.breaks, first.words.keys
    return "|" in keys[first.end : second.start] or any(
        breaks.get(n, 0) >= SENTENCE for n in range(first.end, second.start + 1)
    )


def _claims(part: Piece) -> bool:
    ours, theirs = _wordings(part)
    return _CLAIM.findall(ours) != _CLAIM.findall(theirs)


def _rewords(part: Piece) -> bool:
    ours, theirs = (syntax.WORD.findall(syntax.MARKUP.sub("", text)) for text in _wordings(part))
    return ours != theirs


def _wordings(part: Piece) -> list[str]:
    """Each side's words, less a step's number."""
    opens = part.base.words.breaks.get(part.base.start) == BLOCK
    texts = (" ".join(side.keys).casefold() for side in (part.trunk, part.branch))
    return [text[len(syntax.marker(text)) :] if opens else text for text in texts]
