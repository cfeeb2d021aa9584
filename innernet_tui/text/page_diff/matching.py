"""Which old units became which new ones: in place, as they were or edited, or after a move.

The surest evidence goes first, so that two sections that swap places are not taken for rewrites of each other:

1. the same text in the same order;
2. the same text somewhere else, on any page;
3. similar text in the same place;
4. similar text somewhere else.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import Indel

from innernet_tui.text.changed_words import Replacement, replacements
from innernet_tui.text.diff import Hunk, hunks
from innernet_tui.text.page_diff.units import Side, Unit

_TELLING = 25  # characters; shorter text is often the same by chance
_FEWEST_MOVED = 6  # words; fewer are quicker to read as removed and added
_LONGEST_BREAK = 12  # units that may come or go inside one move
_ALIKE_IN_PLACE, _ALIKE_ELSEWHERE = 0.45, 0.65  # the share of their words that two texts have in common
_SHORT = 3  # words; two such texts in one place are an edit, whatever they say
_MOST_COMPARED = 4000  # words of a unit


@dataclass(eq=False)
class Move:
    """Text that left one place for another, in the same order."""

    matches: list["Match"]

    @property
    def source(self) -> Unit:
        return self.matches[0].old[0]

    @property
    def target(self) -> Unit:
        return self.matches[0].new[0]

    @property
    def key(self) -> Hashable:
        """The same from one diff to the next."""
        return tuple(match.texts for match in self.matches if match.is_edited)

    @property
    def is_within_page(self) -> bool:
        return self.source.side.name == self.target.side.name


@dataclass(eq=False)
class Match:
    """Old units and the new ones that they became. There are several where sentences were split or joined."""

    old: Sequence[Unit]
    new: Sequence[Unit]
    is_in_place: bool
    move: Move | None = field(default=None, repr=False)

    @cached_property
    def texts(self) -> tuple[str, str]:
        return " ".join([unit.text for unit in self.old]), " ".join([unit.text for unit in self.new])

    @property
    def is_reshaped(self) -> bool:
        """Whether its number, its depth, its level or its kind of block changed."""
        return self.old[0].shape != self.new[0].shape

    @property
    def is_edited(self) -> bool:
        return self.is_reshaped or self.texts[0] != self.texts[1]

    @cached_property
    def edits(self) -> list[Replacement]:
        """As ranges of `texts`."""
        return replacements(*self.texts) if self.texts[0] != self.texts[1] else []


class Matching:
    """`of` has the match of every unit that has one. The others were removed or added."""

    def __init__(self, pages: Sequence[tuple[Side, Side]]) -> None:
        self.of: dict[Unit, Match] = {}
        self._pages = pages
        for old, new in pages:
            self._match_same_order(old, new)
        self._match_elsewhere(only_the_same=True)
        self._match_inside_moves()
        for removed, added in list(self._leftovers()):
            self._match_between(removed, added, is_in_place=True)
        self._match_elsewhere(only_the_same=False)
        self._match_inside_moves()
        for run in list(self._moved_runs()):
            self._make_move(run)

    def stays(self, unit: Unit) -> bool:
        return unit in self.of and self.of[unit].is_in_place

    def _link(self, old: Sequence[Unit], new: Sequence[Unit], *, is_in_place: bool) -> Match:
        match = Match(old, new, is_in_place)
        for unit in (*old, *new):
            self.of[unit] = match
        return match

    def _leftovers(self) -> Iterator[tuple[list[Unit], list[Unit]]]:
        """For each place between two units that stay, the old and the new units there that have no match."""
        for old, new in self._pages:
            runs: dict[Match, list[Unit]] = {}
            for side in (old, new):
                run: list[Unit] = []
                for unit in side.units:
                    match = self.of.get(unit)
                    if match is None:
                        run.append(unit)
                    elif not match.is_in_place:
                        continue
                    elif side is old and run:
                        runs[match], run = run, []
                    elif side is new and (run or match in runs):
                        yield runs.pop(match, []), run
                        run = []

    def _match_same_order(self, old: Side, new: Side) -> None:
        """A little text between two changes waits, since it may be part of a move, as a fence or "Example:" is."""
        for before, after in zip(old.stretches, new.stretches, strict=True):
            self._link(before[:1], after[:1], is_in_place=True)
            self._link(before[-1:], after[-1:], is_in_place=True)
            before, after = before[1:-1], after[1:-1]
            for i, j, size in _common_runs(_keys(before), _keys(after)):
                is_at_an_end = i == j == 0 or (i + size == len(before) and j + size == len(after))
                if is_at_an_end or sum(len(unit.text) for unit in before[i : i + size]) >= _TELLING:
                    for k in range(size):
                        self._link((before[i + k],), (after[j + k],), is_in_place=True)

    def _match_between(self, old: list[Unit], new: list[Unit], *, is_in_place: bool) -> None:
        """Match two runs without changing their order: what is the same, and between that what is similar."""
        if not old or not new:
            return
        done_old = done_new = 0
        for i, j, size in [*_common_runs(_keys(old), _keys(new)), (len(old), len(new), 0)]:
            for before, after in _similar(old[done_old:i], new[done_new:j]):
                self._link(before, after, is_in_place=is_in_place)
            for k in range(size):
                self._link((old[i + k],), (new[j + k],), is_in_place=is_in_place)
            done_old, done_new = i + size, j + size

    def _match_elsewhere(self, *, only_the_same: bool) -> None:
        """Find where each added unit may have come from, and follow both texts from there, up and down."""
        places = list(self._leftovers())
        if not any(removed for removed, _ in places):
            return
        place_of = {unit: index for index, (removed, _) in enumerate(places) for unit in removed}
        origins = _Origins(self.of, list(place_of), only_the_same=only_the_same)
        added = [(unit, index) for index, (_, units) in enumerate(places) for unit in units]
        # Text that was removed only once goes first, and so shows which of several pages the rest came from.
        for unit, index in sorted(added, key=lambda one: origins.is_in_doubt(one[0])):
            origin = None if unit in self.of else origins.of(unit)
            if origin and place_of[origin] != index:
                self._follow(origin, unit, only_the_same=only_the_same)

    def _follow(self, old: Unit, new: Unit, *, only_the_same: bool) -> None:
        pairs = [(old, new)]
        for step in (-1, 1):
            one, other = old, new
            while True:  # an edge ends it, at the latest
                one, other = one.side.units[one.index + step], other.side.units[other.index + step]
                if one in self.of or other in self.of:
                    break
                if _key(one) != _key(other) and (only_the_same or likeness(one, other) < _ALIKE_IN_PLACE):
                    break
                pairs.append((one, other))
        if sum(len(one.words) for one, _ in pairs) >= _FEWEST_MOVED:
            for one, other in pairs:
                self._link((one,), (other,), is_in_place=False)

    def _moved_runs(self) -> Iterator[list[Match]]:
        """Matches are one move while nothing but removed and added units part them, on both sides."""
        for _, new in self._pages:
            run: list[Match] = []
            for match in dict.fromkeys(map(self.of.get, new.units)):
                if match is None or match.is_in_place:
                    continue
                if run and not self._goes_on(run[-1], match):
                    yield run
                    run = []
                run.append(match)
            if run:
                yield run

    def _match_inside_moves(self) -> None:
        """Between two moved sentences the text is compared as if in place. So it is up to both pages' tops or ends."""
        for run in list(self._moved_runs()):
            gaps = [(_between(a.old[-1], b.old[0]), _between(a.new[-1], b.new[0])) for a, b in pairwise(run)]
            gaps.append((_to_page_edge(run[0].old[0], -1), _to_page_edge(run[0].new[0], -1)))
            gaps.append((_to_page_edge(run[-1].old[-1], 1), _to_page_edge(run[-1].new[-1], 1)))
            for old, new in gaps:
                if not any(unit in self.of for unit in (*old, *new)):
                    self._match_between(old, new, is_in_place=False)

    def _make_move(self, run: list[Match]) -> None:
        above = self._match_outwards(run[0].old[0], run[0].new[0], -1)
        below = self._match_outwards(run[-1].old[-1], run[-1].new[-1], 1)
        move = Move([*reversed(above), *run, *below])
        for match in move.matches:
            match.move = move

    def _goes_on(self, before: Match, after: Match) -> bool:
        for last, first in ((before.old[-1], after.old[0]), (before.new[-1], after.new[0])):
            if last.side is not first.side or not 0 < first.index - last.index <= _LONGEST_BREAK + 1:
                return False
            if any(unit in self.of for unit in _between(last, first)):
                return False
        return True

    def _match_outwards(self, old: Unit, new: Unit, step: int) -> list[Match]:
        """The edited units at one end of a move, such as its renamed heading."""
        found: list[Match] = []
        while True:
            one, other = old.side.units[old.index + step], new.side.units[new.index + step]
            if one in self.of or other in self.of:
                return found
            is_its_heading = step < 0 and one.kind == other.kind == "heading" and old.kind != "heading"
            if not (is_its_heading or _key(one) == _key(other) or likeness(one, other) >= _ALIKE_IN_PLACE):
                return found
            found.append(self._link((one,), (other,), is_in_place=False))
            old, new = one, other


