"""Both sides added text at one place: keep what they share once, and the rest side by side unless it competes.

The two additions are cut into units and lined up. Where they differ, they compete if they are drafts of one thing.
"""

import re
from collections import Counter
from itertools import pairwise, product

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from innernet_tui.model.regions import Region, Span
from innernet_tui.text.diff import Hunk, hunks, shared_ends
from innernet_tui.text.markdown.line_shapes import (
    DEFINITION,
    LINK_TAIL,
    PARAGRAPH,
    is_blank,
    is_fence,
    is_label,
    marker,
    rank,
    run_together,
    tags,
)
from innernet_tui.text.merge.containment import one_version
from innernet_tui.text.merge.fields import merge_field
from innernet_tui.text.merge.piece import Piece, WordRange
from innernet_tui.text.merge.regions import WRAPPING, conflict, proposed, uncontested
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.subjects import points_back
from innernet_tui.text.merge.tokens import WORD, said_in, words_in
from innernet_tui.text.merge.word_edits import pair_alike
from innernet_tui.text.merge.words import BLOCK, SENTENCE
from innernet_tui.text.sentences import sentences
from innernet_tui.text.stamps import leading_date

SIDE_BY_SIDE = "each side added something different"

# Sections with different titles are one section if they share this many units, and this share of their text.
_FEWEST_SHARED, _MOSTLY = 3, 0.8

# Blocks of at least this many words, with this share of them in common, are two drafts of one thing.
_FEWEST_WORDS, _ALIKE = 4, 0.6
# Titles and first cells are short, so they are compared by character, in percent.
_ALIKE_NAMES = 85
_MOST_PAIRS = 200 * 200
_NOT_PROSE = re.compile(rf"[ >]*(?:\||{DEFINITION}|\{{[:%])")
_UNSEEN = re.compile(rf"{LINK_TAIL}|\[x\]")


def both_added(piece: Piece) -> list[Region]:
    ours, theirs = AddedUnits(piece.trunk, SENTENCE), AddedUnits(piece.branch, SENTENCE)
    found = _differences(ours, theirs)
    shared = found != [Hunk(0, len(ours), 0, len(theirs))]
    # What the sides have at different places would otherwise come out twice.
    here = Counter(unit for hunk in found for unit in ours.telling(*hunk[:2]))
    there = Counter(unit for hunk in found for unit in theirs.telling(*hunk[2:]))

    def settle(hunk: Hunk) -> Region:
        part = piece._replace(trunk=ours.range(*hunk[:2]), branch=theirs.range(*hunk[2:]))
        if hunk in found and len(found) > 1:
            a, b = Counter(ours.telling(*hunk[:2])), Counter(theirs.telling(*hunk[2:]))
            if (a - b).keys() & (there - b).keys() or (b - a).keys() & (here - a).keys():
                return conflict(*part.texts, "both added this, in a different order")
        return _settle(part, shared=shared)

    cuts = [(0, 0), *(cut for hunk in found for cut in (hunk[::2], hunk[1::2])), (len(ours), len(theirs))]
    regions = []
    for (i, j), (i_end, j_end) in pairwise(cuts):
        region = settle(hunk := Hunk(i, i_end, j, j_end))
        if region.state == "conflict" and len(pairs := _separate(ours, theirs, hunk)) > 1:
            regions += [_as_part_of(region, settle(pair)) for pair in pairs]
        else:
            regions.append(region)
    return regions


def _as_part_of(whole: Region, part: Region) -> Region:
    """One of a conflict's separate differences. It is left to a person unless the two sides say the same there."""
    same = part.state != "conflict" and part.trunk and part.branch and part.why != SIDE_BY_SIDE
    return part if same or part.trunk == part.branch else conflict(*part[1:4], whole.why)


