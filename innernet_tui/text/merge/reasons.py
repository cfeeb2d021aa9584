"""The reason shown with a proposal. A claim about a whole region is read off that region's texts, so it is true."""

import re

from innernet_tui.text.markdown.line_shapes import marker
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import said_in

WRAPPING = "one side changed only the wrapping or spacing"
SAME = "both made the same edit"
FORM = "one side changed only punctuation, markup or a link's target"
SPELLING = "one side changed only spelling, capitals or form"
SAME_WORDS = "both made the same edit to the words"
NO_RIVAL_WORDING = "in each sentence, one side's words hold the other's edits"
DIFFERENT_SENTENCES = "the edits touch different sentences or cells"
DIFFERENT_LINES = "the edits touch different lines"

_ABOUT_THE_WHOLE = {WRAPPING, SAME, FORM, SPELLING, SAME_WORDS, DIFFERENT_SENTENCES, DIFFERENT_LINES}
# A dash alone in a cell is a value, and no punctuation.
_DASH_CELL = re.compile(r"\| +[-–—*] +(?=\|)")


def reason_for(base: str, trunk: str, branch: str, otherwise: str) -> str:
    old, ours, theirs = map(_unspaced, (base, trunk, branch))
    if old in (ours, theirs):
        return WRAPPING
    if ours == theirs:
        return SAME
    was, here, there = map(_said, (base, trunk, branch))
    if was in (here, there):
        return FORM
    if same_words(was, here) or same_words(was, there):
        return SPELLING
    return SAME_WORDS if here == there else otherwise


def joined_reason(base: str, trunk: str, branch: str, own: list[str], otherwise: str) -> str:
    """The reason for several regions as one. `own` has their reasons, which may not hold for all of the text."""
    if particular := [why for why in dict.fromkeys(own) if why not in _ABOUT_THE_WHOLE]:
        return "; ".join(particular)
    return reason_for(base, trunk, branch, otherwise)


def _unspaced(text: str) -> str:
    """A quote's marks at the start of a line move when it is rewrapped, and a table's rule grows with its cells."""
    first, *rest = text.split("\n")
    lines = first, *(line.lstrip("> \t") for line in rest)
    return "".join("".join(line.replace("-", "") if line.startswith("|-") else line for line in lines).split())


def _said(text: str) -> list[str]:
    text = _DASH_CELL.sub("|none", text)
    return [word for line in text.split("\n") for word in said_in(line[len(marker(line)) :])]
