"""One side only respelt words or retargeted links, and the other rewrote the text around them."""

from collections import Counter

from innernet_tui.model.regions import Span
from innernet_tui.text.merge.piece import Piece, WordRange
from innernet_tui.text.merge.regions import OTHER, SIDES
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import is_link_tail, said


def respelt_rewrite(piece: Piece) -> list[Span] | None:
    """The rewritten text, with each respelt word as it is now spelt.

    "We recieve mail" becomes "We receive mail" on one side, and "Letters are all that we recieve" on the other. The
    rewrite still has the word, so the new spelling follows it there. A word that is gone, or that now stands more
    often, leaves a conflict.
    """
    old = Counter(piece.base.keys)
    for speller in SIDES:
        respelt, rewrite = (piece.trunk, piece.branch) if speller == "trunk" else (piece.branch, piece.trunk)
        new_for, kept = _respellings(piece.base, respelt), Counter(rewrite.keys)
        if new_for and all(old[key] == 1 == kept[key] for key in new_for):
            texts = rewrite.words.texts[rewrite.start : rewrite.end]
            return [
                Span(new_for[key] + text[len(key) :], speller) if key in new_for else Span(text, OTHER[speller])
                for key, text in zip(rewrite.keys, texts, strict=True)
            ]
    return None


def _respellings(base: WordRange, side: WordRange) -> dict[str, str]:
    """Each old word and its new spelling, or nothing if the side made any other edit."""
    if len(base.keys) != len(side.keys):
        return {}
    changed = {was: now for was, now in zip(base.keys, side.keys, strict=True) if was != now}
    return changed if all(_is_respelling(was, now) for was, now in changed.items()) else {}


def _is_respelling(was: str, now: str) -> bool:
    """An opening capital, and "a" or "an", depend on the words beside them. So they cannot follow a word elsewhere."""
    if is_link_tail(was) or is_link_tail(now):
        return is_link_tail(was) and is_link_tail(now)
    if now.startswith("[["):
        return False  # the rewrite may have made the word part of a longer name
    old, new = said(was), said(now)
    stands_alone = len(old) > 2 and (old[0] == new[:1] or not new[1:].islower())
    return stands_alone and same_words([old], [new])