class _Origins:
    """The removed units, to be looked up by their text, or by any three words in a row."""

    def __init__(self, taken: Mapping[Unit, Match], removed: list[Unit], *, only_the_same: bool) -> None:
        self._taken, self._only_the_same = taken, only_the_same
        self._by_text: dict[tuple[str, str], deque[Unit]] = defaultdict(deque)
        self._by_words: dict[tuple[str, ...], Unit] = {}
        for unit in removed:
            if len(unit.text) >= (_TELLING if only_the_same else 1):
                self._by_text[unit.side.name, _key(unit)].append(unit)
                self._by_text["", _key(unit)].append(unit)
            if not only_the_same:
                self._by_words.update(dict.fromkeys(self._triples(unit), unit))

    def is_in_doubt(self, added: Unit) -> bool:
        return len(self._by_text.get(("", _key(added)), ())) != 1

    def of(self, added: Unit) -> Unit | None:
        """The same text on its own page comes first, then where its neighbours came from, then on any page.

        Failing those, it is the most similar text.
        """
        taken = self._taken
        nearby = added.side.units[max(added.index - _LONGEST_BREAK, 0) : added.index + _LONGEST_BREAK]
        pages = (
            [taken[unit].old[0].side.name for unit in nearby if unit in taken]
            if ("", _key(added)) in self._by_text
            else []
        )
        for page in dict.fromkeys([added.side.name, *pages, ""]):
            same = self._by_text.get((page, _key(added)))
            while same and same[0] in taken:
                same.popleft()
            if same:
                return same[0]
        if self._only_the_same:
            return None
        votes = Counter(filter(None, map(self._by_words.get, self._triples(added))))
        for unit, _ in votes.most_common(2):
            if unit not in taken and likeness(unit, added) >= _ALIKE_ELSEWHERE:
                return unit
        return None

    def _triples(self, unit: Unit) -> Iterator[tuple[str, ...]]:
        words = unit.words
        return zip(words, words[1:], words[2:], strict=False)


