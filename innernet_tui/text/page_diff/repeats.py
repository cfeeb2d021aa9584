"""Edits that are made again and again, on one page or across many."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from innernet_tui.text.changed_words import Replacement
from innernet_tui.text.labels import telling_ends
from innernet_tui.text.page_diff.differences import Difference
from innernet_tui.text.page_diff.matching import Match

RepeatKind = Literal["words", "lines", "form"]

_FEWEST = 3  # places
_TELLING_WORDS = 3  # fewer, put in or taken out, are the same edit only beside the same word
_NEIGHBOUR = 40  # characters in which that word is looked for
_WORD = re.compile(r"\w+")  # so that each part of a path is one


class Place(NamedTuple):
    """Where an edit is made: in the words of a `match`, in its lead if there is no `edit`, or else in whole lines."""

    difference: Difference
    match: Match | None = None
    edit: Replacement | None = None

    @property
    def page(self) -> str:
        return self.difference.new.name


@dataclass(eq=False)
class Repeat:
    """All changes of form count as one edit, however few they are."""

    key: Hashable
    kind: RepeatKind
    places: list[Place]
    short_names: Mapping[str, str]  # of the pages

    @cached_property
    def pages(self) -> Counter[str]:
        return Counter(place.page for place in self.places)


class Repeats:
    """`within` has the repeats that are made in a match or a difference. Of those `explained`, they are all."""

    def __init__(self, differences: Sequence[Difference], names: Sequence[str]) -> None:
        self._short_names = telling_ends(names)
        self.within: dict[Match | Difference, list[Repeat]] = defaultdict(list)
        self.explained: set[Match | Difference] = set()
        self.all: list[Repeat] = []
        forms = [Place(difference) for difference in differences if difference.is_form]
        if forms:
            self._add("form", "form", forms)
        self._find_lines(differences)
        self._find_words(differences)

    def _add(self, key: Hashable, kind: RepeatKind, places: list[Place]) -> None:
        repeat = Repeat(key, kind, places, self._short_names)
        self.all.append(repeat)
        for place in repeat.places:
            self.within[place.match or place.difference].append(repeat)
            if place.match is None:
                self.explained.add(place.difference)

    def _find_lines(self, differences: Sequence[Difference]) -> None:
        places: dict[Hashable, list[Place]] = defaultdict(list)
        for difference in differences:
            # What a heading does depends on the text that follows it, so it is read in each place.
            is_plain = difference.is_whole and all(step.unit.kind != "heading" for step in difference.steps)
            if is_plain:
                lines = tuple((step.kind, step.unit.shape, step.unit.text) for step in difference.steps)
                places[lines].append(Place(difference))
        for key, found in places.items():
            if len(found) >= _FEWEST:
                self._add(key, "lines", found)

    def _find_words(self, differences: Sequence[Difference]) -> None:
        keys = {place: _keys(place) for place in _word_places(differences)}
        times = Counter(key for choices in keys.values() for key in choices)
        places: dict[Hashable, list[Place]] = defaultdict(list)
        for place, choices in keys.items():
            if choices:
                places[max(choices, key=times.__getitem__)].append(place)

        # Where text is rewritten, "a" becomes "the" again and again by chance. That would spare nobody a sentence.
        frequent = {key: found for key, found in places.items() if len(found) >= _FEWEST}
        edits = Counter(place.match for place in keys)
        in_frequent = Counter(place.match for found in frequent.values() for place in found)
        for key, found in frequent.items():
            if sum(in_frequent[match] == edits[match] for match in {place.match for place in found}) > 1:
                self._add(key, "words", found)
        self.explained.update(match for match in edits if match and len(self.within.get(match, ())) == edits[match])


def _word_places(differences: Sequence[Difference]) -> Iterator[Place]:
    for difference in differences:
        for kind, _, match in difference.steps:
            if match and kind in ("edited", "moved_in"):
                if match.is_reshaped:
                    yield Place(difference, match)
                yield from (Place(difference, match, edit) for edit in match.edits)


def _keys(place: Place) -> list[Hashable]:
    """What makes it the same edit as another. A tick or a list's shape has none: there, the item is the news."""
    match = place.match
    assert match is not None
    if place.edit is None:
        is_heading = match.old[0].kind == match.new[0].kind == "heading"
        return [("level", match.old[0].shape, match.new[0].shape)] if is_heading else []
    (start, end), (new_start, new_end) = place.edit
    before, after = match.texts
    old, new = before[start:end], after[new_start:new_end]
    if start <= 2 and before[:3] in ("[ ]", "[x]", "[X]"):
        return []
    changed = old + new
    if (old.strip() and new.strip()) or len(changed.split()) >= _TELLING_WORDS or not any(map(str.isalpha, changed)):
        return [(old, new)]
    word_before = _WORD.findall(before[max(start - _NEIGHBOUR, 0) : start])[-1:]
    word_after = _WORD.findall(before[end : end + _NEIGHBOUR])[:1]
    return [("after", *word_before, old, new), ("before", *word_after, old, new)]
