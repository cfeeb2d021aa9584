"""The rules that settle a piece which both sides changed. Each names itself in its `why`."""

from collections.abc import Iterator
from itertools import chain

from rapidfuzz.distance import Indel

from innernet_tui.model.regions import Origin, Region, Span
from innernet_tui.text.diff import Hunk, hunks, split_words
from innernet_tui.text.merge.additions import both_added
from innernet_tui.text.merge.meaning import only_marks_up, reverses, says_no_more, shifts_the_claim
from innernet_tui.text.merge.piece import Piece, SettledPart, WordRange
from innernet_tui.text.merge.regions import Side, conflict, proposed, uncontested
from innernet_tui.text.merge.words import BLOCK, SENTENCE, Words

# Edits in one sentence need this many untouched words between them; scripts without spaces, twice as many signs.
_APART = 3
_MOST_PAIRS = 200 * 200
_MOST_WORDS_CONTAINED = 20_000


def settle(piece: Piece) -> list[Region]:
    texts = piece.texts
    if region := uncontested(*texts):
        return [region]
    if not texts[0]:
        return both_added(piece)
    if len(piece.trunk.edits) * len(piece.branch.edits) > _MOST_PAIRS:
        return [conflict(*texts, "both changed this in many places")]
    removed = not (texts[1].strip() and texts[2].strip())
    if removed and reverses(piece):
        return [conflict(*texts, "one side removed what the other edited")]
    parts = list(_parts(piece))
    taken = [choice for part in parts if (choice := _one_version(part))]
    if len(taken) == len(parts):
        if shifts_the_claim(parts):
            return [conflict(*texts, "one side changed an amount, a negation or a tick; the other, the wording")]
        return [proposed(*texts, piece.woven(taken), _why(parts))]
    # A row that kept its columns was compared cell by cell; as a whole, a value could pass for its neighbour's.
    same_columns = 0 < texts[0].count("|") == texts[1].count("|") == texts[2].count("|")
    if not same_columns and (choice := _one_version(piece)):
        return [proposed(*texts, choice.spans, _why([piece]))]
    if removed:
        left, edited = sorted(texts[1:], key=lambda text: len(text.strip()))
        if says_no_more(edited, texts[0]):
            result = [Span(left, "trunk" if left == texts[1] else "branch")]
            return [proposed(*texts, result, "one side removed this; the other added no words to it")]
        return [conflict(*texts, "one side removed what the other edited")]
    return [conflict(*texts, "both changed the same words")]


def _why(parts: list[Piece]) -> str:
    ours, theirs = any(part.trunk.edits for part in parts), any(part.branch.edits for part in parts)
    differing = [part for part in parts if part.trunk.keys != part.branch.keys]
    if not (ours and theirs):
        return "one side changed only the wrapping or spacing"
    if not differing:
        return "both made the same edit"
    if any(not part.trunk.edits for part in differing) and any(not part.branch.edits for part in differing):
        return "the edits touch different words"
    return "one side made the other's edit, and more"


def _parts(piece: Piece) -> Iterator[Piece]:
    """Gather the edits that overlap or crowd one another."""
    old, sides = piece.base.words, (piece.trunk, piece.branch)
    groups: list[list[tuple[Hunk, int]]] = []
    for hunk, by in sorted((hunk, by) for by, version in enumerate(sides) for hunk in version.edits):
        # Edits of one side lie at least a word apart, so only the last few groups can be in reach.
        near = range(max(len(groups) - 2 * _APART, 0), len(groups))
        crowded = (
            n
            for n in near
            for rival, other in groups[n]
            if other != by and _crowds(old, rival, sides[other].words, hunk, sides[by].words)
        )
        first = next(crowded, len(groups))
        groups[first:] = [[*chain.from_iterable(groups[first:]), (hunk, by)]]
    ahead = [version.start - piece.base.start for version in sides]
    for edits in groups:
        start, end = edits[0][0].a_start, max(hunk.a_end for hunk, _ in edits)
        versions = []
        for side, version in enumerate(sides):
            own, first = [hunk for hunk, by in edits if by == side], start + ahead[side]
            ahead[side] = own[-1].b_end - own[-1].a_end if own else ahead[side]
            versions.append(WordRange(version.words, first, end + ahead[side], own))
        yield Piece(WordRange(old, start, end, []), versions[0], versions[1], piece.trunk_wraps)


