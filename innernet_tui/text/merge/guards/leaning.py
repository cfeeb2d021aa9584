"""The guard against an edit that leans on text which the other side removed, or changed in meaning.

| this edit | leans on |
|---|---|
| any | the headings, lead-in, parent items and table head that it stands under |
| a sentence with a pronoun | the sentence before it |
| a tick or a signature | all of its item, row or paragraph |
| a link's new target, also in a definition | the link's words |

Each edit is found in its writer's page and in the merged page, and what it leans on is compared between the two.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Literal

from rapidfuzz import fuzz, process

from innernet_tui.text.markdown.line_shapes import BULLET, LINK_TAIL, links_with_words
from innernet_tui.text.merge.additions import SIDE_BY_SIDE
from innernet_tui.text.merge.guards.covers import SIGN_OFF, lost_cover, lost_subject, misleads
from innernet_tui.text.merge.guards.meaning import (
    Wording,
    stands_as_it_did,
    stands_much_as_it_did,
    turning_words,
    wording,
)
from innernet_tui.text.merge.guards.outline import NOT_SHOWN, Outline, Place, as_parent
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of
from innernet_tui.text.merge.subjects import PERSON, PRONOUN, THING
from innernet_tui.text.merge.tokens import WORD, words_in
from innernet_tui.text.sentences import sentences

# How much of an edited sentence is new: the block that it is in, the sentence, or only some of its words.
_Novelty = Literal["block", "sentence", "words"]

# Below a heading or the first line of a paragraph, nothing stands under the items and lead-ins above it.
_FRESH_START = re.compile(r"\n\n[^\W\d].*\n|^#+ ", re.MULTILINE)
_DEFINED = re.compile(r"^ *+(\[[^]\n]++\]): *+(\S++)", re.MULTILINE)
_MISLEADS = "one side linked words that the other changed"
_INDENT = re.compile(rf"^ +{BULLET} ", re.MULTILINE)
_SET_IN = re.compile(r"^[-*+>|`~=\d \t]", re.MULTILINE)


def leaning_edits(merge: UncheckedMerge) -> Iterator[Finding]:
    for side in SIDES:
        yield from _Reading(merge, side).findings()
        yield from _redefined_links(merge, side)
        yield from _links_left_behind(merge, side)
    for n, region in merge.woven.items():
        if any(misleads(region.base, text, merge.results[n]) for text in (region.trunk, region.branch)):
            yield [n], _MISLEADS


def _redefined_links(merge: UncheckedMerge, side: Side) -> Iterator[Finding]:
    """A new target in "[lead]: bo.md" is judged as if it stood in each "[Ana][lead]" that the other side edited."""
    edited = {n: region for n, region in merge.changed_by[OTHER[side]].items() if "][" in merge.results[n]}
    for at, region in merge.changed_by[side].items() if edited else ():
        old, new = (dict(_DEFINED.findall(text.casefold())) for text in (region.base, side_of(region, side)))
        for n, use in edited.items() if old and old != new else ():
            if misleads(_inlined(use.base, old), _inlined(side_of(use, side), new), _inlined(merge.results[n], new)):
                yield sorted({n, at}), _MISLEADS


def _inlined(text: str, targets: dict[str, str]) -> str:
    return re.sub(LINK_TAIL, lambda tail: f"]({targets.get(tail[0][1:].casefold(), tail[0][2:-1])})", text)


def _links_left_behind(merge: UncheckedMerge, side: Side) -> Iterator[Finding]:
    """A new link or target may go with words that the other side removed, but not if it wrote them again elsewhere."""
    for n, region in merge.changed_by[side].items():
        text = side_of(region, side)
        for words, tail in links_with_words(text) if text != merge.results[n] else ():
            if tail in region.base or tail in merge.results[n] or not words.strip():
                continue
            was = next((f"[{words}{old}" for label, old in links_with_words(region.base) if label == words), words)
            for at, other in merge.changed_by[OTHER[side]].items():
                if at != n and was in merge.results[at] and was not in other.base and tail not in merge.results[at]:
                    yield sorted({n, at}), "one side linked words that the other moved"


def _gains(pronoun: re.Pattern[str], base: str, text: str) -> bool:
    return len(pronoun.findall(text)) > len(pronoun.findall(base))


def _unwrapped(page: Outline, n: int) -> list[str]:
    """A region's words, with the indents of its items."""
    return page.texts[n].split() + _INDENT.findall(page.texts[n])


