"""Two-way differences between lists of lines or words, in time and memory close to linear on any input."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, takewhile
from operator import eq
from typing import NamedTuple

# The exact diff is quadratic, so it only sees stretches with at most this many pairs of items.
_EXACT_PAIRS = 1000 * 1000
# A stretch with no unique item to cut at is compared through a window of this many items a side.
# What is left after so many windows is one hunk.
_WINDOW = 2000
_MOST_WINDOWS = 200
_MOST_ANCHORS = 400
_DEEPEST_CUT = 4

# Han, kana, Thai, Lao, Myanmar and Khmer put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_LETTERS = rf"[^\W{UNSPACED}]"
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\ufe0f\udc80-\udcff"
_WORD = rf"(?:{_LETTERS}++|[{_MARKS}]++)++"
_NUMBER_OR_WORD = rf"[$€£¥]?{_WORD}(?:(?:['’.@]|(?<=\d)[-,:/](?=\d)|(?<=\d)-(?=[a-z]+\.?\d)){_WORD})*+%?"
_OTHER = r"""[〇一二三四五六七八九十百千万億亿]++
    | `++ | \*++ | \#++ | -++ | =++ | ~++
    | .(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*+  # any other character, or one emoji
"""
# Left for `re` to compile when first needed, which takes longer than most commands.
_TOKEN = rf"""(?x) [^\S\n]++ | \n
    | [a-z]{{3,8}}://(?:[^\s<>()\[\]"'`.,;:!?{UNSPACED}。，、]++|[.,;:!?]++(?=[\w/#%]))++  # a URL, less a final stop
    | {_NUMBER_OR_WORD}  # or a date, or a version
    | (?<!`)(?:``[^\n]{{1,200}}?``|`[^`\n]{{1,200}}+`)(?!`)
    | {_OTHER}"""
_SPACED_TOKEN = rf"(?x) \s*+ (?: {_NUMBER_OR_WORD} | {_OTHER} ) | \s++"


class Hunk(NamedTuple):
    """`a[a_start:a_end]` became `b[b_start:b_end]`."""

    a_start: int
    a_end: int
    b_start: int
    b_end: int

    @property
    def size(self) -> int:
        """The length of its longer side."""
        return max(self.a_end - self.a_start, self.b_end - self.b_start)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only a line feed ends a line."""
    lines = text.splitlines(keepends=True)
    # splitlines is the quick way, but it also cuts at form feeds and the like; the count tells.
    if len(lines) == text.count("\n") + (not text.endswith("\n")):
        return lines
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def split_words(text: str) -> list[str]:
    """Words, spaces and punctuation that join back into `text`.

    A number, date, version, URL or code span is one token; scripts without spaces go by character.
    """
    return re.findall(_TOKEN, text)


def split_spaced_words(text: str) -> list[str]:
    """The same, each with the spaces before it. A URL or a code span is cut into its words too."""
    return re.findall(_SPACED_TOKEN, text)


def hunks(a: Sequence[str], b: Sequence[str]) -> list[Hunk]:
    """The stretches that differ, in order, with at least one equal item between any two."""
    a, b = _as_list(a), _as_list(b)
    return _slide(a, b, across(_differences(a, b, 0, 0, _DEEPEST_CUT), a, lambda _: False))


def across(found: Iterable[Hunk], a: Sequence[str], slight: Callable[[str], bool]) -> list[Hunk]:
    """Join hunks that nothing but `slight` items of `a` keep apart."""
    joined: list[Hunk] = []
    for hunk in found:
        if joined and all(map(slight, map(a.__getitem__, range(joined[-1].a_end, hunk.a_start)))):
            joined[-1] = joined[-1]._replace(a_end=hunk.a_end, b_end=hunk.b_end)
        else:
            joined.append(hunk)
    return joined


def shared_ends(a: Sequence[str], b: Sequence[str]) -> tuple[int, int]:
    """How many items are the same at the start, and how many of the rest at the end."""
    head = sum(takewhile(bool, map(eq, a, b)))
    return head, sum(takewhile(bool, map(eq, reversed(a[head:]), reversed(b[head:]))))


def differing_lines(a: str, b: str) -> tuple[str, str, str, str]:
    """The lines that two different texts start with, what follows in each, and the lines that they end with."""
    ours, theirs = split_lines(a), split_lines(b)
    head, tail = shared_ends(ours, theirs) if a != b else (0, 0)
    a, b = ("".join(lines[head : len(lines) - tail]) for lines in (ours, theirs))
    return "".join(ours[:head]), a, b, "".join(ours[len(ours) - tail :])


def gathered(*sides: Iterable[Hunk]) -> Iterator[tuple[range, ...]]:
    """Gather the sides' hunks that overlap or touch into stretches: the range in the base, then the range on each
    side.

    If one side changed line 3 and the other line 4, there is one stretch, which covers lines 3 and 4 of the base.
    """
    edits = sorted((hunk, side) for side, found in enumerate(sides, 1) for hunk in found)
    ahead, n = [0] * (len(sides) + 1), 0
    while n < len(edits):
        start = end = edits[n][0].a_start
        before = ahead[:]
        while n < len(edits) and edits[n][0].a_start <= end:
            hunk, side = edits[n]
            end, ahead[side], n = max(end, hunk.a_end), hunk.b_end - hunk.a_end, n + 1
        yield tuple([range(start + a, end + b) for a, b in zip(before, ahead, strict=True)])


def _as_list(items: Sequence[str]) -> list[str]:
    return items if isinstance(items, list) else list(items)


def _differences(a: list[str], b: list[str], i: int, j: int, depth: int) -> Iterator[Hunk]:
    """Diff exactly if the lists are short, and else cut them at unique items. `i` and `j` are their offsets."""
    if a == b:
        return
    if len(a) * len(b) <= _EXACT_PAIRS:
        yield from _exact(a, b, i, j)
    elif depth and (anchors := _anchors(a, b)):
        x = y = 0
        for to_x, to_y in [*anchors, (len(a), len(b))]:
            if (left := a[x:to_x]) != (right := b[y:to_y]):
                yield from _differences(left, right, i + x, j + y, depth - 1)
            x, y = to_x + 1, to_y + 1
    else:
        yield from _windowed(a, b, i, j)


def _exact(a: list[str], b: list[str], i: int, j: int) -> Iterator[Hunk]:
    from rapidfuzz.distance import Indel  # most syncs compare no texts, and start sooner

    x = y = 0
    for block in Indel.editops(a, b).as_matching_blocks():
        if block.a > x or block.b > y:
            yield Hunk(i + x, i + block.a, j + y, j + block.b)
        x, y = block.a + block.size, block.b + block.size


def _anchors(a: list[str], b: list[str]) -> list[tuple[int, int]]:
    """Places to cut both lists: an even sample of the items that each holds once, in the same order."""
    for stride in (max(len(a) // _MOST_ANCHORS, 8), 1):
        # Blank lines and spaces would be most of the hits, and are never unique.
        sample = set(a[::stride]) - {"\n", " "}
        here = _unique_places(a, sample)
        there = _unique_places(b, set(here)) if here else {}
        if pairs := [(x, there[item]) for item, x in here.items() if item in there]:
            return _longest_rising(pairs)
    return []


def _unique_places(items: list[str], sample: set[str]) -> dict[str, int]:
    """Where each of the sampled items is, in order, leaving out those that occur twice."""
    places = list(compress(range(len(items)), map(sample.__contains__, items)))
    hits = list(map(items.__getitem__, places))
    place_of = dict(zip(hits, places, strict=True))
    return {item: place_of[item] for item, count in Counter(hits).items() if count == 1}


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest run of pairs, not necessarily adjacent, whose second numbers rise."""
    ends: list[int] = []
    ranks = []
    for _, y in pairs:
        rank = bisect_left(ends, y)
        ends[rank : rank + 1] = [y]
        ranks.append(rank)
    chain: list[tuple[int, int]] = []
    for pair, rank in zip(reversed(pairs), reversed(ranks), strict=True):
        if rank == len(ends) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]


def _windowed(a: list[str], b: list[str], i: int, j: int) -> Iterator[Hunk]:
    """Diff a window at a time and keep its first half, which what follows the window hardly affects."""
    x, tail = shared_ends(a, b)
    a, b, y = a[: len(a) - tail], b[: len(b) - tail], x
    for _ in range(_MOST_WINDOWS):
        while (left := a[x : x + _WINDOW]) and left == b[y : y + _WINDOW]:
            x, y = x + len(left), y + len(left)
        if min(len(a) - x, len(b) - y) == 0 or max(len(a) - x, len(b) - y) <= _WINDOW:
            yield from _exact(a[x:], b[y:], i + x, j + y)
            return
        right = b[y : y + _WINDOW]
        to_x, to_y = len(left), len(right)
        for hunk in _exact(left, right, 0, 0):
            if hunk.a_start + hunk.b_start >= _WINDOW:
                to_x, to_y = hunk.a_start, hunk.b_start
                break
            yield Hunk(i + x + hunk.a_start, i + x + hunk.a_end, j + y + hunk.b_start, j + y + hunk.b_end)
        x, y = x + to_x, y + to_y
    yield Hunk(i + x, i + len(a), j + y, j + len(b))


def _slide(a: list[str], b: list[str], found: list[Hunk]) -> list[Hunk]:
    """Among repeated items an insertion or deletion can sit in several places: choose the one that a writer meant.

    A new section "## B", blank, "text", blank can also be read as starting at the blank line above it. A hunk joins a
    neighbouring hunk if it can slide that far, and else stops where it best follows a break.
    """
    slid: list[Hunk] = []
    reach = 0  # how far the previous hunk slid down to meet this one
    for n, hunk in enumerate(found):
        if reach:
            met = slid.pop()
            hunk = Hunk(met.a_start + reach, hunk.a_end, met.b_start + reach, hunk.b_end)
            reach = 0
        while hunk.a_start == hunk.a_end or hunk.b_start == hunk.b_end:
            items, start, end = (b, *hunk[2:]) if hunk.a_start == hunk.a_end else (a, *hunk[:2])
            above = hunk.a_start - (slid[-1].a_end if slid else 0)
            below = (found[n + 1].a_start if n + 1 < len(found) else len(a)) - hunk.a_end
            up = down = 0
            while up < above and items[start - up - 1] == items[end - up - 1]:
                up += 1
            if slid and up == above:
                met = slid.pop()
                hunk = Hunk(met.a_start, hunk.a_end - up, met.b_start, hunk.b_end - up)
                continue
            while down < below and items[start + down] == items[end + down]:
                down += 1
            if n + 1 < len(found) and down == below:
                reach = down
            elif (up or down) and start < end:
                places = range(down, max(-up, down - 100) - 1, -1)
                by = max(places, key=lambda by: _break_strength(items, start + by) + _break_strength(items, end + by))
                hunk = Hunk(*(place + by for place in hunk))
            break
        slid.append(hunk)
    return [hunk for hunk in slid if hunk.a_start < hunk.a_end or hunk.b_start < hunk.b_end]


def _break_strength(items: list[str], place: int) -> int:
    """How natural it is to cut before `items[place]`."""
    if not 0 < place < len(items):
        return 3
    if not items[place - 1].isspace():
        return 0
    return 3 if items[place].startswith("#") or (place > 1 and items[place - 2] in ".!?") else 2
