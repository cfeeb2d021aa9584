"""Which words differ between two texts, and which lines belong side by side."""

import re
from collections.abc import Sequence
from itertools import accumulate, zip_longest

from rapidfuzz.distance import Indel, Postfix, Prefix

from innernet_tui.text.diff import Hunk, hunks, split_spaced_words, split_words

Range = tuple[int, int]
Replacement = tuple[Range, Range]

_MOST_CHARACTERS = 60_000  # past this, what lies between the common start and end is marked as one
INVISIBLE = re.compile(r"[\s\xad\u200b-\u200f\u2060\ufeff]+")
_REWRITTEN, _SHORT = 0.75, 24  # the share of a text's characters, and the length up to which marks always help
_LONGEST_TOKEN = 200
_COINCIDENCE = 4  # so few characters in common between two changes are chance, and read better as changed
_MOST_PAIRS = 2_500
_ALIKE = 0.55


def changed_words(old: str, new: str) -> tuple[list[Range], list[Range]]:
    """The character ranges that differ in each. Spacing counts only where nothing else differs."""
    start, tail = _same_ends(old, new)
    middles = old[start : len(old) - tail], new[start : len(new) - tail]
    if max(map(len, middles)) > _MOST_CHARACTERS:
        return [(start, len(old) - tail)], [(start, len(new) - tail)]
    a, b = (_tokens(middle, start) for middle in middles)
    words_a, words_b = ([token for token in side if not token[0].isspace()] for side in (a, b))
    for left, right in ((words_a, words_b), (a, b)):
        words = [token[0] for token in left]
        if found := _readable(hunks(words, [token[0] for token in right]), words):
            return _ranges(left, [hunk[:2] for hunk in found]), _ranges(right, [hunk[2:] for hunk in found])
    return [], []


def replacements(old: str, new: str) -> list[Replacement]:
    """Each range of `old` that changed, with the range of `new` that took its place. Either may be empty."""
    start, tail = _same_ends(old, new)
    start -= old[start - 1 : start] == " "  # the space belongs to the word after it
    middles = old[start : len(old) - tail], new[start : len(new) - tail]
    a, b = (split_spaced_words(middle) for middle in middles)
    at_a, at_b = (list(accumulate(map(len, words), initial=start)) for words in (a, b))
    found = []
    for a_start, a_end, b_start, b_end in _readable(hunks(a, b), a):
        same_before = same_after = 0
        if a_start < a_end and b_start < b_end:
            # A word differs by its spaces alone where it comes to open the text, or ceases to.
            same_after = len(a[a_end - 1].lstrip()) if a[a_end - 1].lstrip() == b[b_end - 1].lstrip() else 0
            same_before = int(a[a_start][0] == b[b_start][0] == " ")
        old_range = (at_a[a_start] + same_before, at_a[a_end] - same_after)
        found.append((old_range, (at_b[b_start] + same_before, at_b[b_end] - same_after)))
    return found


def with_spaces_shown(text: str, changed: Sequence[Range]) -> str:
    """Where a change is nothing but spaces or invisible characters, each of them becomes a symbol."""
    for start, end in changed:
        if INVISIBLE.fullmatch(text, start, end):
            text = (
                text[:start]
                + "".join("·" if c == " " else "→" if c == "\t" else "␣" for c in text[start:end])
                + text[end:]
            )
    return text


def is_rewritten(text: str, changed: Sequence[Range]) -> bool:
    """Whether so much of a text is new that marks on its words would only be noise."""
    return len(text) > _SHORT and sum(end - start for start, end in changed) > _REWRITTEN * len(text)


def is_wholly_new(text: str, changed: Sequence[Range]) -> bool:
    """The same for a line that may be short: then all of it must be new."""
    return is_rewritten(text, changed) or sum(end - start for start, end in changed) >= len(text.strip())


def _same_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters, in whole words, are the same at the start and at the end."""
    start = Prefix.similarity(old, new)
    start = max(old.rfind(" ", 0, start) + 1, start - _LONGEST_TOKEN)
    tail = Postfix.similarity(old[start:], new[start:])
    space = old.find(" ", len(old) - tail)
    tail = max(len(old) - space if space >= 0 else 0, tail - _LONGEST_TOKEN)
    return start, tail


def _tokens(text: str, start: int) -> list[tuple[str, int]]:
    words = split_words(text)
    return list(zip(words, accumulate(map(len, words), initial=start), strict=False))


def _readable(found: list[Hunk], words: list[str]) -> list[Hunk]:
    joined: list[Hunk] = []
    for hunk in found:
        if joined and hunk.a_start - joined[-1].a_end <= 2:
            common = sum(len(word.encode(errors="replace")) for word in words[joined[-1].a_end : hunk.a_start])
            if common <= _COINCIDENCE and min(hunk.size, joined[-1].size) > 1:
                joined[-1] = joined[-1]._replace(a_end=hunk.a_end, b_end=hunk.b_end)
                continue
        joined.append(hunk)
    return joined


def _ranges(tokens: list[tuple[str, int]], spans: list[Range]) -> list[Range]:
    return [(tokens[a][1], tokens[b - 1][1] + len(tokens[b - 1][0])) for a, b in spans if a < b]


def overlap(first: list[Range], second: list[Range]) -> list[Range]:
    """What two sorted lists of ranges both cover."""
    found, i, j = [], 0, 0
    while i < len(first) and j < len(second):
        if (low := max(first[i][0], second[j][0])) < (high := min(first[i][1], second[j][1])):
            found.append((low, high))
        i, j = i + (first[i][1] == high), j + (second[j][1] == high)
    return found


def by_line(lines: Sequence[str], ranges: list[Range]) -> list[list[Range]]:
    """Ranges of the lines joined by line feeds, as each line's own."""
    result: list[list[Range]] = []
    start = at = 0
    for line in lines:
        end, own = start + len(line), []
        while at < len(ranges) and ranges[at][0] <= end:
            if (low := max(ranges[at][0], start)) < (high := min(ranges[at][1], end)):
                own.append((low - start, high - start))
            if ranges[at][1] > end:
                break
            at += 1
        result.append(own)
        start = end + 1
    return result


def pair_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Rows of an old and a new line: those most alike meet, and the others share rows in order."""
    rows: list[tuple[int | None, int | None]] = []
    i = j = 0
    for x, y in [*_alike(old, new), (len(old), len(new))]:
        rows += [*zip_longest(range(i, x), range(j, y)), (x, y)]
        i, j = x + 1, y + 1
    return rows[:-1]


def _alike(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    if not 1 < len(old) * len(new) <= _MOST_PAIRS:
        return []
    scores = [
        (score * min(len(a), len(b), 400), i, j)
        for i, a in enumerate(old)
        for j, b in enumerate(new)
        if a and (score := Indel.normalized_similarity(a[:400], b[:400], score_cutoff=_ALIKE))
    ]
    chosen: list[tuple[int, int]] = []
    for _, i, j in sorted(scores, key=lambda scored: -scored[0]):
        if all((i - x) * (j - y) > 0 for x, y in chosen):
            chosen.append((i, j))
    return sorted(chosen)