def _crowds(old: Words, first: Hunk, after_first: Words, second: Hunk, after_second: Words) -> bool:
    """Whether two sides' edits overlap, or are too near with no break between them that both sides kept."""
    if second.a_start < first.a_end or first.a_start == second.a_start:
        return True
    # Words put in against the edge of a marked phrase might belong inside it.
    apart = second.a_start > first.a_end or (first.a_start < first.a_end and second.a_start < second.a_end)
    if apart and (only_marks_up(old, first, after_first) or only_marks_up(old, second, after_second)):
        return False
    between = old.keys[first.a_end : min(second.a_start, first.a_end + 2 * _APART)]
    if sum(1 if len(key) > 1 or key.isascii() else 0.5 for key in between) >= _APART:
        return False
    for step in range(len(between) + 1):
        kinds = (
            old.breaks.get(first.a_end + step),
            after_first.breaks.get(first.b_end + step),
            after_second.breaks.get(second.b_start - len(between) + step),
        )
        if kinds == (BLOCK, BLOCK, BLOCK):
            return False
        if None in kinds:
            continue
        if between or BLOCK in kinds:
            return not between
        # Edits that touch: neither may take away what the other follows on from.
        removes = first.b_start == first.b_end or second.b_start == second.b_end
        same_stop = after_first.keys[first.b_end - 1][-1] == old.keys[first.a_end - 1][-1]
        return removes or (kinds[2] == SENTENCE and not same_stop)
    return True


def _one_version(part: Piece) -> SettledPart | None:
    """The text of the side that holds all of the other's edits, if there is one."""
    if part.trunk.keys == part.branch.keys:
        either = part.trunk if part.trunk_wraps else part.branch
        return SettledPart(part, either, [Span(either.text, "both")])
    if not part.branch.edits:
        return SettledPart(part, part.trunk, [Span(part.trunk.text, "trunk")])
    if not part.trunk.edits:
        return SettledPart(part, part.branch, [Span(part.branch.text, "branch")])
    base, ours, theirs = _tokens(part.base), _tokens(part.trunk), _tokens(part.branch)
    if ours == theirs or len(base) + len(ours) + len(theirs) > _MOST_WORDS_CONTAINED:
        return None
    # One side's text contains the other's edits when it is reached from the base by way of them, with no detour.
    detour = Indel.distance(ours, theirs)
    further = Indel.distance(base, ours) - Indel.distance(base, theirs)
    if abs(further) != detour:
        return None
    side: Side = "trunk" if further > 0 else "branch"
    more, less = (part.trunk, part.branch) if further > 0 else (part.branch, part.trunk)
    fewer, all_tokens = (theirs, ours) if further > 0 else (ours, theirs)
    if _replaces_a_removal(less, more) or _alters_new_words(base, fewer, all_tokens):
        return None
    return SettledPart(part, more, _spans_by_author(less, more, side))


def _tokens(version: WordRange) -> list[str]:
    return [token for token in split_words(" ".join(version.keys)) if token == "\n" or not token.isspace()]


def _replaces_a_removal(less: WordRange, more: WordRange) -> bool:
    """Removing words is not a step on the way to rewording them."""
    return any(
        gone.a_start <= hunk.a_start and hunk.a_end <= gone.a_end and hunk.b_start < hunk.b_end
        for gone in less.edits
        if gone.b_start == gone.b_end
        for hunk in more.edits
        if hunk.a_start < hunk.a_end
    )


def _alters_new_words(base: list[str], less: list[str], more: list[str]) -> bool:
    """A word or a sign put against words that both sides wrote, such as a "not", makes two versions of them."""
    new = {n for hunk in hunks(base, less) for n in range(hunk.b_start, hunk.b_end) if less[n][-1].isalnum()}
    for hunk in hunks(less, more):
        if hunk.a_start == hunk.a_end:
            extra = more[hunk.b_start : hunk.b_end]
            after = hunk.a_start - 1 in new and extra[0][-1].isalnum()
            signed = extra[-1] in "-−<>~" and hunk.a_end in new and less[hunk.a_end][-1].isdigit()
            before = signed or (hunk.a_end in new and extra[-1][-1].isalnum())
            if (after and before) or ((after or before) and len(extra) <= _APART):
                return True
    return False


def _spans_by_author(less: WordRange, more: WordRange, side: Side) -> list[Span]:
    origins: list[Origin] = ["base"] * (more.end - more.start)
    for hunk in more.edits:
        origins[hunk.b_start - more.start : hunk.b_end - more.start] = ["both"] * (hunk.b_end - hunk.b_start)
    for hunk in hunks(less.keys, more.keys):
        origins[hunk.b_start : hunk.b_end] = [side] * (hunk.b_end - hunk.b_start)
    return list(map(Span, more.words.texts[more.start : more.end], origins))
