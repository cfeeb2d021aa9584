"""The guard against two sides each adding their own line about one thing."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from innernet_tui.text.diff import split_lines
from innernet_tui.text.facts import fact_in
from innernet_tui.text.markdown.line_shapes import DEFINITION, ITEM_NUMBER, PARAGRAPH, is_blank, marker, rank
from innernet_tui.text.markdown.line_state import read_line
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, side_of
from innernet_tui.text.merge.subjects import OPEN, normal_name, subjects
from innernet_tui.text.merge.tokens import words_in
from innernet_tui.text.merge.words import first_state
from innernet_tui.text.sentences import paragraph_spans, sentence_starts, unwrapped

_NAMED = re.compile(
    rf"[ \t>]*+(?:(?P<link>{DEFINITION})|\|(?P<row>[^|\w]*+\w[^|\n]*+)\||(?P<step>{ITEM_NUMBER}) "
    r"|(?P<key>[\w-]+)(?::\s*$| = ))"
)
_REFERENCE = "["
_MOST_WANTED = 500
# An item, a row or a line of text, but no tag, fence or label such as "Example:".
_STATES_SOMETHING = re.compile(r"[-*+| ]*+\w.*(?<![:,])")


class _ScopedName(NamedTuple):
    """What a line is about, and where. `scope` holds the headings, items and table header that the line is under."""

    scope: tuple[str, ...]
    name: str


def rival_additions(merge: UncheckedMerge) -> Iterator[Finding]:
    """A key, heading, link reference, step number or statement that each side has once and the result twice.

    Trunk adds "- price: $12" at the top of a list and the branch adds "- price: $15" at its end. The lines merge
    cleanly, but the page would give two prices. Under different headings the two are not rivals.
    """
    subjects_of_both = _added_by_both(merge)
    if not (names := subjects_of_both | _repeated_lines(merge)):
        return

    @cache
    def named(line: str, paragraph: str) -> list[str]:
        """The pages have most lines in common, and reading a line's subjects is slow."""
        return sorted(names & {OPEN + line.strip(), *_names_of(paragraph)})

    def names_in(page: str) -> Iterator[tuple[_ScopedName, int]]:
        return _scoped_names(page, _unwrapped_lines(page) if subjects_of_both else {}, named)

    texts = [merge.results.get(n, region.base) for n, region in enumerate(merge.regions)]
    places: dict[_ScopedName, list[int]] = {}
    for label, offset in names_in("".join(texts)):
        places.setdefault(label, []).append(offset)
    if twice := {label: offsets for label, offsets in places.items() if len(offsets) > 1}:
        ends = list(accumulate(map(len, texts)))
        ours, theirs = (Counter(label for label, _ in names_in(merge.pages[side])) for side in SIDES)
        for label, offsets in twice.items():
            # A key that one side repeats by itself, such as "note:", is a category and not a fact.
            if max(ours[label], theirs[label]) < 2:
                found = {bisect_right(ends, offset) for offset in offsets} & merge.settled.keys()
                what = "their own version of this" if label.name.startswith(OPEN) else repr(label.name[:40])
                yield sorted(found), f"both added {what}"


def _added_by_both(merge: UncheckedMerge) -> set[str]:
    """The names that both sides' new sentences have.

    A sentence that replaces one of the same name is an edit and not new: "price: $12" becoming "price: $15" adds no
    name.
    """
    sentences, names_of = cache(_sentences), cache(_names_of)

    @cache
    def replaced(base: str, text: str) -> set[str]:
        return {name for sentence in sentences(base) - sentences(text) for name in names_of(sentence)}

    added: list[list[tuple[set[str], str, str]]] = []
    for side in sorted(SIDES, key=lambda side: sum(len(merge.results[n]) for n in merge.changed_by[side])):
        found = []
        # The side that wrote more is read only where it has the words of one of the other's names.
        wanted = {frozenset(_letters(name)) for names, _, _ in chain(*added) for name in names}
        for region in merge.changed_by[side].values():
            text, other = side_of(region, side), side_of(region, OTHER[side])
            may_match = not 0 < len(wanted) < _MOST_WANTED or any(map(_letters(text).issuperset, wanted))
            if may_match and text != other and text.strip() and text.split() != region.base.split():
                new = sentences(text).difference(*map(sentences, {region.base, other}))
                found += [(names, region.base, text) for names in map(names_of, new) if names]
        if not found:
            return set()
        added.append(found)
    shared = set.intersection(*({name for names, _, _ in found for name in names} for found in added))
    if not shared:
        return shared
    for found in added:
        new_names = (
            names for names, *texts in found if not shared.isdisjoint(names) and names.isdisjoint(replaced(*texts))
        )
        shared &= set().union(*new_names)
    return shared


