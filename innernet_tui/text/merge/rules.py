"""The rules that settle a piece which both sides changed. The first that fits gives the result."""

import re

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.markdown.line_shapes import is_blank
from innernet_tui.text.merge.additions import both_added
from innernet_tui.text.merge.containment import one_version
from innernet_tui.text.merge.front_matter import merge_field
from innernet_tui.text.merge.meaning import fault_in, reverses
from innernet_tui.text.merge.parts import parts_of
from innernet_tui.text.merge.piece import Piece, SettledPart
from innernet_tui.text.merge.reasons import DIFFERENT_SENTENCES, NO_RIVAL_WORDING, SPELLING, reason_for
from innernet_tui.text.merge.regions import conflict, proposed, uncontested
from innernet_tui.text.merge.respelling import respelt_rewrite
from innernet_tui.text.merge.spelling import same_words

_MOST_PAIRS = 200 * 200
_WORD_OR_SIGN = re.compile(r"""\w+|(?<!\S)-(?=\d)|(?<=\d)[.,](?=\d)|[^][`\w\s.,;:!?'"‘’“”()*#|\\/—–-]""")
_QUOTE_MARKS = re.compile(r"^[ >]+", re.MULTILINE)


def settle(piece: Piece) -> list[Region]:
    texts = piece.texts
    if region := uncontested(*texts):
        return [region]
    if not texts[0]:
        return both_added(piece)
    if piece.base.place == "front_matter" and (region := merge_field(*texts)):
        return [region]
    if piece.base.is_code and (region := _reindented(*texts)):
        return [region]
    if len(piece.trunk.edits) * len(piece.branch.edits) > _MOST_PAIRS:
        return [conflict(*texts, "both changed this in many places")]
    if piece.base.said and not (piece.trunk.said and piece.branch.said) and (region := _removal(piece)):
        return [region]
    return [_woven(piece)]


def _reindented(base: str, trunk: str, branch: str) -> Region | None:
    """One side only indented or quoted a line of code, and the other changed the code on it."""
    if any(text.count("\n") != 1 or is_blank(text) for text in (base, trunk, branch)):
        return None
    code = [text.lstrip("> \t") for text in (base, trunk, branch)]
    indents = [text.removesuffix(rest) for text, rest in zip((base, trunk, branch), code, strict=True)]
    indent, line = uncontested(*indents), uncontested(*code)
    if indent is None or line is None:
        return None
    return proposed(base, trunk, branch, indent.result + line.result, "a line's indent and its code are separate edits")


def _removal(piece: Piece) -> Region | None:
    """One side took all of the words away. That stands if the other's edit brought nothing that would be lost."""
    left, edited = sorted([piece.trunk, piece.branch], key=lambda side: (bool(side.said), len(side.text), side.text))
    if not is_blank(left.text):
        return None  # a bullet or cell walls are left, which the other side may have changed too
    old = iter(_WORD_OR_SIGN.findall(piece.base.text))
    kept = (word in old for word in _WORD_OR_SIGN.findall(_QUOTE_MARKS.sub("", edited.text)))
    if reverses(piece) or not all(kept):
        return conflict(*piece.texts, "one side removed what the other edited")
    result = [Span(left.text, "trunk" if left is piece.trunk else "branch")]
    return proposed(*piece.texts, result, "one side removed text to which the other added no words")


def _woven(piece: Piece) -> Region:
    """Apply both sides' edits, each in its place. Failing that, take a side that holds or can take the other's."""
    texts, clash = piece.texts, "both changed the same words"
    parts = list(parts_of(piece))
    settled = [choice for part in parts if (choice := one_version(part))]
    if len(settled) == len(parts):
        spans = piece.woven(settled)
        clash = fault_in(texts, "".join(span.text for span in spans))
        if not clash:
            return proposed(*texts, spans, _why(piece, settled))
    # A row that kept its columns was compared cell by cell; as a whole, a value could pass for its neighbour's.
    same_columns = 0 < texts[0].count("|") == texts[1].count("|") == texts[2].count("|")
    if not same_columns and (whole := one_version(piece)):
        return proposed(*texts, whole.spans, _why(piece, [whole]))
    if respelt := respelt_rewrite(piece):
        return proposed(*texts, respelt, reason_for(*texts, SPELLING))
    return conflict(*texts, clash)


def _why(piece: Piece, settled: list[SettledPart]) -> str:
    reworded = [choice for choice in settled if not same_words(choice.part.trunk.said, choice.part.branch.said)]
    each_reworded = len({choice.taken is choice.part.trunk for choice in reworded}) == 2
    overlap = any(part.trunk.edits and part.branch.edits for part, _, _ in settled)
    return reason_for(*piece.texts, DIFFERENT_SENTENCES if each_reworded and not overlap else NO_RIVAL_WORDING)
