"""A passage as a row of words, in which wrapping is only spacing, and its place and the places to cut are known."""

import re
from itertools import accumulate, pairwise
from typing import Literal

from innernet_tui.text.markdown.front_matter import CLOSERS, front_matter_end
from innernet_tui.text.markdown.line_shapes import BULLET, is_blank, is_indented_code, marker
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, PAGE_START, LineKind, LineState, read_line
from innernet_tui.text.merge.tokens import said, tokens
from innernet_tui.text.sentences import paragraph_goes_on, sentence_starts

# What lies before a word, weakest first. A field is a list marker, a table cell or a line's end.
NOTHING, FIELD, SENTENCE, BLOCK = range(4)
END = "\n"

# An indented line is prose, as under `!!! note`, if it has a run of plain words or ends a sentence.
_READS_AS_PROSE = re.compile(rf"(?: [^\W\d_]++,?){{5}}|[^\W\d_]\.\s*$|^\s*+{BULLET} ")

Place = Literal["top", "front_matter", "prose", "code"]


class Words:
    """A passage as words. `keys[n]` is word `n` as it is compared, and `texts[n]` is that word with the space after it.

    Joining `texts` gives the passage back. A line break inside a paragraph is only space, so rewrapping changes no key.
    A word is one of `tokens`, a block's marker, or a whole line of code.

        "- It is\\n  late. Go.\\n"  has the keys  "-", "It", "is", "late", ".", "Go", ".", END

    `says[n]` is what word `n` says, which is empty for form. `breaks[n]` is what lies before it. `places[n]` is the
    place of the block that starts at word `n`. `markers` has the words that are a bullet, number, indent or cell wall.
    """

    __slots__ = ("breaks", "keys", "markers", "places", "says", "texts")

    def __init__(self, lines: list[str], state: LineState) -> None:
        self.keys: list[str] = []
        self.texts: list[str] = []
        self.says: list[str] = []
        self.markers: set[int] = set()
        self.breaks = {0: BLOCK}
        self.places: dict[int, Place] = {}
        wrapped, start, first_line = False, 0, ""
        for line, following in pairwise([*lines, END]):
            if not wrapped:
                start, first_line = len(self.keys), line
                self.places[start] = place_of(state)
            kind, state, _ = read_line(state, line)
            is_verbatim = _is_verbatim(kind, line)
            if is_verbatim or is_blank(line):
                key = line.rstrip() if is_verbatim else line.strip()
                self._close(key + END, line, "" if is_blank(line) else key + END)
                wrapped = False
                continue
            self._add_words(self._continue(line) if wrapped else self._open(line))
            wrapped = paragraph_goes_on(first_line, line, following) and (
                following[0].isalpha() or not _is_verbatim(read_line(state, following)[0], following)
            )
            if not wrapped:
                self.texts[-1] = self.texts[-1][:-1]
                self._find_sentences(start)
                self.breaks[len(self.keys)] = FIELD
                self._close(END, END, "")
        self.breaks = dict(sorted(self.breaks.items()))

    def text(self, start: int, end: int) -> str:
        return "".join(self.texts[start:end])

    def wording(self, start: int, end: int) -> str:
        """Equal just when the words are. A space would not do as a separator: code spans hold spaces."""
        return END.join(self.keys[start:end])

    def said(self, start: int, end: int) -> list[str]:
        return list(filter(None, self.says[start:end]))

    def _add(self, key: str, text: str, says: str) -> None:
        self.keys.append(key)
        self.texts.append(text)
        self.says.append(says)

    def _close(self, key: str, text: str, says: str) -> None:
        self._add(key, text, says)
        self.breaks[len(self.keys)] = BLOCK

    def _open(self, line: str) -> str:
        """Take a block's indent and marker as one word, and return the rest."""
        opening = marker(line)
        rest = line[len(opening) :].lstrip()
        if lead := line[: len(line) - len(rest)]:
            self.markers.add(len(self.keys))
            self._add(opening.rstrip() or lead.rstrip(END), lead, "")
            self.breaks[len(self.keys)] = FIELD
        return rest

    def _continue(self, line: str) -> str:
        rest = line.lstrip("> \t").lstrip()
        self.texts[-1] += line[: len(line) - len(rest)]
        return rest

    def _add_words(self, text: str) -> None:
        found = tokens(text)
        start = len(self.keys)
        self.keys += [key for key, _ in found]
        self.texts += map("".join, found)
        self.says += map(said, self.keys[start:])
        if text.startswith("|") or " | " in text:
            self._find_cells(start)

    def _find_cells(self, start: int) -> None:
        is_rule = not "".join(self.keys[start:]).strip("|:-")
        for n in range(start, len(self.keys)):
            if self.keys[n] == "|":
                self.markers.add(n)
                self.breaks.setdefault(n, FIELD)
                self.breaks[n + 1] = FIELD
            elif is_rule:  # its length is only spacing
                self.keys[n], self.says[n] = re.sub("--+", "--", self.keys[n]), ""
            elif n - 1 in self.markers and self.keys[n + 1 : n + 2] == ["|"]:  # a dash alone in a cell is its value
                self.says[n] = self.says[n] or self.keys[n]

    def _find_sentences(self, start: int) -> None:
        """Mark the sentences of the paragraph that runs from word `start` to the last. A row has only cells."""
        keys, end = self.keys, len(self.keys)
        if "|" in keys[start:] and any(keys[n] == "|" for n in self.markers.intersection(range(start, end))):
            return
        if start in self.markers:
            start += 1
        if starts := set(sentence_starts(self.text(start, end))):
            ends_of_words = accumulate(map(len, self.texts[start:]))
            self.breaks |= {n: SENTENCE for n, offset in enumerate(ends_of_words, start + 1) if offset in starts}


def _is_verbatim(kind: LineKind, line: str) -> bool:
    if kind in ("front_matter", "fence_start", "fenced") or is_indented_code(line):
        return True
    return kind == "indented" and not _READS_AS_PROSE.search(line)


def place_of(state: LineState) -> Place:
    """The place of the line that comes next."""
    if state.fence:
        return "code"
    if state.front_matter:
        return "front_matter"
    return "top" if state.at_page_start else "prose"


def first_state(*pages: str) -> LineState:
    """The state above the first line of these versions. A `---` there may be only a rule."""
    opens_with_rule = any(page.startswith(tuple(CLOSERS)) for page in pages) and not any(map(front_matter_end, pages))
    return NOTHING_OPEN if opens_with_rule else PAGE_START
