"""Keeping track of edits as texts move on: which of them another text has, lacks or has undone.

These work out the *base* that a file is compared from. They always give an answer, as nobody is there to ask. What
then lands on a page still goes through the merge, which may refuse.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from innernet_tui.text.diff import Hunk, hunks, split_lines

# A line with the blank lines above it, so that a paragraph comes and goes with its spacing.
_SPACED_LINE = re.compile(r"\s*+[^\n]*\n?")
_SPACED_WORD = re.compile(r"\s*+\S*")
_WORD = re.compile(r"\w+")
_WORDS_THAT_TELL = 4  # a line this long is known wherever it stands
_SLIGHT_REWORDING = 0.8  # the share of a line's words that stay
_MOST_PAIRS = 10_000  # of lines to compare in one stretch


class _Stretch(NamedTuple):
    """The same place in a base and in two texts that came from it."""

    base: list[str]
    one: list[str]
    other: list[str]


class PastEdit(NamedTuple):
    """A change to a page. If it `teaches`, what it did is known from then on. If it `forgets`, what it undid isn't."""

    before: str
    after: str
    teaches: bool
    forgets: bool


class Known(NamedTuple):
    """`base` has the known edits in it. `edits` are the places in the history of those that were found."""

    base: str
    edits: frozenset[int]


def carried(before: str, after: str, onto: str, *, insists: bool = False) -> str:
    """Make the edits from `before` to `after` in another text.

    Where that text has changed the same words, it stays as it is, unless the caller `insists`.
    """
    if before == after or onto == after:
        return onto
    if onto == before:
        return after
    sides = [_spaced_lines(text) for text in (before, onto, after)]
    lines: list[str] = []
    for stretch in _stretches(*sides, joins_neighbours=False):
        lines += _both_edits(stretch, insists)
    return _joined(_without_repeats(lines, *sides))


def edits_touch(base: str, one: str, other: str) -> bool:
    """Whether the two texts changed the same or neighbouring lines, each in its own way. git calls that a conflict."""
    stretches = _stretches(split_lines(base), split_lines(one), split_lines(other))
    return any(len({tuple(side) for side in stretch}) == 3 for stretch in stretches)


def without_undone(before: str, changed: str, now: str) -> str:
    """`changed`, less each of its edits of `before` that `now` has undone word for word.

    before    Deploy on Monday.   Call the desk.
    changed   Deploy on Friday.   Call the lead.
    now       Deploy on Monday.   Call the lead first.
    result    Deploy on Monday.   Call the lead.
    """
    if now == before or changed == before:
        return before
    now_lines = _spaced_lines(now)
    moved = _keys(now_lines) - _keys(_spaced_lines(before))
    lines: list[str] = []
    for stretch in _stretches(_spaced_lines(before), _spaced_lines(changed), now_lines):
        lines += _edits_kept(stretch, moved)
    return _joined(lines)


def with_known_edits(base: str, now: str, history: Sequence[PastEdit]) -> Known:
    """`base`, with those of `now`'s edits that a page's history has made already, oldest first.

    Say a page gained the line "Call Ana." and someone then made it "Call Bo.". When "Call Ana." comes in again, from
    git, it is put into the base. So the merge sees nothing new on that side, and the page keeps "Call Bo.".
    """
    base_lines, now_lines = split_lines(base), split_lines(now)
    finder = _KnownLines(base_lines, now_lines, history)
    lines, used, at = [], set[int](), 0
    for hunk in hunks(base_lines, now_lines):
        lines += base_lines[at : hunk.a_start]
        lines += finder.known_part(hunk, used)
        at = hunk.a_end
    return Known(_joined([*lines, *base_lines[at:]]), frozenset(used))


