"""Guards for new text that relies on a heading, list or table that the other side changed, and for fences."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import accumulate, chain

from innernet_tui.text.diff import split_lines
from innernet_tui.text.lines import may_have_fence
from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.markdown.headings import Heading, headings
from innernet_tui.text.markdown.line_shapes import ANGLED, BULLET, DEFINITION, FENCE_MARK, PARAGRAPH, is_blank, rank
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, LineState, after_lines
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge, may_have_heading
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import MARKUP, NEGATION, WORD, said_in, words_in
from innernet_tui.text.sentences import sentences_in

_BULLET = re.compile(rf"[ \t]*{BULLET} ")
_TABLE_HEAD = re.compile(r"^(\|.*)\n[|: ]*+-[-|: \r]*+$", re.MULTILINE)
_FENCE_MARK = re.compile(FENCE_MARK)
_MOST_NEIGHBOURS = 30

# A section's number, as in "2.1. Plans", and an anchor or class, as in "Plans {#plans}".
_NOT_THE_TITLE = re.compile(
    r"^(?:\d+\.)*\d{1,2}[.)] +(?=\D)|^\d{1,2}(?:\.\d{1,2})? +(?=[A-Z])|\{[#.:][^{}]*\}$|<[^<>]*>"
)
_NOT_SHOWN = re.compile(rf"^[ >]*(?:{DEFINITION}|\{{[:%]).*|{ANGLED}")
_ARTICLES = {"a", "an", "the"}
# A line that was meant as a heading and is none to Markdown: all in bold, or with no space after its hashes.
_ALMOST_A_HEADING = re.compile(r"^(?:\*\*([^*\n]+)\*\*:?|#+(\w.*)) *$", re.MULTILINE)


def parent_removed(merge: UncheckedMerge) -> Iterator[Finding]:
    """Text added under a heading or item that the other side removed.

    Trunk removes "- b" and the branch adds " - b1" under it, which would become a child of "- a".
    """
    for n, side, first_line in merge.additions:
        depth, above = rank(first_line), _neighbours(merge, n, -1)
        for count, m in enumerate(above, 1):
            versions = side_of(merge.regions[m], side), merge.results[m]
            had, has = (min(map(rank, _lines(text)), default=depth) for text in versions)
            if PARAGRAPH != had < min(depth, has) and has >= min(depth, PARAGRAPH):
                yield [n, *above[:count]], "one side added under what the other removed"
            if PARAGRAPH != min(had, has) < depth:
                break


def list_form_changed(merge: UncheckedMerge) -> Iterator[Finding]:
    """A line added to a table, list or block of code that the other side gave another form.

    Trunk adds a third column to every row, and the branch adds a row of two.
    """
    for n, side, first_line in merge.additions:
        near = [m for step in (-1, 1) for m in _neighbours(merge, n, step)[:1]]
        if not _is_listed(first_line):  # then the lines that touch it count, if they still have their words
            near = [
                m for m in near if abs(m - n) == 1 and _reindents(side_of(merge.regions[m], side), merge.results[m])
            ]
        form = _form(first_line)
        before = {_form(line) for m in near for line in _lines(side_of(merge.regions[m], side))}
        after = {_form(line) for m in near for line in _lines(merge.results[m])}
        if form in before and after and form not in after:
            yield [n], "the other side changed the form of the lines around this"


def columns_changed(merge: UncheckedMerge) -> Iterator[Finding]:
    """A row added to a table whose columns the other side renamed or reordered."""
    rows = [(n, side) for n, side, first_line in merge.additions if first_line.startswith("|")]
    for side in {side for _, side in rows}:
        written = [side_of(region, side) for region in merge.regions]
        merged = [merge.results.get(n, text) for n, text in enumerate(written)]
        added = [n for n, by in rows if by == side]
        for n, was, now in zip(added, _headers(written, added), _headers(merged, added), strict=True):
            if was != now:
                yield [n], "the other side changed this table's columns"


def _headers(texts: list[str], wanted: list[int]) -> Iterator[list[str]]:
    """The words of the last table header above each of the `wanted` texts."""
    starts, found = [0, *accumulate(map(len, texts))], list(_TABLE_HEAD.finditer("".join(texts)))
    for n in wanted:
        above = bisect_left(found, starts[n], key=re.Match.start)
        yield words_in(MARKUP.sub("", found[above - 1][1]).casefold()) if above else []


def blank_line_filled(merge: UncheckedMerge) -> Iterator[Finding]:
    """A new block that its writer set off with a blank line, which the other side filled.

    The branch adds the rule "---" below a blank line, and trunk types on that line. The rule would underline trunk's
    text and make it a heading.
    """
    for n, side, first_line in merge.additions:
        if n - 1 in merge.settled and not _is_listed(first_line) and merge.results[n].startswith(first_line):
            above = "".join(split_lines(merge.results[n - 1])[-1:])
            filled = side_of(merge.regions[n - 1], side) in ("\n", "\r\n") and not is_blank(above)
            # Lines that open alike, such as link references, make a list.
            if filled and above[:1] != first_line[:1]:
                yield [n - 1, n], "together the edits would join two paragraphs"


def prose_in_new_fence(merge: UncheckedMerge) -> Iterator[Finding]:
    """Prose that one side wrote where the other has put a fence around the text."""
    for side in SIDES:
        if not any(_moves_a_fence(merge, n, side) for n in merge.changed_by[OTHER[side]]):
            continue
        written = merged = NOTHING_OPEN
        for n, region in enumerate(merge.regions[: max(merge.changed_by[side], default=0) + 1]):
            text = side_of(region, side)
            # An edit of indented code that was woven into the fenced line has only followed that line.
            is_own = n in merge.changed_by[side] and not (n in merge.woven and text.startswith(("    ", "\t")))
            if not written.fence and merged.fence and is_own and _is_prose(text):
                yield [n], "the other side made this a code block"
            result = merge.results.get(n, text)
            written, merged = _after(written, text), _after(merged, result)


def _moves_a_fence(merge: UncheckedMerge, n: int, side: Side) -> bool:
    """Whether a region's result may leave a fence open or shut where the side's own text does not."""
    marks = map(_FENCE_MARK.findall, filter(may_have_fence, (side_of(merge.regions[n], side), merge.results[n])))
    return any(count % 2 for count in Counter(chain(*marks)).values())


def _is_prose(text: str) -> bool:
    return bool(text.strip()) and not may_have_fence(text)


def _after(state: LineState, text: str) -> LineState:
    return after_lines(state, split_lines(text)) if may_have_fence(text) else state


def fence_left_open(merge: UncheckedMerge) -> Iterator[Finding]:
    """Each side closed one fence at a different place, so the second closing line opens another."""
    fenced = [n for n, text in merge.results.items() if may_have_fence(text) or may_have_fence(merge.regions[n].base)]
    if not all(any(_moves_a_fence(merge, n, side) for n in fenced) for side in SIDES):
        return
    for side in SIDES:
        merged = "".join(merge.results.get(n, side_of(region, side)) for n, region in enumerate(merge.regions))
        if _unclosed(merged) <= max(map(_unclosed, merge.pages.values())):
            return
    yield fenced, "together the edits would leave a code block open"


def _unclosed(page: str) -> int:
    return sum(block.is_unclosed for block in fences(page))


def _neighbours(merge: UncheckedMerge, n: int, step: int) -> list[int]:
    """The changed regions next to region `n`, upward or downward, as far as the first unchanged text."""
    found: list[int] = []
    while 0 <= (n := n + step) < len(merge.regions) and len(found) < _MOST_NEIGHBOURS:
        if n in merge.settled:
            found.append(n)
        elif merge.regions[n].base.strip():
            break
    return found


def _lines(text: str) -> list[str]:
    return [line for line in split_lines(text) if not is_blank(line)]


def _is_listed(line: str) -> bool:
    return line.startswith("|") or bool(_BULLET.match(line))


def _reindents(was: str, now: str) -> bool:
    return [line.lstrip("> \t") for line in split_lines(was)] == [line.lstrip("> \t") for line in split_lines(now)]


def _form(line: str) -> str:
    """A row's columns, an item's indent and bullet, or else the line's indent and quote marks."""
    if line.startswith("|"):
        return "|" * (line.count("|") - line.count("\\|"))
    return bullet[0] if (bullet := _BULLET.match(line)) else line[: len(line) - len(line.lstrip("> \t"))]


