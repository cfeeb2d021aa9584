"""Replacing one text wherever it stands, also in the shapes that the program itself gave it."""

import json
import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from innernet_tui.errors import InvalidInput, TooLarge

REDACTED = "[redacted]"
REDACTED_IN_A_NAME = "redacted"  # a branch's name may not hold brackets
SHORTEST = 4
LONGEST = 20_000

_SPACE = r"(?:\s|\\[nrt])+"  # also as JSON escapes it
_JSON_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*+"|-?\d[\d.eE+-]*')
_ID = re.compile(r"(?:\w+:)?[0-9a-f]{32,64}")
_LONGEST_BY_CHANCE = 8
_QUOTED_BY_AN_UNDO = 200
_FEWEST_NEIGHBOURS = 6
_PRIVATE_KEY = r"-----BEGIN (?s:.*?)-----END .*?-----"  # the usual secret of several lines


class Redactor:
    """The text matches exactly, except that any white space matches any other.

    So a private key is found where it was indented, in a ledger line, which joins its lines, and in a node's JSON.
    """

    def __init__(self, text: str) -> None:
        words = text.split()
        self._one_line = " ".join(words)
        if len(self._one_line) < SHORTEST:
            raise InvalidInput(f"The text to remove has under {SHORTEST} characters. Give all of the secret.")
        if len(text) > LONGEST:
            raise TooLarge(f"The text to remove is over the limit of {LONGEST:,} characters. Remove it in parts.")
        pattern = _SPACE.join(map(_any_spelling, words))
        self._exact = re.compile(pattern)
        self._any_case = re.compile(pattern, re.IGNORECASE)
        if self._exact.search(REDACTED):
            raise InvalidInput(f"That text is part of {REDACTED}, which would take its place. Give more of it.")

    def is_in(self, text: str) -> bool:
        return self._exact.search(text) is not None

    def is_only_in_an_id(self, value: str) -> bool:
        """Whether the value is a hash, or an id made from one, in which a short text such as a PIN stands by chance."""
        return len(self._one_line) <= _LONGEST_BY_CHANCE and _ID.fullmatch(value) is not None

    def in_text(self, text: str) -> str:
        return self._checked(self._exact.sub(REDACTED, text))

    def in_message(self, message: str) -> str:
        """A message that quotes the text may have cut it short: `Supersede in plans: key: ghp_4f2…`."""
        message = self.in_text(message)
        start = self._one_line[:SHORTEST]
        if start not in message:
            return message

        def replace_if_cut(found: re.Match[str]) -> str:
            return REDACTED if self._one_line.startswith(found[0]) else found[0]

        cut = "…|”$" if len(message) > _QUOTED_BY_AN_UNDO else "…"  # an undo cuts its quote with no sign
        first = re.escape(start)
        return re.sub(rf"{first}(?:(?!{first})[^\n…])*?(?={cut})", replace_if_cut, message)

    def in_name(self, name: str) -> str:
        """In any letter case, as names are also stored in lower case."""
        replaced = self._any_case.sub(REDACTED_IN_A_NAME, name)
        return self._checked(replaced)

    def in_json(self, text: str) -> str:
        """Valid JSON stays valid: a number that holds the text becomes a string."""
        if not self.is_in(text):
            return text

        def replace(scalar: re.Match[str]) -> str:
            if not self.is_in(scalar[0]):
                return scalar[0]
            value = json.loads(scalar[0]) if scalar[0].startswith('"') else scalar[0]
            return json.dumps(self.in_text(value), ensure_ascii=False)

        return self._checked(_JSON_SCALAR.sub(replace, text))

    def _checked(self, result: str) -> str:
        if self.is_in(result):
            raise InvalidInput(
                f"That text runs across a node's JSON, or into {REDACTED}, so nothing was removed. "
                "Give only the secret value."
            )
        return result


def _any_spelling(word: str) -> str:
    forms = {word, *(unicodedata.normalize(form, word) for form in ("NFC", "NFD"))}
    forms |= {json.dumps(form, ensure_ascii=escape)[1:-1] for form in forms for escape in (False, True)}
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    return re.escape(word) if len(forms) == 1 else f"(?:{'|'.join(map(re.escape, longest_first))})"


def follow_redaction(copy: str, base: str) -> str:
    """Redact a `copy`, made from `base` before that was redacted and perhaps edited since, without knowing the text.

    Whatever stands in the copy where the base has the mark is taken for the text, and is replaced everywhere:

        base    "pin: [redacted]\\n"
        copy    "pin: 4711\\nI changed 4711 today.\\n"
        result  "pin: [redacted]\\nI changed [redacted] today.\\n"

    Where edits leave the text in doubt, nothing is replaced. So if the result has fewer marks than the base, the
    copy may still hold it.
    """
    if REDACTED not in base:
        return copy
    if _fits(copy, base.split(REDACTED)):
        return base
    before, after = base.splitlines(keepends=True), copy.splitlines(keepends=True)
    removed: set[str] = set()
    for change, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
        if change == "replace":
            for line in before[start:end]:
                removed.update(_in_place_of_marks(line, "".join(after[first:last])))
    for text in sorted(removed, key=len, reverse=True):
        if len(text.strip()) >= SHORTEST and text not in REDACTED:
            copy = copy.replace(text, REDACTED)
    return copy


def _fits(copy: str, parts: list[str]) -> bool:
    """Whether the copy is these parts with one and the same text between them, of however many lines."""
    size, spare = divmod(len(copy) - sum(map(len, parts)), len(parts) - 1)
    text = copy[len(parts[0]) :][:size]
    # With one mark, lines added right after it would pass for more of the text.
    is_sure = len(parts) > 2 or "\n" not in text or not parts[1].startswith("\n")
    return is_sure and size > 0 and not spare and text.join(parts) == copy


def _in_place_of_marks(line: str, edited: str) -> Iterator[str]:
    """For each mark in `line`, what `edited` has between the same neighbours, if there is just one such text."""
    parts = line.split(REDACTED)
    for number, (left, right) in enumerate(pairwise(parts)):
        for size in (60, 20, _FEWEST_NEIGHBOURS):
            lead = ("^" if number == 0 and len(left) < size else "") + re.escape(left[-size:])
            tail = (
                re.escape(right[:size].rstrip("\n")) if size > _FEWEST_NEIGHBOURS else re.escape(right[:2].strip("\n"))
            )
            found = set(re.findall(f"{lead}({_PRIVATE_KEY}|.+?){tail or '$'}", edited, re.MULTILINE))
            if len(found) == 1:
                yield found.pop()
                break