def _settle(part: Piece, *, shared: bool) -> Region:
    texts = part.texts
    if region := uncontested(*texts):
        return region
    if part.trunk.keys == part.branch.keys:
        return proposed(*texts, [Span(texts[2 - part.trunk_wraps], "both")], "both added the same")
    if part.trunk.place == "front_matter" and (region := merge_field(*texts)):
        return region
    if part.trunk.said and same_words(part.trunk.said, part.branch.said) and (marked := one_version(_as_edits(part))):
        return proposed(*texts, marked.spans, "both added the same words, marked up or spelt in two ways")
    return _side_by_side(part, shared=shared)


def _as_edits(part: Piece) -> Piece:
    """With each addition as one edit of an empty base."""
    at = part.base.start
    trunk, branch = (side._replace(edits=[Hunk(at, at, side.start, side.end)]) for side in (part.trunk, part.branch))
    return part._replace(trunk=trunk, branch=branch)


def _side_by_side(part: Piece, *, shared: bool) -> Region:
    trunk, branch = part.trunk, part.branch
    texts = "", trunk.text, branch.text
    if any(side.words.breaks[end] != BLOCK for side in (trunk, branch) for end in (side.start, side.end)):
        return conflict(*texts, "both added to this paragraph")
    place = trunk.place
    if place == "code" or place != branch.place:
        return conflict(*texts, "both added code here")
    ours, theirs = _blocks(trunk), _blocks(branch)
    if not ours or not theirs:
        spaced = sorted([Span(texts[1], "trunk"), Span(texts[2], "branch")], key=lambda span: -len(span.text.strip()))
        return proposed(*texts, spaced if ours or theirs else [Span(max(texts), "both")], WRAPPING)
    ranks = {rank(ours[0]), rank(theirs[0])}
    # Two drafts of one addition, or of a page's opening, differ by wording rather than by subject.
    drafts = min(ranks) <= PARAGRAPH if place == "top" else shared and PARAGRAPH in ranks
    two_titles = len(ours) == len(theirs) == 1 and max(ranks) < PARAGRAPH
    if place != "front_matter" and (drafts or two_titles or _are_drafts(ours, theirs, part.nearby)):
        return conflict(*texts, "both added their own version of this")
    sides = (Span(texts[1], "trunk"), ours), (Span(texts[2], "branch"), theirs)
    # Trunk's goes first, unless the two would sit differently against the text around them.
    one, other = sorted(sides, key=lambda side: _edges(side[0].text))
    for (first, above), (second, below) in ((one, other), (other, one)):
        if _may_precede(above, below):
            gap = "" if place == "front_matter" else _gap(first.text, second.text)
            return proposed(*texts, (first, Span(gap, "both"), second), SIDE_BY_SIDE)
    return conflict(*texts, "both added here, and the order matters")


def _edges(text: str) -> tuple[bool, bool]:
    return run_together("text\n", text), not run_together(text, "text\n")


def _gap(first: str, second: str) -> str:
    """The blank line that two additions need between them, if any."""
    if run_together(first, second):
        return ">\n" if second.startswith(">") else "\n"
    is_set_off = rank(second) < PARAGRAPH and (second.startswith(">") or "\n\n" in first)
    return "\n" if is_set_off and not first.endswith(("\n\n", ">\n")) else ""


def _blocks(version: WordRange) -> list[str]:
    return [block for block in AddedUnits(version, BLOCK).texts if not is_blank(block)]


def _may_precede(first: list[str], second: list[str]) -> bool:
    """The first addition must not adopt the second, nor be cut off from the text that it introduces.

    Nor may the second be parted from the text above, if it points back to that or underlines it.
    """
    introduces = min(rank(first[-1]), rank(second[-1])) < PARAGRAPH or first[-1].rstrip().endswith(":")
    opening = "".join(sentences(second[0])[:1]) if _rank(second[0]) == PARAGRAPH else ""
    adopts = min(map(_rank, first)) < _rank(second[0]) or sum(map(is_fence, "".join(first).split("\n"))) % 2
    return not (introduces or adopts or points_back(opening) or opening.startswith("=="))


def _rank(block: str) -> float:
    return PARAGRAPH - 0.5 if is_label(block) else rank(block)


