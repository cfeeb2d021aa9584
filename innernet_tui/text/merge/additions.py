"""Both sides added text at one place: keep what they share once, and the rest side by side unless it competes."""

import re
from itertools import pairwise, product

from rapidfuzz.distance import Indel

from innernet_tui.model.regions import Region, Span
from innernet_tui.text import ledger
from innernet_tui.text.diff import Hunk, across, hunks
from innernet_tui.text.merge import syntax
from innernet_tui.text.merge.piece import Piece, WordRange
from innernet_tui.text.merge.regions import conflict, proposed, uncontested
from innernet_tui.text.merge.words import BLOCK, SENTENCE

# Blocks of at least this many words, with this share of them in common, are two drafts of one thing.
_FEWEST_WORDS, _ALIKE = 4, 0.6
_MOST_PAIRS = 200 * 200
_NOT_PROSE = re.compile(r"[ >]*(?:\||\[[^]]+\]:|#|\{[:%])")


def both_added(piece: Piece) -> list[Region]:
    (ours, our_cuts), (theirs, their_cuts) = _units(piece.trunk), _units(piece.branch)
    shared = any(map(_says_something, set(ours).intersection(theirs)))
    differences = _differences(ours, theirs) if shared else [Hunk(0, len(ours), 0, len(theirs))]
    only_ours = {unit for hunk in differences for unit in ours[hunk.a_start : hunk.a_end] if _says_something(unit)}
    if any(not only_ours.isdisjoint(theirs[hunk.b_start : hunk.b_end]) for hunk in differences):
        return [conflict(*piece.texts, "both added this, in a different order")]
    cuts = [(0, 0), *(cut for h in differences for cut in (h[::2], h[1::2])), (len(ours), len(theirs))]
    regions = []
    for (i, j), (i_end, j_end) in pairwise(cuts):
        trunk = piece.trunk._replace(start=our_cuts[i], end=our_cuts[i_end])
        branch = piece.branch._replace(start=their_cuts[j], end=their_cuts[j_end])
        texts = "", trunk.text, branch.text
        if region := uncontested(*texts):
            regions.append(region)
        elif trunk.keys == branch.keys:
            regions.append(proposed(*texts, [Span(texts[2 - piece.trunk_wraps], "both")], "both added the same"))
        elif marked := _marked_up(*texts[1:]):
            regions.append(proposed(*texts, [marked], "both added the same, and one side marked it up"))
        else:
            regions.append(_side_by_side(trunk, branch, shared=shared))
    return regions


def _marked_up(trunk: str, branch: str) -> Span | None:
    """The side that is the other's text with links, emphasis or code marks put in."""
    plain, marked = sorted(
        [Span(trunk, "trunk"), Span(branch, "branch")], key=lambda span: len("".join(span.text.split()))
    )
    a, b = (" ".join(span.text.split()) for span in (plain, marked))
    extra = len(b) - len(a)
    same = extra and syntax.MARKUP.sub("", a) == syntax.MARKUP.sub("", b)
    return marked if same and Indel.distance(a, b, score_cutoff=extra) == extra else None


def _differences(ours: list[str], theirs: list[str]) -> list[Hunk]:
    """The same whichever side is given first."""
    if ours > theirs:
        return [Hunk(*hunk[2:], *hunk[:2]) for hunk in _differences(theirs, ours)]
    return across(hunks(ours, theirs), ours, lambda unit: not _says_something(unit))


def _says_something(unit: str) -> bool:
    return bool(syntax.WORD.search(unit)) and not unit.lstrip("> \n").startswith(("{:", ":::"))


def _cuts(version: WordRange, kind: int) -> list[int]:
    """Where to cut an addition. A fenced block stays whole."""
    breaks, inside = version.words.breaks, version.words.inside
    inner = range(version.start + 1, version.end)
    cuts = (n for n in inner if breaks.get(n, 0) >= kind and inside.get(n, syntax.PROSE) in syntax.NOT_CODE)
    return [version.start, *cuts, version.end]


def _units(version: WordRange) -> tuple[list[str], list[int]]:
    cuts = _cuts(version, SENTENCE)
    return [version.words.wording(start, end) for start, end in pairwise(cuts)], cuts


