"""Which of the texts that are gone went on under a new name.

A gone text and a new one are a pair if at least half of their wording is the same, and no third text explains that.
Wording is pairs of neighbouring words, so wrapping and marks do not count. Say that `alice` is gone, `carol` is new
and `bob` stays, all from one template. The first two share most of their wording, but `bob` has that too. What is
left of them is their own, and that differs, so they are no pair.

Each text is compared with only the few that an index finds for it, so the time grows with the words, not the pairs.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

_LEAST_LIKENESS = 0.5
_NEARLY_THE_SAME = 0.8
_COMMON = 8  # wording that this many texts have says little about any one of them
_CANDIDATES = 3

# Chinese, Japanese and Thai have no spaces, so there each character counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = f"[{_UNSPACED}]|[^\\W{_UNSPACED}]+"  # slow to compile, so that waits until it is needed
_ASCII_GAPS = bytes(code if code > 127 or chr(code).isalnum() or chr(code) == "_" else 32 for code in range(256))

Staying = Callable[[Mapping[str, str]], Iterable[str]]


class _Text(NamedTuple):
    name: str
    wording: frozenset[int]


def pair_moves(gone: Mapping[str, str], new: Mapping[str, str], staying: Staying) -> dict[str, str]:
    """The new name of each text that moved, by its old name. `gone` and `new` are texts by their names or paths.

    `staying` gives the texts that stay. It is called at most once, with the likely pairs, so that a caller who has
    many texts can give just those near them.
    """
    olds, news = _Index(gone.items()), _Index(new.items())
    likely = _likely_pairs(olds, news)
    if not likely:
        return {}
    texts = staying({old.name: moved.name for old, moved in likely})
    others = _Index((("", text) for text in texts), asked_about=chain.from_iterable(likely))
    pairs = {}
    for old, moved in likely:
        rivals = {*others.like(old), *others.like(moved)}
        if not any(_explains(rival, old, moved) for rival in rivals):
            pairs[old.name] = moved.name
    return pairs


class _Index:
    """Texts by their wording, and by how their names end. Given `asked_about`, it indexes only wording of those."""

    def __init__(self, texts: Iterable[tuple[str, str]], asked_about: Iterable[_Text] = ()) -> None:
        self._wanted = {words for text in asked_about for words in text.wording}
        self.texts = [_Text(name, _wording(text)) for name, text in sorted(texts)]
        self._by_ending: dict[str, list[_Text]] = {}
        self._copies: dict[frozenset[int], list[_Text]] = {}
        for text in self.texts:
            self._copies.setdefault(text.wording, []).append(text)
            for ending in _endings(text.name):
                self._by_ending.setdefault(ending, []).append(text)

    @cached_property
    def _by_wording(self) -> dict[int, tuple[int, ...]]:
        """The places of the first few texts that have each pair of words."""
        found: dict[int, tuple[int, ...]] = {}
        for place, text in enumerate(self.texts):
            wording = text.wording & self._wanted if self._wanted else text.wording
            for words in wording:
                holders = found.get(words, ())
                if len(holders) < _COMMON:
                    found[words] = (*holders, place)
        return found

    def like(self, text: _Text) -> list[_Text]:
        """Those that share most of its rare wording, and those that share most of any, as a template's pages do."""
        shared = list(filter(None, map(self._by_wording.get, text.wording)))
        rare = [holders for holders in shared if len(holders) < _COMMON]
        places = {*_most_often(rare), *_most_often(shared)}
        return [self.texts[place] for place in sorted(places)]

    def plain_match(self, text: _Text) -> _Text | None:
        """Its only copy, or else the one whose name ends most like its own, if just one does."""
        by_name = (self._by_ending[ending] for ending in _endings(text.name) if ending in self._by_ending)
        for found in (self._copies.get(text.wording, []), next(by_name, [])):
            if len(found) == 1:
                return found[0]
        return None


def _likely_pairs(olds: _Index, news: _Index) -> list[tuple[_Text, _Text]]:
    """The pairs that no other gone or new text has as good a claim to."""
    pairs, taken = [], set[_Text]()
    claims: dict[tuple[_Text, _Text], float] = {}
    for old in olds.texts:
        match = news.plain_match(old)
        if match is None:
            continue
        claims[old, match] = _likeness(old, match)
        # Most pages of a moved folder are settled here, with no search.
        if claims[old, match] >= _NEARLY_THE_SAME and olds.plain_match(match) is old and _says_enough(old, match):
            pairs.append((old, match))
            taken |= {old, match}
    found = [(old, moved) for old in olds.texts if old not in taken for moved in news.like(old)]
    found += [(old, moved) for moved in news.texts if moved not in taken for old in olds.like(moved)]
    claims |= {pair: _likeness(*pair) for pair in set(found)}
    claimed_by: dict[_Text, list[_Text]] = {}
    for old, moved in claims:
        claimed_by.setdefault(old, []).append(moved)
        claimed_by.setdefault(moved, []).append(old)

    alike = [pair for pair, likeness in claims.items() if likeness >= _LEAST_LIKENESS and _says_enough(*pair)]
    alike.sort(key=lambda pair: (-claims[pair], -_shared_endings(*pair), pair[0].name, pair[1].name))
    for old, moved in alike:
        if old in taken or moved in taken:
            continue
        # Between copies of one text the names decide: `v1/setup` went to `old/v1/setup`, and not to `old/v2/setup`.
        by_name = _shared_endings(old, moved)
        rivals = chain(
            (rival for rival in claimed_by[old] if rival != moved and _shared_endings(old, rival) >= by_name),
            (rival for rival in claimed_by[moved] if rival != old and _shared_endings(rival, moved) >= by_name),
        )
        if not any(_explains(rival, old, moved) for rival in rivals):
            pairs.append((old, moved))
            taken |= {old, moved}
    return pairs


def _explains(rival: _Text, old: _Text, moved: _Text) -> bool:
    """Whether a third text is as like one of the two as they are like each other, or has what makes them alike."""
    if max(_likeness(rival, old), _likeness(rival, moved)) >= _likeness(old, moved):
        return True
    own_before, own_after = old.wording - rival.wording, moved.wording - rival.wording
    return 2 * len(own_before & own_after) <= min(len(own_before), len(own_after))


def _says_enough(old: _Text, moved: _Text) -> bool:
    """Two pages that say only "TODO" are alike by chance, unless their names are too."""
    return len(old.wording) > 1 or _shared_endings(old, moved) > 0


def _wording(text: str) -> frozenset[int]:
    words = text.lower().encode(errors="replace").translate(_ASCII_GAPS).decode().split()  # far quicker than `_WORD`
    if not text.isascii():
        words = [word for chunk in words for word in ((chunk,) if chunk.isascii() else re.findall(_WORD, chunk))]
    return frozenset(map(hash, pairwise(["", *(words or [text])])))


def _likeness(one: _Text, other: _Text) -> float:
    return 2 * len(one.wording & other.wording) / (len(one.wording) + len(other.wording))


def _endings(name: str) -> list[str]:
    """`a/b/c`, `b/c` and `c`."""
    parts = name.lower().split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _shared_endings(one: _Text, other: _Text) -> int:
    return len(set(_endings(one.name)).intersection(_endings(other.name)))


def _most_often(lists: Sequence[tuple[int, ...]]) -> list[int]:
    """Ties go to the lowest, so that the order of a set, which differs from run to run, decides nothing."""
    counts = Counter(chain.from_iterable(lists))
    return sorted(counts, key=lambda place: (-counts[place], place))[:_CANDIDATES]