def _letters(text: str) -> set[str]:
    """Its words of plain letters. Other words may be written in another way in a name."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("_", " ")
    return {word for word in words_in(plain) if word.isalpha()}


def _repeated_lines(merge: UncheckedMerge) -> set[str]:
    """A line that each side's changes have is its own name, even where one of the two reads as an edit."""
    lines = {n: list(map(str.strip, text.split("\n"))) for n, text in merge.results.items()}
    count = Counter(chain.from_iterable(lines.values()))
    repeated = {line for line, times in count.items() if times > 1 and _STATES_SOMETHING.fullmatch(line)}
    for side in SIDES:
        own = (n for n, region in merge.changed_by[side].items() if region.trunk != region.branch)
        repeated.intersection_update(chain.from_iterable(lines[n] for n in own))
    return {OPEN + line for line in repeated}


def _sentences(text: str) -> set[str]:
    """The first sentence of an item or heading keeps its marker."""
    found = set()
    for line in _unwrapped_lines(text).values():
        lead = len(marker(line))
        cuts = [lead + start for start in sentence_starts(line[lead:])]
        found |= {line[start:end].strip() for start, end in pairwise([0, *cuts, len(line)])}
    return found


def _unwrapped_lines(text: str) -> dict[int, str]:
    """Each paragraph on one line, by its offset. A line that has a key of its own is never part of the one above."""
    found: dict[int, str] = {}
    for start, end in paragraph_spans(text):
        if text.find("\n", start, end - 1) < 0:  # most are one line
            found[start] = " ".join(text[start:end].split())
            continue
        starts, at = [], start
        for line in split_lines(text[start:end]):
            if at == start or _NAMED.match(line) or fact_in(line).key:
                starts.append(at)
            at += len(line)
        found |= {first: unwrapped(text[first:last]) for first, last in pairwise([*starts, end])}
    return found


def _names_of(line: str) -> set[str]:
    """What a line is about: its heading, link reference, first cell, step number or key, or else its subjects."""
    lead = marker(line)
    if rank(line) < PARAGRAPH:
        title = line[len(lead) :].strip()
        return {normal_name(title) or title} if title else set()
    if named := _NAMED.match(line):
        name = named[named.lastgroup or 0].strip().casefold()
        return {name[:-1] if named["link"] else normal_name(name) or name}
    return subjects(line[len(lead) :], item=bool(lead.strip("> \t")))


def _scoped_names(
    text: str, paragraphs: dict[int, str], named: Callable[[str, str], list[str]]
) -> Iterator[tuple[_ScopedName, int]]:
    """The names that `named` gives each line outside code, with the paragraph that starts there, and its offset."""
    above: list[tuple[int, str]] = []
    state, offset, header, previous = first_state(text), 0, "", ""
    for line in split_lines(text):
        if not line.startswith("|"):
            header = ""
        elif not line.strip("|:- \r\n"):
            header = previous
        kind, state, _ = read_line(state, line)
        if kind == "front_matter" and not state.front_matter:
            above = []
        elif kind not in ("fence_start", "fenced") and not is_blank(line):
            depth = rank(line)
            while above and above[-1][0] >= depth:
                above.pop()
            for name in named(line, paragraphs.get(offset, "")):
                yield (
                    _ScopedName(() if name[0] == _REFERENCE else (*(title for _, title in above), header), name),
                    offset,
                )
            if depth != PARAGRAPH or line.rstrip().endswith(":"):
                above.append((depth, line))
        offset, previous = offset + len(line), line