def as_first_worded(base: str, now: str, edits: Sequence[PastEdit]) -> str:
    """`now`, with each new line that is a slight rewording of one that `edits` added put back as they had it.

    Say a paragraph went to git, and a reviewer changed a word of it before the squash. With the paragraph as it went
    in the base, that word is git's only edit. Of a line that replaced another, only the marks may differ, as after a
    formatter: two people may have changed the same line.
    """
    lines = split_lines(now)
    in_base, in_now = _keys(split_lines(base)), _keys(lines)
    by_words, added = {}, []
    for edit in edits:
        before, after = split_lines(edit.before), split_lines(edit.after)
        for hunk in hunks(before, after):
            replaces_nothing = not any(map(_has_words, before[hunk.a_start : hunk.a_end]))
            for line in after[hunk.b_start : hunk.b_end]:
                words = tuple(_WORD.findall(line))
                if words and line.strip() not in in_now and line.strip() not in in_base:
                    by_words[words] = line
                    if replaces_nothing and len(words) > _WORDS_THAT_TELL:
                        added.append(line)

    for at, line in enumerate(lines):
        if line.strip() in in_base:
            continue
        likeliest = _likeliest(line, added, _Stretch([], lines, added))
        if first := by_words.get(tuple(_WORD.findall(line))):
            lines[at] = first
        elif likeliest and _shared(likeliest, line) >= _SLIGHT_REWORDING:
            lines[at] = likeliest
            added.remove(likeliest)
    return _joined(lines)


class _Addition(NamedTuple):
    """A line that the edit at `place` added, under `heading` and among the other lines of `run`."""

    place: int
    heading: str
    run: frozenset[str]


class _KnownLines:
    def __init__(self, base: list[str], now: list[str], history: Sequence[PastEdit]) -> None:
        self._base, self._now = base, now
        self._added, self._removed = _gained(base, now), _gained(now, base)
        self._headings = _headings(now)
        self._additions: dict[str, list[_Addition]] = {}
        self._removals: dict[str, int] = {}
        for place, edit in enumerate(history):
            self._learn(place, edit)
        in_page = Counter(map(str.strip, split_lines(history[-1].after if history else "")))
        in_now = Counter(map(str.strip, now))
        # What the page still has and `now` does not. A run with such a line has not come back whole.
        self._not_back = in_page.keys() - in_now.keys()
        # If git had a line twice and the page once, then to take out git's spare copy must leave the page its own.
        for key in self._removed:
            if 0 < in_page[key] <= in_now[key]:
                self._removals[key] = len(history) - 1

    def _learn(self, place: int, edit: PastEdit) -> None:
        before, after = split_lines(edit.before), split_lines(edit.after)
        gained, lost = _gained(before, after), _gained(after, before)
        if edit.forgets:
            for key in lost:
                self._additions.pop(key, None)
            for key in gained:
                self._removals.pop(key, None)
        if not edit.teaches:
            return
        self._removals |= dict.fromkeys(lost & self._removed, place)
        wanted = gained & self._added
        if not wanted:
            return
        headings = _headings(after)
        for hunk in hunks(before, after):
            run = frozenset(_keys(after[hunk.b_start : hunk.b_end]) & gained)
            for at in range(hunk.b_start, hunk.b_end):
                key = after[at].strip()
                if key in wanted:
                    self._additions.setdefault(key, []).append(_Addition(place, headings[at], run))

    def known_part(self, hunk: Hunk, used: set[int]) -> list[str]:
        """The base's lines of this hunk, with as much of the hunk done as is known."""
        old = [at for at in range(hunk.a_start, hunk.a_end) if _has_words(self._base[at])]
        new = [at for at in range(hunk.b_start, hunk.b_end) if _has_words(self._now[at])]
        added = {at: addition for at in new if (addition := self._addition_of(at))}
        is_all_added = len(added) == len(new)
        if not is_all_added:
            # Two new sections may each end in "Status: open". One shared line does not make them the same edit.
            added = {at: addition for at, addition in added.items() if addition.run.isdisjoint(self._not_back)}
        places = {addition.place for addition in added.values()}

        removed = set()
        for at in old:
            place = self._removals.get(self._base[at].strip())
            # A line that the page lost, and that `now` rewords, is a clash which the merge must see.
            if place is not None and (is_all_added or place in places):
                removed.add(at)
                used.add(place)
        used |= places

        if is_all_added and len(removed) == len(old) and (old or new):
            return self._now[hunk.b_start : hunk.b_end]
        lines = [self._base[at] for at in range(hunk.a_start, hunk.a_end) if at not in removed]
        start = hunk.b_start
        for at in new:
            if at in added:
                lines += self._now[start : at + 1]  # with the blank lines and rules above it
            start = at + 1
        return lines

    def _addition_of(self, at: int) -> _Addition | None:
        key = self._now[at].strip()
        tells = len(_WORD.findall(key)) >= _WORDS_THAT_TELL or key.startswith("#")
        for addition in reversed(self._additions.get(key, [])):
            if tells or addition.heading == self._headings[at]:
                return addition
        return None