class _Outline:
    """One version of the page, given region by region. Headings with a title in `passed_over` are read as text."""

    def __init__(self, texts: list[str], passed_over: Container[str] = ()) -> None:
        self.texts, self._passed_over = texts, passed_over

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.texts))]

    @cached_property
    def _paths(self) -> tuple[list[int], list[list[Heading]]]:
        found = [heading for heading in headings("".join(self.texts)) if heading.title not in self._passed_over]
        # A page's one title is over all of its text, so it tells nothing about the text of a section.
        has_title = len(found) > 1 and all(heading.level > found[0].level for heading in found[1:])
        paths: list[list[Heading]] = [[]]
        for heading in found:
            above = paths[-1].copy()
            while above and (above[-1].level >= heading.level or (has_title and above[-1] is found[0])):
                above.pop()
            paths.append([*above, heading])
        return [heading.start for heading in found], paths

    def titles_over(self, n: int, text: str) -> list[list[str]] | None:
        """The words of the headings over `text` in region `n`, from the top down, with its own if it is one."""
        at = self.texts[n].find(text)
        if at < 0:
            return None
        return [said_in(_NOT_THE_TITLE.sub("", title)) for title in self.path_at(n, at)]

    def path_at(self, n: int, offset: int = 0) -> list[str]:
        starts, paths = self._paths
        return [heading.title for heading in paths[bisect_right(starts, self._starts[n] + offset)]]


