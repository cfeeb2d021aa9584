"""One side moved text that the other edited: the edit follows the text to its new place."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from innernet_tui.model.regions import Merged, Region, Span
from innernet_tui.text.diff import Hunk, hunks, split_lines, split_words
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.line_shapes import marker
from innernet_tui.text.markdown.line_state import NOTHING_OPEN
from innernet_tui.text.merge.passes import merge_lines
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, group_regions, side_of, spans
from innernet_tui.text.merge.tokens import WORD, words_in
from innernet_tui.text.merge.words import SENTENCE, Words

# Moved text is recognised by occurring once on the page. With fewer characters than this it must be a whole line.
_SHORTEST_MOVE = 12
_MOST_SEARCHES = 500
_LONGEST = 400_000


class _Page:
    """A page in which sentences are counted however they are wrapped."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _flat(self) -> str:
        return _unwrapped(self.text)

    @cached_property
    def _lines(self) -> Counter[str]:
        return Counter(map(str.strip, self.text.split("\n")))

    def count(self, sentences: str) -> int:
        flat = _unwrapped(sentences)
        return self._flat.count(flat) if len(flat) >= _SHORTEST_MOVE else self._lines[flat]


def _unwrapped(text: str) -> str:
    return " ".join([word for word in text.split() if word != ">"] if ">" in text else text.split())


def follow_moves(regions: list[Region], base: str, pages: dict[Side, str]) -> None:
    """Settle, in place, each region from which one side moved text that the other edited.

    Trunk moves the Trial section to the end, and the branch changes "fourteen" to "thirty" in it. That looks like a
    removal against an edit. If the old sentence stood once in the base and stands once in trunk, it was moved, and the
    edit is made there. The old place and the new take a side together.
    """
    searches = _MOST_SEARCHES
    groups: list[list[int]] = []
    old_page, new_pages = _Page(base), {side: _Page(page) for side, page in pages.items()}
    for source, region in enumerate(regions):
        if searches < 0:
            break
        for mover in SIDES if region.trunk != region.base != region.branch else ():
            moved, edited = side_of(region, mover), side_of(region, OTHER[mover])
            may_have_moved = region.state == "conflict" or len(region.base) - len(moved) >= _SHORTEST_MOVE
            if not (may_have_moved and region.base) or len(region.base) > _LONGEST or edited in ("", moved):
                continue
            changes = _edited_sentences(region.base, edited) if _may_have_left(region, mover, pages[mover]) else []
            searches -= len(changes) or 1
            if (
                searches < 0
                or not changes
                or not all(
                    _is_small_edit(old, new)
                    and not _Page(moved).count(old)
                    and new_pages[mover].count(old) == 1 == old_page.count(old)
                    for old, new in changes
                )
            ):
                continue
            if targets := _apply_at_destination(regions, changes, mover):
                why = "one side moved this, and the other's edit follows it"
                for n, result in {**targets, source: spans([Span(moved, mover)])}.items():
                    regions[n] = regions[n]._replace(state="proposed", result=result, why=why)
                groups.append([source, *targets])
                break
    if groups:
        group_regions(regions, groups)


def _may_have_left(region: Region, mover: Side, page: str) -> bool:
    """A quick test, which spares cutting the region into sentences.

    The mover must have taken words from the region, and have those that the other side edited somewhere else.
    """
    old, left = Counter(region.base.split()), side_of(region, mover)
    edited = sorted(old.keys() - {">", *side_of(region, OTHER[mover]).split()}, key=lambda word: (len(word), word))
    return all(page.count(word) > left.count(word) for word in edited[-3:]) and not old <= Counter(left.split())


def _is_small_edit(old: str, new: str) -> bool:
    """Whether an edit keeps at least half of the words, or changes only one, and keeps the bullet or number.

    Text that was replaced outright, renumbered or given another form may not belong where the old text went.
    """
    words = set(words_in(old))
    lost = len(words.difference(words_in(new)))
    alike = 2 * lost <= len(words) or lost == 1
    return bool(words) and (not new.strip() or (alike and marker(old).strip() == marker(new).strip()))


