"""What an edit says, in a form that is the same however it is wrapped or marked up."""

import re

from innernet_tui.text import ledger
from innernet_tui.text.same_word import plain_form
from innernet_tui.text.sentences import sentences

REMOVES = "removes "

_HEADING_OR_FENCE = re.compile(r"^ {0,3}(?:#{1,6}[ \t]|```|~~~).*", re.MULTILINE)
_MARK = re.compile(r"[*_`]")


def claims(before: str, after: str) -> dict[str, str]:
    """The sentences that an edit adds or, if it adds none, those that it removes. Each is under a key to compare by.

    So "20 minutes" → "90 minutes" has nothing in common with "20 minutes" → "45 minutes". Headings are left out, as two
    quite different pages on one subject share them.
    """
    old_blocks, new_blocks = (dict.fromkeys(ledger.body(text).split("\n\n")) for text in (before, after))
    old = _sentences([block for block in old_blocks if block not in new_blocks])
    new = _sentences([block for block in new_blocks if block not in old_blocks])
    added = {key: f"“{sentence}”" for key, sentence in new.items() if key not in old}
    return added or {REMOVES + key: f"removing “{sentence}”" for key, sentence in old.items() if key not in new}


def _sentences(blocks: list[str]) -> dict[str, str]:
    found = sentences(_HEADING_OR_FENCE.sub("", "\n\n".join(blocks)))
    return {_key(sentence): sentence for sentence in found if re.search(r"\w", sentence)}


def _key(sentence: str) -> str:
    """It is in upper case, so that none starts with `REMOVES`."""
    return " ".join(plain_form(_MARK.sub("", sentence)).upper().split()).rstrip(".!")
