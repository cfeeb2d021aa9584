"""A passage as a row of words, in which wrapping is only spacing and the places to cut are known."""

import re
from itertools import pairwise

from innernet_tui.text.diff import UNSPACED
from innernet_tui.text.merge import syntax

# What lies before a word, weakest first. A field is a list marker, a table cell or a line's end.
NOTHING, FIELD, SENTENCE, BLOCK = range(4)
END = "\n"

_APART = UNSPACED + "。，、！？：；"
_WORD = re.compile(
    rf"((?:[^\s`|{_APART}]++|``[^\n]{{1,200}}?``|`[^`\n]{{1,200}}+`|`++)++|[〇一二三四五六七八九十百千万億亿]++|\S)(\s*+)"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z]\.[a-z])(?<!\bvs)(?<!\b[A-Z])[.!?。！？][\"'”’)*_」]*$")
# A line this short was ended on purpose, not by wrapping.
_SHORT_LINE = 40


def _ends_sentence(word: str, following: list[str]) -> bool:
    abbreviated = len(word) < 6 and word[0].isupper() and any(after[0].isdigit() for after in following)  # Jan. 12
    return not abbreviated and bool(_SENTENCE_END.search(word[-8:]))


class Words:
    """A passage as words. `keys[n]` is word `n` as it is compared, and `texts[n]` is that word with the space after
    it.

    Joining `texts` gives the passage back. A line break inside a paragraph is only space, so rewrapping changes no key.
    Punctuation stays on its word, so a number, URL or code span is never split. A line of code is one word.

        "- It is\\n  late. Go.\\n"  has the keys  "-", "It", "is", "late.", "Go.", END

    `breaks[n]` says what lies before word `n`. `inside[n]` says what the block that starts at word `n` is inside.
    """

    __slots__ = ("breaks", "inside", "keys", "texts")

    def __init__(self, lines: list[str], inside: str) -> None:
        self.keys: list[str] = []
        self.texts: list[str] = []
        self.breaks = {0: BLOCK}
        self.inside: dict[int, str] = {}
        wrapped = False
        for line, following in pairwise([*lines, END]):
            if not wrapped:
                self.inside[len(self.keys)] = inside
            was_inside, inside = inside, syntax.after(inside, line)
            if inside != syntax.PROSE or was_inside not in (syntax.PROSE, syntax.TOP) or syntax.is_indented_code(line):
                self._close(line.rstrip() + END, line)
                continue
            if syntax.is_blank(line):
                self._close(line.strip() + END, line)
                continue
            rest = self._continue(line) if wrapped else self._open(line)
            self._add_words(rest)
            wrapped = syntax.wraps(line, following)
            if not wrapped:
                self.texts[-1] = self.texts[-1][:-1]
                self.breaks[len(self.keys)] = FIELD
                self._close(END, END)
            elif len(line) < _SHORT_LINE:
                self.breaks[len(self.keys)] = SENTENCE

    def text(self, start: int, end: int) -> str:
        return "".join(self.texts[start:end])

    def wording(self, start: int, end: int) -> str:
        """Equal just when the words are. A space would not do as a separator: code spans hold spaces."""
        return END.join(self.keys[start:end])

    def _add(self, key: str, text: str) -> None:
        self.keys.append(key)
        self.texts.append(text)

    def _open(self, line: str) -> str:
        """Take a block's indent and marker as one word, and return the rest."""
        marker = syntax.marker(line)
        rest = line[len(marker) :].lstrip()
        if lead := line[: len(line) - len(rest)]:
            self._add(marker.rstrip() or lead.rstrip(END), lead)
            self.breaks[len(self.keys)] = FIELD
        return rest

    def _continue(self, line: str) -> str:
        rest = line.lstrip("> \t").lstrip()
        self.texts[-1] += line[: len(line) - len(rest)]
        return rest

    def _add_words(self, text: str) -> None:
        found = _WORD.findall(text)
        start = len(self.keys)
        self.keys += [key for key, _ in found]
        self.texts += map("".join, found)
        row = text.startswith("|") or " | " in text
        for n, (key, _) in enumerate(found, start):
            if not key[-1].isalnum():
                if key == "|" and row:
                    self.breaks.setdefault(n, FIELD)
                    self.breaks[n + 1] = FIELD
                elif row and key.strip(":").startswith("--") and not key.strip(":-"):
                    # The length of a table's rule is only spacing.
                    self.keys[n] = re.sub("-+", "--", key)
                elif not row and key[-1] != "," and _ends_sentence(key, self.keys[n + 1 : n + 2]):
                    self.breaks[n + 1] = SENTENCE

    def _close(self, key: str, text: str) -> None:
        self._add(key, text)
        self.breaks[len(self.keys)] = BLOCK