def _stretches(
    base: list[str], one: list[str], other: list[str], *, joins_neighbours: bool = True
) -> Iterator[_Stretch]:
    """All of the three texts, cut so that edits which overlap, or add at the same place, are in one stretch."""
    sides = (one, other)
    edits = sorted((hunk, side) for side in (0, 1) for hunk in hunks(base, sides[side]))
    shifts, at, next_edit = [0, 0], 0, 0
    while next_edit < len(edits):
        start = end = edits[next_edit][0].a_start
        yield _Stretch(base[at:start], base[at:start], base[at:start])
        starts = [start + shift for shift in shifts]
        while next_edit < len(edits):
            hunk, side = edits[next_edit]
            is_neighbour = hunk.a_start == end and (joins_neighbours or start == end)
            if hunk.a_start >= end and not is_neighbour:
                break
            end = max(end, hunk.a_end)
            shifts[side] = hunk.b_end - hunk.a_end
            next_edit += 1
        yield _Stretch(base[start:end], one[starts[0] : end + shifts[0]], other[starts[1] : end + shifts[1]])
        at = end
    yield _Stretch(base[at:], base[at:], base[at:])


def _both_edits(stretch: _Stretch, insists: bool) -> list[str]:
    base, onto, after = stretch
    if after in (base, onto):
        return onto
    if onto == base:
        return after
    base_keys, onto_keys, after_keys = _keys(base), _keys(onto), _keys(after)
    lines = [line for line in onto if line.strip() in after_keys or line.strip() not in base_keys]
    new = after_keys - base_keys - onto_keys

    # A line that both sides reworded must not come out twice.
    for old in base:
        if old.strip() in onto_keys or old.strip() in after_keys:
            continue
        ours = _likeliest(old, [line for line in lines if line.strip() not in base_keys], stretch)
        theirs = _likeliest(old, [line for line in after if line.strip() not in base_keys], stretch)
        if ours and theirs:
            lines[lines.index(ours)] = _both_rewordings(old, ours, theirs, insists)
        elif ours and insists and ours.strip() not in after_keys:
            lines.remove(ours)
        if theirs and (ours or not insists):
            new.discard(theirs.strip())
    return _with_lines(lines, after, new)


def _without_repeats(lines: list[str], before: list[str], onto: list[str], after: list[str]) -> list[str]:
    """A line that both sides added or moved, each to its own place, comes out once."""
    had, in_onto, in_after = (Counter(map(str.strip, side)) for side in (before, onto, after))
    seen = Counter[str]()
    kept = []
    for line in lines:
        key = line.strip()
        seen[key] += 1
        stands_once = had[key] <= 1 and in_onto[key] == in_after[key] == 1
        if seen[key] == 1 or not (stands_once and _has_words(key)):
            kept.append(line)
    return kept


