"""The values that a page states as true now, each with the sentence that says what it is about.

Front matter, comments, the ledger and the targets of links between pages state nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from posixpath import basename

from innernet_tui.model.pages import Ref
from innernet_tui.text import ledger
from innernet_tui.text.markdown.blocks import blanked, verbatim_blocks
from innernet_tui.text.markdown.headings import Heading, headings
from innernet_tui.text.values.patterns import Value, lines_that_may_hold, values_in, values_in_code
from innernet_tui.text.values.words import topic_words

_UNSEEN = re.compile(
    r"(?<=\])\((?!https?:)[^()\n]*+\)|(?<=\]:) ++(?!https?:)\S++|\[\[[^][\n]*+\]\]|<!--[^<\n]*?-->"
    r"|</?[a-z]++(?:\s[^<>\n]*+)?>|\{[{%][^{}\n]*+\}\}?|~~[^~\n]++~~|^[ \t>]*+\d++[.)] ",
    re.MULTILINE,
)
_URL = re.compile(r"https?://[^\s)]+")
_BREAK = re.compile(
    r"""[.!?]["')*_]*+\s++(?![a-z])|[。！？]|\n(?=[ \t>]*+(?:[-*+] |[\n|#"]|\d+[.)] |\[.*\]:))|\n\n|\n {3}"""
)
_LONGEST_SENTENCE = 300  # characters on each side of a value
LONGEST_LINE = 5000  # a longer one is data, not a statement
_NEAR = 5  # topic words on each side of a value


class StatedValue:
    """A value in its sentence, which is `before`, the value as `written`, and `after`."""

    def __init__(self, page: "PageStatements", value: Value, line: int, *, is_code: bool) -> None:
        self.page = page
        self.value = value
        self.line = line
        self.is_code = is_code
        self.written = page.text[value.start : value.end]

    @cached_property
    def before(self) -> str:
        start = max(self.value.start - _LONGEST_SENTENCE, 0)
        if self.is_code or self.is_in_heading:
            return self.page.text[max(start, self.page.starts[self.line]) : self.value.start]
        if (above := self.page.heading_above(self.line)) is not None:
            start = max(start, above.end)
        breaks = [found.end() for found in _BREAK.finditer(self.page.prose, start, self.value.end)]
        start = max([start, *(end for end in breaks if end <= self.value.start)])
        return self.page.prose[start : self.value.start]

    @cached_property
    def after(self) -> str:
        end = self.value.end
        if self.is_code or self.is_in_heading:
            return self.page.text[end : end + _LONGEST_SENTENCE].partition("\n")[0]
        found = _BREAK.search(self.page.prose, end, end + _LONGEST_SENTENCE)
        return self.page.prose[end : found.start() if found else end + _LONGEST_SENTENCE]

    @property
    def sentence(self) -> str:
        return " ".join(f"{self.before}{self.written}{self.after}".split())

    @cached_property
    def sides(self) -> tuple[list[str], list[str]]:
        """The topic words before the value, and those after it."""
        return topic_words(_URL.sub("", self.before)), topic_words(_URL.sub("", self.after))

    @cached_property
    def neighbours(self) -> tuple[list[str], list[str]]:
        """The two words before it, and the one after."""
        left, right = re.findall(r"\w+|\|", self.before[-40:]), re.findall(r"\w+|\|", self.after[:40])
        return [word.lower().replace("an", "a") for word in left[-2:]], right[:1]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.sides[0] + self.sides[1])

    @cached_property
    def near_words(self) -> frozenset[str]:
        return frozenset(self.sides[0][-_NEAR:] + self.sides[1][:_NEAR])

    @cached_property
    def next_words(self) -> frozenset[str]:
        return frozenset(self.sides[0][-2:] + self.sides[1][:1])

    @cached_property
    def heading_words(self) -> frozenset[str]:
        heading = self.page.heading_above(self.line)
        return frozenset(topic_words(heading.title if heading else basename(self.page.ref.name)))

    @property
    def is_in_heading(self) -> bool:
        heading = self.page.heading_above(self.line)
        return heading is not None and self.value.start < heading.end

    @property
    def starts_sentence(self) -> bool:
        return not re.search(r"\w", self.before)


class PageStatements:
    """Nothing is read until it is asked for, as most pages are asked about a line or two."""

    def __init__(self, ref: Ref, text: str) -> None:
        self.ref = ref
        self.text = text
        self._by_term: dict[str, list[StatedValue]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    @property
    def prose(self) -> str:
        """The page above its ledger, with spaces for all that is not prose."""
        return self._parts[0]

    def on_lines(self, numbers: Iterable[int]) -> list[StatedValue]:
        return [
            StatedValue(self, value, number, is_code=number in self._parts[1])
            for number in numbers
            for value in self._values(number)
        ]

    def with_term(self, term: str) -> list[StatedValue]:
        if term not in self._by_term:
            numbers = lines_that_may_hold(self.text, term)
            self._by_term[term] = [stated for stated in self.on_lines(numbers) if term in stated.value.terms]
        return self._by_term[term]

    def terms(self) -> set[str]:
        """Those of every line, found in one pass over the prose where no line is too long for that."""
        prose, code_lines = self._parts
        if max(map(len, self.lines)) > LONGEST_LINE:
            values = chain.from_iterable(map(self._values, range(len(self.lines))))
        else:
            values = chain(values_in(prose), *map(self._values, code_lines))
        return {term for value in values for term in value.terms}

    def heading_above(self, line: int) -> Heading | None:
        index = bisect_right(self._headings, line, key=lambda heading: heading.line)
        return self._headings[index - 1] if index else None

    def _values(self, number: int) -> Iterator[Value]:
        prose, code_lines = self._parts
        line, start = self.lines[number], self.starts[number]
        if not line or len(line) > LONGEST_LINE or start >= len(prose):
            return iter(())
        if number in code_lines:
            return values_in_code(self.text, start + len(line) - len(line.lstrip(" \t$")), start + len(line.rstrip()))
        return values_in(prose, start, start + len(line))

    @cached_property
    def _headings(self) -> list[Heading]:
        return headings(self.text) if self.ref.kind == "dimension" else []

    @cached_property
    def _parts(self) -> tuple[str, set[int]]:
        """The prose, and the numbers of the lines of fenced code."""
        if self.ref.kind == "node":
            return self.text, set()
        body = ledger.body(self.text)
        blocks = verbatim_blocks(body)
        fenced = (range(block.line + 1, block.end_line - 1) for block in blocks if block.kind == "fence")
        prose = _UNSEEN.sub(lambda unseen: " " * len(unseen[0]), blanked(body, blocks))
        return prose, {number for lines in fenced for number in lines}
