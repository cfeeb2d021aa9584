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
from innernet_tui.text.markdown.line_shapes import ITEM_NUMBER, marker
from innernet_tui.text.sentences import STOPS, paragraph_spans, sentence_starts
from innernet_tui.text.values.patterns import Value, lines_that_may_hold, values_in, values_in_code, values_on_line
from innernet_tui.text.values.words import COMMON_WORDS, topic_words

_UNSEEN = re.compile(
    r"(?<=\])\((?!https?:)[^()\n]*+\)|(?<=\]:) ++(?!https?:)\S++|\[\[[^][\n]*+\]\]|<!--[^<\n]*?-->"
    r"|</?[a-z]++(?:\s[^<>\n]*+)?>|\{[{%][^{}\n]*+\}\}?|~~[^~\n]++~~"
    rf"|^[ \t>]*+{ITEM_NUMBER} ",
    re.MULTILINE,
)
_CLAUSE_BREAK = re.compile(r"[,;(] |\(| [-–—] |\b(?:and|but|so|because|while|whereas|if|when|once|then|which)\b")
_OFFSET = re.compile(r"\b(?:after|before|from|since)\b")  # `14 days after the trial` is not the trial's length
_LABEL = re.compile(r"(?:(?:localhost|\.\w+|//[\w-]+):|(?P<word>[A-Za-z]+)(?:\.js)?(?: version)?[ :=@*`]+)$")
_FINAL_STOP = re.compile(rf"""[{STOPS}]["')*_]*[\s>]*$""")
_LONGEST_SENTENCE = 300  # characters on each side of a value
LONGEST_LINE = 5000  # a longer one is data, not a statement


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
        text, start, _ = self._surroundings
        return text[max(start, self.value.start - _LONGEST_SENTENCE) : self.value.start]

    @cached_property
    def after(self) -> str:
        text, _, end = self._surroundings
        rest = text[self.value.end : min(end, self.value.end + _LONGEST_SENTENCE)]
        return rest if self._has_the_line else _FINAL_STOP.sub("", rest).rstrip()

    @cached_property
    def _surroundings(self) -> tuple[str, int, int]:
        """The text that has its sentence, and where."""
        page = self.page
        if self._has_the_line:
            return page.text, page.starts[self.line], page.starts[self.line + 1] - 1
        return page.prose, *page.sentence_around(self.value.start)

    @property
    def _has_the_line(self) -> bool:
        """In code, a node or a heading, the whole line counts as the sentence."""
        return self.is_code or self.is_in_heading or self.page.ref.kind == "node"

    @property
    def sentence(self) -> str:
        return " ".join(f"{self.before}{self.written}{self.after}".split())

    @cached_property
    def neighbours(self) -> tuple[list[str], list[str]]:
        """The two words before it, and the one after."""
        left, right = re.findall(r"\w+|\|", self.before[-40:]), re.findall(r"\w+|\|", self.after[:40])
        return [word.lower().replace("an", "a") for word in left[-2:]], right[:1]

    @cached_property
    def words(self) -> frozenset[str]:
        """The topic words of its sentence."""
        return frozenset(topic_words(f"{self.before} {self.after}"))

    @cached_property
    def clause(self) -> tuple[str, str]:
        """The part of `before` and of `after` that is in the value's own clause."""
        return _CLAUSE_BREAK.split(self.before)[-1], _OFFSET.split(_CLAUSE_BREAK.split(self.after)[0])[0]

    @cached_property
    def label(self) -> str:
        """What a number is the number of: `node` in `Node.js 18`, and `port` in `port 8080` and `localhost:8080`."""
        if self.value.sort not in ("number", "version"):
            return ""
        lead = self.page.text[max(self.value.start - 60, self.page.starts[self.line]) : self.value.start]
        found = _LABEL.search(lead)
        word = "" if found is None else (found["word"] or "port").lower()
        return "" if word in COMMON_WORDS - {"go"} else word

    @cached_property
    def heading_words(self) -> frozenset[str]:
        """Above the first heading, the page's name serves as one."""
        heading = self.page.heading_above(self.line)
        return frozenset(topic_words(heading.title if heading else basename(self.page.ref.name)))

    @property
    def is_in_heading(self) -> bool:
        heading = self.page.heading_above(self.line)
        return heading is not None and self.value.start < heading.end

    @cached_property
    def other_values(self) -> list[Value]:
        """Those in the rest of its sentence."""
        return list(values_in(f"{self.before} {self.after}"))

    @property
    def starts_sentence(self) -> bool:
        return not re.search(r"\w", self.before)


class PageStatements:
    """Nothing is read until it is asked for, as most pages are asked about a line or two."""

    def __init__(self, ref: Ref, text: str) -> None:
        self.ref = ref
        self.text = text
        self._by_key: dict[str, list[StatedValue]] = {}
        self._cuts: dict[int, list[int]] = {}  # where each paragraph that was asked about is cut, by its start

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

    def is_code(self, line: int) -> bool:
        return line in self._parts[1]

    def on_lines(self, numbers: Iterable[int]) -> list[StatedValue]:
        return [
            StatedValue(self, value, number, is_code=self.is_code(number))
            for number in numbers
            for value in self._values(number)
        ]

    def with_value(self, value: Value) -> list[StatedValue]:
        if value.key not in self._by_key:
            self._by_key[value.key] = self.places_of(value, lines_that_may_hold(self.text, value.terms[0]))
        return self._by_key[value.key]

    def places_of(self, value: Value, numbers: Iterable[int]) -> list[StatedValue]:
        """Where these lines may state it. A name counts inside a longer one or in code, and by its first word."""
        if value.sort != "name":
            return [stated for stated in self.on_lines(numbers) if stated.value.key == value.key]
        first, _, rest = value.key.partition(" ")
        name = re.compile(rf"(?i)(?<![\w/.@#-]){re.escape(first)}(?: {re.escape(rest)})?(?![\w/-]|\.\w)")
        prose, code_lines = self._parts
        places = []
        for number in numbers:
            is_code, start = number in code_lines, self.starts[number]
            end = start + min(len(self.lines[number]), LONGEST_LINE)
            for found in name.finditer(self.text if is_code else prose, start, end):
                there = Value("name", found[0].lower(), "", *found.span())
                places.append(StatedValue(self, there, number, is_code=is_code))
        return places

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

    def sentence_around(self, offset: int) -> tuple[int, int]:
        """Its start and end. The first sentence of an item has the bullet too."""
        start, end = self._paragraphs[bisect_right(self._paragraphs, (offset, len(self.text))) - 1]
        if start not in self._cuts:
            body = start + len(marker(self.text[start:end]))
            self._cuts[start] = [start, *(body + cut for cut in sentence_starts(self.text[body:end])), end]
        cuts = self._cuts[start]
        index = bisect_right(cuts, offset)
        return cuts[index - 1], cuts[index]

    @cached_property
    def _paragraphs(self) -> list[tuple[int, int]]:
        return list(paragraph_spans(self.text))

    def _values(self, number: int) -> Iterator[Value]:
        prose, code_lines = self._parts
        line, start = self.lines[number], self.starts[number]
        if not 0 < len(line) <= LONGEST_LINE:
            return iter(())
        if number in code_lines:
            return values_in_code(self.text, start + len(line) - len(line.lstrip(" \t$")), start + len(line.rstrip()))
        found = values_on_line(prose[start : start + len(line)])
        return (Value(sort, key, unit, start + first, start + last) for sort, key, unit, first, last in found)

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