def _both_rewordings(old: str, ours: str, theirs: str, insists: bool) -> str:
    words = []
    for base, one, other in _stretches(*map(_spaced_words, (old, ours, theirs)), joins_neighbours=False):
        takes_theirs = one == base or (insists and other != base)
        words += other if takes_theirs else one
    return "".join(words)


def _edits_kept(stretch: _Stretch, moved: set[str]) -> list[str]:
    """`moved` are the lines that are new in `now`, wherever they stand."""
    base, changed, now = stretch
    if changed in (base, now):
        return changed
    if now == base and moved.isdisjoint(_keys(changed)):
        return base
    base_keys, changed_keys, now_keys = _keys(base), _keys(changed), _keys(now)
    replaced = [line for line in base if line.strip() not in changed_keys and line.strip() not in now_keys]
    typed = [line for line in now if line.strip() not in base_keys and line.strip() not in changed_keys]
    lines = []
    for line in changed:
        if line.strip() in base_keys or line.strip() in moved:
            lines.append(line)
        elif reworded := _likeliest(line, typed, stretch):
            old = _likeliest(line, replaced, stretch)
            lines.append(_words_kept(old, line, reworded) if old else line)
        elif _likeliest(line, replaced, stretch):
            lines.append(line)  # `now` has neither this line nor the one that it replaced: that is no undoing
    return _with_lines(lines, base, (base_keys & now_keys) - changed_keys)


def _words_kept(old: str, changed: str, now: str) -> str:
    words = []
    for base, one, other in _stretches(*map(_spaced_words, (old, changed, now))):
        words += base if other == base else one
    return "".join(words)


def _with_lines(lines: list[str], source: list[str], wanted: set[str]) -> list[str]:
    """Add the `wanted` lines of `source`, each after the line that it follows there."""
    present = _keys(lines)
    followers: dict[str | None, list[str]] = {}
    anchor = None
    for line in source:
        if line.strip() in wanted:
            followers.setdefault(anchor, []).append(line)
        elif line.strip() in present:
            anchor = line.strip()
        elif reworded := _likeliest(line, lines, _Stretch([], lines, source)):
            anchor = reworded.strip()
    result = followers.pop(None, [])
    for line in lines:
        result += [line, *followers.pop(line.strip(), [])]
    return result


def _likeliest(line: str, others: list[str], stretch: _Stretch) -> str | None:
    """The one that shares most of its words with `line`, if that is at least half."""
    if len(stretch.one) * len(stretch.other) > _MOST_PAIRS:
        return None
    best = max(others, key=lambda other: _shared(line, other), default=None)
    return best if best is not None and _shared(line, best) >= 0.5 else None


def _shared(line: str, other: str) -> float:
    words, other_words = set(_WORD.findall(line)), set(_WORD.findall(other))
    return 2 * len(words & other_words) / max(len(words) + len(other_words), 1)


def _spaced_lines(text: str) -> list[str]:
    return [line for line in _SPACED_LINE.findall(text) if line]


def _spaced_words(line: str) -> list[str]:
    return [word for word in _SPACED_WORD.findall(line) if word]


def _joined(lines: list[str]) -> str:
    """A last line may have had no line end, and be last no longer."""
    ended = [line if line.endswith("\n") else f"{line}\n" for line in lines[:-1]]
    return "".join([*ended, *lines[-1:]])


def _keys(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines}


def _gained(before: list[str], after: list[str]) -> set[str]:
    """The lines that stand more often in `after`. One that only moved is not among them."""
    return set(Counter(map(str.strip, after)) - Counter(map(str.strip, before)))


def _has_words(line: str) -> bool:
    return _WORD.search(line) is not None


def _headings(lines: list[str]) -> list[str]:
    """For each line, the nearest one at or above it that starts with `#`."""
    found, heading = [], ""
    for line in lines:
        if line.startswith("#"):
            heading = line.strip()
        found.append(heading)
    return found
