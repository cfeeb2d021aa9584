"""Guards for text whose meaning comes from the heading above it."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import accumulate

from innernet_tui.text.markdown.headings import Heading, headings
from innernet_tui.text.markdown.inline import ANGLED, DEFINITION
from innernet_tui.text.merge.guards.structure import TABLE_HEAD
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge, may_have_heading
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import NEGATION, WORD, said_in, words_in
from innernet_tui.text.sentences import sentences_in

# A section's number, as in "2.1. Plans", and an anchor or class, as in "Plans {#plans}".
_NOT_THE_TITLE = re.compile(
    r"^(?:\d+\.)*\d{1,2}[.)] +(?=\D)|^\d{1,2}(?:\.\d{1,2})? +(?=[A-Z])|\{[#.:][^{}]*\}$|<[^<>]*>"
)
_NOT_SHOWN = re.compile(rf"^[ >]*(?:{DEFINITION}|\{{[:%]).*|{ANGLED}")
_ARTICLES = {"a", "an", "the"}
# A line that was meant as a heading and is none to Markdown: all in bold, or with no space after its hashes.
_ALMOST_A_HEADING = re.compile(r"^(?:\*\*([^*\n]+)\*\*:?|#+(\w.*)) *$", re.MULTILINE)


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
    text = TABLE_HEAD.sub("", text)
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
