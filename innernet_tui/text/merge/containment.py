"""Where both sides edited the same words: whether one side's text already holds all that the other did."""

from rapidfuzz.distance import Indel

from innernet_tui.model.regions import Origin, Span
from innernet_tui.text.diff import hunks
from innernet_tui.text.merge.form import with_marks
from innernet_tui.text.merge.piece import Piece, SettledPart, WordRange
from innernet_tui.text.merge.regions import Side
from innernet_tui.text.merge.spelling import english_words, same_words
from innernet_tui.text.merge.tokens import address, is_link_tail, tokens
from innernet_tui.text.merge.words import END

_MOST_WORDS = 20_000
# So few words against words that both sides wrote qualify those words, and are not an addition of their own.
_QUALIFIER = 3


def one_version(part: Piece) -> SettledPart | None:
    """The side whose text holds all of the other's edits, apart from punctuation and emphasis in what it rewrote."""
    if part.trunk.keys == part.branch.keys:
        sides = (part.trunk, part.branch) if part.trunk_wraps else (part.branch, part.trunk)
        either = max(sides, key=lambda side: side.text.count(", ") + side.text.count(",\n"))  # not "a,b" for "a, b"
        return SettledPart(part, either, [Span(either.text, "both")])
    if not part.branch.edits:
        return SettledPart(part, part.trunk, [Span(part.trunk.text, "trunk")])
    if not part.trunk.edits:
        return SettledPart(part, part.branch, [Span(part.branch.text, "branch")])
    versions = part.base, part.trunk, part.branch
    if sum(version.end - version.start for version in versions) > _MOST_WORDS:
        return None
    side = _further(*(_with_code_split(version.keys) for version in versions)) or _further(*map(_substance, versions))
    if side is None:
        return either_form(part)
    more, less = (part.trunk, part.branch) if side == "trunk" else (part.branch, part.trunk)
    words = [_with_code_split(version.said) for version in (part.base, less, more)]
    if _replaces_a_removal(*words) or _qualifies_new_words(*words):
        return None
    if _retargets_a_removed_link(part.base, less, more) or _drops_https(part.base, less, more):
        return None
    return SettledPart(part, more, with_marks(part.base.text, less.text, _spans_by_author(less, more, side)))


def either_form(part: Piece) -> SettledPart | None:
    """Both wrote the same words and targets, each in its own form. The better spelt stands, or else the fuller."""
    ours, theirs = _substance(part.trunk), _substance(part.branch)
    differing = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    are_plain = all(a.isalpha() and (a.islower() or a.lower() == b.lower()) for a, b in differing)
    if len(ours) != len(theirs) or not (are_plain and all(same_words([a], [b]) for a, b in differing)):
        return None
    if any(word not in side.keys for pair in differing for word, side in zip(pair, part[1:3], strict=True)):
        return None  # it is in code marks
    if ours == _substance(part.base) or theirs == _substance(part.base):
        return None
    slips = [(a, b) for a, b in differing if a.lower() != b.lower()]
    better = sum(english_words(a) - english_words(b) for a, b in slips)
    taken = (
        part.trunk
        if (better, len(part.trunk.text), part.trunk.text) > (0, len(part.branch.text), part.branch.text)
        else part.branch
    )
    return SettledPart(part, taken, [Span(taken.text, "both")])


def _further(base: list[str], trunk: list[str], branch: list[str]) -> Side | None:
    """The side that is reached from the base by way of the other, with no detour.

    From "a b c", the side "a x" is three steps away. "a x c" is two steps away, and one from it, so it is on the way.
    """
    further = Indel.distance(base, trunk) - Indel.distance(base, branch)
    if not further or abs(further) != Indel.distance(trunk, branch):
        return None
    return "trunk" if further > 0 else "branch"


def _with_code_split(words: list[str]) -> list[str]:
    """A line of code is never woven from two edits. But one side's whole line may hold the other's edit."""
    split: list[str] = []
    for word in words:
        if len(word) > 1 and word.endswith(END):
            split += [word[: len(word) - len(word.lstrip())], *(token for token, _ in tokens(word)), END]
        else:
            split.append(word)
    return split


def _substance(version: WordRange) -> list[str]:
    """What no rule may drop: words, links, the markers of a list or table, and a name's underscores."""
    words, found = version.words, []
    for n in range(version.start, version.end):
        key = words.keys[n]
        if is_link_tail(key) or "://" in key or key.startswith("[["):
            found.append(address(key))
        elif words.says[n] or n in words.markers or key[0] == "_":
            found.append(words.says[n] or key)
    return found


def _drops_https(base: WordRange, less: WordRange, more: WordRange) -> bool:
    """An address is the same place with "https" as without. Yet a side that put it in must not lose it."""
    was, upgraded, kept = (version.text.count("https://") for version in (base, less, more))
    return was < upgraded > kept


def _replaces_a_removal(base: list[str], less: list[str], more: list[str]) -> bool:
    """Removing words is not a step on the way to rewording them: "a seat" and "a paid seat", from "a free seat"."""
    removals = [hunk for hunk in hunks(base, less) if hunk.b_start == hunk.b_end]
    return any(
        gone.a_start <= hunk.a_start and hunk.a_end <= gone.a_end
        for hunk in hunks(base, more)
        if hunk.a_start < hunk.a_end and hunk.b_start < hunk.b_end
        for gone in removals
    )


def _retargets_a_removed_link(base: WordRange, less: WordRange, more: WordRange) -> bool:
    """Nor is unlinking words a step on the way to pointing their link elsewhere."""
    return _replaces_a_removal(*(list(filter(is_link_tail, version.keys)) for version in (base, less, more)))


def _qualifies_new_words(base: list[str], less: list[str], more: list[str]) -> bool:
    """Words put against words that both sides wrote make two versions: "safe" and "never safe", "Sam" and "Sam Lee".

    So does a name that each side cut short in its own way.
    """
    if len(more) < len(less) < len(base) and all(word.istitle() for word in base):
        return True
    new = {
        n
        for hunk in hunks(base, less)
        if not same_words(base[hunk.a_start : hunk.a_end], less[hunk.b_start : hunk.b_end])
        for n in range(hunk.b_start, hunk.b_end)
    }
    for hunk in hunks(less, more):
        if hunk.a_start == hunk.a_end and END not in (more[hunk.b_start], more[hunk.b_end - 1]):
            after, before = hunk.a_start - 1 in new, hunk.a_end in new
            if (after and before) or ((after or before) and hunk.size <= _QUALIFIER):
                return True
    return False


def _spans_by_author(less: WordRange, more: WordRange, side: Side) -> list[Span]:
    origins: list[Origin] = ["base"] * (more.end - more.start)
    for hunk in more.edits:
        origins[hunk.b_start - more.start : hunk.b_end - more.start] = ["both"] * (hunk.b_end - hunk.b_start)
    for hunk in hunks(less.keys, more.keys):
        origins[hunk.b_start : hunk.b_end] = [side] * (hunk.b_end - hunk.b_start)
    return list(map(Span, more.words.texts[more.start : more.end], origins))
