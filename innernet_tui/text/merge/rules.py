"""The rules that settle a piece which both sides changed. The first that fits gives the result.

Nobody has read a result that was woven from both sides' edits, so `_fault_in` checks what it now says.
"""

import re
from itertools import chain, pairwise

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.diff import split_lines
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.line_shapes import FENCE_MARK, ITEM_NUMBER, TARGET, is_blank, is_fence
from innernet_tui.text.markdown.line_state import NOTHING_OPEN
from innernet_tui.text.merge.additions import both_added
from innernet_tui.text.merge.containment import one_version
from innernet_tui.text.merge.fields import merge_field
from innernet_tui.text.merge.form import respelt_rewrite
from innernet_tui.text.merge.piece import Piece, SettledPart, WordRange, parts_of
from innernet_tui.text.merge.regions import (
    DIFFERENT_SENTENCES,
    NO_RIVAL_WORDING,
    REMOVED_AND_EDITED,
    conflict,
    proposed,
    reason_for,
    uncontested,
)
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import NEGATION, is_link_tail, unpaired, words_in
from innernet_tui.text.merge.words import END, SENTENCE, Words

_MOST_PAIRS = 200 * 200
_WORD_OR_SIGN = re.compile(r"""\w+|(?<!\S)-(?=\d)|(?<=\d)[.,](?=\d)|[^][`\w\s.,;:!?'"‘’“”()*#|\\/—–-]""")
_CODE_SIGN = re.compile(r"\w+|\S")
# Quote marks, a step's number, a fence's language, tags for emphasis, and a link's target in each of its styles.
_NOT_WORDS = re.compile(
    rf"^[ >]*+(?:{ITEM_NUMBER} |{FENCE_MARK}.*)?|</?(?:b|i|em|strong|code|kbd)>"
    rf'|{TARGET}|\[\[[^][|]++\||(?:href|src)="[^"]*+"',
    re.MULTILINE,
)

# Punctuation that has lost its word: doubled, after a space, opening a line, or around nothing.
_STRAY = re.compile(r"[,;:.!?] *[,;:.!?]|(?:^|\s|\()[,;:.!?)](?!\S)|\(\s*\)|\[\s*\]|\*{4}|\"\"|“”")
# An address that is shown as its own link's words belongs with the target.
_SHOWN_ADDRESS = re.compile(r"\[https?://[^][\s]*+(?=\]\()")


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
    old, new = (iter(_WORD_OR_SIGN.findall(_NOT_WORDS.sub("", side.text))) for side in (piece.base, edited))
    adds_words = not (all(word in old for word in new) or same_words(piece.base.said, edited.said))
    adds_image = edited.text.count("![") > piece.base.text.count("![")
    adds_title = not _title_words(edited) <= _title_words(piece.base)
    if adds_words or adds_image or adds_title or _adds_code(piece.base, edited) or _reverses(piece):
        return conflict(*piece.texts, REMOVED_AND_EDITED)
    result = [Span(left.text, "trunk" if left is piece.trunk else "branch")]
    return proposed(*piece.texts, result, "one side removed text, and with it the other's edit, which adds no words")


def _title_words(version: WordRange) -> set[str]:
    return set(words_in(re.sub(TARGET, "", " ".join(filter(is_link_tail, version.keys)))))


def _adds_code(base: WordRange, edited: WordRange) -> bool:
    """In code every sign counts: `a[i][j]` and `a[i](j)` hold no link's target, and `!` is no punctuation."""
    lines = (key for key in edited.said if key.endswith(END) and not is_fence(key.lstrip("> ")))
    spans = (key.strip("`") for key in edited.keys if key.startswith("`") and not key.endswith(END))
    old = " ".join(_CODE_SIGN.findall(base.text))
    return any(" ".join(_CODE_SIGN.findall(code.lstrip("> "))) not in old for code in chain(lines, spans))


def _woven(piece: Piece) -> Region:
    """Apply both sides' edits, each in its place. Failing that, take a side that holds or can take the other's."""
    texts, clash = piece.texts, "both changed the same words"
    parts = list(parts_of(piece))
    settled = [choice for part in parts if (choice := one_version(part) or respelt_rewrite(part))]
    if len(settled) == len(parts):
        spans = piece.woven(settled)
        clash = _fault_in(texts, "".join(span.text for span in spans))
        if not clash:
            return proposed(*texts, spans, _why(piece, settled))
    # A row that kept its columns was compared cell by cell; as a whole, a value could pass for its neighbour's.
    same_columns = 0 < texts[0].count("|") == texts[1].count("|") == texts[2].count("|")
    if not same_columns and (whole := one_version(piece) or respelt_rewrite(piece)):
        return proposed(*texts, whole.spans, _why(piece, [whole]))
    return conflict(*texts, clash)


def _why(piece: Piece, settled: list[SettledPart]) -> str:
    reworded = [choice for choice in settled if not same_words(choice.part.trunk.said, choice.part.branch.said)]
    each_reworded = len({choice.taken is choice.part.trunk for choice in reworded}) == 2
    overlap = any(part.trunk.edits and part.branch.edits for part, _, _ in settled)
    return reason_for(*piece.texts, DIFFERENT_SENTENCES if each_reworded and not overlap else NO_RIVAL_WORDING)


def _fault_in(texts: tuple[str, str, str], result: str) -> str:
    """Why a person has to see this result of base, trunk and branch. It is empty if nobody has to."""
    if _says_something_new(texts, result):
        return "both changed what this sentence says"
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


def _reverses(piece: Piece) -> bool:
    """Whether a side took out a negation and nothing else."""
    old, edits = piece.base.words, piece.trunk.edits + piece.branch.edits
    return any(
        re.fullmatch(NEGATION, " ".join(old.said(hunk.a_start, hunk.a_end)).casefold())
        for hunk in edits
        if hunk.a_end - hunk.a_start < 3
    )