def _side_by_side(trunk: WordRange, branch: WordRange, *, shared: bool) -> Region:
    texts = "", trunk.text, branch.text
    if any(side.words.breaks[end] != BLOCK for side in (trunk, branch) for end in (side.start, side.end)):
        return conflict(*texts, "both added to this paragraph")
    inside = trunk.words.inside[trunk.start]
    if inside not in syntax.NOT_CODE or inside != branch.words.inside[branch.start]:
        return conflict(*texts, "both added code here")
    ours, theirs = _blocks(trunk), _blocks(branch)
    if not ours or not theirs:
        spaced = sorted([Span(texts[1], "trunk"), Span(texts[2], "branch")], key=lambda span: -len(span.text.strip()))
        kept = spaced if ours or theirs else [Span(max(texts), "both")]
        return proposed(*texts, kept, "one side changed only the wrapping or spacing")
    ranks = {syntax.rank(ours[0]), syntax.rank(theirs[0])}
    # Two drafts of one addition, or of a page's opening, differ by wording rather than by subject.
    drafts = min(ranks) <= syntax.PARAGRAPH if inside == syntax.TOP else shared and syntax.PARAGRAPH in ranks
    if inside != syntax.FRONT_MATTER and (drafts or _compete(ours, theirs)):
        return conflict(*texts, "both added their own version of this")
    sides = (Span(texts[1], "trunk"), ours), (Span(texts[2], "branch"), theirs)
    # Trunk's goes first, unless the two would sit differently against the text around them.
    one, other = sorted(sides, key=lambda side: _edges(side[0].text))
    for (first, above), (second, below) in ((one, other), (other, one)):
        if _may_precede(above, below):
            gap = "" if inside == syntax.FRONT_MATTER else _gap(first.text, second.text)
            return proposed(*texts, (first, Span(gap, "both"), second), "each side added something different")
    return conflict(*texts, "both added here, and the order matters")


def _edges(text: str) -> tuple[bool, bool]:
    return syntax.run_together("text\n", text), not syntax.run_together(text, "text\n")


def _gap(first: str, second: str) -> str:
    """The blank line that two additions need between them, if any."""
    if syntax.run_together(first, second):
        return ">\n" if second.startswith(">") else "\n"
    opens_a_quote = second.startswith(">") and syntax.rank(second) < syntax.PARAGRAPH
    return "\n" if opens_a_quote and not first.endswith(("\n\n", ">\n")) else ""


def _blocks(version: WordRange) -> list[str]:
    found = (version.words.text(start, end) for start, end in pairwise(_cuts(version, BLOCK)))
    return [block for block in found if not syntax.is_blank(block)]


def _may_precede(first: list[str], second: list[str]) -> bool:
    """The first addition must not adopt the second, nor be cut off from the text that it introduces."""
    introduces = min(syntax.rank(first[-1]), syntax.rank(second[-1])) < syntax.PARAGRAPH or first[-1].rstrip().endswith(
        ":"
    )
    return not introduces and min(map(syntax.rank, first)) >= syntax.rank(second[0])


def _compete(ours: list[str], theirs: list[str]) -> bool:
    """Whether two blocks say nearly the same, or the same but for a number. Rows, links and dated lines have keys."""
    if len(ours) * len(theirs) > _MOST_PAIRS:
        return True
    # Short items are often alike and yet belong together; short paragraphs seldom are.
    fewest = _FEWEST_WORDS - (syntax.rank(ours[0]) == syntax.PARAGRAPH == syntax.rank(theirs[0]))
    return any(
        a == b or (min(len(a), len(b)) >= fewest and Indel.normalized_similarity(a, b) >= _ALIKE)
        for a, b in product(_wordings(ours), _wordings(theirs))
    )


def _wordings(blocks: list[str]) -> list[list[str]]:
    prose = (block for block in blocks if not _NOT_PROSE.match(block) and not ledger.entry_date(block.lstrip("-*+ ")))
    bare = (re.sub(r"\d+", "0", re.sub(r"\]\([^)\s]{0,999}\)|\[x\]", "", block.casefold())) for block in prose)
    return [words for block in bare if (words := syntax.WORD.findall(block))]