def _edited_sentences(old: str, new: str) -> list[tuple[str, str]]:
    """Each edit as the sentences it replaces and their replacement. An insertion takes the sentence above along."""
    a, b = _sentences(old), _sentences(new)
    found: list[Hunk] = []
    for i, i_end, j, j_end in hunks(*([" ".join(sentence.split()) for sentence in side] for side in (a, b))):
        while i > (found[-1].a_end if found else 0) and not WORD.search("".join(a[i:i_end])):
            i, j = i - 1, j - 1
        found.append(Hunk(i, i_end, j, j_end))
    pairs = [("".join(a[i:i_end]), "".join(b[j:j_end])) for i, i_end, j, j_end in found]
    if not all(WORD.search(was) for was, _ in pairs):
        pairs = [(old, new)]
    return [_without_shared_margins(*pair) for pair in pairs]


def _sentences(text: str) -> list[str]:
    words = Words(split_lines(ended(text)), NOTHING_OPEN)
    cuts = [place for place, kind in words.breaks.items() if kind >= SENTENCE]
    return [words.text(start, end) for start, end in pairwise(cuts)]


def _without_shared_margins(old: str, new: str) -> tuple[str, str]:
    """The space around a sentence or block often stays behind when it moves. Text that is removed takes its own."""
    head = min(len(text) - len(text.lstrip("\n")) for text in (old, new))
    return (old[head:].rstrip(), new[head:].rstrip()) if new.strip() else (old[head:], new[head:])


def _finder(old: str) -> re.Pattern[str]:
    """The words with any space between them, and not as the end or the start of a longer sentence."""
    words = r"(?:\s*\n[ \t>]*|[ \t]+)".join(word for word in map(re.escape, old.split()) if word != ">")
    lead = re.escape(old[: len(old) - len(old.lstrip("> \t\n"))])
    start = "^" if len(old) < _SHORTEST_MOVE or marker(old) else r"(?<!\S)(?<![\w,] )"
    end = r"(?=[ \t\r]*$)" if len(old) < _SHORTEST_MOVE or old.rstrip()[-1].isalnum() else r"(?!\S)"
    trail = rf"\s{{0,{len(old) - len(old.rstrip())}}}"
    return re.compile(start + lead + words + end + trail, re.MULTILINE)


def _apply_at_destination(
    regions: list[Region], changes: list[tuple[str, str]], mover: Side
) -> dict[int, tuple[Span, ...]]:
    """New results for the regions where the text arrived, or none unless every change finds its place."""
    results: dict[int, tuple[Span, ...]] = {}
    for old, new in changes:
        finder, longest = _finder(old), max(old.split(), key=len)
        places = (
            (n, k, found)
            for n, region in enumerate(regions)
            for k, span in enumerate(results.get(n, region.result))
            if span.origin == mover and longest in span.text and (found := finder.search(span.text))
        )
        if not (place := next(places, None)):
            return {}
        n, k, found = place
        if (edited := _edited(old, new, found[0], mover)) is None:
            return {}
        result = results.get(n, regions[n].result)
        before, after = Span(found.string[: found.start()], mover), Span(found.string[found.end() :], mover)
        results[n] = spans([*result[:k], before, *edited, after, *result[k + 1 :]])
    return results


def _edited(old: str, new: str, arrived: str, mover: Side) -> list[Span] | None:
    """The text as it arrived, perhaps rewrapped, with the edit from `old` to `new` made to it."""
    if not new.strip():
        return [Span(new, OTHER[mover])]
    text = Merged(tuple(merge_lines(*(f"{version}\n" for version in (old, arrived, new))))).text
    if text is None:
        return None
    words = split_words(text[:-1])
    origins = [mover] * len(words)
    for hunk in hunks(split_words(arrived), words):
        origins[hunk.b_start : hunk.b_end] = [OTHER[mover]] * (hunk.b_end - hunk.b_start)
    return list(map(Span, words, origins))
