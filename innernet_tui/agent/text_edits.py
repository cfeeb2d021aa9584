"""Changing part of a page's text, for an agent that has not read the rest."""

import re

from rapidfuzz import fuzz

from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.pages import Page
from innernet_tui.text import ledger
from innernet_tui.text.markdown.line_shapes import ITEM_MARK
from innernet_tui.text.tokens import clip

_COMPARED = 200  # characters at the start of the text that is sought
_LEAST_LIKENESS = 60
_LONGEST_OFFER = 4000
_ITEM_OR_ROW = re.compile(rf"[ \t]*(?:{ITEM_MARK}[ \t]|\|)")


class TextNotFound(NotFound):
    """It offers the lines that are most like the text, with the page's label."""

    def __init__(self, page: Page, sought: str) -> None:
        text, lines = page.content, None
        if match := fuzz.partial_ratio_alignment(sought[:_COMPARED], text, score_cutoff=_LEAST_LIKENESS):
            first, last = match.dest_start, match.dest_end + len(sought[_COMPARED:])
            before, after = text[:first].rpartition("\n")[2], text[last - 1 :].partition("\n")[0]
            lines = clip((before[-_COMPARED:] + text[first : last - 1] + after[:_COMPARED]).strip("\n"), _LONGEST_OFFER)
        self.offer = {**(page.label if page.unreviewed else {}), "nearest": lines}
        way_out = "If `nearest` is what you meant," if lines else "Read it with innernet_get_dimension, and"
        super().__init__(f"{page.name!r} does not have that text, so nothing was written. {way_out} quote it exactly.")


def replaced_once(page: Page, old: str, new: str) -> str:
    at = page.content.find(old)
    if at < 0:
        raise TextNotFound(page, old)
    if page.content.find(old, at + 1) >= 0:
        times = max(page.content.count(old), 2)  # `count` misses places that overlap
        raise InvalidInput(f"{page.name!r} has that text {times} times. Quote more around it, so that it is one.")
    return page.content[:at] + new + page.content[at + len(old) :]


def appended(page: Page, new: str) -> str:
    """Above the ledger, as a paragraph of its own. An item goes on with a list, and a row with a table."""
    if not new.strip():
        raise InvalidInput("Give the text to append as `new`, or the text to remove as `old`.")
    body = ledger.body(page.content)
    above, history = body.rstrip("\n"), page.content[len(body) :]
    goes_on = _ITEM_OR_ROW.match(new) and _ITEM_OR_ROW.match(above.rpartition("\n")[2])
    text = ("\n" if goes_on else "\n\n").join(filter(None, (above, new.strip("\n"))))
    return f"{text}\n\n{history}" if history else f"{text}\n"