def _similar(old: list[Unit], new: list[Unit]) -> Iterator[tuple[list[Unit], list[Unit]]]:
    done_old = done_new = 0
    for group in [*_groups(old, new), Hunk(len(old), len(old), len(new), len(new))]:
        before, after = old[done_old : group.a_start], new[done_new : group.b_start]
        if len(before) == len(after) and all(map(_take_turns, before, after)):
            yield from (([one], [other]) for one, other in zip(before, after, strict=True))
        elif before and after and before[-1].kind == after[-1].kind == "heading":  # over the same text
            yield before[-1:], after[-1:]
        if group.size:
            yield old[group.a_start : group.a_end], new[group.b_start : group.b_end]
        done_old, done_new = group.a_end, group.b_end


def _take_turns(old: Unit, new: Unit) -> bool:
    """Whether one plainly stands in for the other, given that they are alone in one place."""
    if old.kind != new.kind:
        return False
    is_short = max(len(old.words), len(new.words)) <= _SHORT and old.text and new.text
    return bool(is_short) or likeness(old, new) >= _ALIKE_IN_PLACE


def _groups(old: list[Unit], new: list[Unit]) -> list[Hunk]:
    """Runs of old and new units that share most of their words, found by comparing all the words at once."""
    if not old or not new or (len(old) == len(new) == 1 and _take_turns(old[0], new[0])):
        return []
    (a, a_owners), (b, b_owners) = _with_owners(old), _with_owners(new)
    shared: Counter[tuple[int, int]] = Counter()
    for x, y, size in _common_runs(a, b):
        shared.update(zip(a_owners[x : x + size], b_owners[y : y + size], strict=True))

    groups: list[tuple[Hunk, int]] = []
    for (i, j), common in shared.items():
        fewer = min(len(old[i].words), len(new[j].words))
        if 2 * common < fewer:
            continue
        last, common_to_last = groups[-1] if groups else (Hunk(0, 0, 0, 0), 0)
        if i >= last.a_end and j >= last.b_end:
            groups.append((Hunk(i, i + 1, j, j + 1), common))
        elif common >= min(_SHORT, fewer) and _runs_on(old, last.a_end, i) and _runs_on(new, last.b_end, j):
            groups[-1] = (last._replace(a_end=i + 1, b_end=j + 1), common_to_last + common)
        elif common > common_to_last:
            groups[-1] = (Hunk(i, i + 1, j, j + 1), common)

    def reads_as_an_edit(group: Hunk, common: int) -> bool:
        sides = old[group.a_start : group.a_end], new[group.b_start : group.b_end]
        sizes = [sum(len(unit.words) for unit in units) for units in sides]
        is_contained = common > _SHORT and common >= 0.8 * min(sizes)
        return is_contained or 2 * common >= _ALIKE_IN_PLACE * sum(sizes)

    return [group for group, common in groups if reads_as_an_edit(group, common)]