def heading_changed(merge: UncheckedMerge) -> Iterator[Finding]:
    """New text that would land under other headings than its writer put it under.

    The branch adds a fix under "Unreleased", and trunk makes that heading "1.1.0" or puts "1.1.0" below it.
    """
    for side in SIDES:
        if not any(merge.changed_headings[OTHER[side]]):
            continue
        written = _Outline([side_of(region, side) for region in merge.regions])
        results = [merge.results.get(n, text) for n, text in enumerate(written.texts)]
        merged = _Outline(results, _made_headings(merge, OTHER[side]))
        for n, region in merge.changed_by[side].items():
            if region.group:
                continue  # a move, which an edit of its heading may have followed
            if not any(map(may_have_heading, region[1:4])) and written.path_at(n) == merged.path_at(n):
                continue
            for sentence in _new_sentences(side_of(region, side), region.base, side_of(region, OTHER[side])):
                meant, got = written.titles_over(n, sentence), merged.titles_over(n, sentence)
                if meant is None or got is None:
                    continue
                # A sentence in an old paragraph goes with that paragraph when its heading is only taken away.
                if not (_same_place(meant, got) or (region.base.strip() and got == meant[: len(got)])):
                    yield [n], "the other side changed the heading above this"
                    break


def _made_headings(merge: UncheckedMerge, side: Side) -> set[str]:
    """The titles that a side only gave a heading's form, where they stood: "**Plans**" became "## Plans"."""
    return {
        heading.title
        for region in merge.changed_by[side].values()
        for bold, unspaced in _ALMOST_A_HEADING.findall(region.base)
        for heading in headings(side_of(region, side))
        if same_words(said_in(heading.title), said_in(bold or unspaced))
    }


def _new_sentences(text: str, base: str, other: str) -> Iterator[str]:
    """The sentences that a side added to what the other side has. An edit of an old sentence is none.

    Where a side has no more sentences than there were, one is new only if next to none of its words are old.
    """
    now, was = _shown_sentences(text), _shown_sentences(base)
    least_new = 0.5 if len(now) > len(was) else 0.9
    old = Counter(words_in(base.casefold()))
    for sentence in now:
        words = Counter(words_in(sentence.casefold()))
        new = words - old
        old -= words
        if new.total() > least_new * words.total() and sentence not in other:
            yield sentence


def _shown_sentences(text: str) -> list[str]:
    """Each as it is written, so that it can be found again."""
    text = _TABLE_HEAD.sub("", text)
    written = (text[sentence.start : sentence.end] for sentence in sentences_in(text))
    return [sentence for sentence in written if WORD.search(_NOT_SHOWN.sub("", sentence))]


def _same_place(meant: list[list[str]], got: list[list[str]]) -> bool:
    """The nearest heading must mean the same. Those further up may have gone, but none may be new."""
    if not (meant and got):
        return not got and not meant
    outer = iter(meant[:-1])
    return _means_the_same(meant[-1], got[-1]) and all(
        any(_means_the_same(was, now) for was in outer) for now in got[:-1]
    )


def _means_the_same(was: list[str], now: list[str]) -> bool:
    """A title may be respelt, or widened: "Health insurance" still fits under "Health and life insurance".

    A word more narrows it ("Old plans"), and a word less may turn it round ("Not allowed").
    """
    was, now = (["and" if word == "&" else word for word in title if word != "?"] for title in (was, now))
    if same_words(was, now) or _decorates(was, now) or _decorates(now, was):
        return True
    old, new = ({word.casefold().removesuffix("s") for word in title} - _ARTICLES for title in (was, now))
    added = new - old
    is_plain = all(word.isalpha() and not re.fullmatch(NEGATION, word) for word in added)
    return old <= new and (not added or (is_plain and "and" in added))


def _decorates(plain: list[str], title: list[str]) -> bool:
    """Whether a title is the plain one with an emoji before it. One emoji for another may be a new status."""
    is_emoji = bool(title) and unicodedata.category(title[0][0]) == "So" and not WORD.search(title[0])
    return is_emoji and bool(plain) and same_words(plain, title[1:])