class AddedUnits:
    """An addition cut at each break of at least `kind`. A fenced block and an HTML element stay whole.

    `keys[n]` is unit `n` as it is compared, and `ranks[n]` is a heading's level or else more than any level.
    """

    def __init__(self, version: WordRange, kind: int) -> None:
        words, inner = version.words, range(version.start + 1, version.end)
        cuts = [n for n in inner if words.breaks.get(n, 0) >= kind and words.places.get(n) != "code"]
        self.version = version
        self.cuts = _outside_elements(version, [version.start, *cuts, version.end])
        self.keys = [words.wording(start, end) for start, end in pairwise(self.cuts)]
        self.texts = [words.text(start, end) for start, end in pairwise(self.cuts)]
        self.ranks = [
            min(rank(text), PARAGRAPH) if words.places.get(start) in ("top", "prose") else PARAGRAPH
            for start, text in zip(self.cuts, self.texts, strict=False)
        ]

    def __len__(self) -> int:
        return len(self.keys)

    def range(self, start: int, end: int) -> WordRange:
        return self.version._replace(start=self.cuts[start], end=self.cuts[end])

    def telling(self, start: int, end: int) -> list[str]:
        return [key for key in self.keys[start:end] if _says_something(key)]

    def front_matter_end(self) -> int:
        """The unit that closes the front matter with which the addition opens, or 0."""
        places = self.version.words.places
        inside = [n for n, cut in enumerate(self.cuts[:-1]) if places.get(cut) == "front_matter"]
        return inside[-1] if inside and self.version.place == "top" else 0


def _outside_elements(version: WordRange, cuts: list[int]) -> list[int]:
    """Leave out the cuts between a tag and its closing tag."""
    open_at: dict[str, list[int]] = {}
    enclosed: set[int] = set()
    for n, (start, end) in enumerate(pairwise(cuts)):
        for name, closes in tags(version.words.text(start, end)):
            if not closes:
                open_at.setdefault(name, []).append(n)
            elif open_at.get(name):
                enclosed.update(range(open_at[name].pop() + 1, n + 1))
    return [cut for n, cut in enumerate(cuts) if n not in enclosed]


def _says_something(unit: str) -> bool:
    return bool(WORD.search(unit)) and not unit.lstrip("> \n").startswith(("{\n:", "{:", ":\n:\n:"))


def _differences(ours: AddedUnits, theirs: AddedUnits) -> list[Hunk]:
    """The stretches of units that differ. They are the same whichever side is given first."""
    if ours.keys > theirs.keys:
        return [Hunk(*hunk[2:], *hunk[:2]) for hunk in _differences(theirs, ours)]
    i, j = ours.front_matter_end(), theirs.front_matter_end()
    if not (i and j and ours.keys[0] == theirs.keys[0]):
        return _in_text(ours, theirs, 0, 0)
    # A page has one block of front matter, so the two blocks' first and last lines are always shared.
    return hunks(ours.keys[: i + 1], theirs.keys[: j + 1]) + _in_text(ours, theirs, i + 1, j + 1)


def _in_text(ours: AddedUnits, theirs: AddedUnits, i: int, j: int) -> list[Hunk]:
    """From these units on. Only units with words are matched up, since any blank line would match any other."""
    a, b = ours.keys, theirs.keys
    here, there = ([n for n in range(at, len(keys)) if _says_something(keys[n])] for keys, at in ((a, i), (b, j)))
    for hunk in reversed(hunks([a[n] for n in here], [b[n] for n in there])):
        del here[hunk.a_start : hunk.a_end], there[hunk.b_start : hunk.b_end]
    found = []
    for (x, y), (to_x, to_y) in pairwise([(i - 1, j - 1), *zip(here, there, strict=True), (len(a), len(b))]):
        if a[x + 1 : to_x] != b[y + 1 : to_y]:
            head, tail = shared_ends(a[x + 1 : to_x], b[y + 1 : to_y])
            if ours.telling(x + 1, to_x) and theirs.telling(y + 1, to_y):
                # Each side keeps the lines that close its block. The blank line above is shared, unless it is what
                # parts the items of a list.
                parts_items = not tail and (x < 0 or rank(ours.texts[x]) > PARAGRAPH)
                head, tail = int(head > 0 and is_blank(a[x + 1]) and not parts_items), 0
            found.append(Hunk(x + 1 + head, to_x - tail, y + 1 + head, to_y - tail))
    found = _with_whole_sections(ours, theirs, found)
    # Sides that share only blank lines share nothing.
    differing = sum(len(ours.telling(*hunk[:2])) for hunk in found)
    return [Hunk(0, len(a), 0, len(b))] if found and not i and differing == len(ours.telling(0, len(a))) else found