class _Reading:
    """One side's edits, in the page that it wrote and in the merged page. `differing` has the regions that differ."""

    def __init__(self, merge: UncheckedMerge, side: Side) -> None:
        self.merge, self.side = merge, side
        written = [side_of(region, side) for region in merge.regions]
        merged = [merge.results.get(n, text) for n, text in enumerate(written)]
        for n, region in merge.settled.items():
            if region.why == SIDE_BY_SIDE:  # `additions` has seen to their order, which must not decide a conflict
                merged[n] = f"{written[n]}\n{side_of(region, OTHER[side])}"
        self.written, self.merged = Outline(written), Outline(merged)
        self.differing = {n for n in merge.settled if written[n] != merged[n]}
        self._first_tied: dict[tuple[int, int], int] = {}

    def findings(self) -> Iterator[Finding]:
        for n in self._edited_regions():
            faults = (self._fault(n, own, got, novelty) for own, got, novelty in self._edits(n))
            if finding := next(filter(None, faults), None):
                yield finding

    def _edited_regions(self) -> Iterator[int]:
        """Those with an edit that may lean on a difference. These quick tests spare most the reading of sentences."""
        pages = self.written, self.merged
        reaches = (
            pages[0].reach_of_difference(n, pages[1]) if n in self.differing else 0
            for n in range(len(self.merge.regions))
        )
        farthest = list(accumulate(reaches, max))
        runs = list(
            accumulate(r.state == "unchanged" and bool(_FRESH_START.search(r.base)) for r in self.merge.regions)
        )
        reworded = (
            n for n in sorted(self.differing, reverse=True) if _unwrapped(pages[0], n) != _unwrapped(pages[1], n)
        )
        first_difference = {runs[n]: n for n in reworded}
        for n, region in self.merge.changed_by[self.side].items() if self.differing else ():
            text, (start, end) = self.written.texts[n], self.written.starts[n : n + 2]
            # A region with a group is a move, which an edit of its heading may have followed.
            if region.group or region.trunk == region.branch or not text or text.split() == region.base.split():
                continue
            is_below = first_difference.get(runs[n], n + 1) <= n
            has_pronoun = is_below and (PERSON.search(text) or _gains(PRONOUN, region.base, text))
            is_row = "|" in text and (n in self.merge.woven or (is_below and not text.startswith("|")))
            paragraph = self.written.text.rfind("\n\n", 0, start + 1) + 1
            is_set_in = is_below and _SET_IN.search(self.written.text, paragraph, end)
            if (
                has_pronoun
                or is_row
                or SIGN_OFF.search(text)
                or (start < farthest[n] and self.written.far_above(n) != self.merged.far_above(n))
                or (is_set_in and self.written.parents(n) != self.merged.parents(n))
            ):
                yield n

    def _edits(self, n: int) -> Iterator[tuple[Place, Place, _Novelty]]:
        """Each sentence that this side alone changed in region `n`, what it is in the merged page, and how new it is.

        Where a side has no more sentences than there were, one is new only if next to none of its words are old.
        """
        region, (start, end) = self.merge.regions[n], self.written.starts[n : n + 2]
        places, results = self.written.places(n), self.merged.places(n)
        known = [f" {' '.join(words_in(text))} " for text in (region.base, side_of(region, OTHER[self.side]))]
        has_more = len(sentences(self.written.texts[n])) > len(sentences(region.base))
        old = Counter(words_in(region.base.casefold()))
        edited: list[tuple[Place, bool]] = []
        old_blocks: set[int] = set()
        for place in places if results else ():
            text = self.written.text[max(place.sentence.start, start) : min(place.sentence.end, end)]
            words = Counter(words_in(text.casefold()))
            is_new = (words - old).total() > (0.5 if has_more else 0.9) * words.total()
            old.subtract(words & old)
            if not (has_more and is_new and start <= place.block.start and place.block.end <= end):
                old_blocks.add(place.block.start)
            is_known = any(f" {' '.join(words_in(text))} " in other for other in known)
            if (not is_known or SIGN_OFF.search(text)) and WORD.search(NOT_SHOWN.sub("", text)):
                edited.append((place, is_new))

        at = self.merged.texts[n].find(self.written.texts[n])
        by_offset = {place.sentence.start - self.merged.starts[n] - at: place for place in results if at >= 0}
        texts = [place.sentence.text for place in results]
        for own, is_new in edited:
            got = by_offset.get(own.sentence.start - start)
            # With the other side's edits woven in, it is the likest sentence.
            got = got or results[process.extract(own.sentence.text, texts, scorer=fuzz.ratio, limit=1)[0][2]]
            yield own, got, "block" if own.block.start not in old_blocks else "sentence" if is_new else "words"

    def _fault(self, n: int, own: Place, got: Place, novelty: _Novelty) -> Finding | None:
        block = own.block
        if block.is_prose and got.block.kind == "fence":
            return [n], "the other side made this a code block"
        if not self._stands(own, got, novelty):
            if self._headings(own) != self._headings(got):
                return [n], "the other side changed the heading above this"
            kept = list(map(as_parent, got.block.parents))
            top = next((up for up in block.parents if as_parent(up) and as_parent(up) not in kept), block)
            return self._tied(n, top.start, own.page.end_below(top)), "the other side changed what this stands under"
        # An old "it" or "this" is left to the side that changed the text above it.
        is_new = novelty != "words" or _gains(THING, self.merge.regions[n].base, self.written.texts[n])
        if (is_new or PERSON.search(own.sentence.text)) and (subject := lost_subject(own, got)):
            return self._tied(n, *subject), "the other side changed what this refers to"
        if covered := lost_cover(own, got, self.merge.regions[n].base):
            return self._tied(n, *covered), "one side ticked or signed what the other changed"
        return None

    def _stands(self, own: Place, got: Place, novelty: _Novelty) -> bool:
        """Whether a sentence stands under what its writer put it under. The newer it is, the more that matters."""
        meant, under = (
            [*self._headings(place), *filter(None, map(as_parent, place.block.parents))] for place in (own, got)
        )
        if meant == under or stands_as_it_did(meant, under):
            return True
        is_under_title = self.written.has_title and len(own.block.section.path) == len(meant) == 1
        if (novelty == "block" and not is_under_title) or turning_words(*meant) != turning_words(*under):
            return False
        # A heading that is put in above a paragraph only cuts its section in two. Above an item, it may file it anew.
        still_there = self._merged_titles if own.block.kind == "paragraph" else ()
        return novelty == "words" or stands_much_as_it_did(meant, under, still_there)

    def _headings(self, place: Place) -> list[Wording]:
        """A page's title is over all of its text, so it tells nothing about the text of a section."""
        path = place.block.section.path
        has_title = len(path) > 1 and path[0] in self._page_titles
        return list(map(wording, path[has_title:]))

    @cached_property
    def _page_titles(self) -> list[str]:
        """A second heading of the top level, such as an appendix, leaves the first one the title."""
        pages = self.written, self.merged
        return [page.title for page in pages] if any(page.has_title for page in pages) else []

    @cached_property
    def _merged_titles(self) -> set[Wording]:
        return {wording(section.path[-1]) for section in self.merged.sections if section.path}

    def _tied(self, n: int, start: int, end: int) -> list[int]:
        """What the other side changed at `start:end` takes a side with the edit, so no choice leaves the mixture."""
        first = self._first_tied.setdefault((start, end), n)
        return (
            [first, n] if first != n else sorted({n, *self.differing.intersection(self.written.regions_in(start, end))})
        )
