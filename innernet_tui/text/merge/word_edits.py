"""One side's edits to a passage, found by sentences first and then by words."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz import fuzz, process

from innernet_tui.text.diff import Hunk, across, hunks, shared_ends
from innernet_tui.text.merge.fields import field_name
from innernet_tui.text.merge.words import BLOCK, END, NOTHING, SENTENCE, Words

# Fewer equal words than this, between two longer edits, are equal by chance.
_FEWEST_MATCHING_WORDS = 3
# Sentences of these lengths, in characters, are taken for one another when they are this many percent alike.
_SHORTEST, _LONGEST, _ALIKE = 6, 2000, 70
_MOST_PAIRS = 100 * 100


def word_edits(old: Words, new: Words) -> list[Hunk]:
    """The edits that make `new` from `old`, in order. Two edits may touch only at the start of a sentence."""
    if old.keys == new.keys:
        return []
    found = [
        Hunk(i + hunk.a_start, i + hunk.a_end, j + hunk.b_start, j + hunk.b_end)
        for stretch in _counterparts(old, new)
        for i, i_end, j, j_end in _by_cell(old.keys, new.keys, stretch)
        for hunk in hunks(old.keys[i:i_end], new.keys[j:j_end])
    ]
    edits = _slide_to_breaks(old, new, _without_chance_matches(old, new, found))
    return [hunk for edit in edits for hunk in _new_blocks_apart(old, new, edit)]


def _new_blocks_apart(old: Words, new: Words, edit: Hunk) -> list[Hunk]:
    """Make an edit of its own of the blocks that an edit adds, so that they meet those that the other side adds.

    They may stand in place of spare blank lines, or below a line that was lengthened: "Corn" to "Corn (sweet)".
    """
    i, i_end, j, j_end = edit
    if not (new.said(j, j_end) and old.keys[i_end : i_end + 1] == new.keys[j_end : j_end + 1] == [END]):
        return [edit]
    cut = new.keys.index(END, j)
    if {*old.keys[i:i_end], END} == {END} and old.breaks.get(i) == new.breaks.get(j) == BLOCK != new.breaks.get(j_end):
        return [Hunk(i, i, j, j_end + 1), Hunk(i, i_end + 1, j_end + 1, j_end + 1)]
    if j < cut < j_end and old.breaks.get(i) != BLOCK and END not in old.keys[i:i_end]:
        return [Hunk(i, i_end, j, cut), Hunk(i_end + 1, i_end + 1, cut + 1, j_end + 1)]
    return [edit]


def above_edits(own: list[Hunk], new: Words, others: list[Hunk]) -> list[Hunk]:
    """Move an insertion up across a blank line, where that takes it out of the other side's edit.

    A page's last section is removed with the blank line above it. A section that the other side adds just above is
    found below that blank line, though it could as well be read as standing above it.
    """
    covered = {hunk.a_start + 1 for hunk in others if hunk.a_end > hunk.a_start + 1}
    moved: list[Hunk] = []
    for hunk in own:
        is_free = hunk.a_start == hunk.a_end in covered and not (moved and moved[-1].a_end >= hunk.a_start - 1)
        slides = is_free and all(
            new.keys[end - 1] == END and new.breaks.get(end - 1) == BLOCK for end in (hunk.b_start, hunk.b_end)
        )
        moved.append(Hunk(*(place - 1 for place in hunk)) if slides else hunk)
    return moved


def _counterparts(old: Words, new: Words) -> Iterator[Hunk]:
    """The stretches of words to compare: each changed sentence with what it most likely became.

    Sentences are known by what they say, so that a page in another form, such as a list made a table, still lines up.
    """
    (a, a_cuts), (b, b_cuts) = _sentences(old), _sentences(new)
    i = j = 0
    for changed in [*across(hunks(a, b), a, lambda sentence: len(sentence) < 4), Hunk(len(a), len(a), len(b), len(b))]:
        same = [Hunk(i + n, i + n + 1, j + n, j + n + 1) for n in range(changed.a_start - i)]
        for hunk in same + pair_alike(a, b, changed):
            found = Hunk(a_cuts[hunk.a_start], a_cuts[hunk.a_end], b_cuts[hunk.b_start], b_cuts[hunk.b_end])
            if old.keys[found.a_start : found.a_end] != new.keys[found.b_start : found.b_end]:
                yield from _heading_apart(old, new, found)
        i, j = changed.a_end, changed.b_end


def _heading_apart(old: Words, new: Words, stretch: Hunk) -> list[Hunk]:
    """Where both stretches open with a heading, the one became the other, whatever words the text below has."""
    i, i_end, j, j_end = stretch
    opens = [keys[start:end] for keys, start, end in ((old.keys, i, i_end), (new.keys, j, j_end))]
    if not (i in old.markers and j in new.markers and all(END in keys and keys[0][0] == "#" for keys in opens)):
        return [stretch]
    x, y = i + opens[0].index(END) + 1, j + opens[1].index(END) + 1
    return [Hunk(i, x, j, y), Hunk(x, i_end, y, j_end)]


def _by_cell(a: list[str], b: list[str], stretch: Hunk) -> list[Hunk]:
    """Cut table rows that kept their columns into cells, so that each cell is compared with itself.

    Otherwise "| 1 | 2 |" becoming "| 2 | 3 |" would read as the 2 moving one column to the left.
    """
    i, i_end, j, j_end = stretch
    if "|" not in a[i:i_end]:
        return [stretch]
    here, there = (
        [n for n in range(start, end) if keys[n] in ("|", END)] for keys, start, end in ((a, i, i_end), (b, j, j_end))
    )
    if [a[n] for n in here] != [b[n] for n in there]:
        return [stretch]
    walls = [(i - 1, j - 1), *zip(here, there, strict=True), (i_end, j_end)]
    return [Hunk(x + 1, to_x, y + 1, to_y) for (x, y), (to_x, to_y) in pairwise(walls)]


def _sentences(words: Words) -> tuple[list[str], list[int]]:
    cuts = [place for place, kind in words.breaks.items() if kind >= SENTENCE]
    return [_gist(words, start, end) for start, end in pairwise(cuts)], cuts


def _gist(words: Words, start: int, end: int) -> str:
    """What a sentence is known by. A field of front matter is known by its key."""
    key = field_name(words.keys[start]) if words.places.get(start) == "front_matter" else ""
    return f"{key}: …" if key else " ".join(words.said(start, end)) or words.keys[start][:3]


def pair_alike(a: list[str], b: list[str], changed: Hunk) -> list[Hunk]:
    """Cut a changed stretch so that each sentence of `a` faces the sentence of `b` that is most like it.

    Where one row was removed and the next was edited, this keeps the edit from being read as a rewrite of the first.
    """
    i, i_end, j, j_end = changed
    if not 1 < (i_end - i) * (j_end - j) <= _MOST_PAIRS:
        return [changed]
    candidates = [
        (-best[1], x, j + best[2])
        for x in range(i, i_end)
        if _SHORTEST <= len(a[x]) <= _LONGEST
        and (best := process.extractOne(a[x], b[j:j_end], scorer=fuzz.ratio, score_cutoff=_ALIKE))
    ]
    pairs = [(i - 1, j - 1), (i_end, j_end)]
    for _, x, y in sorted(candidates):
        n = bisect_left(pairs, (x, y))
        if pairs[n - 1][1] < y < pairs[n][1]:
            pairs.insert(n, (x, y))
    cuts = [cut for x, y in pairs for cut in ((x, y), (x + 1, y + 1))][1:-1]
    return [Hunk(x, to_x, y, to_y) for (x, y), (to_x, to_y) in pairwise(cuts)]


def _without_chance_matches(old: Words, new: Words, found: list[Hunk]) -> list[Hunk]:
    """Join edits that only a word or two keep apart.

    "we ship the app" becoming "they test the site" is one rewrite, though "the" is in both.
    """
    kept: list[Hunk] = []
    for hunk in found:
        while kept:
            between = old.keys[kept[-1].a_end : hunk.a_start]
            shorter = min(kept[-1].size, hunk.size)
            fresh = SENTENCE <= old.breaks.get(hunk.a_start, NOTHING) == new.breaks.get(hunk.b_start)
            if (
                fresh
                or END in between
                or "|" in between
                or len(between) >= max(1, min(_FEWEST_MATCHING_WORDS, shorter))
            ):
                break
            hunk = kept.pop()._replace(a_end=hunk.a_end, b_end=hunk.b_end)
        kept.append(hunk)
    return [_trimmed(old.keys, new.keys, hunk) for hunk in kept]


def _trimmed(a: list[str], b: list[str], hunk: Hunk) -> Hunk:
    head, tail = shared_ends(a[hunk.a_start : hunk.a_end], b[hunk.b_start : hunk.b_end])
    return Hunk(hunk.a_start + head, hunk.a_end - tail, hunk.b_start + head, hunk.b_end - tail)


def _slide_to_breaks(old: Words, new: Words, found: list[Hunk]) -> Iterator[Hunk]:
    """Move each pure insertion or deletion to where it covers whole blocks or sentences.

    Adding "It is new." before "It is old." can also be read as adding "new. It is" after the first two words. Of
    equally good places, the last is chosen.
    """
    floor = 0
    for n, hunk in enumerate(found):
        if hunk.a_start == hunk.a_end or hunk.b_start == hunk.b_end:
            words, start, end = (new, *hunk[2:]) if hunk.a_start == hunk.a_end else (old, *hunk[:2])
            ceiling = found[n + 1].a_start - 1 if n + 1 < len(found) else len(old.keys)
            up = down = 0
            while hunk.a_start - up > floor and words.keys[start - up - 1] == words.keys[end - up - 1]:
                up += 1
            while hunk.a_end + down < ceiling and words.keys[start + down] == words.keys[end + down]:
                down += 1
            by = max(
                range(down, -up - 1, -1),
                key=lambda by: _break_strength(words, start + by) + _break_strength(words, end + by),
            )
            hunk = Hunk(*(place + by for place in hunk))
        if hunk.size:
            floor = hunk.a_end + 1
            yield hunk


def _break_strength(words: Words, place: int) -> int:
    in_code = words.places.get(place) == "code"
    return SENTENCE if in_code else words.breaks.get(place, NOTHING)