def _with_whole_sections(ours: AddedUnits, theirs: AddedUnits, found: list[Hunk]) -> list[Hunk]:
    """Widen a difference that opens another section on each side, to the end of those sections.

    "## Deploy" and "## Backups" may each go on with "Example:". That is chance, and no text that both sides added.
    """
    whole: list[Hunk] = []
    n = 0
    while n < len(found):
        hunk = found[n]
        n += 1
        here, there = _last_section(ours, *hunk[:2]), _last_section(theirs, *hunk[2:])
        if here is not None and there is not None and not _one_section(ours, here, theirs, there):
            level = min(ours.ranks[here], theirs.ranks[there])
            # Go on through shared units and differences alike, up to a heading that both sides have.
            while (hunk.a_end < len(ours) and ours.ranks[hunk.a_end] > level) or _starts(found, n, hunk):
                if _starts(found, n, hunk):
                    hunk = hunk._replace(a_end=found[n].a_end, b_end=found[n].b_end)
                    n += 1
                else:
                    hunk = hunk._replace(a_end=hunk.a_end + 1, b_end=hunk.b_end + 1)
        whole.append(hunk)
    return whole


def _starts(found: list[Hunk], n: int, after: Hunk) -> bool:
    return n < len(found) and found[n].a_start == after.a_end


def _last_section(units: AddedUnits, start: int, end: int) -> int | None:
    """The highest heading among these units that is still open after them, but for a page's title."""
    is_page = units.version.place == "top"
    found = [n for n in range(start, end) if is_page < units.ranks[n] < PARAGRAPH]
    return min(reversed(found), key=units.ranks.__getitem__, default=None)


def _one_section(ours: AddedUnits, here: int, theirs: AddedUnits, there: int) -> bool:
    if _alike_titles(ours.texts[here], theirs.texts[there]):
        return True
    a, b = _section(ours, here), _section(theirs, there)
    shared, longer = (a & b), max(sum(map(len, side.elements())) for side in (a, b))
    return shared.total() >= _FEWEST_SHARED and sum(map(len, shared.elements())) >= _MOSTLY * longer


def _section(units: AddedUnits, heading: int) -> Counter[str]:
    ends = (n for n in range(heading + 1, len(units)) if units.ranks[n] <= units.ranks[heading])
    return Counter(units.telling(heading, next(ends, len(units))))


def _separate(ours: AddedUnits, theirs: AddedUnits, hunk: Hunk) -> list[Hunk]:
    """Cut a stretch around each two units that are near copies, so that each difference can be decided alone."""
    if ours.keys > theirs.keys:
        return [Hunk(*pair[2:], *pair[:2]) for pair in _separate(theirs, ours, Hunk(*hunk[2:], *hunk[:2]))]
    if _last_section(ours, *hunk[:2]) is not None and ours.version.place != "top":
        return [hunk]  # two new sections stay whole
    found = []
    for pair in pair_alike(ours.texts, theirs.texts, hunk):
        i, i_end, j, j_end = pair
        head, tail = shared_ends(ours.keys[i:i_end], theirs.keys[j:j_end])
        cuts = (i, j), (i + head, j + head), (i_end - tail, j_end - tail), (i_end, j_end)
        found += [Hunk(x, to_x, y, to_y) for (x, y), (to_x, to_y) in pairwise(cuts) if (x, y) != (to_x, to_y)]
    breaks = (
        (ours.version.words.breaks[ours.cuts[pair.a_end]], theirs.version.words.breaks[theirs.cuts[pair.b_end]])
        for pair in found[:-1]
    )
    several = sum(bool(ours.telling(*pair[:2])) for pair in found) > 1
    return found if several and all(here == there for here, there in breaks) else [hunk]


