"""One side changed only form where the other rewrote. The form follows its words, and goes where they are gone."""

import re

from innernet_tui.model.regions import Span
from innernet_tui.text.markdown.line_shapes import links_with_words
from innernet_tui.text.merge.piece import Piece, SettledPart, WordRange
from innernet_tui.text.merge.regions import OTHER, Side
from innernet_tui.text.merge.spelling import same_words
from innernet_tui.text.merge.tokens import is_link_tail, said, said_in

_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?|__?)(\w[^*_\n]{0,200}+)\1(?![\w*])")
_DASH = re.compile(r"(\w{1,30}+ ?)(--?|[–—])(?= ?\w)")


def respelt_rewrite(part: Piece) -> SettledPart | None:
    """The rewritten text, with each respelt word and each link's target as they now are.

    "We recieve mail" becomes "We receive mail" on one side, and "Letters are all that we recieve" on the other. The
    rewrite still has the word, so the new spelling follows it there. Had it not, nothing would be left to respell.
    """
    choices: tuple[tuple[Side, WordRange, WordRange], ...]
    choices = ("trunk", part.trunk, part.branch), ("branch", part.branch, part.trunk)
    for side, formed, rewrite in choices:
        if not same_words(part.base.said, formed.said) or same_words(part.base.said, rewrite.said):
            continue
        if (new_for := _respellings(part.base, formed, rewrite)) is not None:
            texts = rewrite.words.texts[rewrite.start : rewrite.end]
            spans = [
                Span(new_for[key] + text[len(key) :], side) if key in new_for else Span(text, OTHER[side])
                for key, text in zip(rewrite.keys, texts, strict=True)
            ]
            return SettledPart(part, rewrite, with_marks(part.base.text, formed.text, spans))
    return None


def _respellings(base: WordRange, formed: WordRange, rewrite: WordRange) -> dict[str, str] | None:
    """Each old token that the rewrite still has, with its new form. None if one that it has cannot take it."""
    found: dict[str, str] = {}
    gone = _gone_links(base, formed, rewrite)
    for i, i_end, j, j_end in formed.edits:
        was, now = (_spelt(version, *at) for version, at in ((base, (i, i_end)), (formed, (j, j_end))))
        if was is None or now is None:
            return None
        was, now = [key for key in was if key not in gone], [key for key in now if key not in gone]
        # The rewrite may have taken a word to another part of the passage.
        is_moot = any(rewrite.words.keys.count(key) <= formed.words.keys.count(key) for key in was)
        if was == now or (is_moot and set(was).isdisjoint(rewrite.keys) and not any(map(_is_link, was + now))):
            continue
        if len(was) != 1 or len(now) != 1 or not base.keys.count(was[0]) == rewrite.keys.count(was[0]) == 1:
            return None
        if not _can_follow(was[0], now[0]):
            return None
        found[was[0]] = now[0]
    return found


def _spelt(version: WordRange, start: int, end: int) -> list[str] | None:
    """The words and link targets at `start:end`. None if a bullet or a cell's wall is among them."""
    words = version.words
    if not words.markers.isdisjoint(range(start, end)):
        return None
    return [words.keys[n] for n in range(start, end) if words.says[n] or is_link_tail(words.keys[n])]


def _gone_links(base: WordRange, formed: WordRange, rewrite: WordRange) -> set[str]:
    """The targets of links whose words were removed, with nothing in their place, and are not further on."""
    if any(map(_is_link, rewrite.keys)) or not set(rewrite.said) <= set(base.said):
        return set()
    here, there = (" ".join(filter(None, side.words.says)).casefold() for side in (rewrite, formed))
    labels = ((" ".join(said_in(words)).casefold(), tail) for words, tail in links_with_words(base.text + formed.text))
    return {
        tail
        for label, tail in labels
        if here.count(label) < there.count(label) and {*label.split()}.isdisjoint(map(str.casefold, rewrite.said))
    }


def _is_link(key: str) -> bool:
    return is_link_tail(key) or key.startswith("[[") or "://" in key


def _can_follow(was: str, now: str) -> bool:
    """An opening capital, and "a" or "an", depend on the words beside them. So they cannot follow a word elsewhere."""
    if is_link_tail(was) or is_link_tail(now):
        return is_link_tail(was) and is_link_tail(now)
    if now.startswith("[["):
        return False  # the rewrite may have made the word part of a longer name
    old, new = said(was), said(now)
    return len(old) > 2 and (old[0] == new[:1] or not new[1:].islower())


def with_marks(base: str, formed: str, rewrite: list[Span]) -> list[Span]:
    """A rewrite, with the emphasis and the dashes that the other side gave to words that it still has once."""
    swaps = [
        (rf"(?<![\w*`/\[-]){re.escape(found[2])}(?![\w*`/\]-]|\.\w)", found[0])
        for found in _EMPHASIS.finditer(formed)
        if found[0] not in base
    ]
    old = dict(_DASH.findall(base))
    swaps += [
        (rf"\b{re.escape(word + old[word])}(?= ?\w)", word + dash)
        for word, dash in _DASH.findall(formed)
        if old.get(word, dash) != dash and word + dash not in base
    ]
    text = plain = "".join(span.text for span in rewrite)
    for pattern, marked in swaps[:20]:
        places = list(re.finditer(pattern, text))
        if len(places) == 1 and not text.count("`", 0, places[0].start()) % 2:
            text = text[: places[0].start()] + marked + text[places[0].end() :]
    return rewrite if text == plain or said_in(text) != said_in(plain) else [Span(text, "both")]
