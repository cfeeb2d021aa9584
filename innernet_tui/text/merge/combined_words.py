"""Both sides' words in one text, for a person to accept or edit. No rule of the merge uses this: it may be false."""

import re

from innernet_tui.model.regions import Origin, Span
from innernet_tui.text.diff import gathered, hunks
from innernet_tui.text.merge.regions import spans
from innernet_tui.text.merge.tokens import tokens

_Word = tuple[str, str]  # the space before it, and the word


def combined(base: str, trunk: str, branch: str) -> tuple[Span, ...]:
    """Every edit of both sides, applied word by word.

    "Admins may wipe staging", with "Interns" on one side and "production" on the other, gives "Interns may wipe
    production". Where both wrote at one place, trunk's words come first, and what they share is there once. Words that
    one side removed stay removed, but the other's new words among them are kept.
    """
    old, ours, theirs = map(_words, (base, trunk, branch))
    result: list[tuple[_Word, Origin]] = []
    done = here_done = there_done = 0
    edits = (hunks(_keys(old), _keys(side)) for side in (ours, theirs))
    last = range(len(old), len(old)), range(len(ours), len(ours)), range(len(theirs), len(theirs))
    for was, here, there in [*gathered(*edits), last]:
        kept = old[done : was.start], ours[here_done : here.start], theirs[there_done : there.start]
        result += [(b if a == word else a, "base") for word, a, b in zip(*kept, strict=True)]
        result += _both(old[was.start : was.stop], ours[here.start : here.stop], theirs[there.start : there.stop])
        done, here_done, there_done = was.stop, here.stop, there.stop
    return _joined(result, trunk or branch)


def _both(old: list[_Word], ours: list[_Word], theirs: list[_Word]) -> list[tuple[_Word, Origin]]:
    """The two versions of one stretch, laid over each other. An old word stays only if both still have it."""
    here, there = _written(old, ours), _written(old, theirs)
    result: list[tuple[_Word, Origin]] = []
    done = 0
    for hunk in hunks(_keys(ours), _keys(theirs)):
        result += [(ours[n], "both" if n in here else "base") for n in range(done, hunk.a_start)]
        result += [(ours[n], "trunk") for n in range(hunk.a_start, hunk.a_end) if n in here]
        result += [(theirs[n], "branch") for n in range(hunk.b_start, hunk.b_end) if n in there]
        done = hunk.a_end
    return [*result, *((ours[n], "both" if n in here else "base") for n in range(done, len(ours)))]


def _written(old: list[_Word], side: list[_Word]) -> set[int]:
    return {n for hunk in hunks(_keys(old), _keys(side)) for n in range(hunk.b_start, hunk.b_end)}


def _words(text: str) -> list[_Word]:
    found = tokens(text)
    spaces = [text[: len(text) - len(text.lstrip())], *(space for _, space in found)]
    return list(zip(spaces, (token for token, _ in found), strict=False))


def _keys(words: list[_Word]) -> list[str]:
    return [word for _, word in words]


def _joined(result: list[tuple[_Word, Origin]], model: str) -> tuple[Span, ...]:
    """The words as text that starts and ends with the same space as `model`."""
    lead, trail = model[: len(model) - len(model.lstrip())], model[len(model.rstrip()) :]
    found, last = [], ""
    for (space, word), origin in result:
        collide = re.fullmatch(r"[\w.,;:!?]\w", last[-1:] + word[0], re.ASCII)
        found.append(Span((space or " " * bool(collide) if last else lead) + word, origin))
        last = word
    return spans([*found, Span(trail if found else "", "base")])
