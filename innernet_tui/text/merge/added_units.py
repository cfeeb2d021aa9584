"""Two additions at one place, cut into units and lined up: what they share, and where they differ."""

from collections import Counter
from itertools import pairwise

from innernet_tui.text.diff import Hunk, hunks, shared_ends
from innernet_tui.text.markdown.inline import tags
from innernet_tui.text.markdown.line_shapes import PARAGRAPH, is_blank, rank
from innernet_tui.text.merge.drafts import alike_titles
from innernet_tui.text.merge.piece import WordRange
from innernet_tui.text.merge.tokens import WORD
from innernet_tui.text.merge.word_edits import pair_alike

# Sections with different titles are one section if they share this many units, and this share of their text.
_FEWEST_SHARED, _MOSTLY = 3, 0.8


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


def differences(ours: AddedUnits, theirs: AddedUnits) -> list[Hunk]:
    """The stretches of units that differ. They are the same whichever side is given first."""
    if ours.keys > theirs.keys:
        return [Hunk(*hunk[2:], *hunk[:2]) for hunk in differences(theirs, ours)]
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
    if alike_titles(ours.texts[here], theirs.texts[there]):
        return True
    a, b = _section(ours, here), _section(theirs, there)
    shared, longer = (a & b), max(sum(map(len, side.elements())) for side in (a, b))
    return shared.total() >= _FEWEST_SHARED and sum(map(len, shared.elements())) >= _MOSTLY * longer


def _section(units: AddedUnits, heading: int) -> Counter[str]:
    ends = (n for n in range(heading + 1, len(units)) if units.ranks[n] <= units.ranks[heading])
    return Counter(units.telling(heading, next(ends, len(units))))


def separate(ours: AddedUnits, theirs: AddedUnits, hunk: Hunk) -> list[Hunk]:
    """Cut a stretch around each two units that are near copies, so that each difference can be decided alone."""
    if ours.keys > theirs.keys:
        return [Hunk(*pair[2:], *pair[:2]) for pair in separate(theirs, ours, Hunk(*hunk[2:], *hunk[:2]))]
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