def _with_owners(units: list[Unit]) -> tuple[list[str], list[int]]:
    words: list[str] = []
    owners: list[int] = []
    for index, unit in enumerate(units):
        words += unit.words
        owners += [index] * (len(words) - len(owners))
    return words, owners


def likeness(old: Unit, new: Unit) -> float:
    a, b = old.words[:_MOST_COMPARED], new.words[:_MOST_COMPARED]
    return Indel.normalized_similarity(a, b) if a and b else 0


def _key(unit: Unit) -> str:
    """Code never equals prose, since only code keeps its white space."""
    return "\n" + unit.text if unit.kind == "code" else unit.text


def _keys(units: list[Unit]) -> list[str]:
    return list(map(_key, units))


def _common_runs(a: list[str], b: list[str]) -> Iterator[tuple[int, int, int]]:
    """Where each run that they share starts in both, and its length."""
    i = j = 0
    for hunk in [*hunks(a, b), Hunk(len(a), len(a), len(b), len(b))]:
        if hunk.a_start > i:
            yield i, j, hunk.a_start - i
        i, j = hunk.a_end, hunk.b_end


def _between(first: Unit, last: Unit) -> list[Unit]:
    return first.side.units[first.index + 1 : last.index]


def _to_page_edge(unit: Unit, step: int) -> list[Unit]:
    """The units from there to the page's top or end, if they are few."""
    side = unit.side
    edge = side.units[0 if step < 0 else -1]
    if abs(edge.index - unit.index) > _LONGEST_BREAK or edge.line not in (0, len(side.lines)):
        return []
    return _between(edge, unit) if step < 0 else _between(unit, edge)


def _runs_on(units: list[Unit], end: int, index: int) -> bool:
    """Whether a unit is the last of a group that stops before `end`, or a plain sentence straight after that one."""
    if index != end:
        return index < end
    last, unit = units[end - 1], units[index]
    return last.kind == unit.kind == "sentence" and not unit.shape and unit.index == last.index + 1
