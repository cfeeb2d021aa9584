"""How a conflict's two sides compare: a rewrite against small edits, or two texts that are much alike."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from innernet_tui.text.diff import Hunk, hunks
from innernet_tui.text.merge.regions import OTHER, SIDES, Side
from innernet_tui.text.sentences import sentences_in

# A rewrite has an edit of this many words, and changes this many times as many words as the other side does.
_LONG_EDIT, _TIMES_AS_MANY = 10, 4
_LONGEST_SMALL_EDIT = 15
_CHANCE_WORDS = 2  # so few words in common do not part two edits
_CONTEXT_WORDS = 4
_MOST_CHARACTERS = 200_000


class SmallEdit(NamedTuple):
    """`old` became `new`, between the words `before` and `after`."""

    before: str
    old: str
    new: str
    after: str

    @property
    def text(self) -> str:
        """The edit in a line, such as "lasts 14 → 30 days"."""
        return " ".join(filter(None, (self.before, self.old, "→", self.new, self.after)))


class Rewrite(NamedTuple):
    """`side` rewrote or removed a passage, and its text lacks these `edits` of the other side."""

    side: Side
    text: str
    edits: tuple[SmallEdit, ...]


def find_rewrite(base: str, trunk: str, branch: str) -> Rewrite | None:
    """None unless one side changed much, and the other only a few words here and there."""
    if not base or len(base) + len(trunk) + len(branch) > _MOST_CHARACTERS:
        return None
    texts: dict[Side, str] = {"trunk": trunk, "branch": branch}
    edits = {side: _edits(base.split(), text.split()) for side, text in texts.items()}
    for side in SIDES:
        large, small = ([hunk.size for hunk in edits[by]] for by in (side, OTHER[side]))
        is_rewrite = max(large, default=0) >= _LONG_EDIT and sum(large) >= _TIMES_AS_MANY * sum(small)
        if is_rewrite and small and max(small) <= _LONGEST_SMALL_EDIT:
            unwrapped = " ".join(texts[side].split())
            found = _described(base.split(), texts[OTHER[side]], edits[OTHER[side]])
            lacking = tuple(edit for edit in found if not _is_made_in(unwrapped, edit))
            return Rewrite(side, texts[side], lacking) if lacking else None
    return None


def place_for(edit: SmallEdit, text: str) -> int:
    """Where in a rewrite a small edit most likely belongs: at its old words, or at the sentence most like its own."""
    if edit.old and text.count(edit.old) == 1:
        return text.index(edit.old)
    sentences = {one.start: text[one.start : one.end] for one in sentences_in(text)}
    best = process.extractOne(f"{edit.before} {edit.old} {edit.after}", sentences, scorer=fuzz.token_set_ratio)
    if best is None:
        return 0
    sentence, _, start = best
    return start + max(sentence.find(edit.old), 0)


def are_alike(base: str, trunk: str, branch: str) -> bool:
    """Whether the sides are more like each other than either is like the fork point."""
    if not (trunk.strip() and branch.strip()) or len(base) + len(trunk) + len(branch) > _MOST_CHARACTERS:
        return False
    apart = _distance(trunk, branch)
    return apart < _distance(base, trunk) and apart < _distance(base, branch)


def _distance(old: str, new: str) -> int:
    return sum(hunk.size for hunk in hunks(old.split(), new.split()))


def _edits(old: list[str], new: list[str]) -> list[Hunk]:
    joined: list[Hunk] = []
    for hunk in hunks(old, new):
        if joined and hunk.a_start - joined[-1].a_end <= _CHANCE_WORDS:
            joined[-1] = joined[-1]._replace(a_end=hunk.a_end, b_end=hunk.b_end)
        else:
            joined.append(hunk)
    return joined


def _described(old: list[str], text: str, edits: list[Hunk]) -> Iterator[SmallEdit]:
    new = text.split()
    for hunk in edits:
        yield SmallEdit(
            before=" ".join(new[max(hunk.b_start - _CONTEXT_WORDS, 0) : hunk.b_start]),
            old=" ".join(old[hunk.a_start : hunk.a_end]),
            new=" ".join(new[hunk.b_start : hunk.b_end]),
            after=" ".join(new[hunk.b_end : hunk.b_end + _CONTEXT_WORDS]),
        )


def _is_made_in(text: str, edit: SmallEdit) -> bool:
    """Whether a text has the edit's new words, between the same words as the edit has them."""
    return bool(edit.before and edit.after) and " ".join(filter(None, (edit.before, edit.new, edit.after))) in text