def _are_drafts(ours: list[str], theirs: list[str], nearby: list[str]) -> bool:
    """Whether two blocks say nearly the same, or the same but for a number. Links and dated lines have keys."""
    if len(ours) * len(theirs) > _MOST_PAIRS:
        return True
    if _continue_a_series(ours, theirs, nearby):
        return False
    if any(_rival_rows(a, b) for a, b in product(_rows(ours), _rows(theirs))):
        return True
    # Short items are often alike and yet belong together; short paragraphs seldom are.
    fewest = _FEWEST_WORDS - (rank(ours[0]) == PARAGRAPH == rank(theirs[0]))
    here, there = _wordings(ours), _wordings(theirs)
    alike = [a for a in here if any(_alike(a, b, fewest) for b in there)]
    if max(rank(ours[0]), rank(theirs[0])) < PARAGRAPH and not _alike_titles(ours[0], theirs[0]):
        # Sections on different subjects may well share a line. They are drafts only if most of one is in the other.
        shared = sum(map(len, alike))
        return shared >= 2 * _FEWEST_WORDS and shared >= _ALIKE * min(sum(map(len, side)) for side in (here, there))
    return bool(alike)


def _continue_a_series(ours: list[str], theirs: list[str], nearby: list[str]) -> bool:
    """Whether all that two new lines have in common, two of the old lines `nearby` have too.

    Below "Renew unit 14" and "Renew unit 17", both "Renew unit 21" and "Renew unit 33" are next. But "Renew unit 21 in
    May" and "Renew unit 21 in June" share a number that no old line has.
    """
    old, here, there = ([set(_terms(line)) for line in lines] for lines in (nearby, ours, theirs))
    patterns = {frozenset(a & b) for a, b in product(here, there) if a & b}
    is_copied = any(a == b for a, b in product(here, there))
    return bool(patterns) and not is_copied and all(sum(map(pattern.issubset, old)) > 1 for pattern in patterns)


def _terms(line: str) -> list[str]:
    return said_in(_UNSEEN.sub("", line[len(marker(line)) :].casefold()).replace("[ ]", ""))


def _alike_titles(one: str, other: str) -> bool:
    """ "Set up" and "Setup" are alike, but "Step 1" and "Step 2" are not."""
    a, b = (" ".join(_words(title)) for title in (one, other))
    return re.findall(r"\d+", a) == re.findall(r"\d+", b) and fuzz.ratio(a, b) >= _ALIKE_NAMES


def _alike(a: list[str], b: list[str], fewest: int) -> bool:
    return a == b or (min(len(a), len(b)) >= fewest and Indel.normalized_similarity(a, b) >= _ALIKE)


def _words(text: str) -> list[str]:
    return words_in(_UNSEEN.sub("", text.casefold()))


def _wordings(blocks: list[str]) -> list[list[str]]:
    prose = (
        block
        for block in blocks
        if rank(block) >= PARAGRAPH and not _NOT_PROSE.match(block) and not leading_date(block.lstrip("-*+ "))
    )
    return [words for block in prose if (words := _words(re.sub(r"\d+", "0", block)))]


def _rows(blocks: list[str]) -> list[tuple[str, list[str]]]:
    """The rows added to a table that was there: each as its first cell, and the words of the others."""
    if not all(block.startswith("|") for block in blocks):
        return []
    cells = (block[1:].partition("|") for block in blocks)
    return [(" ".join(_words(first)), _words(rest)) for first, _, rest in cells]


def _rival_rows(one: tuple[str, list[str]], other: tuple[str, list[str]]) -> bool:
    """Rows of one table always look alike. Drafts have nearly the same first cell, and mostly the same other cells."""
    (key, rest), (other_key, other_rest) = one, other
    return fuzz.ratio(key, other_key) >= _ALIKE_NAMES - 5 and Indel.normalized_similarity(rest, other_rest) >= _ALIKE
